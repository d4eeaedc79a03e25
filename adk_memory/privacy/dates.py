"""What a written date may mean, and what a model may know of one that it is not shown."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, datetime
from typing import Any

from dateutil import parser
from dateutil.relativedelta import relativedelta

OLDEST = 89
"""A greater age identifies someone."""
NEXT = "the next"
_ADULT, _LONGEST_LIFE = 18, 115
_NEAR_DAYS, _PLAIN_DAYS = 31, 60
_DEFAULTS = datetime(2000, 1, 1), datetime(2004, 3, 3, 3)  # They differ in all that a text may leave out.
_SPANISH = "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre"
_ORDINALS = """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth
    fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"""
_NUMBERS = {word: n for n, word in enumerate(_ORDINALS.split(), 1)} | {"twenty": 20, "thirty": 30, "thirtieth": 30}
_IN_WORDS = re.compile(rf"(?i)\b(?:(twenty|thirty)[ -]?)?({'|'.join(_NUMBERS)})\b")
_RANGE = re.compile(r"(?<=\d)(?:st|nd|rd|th)? ?- ?\d\d?(?:st|nd|rd|th)?\b")
_NUMERIC = re.compile(r"(\d\d?) ?[/. -] ?(\d\d?)(?!\d)")

_BORN = r"birth(?! control| weight| plan)|\b(?:born|d\.?o\.?b|b-?day|nac(?:[ií]|i[oó]|id[oa]|imiento))\b"
BIRTH = re.compile(_BORN, re.IGNORECASE)
_BIRTH_FOLLOWS = re.compile(rf",? ?(?:\(|(?:is|was|es) (?:\w+ ){{0,3}})(?:{_BORN})", re.IGNORECASE)
_SENTENCE_END = re.compile(r"(?i)(?<!\bd\.o\.b)(?<!\bdob)[.!?;]\s")
_MONTHS: list[Any] = [(*names, mes) for names, mes in zip(parser.parserinfo.MONTHS, _SPANISH.split(), strict=True)]


class _Words(parser.parserinfo):
    JUMP = [*parser.parserinfo.JUMP, "the", "day", "de", "del"]  # noqa: RUF012
    MONTHS = _MONTHS


_PARSER = parser.parser(_Words())


@dataclass(frozen=True)
class Reading:
    """One thing that a written date may mean."""

    at: datetime
    has_time: bool = False
    has_day: bool = True
    meaning: str = ""
    """What tells it from the other readings."""

    @property
    def iso(self) -> str:
        return self.at.isoformat() if self.has_time else self.at.date().isoformat()

    def may_be_a_birth(self, today: date) -> bool:
        return relativedelta(today, self.at.date()).years >= _ADULT

    def rough_hint(self, today: date) -> str:
        """No more than an age tells."""
        apart = abs(relativedelta(today, self.at.date()))
        if apart.years >= 2:
            amount = f"over {OLDEST} years" if apart.years > OLDEST else f"{apart.years} years"
        elif "century" in self.meaning:
            amount = "under 2 years"
        else:
            amount = f"about {months} months" if (months := 12 * apart.years + apart.months) >= 2 else "under 2 months"
        return _from_now(amount, (self.at.date() - today).days)

    def hint(self, today: date, shift: int) -> str:
        """Past a month, it tells of a day that is a secret `shift` of whole weeks off. Order and intervals hold."""
        if self.may_be_a_birth(today) or not self.has_day:
            return self.rough_hint(today)
        days = (self.at.date() - today).days
        when = f"{self.at:%A}" + f" {self.at:%H:%M %z}".rstrip() * self.has_time
        if abs(days) <= 1:
            return f"{when}, {('today', 'tomorrow', 'yesterday')[days]}"
        if abs(days) <= _NEAR_DAYS:
            return f"{when}, {_from_now(f'{abs(days)} days', days)}"
        months = abs(days + shift) / 30.4
        amount = f"about {months / 12:.0f} years" if months >= 24 else f"about {months:.0f} months"
        return f"{when}, {_from_now(amount if months >= 2 else 'over a month', days)}, day {days + shift:+}"


def readings(value: str, said_on: date, *, day_first: bool | None = None, is_birth: bool = False) -> list[Reading]:
    """Two for 3/4, unless `day_first` is known, and the next and the last for a day that has no year and is far off."""
    text = _IN_WORDS.sub(lambda match: f"{sum(_NUMBERS[word.lower()] for word in match.groups() if word)}th", value)
    text, is_range = (
        _RANGE.subn("", text) if re.search("(?i)[a-z]{3}", text) else (re.sub("[年月日년월일]", " ", text), 0)
    )
    orders = [False] if re.match(r"(?:1[89]|20)\d\d", text) else [False, True] if day_first is None else [day_first]
    by_order = {}
    for order in orders:
        with suppress(ValueError, OverflowError):
            if found := _read(text, said_on, day_first=order, is_birth=is_birth):
                by_order[found[0].at] = [replace(each, has_day=False) for each in found] if is_range else found
    if len(by_order) < 2:
        return next(iter(by_order.values()), [])
    return [
        replace(each, meaning=f"{lead} first" + f", {each.meaning}" * (len(found) > 1))
        for found, lead in zip(by_order.values(), ["month", "day"], strict=True)
        for each in found
    ]


def _read(text: str, said_on: date, *, day_first: bool, is_birth: bool) -> list[Reading]:
    one, other = (_PARSER.parse(text, default=each, dayfirst=day_first) for each in _DEFAULTS)
    has_year, has_month, has_day = (getattr(one, part) == getattr(other, part) for part in ("year", "month", "day"))
    read = Reading(one, one.hour == other.hour, has_day)
    if has_year and has_month and str(one.year) in text:
        return [read]
    if has_year and has_month:  # Of two digits. Nobody has an appointment decades ahead.
        late, early = (one.replace(year=century + one.year % 100) for century in (2000, 1900))
        if is_birth and late.date() <= said_on and said_on.year - early.year < _LONGEST_LIFE:
            return [replace(read, at=late, meaning="this century"), replace(read, at=early, meaning="last century")]
        return [replace(read, at=early if late.date() > said_on + relativedelta(years=1 if is_birth else 10) else late)]
    if has_year or not has_day or is_birth:
        return []
    years, months = range(said_on.year - 4, said_on.year + 5), [one.month] if has_month else range(1, 13)
    days = [at for y in years for m in months if (at := one + relativedelta(year=y, month=m)).day == one.day]
    coming, last = min(at for at in days if at.date() >= said_on), max(at for at in days if at.date() <= said_on)
    nearest = min(coming, last, key=lambda at: abs(at.date() - said_on))
    if coming == last or (has_month and abs(nearest.date() - said_on).days <= _PLAIN_DAYS):
        return [replace(read, at=nearest)]
    return [replace(read, at=coming, meaning=NEXT), replace(read, at=last, meaning="the last")]


def is_day_first(values: Iterable[str]) -> bool | None:
    """As far as the dates of one text show it."""
    pairs = [(int(match[1]), int(match[2])) for match in map(_NUMERIC.match, values) if match]
    orders = {first > 12 for first, second in pairs if (first > 12) != (second > 12)}
    return orders.pop() if len(orders) == 1 else None


def is_called_a_birth(before: str, after: str) -> bool:
    """By the words on each side of a date."""
    return bool(BIRTH.search(_SENTENCE_END.split(before[-60:])[-1]) or _BIRTH_FOLLOWS.match(after))


def _from_now(amount: str, days: int) -> str:
    return f"in {amount}" if days > 0 else f"{amount} ago"
