"""Trains adk_memory/core/traits.npz from the examples beside this file, in about two minutes.

    python -m training.traits.train [--check]

`--check` writes nothing. It leaves out a fifth of the examples at a time, and prints how those are classified.
"""

import argparse
import asyncio
import random
import re
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from scipy import sparse

from adk_memory import LocalEmbedder
from adk_memory.backends.keywords import split_words, stem
from adk_memory.backends.vector import traits
from adk_memory.backends.vector.traits import INTENTS, MARKS, STANDING, SUBJECTS, feature_weight, features, softmax

HERE = Path(__file__).parent
FOLDS = 5
STEPS = 120
WORD_DECAY, VECTOR_DECAY = 2e-4, 3e-3
SIGNS = {"!": {"sensitive"}, "~": {"change"}, "-": {"change", "retraction"}}
OPENINGS = [
    "also ",
    "oh and ",
    "btw ",
    "so ",
    "fyi ",
    "just so you know, ",
    "hi, ",
    "ok so ",
    "well ",
    "um yeah ",
    "Right, ",
]
CLOSINGS = [" btw", ", just so you know", ", remember that", " lol", ", thanks", " if that matters", ", anyway"]
IDLE_LEADS = ["How can I help?", "Anything else?", "Noted. What else?", "Is that right?", "How is it going?"]
REAL_VALUES = {
    "[PERSON]": ["Sam", "Maria Lopez", "Tom", "Aisha", "Mr Chen"],
    "[DATE]": ["March 3", "the 14th", "12 June"],
    "[LOCATION]": ["Leeds", "Denver", "Lisbon"],
    "[FACILITY]": ["Northgate", "the Grand", "Acme"],
    "[AGE]": ["42", "71"],
}


@dataclass(frozen=True)
class Example:
    text: str
    label: str
    lead: str = ""
    marks: frozenset[str] = frozenset()
    fold: int = 0


def lines_of(name: str) -> list[str]:
    return [line for line in (HERE / name).read_text().splitlines() if line and not line.startswith("# ")]


def read(pattern: str) -> list[Example]:
    examples, label = [], ""
    for number, line in enumerate(line for path in sorted(HERE.glob(pattern)) for line in lines_of(path.name)):
        if line.startswith("## "):
            label = line[3:]
            continue
        marks = SIGNS.get(line[0], set())
        lead, _, text = (line[2:] if marks else line).rpartition(" >> ")
        examples.append(Example(text, label, lead, frozenset(marks), number % FOLDS))
    return examples


def varied(examples: list[Example], rng: random.Random) -> list[Example]:
    """Each example several times: with other words in its slots, typed otherwise, and among other words."""
    slots = {name: values.split(", ") for name, values in (line.split(": ") for line in lines_of("slots.txt"))}

    requests = [each for each in examples if each.label == "request" and not each.lead and len(each.text) < 60]

    def fill(text: str) -> str:
        text = re.sub(r"\{(\w+)\}", lambda slot: rng.choice(slots[slot[1]]), text)
        return re.sub(r"\[\w+\]", lambda tag: rng.choice([tag[0]] * 6 + REAL_VALUES.get(tag[0], [])), text)

    def vary(example: Example) -> Example:
        text, lead = fill(example.text), fill(example.lead)
        asides = [each for each in requests if each.fold == example.fold]
        is_short = example.label in ("ack", "follow") or bool(lead)
        if not is_short and rng.random() < 0.3:
            text = rng.choice(OPENINGS) + text if rng.random() < 0.7 else text.rstrip(".?") + rng.choice(CLOSINGS)
        if asides and not is_short and rng.random() < 0.25:
            text = ". ".join(rng.sample([text.rstrip("."), fill(rng.choice(asides).text)], 2))
        if asides and not lead and rng.random() < 0.15:
            lead = rng.choice(IDLE_LEADS)
        elif lead and rng.random() < 0.4:
            lead = rng.choice(["Thanks. ", "Noted. ", "Welcome. I can help with that. "]) + lead
        if (style := rng.random()) < 0.35:
            text = re.sub(r"[',?]|\.$", "", text)
        elif style < 0.7 and text[-1] not in ".?!":
            text += "?" if re.match(r"(?i)(wh|how|can |is |do |does |did |should )", text) else "."
        return replace(example, text=text, lead=lead)

    return list(dict.fromkeys(vary(each) for each in examples for _ in range(5 if "{" in each.text else 2)))


def frame_words() -> np.ndarray:
    """Of the examples with slots, the words around the slots."""
    texts = [e.text for e in read("statements.txt") if e.label in STANDING and ("{" in e.text or "change" in e.marks)]
    counts = Counter(word for text in texts for word in set(map(stem, split_words(re.sub(r"\{\w+\}", "", text)))))
    return np.frombuffer(" ".join(sorted(word for word, count in counts.items() if count > 1)).encode(), np.uint8)


async def embed(texts: list[str], *, as_query: bool) -> np.ndarray:
    embedder, distinct = LocalEmbedder(), sorted(set(texts) - {""})
    vectors = (
        [await embedder.aembed_query(t) for t in distinct] if as_query else await embedder.aembed_documents(distinct)
    )
    known = dict(zip(distinct, vectors, strict=True))
    return np.array([known.get(text, np.zeros(len(vectors[0]))) for text in texts], np.float32)


