"""One user's values, and the pseudonyms that a model is shown in their place."""

import re
import secrets
import threading
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Any, NamedTuple

from adk_memory._util.caching import Recent
from adk_memory.privacy import dates
from adk_memory.privacy.detect.detection import lead_for
from adk_memory.privacy.detect.fields import key_words
from adk_memory.privacy.detect.layouts import read_layout
from adk_memory.privacy.findings import Cover, Finding
from adk_memory.privacy.known_values import KnownValues
from adk_memory.privacy.placeholders import PLACEHOLDER
from adk_memory.privacy.redaction import Redactor, anonymized, suffix, unescaped
from adk_memory.privacy.restoring import Restorer
from adk_memory.privacy.structured import rewrite_value

WITHHELD = " (withheld)"
_REMEMBERED_CHARACTERS = 1_000_000
_FEWEST_DIGITS = 4  # A PIN comes back from a tool, and a number that is hidden needlessly is restored all the same.
_EXACT = {"EMAIL", "URL", "USERNAME", "SECRET"}  # In these, case and punctuation make another value.
_PARAGRAPH = re.compile(r".+?(?=\n\n|\Z)", re.DOTALL)


class _Text(NamedTuple):
    text: str
    label: str | None = None
    lead: str = ""
    own: tuple[tuple[int, int], ...] | None = None
    """In an instruction: where the developer's own words stand."""


@dataclass(frozen=True)
class _Value:
    tag: str
    original: str
    note: str = ""
    is_visible: bool = False
    readings: Sequence[dates.Reading] = ()


