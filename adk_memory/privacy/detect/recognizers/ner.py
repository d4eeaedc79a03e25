"""What has no fixed shape: names, places, spoken numbers and bare answers. A token classifier finds them."""

import re
from collections.abc import Collection, Iterable, Iterator
from itertools import count
from typing import NamedTuple

import numpy as np
from presidio_analyzer import EntityRecognizer, RecognizerResult
from presidio_analyzer.nlp_engine import NlpArtifacts

from adk_memory.errors import ConfigurationError
from adk_memory.inference import load_encoder
from adk_memory.privacy.detect.recognizers.numbers import MACHINE_ID
from adk_memory.privacy.detect.recognizers.quantities import is_quantity
from adk_memory.privacy.detect.recognizers.rules import as_results, pattern
from adk_memory.privacy.detect.views import END_OF_LEAD, MASK, NAME_MASKS
from adk_memory.privacy.findings import Finding
from adk_memory.privacy.policy import BUILT_IN_ENTITIES

NAMED_ENTITIES = frozenset({"PERSON", "LOCATION", "ADDRESS", "FACILITY", "ORGANIZATION"})

LIKELY, LIKELY_BY_TYPE = 0.6, {"PERSON": 0.15, "SECRET": 0.05}
"""The chance at which a word goes by itself. It is lower for what hurts most to miss."""
LONE_WORD = 0.4
"""The same for a word in small letters with nothing around it, such as the key "mark"."""
BESIDE_ONE, BESIDE_A_NAME, POSSIBLE = 0.3, 0.02, 0.02
"""The same next to a word that goes, for the rest of a name or of "Dayton, Ohio", and if it was removed before."""
WORTH = {"MEDICINE": 30.0, "ORGANIZATION": 0.1}
"""How much it matters to keep such a word, against any other. A doubt between a firm and a person goes."""
SURELY_A_MEDICINE = 0.75
"""The chance at which a word stays although it was a name elsewhere."""

_OTHER_MODELS_LABELS = {
    **dict.fromkeys(["PER", "NAME", "PATIENT", "DOCTOR", "STAFF", "HCW"], "PERSON"),
    **dict.fromkeys(["LOC", "GPE", "CITY", "FAC"], "LOCATION"),
    **dict.fromkeys(["HOSP", "HOSPITAL"], "FACILITY"),
    **dict.fromkeys(["ORG", "PATORG"], "ORGANIZATION"),
    "STREET": "ADDRESS",
}
# Other scripts, tables of numbers and encoded data would cost a token a character, and the model knows none of them.
_NOT_READ = pattern(
    rf"""[^\0-\x7f{MASK}]+ | [^a-z]{{64,}} | [a-z0-9+=]{{48,}} | (?<!\d)(?:%[\da-f]{{2}})+
       | \b(?:{MACHINE_ID.pattern})\b"""
)
_PLACEHOLDER = re.compile(f"{MASK}+")
_REST_OF_CODE = re.compile(r"(?:[._-]?[^\W_])*")
_THREE_DIGITS = re.compile(r"[1-9]\d\d")
_OF_A_CODE = pattern(r"code|\bpin|cv[vc]|csc|card|pass|secur|digit|number|ssn|social|c[oó]digo|clave|tarjeta|n[uú]mero")
_REACH, _OVERLAP = 80, 16
_SCORE = 0.55
"""Below any pattern's, and sure from a chance of about 0.9."""


class _Word(NamedTuple):
    number: int
    start: int
    end: int
    chance: float
    entity_type: str
    is_ordinary: bool
    """It is a medicine, or a common word that is hardly an identifier here."""


