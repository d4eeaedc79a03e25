"""Signs that a number is a measurement, a price or a public code, and so identifies no one."""

from adk_memory.privacy.detect.recognizers.lists import start_of_list
from adk_memory.privacy.detect.recognizers.rules import before, pattern

UNIT = r"""(?: % | (?: mg|mcg|ug|ng|pg|g|gm|kg|lbs?|oz|ml|dl|cc|l|meq|mmol|umol|mol|m?iu|u|units?|mmhg|bpm|mm|cm|km|ft
    | k?cal|calories|c?gy|[kmg]?hz|[kmgt]b|bytes|ms|tabs?|tablets?|caps?|capsules?|pills?|puffs?|drops?|doses?|cups?
    | tsp|tbsp|teaspoons?|tablespoons?|inch(?:es)?|miles?|meters?|metres?|feet|pounds|grams|kilos|steps|copies|cells|cfu
    | seconds?|secs?|minutes?|mins?|hours?|hrs?|days?|weeks?|wks?|months?|years?|yrs?|times|percent|degrees|points
    | dollars|euros|usd|eur|gbp|people|patients|users|rows|records|tokens|words|views|followers|items|million|billion
    )(?![\w/-]) | (?:mg|mcg|ml|g|iu|units|copies|cells|cfu)/ | /(?:[umdk]?l|mcl|mm3|min|day|hr?)\b )"""

_UNIT_AFTER = pattern(rf"\s?{UNIT}")
_UP_TO_VALUE = (
    r"""(?:\s(?:codes?|code\(s\)|id|is|was|of|at|were|are|about|around|to|now)){0,3} ["']? [\s:=#~<>]{1,3} ["']?"""
)
_MEASURE_BEFORE = pattern(
    rf"""(?: [$€£¥] \s? | \b(?:
        platelets?|plt|wbc|rbc|anc|count|load|titer|titre|level|hcg|ck|cpk|ferritin|dimer|bnp|population|total|sum
      | salary|income|budget|revenue|price|costs?|balance|amount|worth|paid|usd|eur|size|limit|seed|score|range|bytes
      | tokens|duration|elapsed|ms|timeout|version|build|commit|sha|port
    ) {_UP_TO_VALUE} ) \Z"""
)
_CODE_SYSTEM_BEFORE = pattern(
    rf"""\b(?: icd(?:-?\d\d?)?(?:-?(?:cm|pcs))?|cpt|hcpcs|snomed(?:\sct)?|sctid|loinc|ndc|rxnorm|rxcui|drg|omim
      | pmid|isbn|doi ) {_UP_TO_VALUE} \Z"""
)
_DECIMALS = pattern(r"(?: (?<!\d) \d{1,3}\.\d\d? | [\s,;:=()-] )++")
_NUMBERS = pattern(r"(?: (?<!\d) (?: (?:[7-9]\d|[12]\d\d)/\d{2,3} | \d{1,6} (?:\.\d{1,3})? ) | [\s,;:=()-] )++")


def are_readings(text: str, beside: str) -> bool:
    """Whether a text next to an identifier of some type is only measurements. A whole number may belong to a code."""
    return bool((_NUMBERS if beside == "DATE" else _DECIMALS).fullmatch(text))


def is_quantity(text: str, start: int, end: int) -> bool:
    return bool(
        _UNIT_AFTER.match(text, end)
        or _MEASURE_BEFORE.search(before(text, start))
        or _CODE_SYSTEM_BEFORE.search(before(text, start_of_list(text, start, end)))
    )
