"""What a memory's wording says about it, whatever the query."""

import re

_NUMBERS = (
    "two|three|four|five|six|seven|eight|nine|ten|twelve|\\w+teen|twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety"
)
_WEEKDAYS = r"\b(?:mon|tues|wednes|thurs|fri|satur|sun)days?\b"
_VALUES = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"\b(?:\d|(?:{_NUMBERS}|hundred|thousand|half|twice|double[ds]?)\b)",
        rf"{_WEEKDAYS}|\[DATE",
        r"\[(?:ADDRESS|LOCATION|FACILITY|ORGANIZATION)",
        r"\[(?:PHONE|EMAIL)",
    )
]
_SAYS_WHEN = re.compile(
    rf"{_WEEKDAYS}|\[DATE|\b(?:yesterday|today|tonight|tomorrow|ago|recently|since|just|week(?:end)?|month|year|morning)\b",
    re.IGNORECASE,
)


def cues_of(text: str) -> tuple[bool, bool, int]:
    """Whether the text asks, whether it says when, and a bit for each kind of value: number, day, place, contact."""
    values = sum(1 << bit for bit, pattern in enumerate(_VALUES) if pattern.search(text))
    return "?" in text, _SAYS_WHEN.search(text) is not None, values
