"""One user's values, and the pseudonyms that a model is shown in their place."""

import re
import secrets
import threading
from collections.abc import Sequence
from datetime import date, datetime
from typing import Any

from dateutil import parser

from adk_memory._util.caching import Recent
from adk_memory.privacy.detect.detection import lead_for
from adk_memory.privacy.known_values import KnownValues
from adk_memory.privacy.placeholders import PLACEHOLDER
from adk_memory.privacy.redaction import Redacted, Redactor
from adk_memory.privacy.restoring import Restorer
from adk_memory.privacy.structured import rewrite_value

_REMEMBERED_CHARACTERS = 1_000_000
_FEWEST_DIGITS = 4  # A PIN comes back from a tool, and a number that is hidden needlessly is restored all the same.

_Key = tuple[str, str | None, str]
"""A text, its label, and the turn before."""
WITHHELD = " (withheld)"
_OLDEST = 90
_FILLERS = re.compile(r"(?i)\b(?:the|of)\b")


class Veil:
    """Each text is scanned once, and then always shown alike. Its methods block on a model, from any thread."""

    def __init__(self, redactor: Redactor, scope: str) -> None:
        self.id = secrets.randbits(64)
        self.known = KnownValues(_FEWEST_DIGITS)
        self._redactor, self._scope = redactor, scope
        self._lock = threading.Lock()
        self._shown: Recent[_Key, str] = Recent(_REMEMBERED_CHARACTERS, lambda text: 50 + len(text))
        self._verbatim: Recent[str, str] = Recent(_REMEMBERED_CHARACTERS, lambda text: 50 + len(text))
        self._pseudonyms: dict[str, str] = {}
        self._originals: dict[str, str] = {}
        self._notes: dict[str, str] = {}
        self._restorer: Restorer | None = None

    @property
    def size(self) -> int:
        """About how many characters it holds."""
        return 2 * int(self._shown.size + self._verbatim.size) + 100 * len(self._originals) + 1000

    @property
    def restorer(self) -> Restorer:
        """Knows the values that were shown as pseudonyms so far, and no others."""
        restorer = self._restorer = self._restorer or Restorer(dict(self._originals), dict(self._notes))
        return restorer

    def text(self, text: str, lead: str = "", said_on: date | None = None) -> str:
        """`said_on` is for a memory, whose spelling of a value yields to the conversation's."""
        shown = self._verbatim.get(text)
        return self._texts([(text, None, lead_for(text, lead))], said_on)[0] if shown is None else shown

    def value(self, value: Any) -> Any:
        def rewrite(texts: Sequence[str], labels: Sequence[str | None]) -> list[str]:
            return self._texts([(text, label, "") for text, label in zip(texts, labels, strict=True)], None)

        return rewrite_value(value, rewrite)

    def show_as(self, text: str, shown: str) -> None:
        """For what the model itself wrote, and what was put together from veiled parts."""
        self._verbatim.put(text, shown)

    def _texts(self, keys: Sequence[_Key], said_on: date | None) -> list[str]:
        with self._lock:
            shown = {key: text for key in keys if (text := self._shown.get(key)) is not None}
            if new := [key for key in dict.fromkeys(keys) if key not in shown]:
                texts, labels, leads = zip(*new, strict=True)
                redacted = self._redactor.within(self._scope, self.known).texts(texts, labels, leads)
                for each in redacted:
                    self._learn(each, said_on)
                for key, each in zip(new, redacted, strict=True):
                    shown[key] = self._shown.put(key, PLACEHOLDER.sub(self._spelled, each.value))
            return [shown[key] for key in keys]

    def _learn(self, redacted: Redacted[str], said_on: date | None) -> None:
        for match in filter(None, map(PLACEHOLDER.fullmatch, redacted.originals)):
            # The detector may call a word a person now and a place later. The first type stays.
            pseudonym, value = self._pseudonyms.setdefault(match["suffix"], match[0]), redacted.originals[match[0]]
            if said_on is None or pseudonym not in self._originals:
                self._originals[pseudonym], self._restorer = value, None
                self._notes[match["suffix"]] = note_on(match["type"], value, said_on or date.today())

    def _spelled(self, match: re.Match[str]) -> str:
        if (pseudonym := self._pseudonyms.get(match["suffix"])) is None:
            is_new = match["suffix"] and not match.string.startswith(WITHHELD, match.end())
            return match[0] + WITHHELD * bool(is_new)
        if match["type"] in self._redactor.policy.visible:
            return self._originals[pseudonym]
        return pseudonym + self._notes[match["suffix"]]


def note_on(entity_type: str, value: str, said_on: date) -> str:
    """Such as " (in 3 days)", to go after the pseudonym. Empty if there is nothing to say."""
    if entity_type == "AGE":
        return f" (over {_OLDEST - 1})"
    readings = {_distance(day) for day in _readings(value, said_on)} if entity_type == "DATE" else set()
    return f" ({readings.pop()})" if len(readings) == 1 else ""  # 3/4 is in March or in April.


def _readings(value: str, said_on: date) -> list[date]:
    """With the day or the month first. Without a year it is the nearest such day, and without a day there is none."""
    text, days = _FILLERS.sub("", value), []
    for is_day_first in {False, not re.match(r"\d{4}", text)}:
        try:
            one, other = (
                parser.parse(text, default=default, dayfirst=is_day_first, ignoretz=True).date()
                for default in (datetime(2000, 1, 1), datetime(2004, 3, 3))
            )
            if (one.month, one.day) == (other.month, other.day):
                years = [one.year] if one.year == other.year else range(said_on.year - 1, said_on.year + 2)
                days.append(min((one.replace(year=year) for year in years), key=lambda day: abs(day - said_on)))
        except (ValueError, OverflowError):
            return []
    # A year of two digits is read as the nearest, but nobody was born, or has an appointment, decades ahead.
    return [day.replace(year=day.year - 100) if day.year > said_on.year + 10 else day for day in days]


def _distance(day: date) -> str:
    today = date.today()
    days = (day - today).days
    if abs(days) <= 1:
        return ("today", "tomorrow", "yesterday")[days]
    early, late = sorted([day, today])
    years = late.year - early.year - ((late.month, late.day) < (early.month, early.day))
    if years >= 2:
        amount = f"{years} years" if years < _OLDEST else f"over {_OLDEST - 1} years"
    elif abs(days) <= 14:
        amount = f"{abs(days)} days"
    else:
        amount = f"about {round(abs(days) / 7)} weeks" if abs(days) < 60 else f"about {round(abs(days) / 30.4)} months"
    return f"in {amount}" if days > 0 else f"{amount} ago"
