"""Street addresses and postal codes. One telling part is found first, and the address is grown outwards from it."""

from bisect import bisect_left
from collections.abc import Iterator

from adk_memory.privacy.findings import Finding
from adk_memory.privacy.recognizers.places import state_at
from adk_memory.privacy.recognizers.quantities import UNIT, is_quantity
from adk_memory.privacy.recognizers.reading import Reading
from adk_memory.privacy.recognizers.rules import MASK, SHAPED, Rule, apply, pattern, words
from adk_memory.privacy.vocabulary import GRAMMAR, REGIONS, is_everyday, is_medical

_LONGEST_ADDRESS = 24
_STREETS = words("street avenue ave road rd boulevard blvd lane ln parkway pkwy highway hwy terrace crescent plaza")
# These mean other things more often than a street.
_LOOSE_STREETS = words(
    """st dr drive way court ct place pl circle cir square sq trail trl loop row close walk park pike alley path run pass
    point ridge hill hills heights grove gardens green crossing cove creek bend mews quay wharf ter turnpike route"""
)
# In many languages the kind of street comes first, or ends a compound.
_LEADING_STREETS = words(
    """rue avenue av avda avenida boulevard chemin allee impasse quai via viale piazza piazzale corso strada vicolo calle
    carrer carrera paseo plaza camino rua praca travessa largo estrada ul ulica aleja trg ulitsa jalan"""
)
_COMPOUND_STREET = pattern(
    r"""[a-z]{0,30}(?: strasse|straat|gasse|platz|allee|gatan?|vagen|veien|vegen|gade|katu|gracht|plein|utca|ulica|cesta )
      | [a-z]{3,30}(?: str|weg|laan|vej|vei|tie|kuja|braut|vegur|straeti|damm )"""
)
_UNITS = words("apt apartment suite ste unit flat floor fl bldg building room rm box lot")
_PARTS = _STREETS | _LOOSE_STREETS | _UNITS | words("n s e w ne nw se sw north south east west city new po p o")
_SHORTENED = words("st ave rd dr blvd ln ct pl apt ste fl ul av avda str mt ft no hwy")
_UNIT_AFTER = pattern(rf"[\s-]?{UNIT}|\s?[ap]\.?m\b|[:/]\d")
_HOUSE_NUMBER = pattern(r"\d{1,6}[a-z]?")
_GAP = pattern(rf"\.?[\s,>#/'()-]{{0,12}} | \s{MASK}{{1,8}}\s")
_ANNOUNCED = pattern(
    r"""\b(?: address(?:es)?\b[^.\d]{0,30} | (?:live[sd]?|living|resid\w+|located|stay\w*)\s(?:at|on|in) | (?:is|are)\sat
            | (?:moved?|moving|ship\w*|deliver\w*|mail\w*|sen[dt]|return\w*|taxi|cab|ride)(?:\s\w{1,8}){0,3}\sto
            | arrived?\sat | corner\sof ) [\s:]{0,4}\Z"""
)

_RULES = [
    Rule("ADDRESS", SHAPED, r"\b(?: p\.?\s?o\.?\s?box | post\soffice\sbox | postbox | pmb ) \s?\#?\d{1,6}\b"),
    Rule(
        "ADDRESS",
        SHAPED,
        r"\b(?: apt | apartment | suite | ste ) \.?\s?(?:\#|no\.?\s)? (?:\d{1,5}[a-z]?|[a-z]-?\d{1,4})\b"
        rf"(?!\s?{UNIT})",
    ),
    Rule("ADDRESS", SHAPED, r"\b(?: psc|cmr|unit )\s\d{1,5},?\sbox\s\d{1,5}\b"),
    Rule("ADDRESS", SHAPED, r"\b(?: us(?:s|ns|nv|cgc)\s[a-z\ ]{2,30}[\s,]{1,3} )? [adf]po,?\s(?:aa|ae|ap)\s\d{5}\b"),
    Rule(
        "ADDRESS",
        SHAPED,
        r"""\b(?: zip(?:\s?code)? | post(?:al)?\s?code ) (?:\s(?:is|was|of|to))? [\s:=#"'?]{1,4} (?:it's\s)?
            (?P<value> \d{3,6}(?:-\d{3,4})? | [a-z]{1,2}\d[a-z\d]?\s?\d[a-z]{2} )\b""",
    ),
    Rule(
        "ADDRESS",
        SHAPED,
        r"\b(?: [a-z]{1,2}\d[a-z\d]?\ \d[abd-hjlnp-uw-z]{2}(?<![ap]m|st|nd|rd|th|hr|lb) | [a-z]\d[a-z]\ \d[a-z]\d )\b",
    ),
    Rule(
        "ADDRESS",
        SHAPED,
        r"(?<![\w.]) -?\d{1,2}\.\d{4,12} [°\s]{0,2}[ns]?,\s? -?\d{1,3}\.\d{4,12} (?:[°\s]{0,2}[ew]\b)?",
        lambda match: not match[0].lstrip("-").startswith("0."),
    ),
]


