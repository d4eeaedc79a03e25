"""Labels text that has none, with two larger models. Where they differ or are unsure, any label counts as right."""

import json
import random
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from adk_memory.inference import load_encoder
from adk_memory.privacy.detect.views import plain_spelling
from training.tagger import sources
from training.tagger.examples import ANY, Example, from_spans

TEACHERS = ("dslim/bert-base-NER", "dslim/bert-base-NER-uncased")
SURE, MOST_TEXTS = 0.9, {"prose": 12_000, "chats": 4000}
_OURS = {
    "O": "O",
    "PER": "PERSON",
    "LOC": f"{sources.PLACE} ORGANIZATION",
    "ORG": "O ORGANIZATION FACILITY LOCATION",
    "MISC": "O ORGANIZATION",
}
_MAY_HOLD_A_NAME = re.compile(r"[\w,] (?!I\b)[A-Z]|^[A-Z]\w+[,:]")
# The teachers know nothing of these, and take an eponym for a person.
_BEYOND_THEM = re.compile(
    r"\S*(?:@|://|www\.|\.com|\d{3})\S*|\d+(?= [A-Z])|\b(?:Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec)\b\.?(?: \d+)?"
    r"|\w+(?='?s? (?:disease|syndrome))|\b[A-Z]{2}\b"
)


def labelled(folder: Path, source: str, regions: set[str]) -> list[Example]:
    """Takes some minutes, so the result is kept in the folder."""
    if not (kept := folder / f"{source}.labelled.json").exists():
        texts = sorted({plain_spelling(text) for text in getattr(sources, source)(folder) if 8 < len(text) < 400})
        random.Random(0).shuffle(texts)
        named = [text for text in texts if _MAY_HOLD_A_NAME.search(text)][: MOST_TEXTS[source]]
        plain = [text for text in texts if not _MAY_HOLD_A_NAME.search(text)][: MOST_TEXTS[source] // 2]
        kept.write_text(json.dumps([(text, list(_spans(text))) for text in named + plain]))
    return [_example(text, spans, regions) for text, spans in json.loads(kept.read_text())]


def _example(text: str, spans: list[tuple[int, int, str]], regions: set[str]) -> Example:
    def ours(start: int, end: int, label: str) -> str:
        is_region = label == "LOC" and text[start:end].lower() in regions
        return "O" if is_region else _OURS.get(label, ANY)

    open_ = sources.matches(sources.MAY_BE_A_DATE, text, ANY) + sources.matches(_BEYOND_THEM, text, ANY)
    return from_spans(text, [(start, end, ours(start, end, label)) for start, end, label in spans] + open_)


def _spans(text: str) -> Iterator[tuple[int, int, str]]:
    one, other = (_by_character(text, teacher) for teacher in TEACHERS)
    agreed = "".join(a if a == b else "?" for a, b in zip(one, other, strict=True))
    names = {label[0] if label != "O" else "-": label for label in _OURS}
    for run in re.finditer(r"([^- ])(?: ?\1)*", agreed):
        yield *run.span(), names.get(run[1], "?")


def _by_character(text: str, teacher: str) -> list[str]:
    """The first letter of each word's label, a dash for none, and a question mark if unsure."""
    encoder, marks, word = load_encoder(teacher), [" "] * len(text), None
    [tokens] = encoder.classify([text])
    kinds = np.array([label[2:3] or "-" for label in encoder.labels])
    for logits, (start, end), number in zip(tokens.logits, tokens.offsets, tokens.words, strict=True):
        if number != word:
            word, odds, best = number, np.exp(logits - logits.max()), kinds[logits.argmax()]
            mark = str(best) if odds[kinds == best].sum() > SURE * odds.sum() else "?"
        marks[start:end] = mark * (end - start)
    return marks
