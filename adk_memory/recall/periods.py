"""The stretches of time that a text names, in English or Spanish. This finds the phrases, and dateparser reads them."""

import re
from collections.abc import Callable, Iterator
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from typing import Any

from dateutil.relativedelta import relativedelta

from adk_memory.privacy.placeholders import fold

Period = tuple[date, date]
"""The first day, and the day after the last."""

_COUNTS = """one|an?|un[oa]?, two|(?:a )?couple(?: of)?|dos|un par de, three|(?:a )?few|tres|un[oa]s, four|cuatro,
    five|cinco, six|seis, seven|siete, eight|ocho, nine|nueve, ten|diez, eleven|once, twelve|doce, thirteen|trece,
    fourteen|catorce, fifteen|quince"""
_NUMBERS = {words.strip(): n for n, words in enumerate(_COUNTS.split(","), 1)} | {
    "twenty|veinte": 20,
    "thirty|treinta": 30,
}
_DAYS_IN = {
    "days?|dias?|nights?": 1,
    "weeks?|wks?|semanas?": 7,
    "fortnights?|quincenas?": 14,
    "months?|mes(?:es)?": 30,
    "years?|anos?": 365,
}
_SEASONS = {"spring|primavera": 3, "summer|verano": 6, "autumn|fall|otono": 9, "winter|invierno": 12}  # In the north.
_YEARS_BACK = 10

_COUNT, _UNIT, _SEASON = (
    rf"(?:\d{{1,3}}|{'|'.join(_NUMBERS)})",
    f"(?:{'|'.join(_DAYS_IN)})",
    f"(?:{'|'.join(_SEASONS)})",
)
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary|rero)?|mar(?:ch|zo)?|apr(?:il)?|mayo?|june?|july?|aug(?:ust)?|sep(?:t|ti?embe?re?)?|oct(?:ober|ubre)?"
    r"|nov(?:i?embe?re?)?|dec(?:ember)?|enero|abril|ju[nl]io|agosto|diciembre)\b\.?"
)
_DAY, _YEAR = r"[0-3]?\d(?:st|nd|rd|th)?\b", r"(?:19|20)\d\d\b(?! ?(?:mg|mcg|ml|iu|units|k?cal|calories|steps)\b)"
_AND_YEAR = rf"(?:(?:, ?| of | del? | ){_YEAR})"
_DATE = (
    rf"{_YEAR}[-/]\d\d?[-/]\d\d?|\d\d?[/.]\d\d?[/.]{_YEAR}|(?:{_DAY} ?(?:of |de )?{_MONTH}|{_MONTH} {_DAY}){_AND_YEAR}?"
)
_END = rf"(?:the |el )?(?:{_DATE}|{_MONTH}{_AND_YEAR}?|{_DAY})"
# "This may hurt" and "after the fall" name no time.
_LEAD_IN = (
    r"(?:(?:in|during|last|early|late|mid|en|durante)[ -](?:the |el )?|(?:since|from|of|before|after) (?=may)"
    r"|(?:of|this|around|since|from|before|after|and|de|desde|este) (?:the )?+(?!ma[yr]\b|fall))"
)


def named_periods(query: str, today: date) -> tuple[list[Period], str]:
    """Every period that the query may mean, and the rest of it. A month alone is that month of each recent year."""
    text, periods = " ".join(fold(query).split()), list[Period]()
    for pattern, read in _PHRASES:  # The most exact first: what one takes, the next does not see.
        for match in list(pattern.finditer(text))[:4]:
            periods += read(match, today)
        text = pattern.sub(";", text)
    return periods, text


def days_in(text: str) -> int | None:
    """Of a length of time such as "a 7-day" or "dos semanas"."""
    found = re.search(rf"\b(?:(?P<count>{_COUNT})[ -]?(?:more |mas )?)?(?P<unit>{_UNIT})\b", fold(text))
    is_plain = found and (found["count"] or not found["unit"].endswith("s") or found["unit"] == "mes")
    return _count(found["count"]) * _looked_up(_DAYS_IN, found["unit"]) if found and is_plain else None


def _range(match: re.Match[str], today: date) -> Iterator[Period]:
    """ "3 to 10 March" and "March 3 to 10" leave out at one end what the other says."""
    first, last = (re.sub("^(the|el) ", "", each) for each in filter(None, match.groups()))
    if month := re.search(_MONTH, f"{last} {first}"):
        first, last = (f"{each} {month[0]}" if re.fullmatch(_DAY, each) else each for each in (first, last))
    if ends := _read(last, today):
        starts = _read(first, ends[1] - timedelta(days=1))
        yield from [(starts[0], ends[1])] if starts and starts[0] < ends[1] else []


