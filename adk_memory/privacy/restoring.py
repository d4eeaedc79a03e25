"""Turning pseudonyms back, however a model has respelled them: bare, bold, escaped for Markdown, in another case."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from functools import cached_property

import regex

from adk_memory.privacy.detect.layouts.json_text import fitted
from adk_memory.privacy.findings import Finding, replaced
from adk_memory.privacy.placeholders import PLACEHOLDER
from adk_memory.privacy.policy import BUILT_IN_ENTITIES

_OPEN, _CLOSE = r"\\?\[\*{0,2}", r"\*{0,2}\\?\]"
_CONTEXT = 500  # More than any pseudonym takes, with its note.


def spellings(types: Collection[str] = BUILT_IN_ENTITIES) -> re.Pattern[str]:
    """Matches what may be a pseudonym. "phone_number" does too, so the suffix has to be checked."""
    names = "|".join(map(_escapable, sorted(types, key=len, reverse=True)))
    core = rf"(?P<type>{names})\\?_(?P<suffix>[a-z0-9]{{6}})"
    return re.compile(rf"(?:(?P<open>{_OPEN})|(?<![a-z0-9])){core}(?(open){_CLOSE})", re.IGNORECASE)


class Restorer:
    """`notes` are remarks that the model was shown after some pseudonyms. They go if it copies them."""

    def __init__(self, originals: Mapping[str, str], notes: Mapping[str, str] | None = None) -> None:
        matches = [match for match in map(PLACEHOLDER.fullmatch, originals) if match and match["suffix"]]
        self._values = {match["suffix"]: (match["type"], originals[match[0]]) for match in matches}
        self._notes = {suffix: note for suffix, note in (notes or {}).items() if note}
        self._pattern = spellings(BUILT_IN_ENTITIES.union(match["type"] for match in matches))

    def restore(self, text: str, types: Collection[str] | None = None, counts: Counter[str] | None = None) -> str:
        """With `types`, pseudonyms of other types stay. JSON stays valid. What is restored is added to `counts`."""
        findings, values, end = [], [], 0
        for match in self._pattern.finditer(text):
            entity_type, value = self._values.get(match["suffix"].lower(), ("", None))
            if value is not None and (types is None or entity_type in types) and match.start() >= end:
                end = self._end_of(match)
                findings.append(Finding(entity_type, match.start(), end, 1))
                values.append(value)
        if counts is not None:
            counts.update(finding.entity_type for finding in findings)
        by_finding = dict(fitted(text, findings, values)) if findings else {}
        return replaced(text, by_finding, by_finding.__getitem__)

    def leading(self, text: str) -> tuple[str, str]:
        """The suffix of the pseudonym that the text begins with, if any, and what follows."""
        match = self._pattern.match(text)
        return (match["suffix"].lower(), text[self._end_of(match) :]) if match else ("", text)

    def _end_of(self, match: re.Match[str]) -> int:
        note = self._notes.get(match["suffix"].lower(), "")
        return match.end() + (len(note) if match.string.startswith(note, match.end()) else 0)

    def unfinished(self, text: str) -> str:
        """The end of the text, if more could make a known pseudonym or its note of it."""
        match = self._beginnings.search(text, max(0, len(text) - _CONTEXT), partial=True)
        is_whole = match is None or not match.partial or self._beginnings.fullmatch(f"{text}\0", match.start())
        return "" if is_whole else match[0]  # type: ignore[index]

    @cached_property
    def _beginnings(self) -> regex.Pattern[str]:
        known = "|".join(rf"{_escapable(kind)}\\?_{suffix}" for suffix, (kind, _) in self._values.items()) or "(?!)"
        notes = (rf"(?<={suffix}(?:{_CLOSE})?){re.escape(note)}" for suffix, note in self._notes.items())
        forms = [rf"{_OPEN}(?:{known}){_CLOSE}", rf"(?<![a-z0-9])(?:{known})", *notes]
        # The NUL never comes, so each match is a partial one that runs to the end of the text.
        return regex.compile(rf"(?:{'|'.join(forms)})\x00", regex.IGNORECASE)


class Stream:
    """Restores a reply a chunk at a time, and holds back only what may be the start of a pseudonym."""

    def __init__(self, restorer: Restorer) -> None:
        self._restorer = restorer
        self._before = self._held = ""

    def feed(self, chunk: str, *, is_last: bool = False) -> str:
        text = self._before + self._held + chunk
        self._held = "" if is_last else self._restorer.unfinished(text)[-len(self._held + chunk) or len(text) :]
        ready = text[: len(text) - len(self._held)]
        new = self._restorer.restore(ready)[len(self._restorer.restore(self._before)) :]
        self._before = re.split(r'["{]', ready[-_CONTEXT:])[-1]  # Without quotes, it never reads as JSON.
        return new


def _escapable(entity_type: str) -> str:
    return entity_type.replace("_", r"\\?_")
