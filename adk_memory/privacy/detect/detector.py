"""Runs every recognizer that a policy asks for, and settles their findings into one list."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache

from adk_memory.privacy.detect.engines import Analyzer, lenient_copy
from adk_memory.privacy.detect.fields import key_words, kind_of_value
from adk_memory.privacy.detect.layouts import Field, read_layout
from adk_memory.privacy.detect.recognizers import ages, credentials, dates, internet, labelled, numbers, phones, postal
from adk_memory.privacy.detect.recognizers.lists import listed_after
from adk_memory.privacy.detect.recognizers.ner import NAMED_ENTITIES, NerRecognizer
from adk_memory.privacy.detect.recognizers.quantities import are_readings, is_quantity
from adk_memory.privacy.detect.recognizers.rules import GUESSED, LABELLED
from adk_memory.privacy.detect.views import END_OF_LEAD, View, plain_spelling
from adk_memory.privacy.findings import Cover, Finding, merge
from adk_memory.privacy.known_values import KnownValues
from adk_memory.privacy.placeholders import PLACEHOLDER
from adk_memory.privacy.policy import BUILT_IN_ENTITIES, DENIED, PrivacyPolicy

_PATTERNS = (credentials, labelled, internet, dates, ages, phones, numbers, postal)
_MOST_ROUNDS = 3
_MOST_LEVELS = 6
_CODE = re.compile(r"(?=.*\d)[A-Z\d:._-]+|[A-Z]{1,3}")


class Detector:
    def __init__(self, policy: PrivacyPolicy) -> None:
        self._removed = policy.removed_entities
        self._known = policy.known_entities
        self._allowed = TermList(policy.allow)
        self._denied = TermList(policy.deny)
        self._patterns = Analyzer([module.RECOGNIZER for module in _PATTERNS])
        self._ner = NerRecognizer(policy.ner_model) if self._removed & NAMED_ENTITIES else None
        self._model = self._ner and Analyzer([self._ner])
        self._added = None
        if policy.recognizers:
            self._added = Analyzer(
                list(map(lenient_copy, policy.recognizers)), tokens=True, threshold=policy.score_threshold
            )

    def detect(self, text: str, label: str = "", lead: str = "", level: int = 0) -> list[Finding]:
        """`label` is the key that the text stood under, and `lead` the end of the turn before it."""
        placeholders = [
            Finding(match["type"], *match.span(), LABELLED)
            for match in PLACEHOLDER.finditer(text)
            if match["type"] in self._known
        ]
        kind = kind_of_value(label, text) if label else None
        if kind in self._removed:
            whole = Finding(kind, 0, len(text), LABELLED)
            return [] if self._allowed.has(text) else list(_outside([whole], placeholders, text))
        fields, data = read_layout(text) if level < _MOST_LEVELS else ([], [])
        found = self._in_prose(text, merge([*placeholders, *data]), label, lead)
        return merge([*found, *_outside(self._in_fields(fields, level), placeholders, text)]) if fields else found

    def is_ordinary(self, text: str, finding: Finding) -> bool:
        """Whether a word that was removed elsewhere is here no more than a word."""
        if self._ner is None or not text[finding.start : finding.end].isalpha():
            return False
        return self._ner.is_ordinary(text, finding.start, finding.end, self._removed)

    def _in_fields(self, fields: Sequence[Field], level: int) -> Iterator[Finding]:
        detect = cache(self.detect)  # Keys and cells repeat.
        return (field.locate(each) for field in fields for each in detect(field.value, field.label, "", level + 1))

    def _in_prose(self, text: str, hidden: list[Finding], label: str, lead: str) -> list[Finding]:
        # A key is read as the start of the text: "age: 94".
        before = f"{key_words(label)}: " if label else View(lead, []).text + END_OF_LEAD if lead else ""
        view = View(text, hidden, before)
        found = [*self._by_pattern(view), *self._by_policy(view, text)]
        if not _is_settled(label, text):
            found += _without_readings(self._by_model(view), merge(found), text)
        found = merge(_outside([*found, *_listed_with(found, text)], hidden, text))
        # Taking one identifier out can uncover the next, as in "[PERSON], 94".
        for _ in range(_MOST_ROUNDS if found else 0):
            taken = merge([*hidden, *found])
            uncovered = list(_outside(self._by_pattern(View(text, taken, before)), taken, text))
            if not (uncovered := [each for each in uncovered if any(map(str.isalnum, text[each.start : each.end]))]):
                break
            found = merge([*found, *uncovered])
        return merge([*found, *_outside(self._repeats(text, found), merge([*hidden, *found]), text)])

    def _by_pattern(self, view: View) -> list[Finding]:
        found = list(self._patterns.find(view.text, BUILT_IN_ENTITIES))
        # A date that the policy keeps must not go as a code that only its shape suggests.
        is_kept = Cover.of(finding for finding in found if finding.entity_type not in self._removed)
        return self._wanted([finding for finding in found if finding.score > GUESSED or not is_kept(finding)], view)

    def _by_model(self, view: View) -> list[Finding]:
        return self._wanted(self._model.find(view.text, self._removed - {"URL"}), view) if self._model else []

    def _by_policy(self, view: View, text: str) -> Iterator[Finding]:
        yield from view.locate(Finding(DENIED, *span, LABELLED) for span in self._denied.spans(view.text))
        if self._added:
            yield from self._wanted(self._added.find(view.text, self._removed), view)
            # A recognizer may have been written for the accents that the plain spelling drops.
            if not text.isascii():
                is_allowed = Cover(self._allowed.spans(text))
                yield from (each for each in self._added.find(text, self._removed) if not is_allowed(each))

    def _repeats(self, text: str, found: Sequence[Finding]) -> list[Finding]:
        known, is_found, is_allowed = KnownValues(), Cover.of(found), Cover(self._allowed.spans(text))
        for each in (each for each in found if each.entity_type == "PERSON" and each.is_sure):
            known.learn(text[each.start : each.end], each.entity_type)
        repeats = (each for each in known.find(text) if not (is_found(each) or is_allowed(each)))
        return [each for each in repeats if not self.is_ordinary(text, each)]

    def _wanted(self, findings: Iterable[Finding], view: View) -> list[Finding]:
        """The findings that the policy removes, with offsets into the original text."""
        is_allowed = Cover(self._allowed.spans(view.text))

        def is_wanted(each: Finding) -> bool:
            # Whoever allows "Dayton" allows "Dayton, Ohio".
            comma = view.text.find(",", each.start, each.end) if each.entity_type == "LOCATION" else -1
            return each.entity_type in self._removed and not is_allowed(replace(each, end=comma) if comma > 0 else each)

        return list(view.locate(filter(is_wanted, findings)))


def _is_settled(label: str, text: str) -> bool:
    """Of a number or a clinical code under a key, the key has said all."""
    return bool(label and (not any(map(str.isalpha, text)) or (label == "snomed" and _CODE.fullmatch(text))))


def _without_readings(guessed: Iterable[Finding], shaped: Sequence[Finding], text: str) -> Iterator[Finding]:
    """A pattern knows where its value ends, while the model runs on into the numbers beside it."""
    for each in guessed:
        rest = [each] if each.entity_type in NAMED_ENTITIES else list(_outside([each], shaped, text))
        others = [part for part in rest if not are_readings(text[part.start : part.end], each.entity_type)]
        yield from [each] if rest in ([each], others) else others


def _listed_with(findings: Iterable[Finding], text: str) -> Iterator[Finding]:
    for each in (each for each in findings if each.entity_type not in NAMED_ENTITIES | {"DATE", "AGE", DENIED}):
        others = (span for span in listed_after(text, each.start, each.end) if not is_quantity(text, *span))
        yield from (Finding(each.entity_type, *span, GUESSED) for span in others)


def _outside(findings: Iterable[Finding], hidden: Sequence[Finding], text: str) -> Iterator[Finding]:
    """The parts of the findings that are not hidden already."""
    for finding in findings:
        index = bisect_right(hidden, finding.start, key=lambda span: span.end)
        if index == len(hidden) or hidden[index].start >= finding.end:
            yield finding
            continue
        start = finding.start
        while start < finding.end:
            end = min(hidden[index].start, finding.end) if index < len(hidden) else finding.end
            part = text[start:end]
            if any(map(str.isalnum, part)):
                yield replace(finding, start=end - len(part.lstrip()), end=start + len(part.rstrip()))
            start = hidden[index].end if index < len(hidden) else finding.end
            index += 1


class TermList:
    """Finds whole words and phrases, whatever their case, accents or spacing."""

    def __init__(self, terms: Collection[str]) -> None:
        spellings = sorted({tuple(plain_spelling(term).split()) for term in terms} - {()}, key=_longest_first)
        choices = "|".join(r"\s+".join(map(re.escape, words)) for words in spellings)
        self._pattern = re.compile(rf"(?<![a-z0-9])(?:{choices})(?![a-z0-9])", re.IGNORECASE) if choices else None

    def spans(self, text: str) -> list[tuple[int, int]]:
        return [match.span() for match in self._pattern.finditer(text)] if self._pattern else []

    def has(self, text: str) -> bool:
        """Whether the whole text is one of the terms."""
        return bool(self._pattern and self._pattern.fullmatch(plain_spelling(text).strip()))


def _longest_first(words: tuple[str, ...]) -> int:
    return -len(" ".join(words))
