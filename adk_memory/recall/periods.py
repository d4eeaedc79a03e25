"""The stretch of time that a query names: "on 3 May 2030", "in March", "last week"."""

import calendar
import re
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta

from dateutil.relativedelta import relativedelta

Period = tuple[date, date]
"""The first day, and the day after the last."""

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()  # noqa: SIM905
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()  # noqa: SIM905
_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_SEASONS = {"spring": 3, "summer": 6, "autumn": 9, "fall": 9, "winter": 12}  # North of the equator.
_YEARS_BACK = 10

_MONTH = (
    r"(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b\.?"
)
_SEASON = rf"(?P<season>{'|'.join(_SEASONS)})\b"
_DAY = r"(?P<day>[0-3]?\d)(?:st|nd|rd|th)?\b"
_YEAR = r"(?P<year>(?:19|20)\d\d)\b(?! ?(?:mg|mcg|ml|iu|units|k?cal|calories|steps)\b)"
_AND_YEAR = rf"(?:(?:, ?| of | ){_YEAR})"
# "This may hurt" and "after the fall" name no time.
_LEAD_IN = (
    r"(?:(?:in|during|last|early|late|mid|between)[ -](?:the )?|(?:since|from|of|before|after) (?=may)"
    r"|(?:of|this|around|since|from|before|after|and) (?:the )?+(?!may|fall))"
)
_COUNT = rf"(?P<count>\d{{1,3}}|an?|a couple of|a few|few|{'|'.join(_NUMBERS)})"
_UNIT = r"(?P<unit>day|week|month|year)s?\b"

# Most exact first: what one pattern takes, the next does not see.
_CALENDAR = [
    re.compile(rf"\b{pattern}")
    for pattern in (
        rf"{_YEAR}[-/](?P<month>[01]?\d)(?:[-/](?P<day>[0-3]?\d))?\b",
        rf"(?P<month>[0-3]?\d)[/.](?P<day>[0-3]?\d)[/.]{_YEAR}",
        rf"{_DAY} ?(?:of )?{_MONTH}{_AND_YEAR}?",
        rf"{_MONTH} {_DAY}{_AND_YEAR}?",
        rf"(?:{_MONTH}|{_SEASON}){_AND_YEAR}",
        rf"{_LEAD_IN}(?:{_MONTH}|{_SEASON})",
        rf"{_LEAD_IN}{_YEAR}",
    )
]
_RELATIVE = re.compile(
    r"\b(?:(?P<today>today|tonight|this (?:morning|afternoon|evening))|(?P<yesterday>yesterday|last night)"
    rf"|(?:last|on) (?P<weekday>{'|'.join(_WEEKDAYS)})"
    rf"|(?:(?P<which>last|past|this) )?(?:{_COUNT} )?{_UNIT}(?P<ago> ago)?|(?P<weekend>(?:last|this) weekend))\b"
)


def named_periods(query: str, today: date) -> tuple[list[Period], str]:
    """Every period that the query may mean, and the rest of it. A month alone is that month of each recent year."""
    text = " ".join(query.lower().split())
    periods: list[Period] = []
    for pattern in _CALENDAR:
        for match in pattern.finditer(text):
            periods += _on_calendar(match.groupdict(), today, latest_only=match[0].startswith(("last", "this")))
        text = pattern.sub(";", text)
    relative = [period for match in _RELATIVE.finditer(text) if (period := _from_today(match, today))]
    return periods + relative, _RELATIVE.sub(";", text) if relative else text


def as_seconds(day: date) -> float:
    """The start of a day in local time, which is the nearest thing known to the asker's."""
    return datetime.combine(max(day, date(1971, 1, 1)), time.min).timestamp()


def _on_calendar(parts: dict[str, str | None], today: date, *, latest_only: bool) -> list[Period]:
    years = [int(named)] if (named := parts.get("year")) else range(today.year, today.year - _YEARS_BACK, -1)
    periods = [period for year in years for period in _in_year(year, parts)]
    return [period for period in periods if period[0] <= today][:1] if latest_only else periods


def _in_year(year: int, parts: dict[str, str | None]) -> Iterator[Period]:
    month, day, season = parts.get("month"), parts.get("day"), parts.get("season")
    if season:
        yield _lasting(date(year, _SEASONS[season], 1), relativedelta(months=3))
    elif not month:
        yield _lasting(date(year, 1, 1), relativedelta(years=1))
    else:
        number = int(month) if month.isdigit() else _MONTHS.index(month[:3]) + 1
        if not day and 1 <= number <= 12:
            yield _lasting(date(year, number, 1), relativedelta(months=1))
        # 03/04 is read both ways, as this only lifts memories and excludes none.
        readings = {(number, int(day)), (int(day), number) if month.isdigit() else (0, 0)} if day else set()
        for m, d in readings:
            if 1 <= m <= 12 and 1 <= d <= calendar.monthrange(year, m)[1]:
                yield _lasting(date(year, m, d), relativedelta(days=1))


def _from_today(match: re.Match[str], today: date) -> Period | None:
    one_day = relativedelta(days=1)
    if match["today"] or match["yesterday"]:
        return _lasting(today - timedelta(days=bool(match["yesterday"])), one_day)
    if match["weekday"]:
        return _lasting(today - timedelta(days=(today.weekday() - _WEEKDAYS.index(match["weekday"])) % 7 or 7), one_day)
    if match["weekend"]:
        return _lasting(today - timedelta(days=(today.weekday() - 5) % 7), relativedelta(days=2))
    unit = {
        "day": one_day,
        "week": relativedelta(weeks=1),
        "month": relativedelta(months=1),
        "year": relativedelta(years=1),
    }[match["unit"]]
    start_of_this = {
        "day": today,
        "week": today - timedelta(days=today.weekday()),
        "month": today.replace(day=1),
        "year": today.replace(month=1, day=1),
    }[match["unit"]]
    if match["ago"] and match["count"]:
        return _lasting(start_of_this - unit * _count(match["count"]), unit)
    if match["which"] == "this":
        return _lasting(start_of_this, unit)
    if match["which"] == "last" and not match["count"]:
        return _lasting(start_of_this - unit, unit)
    if match["which"]:
        return today - unit * _count(match["count"] or "1"), today + one_day
    return None


def _count(words: str) -> int:
    if words.isdigit():
        return int(words)
    return _NUMBERS.index(words) if words in _NUMBERS else 3 if "few" in words else 2 if "couple" in words else 1


def _lasting(start: date, length: relativedelta) -> Period:
    return start, start + length