def find(reading: Reading) -> Iterator[Finding]:
    starts = [word.start for word in reading.words]
    anchors = list(_anchors(reading))
    for found in apply(_RULES, reading.text):
        yield found
        anchors.append((bisect_left(starts, found.start), bisect_left(starts, found.end) - 1))
    reached = -1
    for first, last in sorted(anchors):
        if last > reached:
            first, reached = _grown(reading, first, last)
            yield reading.finding("ADDRESS", first, reached, SHAPED)


def _anchors(reading: Reading) -> Iterator[tuple[int, int]]:
    for index, word in reading:
        span = None
        if word.lower in _STREETS or word.lower in _LOOSE_STREETS:
            span = _english_street(reading, index)
        if not span and word.lower in _LEADING_STREETS:
            span = _street_after_its_kind(reading, index)
        if not span and word.text[0].isdigit():
            span = _around_a_number(reading, index)
        if span:
            yield span


def _is_number(reading: Reading, index: int) -> bool:
    if not _HOUSE_NUMBER.fullmatch(reading.lower(index)):
        return False
    word = reading.words[index]
    return not _UNIT_AFTER.match(reading.text, word.end) and word.gap not in (".", ":") and "$" not in word.gap


def _english_street(reading: Reading, kind: int) -> tuple[int, int] | None:
    """ "418 Larch Hollow Rd", or "Larch Street" alone."""
    first = kind
    while kind - first < 4 and reading.continues(first) and _may_name_a_street(reading, first - 1):
        first -= 1
    name = range(first, kind)
    if not name:
        return None
    proper = [index for index in name if _is_proper(reading, index)]
    plain = reading.lower(kind) in _STREETS
    if reading.continues(first) and _is_number(reading, first - 1) and reading.words[first].gap != "-":
        year = reading.lower(first - 2) in ("in", "since") and len(reading.lower(first - 1)) == 4
        medical = all(is_medical(reading.lower(index)) for index in name)
        if plain or (not year and not medical and (proper or _is_placed(reading, first - 1))):
            return first - 1, kind
    if proper and (plain or (reading.lower(proper[0] - 1) in ("on", "off") and reading.words[kind].named)):
        return proper[0], kind
    return None


def _may_name_a_street(reading: Reading, index: int) -> bool:
    word = reading.words[index]
    return (word.lower not in GRAMMAR or word.lower in _PARTS) and not _HOUSE_NUMBER.fullmatch(word.text)


def _is_placed(reading: Reading, number: int) -> bool:
    return reading.lower(number - 1) == "at" or bool(_ANNOUNCED.search(reading.before(number, 50)))


def _street_after_its_kind(reading: Reading, kind: int) -> tuple[int, int] | None:
    """ "12 rue des Lilas", "Via Roma 31"."""
    numbered = _is_number(reading, kind - 1) and reading.lower(kind) not in GRAMMAR
    proper = False
    for index in range(kind + 1, min(kind + 6, len(reading.words))):
        if not _is_adjacent(reading, index) or reading.words[index].is_ordinary:
            break
        if proper and _is_number(reading, index):
            return kind, index
        proper = proper or _is_proper(reading, index)
        if proper and (numbered or (reading.stands_out(kind) and reading.words[index].named)):
            return kind, index
    return None


