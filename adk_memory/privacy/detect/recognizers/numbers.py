"""Numbers and codes that give themselves away by their shape or checksum, without a label."""

import re

from presidio_analyzer.predefined_recognizers import CreditCardRecognizer, IbanRecognizer

from adk_memory.privacy.detect.recognizers.dates import is_no_release
from adk_memory.privacy.detect.recognizers.quantities import is_quantity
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

_PUBLIC_CODE = pattern(
    r"""(?: nct|isrctn|rs|pmid|pmc|cve|cwe|rfc|iso|iec|ieee|icd|cpt|loinc|ndc|snomed|omim|[nx][mp]_|ens[gtp]|kb|v|0x )
        [\d.:-]+
      | [\d.,-]+ (?:mg|mcg|iu|u|units|ml|g|kg|k|m|ms|s|px|km|hz|[kmg]b|th|st|nd|rd|x\d+) | \d+e-?\d+
      | [a-z][a-z0-9.-]*-20\d\d-?[01]\d-?[0-3]\d (?#a dated release)"""
)
_DIGIT = "(?:zero|oh|one|two|three|four|five|six|seven|eight|nine)"
# Programs refer to their own objects by UUIDs and hashes. They go only under a label such as "patient ID".
MACHINE_ID = pattern(
    r"(?:[a-z]{1,12}[_-])? (?:[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12} | (?=\d*[a-f])[0-9a-f]{32,})"
)


_CARDS, _IBANS = CreditCardRecognizer(), IbanRecognizer()


def _is_a_card(match: re.Match[str]) -> bool:
    return _CARDS.validate_result(re.sub(r"\D", "", match[0]))


def _is_an_iban(match: re.Match[str]) -> bool:
    # Presidio logs a value that it cannot parse, so the pattern admits only letters and digits.
    return bool(_IBANS.validate_result(match[0].upper()))


def _is_code(match: re.Match[str]) -> bool:
    code = match[0]
    digits = sum(map(str.isdigit, code))
    if digits < 5 or MACHINE_ID.fullmatch(code) or is_quantity(match.string, *match.span()):
        return False
    if not re.search(r"[A-Za-z]", code):
        after_a_number_sign = before(match.string, match.start(), 1) == "#"
        return after_a_number_sign or (digits >= 7 and not _is_range_or_round(code) and is_no_release(match))
    if _PUBLIC_CODE.fullmatch(code) and not re.fullmatch(r"[A-Z]{2,5}-.*", code.replace("CVE-", "")):
        return False
    return bool(re.search(r"\d{5}|\d{3}-\d{3}", code)) or (digits >= 6 and not re.search(r"[A-Za-z]{5}", code))


def _is_range_or_round(number: str) -> bool:
    """2019-2021, 500-1000 or 3000000."""
    parts = number.split("-")
    if len(parts) == 2 and len(number) < 20 and number[0] != "0" and int(parts[0]) < int(parts[1]):
        years = all(re.fullmatch(r"(?:1[89]|20)\d\d", part) for part in parts)
        return years or all(part.endswith("0") for part in parts)
    return bool(re.fullmatch(r"[1-9]\d{0,2}0{5,}", number))


def _is_spaced_number(match: re.Match[str]) -> bool:
    groups = re.split("[ .]", match[0])
    readings = all(len(group) <= 3 for group in groups)  # Or a phone number: the model tells which.
    years = all(re.fullmatch(r"(?:19|20)\d\d", group) for group in groups)
    rounded = all(group.endswith("0") for group in groups[1:])
    return len("".join(groups)) >= 9 and not (readings or years or rounded or is_quantity(match.string, *match.span()))


_RULES = [
    Rule("SSN", SHAPED, r"(?<![\d-]) (?: \d{3}([ .-])\d\d\1 | (?:xxx|\*\*\*)-(?:xx|\*\*)- ) \d{4} (?!-?\d)"),
    Rule(
        "CREDIT_CARD",
        CHECKED,
        r"(?<![\w.-]) (?: \d{13,19} | \d{4}([ .-])\d{4,6}\1\d{4,5}(?:\1\d{1,4})? ) (?![\w-])",
        _is_a_card,
    ),
    Rule("IBAN", CHECKED, r"\b [a-z]{2}\d\d [a-z0-9]{11,30} \b", _is_an_iban),
    Rule(
        "IBAN",
        SHAPED,
        r"\b [a-z]{2}\d\d \ [a-z0-9]{4} (?:\ (?=[a-z]{0,3}\d)[a-z0-9]{4}){2,6} (?:\ \d[a-z0-9]{0,2})? \b",
    ),
    Rule("ID", GUESSED, rf"\b{_DIGIT} (?:[\s,-]{{1,2}}{_DIGIT}){{6,18}} \b"),
    Rule("VEHICLE", SHAPED, r"\b (?=\d{0,11}[a-z]) [a-hj-npr-z0-9]{13}\d{4} \b"),
    Rule("HEALTH_PLAN", SHAPED, r"\b [1-9][a-z][a-z0-9]\d -? [a-z][a-z0-9]\d -? [a-z]{2}\d\d \b"),  # Medicare
    Rule("SSN", SHAPED, r"\b (?-i:[A-Z]{2} (?:\ \d\d){3} \ [A-D]) \b"),  # UK National Insurance
    Rule("SSN", SHAPED, r"\b (?: [xyz]-?\d{7} | \d{8} | \d\d\.\d{3}\.\d{3} ) -? (?-i:[A-Z]) \b"),  # Spain's NIE and DNI
    Rule("SSN", SHAPED, r"\b (?: [a-z]{4}\d{6}[hm][a-z]{5}\w\d | \d\d?\.\d{3}\.\d{3}-[\dk] ) \b"),  # CURP and RUT
    # The lines of a passport's or an identity card's machine-readable zone.
    Rule("LICENSE", CHECKED, r"(?<![\w<]) (?=[a-z0-9]++<) (?-i:[A-Z0-9<]{28,}+)"),
    Rule("ID", GUESSED, r"(?<![a-z0-9]) (?<!\d[.,]) [a-z0-9]++ (?:-[a-z0-9]++)*+ (?![.,]\d{1,2}\b|\.\d)", _is_code),
    Rule(
        "ID", GUESSED, r"(?<![\w.,-]) \d{2,6} ([ .]) \d{2,6} (?:\1\d{2,6}){1,6} (?![\w-]|[.,:/]\d)", _is_spaced_number
    ),
]

RECOGNIZER = RuleRecognizer("numbers", _RULES, rf"{DIGITS} | <\S* | \b{_DIGIT}[\s,-]{{1,2}}{_DIGIT}")
