"""Runs every recognizer that a policy asks for, and settles their findings into one list."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from adk_memory.privacy.custom import AddedRecognizers, TermList
from adk_memory.privacy.fields import kind_of_value
from adk_memory.privacy.findings import Finding, merge
from adk_memory.privacy.placeholders import PLACEHOLDER
from adk_memory.privacy.policy import DENIED, PrivacyPolicy
from adk_memory.privacy.recognizers import ages, credentials, dates, internet, labelled, numbers, phones
from adk_memory.privacy.recognizers.ner import NerRecognizer
from adk_memory.privacy.recognizers.rules import LABELLED, MASK
from adk_memory.privacy.views import View

_PATTERNS = (credentials, labelled, internet, dates, ages, phones, numbers)


class Detector:
    def __init__(self, policy: PrivacyPolicy) -> None:
        self._removed = policy.removed_entities
        self._known = policy.known_entities
        self._ner = NerRecognizer(policy.ner_model)

    def detect(self, items: Sequence[tuple[str, str]]) -> list[list[Finding]]:
        return [self._detect(text, label) for text, label in items]

    def _detect(self, text: str, label: str) -> list[Finding]:
        held = [Finding(m["type"], *m.span(), 1) for m in PLACEHOLDER.finditer(text) if m["type"] in self._known]
        if not held and label and (kind := kind_of_value(label, text)) in self._removed:
            return [Finding(kind, 0, len(text), LABELLED)]
        view = View(text, held, lambda _: MASK)
        found = [finding for module in _PATTERNS for finding in module.find(view.text)]
        found += self._ner.find(view.text)
        return merge(view.locate(finding) for finding in found if finding.entity_type in self._removed)