def _around_a_number(reading: Reading, index: int) -> tuple[int, int] | None:
    if not _is_number(reading, index) or is_quantity(
        reading.text, reading.words[index].start, reading.words[index].end
    ):
        return None
    previous = index > 0 and _is_adjacent(reading, index)
    following = reading.continues(index + 1)
    if previous and _COMPOUND_STREET.fullmatch(reading.lower(index - 1)) and _is_proper(reading, index - 1):
        return index - 1, index
    if previous and len(reading.lower(index)) == 5 and _is_town_or_state(reading, index - 1):
        return index - 1, index
    if following and _is_proper(reading, index + 1):
        # A name between two numbers is a street with its postal code, or a building's number and a street's.
        for last in range(index + 2, index + 5):
            if not reading.continues(last) or not (_is_number(reading, last) or _is_proper(reading, last)):
                break
            if _is_number(reading, last) and len(reading.lower(index)) > 2 and reading.words[index + 1].named:
                return index, last
    if following and (_is_proper(reading, index + 1) or _is_number(reading, index + 1)):
        if _ANNOUNCED.search(reading.before(index, 50)):
            return index, index + 1
    if (
        previous
        and _is_proper(reading, index - 1)
        and not 1900 <= int(reading.lower(index).rstrip("abcdefghijklmnopqrstuvwxyz")) <= 2100
    ):
        if _ANNOUNCED.search(reading.before(index - 1, 50)) and reading.words[index].gap == " ":
            return index - 1, index
    return None


def _is_town_or_state(reading: Reading, index: int) -> bool:
    word = reading.words[index]
    if word.verdict.place > 0.5 or (len(word.text) > 2 and word.lower in REGIONS):
        return True
    after_a_town = index > 0 and reading.words[index - 1].named
    return state_at(reading, index) is not None and (after_a_town or not word.is_ordinary)


def _is_proper(reading: Reading, index: int) -> bool:
    word = reading.words[index]
    ordinal = word.text[0].isdigit() and word.lower.endswith(("st", "nd", "rd", "th"))
    if ordinal or (word.verdict.place > 0.5 and word.lower not in GRAMMAR):
        return True
    return reading.could_be_name(index) and (word.named or word.capitalised or not word.text.isascii())


def _is_adjacent(reading: Reading, index: int) -> bool:
    gap, previous = reading.words[index].gap, reading.lower(index - 1)
    if gap.startswith(".") and not (len(previous) == 1 or previous in _SHORTENED or reading.lower(index) in _UNITS):
        return False
    return bool(_GAP.fullmatch(gap)) and MASK not in gap


def _belongs(reading: Reading, index: int) -> bool:
    word = reading.words[index]
    if reading.after(index, 1) == ":":
        return False
    if word.text[0].isdigit():
        return _is_number(reading, index) or _is_proper(reading, index)
    if word.lower in _UNITS:
        return any(map(str.isdigit, reading.lower(index + 1))) or len(reading.lower(index + 1)) == 1
    if state_at(reading, index) or (len(word.text) == 2 and reading.is_acronym(index)):
        return True
    if word.lower in _PARTS:
        return word.gap != "'"
    if word.lower in GRAMMAR:
        return (
            word.lower in ("oh", "in", "or", "ok", "me", "hi")
            and len(reading.lower(index + 1)) == 5
            and _is_number(reading, index + 1)
        )
    if word.named or word.lower in REGIONS:
        return True
    return (
        not word.is_ordinary
        and (word.capitalised or word.verdict.rare or len(word.text) <= 3)
        or (reading.stands_out(index) and not word.is_term)
    )


def _grown(reading: Reading, first: int, last: int) -> tuple[int, int]:
    limit = min(first + _LONGEST_ADDRESS, len(reading.words) - 1)
    while last < limit and _is_adjacent(reading, last + 1):
        if _belongs(reading, last + 1) and not _opens_a_sentence(reading, last + 1):
            last += 1
        elif reading.lower(last + 1) == "and" and last + 2 <= limit and _is_a_corner(reading, first, last + 2):
            last += 2
        else:
            break
    # Leftwards an address stays on its line, as the line above is often a name.
    start = first
    for index in range(first - 1, max(first - 8, -1), -1):
        gap = reading.words[index + 1].gap
        if not _is_adjacent(reading, index + 1) or "\n" in gap or not _belongs(reading, index):
            break
        if "," in gap and reading.words[index].verdict.person > 0.5:
            break
        if _is_number(reading, index) or (
            start == index + 1 and reading.words[index].verdict.person < 0.5 and not is_everyday(reading.lower(index))
        ):
            start = index
    return start, last


def _opens_a_sentence(reading: Reading, index: int) -> bool:
    """ "... Larch St. Marla is home"."""
    word = reading.words[index]
    return word.gap == ". " and reading.lower(index - 1) in ("st", "rd", "ave", "dr") and word.verdict.person > 0.8


def _is_a_corner(reading: Reading, first: int, other: int) -> bool:
    return "corner of" in reading.before(first).lower() and _belongs(reading, other)
