"""Trains the linker that ships in adk_memory/inference: a query encoder that aims at the default embedder's vectors.

pairs/ holds lines of `an earlier turn => a later message | another`. A language model wrote them, and all is made up.
"""

import argparse
import random
from collections.abc import Iterator
from pathlib import Path

import torch
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from adk_memory.inference import load_encoder
from adk_memory.inference.checkpoint import Checkpoint
from adk_memory.inference.hub import download
from adk_memory.inference.source import LINKER_WEIGHTS, TAGGER_BASE
from training.adapters import Adapted
from training.facts import lives

RATE, WARM_UP, RANK, BATCH, TEMPERATURE = 7e-4, 0.05, 16, 48, 0.015
SHARE = 0.5
"""Of what it has learnt, which is blended with the base model: that is better at plain questions."""


def pairs() -> Iterator[tuple[str, list[str]]]:
    """Each message with the texts that it should find."""
    for life in (life for path in sorted(lives.FOLDER.glob("*.txt")) for life in lives.read(path)):
        for text, needs in () if lives.is_for_the_ranker(life) else life.questions:
            facts = [life.facts[number] for number in needs]
            yield text, [each for fact in facts for each in (fact.turn.text, fact.text)]
    for path in sorted(Path(__file__).with_name("pairs").glob("*.txt")):
        for earlier, _, later in (line.partition("=>") for line in path.read_text().splitlines()):
            yield from ((each.strip(), [earlier.strip()]) for each in later.split("|") if each.strip())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--epochs", type=int, default=4)
    parser.add_argument("--out", type=Path, default=LINKER_WEIGHTS)
    arguments, rng = parser.parse_args(), random.Random(0)
    torch.manual_seed(0)
    base, places = download(TAGGER_BASE), dict[str, int]()
    asked = [(text, [places.setdefault(each, len(places)) for each in wanted]) for text, wanted in pairs() if wanted]
    targets = torch.from_numpy(load_encoder(TAGGER_BASE).embed([f"passage: {text}" for text in places]))
    tokenizer, model = Checkpoint(base, TAGGER_BASE).tokenizer(), Adapted(base, [], RANK)
    optimizer = torch.optim.AdamW(model.own.values(), RATE, weight_decay=0.05)

    def encode(texts: list[str]) -> torch.Tensor:
        ids = pad_sequence([torch.tensor(tokenizer.encode(f"query: {text}").ids) for text in texts], True)
        return functional.normalize((model(ids) * (ids > 0)[..., None]).sum(1), dim=1)

    for epoch in range(arguments.epochs):
        alike = sorted(asked, key=lambda each: len(each[0]) + 25 * rng.random())
        steps, total = [alike[start : start + BATCH] for start in range(0, len(alike), BATCH)], 0.0
        for step, batch in enumerate(rng.sample(steps, len(steps))):
            done = (epoch + (step + 0.5) / len(steps)) / arguments.epochs
            optimizer.param_groups[0]["lr"] = RATE * min(done / WARM_UP, 1 - done)
            chances = (encode([text for text, _ in batch]) @ targets.T / TEMPERATURE).log_softmax(1)
            loss = -torch.stack([own[wanted].mean() for own, (_, wanted) in zip(chances, batch, strict=True)]).mean()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimizer.step()
            optimizer.zero_grad()
            total += loss.item()
        print(f"Epoch {epoch + 1}: loss {total / len(steps):.3f}", flush=True)
    for name, tensor in model.own.items():
        tensor.data *= SHARE if name.endswith(".up") else 1
    model.save(arguments.out)


if __name__ == "__main__":
    main()
