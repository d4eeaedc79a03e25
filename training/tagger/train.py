"""Trains the tagger that ships in adk_memory/inference. Run it through scripts/train_tagger."""

import argparse
import random
import time
from collections.abc import Iterator
from pathlib import Path

import torch
from tokenizers import Tokenizer
from torch.nn.utils.rnn import pad_sequence

from adk_memory.inference.checkpoint import Checkpoint
from adk_memory.inference.hub import download
from adk_memory.inference.shapes import LEAD_TOKENS, OF_LEAD, shapes_of
from adk_memory.inference.source import TAGGER_BASE, TAGGER_WEIGHTS
from training.adapters import Adapted
from training.tagger import sources
from training.tagger.examples import LABELS, Example, varied
from training.tagger.slots import Slots

RATE, RATE_OF_HEAD, WARM_UP = 9e-4, 6e-3, 0.01
BATCH_TOKENS, MOST_TOKENS, RANK = 768, 160, 24

Row = tuple[list[int], list[int], list[int]]
"""Ids, shapes, and for each token a bit for each label that is right. With no bit, it is not scored."""


def epochs(folder: Path, count: int, rng: random.Random) -> Iterator[list[Example]]:
    """Each has the templates twice, filled anew, and a fresh sample of each public set."""
    slots, reports = Slots(rng), list(sources.case_reports(folder))
    public = [
        (list(sources.bookings(folder)), 2000),
        (list(sources.banking(folder)), 800),
        (list(sources.consultations(folder, slots.names())), 800),
        (list(sources.posts(folder, slots.regions)), 2200),
        ([each for each in reports if len(each.pieces) > 1], 1300),
        ([each for each in reports if len(each.pieces) == 1], 600),
    ]
    for _ in range(count):
        drawn = [example for examples, share in public for example in rng.sample(examples, share)]
        yield varied([each for each in [*slots.examples(), *slots.examples(), *drawn] if each.text.strip()], rng)


def encode(example: Example, tokenizer: Tokenizer) -> Row:
    first, last = tokenizer.encode("").ids
    lead, own = (tokenizer.encode(text, add_special_tokens=False) for text in (example.lead, example.text))
    bits = [sum(1 << LABELS.index(label) for label in labels.split()) for _, labels in example.pieces]
    at_character = [bit for bit, (text, _) in zip(bits, example.pieces, strict=True) for _ in text]
    before = [*lead.ids[-LEAD_TOKENS:], last] if lead.ids else []
    shapes = [OF_LEAD + shape for shape in [*shapes_of(example.lead, lead.offsets)[-LEAD_TOKENS:], 0]][: len(before)]
    return (
        [first, *before, *own.ids[:MOST_TOKENS], last],
        [0, *shapes, *shapes_of(example.text, own.offsets[:MOST_TOKENS]), 0],
        [0] * (1 + len(before)) + [at_character[start] for start, _ in own.offsets[:MOST_TOKENS]] + [0],
    )


def batches(rows: list[Row], rng: random.Random) -> list[list[Row]]:
    """Of like length, so that little is padding."""
    grouped: list[list[Row]] = [[]]
    for row in sorted(rows, key=lambda row: len(row[0])):
        if (len(grouped[-1]) + 1) * len(row[0]) > BATCH_TOKENS:
            grouped.append([])
        grouped[-1].append(row)
    return rng.sample(grouped, len(grouped))


def loss_of(model: Adapted, batch: list[Row]) -> torch.Tensor:
    ids, shapes, bits = (pad_sequence(list(map(torch.tensor, column)), True) for column in zip(*batch, strict=True))
    is_right = (bits[bits > 0][:, None] >> torch.arange(len(LABELS))) & 1 > 0
    chances = model(ids, shapes)[bits > 0].log_softmax(1)
    return -chances.masked_fill(~is_right, -1e4).logsumexp(1).sum() / BATCH_TOKENS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", type=Path, help="a folder for the public sets, which are downloaded if missing")
    parser.add_argument("--epochs", type=int, default=6)
    parser.add_argument("--out", type=Path, default=TAGGER_WEIGHTS)
    arguments, rng = parser.parse_args(), random.Random(0)
    torch.manual_seed(0)
    sources.fetch(arguments.sources)
    model, tokenizer = Adapted(base := download(TAGGER_BASE), LABELS, RANK), Checkpoint(base, TAGGER_BASE).tokenizer()
    groups = [
        [each for name, each in model.own.items() if name.startswith("classifier") == is_head]
        for is_head in (False, True)
    ]
    optimizer = torch.optim.AdamW([{"params": group} for group in groups], betas=(0.9, 0.98), fused=True)
    for epoch, examples in enumerate(epochs(arguments.sources, arguments.epochs, rng)):
        steps, losses, started = batches([encode(each, tokenizer) for each in examples], rng), [], time.monotonic()
        for step, batch in enumerate(steps):
            done = (epoch + (step + 0.5) / len(steps)) / arguments.epochs
            for group, rate in zip(optimizer.param_groups, (RATE, RATE_OF_HEAD), strict=True):
                group["lr"] = rate * min(done / WARM_UP, 1 - done)
            (loss := loss_of(model, batch)).backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 0.5)
            optimizer.step()
            optimizer.zero_grad()
            losses.append(loss.item())
        minutes = (time.monotonic() - started) / 60
        print(f"Epoch {epoch + 1}: loss {sum(losses) / len(steps):.4f}, {minutes:.1f} minutes", flush=True)
        model.save(arguments.out)


if __name__ == "__main__":
    main()
