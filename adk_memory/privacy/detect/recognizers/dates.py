"""Dates finer than a year. Years, seasons, weekdays, times of day and relative time stay."""

import re

from adk_memory.privacy.detect.recognizers.quantities import UNIT
from adk_memory.privacy.detect.recognizers.rules import (
    CHECKED,
    DIGITS,
    GUESSED,
    SHAPED,
    Rule,
    RuleRecognizer,
    before,
    pattern,
)

_PLAIN_MONTH = "(?:january|february|april|june|july|august|september|october|november|december)"
MONTH = rf"(?:{_PLAIN_MONTH}|march|may|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)"
_MES = "(?:enero|febrero|marzo|abril|mayo|junio|julio|agosto|sep?tiembre|octubre|noviembre|diciembre)"
_DAY = r"(?:3[01]|[12]\d|0?[1-9])"
_MONTH_NUMBER = r"(?:1[0-2]|0?[1-9])"
_FIRST_TO_NINTH = "(?:first|second|third|fourth|fifth|sixth|seventh|eighth|ninth)"
_DAY_IN_WORDS = rf"""(?: (?:twenty|thirty)[\s-]?{_FIRST_TO_NINTH} | {_FIRST_TO_NINTH} | tenth | eleventh | twelfth
                       | (?:thir|four|fif|six|seven|eigh|nine)teenth | twentieth | thirtieth )"""
_NTH = rf"{_DAY}(?:st|nd|rd|th)?"
_FULL_YEAR = r"(?:1[89]|20)\d\d"
_YEAR = rf"(?: (?:,\s?|\s|\sof\s|[/.-]) (?:{_FULL_YEAR}|'\d\d) \b (?!\s?{UNIT}) | [/-]\d\d\b )"
_TIME = r"(?: [t\ ]\d\d:\d\d (?::\d\d(?:\.\d{1,9})?)? (?:z|[+-]\d\d:?\d\d)? )?"
_DATED_BY = r"""\b(?: on|since|until|till|from|by|dated?|dob|dos|born|due|seen|admitted|discharged|died|birthday|bday
                    | appt|appointment|scheduled(?:\sfor)?|exp|expires|expiry|(?:mon|tues|wednes|thurs|fri|satur|sun)day
                  ) (?:\s(?:is|was))? [:,.]? \s{1,2}"""
_SCORED = pattern(r"\b(?:pain|strength|power|murmur|grade|score[ds]?|rated?|vision|version|v|apgars?|taper)\W[^.]*\Z")

_RELEASE = pattern(
    r"""\b(?: (?:gpt|o\d|claude-(?:\d|[a-z]{4,6}-\d)|gemini|llama|mistral|qwen|deepseek|grok|nightly) [\w.-]*[-@]
            | (?:api|anthropic)[-_\ ]?version\W{1,4} )\Z"""
)
_OF_A_PART = r"""["']?\ ?[:=>]\ ?["']?"""


def is_no_release(match: re.Match[str]) -> bool:
    return not _RELEASE.search(before(match.string, match.start()))


def _is_beside_another_part(match: re.Match[str]) -> bool:
    others = "month" if match["part"].lower() == "day" else "day|year"
    around = match.string[max(0, match.start() - 50) : match.end() + 50]
    return bool(match["birth"] or re.search(rf"(?i)(?<![a-z])(?:{others}){_OF_A_PART}\w", around))


def _is_not_a_score(match: re.Match[str]) -> bool:
    return not _SCORED.search(before(match.string, match.start(), 16))


def _is_not_a_verb(match: re.Match[str]) -> bool:
    """ "Stage 2 may recur" and "you may first ask" hold no date."""
    return not re.fullmatch(r"\d+ (?:may|march|dec)|(?:may|march) (?:first|second)", match[0]) or not re.match(
        r" (?!at|and|for|to|in|with|because|when|but|so|i\b)[a-z]", match.string[match.end() : match.end() + 9]
    )


