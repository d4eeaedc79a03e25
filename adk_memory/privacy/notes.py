"""What a model may know of a value that it is not shown."""

import re
from datetime import date, datetime

from dateutil import parser

WITHHELD = " (withheld)"
_OLDEST = 90
_FILLERS = re.compile(r"(?i)\b(?:the|of)\b")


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