class NerRecognizer(EntityRecognizer):
    def __init__(self, model: str) -> None:
        self._model = model
        super().__init__(supported_entities=sorted(BUILT_IN_ENTITIES))

    def load(self) -> None:
        self._encoder = load_encoder(self._model)
        labels = [re.sub(r"^[BIESLU]-", "", label.upper()) for label in self._encoder.labels]
        self._types = np.array([_OTHER_MODELS_LABELS.get(label, label) for label in labels])
        self._has_prefixes = labels != list(self._encoder.labels)
        if "PERSON" not in self._types:
            raise ConfigurationError(f"The model {self._model!r} has no label for people, such as B-PER.")

    def analyze(
        self, text: str, entities: list[str], nlp_artifacts: NlpArtifacts | None = None
    ) -> list[RecognizerResult]:
        words = (word for word in self._words(text, entities) if word.chance >= BESIDE_A_NAME)
        return as_results(filter(None, (_finding(text, run) for run in _runs(text, words))), entities)

    def is_ordinary(self, text: str, start: int, end: int, entities: Collection[str]) -> bool:
        """Whether a word reads like the "hope" of "I hope so", which may be a name elsewhere."""
        shift = max(0, start - _REACH)
        words = self._words(text[shift : end + _REACH], entities)
        own = [word for word in words if word.start < end - shift and word.end > start - shift]
        return bool(own) and all(word.is_ordinary for word in own)

    def _words(self, text: str, entities: Collection[str]) -> Iterator[_Word]:
        lead, _, own = text.rpartition(END_OF_LEAD)
        shift, own = len(text) - len(own), _readable(own)
        if not re.search(r"[A-Za-z]{2}|\d.?\d.?\d" if lead else r"[A-Za-z]{2}|\d{3} \d{3}", own):
            return iter(())
        [tokens] = self._encoder.classify([own], overlap=_OVERLAP, lead=_readable(lead))
        firsts = np.flatnonzero(np.diff(tokens.words, prepend=-1))
        pieces, offsets = np.diff(firsts, append=len(tokens.words)), shift + np.array(tokens.offsets)
        # Models with B- and I- labels are trained on a word's first piece alone.
        logits = (
            tokens.logits[firsts] if self._has_prefixes else np.add.reduceat(tokens.logits, firsts) / pieces[:, None]
        )
        worth = [1 if each in entities else WORTH.get(each, 1) for each in self._types]
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        is_medicine = odds @ (self._types == "MEDICINE") > SURELY_A_MEDICINE * odds.sum(axis=1)
        odds = odds * worth
        odds /= odds.sum(axis=1, keepdims=True)
        wanted = odds * np.isin(self._types, list(entities))
        chances = wanted.sum(axis=1)
        is_ordinary = is_medicine | ((pieces == 1) & (chances <= POSSIBLE))
        starts, ends = offsets[firsts, 0], offsets[firsts + pieces - 1, 1]
        columns = starts, ends, chances, self._types[wanted.argmax(axis=1)], is_ordinary
        return map(_Word, count(), *(column.tolist() for column in columns))


def _readable(text: str) -> str:
    """Of the same length. A word in the place of each placeholder keeps the sentence whole."""
    text = _NOT_READ.sub(lambda run: " " * len(run[0]), text)
    return _PLACEHOLDER.sub(lambda run: (" Sam" if len(run[0]) == NAME_MASKS else " X").ljust(len(run[0])), text)


def _runs(text: str, words: Iterable[_Word]) -> Iterator[list[_Word]]:
    run: list[_Word] = []
    for word in words:
        is_name = word.entity_type == "PERSON" and text[word.start].isupper()
        is_name |= word.entity_type in ("LOCATION", "ADDRESS") and "," in text[word.start - 2 : word.start + 1]
        may_go = word.chance >= (BESIDE_A_NAME if is_name else min(BESIDE_ONE, _likely(word)))
        if run and not (may_go and _belong_together(text, run[-1], word)):
            yield run
            run = []
        if may_go and text[word.start] != MASK:
            run.append(word)
    yield from [run] if run else []


def _likely(word: _Word) -> float:
    return LIKELY_BY_TYPE.get(word.entity_type, LIKELY)


def _belong_together(text: str, left: _Word, right: _Word) -> bool:
    gap, types = text[left.end : right.start], {left.entity_type, right.entity_type}
    if right.number > left.number + 1:
        return False
    if gap.strip() or "\n" in gap:  # Lines of an address, or a part of it in another script.
        return MASK not in gap and len(gap) < 40 and "ADDRESS" in types and types <= {"ADDRESS", "LOCATION"}
    return not gap or len(types) == 1 or types <= NAMED_ENTITIES - {"PERSON"} or types.isdisjoint(NAMED_ENTITIES)


def _finding(text: str, run: list[_Word]) -> Finding | None:
    telling = [word for word in run if text[word.start].isalnum() and text[word.start : word.end] != "the"]
    is_alone = text.isalpha() and text.islower()
    if not any(word.chance >= (LONE_WORD if is_alone else _likely(word)) for word in telling):
        return None
    types = [word.entity_type for word in telling for _ in range(round(word.chance * (word.end - word.start)) + 1)]
    entity_type, start, end = max(dict.fromkeys(types), key=types.count), telling[0].start, telling[-1].end
    if entity_type == "SECRET":  # Signs may be part of it, but not its quotes or the sentence's own.
        own = [word for word in run if text[word.start] not in "\"'.,"]
        start, end = own[0].start, own[-1].end
    if entity_type == "PERSON" and len(telling) > 1 and telling[-1].end - telling[-1].start == 1:
        end += text[end : end + 1] == "."  # "Marla O."
    if entity_type not in NAMED_ENTITIES and entity_type != "DATE":
        end = _REST_OF_CODE.match(text, end).end()  # type: ignore[union-attr]
        if end - start < 3:
            return None
    if text[start].isdigit() and entity_type != "DATE" and is_quantity(text, start, end):  # A dose is never lost to it.
        return None
    is_short = entity_type in ("SECRET", "CREDIT_CARD", "SSN") and _THREE_DIGITS.fullmatch(text, start, end)
    if is_short and not _OF_A_CODE.search(text, max(start - 2 * _REACH, 0), end + _REACH):  # "Make it 137" is a dose.
        return None
    return Finding(entity_type, start, end, _SCORE * max(word.chance for word in telling))
