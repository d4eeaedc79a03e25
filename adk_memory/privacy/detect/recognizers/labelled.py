"""Numbers that follow a label such as "MRN" or "member ID". The label decides, whatever the checksum says."""

import re
from collections.abc import Iterator

from presidio_analyzer import EntityRecognizer, RecognizerResult
from presidio_analyzer.nlp_engine import NlpArtifacts

from adk_memory.privacy.detect.recognizers.numbers import MACHINE_ID
from adk_memory.privacy.detect.recognizers.quantities import UNIT
from adk_memory.privacy.detect.recognizers.rules import DIGITS, LABELLED, Rule, as_results, near, pattern
from adk_memory.privacy.findings import Finding

_NUMBER = r"(?: [\s_.-]{0,2} (?: (?:id|identifier|number|num|nbr|no)s?(?![a-z]) | \# ) )"

# These words are labels on their own.
_LABELS = {
    "SSN": rf"""ssn | ss\s?\# | social\ssecurity | my\ssocial | itin | ein | national\sinsurance
              | dni | nie | nif | curp | nass | cedula | seguridad\ssocial
              | (?:tax|national){_NUMBER}""",
    "MRN": rf"""mrn | nhc | cipa | historia\sclinica | numero\sde\s(?:historia|expediente)
              | mr\s?\# | med(?:ical|\.)?\s?rec(?:ord)?
              | (?:patient|pt|chart|record|hospital|nhs|emr|ehr){_NUMBER}""",
    "HEALTH_PLAN": rf"""mbi | hicn | (?: member(?:ship)? | subscriber | beneficiary | insurance | ins | policy | plan
                                      | group | medicare | medicaid ){_NUMBER}""",
    "ACCOUNT": rf"""acct | a/c | numero\sde\scuenta | account\s(?:ending|ends) | sort\scode
                  | (?:account|routing|customer|client|billing){_NUMBER}""",
    "CREDIT_CARD": rf"(?:card|cc){_NUMBER} | (?:card|visa|mastercard|amex)\s(?:ending|ends)",
    "IBAN": "iban",
    "LICENSE": rf"""npi | dea | passport | pasaporte | driv(?:er'?s?|ing)\slicen[sc]e
                  | (?:licen[sc]e|lic|dl|cert(?:ificate)?){_NUMBER}""",
    "DEVICE": rf"imei | udi | s/n | (?:serial|device|implant){_NUMBER}",
    "VEHICLE": rf"vin | (?:licen[sc]e|number)\splate | (?:plate|registration){_NUMBER}",
    "ID": rf"""(?: claim | rx | prescription | case | accession | encounter | visit | specimen | employee | student
                 | badge | reference | ref | confirmation | authorization | auth | tracking | subject ){_NUMBER}""",
}
# These are everyday words too, so the value must look more like a code.
_HINTS = {
    "SSN": "social",
    "MRN": "chart | record | patient | pt",
    "HEALTH_PLAN": "member | insurance | policy | medicare | medicaid",
    "ACCOUNT": "account | routing",
    "CREDIT_CARD": "card | visa | mastercard | amex",
    "LICENSE": "licen[sc]e | dl | certificate",
    "DEVICE": "serial | sn",
    "VEHICLE": "plates?",
    "ID": "id | identifier | claim | rx | prescription | case | accession | ref | badge | number",
}

_LINK = r"""(?: [\s:=\#.,?'"(*_-]{1,6}
    (?: is|es|was|are|of|it|s|as|in|with|to|number|no|id|code|reads|now|on\sfile|ending|ends|last\s(?:4|four)|digits )\b
  ){0,5} [\s:=.,?'"(*_-]{0,6}"""
# A code of letters and digits, perhaps with a prefix or more groups set off by spaces.
_VALUE = rf"""\#?\s? (?P<value> (?:(?!in|on|at|to|or|of|is|by|for|and|the|has|had)[a-z]{{1,3}}\ (?=\d{{3}}))?
    (?=[a-z-]{{0,12}}\d) [a-z0-9]{{1,40}}+ (?:[./-][a-z0-9]{{1,40}}+){{0,8}}+
    (?:\ \d{{2,8}}(?![\w/:-]|\s{UNIT}|\syo\b)){{0,5}} ) (?!\s?{UNIT})"""


def _labelled(labels: dict[str, str]) -> re.Pattern[str]:
    named = "|".join(f"(?P<{kind}>{source})" for kind, source in labels.items())
    return pattern(rf"(?<![a-z]) (?:{named}) (?![a-z]) {_LINK} (?={_VALUE})")


_CUE = pattern(DIGITS)
_AFTER_LABEL = _labelled(_LABELS)
_AFTER_HINT = _labelled(_HINTS)
_LETTERS_ONLY = Rule(
    "ID",
    LABELLED,
    rf"\b(?:mrn|(?:patient|member){_NUMBER}) :\s? (?!unknown|pending) (?-i:(?P<value>[A-Z]{{5,20}})) (?![\w-])",
)
_IN_ANOTHER_SCRIPT = Rule(
    "PERSON",
    LABELLED,
    r"\b(?:name\sis|name:|(?:dr|mrs?|ms)\.?)\s (?P<value> [^\0-\x7f\ufffc]{2,30} (?:\ [^\0-\x7f\ufffc]{2,30}){0,2} )",
)
_YEAR_OR_DATE = pattern(r"(?:19|20)\d\d (?:-\d\d-\d\d|-\d{4})? | \d\d?[/.-]\d\d?[/.-]\d{2,4} | \d+/\d+ | \d+\.\d\d?")
_WORDY = pattern(r"\d{1,3} (?: -?(?:y/?o|yrs?|years?|days?|weeks?|months?|mg|mcg|ml|st|nd|rd|th|[mf]\b).* )")


class LabelledRecognizer(EntityRecognizer):
    """One pattern serves every label, and the group that matched gives the type."""

    def load(self) -> None:
        """The patterns are compiled already."""

    def analyze(
        self, text: str, entities: list[str], nlp_artifacts: NlpArtifacts | None = None
    ) -> list[RecognizerResult]:
        return as_results(_find(text), entities)


RECOGNIZER = LabelledRecognizer(supported_entities=[*_LABELS, "PERSON"])


def _find(text: str) -> Iterator[Finding]:
    yield from _LETTERS_ONLY.find(text)
    yield from _IN_ANOTHER_SCRIPT.find(text)
    stretches = near(_CUE, text)
    for match in (match for stretch in stretches for match in _AFTER_LABEL.finditer(text, *stretch)):
        if len(match["value"]) >= 3 and not _WORDY.fullmatch(match["value"]):
            yield _finding(match, LABELLED)
    for match in (match for stretch in stretches for match in _AFTER_HINT.finditer(text, *stretch)):
        value = match["value"]
        fewest_digits = 3 if match["VEHICLE"] else 4 if match["ID"] or not value.isdigit() else 5
        harmless = _YEAR_OR_DATE.fullmatch(value) or (match["ID"] and MACHINE_ID.fullmatch(value))
        if sum(map(str.isdigit, value)) >= fewest_digits and not harmless:
            yield _finding(match, LABELLED - 0.1)


def _finding(match: re.Match[str], score: float) -> Finding:
    kind = next(name for name, text in match.groupdict().items() if text)
    return Finding(kind, *match.span("value"), score)