def _up_to_now(match: re.Match[str], today: date) -> Iterator[Period]:
    yield today - timedelta(days=days_in(match[1]) or 0), today + timedelta(days=1)


def _point(match: re.Match[str], today: date) -> Iterator[Period]:
    phrase = match["date"]
    if (period := _read(phrase, today)) and match.string[: match.start("date")].endswith(
        ("since ", "desde ", "desde el ")
    ):
        yield period[0], today + timedelta(days=1)
    elif period:
        is_yearly = (
            re.search(_MONTH, phrase)
            and not re.search(_YEAR, phrase)
            and not match[0].startswith(("last", "this", "este"))
        )
        for back in (relativedelta(years=years) for years in range(_YEARS_BACK if is_yearly else 1)):
            yield period[0] - back, period[1] - back


def _read(phrase: str, today: date) -> Period | None:
    if season := re.match(_SEASON, phrase):
        month = _read(re.sub(_SEASON, f"{date(2000, _looked_up(_SEASONS, season[0]), 1):%B}", phrase), today)
        return month and (month[0], month[0] + relativedelta(months=3))
    if re.search("weekend|fin de semana", phrase):
        return (saturday := today - timedelta(days=(today.weekday() - 5) % 7)), saturday + timedelta(days=2)
    phrase = re.sub(rf"\b{_COUNT}(?= {_UNIT}\b)", lambda match: str(_count(match[0])), phrase)
    phrase = re.sub(
        "this (?:morning|afternoon|evening)|tonight|esta (?:manana|tarde|noche)",
        "today",
        phrase.replace("anoche", "ayer"),
    )
    if (found := _parser(today).get_date_data(phrase)).date_obj is None:
        return None
    day: date = found.date_obj.date()
    starts = {
        "week": day - timedelta(days=day.weekday()),
        "month": day.replace(day=1),
        "year": day.replace(month=1, day=1),
    }
    lengths = {"week": relativedelta(weeks=1), "month": relativedelta(months=1), "year": relativedelta(years=1)}
    return (start := starts.get(found.period, day)), start + lengths.get(found.period, relativedelta(days=1))


@lru_cache(maxsize=16)
def _parser(today: date) -> Any:
    from dateparser.date import DateDataParser  # Slow to import, and most queries name no time.

    base, parsers = datetime.combine(today, time.max), ["relative-time", "absolute-time"]
    return DateDataParser(
        ["en", "es"], settings={"RELATIVE_BASE": base, "PREFER_DATES_FROM": "past", "PARSERS": parsers}
    )


def _count(words: str | None) -> int:
    return 1 if not words else int(words) if words.isdigit() else _looked_up(_NUMBERS, words)


def _looked_up(table: dict[str, int], word: str) -> int:
    return next(value for pattern, value in table.items() if re.fullmatch(pattern, word))


_PHRASES: list[tuple[re.Pattern[str], Callable[[re.Match[str], date], Iterator[Period]]]] = [
    (re.compile(rf"\b(?:{pattern})(?!\w)"), read)
    for pattern, read in [
        (rf"(?=.{{0,50}}?(?:\b{_MONTH}|\d[-/.]\d))(?:between|entre) ({_END}) (?:and|y) ({_END})", _range),
        (
            rf"({_END})(?: (?:to|until|till|through|thru|al?|hasta) | ?[-–] ?)"
            rf"((?:the |el )?(?:{_DATE}|{_MONTH}{_AND_YEAR}?))",
            _range,
        ),
        (rf"({_MONTH} {_DAY})(?: (?:to|until|through) | ?[-–] ?)({_DAY}{_AND_YEAR}?)", _range),
        (rf"(?:(?:past|the last|ultim[oa]s?) |last (?={_COUNT} |fortnight))((?:{_COUNT} )?{_UNIT})", _up_to_now),
        (rf"(?P<date>{_DATE}|(?:{_MONTH}|{_SEASON}){_AND_YEAR})", _point),
        (rf"{_LEAD_IN}(?P<date>{_MONTH}|{_SEASON}|{_YEAR})", _point),
        (
            r"(?:last|on|el) (?P<date>(?:mon|tues|wednes|thurs|fri|satur|sun)day"
            r"|lunes|martes|miercoles|jueves|viernes|sabado|domingo)",
            _point,
        ),
        (
            rf"(?P<date>(?:to|yester)day|tonight"
            rf"|(?:this|last) (?:morning|afternoon|evening|night|weekend|week|month|year)"
            rf"|{_COUNT} {_UNIT} ago|hace {_COUNT} {_UNIT}|hoy|(?:ante)?ayer|anoche"
            rf"|est[ae] (?:manana|tarde|noche|{_UNIT})|el fin de semana|(?:el|la) {_UNIT} pasad[oa])",
            _point,
        ),
    ]
]
