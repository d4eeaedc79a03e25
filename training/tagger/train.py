"""Trains the tagger that ships in adk_memory/inference. Run it through scripts/train_tagger."""

import argparse
import random
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import torch
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from adk_memory.inference.checkpoint import Checkpoint
from adk_memory.inference.hub import download
from adk_memory.inference.shapes import LEAD_TOKENS, OF_LEAD, shapes_of
from adk_memory.inference.source import TAGGER_BASE, TAGGER_WEIGHTS
from adk_memory.inference.spelling import rows_of, words_of
from training.tagger import lexicon, sources, teachers
from training.tagger.examples import LABELS, Example, varied, with_medicines
from training.tagger.model import Tagger
from training.tagger.slots import Slots

RATE, RATE_OF_HEAD, WARM_UP, DECAY = 9e-4, 2e-3, 0.01, 0.05
FINISHING_PACE = 0.4
BATCH_TOKENS, MOST_TOKENS = 1536, 140
SURE, BY_CHANCE, REACHES = 0.98, 0.01, (5, 8, 12, 40)
"""The last layers learn from the tokens of which the first are not sure, a few others, and those within reach."""


class Row(NamedTuple):
    ids: list[int]
    shapes: list[int]
    bits: list[int]
    """For each token, a bit for each label that is right. With no bit, it is not scored."""
    words: list[str]


def epochs(folder: Path, count: int, rng: random.Random, *, is_final: bool) -> Iterator[list[Example]]:
    """Each has the templates, filled anew, and a fresh sample of each public set, half of it about other people."""
    slots, reports = Slots(rng), list(sources.case_reports(folder))
    english = [
        (list(sources.bookings(folder)), 1500),
        (list(sources.banking(folder)), 500),
        (list(sources.consultations(folder, slots.names())), 400),
        (list(sources.posts(folder, slots.regions)), 3500),
        (list(sources.posts(folder, slots.regions, held_out=True)), 800 * is_final),
        (teachers.labelled(folder, "prose", slots.regions), 3500),
        (teachers.labelled(folder, "chats", slots.regions), 1200),
    ]
    others = [([each for each in reports if (len(each.pieces) > 1) == named], 400 + 500 * named) for named in (0, 1)]
    debates = list(sources.debates(folder, slots.towns()))
    german = [[each for each in debates if each.names_any == named] for named in (False, True)]
    listed = {name.lower() for kind in ("drug", "drug_abroad", "allergen") for name in lexicon.words(kind)}
    either = {
        word for name in listed for word in name.split() if word not in listed or word in lexicon.dictionary("en")
    }
    medicines, either = listed.union(lexicon.drugs()), {word for word in either if len(word) > 3}
    for _ in range(count):
        drawn = [example for examples, share in english for example in rng.sample(examples, share)]
        drawn = [slots.recast(example) if rng.random() < 0.6 else example for example in drawn]
        drawn += [example for examples, share in others for example in rng.sample(examples, share)]
        drawn += [slots.recast(example, "german") for examples in german for example in rng.sample(examples, 450)]
        examples = (each for each in [*slots.examples(), *drawn] if each.text.strip())
        yield varied([with_medicines(each, medicines, either) for each in examples], rng)


def encode(example: Example, tokenizer: Tokenizer) -> Row:
    first, last = tokenizer.encode("").ids
    lead, own = (tokenizer.encode(text, add_special_tokens=False) for text in (example.lead, example.text))
    bits = [sum(1 << LABELS.index(label) for label in labels.split()) for _, labels in example.pieces]
    at_character = [bit for bit, (text, _) in zip(bits, example.pieces, strict=True) for _ in text]
    before = [*lead.ids[-LEAD_TOKENS:], last] if lead.ids else []
    shapes = [OF_LEAD + shape for shape in [*shapes_of(example.lead, lead.offsets)[-LEAD_TOKENS:], 0]][: len(before)]
    words = words_of(example.text, own.offsets, own.word_ids)
    return Row(
        [first, *before, *own.ids[:MOST_TOKENS], last],
        [0, *shapes, *shapes_of(example.text, own.offsets[:MOST_TOKENS]), 0],
        [0] * (1 + len(before)) + [at_character[start] for start, _ in own.offsets[:MOST_TOKENS]] + [0],
        [""] * (1 + len(before)) + words[:MOST_TOKENS] + [""],
    )


