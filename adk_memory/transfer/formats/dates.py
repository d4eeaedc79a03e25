"""Times as logs spell them. Where a spelling has two readings, it asks and does not guess."""

import re
import warnings
from dataclasses import dataclass
from datetime import UTC, datetime, tzinfo

from dateutil import parser

_NUMBER = re.compile(r"[0-9]{9,19}(\.[0-9]+)?")
_YEAR_FIRST = re.compile(r"[0-9]{4}")
_THREE_NUMBERS = re.compile(r"(?<![0-9:./-])([0-9]{1,2})[-/.] ?([0-9]{1,2})[-/.] ?([0-9]{4}|[0-9]{1,2})(?![0-9:])")
_SECONDS = range(10**8, 10**10)  # 1973 to 2286. A smaller number is a spreadsheet's day, or no time at all.


@dataclass(frozen=True)
class DateReader:
    order: str | None = None
    zone: tzinfo | None = None

    def parse(self, value: object) -> datetime | None:
        """Its `ValueError` says what is wrong, as the rest of a sentence about the value."""
        if value is None or not (text := str(value).strip()):
            return None
        try:
            with warnings.catch_warnings(action="error", category=parser.UnknownTimezoneWarning):
                readings = self._readings(text) if type(value) in (str, int, float) else set()
            dates = {(date if date.tzinfo else date.replace(tzinfo=self.zone)).astimezone(UTC) for date in readings}
        except parser.UnknownTimezoneWarning:
            problem = "names its time zone by an abbreviation. Write an offset, such as -05:00"
        except (ValueError, ArithmeticError, OSError):
            problem = "is no whole date. Write it as 2030-01-31T09:30:00Z, or as seconds since 1970"
        else:
            if len(dates) == 1:
                return dates.pop()
            problem = "could have its day, month and year in more than one order. Pass --dates dmy, mdy or ymd"
            if not dates:
                problem = f"is no date in the order {self.order}" if self.order else "is no date"
        raise ValueError(problem)

    def _readings(self, text: str) -> set[datetime]:
        if _NUMBER.fullmatch(text) and not re.fullmatch(r"(19|20)[0-9]{12}", text):
            in_seconds = (float(text) / unit for unit in (1, 1e3, 1e6, 1e9))
            return {datetime.fromtimestamp(seconds, UTC) for seconds in in_seconds if int(seconds) in _SECONDS}
        try:
            return {datetime.fromisoformat(text)}
        except ValueError:
            if len(text) > 80 or re.fullmatch(r"[-+]?[0-9]{0,7}(\.[0-9]*)?", text):
                raise
        # dateutil reads GMT+2 as POSIX does, two hours behind, and logs mean ahead.
        text = re.sub(r"(?:GMT|UTC)(?=[+-][0-9])|\(.*\)$", "", text)
        if _YEAR_FIRST.match(text) or not (numbers := _THREE_NUMBERS.search(text)):
            orders = ["mdy"] if _YEAR_FIRST.match(text) else [self.order] if self.order else ["dmy", "mdy"]
            return {_parse(text, order) for order in orders}
        # dateutil tries another order if the one it is given does not fit, so each reading is checked.
        given = [int(number) % 100 for number in numbers.groups()]
        orders = [self.order] if self.order else ["dmy", "mdy", *["ymd"] * (len(numbers[3]) < 4)]
        dates = {order: _parse(text, order) for order in orders}
        return {date for order, date in dates.items() if [int(date.strftime(f"%{each}")) for each in order] == given}


def _parse(text: str, order: str) -> datetime:
    first, second = (
        parser.parse(text, default=datetime(y, m, m), dayfirst=order == "dmy", yearfirst=order == "ymd")
        for y, m in [(2000, 1), (2004, 3)]
    )
    if first != second:  # What it lacks came from the defaults.
        raise ValueError
    return first
