"""The words that show an address is there: a street with its number, a town with its code, a crossroads."""

from collections.abc import Iterator

from adk_memory.privacy.recognizers.places import state_at
from adk_memory.privacy.recognizers.quantities import UNIT, is_quantity
from adk_memory.privacy.recognizers.reading import Reading, Span
from adk_memory.privacy.recognizers.rules import pattern, words
from adk_memory.privacy.vocabulary import EPONYMS, GRAMMAR, REGIONS, is_medical

_STREETS = words("street avenue ave road rd boulevard blvd lane ln parkway pkwy highway hwy terrace crescent plaza")
# These mean other things more often than a street.
_LOOSE_STREETS = words(
    """st dr drive way court ct place pl circle cir square sq trail trl loop row close walk park pike alley path run
    pass point ridge hill hills heights grove gardens green crossing cove creek bend mews quay wharf ter turnpike route
    summit landing meadow meadows manor estate estates"""
)
STREET_WORDS = _STREETS | _LOOSE_STREETS | words("n s e w ne nw se sw north south east west")
# In many languages the kind of street comes first, or ends a compound.
_LEADING_STREETS = words(
    """rue avenue av avda avenida boulevard chemin allee impasse quai via viale piazza piazzale corso strada vicolo
    calle carrer carrera paseo plaza camino rua praca travessa largo estrada ul ulica aleja trg ulitsa jalan"""
)
PARTICLES = words("de del della di da do dos das des du la le van von der den upon on y")
_COMPOUND_STREET = pattern(
    r"""[a-z]{0,30}(?: strasse|straat|gasse|platz|allee|gatan?|vagen|veien|vegen|gade|katu|gracht|plein|utca|cesta )
      | [a-z]{3,30}(?: str|weg|laan|vej|vei|tie|kuja|braut|vegur|straeti|damm )"""
)
_SHORTENED = words("st ave rd dr blvd ln ct pl apt ste fl ul av avda str mt ft no hwy")
_HOUSE_NUMBER = pattern(r"\d{1,6}[a-z]?")
_YEAR = pattern(r"(?:1[89]|20)\d\ds?")
_NOT_A_HOUSE = pattern(rf"[\s-]?(?:{UNIT}|y/?o\b|[ap]\.?m\b) | [:/.]\d")
_GAP = pattern(r"(?:\.|'s)?[\s,>\#/'()-]{0,12}")
_ANNOUNCED = pattern(
    r"""\b(?: address(?:es)?\b[^.\d]{0,30} | (?:live[sd]?|living|resid\w+|located|stay\w*)\s(?:at|on|in)
            | (?:is|are|arrived?|meet\w*(?:\s\w{1,9})?|up|off|stop)\sat | corner\sof
            | (?:moved?|moving|ship\w*|deliver\w*|mail\w*|sen[dt]|return\w*|taxi|cab|ride)(?:\s\w{1,8}){0,3}\sto
          ) [\s:]{0,4}\Z"""
)


def anchors(reading: Reading) -> Iterator[Span]:
    for index, word in reading:
        spans = []
        if word.lower in _STREETS or word.lower in _LOOSE_STREETS:
            spans.append(_name_then_kind(reading, index))
        if word.lower in _LEADING_STREETS:
            spans.append(_kind_then_name(reading, index))
        if word.lower in ("corner", "intersection"):
            spans.append(_crossroads(reading, index))
        if word.text[0].isdigit() and is_number(reading, index) and not is_quantity(reading.text, word.start, word.end):
            spans += [_name_then_number(reading, index), _number_then_name(reading, index)]
        yield from filter(None, spans)


def is_number(reading: Reading, index: int) -> bool:
    """Whether the word could number a house or a postal district."""
    if not _HOUSE_NUMBER.fullmatch(reading.lower(index)):
        return False
    word = reading.words[index]
    return not _NOT_A_HOUSE.match(reading.text, word.end) and word.gap not in (".", ":") and "$" not in word.gap


def is_proper(reading: Reading, index: int) -> bool:
    """Whether the word could be the name of a street or a town."""
    word = reading.words[index]
    if word.text[0].isdigit():
        return word.lower.endswith(("st", "nd", "rd", "th"))
    if word.verdict.place > 0.5 and word.lower not in GRAMMAR:
        return True
    return reading.could_be_name(index) and (word.named or word.capitalised or not word.text.isascii())


def is_adjacent(reading: Reading, index: int) -> bool:
    """Like `Reading.continues`, but an address also runs over commas and lines."""
    if not 0 < index < len(reading.words):
        return False
    gap, previous = reading.words[index].gap, reading.lower(index - 1)
    shortened = len(previous) == 1 or previous in _SHORTENED or reading.lower(index) in ("apt", "suite")
    return bool(_GAP.fullmatch(gap)) and (shortened or not gap.startswith("."))


def _is_announced(reading: Reading, index: int) -> bool:
    return bool(_ANNOUNCED.search(reading.before(index, 50)))