def batches(rows: list[Row], rng: random.Random) -> list[list[Row]]:
    """Of like length, so that little is padding."""
    grouped: list[list[Row]] = [[]]
    for row in sorted(rows, key=lambda row: len(row.ids) + 4 * rng.random()):
        if (len(grouped[-1]) + 1) * len(row.ids) > BATCH_TOKENS:
            grouped.append([])
        grouped[-1].append(row)
    return rng.sample(grouped, len(grouped))


def losses_of(model: Tagger, batch: list[Row], rng: random.Random) -> torch.Tensor:
    """Of the first layers and of the rest, and the share of tokens that the rest read."""
    *columns, words = zip(*batch, strict=True)
    ids, shapes, bits = (pad_sequence(list(map(torch.tensor, column)), True) for column in columns)
    places, rows = ids > 0, torch.from_numpy(rows_of([word for row in words for word in row]))
    hidden, logits = model.first(ids, shapes, rows)
    losses = _losses(logits, bits[places])
    is_doubtful = torch.zeros(ids.shape).masked_scatter(places, ((-losses.detach()).exp() < SURE).float())
    is_doubtful += (bits > 0) * (torch.rand(ids.shape) < BY_CHANCE)
    reach = rng.choice(REACHES)
    is_near = functional.max_pool1d(is_doubtful, 2 * reach + 1, 1, reach) > 0
    is_read = (is_near | ((bits == 0) & is_near.any(1, keepdim=True))) & places  # With [CLS], [SEP] and the lead.
    later = _losses(model.rest(hidden[:, is_read[places]], is_read.sum(1)), bits[is_read])
    return torch.stack([losses.sum(), later.sum(), is_read.sum()]) / BATCH_TOKENS


def _losses(logits: torch.Tensor, bits: torch.Tensor) -> torch.Tensor:
    is_wrong = (bits[:, None] >> torch.arange(len(LABELS))) & 1 == 0
    return -logits.log_softmax(1).masked_fill(is_wrong & (bits[:, None] > 0), -1e4).logsumexp(1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", type=Path, help="a folder for the public sets, which are downloaded if missing")
    parser.add_argument("--epochs", type=int, default=36)
    parser.add_argument("--finish", type=Path, help="weights to train on from, gently, with the held-out posts too")
    parser.add_argument("--out", type=Path, default=TAGGER_WEIGHTS)
    arguments = parser.parse_args()
    is_final = arguments.finish is not None
    rng, pace = random.Random(is_final), FINISHING_PACE if is_final else 1
    torch.manual_seed(0)
    sources.fetch(arguments.sources)
    earlier = load_file(arguments.finish) if is_final else {"spelling.table": lexicon.spelling_table()}
    model = Tagger(base := download(TAGGER_BASE), earlier["spelling.table"])
    model.load(earlier)
    tokenizer = Checkpoint(base, TAGGER_BASE).tokenizer()
    trained = {name: each for name, each in model.own.items() if each.requires_grad}
    groups = [[each for name, each in trained.items() if ("classifier" in name) == is_head] for is_head in (0, 1)]
    optimizer = torch.optim.AdamW(
        [{"params": each} for each in groups], betas=(0.9, 0.98), weight_decay=DECAY, fused=True
    )
    for epoch, examples in enumerate(epochs(arguments.sources, arguments.epochs, rng, is_final=is_final)):
        steps, total = batches([encode(each, tokenizer) for each in examples], rng), torch.zeros(3)
        for step, batch in enumerate(steps):
            done = (epoch + (step + 0.5) / len(steps)) / arguments.epochs
            for group, rate in zip(optimizer.param_groups, (RATE, RATE_OF_HEAD), strict=True):
                group["lr"] = pace * rate * min(done / WARM_UP, 1 - done)
            (losses := losses_of(model, batch, rng))[:2].sum().backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 0.5)
            optimizer.step()
            optimizer.zero_grad()
            total += losses.detach() / len(steps)
        report = "Epoch {}, {} steps: losses {:.4f} and {:.4f}, {:.0%} read in depth, {:.0f} minutes of processor time"
        print(report.format(epoch + 1, len(steps), *total, time.process_time() / 60), flush=True)
        model.save(arguments.out)


if __name__ == "__main__":
    main()
