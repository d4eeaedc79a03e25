"""The parts of an address that have a fixed form: numbered streets, boxes, flats, postal codes and coordinates."""

from adk_memory.privacy.detect.recognizers.quantities import UNIT
from adk_memory.privacy.detect.recognizers.rules import DIGITS, SHAPED, Rule, RuleRecognizer

_FORMS = [
    r"""\b \d{1,5}[a-z]? (?:\ (?-i:[A-Z][a-z]{1,20})){1,3}
        \ (?-i:Street|St|Road|Rd|Avenue|Ave|Lane|Ln|Boulevard|Blvd) \b""",
    r"\b(?: p\.?\s?o\.?\s?box | post\soffice\sbox | postbox | pmb ) \s?\#?\d{1,6}\b",
    rf"""\b(?:apt|apartment|suite|ste)(?![a-z]) \.?\s?(?:\#|no\.?\s)?
         (?:\d{{1,5}}[a-z]?|[a-z]-?\d{{1,4}})\b (?!:\d|\s?{UNIT})""",
    r"""\b(?: zip(?:\s?code)? | post(?:al)?\s?code ) (?:\s(?:is|was|of|to))? [\s:=#"'?]{1,4} (?:it's\s)?
        (?P<value> \d{3,6}(?:-\d{3,4})? | [a-z]{1,2}\d[a-z\d]?\s?\d[a-z]{2} )\b""",
    # The US armed forces.
    r"\b(?:psc|cmr|unit) \s\d{1,5},?\sbox\s\d{1,5}\b",
    r"\b(?: us(?:s|ns|nv|cgc)\s[a-z\ ]{2,30}[\s,]{1,3} )? [adf]po,?\s(?:aa|ae|ap)\s\d{5}\b",
    # Britain and Canada. "B12 1st" and "q4h 2hr" are neither.
    r"\b (?!q\d) [a-z]{1,2}\d[a-z\d]? \ \d[abd-hjlnp-uw-z]{2} (?<![ap]m|st|nd|rd|th|hr|lb|yr) \b",
    r"\b [a-z]\d[a-z] \ \d[a-z]\d \b",
    r"(?<![\w.-]) -?[1-9]\d?\.\d{4,15} [°\s]{0,2}[ns]?,\s? -?\d{1,3}\.\d{4,15} (?:[°\s]{0,2}[ew]\b)?",
]

RECOGNIZER = RuleRecognizer("postal", [Rule("ADDRESS", SHAPED, form) for form in _FORMS], DIGITS)
