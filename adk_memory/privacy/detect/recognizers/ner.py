"""What has no fixed shape: names, places, spoken numbers and bare answers. A token classifier finds them."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np
from presidio_analyzer import EntityRecognizer, RecognizerResult
from presidio_analyzer.nlp_engine import NlpArtifacts

from adk_memory.errors import ConfigurationError
from adk_memory.inference import load_encoder
from adk_memory.privacy.detect.recognizers.numbers import MACHINE_ID
from adk_memory.privacy.detect.recognizers.quantities import is_quantity
from adk_memory.privacy.detect.recognizers.rules import GUESSED, as_results, before, pattern
from adk_memory.privacy.detect.views import END_OF_LEAD, MASK, NAME_MASKS
from adk_memory.privacy.findings import Finding
from adk_memory.privacy.policy import BUILT_IN_ENTITIES

NAMED_ENTITIES = frozenset({"PERSON", "LOCATION", "ADDRESS", "FACILITY", "ORGANIZATION"})

LIKELY, LIKELY_BY_TYPE = 0.7, {"PERSON": 0.35, "SECRET": 0.05}
"""The chance at which a word goes by itself. It is lower for what hurts most to miss."""
BESIDE_ONE, BESIDE_A_NAME, POSSIBLE = 0.3, 0.01, 0.02
"""The same next to a word that goes, for a capitalised one next to a name, and if it was removed before."""
LONE_WORD = 0.9
"""The same for a common word in small letters with nothing around it, such as a key."""
_FIRM_OR_PERSON = 0.01
"""A firm's unfamiliar name goes as a person's if it is at least this share as likely to be one."""

_OTHER_MODELS_LABELS = {
    **dict.fromkeys(["PER", "NAME", "PATIENT", "DOCTOR", "STAFF", "HCW"], "PERSON"),
    **dict.fromkeys(["LOC", "GPE", "CITY", "FAC"], "LOCATION"),
    **dict.fromkeys(["HOSP", "HOSPITAL"], "FACILITY"),
    **dict.fromkeys(["ORG", "PATORG"], "ORGANIZATION"),
    "STREET": "ADDRESS",
}
# Other scripts, tables of numbers and encoded data would cost a token a character, and the model knows none of them.
_NOT_READ = pattern(rf"[^\0-\x7f{MASK}]+ | [^a-z]{{64,}} | [a-z0-9+=]{{48,}} | \b(?:{MACHINE_ID.pattern})\b")
_PLACEHOLDER = re.compile(f"{MASK}+")
_REST_OF_CODE = re.compile(r"(?:[._-]?[^\W_])*")
_DATE_LIKE = pattern(
    r"""\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|ene|abr|ago|dic)
      | (?:st|nd|rd|th)\b | (?<!\d)\d\d?(?!\d) | \d{6}
      | \b(?:nineteen|thousand|oh|\w+ty)\b .{6} | .{6} \b(?:nineteen|\w+ty)\b"""
)
"""A month, a day, or several numbers in words. A season or a weekday is none."""
_PUBLIC_BODY = pattern(
    r"""(?:the\ )? (?: (?:nih|nhs|cdc|fda) (?!\ (?-i:[A-Z]))
                    | (?:american|royal|european|national)\ (?:college|academy|society|institutes?)\ (?:of|for) )\b"""
)
_CITING = pattern(
    r"\b(?:according\ to|(?:guidelines?|recommendations?|research|study|advice)\ (?:from|by))\ (?:the\ )?\Z"
)
_CITED = pattern(r"(?:'s)?\ (?:guidelines?|recommendations?|protocol|criteria|study|diet|website)\b")
_SURNAME = re.compile(r" (?!\w+day\b)[A-Z][a-z]{2,}(?= [a-z]{3})")
"""After a first name, in a sentence that goes on in small letters. It may be any word, as in "Hope Springer"."""
_SITE = pattern(r"\ (?:office|facility|branch|campus|clinic|hospital|(?-i:ER|ED))\b")
"""A place's name and one of these name a facility."""
_REACH = 150


class _Word(NamedTuple):
    start: int
    end: int
    chance: float
    entity_type: str
    is_rare: bool
    """The model has no one token for it."""