class Veil:
    """Each text is scanned once, and then always shown alike. Its methods block on a model, from any thread."""

    def __init__(self, redactor: Redactor, scope: str, today: date) -> None:
        assert redactor.key
        self.id = secrets.randbits(64)
        self.known = KnownValues(_FEWEST_DIGITS)
        self._redactor, self._key, self._scope, self._today = redactor, redactor.key, scope, today
        self._shift = 7 * (self._key.digest("date shift", scope=scope)[0] % 5 - 2)
        self._lock = threading.Lock()
        self._shown: Recent[_Text, str] = Recent(_REMEMBERED_CHARACTERS, lambda text: 50 + len(text))
        self._verbatim: Recent[str, str] = Recent(_REMEMBERED_CHARACTERS, lambda text: 50 + len(text))
        self._values: dict[str, _Value] = {}
        """By the suffix of the tag, and by that of the stored pseudonym if it is another."""
        self._births: set[date] = set()
        self._restorer: Restorer | None = None

    @property
    def size(self) -> int:
        """About how many characters it holds."""
        return 2 * int(self._shown.size + self._verbatim.size) + 100 * len(self._values) + 1000

    @property
    def restorer(self) -> Restorer:
        """Knows the values that were shown as pseudonyms so far, and no others."""
        if (restorer := self._restorer) is None:
            values = self._values.copy()
            originals = {each.tag: each.original for each in values.values()}
            restorer = self._restorer = Restorer(originals, {name: each.note for name, each in values.items()})
        return restorer

    def text(self, text: str, lead: str = "", said_on: date | None = None) -> str:
        """`said_on` is for a memory, whose spelling of a value yields to the conversation's."""
        shown = self._verbatim.get(text)
        return self._texts([_Text(text, lead=lead_for(text, lead))], said_on)[0] if shown is None else shown

    def value(self, value: Any) -> Any:
        return rewrite_value(value, lambda texts, labels: self._texts(list(map(_Text, texts, labels))))

    def instruction(self, text: str, own: Collection[str]) -> str:
        """What lies wholly within the `own` words stays, and so does today's date."""
        found = [Finding("", *match.span(), 1) for words in own for match in re.finditer(re.escape(words), text)]

        def shown(paragraph: re.Match[str]) -> str:
            """One by one, so that a change of state costs the scan of one."""
            start, end = paragraph.span()
            spans = tuple(
                (each.start - start, each.end - start) for each in found if each.end > start and each.start < end
            )
            is_own = any(first <= 0 and last >= end - start for first, last in spans)
            return paragraph[0] if is_own else self._texts([_Text(paragraph[0], own=spans)])[0]

        return _PARAGRAPH.sub(shown, text)

    def show_as(self, text: str, shown: str) -> None:
        """For what the model itself wrote, and what was put together from veiled parts."""
        self._verbatim.put(text, shown)

    def date_before(self, written: str) -> tuple[str, Sequence[dates.Reading], str]:
        """Of the tag that a model's text begins with: its value, the days that this may mean, and what follows."""
        name, rest = self.restorer.leading(written)
        return (value.original, value.readings, rest) if (value := self._values.get(name)) else ("", (), rest)

    def _texts(self, texts: Sequence[_Text], said_on: date | None = None) -> list[str]:
        with self._lock:
            shown = {each: text for each in texts if (text := self._shown.get(each)) is not None}
            if new := [each for each in dict.fromkeys(texts) if each not in shown]:
                plain, labels, leads, _ = zip(*new, strict=True)
                redaction = self._redactor.within(self._scope, self.known)
                found = zip(new, redaction.texts(plain, labels, leads), strict=True)
                day_first = dates.is_day_first(v for tag, v in redaction.total.originals.items() if "DATE" in tag)
                hidden = {each: self._learn(each, redacted.findings, said_on, day_first) for each, redacted in found}
                for each, findings in hidden.items():
                    tagged = anonymized(each.text, findings, self._redactor.policy, self._tag)
                    shown[each] = self._shown.put(each, PLACEHOLDER.sub(self._spelled, tagged))
            return [shown[each] for each in texts]

    def _learn(
        self, text: _Text, found: Sequence[Finding], said_on: date | None, day_first: bool | None
    ) -> list[Finding]:
        """Returns those that the model may not see."""
        is_own, births, hidden = Cover.of(Finding("", *span, 1) for span in text.own or ()), _births_in(text, found), []
        for finding in (each for each in found if not is_own(each)):
            kind, original = finding.entity_type, unescaped(text.text[finding.start : finding.end])
            note, is_visible = f" (over {dates.OLDEST})" * (kind == "AGE"), kind in self._redactor.policy.visible
            value = _Value(self._tag(kind, original), original, note, is_visible)
            if kind == "DATE":
                value = self._dated(value, said_on or self._today, day_first, is_birth=finding in births)
            self._keep(value, replaces=said_on is None)
            if kind in _EXACT:
                self._values.setdefault(suffix(self._key, original, self._scope), value)
            is_today = any(each.at.date() == self._today for each in value.readings) and finding not in births
            if not (value.is_visible or (is_today and text.own is not None)):
                hidden.append(finding)
        return hidden

    def _dated(self, value: _Value, said_on: date, day_first: bool | None, *, is_birth: bool) -> _Value:
        found, today = dates.readings(value.original, said_on, day_first=day_first, is_birth=is_birth), self._today
        days = {each.at.date() for each in found}
        if is_birth := (is_birth and min(days, default=today) <= today) or bool(days & self._births):
            self._births |= days
        hints = [each.rough_hint(today) if is_birth else each.hint(today, self._shift) for each in found]
        if len(found) > 1 and found[0].has_day:  # Each gets a tag, so that the model can say which it means.
            tags = [self._tag("DATE", each.iso) for each in found]
            for tag, each, hint in zip(tags, found, hints, strict=True):
                self._keep(_Value(tag, each.iso, f" ({hint})", readings=[each]), replaces=False)
            hints = [f"{each.meaning} is {tag}: {hint}" for each, tag, hint in zip(found, tags, hints, strict=True)]
        is_visible = value.is_visible and not (is_birth or any(each.may_be_a_birth(today) for each in found))
        return replace(value, note=f" ({'; or '.join(hints)})" * bool(hints), is_visible=is_visible, readings=found)

    def _tag(self, entity_type: str, spelled: str) -> str:
        """The detector may call a word a person now and a place later. The first type stays."""
        original = unescaped(spelled)
        if entity_type in _EXACT:
            name = self._key.suffix(f"exactly {original}", scope=self._scope)
        else:
            name = suffix(self._key, original, self._scope)
        return self._values[name].tag if name in self._values else f"[{entity_type}_{name}]"

    def _keep(self, value: _Value, *, replaces: bool) -> None:
        name = value.tag[:-1].rpartition("_")[2]
        if name not in self._values or (replaces and value != self._values[name]):
            self._values[name], self._restorer = value, None

    def _spelled(self, match: re.Match[str]) -> str:
        if (value := self._values.get(match["suffix"])) is None:
            is_new = match["suffix"] and not match.string.startswith(WITHHELD, match.end())
            return match[0] + WITHHELD * bool(is_new)
        return value.original if value.is_visible else value.tag + value.note


def _births_in(text: _Text, findings: Sequence[Finding]) -> set[Finding]:
    """The dates that their key, their column, the words beside them or the question before call a birth."""
    found = [each for each in findings if each.entity_type == "DATE"]
    fields = read_layout(text.text)[0] if found else []
    cells = {each.start for each in fields if dates.BIRTH.search(key_words(each.label))}
    question = " ".join(re.findall(r"[^.!?]*\?", text.lead)) or text.lead
    births, last_end = set(), 0
    for each in found:
        before, after = text.text[last_end : each.start], text.text[each.end : each.end + 40]
        is_asked = dates.BIRTH.search(key_words(text.label or "")) or (not last_end and dates.BIRTH.search(question))
        # In a table, the line before may be its header.
        if (
            is_asked
            or each.start in cells
            or dates.is_called_a_birth(before.split("\n")[-1] if cells else before, after)
        ):
            births.add(each)
        last_end = each.end
    return births