def _name_then_kind(reading: Reading, kind: int) -> Span | None:
    """As in "418 Larch Hollow Rd", or "Larch Street" alone."""
    first = kind
    while kind - first < 4 and reading.continues(first) and _may_name_a_street(reading, first - 1):
        first -= 1
    if first == kind:
        numbered = reading.lower(kind) in ("route", "highway", "hwy") and is_number(reading, kind + 1)
        return (kind - 1, kind + 1) if numbered and is_number(reading, kind - 1) else None
    proper = [index for index in range(first, kind) if is_proper(reading, index)]
    plain = reading.lower(kind) in _STREETS
    if reading.continues(first) and is_number(reading, first - 1) and reading.words[first].gap != "-":
        dated = reading.lower(first - 2) in ("in", "since") and _YEAR.fullmatch(reading.lower(first - 1))
        medical = all(is_medical(reading.lower(index)) for index in range(first, kind))
        placed = reading.lower(first - 2) == "at" or _is_announced(reading, first - 1)
        is_a_home = reading.lower(kind - 1) in ("bedroom", "bed", "br")
        if plain or ((proper or placed) and not (dated or medical or is_a_home)):
            return first - 1, kind
    if proper and (plain or (reading.lower(proper[0] - 1) in ("on", "off") and reading.words[kind].named)):
        return proper[0], kind
    return None


def _may_name_a_street(reading: Reading, index: int) -> bool:
    word = reading.words[index]
    return (word.lower not in GRAMMAR or word.lower in STREET_WORDS) and not _HOUSE_NUMBER.fullmatch(word.text)


def _kind_then_name(reading: Reading, kind: int) -> Span | None:
    """As in "12 rue des Lilas" and "Via Roma 31"."""
    numbered = is_number(reading, kind - 1) and reading.lower(kind) not in GRAMMAR
    proper = False
    for index in range(kind + 1, kind + 6):
        if not is_adjacent(reading, index):
            break
        if reading.lower(index) in PARTICLES:
            continue
        if proper and is_number(reading, index):
            return kind, index
        if reading.words[index].is_ordinary:
            break
        proper = proper or is_proper(reading, index)
        if proper and (numbered or (reading.stands_out(kind) and reading.words[index].named)):
            return kind, index
    return None


def _crossroads(reading: Reading, corner: int) -> Span | None:
    """As in "the corner of Larch and 5th"."""
    if reading.lower(corner + 1) != "of":
        return None
    for link in range(corner + 3, min(corner + 9, len(reading.words) - 1)):
        if reading.lower(link) == "and" and any(is_proper(reading, index) for index in range(corner + 2, link + 2)):
            return corner, link + 1
        if (
            not _may_name_a_street(reading, link)
            and reading.lower(link) not in PARTICLES
            and not is_number(reading, link)
        ):
            break
    return None


def _name_then_number(reading: Reading, number: int) -> Span | None:
    """As in "Lindenweg 4" and "Ohio 45402"."""
    if not is_adjacent(reading, number):
        return None
    name, digits = reading.words[number - 1], reading.lower(number)
    proper = is_proper(reading, number - 1)
    if proper and _COMPOUND_STREET.fullmatch(name.lower):
        return number - 1, number
    if len(digits) == 5 and ((proper and not reading.is_acronym(number - 1)) or _is_state(reading, number - 1)):
        return number - 1, number
    if not proper or _YEAR.fullmatch(digits) or not reading.continues(number) or name.lower in EPONYMS:
        return None
    is_last = len(digits) > 2 or reading.lower(number + 1) in GRAMMAR or not reading.continues(number + 1)
    is_a_town = name.verdict.place > 0.5 or (
        reading.lower(number - 2) == "in" and len(digits) > 2 and name.verdict.rare
    )
    if (is_a_town and is_last) or _is_announced(reading, number - 1):
        return number - 1, number
    return None


def _is_state(reading: Reading, index: int) -> bool:
    word = reading.words[index]
    if len(word.text) > 2:
        return word.lower in REGIONS
    after_a_town = index > 0 and reading.words[index - 1].named
    return state_at(reading, index) is not None and (after_a_town or not word.is_ordinary)


def _number_then_name(reading: Reading, number: int) -> Span | None:
    """As in "lives at 12 Larchmont", or a name between a postal code and a house number."""
    if not reading.continues(number + 1):
        return None
    proper = is_proper(reading, number + 1)
    if (proper or is_number(reading, number + 1)) and _is_announced(reading, number):
        return number, number + 1
    digits = reading.lower(number)
    if not proper or len(digits) < 3 or not reading.words[number + 1].named:
        return None
    if len(digits) == 5 or (reading.words[number + 1].verdict.place > 0.5 and not _YEAR.fullmatch(digits)):
        return number, number + 1
    for last in range(number + 2, number + 5):
        if reading.continues(last) and is_number(reading, last):
            return number, last
        if not reading.continues(last) or not is_proper(reading, last):
            break
    return None