class NerRecognizer(EntityRecognizer):
    def __init__(self, model: str) -> None:
        self._model = model
        super().__init__(supported_entities=sorted(BUILT_IN_ENTITIES))

    def load(self) -> None:
        self._encoder = load_encoder(self._model)
        labels = [re.sub(r"^[BIESLU]-", "", label.upper()) for label in self._encoder.labels]
        self._types = [_OTHER_MODELS_LABELS.get(label, label) for label in labels]
        self._has_prefixes = labels != list(self._encoder.labels)
        if "PERSON" not in self._types:
            raise ConfigurationError(f"The model {self._model!r} has no label for people, such as B-PER.")

    def analyze(
        self, text: str, entities: list[str], nlp_artifacts: NlpArtifacts | None = None
    ) -> list[RecognizerResult]:
        found = (_finding(text, run) for run in _runs(text, self._words(text, entities)))
        return as_results(filter(None, found), entities)

    def is_ordinary(self, text: str, start: int, end: int, entities: Collection[str]) -> bool:
        """Whether a word reads like the "hope" of "I hope so", which may be a name elsewhere."""
        shift = max(0, start - _REACH)
        words = self._words(text[shift : end + _REACH], entities)
        own = [word for word in words if word.start < end - shift and word.end > start - shift]
        return bool(own) and not any(word.is_rare or word.chance > POSSIBLE for word in own)

    def _words(self, text: str, entities: Collection[str]) -> list[_Word]:
        lead, _, own = text.rpartition(END_OF_LEAD)
        shift, own = len(text) - len(own), _readable(own)
        if not re.search(r"[A-Za-z]{2}|\d.?\d.?\d" if lead else "[A-Za-z]{2}", own):
            return []
        [tokens] = self._encoder.classify([own], lead=_readable(lead))
        firsts = np.flatnonzero(np.diff(tokens.words, prepend=-1))
        pieces = np.diff(firsts, append=len(tokens.words))
        # Models with B- and I- labels are trained on a word's first piece alone.
        logits = (
            tokens.logits[firsts] if self._has_prefixes else np.add.reduceat(tokens.logits, firsts) / pieces[:, None]
        )
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        person, is_firm = self._types.index("PERSON"), [each == "ORGANIZATION" for each in self._types]
        if "ORGANIZATION" not in entities:
            is_doubtful = (odds[:, person] > _FIRM_OR_PERSON * (firm := odds[:, is_firm].sum(axis=1))) & (pieces > 1)
            odds[:, person] += firm * is_doubtful
            odds[:, is_firm] *= ~is_doubtful[:, None]
        chances = odds / odds.sum(axis=1, keepdims=True) * [each in entities for each in self._types]
        columns = firsts.tolist(), pieces.tolist(), chances.sum(axis=1).tolist(), chances.argmax(axis=1).tolist()
        return [
            _Word(
                shift + tokens.offsets[at][0],
                shift + tokens.offsets[at + count - 1][1],
                chance,
                self._types[best],
                count > 1,
            )
            for at, count, chance, best in zip(*columns, strict=True)
        ]


def is_cited(text: str, finding: Finding) -> bool:
    """A facility that is only quoted, in a text about no one, says nothing of anyone's care."""
    is_quoted = _CITING.search(before(text, finding.start)) or _CITED.match(text, finding.end)
    return finding.entity_type == "FACILITY" and bool(is_quoted)


def _readable(text: str) -> str:
    """Of the same length. A word in the place of each placeholder keeps the sentence whole."""
    text = _NOT_READ.sub(lambda run: " " * len(run[0]), text)
    return _PLACEHOLDER.sub(lambda run: (" Sam" if len(run[0]) == NAME_MASKS else " X").ljust(len(run[0])), text)


def _runs(text: str, words: list[_Word]) -> Iterator[list[_Word]]:
    run: list[_Word] = []
    for word in words:
        is_name = word.entity_type == "PERSON" and text[word.start].isupper()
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
    if gap.strip() or "\n" in gap:  # Lines of an address, or a part of it in another script.
        return MASK not in gap and len(gap) < 40 and "ADDRESS" in types and types <= {"ADDRESS", "LOCATION"}
    return not gap or len(types) == 1 or types <= NAMED_ENTITIES - {"PERSON"} or types.isdisjoint(NAMED_ENTITIES)


def _finding(text: str, run: list[_Word]) -> Finding | None:
    telling = [word for word in run if text[word.start].isalnum()]
    if not any(word.chance >= _likely(word) for word in telling):
        return None
    if text.isalpha() and text.islower() and not run[0].is_rare and run[0].chance < LONE_WORD:
        return None
    types = [word.entity_type for word in telling for _ in range(round(word.chance * (word.end - word.start)) + 1)]
    entity_type, start, end = max(dict.fromkeys(types), key=types.count), telling[0].start, telling[-1].end
    if text[start:end].isdigit() and is_quantity(text, start, end):
        return None
    if entity_type == "DATE" and not _DATE_LIKE.search(text[start:end]):
        return None
    if entity_type != "PERSON" and _PUBLIC_BODY.match(text, start):
        return None
    while len(telling) > 1 and entity_type != "PERSON" and text[start : telling[0].end].lower() in ("the", "at", "on"):
        start = (telling := telling[1:])[0].start
    if entity_type in ("LOCATION", "FACILITY") and (site := _SITE.match(text, end)):
        entity_type, end = "FACILITY", site.end()
    if entity_type == "FACILITY" and text[start:end].islower() and before(text, start, 3) == " a ":
        return None  # A kind of place.
    if entity_type == "SECRET":
        start, end = run[0].start, run[-1].end - (text[run[-1].start] in ".,")
    if (
        entity_type == "PERSON"
        and len(telling) == 1
        and text[start].isupper()
        and (surname := _SURNAME.match(text, end))
    ):
        end = surname.end()
    if entity_type == "PERSON" and len(telling) > 1 and telling[-1].end - telling[-1].start == 1:
        end += text[end : end + 1] == "."  # "Marla O."
    if entity_type not in NAMED_ENTITIES and entity_type != "DATE":
        end = _REST_OF_CODE.match(text, end).end()  # type: ignore[union-attr]
        if end - start < 3 + (entity_type == "SECRET") or (text[start].isdigit() and is_quantity(text, start, end)):
            return None
        if entity_type not in ("SECRET", "USERNAME") and text[start:end].isalpha():  # One word is no number.
            return None
    return Finding(entity_type, start, end, 0.9 * GUESSED * max(word.chance for word in telling))
