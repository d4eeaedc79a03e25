"""Passwords, API keys, tokens and private keys."""

import re

from adk_memory.privacy.detect.recognizers.rules import CHECKED, GUESSED, LABELLED, Rule, RuleRecognizer, words
from adk_memory.privacy.detect.views import MASK

_PASSWORD = r"(?: pass\s?(?:word|wd|code|phrase) | pwd | pw | contrasena )"
_KEY = r"""(?: secret | token | credentials? | creds | pass
             | (?:api|access|secret|private|license|encryption|signing|auth|account|memory|wifi)[\s_-]?key )"""
_OF_WHAT = r"(?: \s(?:for|to|on|of|at) (?:\s[\w.@'\ufffc-]{1,40}){1,4}? )?"
_IS = r"""(?: \s(?:is|es|was|are|to|as|be) (?:\s(?:now|still|just|set\sto|changed\sto))? :? \s{1,3} | 's\s )"""
_ASSIGNED = r"""(?: ["']? [ \t]{0,3} (?:=>|:=|[:=]) \s{0,3} )"""
_QUOTED = rf"""(?P<quote>["'`]) (?P<value> (?:(?!(?P=quote))[^\n{MASK}]){{1,200}} ) (?P=quote)"""
# A closing comma or full stop belongs to the sentence. Any other sign may be part of the secret.
_BARE = rf"""(?P<value> [^\s"'`{MASK}] [^\s{MASK}]* [^\s,.;"'`{MASK}] )"""

# What people say about a password, as opposed to the password.
_REMARKS = words(
    """a an the my your his her our their its this that it in on at of for to not no now too very so still also always
    never just only being been be and or but what same different wrong right correct incorrect invalid valid expired
    expiring required optional missing weak strong secure insecure safe long short longer shorter new old reset changed
    stored saved sent set used needed hashed encrypted protected hidden empty blank lost forgotten stolen leaked locked
    compromised working broken case easy hard simple good bad ok okay fine something none null true false str string
    unknown important about written kept here there really probably supposed going getting due up out log login access
    get use make change help keep open unlock sign rejected accepted shared updated managed with from like pretty
    la el muy correcta incorrecta segura"""
)


_CODE = re.compile(
    r"[a-z_][a-z_.]*(?:[A-Z][a-z]+)*[(\[]|(?:self|this|os|env|config|settings|request|args)\.[a-zA-Z_]|\$\{?[A-Z_]+\}?$"
)


def _is_not_a_remark(match: re.Match[str]) -> bool:
    if _CODE.match(value := match["value"]):
        return False
    return re.split(r"[-']", value.rstrip("!?):").lower())[0] not in _REMARKS or bool(re.search(r"\d|-.*-", value))


def _looks_made_up(match: re.Match[str]) -> bool:
    value = match["value"].rstrip("!?):")
    if _CODE.match(value):
        return False
    return len(value) >= 24 or (len(value) >= 6 and bool(re.search(r"\d|[a-z][A-Z]|\w[!@#$%^&*_+=]\w|-\w+-", value)))


def _looks_random(match: re.Match[str]) -> bool:
    """Random text keeps switching between capitals, small letters and digits; names in code do not."""
    token = match[0]
    runs = re.findall(r"[A-Z]?[a-z]+|[A-Z]+|\d+", token)
    mixed = all(re.search(kind, token) for kind in (r"[a-z]", r"[A-Z]", r"\d"))
    return mixed and len(runs) >= len(token) / 3.2


_RULES = [
    Rule(
        "SECRET",
        LABELLED,
        r"""-----BEGIN[A-Z\ ]{0,30}PRIVATE\ KEY[A-Z\ ]{0,10}-----
            (?: (?:[^-]|-(?!----)){0,20000}+ -----END[A-Z\ ]{0,50}----- | (?:(?:\s|\\n){1,4}[a-z0-9+/=]{16,}+)*+ )""",
    ),
    Rule(
        "SECRET",
        CHECKED,
        r"""(?<![\w-]) (?: (?:sk|pk|rk)[-_](?=[\w-]{0,40}\d|(?:live|test|proj|ant)[-_])[\w-]{12,}
                         | (?:gh[pousr]|github_pat|hf|npm|whsec|shpat|gsk|pcsk|dop_v1)_(?=\w{0,40}\d|[a-z]{20})\w{16,}
                         | (?:glpat|xox[abeprs]|xapp|pypi|gocspx)-[\w-]{10,} | (?:akia|asia)[a-z0-9]{16}\b
                         | aiza[\w-]{20,} | ya29\.[\w-]{16,} | sg\.[\w-]{16,}\.[\w-]{16,}
                         | eyj[\w-]{8,}+\.[\w-]{2,}+(?:\.[\w-]++)? )""",
    ),
    Rule("SECRET", LABELLED, r"://(?P<value>[^\s:/@]{0,100}:[^\s/]{1,200})@"),
    Rule(
        "SECRET",
        LABELLED,
        r"\b(?:bearer|authorization:\s?(?:basic|token))\s (?P<value>[\w.~+/=-]{7,}[\w=])",
        _looks_made_up,
    ),
    Rule("SECRET", LABELLED, rf"(?:{_PASSWORD}|{_KEY}) (?:{_ASSIGNED}|{_OF_WHAT}{_IS}|\s) {_QUOTED}"),
    Rule("SECRET", LABELLED, rf"{_PASSWORD} (?:{_OF_WHAT}(?:{_ASSIGNED}|{_IS})) {_BARE}", _is_not_a_remark),
    Rule(
        "SECRET",
        LABELLED,
        rf"""(?<![a-z]) (?:{_PASSWORD}|{_KEY}|key(?=\sis\s\S{{16}})|login) (?:{_OF_WHAT}(?:{_ASSIGNED}|{_IS})|\s-\s|\s)
             (?=[^\s{MASK}]{{0,40}}[\d_!@#$%^&*+=-]|(?-i:\S{{0,40}}[a-z][A-Z])) {_BARE}""",
        _looks_made_up,
    ),
    Rule(
        "SECRET",
        LABELLED,
        rf"(?:_(?:secret|token|pass)|(?:api|secret|access)_?key) {_ASSIGNED} {_BARE}",
        _is_not_a_remark,
    ),
    Rule(
        "SECRET",
        LABELLED,
        rf"""\b(?:pass\s?phrase|(?:seed|recovery)\sphrase) (?:{_ASSIGNED}|{_IS})
             (?P<value> [a-z]{{2,20}}(?:\ [a-z]{{2,20}}){{2,23}} )""",
        lambda match: not _REMARKS.issuperset(match["value"].lower().split()[:2]),
    ),
    Rule(
        "SECRET",
        LABELLED,
        rf"""\b(?: pin(?:\s(?:code|number))? | cv[vc]2? | otp | {_PASSWORD}
                 | (?:security|verification|access|door|gate|garage|alarm|lockbox|2fa|one-time|backup|recovery)\scode )
             {_OF_WHAT} (?:{_ASSIGNED}|{_IS}|\s\#?) (?P<value> \d{{3,10}}(?:[\ -]\d{{3,4}})? )\b""",
    ),
    Rule("SECRET", GUESSED + 0.05, r"(?<![\w+/-]) [\w+/-]{24,}+ ={0,2}", _looks_random),
]

RECOGNIZER = RuleRecognizer("credentials", _RULES)