_RULES = [
    Rule(
        "DATE",
        CHECKED,
        rf"\b(?: {_DAY}\s(?:de\s)?{_MES} (?:\s(?:del?\s)?{_FULL_YEAR})? | {_MES}\s(?:del?\s)?{_FULL_YEAR} )\b",
    ),
    Rule(
        "DATE",
        CHECKED,
        rf"""\b(?: {MONTH} \.?[\s/-]{{0,2}} (?:the\s)? (?:{_NTH}|{_DAY_IN_WORDS}) (?:\s?-\s?{_NTH})? \b
                   (?!\s?{UNIT}|\.\d\b) {_YEAR}?
                 | (?<!\d\.) (?:{_NTH}\s?-\s?)? (?:{_NTH}|{_DAY_IN_WORDS}(?=\sof)) (?:\s(?:day\s)?of\s|[\s/.-]{{0,2}})
                   {MONTH} (?: \.?{_YEAR} | {_FULL_YEAR}\b | \d\d\b | \b )
                 | (?<!\d[.\ ]) {_NTH} ,\s {MONTH} {_YEAR}
                 | {MONTH} \.? (?:{_YEAR}|{_FULL_YEAR}\b)
                 | {_FULL_YEAR} [\s/-] {MONTH} [\s/-] {_NTH} \b )""",
        _is_not_a_verb,
    ),
    Rule(
        "DATE",
        CHECKED,
        rf"""(?<!\d) (?<!\d[./]) (?: {_FULL_YEAR} ([/.-]) {_MONTH_NUMBER} \1 {_DAY} {_TIME}
                                  | {_DAY} (\ ?[/.-]\ ?|\ ) {_DAY} \2 {_FULL_YEAR}
                                  | {_FULL_YEAR} \s?[年년]\s? {_MONTH_NUMBER} \s?[月월] (?:\s?{_DAY}[日일])? )
             (?!\d|\s?{UNIT})""",
        is_no_release,
    ),
    Rule(
        "DATE",
        SHAPED,
        rf"""(?<![a-z]) (?<!per[\ _]) (?P<birth>(?:birth|dob)[\ _-]?)? (?P<part>day|month) (?:\ of\ birth)? {_OF_A_PART}
             (?P<value>{_DAY}|{MONTH}) \b (?![/.:-]\d|\ ?{UNIT}(?![:=]))""",
        _is_beside_another_part,
    ),
    Rule(
        "DATE",
        SHAPED,
        rf"""(?<![\w./-]) (?: {_MONTH_NUMBER}([/-]){_DAY}\1\d\d | {_DAY}([/-]){_MONTH_NUMBER}\2\d\d
                           | [0-3]\d\.[01]\d\.\d\d | {_MONTH_NUMBER}[/-]{_FULL_YEAR} | {_FULL_YEAR}[/-](?:0[1-9]|1[0-2])
                           | 0[1-9]/[0-3]\d | [0-3]\d/0[1-9] )
             (?![\w/]|[.-]\d|\s?{UNIT})""",
        _is_not_a_score,
    ),
    Rule(
        "DATE",
        SHAPED,
        rf"""{_DATED_BY} (?! (?:1/[234]|[23]/[34]|24/7)\s(?:of|an?|the|to)\b )
             (?P<value> {_MONTH_NUMBER}/\d\d? | {_DAY}/{_MONTH_NUMBER} ) (?![\w/]|[.-]\d|\s?{UNIT})""",
        _is_not_a_score,
    ),
    Rule(
        "DATE", CHECKED, r"\b(?:dob|d\.o\.b\.?|date\sof\sbirth|born)\W{1,3} (?P<value>\d{6,8}|\d\d?([ .])\d\d?\2\d\d)\b"
    ),
    Rule(
        "DATE",
        GUESSED,
        rf"""\b(?: in|since|until|till|during|through|early|late|mid|last|next|this(?!\sma)|every|(?:end|start)\sof )
             [\s-] (?P<value> {MONTH} ) \b (?!'s)""",
    ),
    Rule("DATE", GUESSED, r"\b(?:january|february|july|september|october|november|december)\b"),
    Rule(
        "DATE",
        GUESSED,
        rf"""\b(?:on|since|until|by|for|day,?) \sthe\s (?P<value> {_DAY}(?:st|nd|rd|th) )
             (?= \s?[.,;!?)] | \s*\Z | \s(?:at|and|or|to|for|in|with|but|so|i|of\s(?:this|next|last))\b )""",
    ),
]

RECOGNIZER = RuleRecognizer("dates", _RULES, rf"{DIGITS} | \b{MONTH}")
