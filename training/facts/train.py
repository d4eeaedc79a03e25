"""Trains the fact reader that ships in adk_memory/inference. Run it through scripts/train_recall."""

import argparse
import random
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from tokenizers import Tokenizer
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from adk_memory.inference import load_encoder
from adk_memory.inference.checkpoint import Checkpoint
from adk_memory.inference.hub import download
from adk_memory.inference.shapes import LEAD_TOKENS, OF_LEAD, shapes_of
from adk_memory.inference.source import FACT_READER_WEIGHTS, TAGGER_BASE
from adk_memory.recall.reader import CATEGORIES, HEADS, WHO
from training.adapters import Adapted
from training.facts import examples, lives
from training.facts.examples import Example

RATE, RATE_OF_HEAD, WARM_UP, RANK = 1.1e-3, 4e-3, 0.02, 32
BATCH_TOKENS, MOST_TOKENS = 1200, 200
WEIGHTS = {"clause": 1.3, "part": 0.5, "who": 0.7, "category": 0.4, "flag": 0.8, "relation": 1.0, "vector": 1.0}
LABELS = [f"{head}:{label.replace(' ', '_')}" for head, labels in HEADS.items() for label in labels]

Row = dict[str, torch.Tensor]


def topics(all_lives: Sequence[lives.Life]) -> dict[int, np.ndarray]:
    """By `id`, the vector that each fact is taught: the base model's, drawn towards the facts that it bears on."""
    facts = [fact for life in all_lives for fact in life.facts.values()]
    vectors = load_encoder(TAGGER_BASE).embed([f"query: {fact.text}" for fact in facts])
    vectors -= vectors.mean(axis=0)
    _, strengths, directions = np.linalg.svd(vectors, full_matrices=False)
    size = len(HEADS["vector"])
    reduced = vectors @ directions[:size].T / strengths[:size] ** 0.5
    own = dict(zip(map(id, facts), reduced / np.linalg.norm(reduced, axis=1, keepdims=True), strict=True))
    for life in all_lives:
        for fact in life.facts.values():
            earlier = [own[id(life.facts[number])] for number in fact.linked(">") + fact.linked("=")]
            moved = own[id(fact)] + (np.mean(earlier, axis=0) if earlier else 0)
            own[id(fact)] = moved / np.linalg.norm(moved)
    return own


def encode(example: Example, tokenizer: Tokenizer, vectors: dict[int, np.ndarray]) -> Row:
    """Each head's target for each token, and under `share` how much of its fact or pair a token is."""
    first, last = tokenizer.encode("").ids
    lead, own = (tokenizer.encode(text, add_special_tokens=False) for text in (example.lead, example.text))
    before = [*lead.ids[-LEAD_TOKENS:], last] if lead.ids else []
    shapes = [OF_LEAD + shape for shape in [*shapes_of(example.lead, lead.offsets)[-LEAD_TOKENS:], 0]][: len(before)]
    offsets, skipped = own.offsets[:MOST_TOKENS], 1 + len(before)
    size = skipped + len(offsets) + 1
    row = {name: np.full(size, -1) for name in ("clause", "who", "category", "relation")}
    row |= {name: np.zeros((size, len(HEADS[name])), np.float32) for name in ("part", "flag", "vector")}
    row["share"] = np.zeros(size, np.float32)
    row["ids"] = np.array([first, *before, *own.ids[:MOST_TOKENS], last])
    row["shapes"] = np.array([0, *shapes, *shapes_of(example.text, offsets), 0])
    pieces = np.searchsorted(
        np.cumsum([len(text) for text, _, _ in example.pieces]), [at for at, _ in offsets], "right"
    )
    for number, relation in enumerate(example.relations or ()):
        tokens = skipped + np.flatnonzero(pieces == number)
        row["relation"][tokens], row["share"][tokens] = HEADS["relation"].index(relation), 1 / max(len(tokens), 1)
    at_character = [(fact, part) for text, fact, part in example.pieces for _ in text]
    marks = [] if example.relations else [at_character[start] for start, _ in offsets]
    for number, (fact, part) in enumerate(marks):
        at = skipped + number
        row["clause"][at] = 0 if fact is None else 2 if number and marks[number - 1][0] is fact else 1
        if fact is not None:
            row["who"][at], row["category"][at] = lives.WHO.index(fact.who), CATEGORIES.index(fact.category)
            row["part"][at] = [part == each for each in HEADS["part"]]
            row["flag"][at] = [each in fact.flags for each in HEADS["flag"]]
            row["vector"][at], row["share"][at] = vectors[id(fact)], 1 / sum(each is fact for each, _ in marks)
    return {name: torch.from_numpy(values) for name, values in row.items()}


