"""Runs every recognizer that a policy asks for, and settles their findings into one list."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from adk_memory.privacy.custom import AddedRecognizers, TermList
from adk_memory.privacy.fields import key_words, kind_of_value
from adk_memory.privacy.findings import Cover, Finding, merge
from adk_memory.privacy.placeholders import PLACEHOLDER
from adk_memory.privacy.policy import DENIED, PrivacyPolicy
from adk_memory.privacy.recognizers import ages, credentials, dates, internet, labelled, numbers, phones
from adk_memory.privacy.recognizers.facilities import is_cited
from adk_memory.privacy.recognizers.ner import NAMED_ENTITIES, NerRecognizer
from adk_memory.privacy.recognizers.places import past_state
from adk_memory.privacy.recognizers.rules import GUESSED, LABELLED, MASK, as_findings
from adk_memory.privacy.views import View

_PATTERNS = [module.RECOGNIZER for module in (credentials, labelled, internet, dates, ages, phones, numbers)]
# What the model reads in place of a placeholder, so that the sentence around it stays natural.
_STAND_INS = {"PERSON": "someone", "LOCATION": "boston", "ADDRESS": "boston", "FACILITY": "hospital", "DATE": "monday"}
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
        kind = kind_of_value(label, text) if label else None
        if kind in self._removed:
            whole = Finding(kind, 0, len(text), LABELLED)
            return [] if self._allowed.has(text) else list(_outside([whole], placeholders, text))
        # Otherwise a key is read as the start of the text: "age: 94".
        lead = f"{key_words(label)}: " if label else ""
        found = self._find(lead + text, [_moved(placeholder, len(lead)) for placeholder in placeholders], len(lead))
        return [_moved(finding, -len(lead)) for finding in found if finding.end > len(lead)]

    def _find(self, text: str, placeholders: list[Finding], start: int) -> list[Finding]:
        view = View(text, placeholders, _masks)
        found = [*self._by_pattern(view), *self._by_policy(view, text)]
        found = merge(_outside([finding for finding in found if finding.end > start], placeholders, text))
        found = merge([*found, *self._by_model(text, merge([*placeholders, *found]), start)])
        # Taking one identifier out can uncover the next, as in "[PERSON], 94".
        for _ in range(_MOST_ROUNDS if found else 0):
            hidden = merge([*placeholders, *found])
            uncovered = list(_outside(self._by_pattern(View(text, hidden, _masks)), hidden, text))
            if not uncovered:
                break
            found = merge([*found, *uncovered])
        return found

    def _by_pattern(self, view: View) -> list[Finding]:
        found = as_findings(result for each in _PATTERNS for result in each.analyze(view.text, each.supported_entities))
        # A date that the policy keeps must not go as a code that only its shape suggests.
        kept = merge(finding for finding in found if finding.entity_type not in self._removed)
        is_kept = Cover([(finding.start, finding.end) for finding in kept])
        return self._wanted([finding for finding in found if finding.score > GUESSED or not is_kept(finding)], view)

    def _by_policy(self, view: View, text: str) -> Iterator[Finding]:
        for start, end in self._denied.spans(view.text):
            yield view.locate(Finding(DENIED, start, end, LABELLED))
        if self._added:
            yield from self._wanted(self._added.find(view.text), view)
            # A recognizer may have been written for the accents that the plain spelling drops.
            if not text.isascii():
                is_allowed = Cover(self._allowed.spans(text))
                found = self._added.find(text)
                yield from (each for each in found if each.entity_type in self._removed and not is_allowed(each))

    def _by_model(self, text: str, hidden: list[Finding], start: int) -> list[Finding]:
        if self._ner is None:
            return []
        view = View(text, hidden, _masks)
        unmasked = View(text, hidden, _stand_in).text if hidden else None
        names = as_findings(self._ner.analyze(view.text, self._ner.supported_entities, unmasked=unmasked, start=start))
        names = merge(_outside(self._wanted(names, view), hidden, text))
        # A facility that is only quoted, in a text about no one, says nothing of anyone's care.
        return [] if not hidden and all(is_cited(text, name) for name in names) else names

    def _wanted(self, findings: Iterable[Finding], view: View) -> list[Finding]:
        """The findings that the policy removes, with offsets into the original text."""
        is_allowed = Cover([(start, past_state(view.text, end)) for start, end in self._allowed.spans(view.text)])
        return [view.locate(each) for each in findings if each.entity_type in self._removed and not is_allowed(each)]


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
