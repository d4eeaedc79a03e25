"""E-mail addresses, URLs, IP and MAC addresses, and handles."""

import ipaddress
import re

from adk_memory.privacy.detect.recognizers.rules import CHECKED, GUESSED, LABELLED, SHAPED, Rule, RuleRecognizer, words
from adk_memory.privacy.detect.views import MASK

# Endings that are also file types or words (.py, .md, .sh, .in, .it, .no) need "www." or a scheme.
_TOP_LEVEL = """(?: com|org|net|edu|gov|mil|info|biz|io|ai|app|dev|health|clinic|online|site|xyz|blog
                  | co|uk|ca|de|fr|au|nz|nl|se|dk|fi|es|ch|ie|eu|ru|cn|jp|br|mx|za|tv|ly )"""
_TECHNOLOGIES = words("asp.net ado.net vb.net ml.net socket.io system.io java.io java.net system.net")
_TERMINOLOGY = re.compile(
    r"(?:https?://)?(?:(?:terminology\.)?hl7\.org|loinc\.org|snomed\.info|unitsofmeasure\.org|www\.nlm\.nih\.gov)[\w/.-]*"
)
_LETTERS = r"a-z0-9\u0370-\u052f"  # With Greek and Cyrillic, which put spaces between words too.
_URL_TAIL = rf"""[^\s<>"`{MASK}\u3000-\u9fff]*[^\s<>"`{MASK}\u3000-\u9fff.,;:!?')\]}}*]"""
_AT = r"(?: \s?[\[(]at[\])]\s? | \s@\s? | @\s | \sat\s )"
_DOT = r"(?: \s?[\[(]dot[\])]\s? | \sdot\s )"


def _is_no_terminology(match: re.Match[str]) -> bool:
    """FHIR names its code systems by URL."""
    return not _TERMINOLOGY.fullmatch(match[0])


def _is_ip_address(match: re.Match[str]) -> bool:
    try:
        return not ipaddress.ip_address(match[0]).is_loopback and sum(map(str.isdigit, match[0])) > 2
    except ValueError:
        return False


_RULES = [
    Rule(
        "EMAIL",
        CHECKED,
        rf"""(?<![{_LETTERS}_.%+-]) [{_LETTERS}_.%+-]++ (?:'[a-z][\w.+-]{{0,40}})? (?:@|%40)
             (?: [{_LETTERS}-]{{1,63}} (?:\.[{_LETTERS}-]{{1,63}}){{0,8}} \.[a-z\u0430-\u044f]{{2,24}}
               | (?:gmail|yahoo|hotmail|outlook|icloud|aol)\b )""",
    ),
    Rule(
        "EMAIL",
        SHAPED,
        rf"""(?<![\w.+-]) [\w.+-]{{1,64}}+ (?:{_DOT}\w{{1,30}}){{0,3}}
             (?: {_AT} (?:[\w-]{{1,40}}{_DOT}){{1,3}} {_TOP_LEVEL}
               | (?:\s?[\[(]at[\])]\s? | \s@\s) (?:[\w-]{{1,40}}\.){{1,3}} {_TOP_LEVEL}
               | {_AT} (?:gmail|yahoo|hotmail|outlook|icloud)\.com )\b""",
    ),
    Rule("URL", CHECKED, rf"\b(?: [a-z][a-z0-9+]{{1,20}}:// | www\. ) {_URL_TAIL}", _is_no_terminology),
    Rule(
        "URL",
        SHAPED,
        rf"""(?<![\w@.-]) (?:[a-z0-9][a-z0-9-]{{0,62}}\.){{1,8}} {_TOP_LEVEL} (?:\.[a-z]{{2}})? (?![\w(-])
             (?::\d{{2,5}})? (?:[/?]{_URL_TAIL})?""",
        lambda match: match[0].lower() not in _TECHNOLOGIES and _is_no_terminology(match),
    ),
    Rule(
        "IP_ADDRESS",
        CHECKED,
        r"(?<![\w.]) (?<!version\s) \d{1,3}(?:\.\d{1,3}){3} (?!\w|\.\d)",
        lambda match: all(int(part) < 256 for part in match[0].split(".")) and match[0] not in ("127.0.0.1", "0.0.0.0"),
    ),
    Rule("IP_ADDRESS", CHECKED, r"(?<!\w) (?:[0-9a-f]{0,4}:){2,7}[0-9a-f]{1,4} (?!\w)", _is_ip_address),
    Rule("DEVICE", CHECKED, r"\b [0-9a-f]{2} ([:-]) (?:[0-9a-f]{2}\1){4} [0-9a-f]{2} \b"),
    Rule("USERNAME", GUESSED, r"(?<![^\s(]) (?<!\n) @[a-z_][\w.]{1,30}\w (?![\w(/@\n])"),
    Rule(
        "USERNAME",
        LABELLED,
        r"""\b(?: user[\s_]?name | screen\s?name | gamertag | login\sname ) ["']? (?:\sis\s|\s?[:=]\s?) ["']?
            (?! (?:not|the|an?|invalid|wrong|required|taken|already|incorrect|missing|my|your)\b )
            (?P<value> \w[\w.-]{1,62}\w )""",
    ),
]

RECOGNIZER = RuleRecognizer("internet", _RULES)