def batches(rows: list[Row], rng: random.Random) -> list[list[Row]]:
    """Of like length, so that little is padding."""
    grouped: list[list[Row]] = [[]]
    for row in sorted(rows, key=lambda row: len(row["ids"]) + 2 * rng.random()):
        if (len(grouped[-1]) + 1) * len(row["ids"]) > BATCH_TOKENS:
            grouped.append([])
        grouped[-1].append(row)
    return rng.sample(grouped, len(grouped))


def losses(model: Adapted, batch: list[Row]) -> dict[str, torch.Tensor]:
    classes = ("clause", "who", "category", "relation")
    wanted = {name: pad_sequence([row[name] for row in batch], True, -(name in classes)) for name in batch[0]}
    outputs = model(wanted["ids"], wanted["shapes"]).split([len(labels) for labels in HEADS.values()], dim=2)
    output, share, in_fact = dict(zip(HEADS, outputs, strict=True)), wanted["share"], wanted["who"] >= 0
    each = {
        name: functional.cross_entropy(output[name].transpose(1, 2), wanted[name], ignore_index=-1, reduction="none")
        for name in classes
    }
    each |= {
        name: functional.binary_cross_entropy_with_logits(output[name], wanted[name], reduction="none").sum(2) * in_fact
        for name in ("part", "flag")
    }
    each["vector"] = (1 - functional.cosine_similarity(output["vector"], wanted["vector"], dim=2)) * in_fact
    # Whether it is the user's matters more than which relative's it is.
    chances = output["who"].log_softmax(2)
    each["who"] = (
        each["who"] / 2 - torch.where(wanted["who"] == 0, chances[..., 0], chances[..., 1:].logsumexp(2)) * in_fact
    )
    return {name: (values * (0.2 if name in ("clause", "part") else share)).sum() for name, values in each.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("memora", type=Path, help="a checkout of Memora")
    parser.add_argument("--epochs", type=int, default=8)
    parser.add_argument("--out", type=Path, default=FACT_READER_WEIGHTS)
    arguments, rng = parser.parse_args(), random.Random(0)
    torch.manual_seed(0)
    assert len(WHO) == len(lives.WHO)
    model, tokenizer = Adapted(base := download(TAGGER_BASE), LABELS, RANK), Checkpoint(base, TAGGER_BASE).tokenizer()
    everyone = [life for path in sorted(lives.FOLDER.glob("*.txt")) for life in lives.read(path)]
    vectors, chatter = topics(everyone), examples.small_talk(arguments.memora)
    learnt, unseen = [life for life in everyone if not lives.is_set_aside(life)], filter(lives.is_set_aside, everyone)
    checks = examples.epoch(list(unseen), chatter, rng)
    check = batches([encode(each, tokenizer, vectors) for each in checks], rng)
    groups = [
        [p for name, p in model.own.items() if name.startswith("classifier") == is_head] for is_head in (False, True)
    ]
    optimizer = torch.optim.AdamW(
        [{"params": group} for group in groups], betas=(0.9, 0.98), weight_decay=0.05, fused=True
    )
    for epoch in range(arguments.epochs):
        made = [each for each in examples.epoch(learnt, chatter, rng) if each.text.strip()]
        steps, started = batches([encode(each, tokenizer, vectors) for each in made], rng), time.monotonic()
        for step, batch in enumerate(steps):
            done = (epoch + (step + 0.5) / len(steps)) / arguments.epochs
            for group, rate in zip(optimizer.param_groups, (RATE, RATE_OF_HEAD), strict=True):
                group["lr"] = rate * min(done / WARM_UP, 1 - done)
            (sum(WEIGHTS[name] * loss for name, loss in losses(model, batch).items()) / 40).backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimizer.step()
            optimizer.zero_grad()
        with torch.no_grad():
            found = [losses(model, batch) for batch in check]
        unseen_losses = ", ".join(f"{name} {sum(each[name] for each in found) / len(checks):.4f}" for name in HEADS)
        print(
            f"Epoch {epoch + 1}, {(time.monotonic() - started) / 60:.1f} minutes. Set aside: {unseen_losses}",
            flush=True,
        )
        model.save(arguments.out)


if __name__ == "__main__":
    main()
