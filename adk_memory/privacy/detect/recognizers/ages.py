"""Ages over 89, and the years of birth that imply them."""

import re
from datetime import date

from adk_memory.privacy.detect.recognizers.quantities import UNIT
from adk_memory.privacy.detect.recognizers.rules import DIGITS, SHAPED, Rule, RuleRecognizer, before, pattern

_ONES = "(?:one|two|three|four|five|six|seven|eight|nine)"
_OLD = rf"""(?<![\w.,/$-]) (?P<value> (?:9\d|1[01]\d|12[0-2])(?:\.5)? | ninety(?:[\s-]?{_ONES})?
                                    | (?:one|a)\shundred(?:\s(?:and\s)?{_ONES})? )"""
_RELATIVE = r"""(?: (?:grand)?(?:mother|father|ma|pa|mom|dad|parent) | mum | nana? | gran(?:ny|dad)? | aunt(?:ie)?
                  | uncle | husband | wife | sister | brother | neighbou?r | patient | pt | man | woman | s?he | who | i
                )"""
_CLAUSE_ENDS = r"""(?= \s?[,;!?)\r\n] | \.(?!\d) | \s*\Z
    | \s(?:and|but|now|this|next|last|in|on|today|tomorrow|soon|so|with|when|years|yrs|still|lives|ha[sd]|s?he)\b )"""
_A_THING = pattern(
    r"(?:old)?\s?(?:house|home|building|tree|oak|church|company|recipe|tradition|book|bridge|barn|farm)\b"
)
_A_VITAL_SIGN = pattern(r"\b(?:temp\w*|t|tmax|fever|febrile|degrees|weather|outside|it'?s|was|to|of|at)\W{1,3}\Z")


def _is_a_person(match: re.Match[str]) -> bool:
    return not _A_THING.match(match.string, match.end())


def _is_not_fahrenheit(match: re.Match[str]) -> bool:
    return not _A_VITAL_SIGN.search(before(match.string, match.start()))


_RULES = [
    Rule(
        "AGE",
        SHAPED,
        rf"""{_OLD} (?: [\s-]{{0,2}} (?: (?:years?|yrs?|y)\.?[\s-]{{0,2}}(?:old|of\sage|young) | y[/.]?o[mf]?
                                       | (?:years?|yrs?|y)\s(?:male|female|man|woman|[mf]) )
                      | (?:st|nd|rd|th)\s(?:birthday|bday) | \sanos )\b""",
        _is_a_person,
    ),
    Rule(
        "AGE",
        SHAPED,
        rf"{_OLD} \s?(?:[mf]|male|female) \s(?:with|w/?|presents?|presenting|pt|hx|c/o|s/p)(?!\w)",
        _is_not_fahrenheit,
    ),
    Rule(
        "AGE",
        SHAPED,
        rf"""\b(?:aged?|ages) (?:\s(?:is|of|was))? [\s:="']{{1,4}} {_OLD} (?!\w|\s?(?:days|weeks|months))""",
    ),
    Rule(
        "AGE",
        SHAPED,
        rf"\b(?:turn(?:s|ed|ing)?|(?:died|passed|passed\saway)\sat|lived\sto(?:\sbe)?)\s {_OLD} (?!\w|\.\d|\s?{UNIT})",
    ),
    Rule(
        "AGE",
        SHAPED,
        rf"""(?: \b(?!is\b){_RELATIVE} (?:'?s|'?m|'?ll\sbe|\s(?:is|am|was|will\sbe)|,) | \ufffc(?:,|\sis) )
             \s(?:(?:now|almost|nearly|already|about)\s)? {_OLD} {_CLAUSE_ENDS}""",
    ),
    Rule("AGE", SHAPED, r"\b(?:his|her|their|my)\s(?:(?:early|mid|late)[\s-])? (?P<value>90'?s|nineties)\b"),
    Rule(
        "DATE",
        SHAPED,
        r"""\b(?: born | birth[\s_]?(?:year|date|day) | (?:year|date)\sof\sbirth | dob | d\.o\.b | yob | b(?=\.) )
            (?:\s(?:is|was|in|back|around|the|year|on|spring|summer|fall|autumn|winter|of)){0,5}
            (?:\s(?:[a-z\ufffc]{1,20},?\s){1,3}in)? [\s:=."'(]{1,4} (?P<value>(?:18|19|20)\d\d)\b""",
        lambda match: 90 <= date.today().year - int(match["value"]) <= 125,
    ),
]

RECOGNIZER = RuleRecognizer("ages", _RULES, f"{DIGITS} | ninet | hundred")