class Inputs:
    """The columns of one part: a constant, the features that it has, and its vector in standard units."""

    def __init__(self, texts: list[str], vectors: np.ndarray | None, rows: dict[str, int]) -> None:
        found = [features(text) if text else set() for text in texts]
        counts = Counter(feature for each in found for feature in each)
        columns = {feature: column for column, feature in enumerate(f for f in rows if counts[f] > 1)}
        cells = [(feature_weight(len(e)), n, columns[f]) for n, e in enumerate(found) for f in e if f in columns]
        values, *places = zip(*cells, strict=True)
        words = sparse.csr_array((values, places), (len(texts), len(columns)), np.float32)
        given = np.array([[bool(text)] for text in texts], np.float32)
        vectors = np.zeros((len(texts), 0), np.float32) if vectors is None else vectors
        self.rows, self.size = [rows[feature] for feature in columns], len(rows)
        self.mean, self.scale = vectors[given[:, 0] > 0].mean(axis=0), 4 * vectors[given[:, 0] > 0].std(axis=0)
        self.matrix = sparse.hstack([given, words, given * (vectors - self.mean) / self.scale])
        self.decay = np.repeat([0, WORD_DECAY, VECTOR_DECAY], [1, len(columns), vectors.shape[1]])

    def stored(self, weights: np.ndarray) -> dict[str, np.ndarray]:
        bias, words, vector = np.split(weights, [1, 1 + len(self.rows)])
        by_feature = np.zeros((self.size, weights.shape[1]), np.float16)
        by_feature[self.rows] = np.round(words * 32) / 32  # So that the file compresses.
        vector = vector / self.scale[:, None]
        return {"features": by_feature, "vector": vector, "bias": bias[0] - self.mean @ vector}


def chances(scores: np.ndarray, classes: int) -> np.ndarray:
    return np.hstack([softmax(scores[:, :classes]), 0.5 + 0.5 * np.tanh(scores[:, classes:] / 2)])


def fit(inputs: sparse.csr_array, targets: np.ndarray, classes: int, decay: np.ndarray) -> np.ndarray:
    """Logistic regression, by Adam."""
    weights, pace, spread = np.zeros((3, inputs.shape[1], targets.shape[1]), np.float32)
    emphasis = np.ones_like(targets)
    emphasis[:, classes:] += 2 * targets[:, classes:]  # The marks are rare.
    for step in range(1, STEPS + 1):
        errors = (chances(inputs @ weights, classes) - targets) * emphasis
        gradient = inputs.T @ errors / len(targets) + decay[:, None].astype(np.float32) * weights
        pace += 0.1 * (gradient - pace)
        spread += 0.01 * (gradient**2 - spread)
        weights -= 0.1 * (1 - step / STEPS) * pace / (np.sqrt(spread / (1 - 0.99**step)) + 1e-6)
    return weights


def report(name: str, predicted: np.ndarray, targets: np.ndarray, outputs: tuple[str, ...]) -> None:
    groups = {output: [column] for column, output in enumerate(outputs) if output not in STANDING}
    groups |= {"standing": list(range(len(STANDING)))} if outputs[0] in STANDING else {}
    for group, columns in groups.items():
        said, is_so = predicted[:, columns].sum(axis=1) > 0.5, targets[:, columns].any(axis=1)
        print(f"{name:16} {group:11} precision {is_so[said].mean():.2f}  recall {said[is_so].mean():.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    check, rng = parser.parse_args().check, random.Random(0)
    statements, questions = varied(read("statements*.txt"), rng), varied(read("questions*.txt"), rng)
    counts = Counter(f for each in statements + questions for text in (each.text, each.lead) for f in features(text))
    rows = {feature: row for row, feature in enumerate(sorted(f for f, count in counts.items() if count > 1))}
    stored = {"features": np.frombuffer("\n".join(rows).encode(), np.uint8), "frame": frame_words()}

    for examples, classes, marks, names in [
        (statements, SUBJECTS, MARKS, {"statement": "text", "lead": "lead"}),
        (questions, INTENTS, (), {"question": "text"}),
    ]:
        texts = {part: [getattr(each, field) for each in examples] for part, field in names.items()}
        vectors = {part: asyncio.run(embed(each, as_query=part == "question")) for part, each in texts.items()}
        targets = np.array([[o in {e.label, *e.marks} for o in classes + marks] for e in examples], np.float32)
        for form in ("both", "words"):
            parts = {part: Inputs(texts[part], vectors[part] if form == "both" else None, rows) for part in texts}
            inputs = sparse.hstack([each.matrix for each in parts.values()], format="csr")
            decay = np.concatenate([each.decay for each in parts.values()])
            if check:
                predicted, folds = np.zeros_like(targets), np.array([each.fold for each in examples])
                for out in (folds == fold for fold in range(FOLDS)):
                    weights = fit(inputs[~out], targets[~out], len(classes), decay)
                    predicted[out] = chances(inputs[out] @ weights, len(classes))
                report(f"{next(iter(names))}, {form}", predicted, targets, classes + marks)
                continue
            weights = fit(inputs, targets, len(classes), decay)
            for part, each in parts.items():
                own, weights = np.split(weights, [each.matrix.shape[1]])
                stored |= {f"{part}.{form}.{name}": value for name, value in each.stored(own).items()}
    if not check:
        np.savez_compressed(Path(traits.__file__).with_suffix(".npz"), **stored)


if __name__ == "__main__":
    main()
