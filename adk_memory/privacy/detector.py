"""Runs every recognizer that a policy asks for, and settles their findings into one list."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from adk_memory.privacy.custom import AddedRecognizers, TermList
from adk_memory.privacy.fields import key_words, kind_of_value
from adk_memory.privacy.findings import Finding, merge
from adk_memory.privacy.placeholders import PLACEHOLDER
from adk_memory.privacy.policy import DENIED, PrivacyPolicy
from adk_memory.privacy.recognizers import ages, credentials, dates, internet, labelled, numbers, phones
from adk_memory.privacy.recognizers.facilities import is_cited
from adk_memory.privacy.recognizers.ner import NAMED_ENTITIES, NerRecognizer
from adk_memory.privacy.recognizers.rules import GUESSED, LABELLED, MASK
from adk_memory.privacy.views import View

_PATTERNS = (credentials, labelled, internet, dates, ages, phones, numbers)
# What the model reads in place of a placeholder, so that the sentence around it stays natural.
_STAND_INS = {"PERSON": "john", "LOCATION": "boston", "ADDRESS": "boston", "FACILITY": "hospital", "DATE": "monday"}
_MOST_ROUNDS = 3


class Detector:
    """Patterns go first, and what they find is hidden from the model, just as it will be in the redacted text."""

    def __init__(self, policy: PrivacyPolicy) -> None:
        self._removed = policy.removed_entities
        self._known = policy.known_entities
        self._allowed = TermList(policy.allow)
        self._denied = TermList(policy.deny)
        self._added = AddedRecognizers(policy.recognizers) if policy.recognizers else None
        self._ner = NerRecognizer(policy.ner_model) if self._removed & NAMED_ENTITIES else None

    def detect(self, text: str, label: str = "") -> list[Finding]:
        placeholders = [
            Finding(match["type"], *match.span(), LABELLED)
            for match in PLACEHOLDER.finditer(text)
            if match["type"] in self._known
        ]
        if not label:
            return self._find(text, placeholders)
        kind = kind_of_value(label, text)
        if kind in self._removed:
            whole = self._wanted([Finding(kind, 0, len(text), LABELLED)], View(text, [], _masks))
            return list(_outside(whole, placeholders, text))
        # Otherwise the key is read as the start of the text: "age: 94".
        lead = f"{key_words(label)}: "
        found = self._find(lead + text, [_moved(placeholder, len(lead)) for placeholder in placeholders])
        return [_moved(finding, -len(lead)) for finding in found if finding.end > len(lead)]

    def _find(self, text: str, placeholders: list[Finding]) -> list[Finding]:
        view = View(text, placeholders, _masks)
        found = self._wanted([*self._by_pattern(view), *self._by_policy(view)], view)
        found = merge(_outside(found, placeholders, text))
        if self._ner:
            hidden = merge([*placeholders, *found])
            view = View(text, hidden, _masks)
            names = self._ner.find(view.text, View(text, hidden, _stand_in).text if hidden else view.text)
            names = merge(_outside(self._wanted(names, view), hidden, text))
            if not hidden and all(is_cited(text, name) for name in names):
                return []
            found = merge([*found, *names])
        # Taking one identifier out can uncover the next, as in "[PERSON], 94".
        for _ in range(_MOST_ROUNDS if found else 0):
            hidden = merge([*placeholders, *found])
            view = View(text, hidden, _masks)
            uncovered = list(_outside(self._wanted(self._by_pattern(view), view), hidden, text))
            if not uncovered:
                break
            found = merge([*found, *uncovered])
        return found

    def _by_pattern(self, view: View) -> list[Finding]:
        found = [finding for recognizer in _PATTERNS for finding in recognizer.find(view.text)]
        # A date that the policy keeps must not go as a code that only its shape suggests.
        kept = merge(finding for finding in found if finding.entity_type not in self._removed)
        is_kept = _Cover([(finding.start, finding.end) for finding in kept])
        return [finding for finding in found if finding.score > GUESSED or not is_kept(finding)]

    def _by_policy(self, view: View) -> Iterator[Finding]:
        yield from (Finding(DENIED, start, end, LABELLED) for start, end in self._denied.spans(view.text))
        if self._added:
            yield from self._added.find(view.text)

    def _wanted(self, findings: Iterable[Finding], view: View) -> list[Finding]:
        """The findings that the policy removes, with offsets into the original text."""
        is_allowed = _Cover(self._allowed.spans(view.text))
        return [
            view.locate(finding)
            for finding in findings
            if finding.entity_type in self._removed and (finding.entity_type == DENIED or not is_allowed(finding))
        ]


class _Cover:
    """Says whether a finding lies wholly inside one of some ordered spans."""

    def __init__(self, spans: Sequence[tuple[int, int]]) -> None:
        self._spans = spans

    def __call__(self, finding: Finding) -> bool:
        index = bisect_right(self._spans, finding.start, key=lambda span: span[0]) - 1
        return index >= 0 and finding.end <= self._spans[index][1]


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


def _stand_in(entity_type: str) -> str:
    return f" {_STAND_INS.get(entity_type, '80')} "


def _masks(entity_type: str) -> str:
    return MASK * len(_stand_in(entity_type))


def _moved(finding: Finding, by: int) -> Finding:
    return replace(finding, start=max(0, finding.start + by), end=finding.end + by)
