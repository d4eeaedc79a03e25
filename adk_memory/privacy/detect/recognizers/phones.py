"""Phone and fax numbers."""

import re

from adk_memory.privacy.detect.recognizers.quantities import UNIT, is_quantity
from adk_memory.privacy.detect.recognizers.rules import DIGITS, LABELLED, SHAPED, Rule, RuleRecognizer

_EXTENSION = r"(?: ,?\s?(?:x|ext\.?|extension)\s?\d{1,6} )?"
_NO_READING = r"(?! \ \d{1,3}\.\d (?![.-]?\d) )"
_GROUPS = rf"(?: {_NO_READING} [ .-]{{0,3}} (?:\(\d{{1,5}}\)|\d) ){{5,16}}"
_END = rf"(?! \d | \s?{UNIT} )"


def _has_enough_digits(match: re.Match[str]) -> bool:
    number = match.groupdict().get("value") or match[0]
    return sum(map(str.isdigit, number)) >= 7 and not re.fullmatch(r"\d{4}-\d\d-\d\d|\+?\d+\.\d+", number)


def _is_a_national_number(match: re.Match[str]) -> bool:
    date_and_hour = re.match(r"\d\d.\d\d.\d{4}\D", match[0])
    return sum(map(str.isdigit, match[0])) >= 9 and not date_and_hour and not is_quantity(match.string, *match.span())


_RULES = [
    Rule(
        "PHONE",
        SHAPED,
        rf"""(?<!\d) (?:\+?(?:00)?1[ .-]?)? (?: \(\d{{3}}\)[ .-]{{0,2}} | \d{{3}}(?:[ ./-]|\ -\ ) )
             \d{{3}} (?:[ .-]|\ -\ )? \d{{4}} {_EXTENSION} {_END}""",
    ),
    Rule("PHONE", SHAPED, rf"(?<![\w+]) \+\(?\d\)? {_GROUPS} {_EXTENSION}", _has_enough_digits),
    Rule("PHONE", SHAPED, rf"(?<!\w) \(\d{{2,5}}\) {_GROUPS} {_EXTENSION} {_END}", _has_enough_digits),
    # Most countries dial a leading 0 at home.
    Rule(
        "PHONE",
        SHAPED,
        rf"(?<![\w./-]) (?<!\d[,:]) 0\d{{1,4}} (?:[ .-]\d{{2,8}}){{1,4}} (?![:/]) {_END}",
        _is_a_national_number,
    ),
    Rule("PHONE", SHAPED, r"\b 1-8\d\d-[a-z0-9]{3}-?[a-z0-9]{4,6} \b"),
    Rule(
        "PHONE",
        LABELLED,
        rf"""\b(?: (?:tele|cell)?phone | tel | ph | mobile | cell | fax | pager | desk | call(?:ed|back|ing)? | text
                 | dial | ring | reach(?:ed)? | contact | whatsapp | sms | messages? | (?:my|his|her|their)\snumber )\b
             (?: [\s:#.,?'"=-]{{1,4}}
                 (?:me|us|him|her|them|back|at|on|to|is|it|s|number|no|num|was|the|my|office|home|work)\b ){{0,4}}
             [\s:#.,?'"=-]{{0,4}} (?P<value> \+?(?:\(\d{{1,5}}\)|\d) {_GROUPS} {_EXTENSION} ) {_END}""",
        _has_enough_digits,
    ),
]

RECOGNIZER = RuleRecognizer("phones", _RULES, DIGITS)
