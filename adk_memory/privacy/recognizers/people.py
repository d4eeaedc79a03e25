"""Names of people that a title or an introduction gives away, whatever the model thinks."""

from collections.abc import Iterator, Sequence

from adk_memory.privacy.findings import Finding
from adk_memory.privacy.recognizers.eponyms import names_a_thing
from adk_memory.privacy.recognizers.reading import Reading
from adk_memory.privacy.recognizers.rules import GUESSED, SHAPED, pattern, words
from adk_memory.privacy.vocabulary import GRAMMAR, PRODUCTS, REGIONS, is_everyday

_HONORIFICS = words("mr mrs ms mx dr prof")
TITLES = _HONORIFICS | words("miss mister doctor professor nurse sir dame rev reverend rabbi pastor officer coach")
_RELATIONS = words(
    """wife husband spouse partner son daughter mother father mom mum dad sister brother aunt uncle cousin niece nephew
    grandma grandpa grandmother grandfather grandson granddaughter friend boyfriend girlfriend fiance fiancee roommate
    neighbor neighbour boss colleague coworker caregiver therapist patient pt baby"""
)
_GREETINGS = words("hi hey hello dear thanks bye regards sincerely cheers")
_PARTICLES = words("van von der den de del della di da dos du la le al el bin ibn ben mac mc o st ter ten")
_LAST_WORDS = _RELATIONS | _GREETINGS | TITLES | words("is name surname named me by m am im called s")
_INTRODUCTION = pattern(
    r"""(?: \b(?:my|his|her|their|your|patient'?s?|first|last|middle|full|maiden)\s(?:sur|nick)?name(?:\sis|'s|\swas|:)
          | \bsurname(?:\sis|:)? | \bgo(?:es)?\sby ) \s{1,3}\Z"""
)
_WEAK_INTRODUCTION = pattern(r"""(?: \b(?:named|calls?\sme) | (?:\A|\n)\W{0,3}name"?\s?: ) \s{0,3}"?\Z""")
_SELF = pattern(r"\b(?:i'?m|i\sam|this\sis)\s\Z")
_HUMAN_BEFORE = pattern(
    r"\b(?:(?:spoke|speak|talk\w*|met|meet\w*|married|dating)(?:\s(?:to|with))?|tell|told|ask(?:ed)?|remind|thank)\s\Z"
)
_HUMAN_AFTER = pattern(
    r"""\s(?: lives?|lived|said|says|told|asked|called|thinks|feels|loves|likes|wants|takes|died|was\sborn|is\sallergic
            | has\s(?:asthma|diabetes|cancer|an?\sappointment) | is\s(?:my|his|her|our)\s(?!home|fav) | is\s\d\d )\b
      | 's\s(?:wife|husband|son|daughter|mother|father|mom|dad|kids?|birthday|address|doctor)\b
      | ,\s(?:an?\s|aged?\s)?\d\d[\s-]?y"""
)
_INITIAL_ENDS = pattern(r"\.?(?:[,;:?)]|'s|\s*\Z)|\.\s|\s(?![a-z]{0,2}\d)")
_DOT_IS_THE_INITIALS = pattern(r"\.(?:[,;:?)']|(?-i:\s[a-z(]))")


def introduced(reading: Reading) -> Iterator[Finding]:
    for index, word in reading:
        if reading.lower(index - 1) in _LAST_WORDS and word.text.isalpha() and _is_introduced(reading, index):
            yield whole_name(reading, index, index, SHAPED)
        elif not word.text.isascii() and _is_foreign_name(reading, index):
            yield whole_name(reading, index, index, GUESSED)


def repeated(reading: Reading, found: Sequence[Finding]) -> Iterator[Finding]:
    """A name that was found once goes everywhere in the text."""
    spans = (reading.text[each.start : each.end] for each in found if each.entity_type == "PERSON")
    names = {name for span in spans for name in span.replace(",", " ").split() if len(name) > 2}
    for index, word in reading if names else ():
        if word.text not in names or word.is_ordinary or names_a_thing(reading, index, index):
            continue
        if word.verdict.rare or reading.stands_out(index):
            yield whole_name(reading, index, index, GUESSED)


def acts_like_a_person(reading: Reading, first: int, last: int) -> bool:
    return bool(
        reading.lower(first - 1) in _RELATIONS
        or _HUMAN_BEFORE.search(reading.before(first))
        or _HUMAN_AFTER.match(reading.after(last))
    ) and not reading.is_acronym(first)


def whole_name(reading: Reading, first: int, last: int, score: float) -> Finding:
    """The name with its initials, particles and any further part that the model missed."""
    for _ in range(4):
        if reading.continues(last + 1) and _is_part_of_name(reading, last + 1):
            last += 1
    while reading.continues(first) and last - first < 8 and _leads_a_name(reading, first - 1):
        first -= 1
    end = reading.words[last].end
    if len(reading.lower(last)) == 1 and _DOT_IS_THE_INITIALS.match(reading.text, end):
        end += 1
    return Finding("PERSON", reading.words[first].start, end, score)


def _is_introduced(reading: Reading, index: int) -> bool:
    word, cue = reading.words[index], reading.words[index - 1]
    before = reading.before(index)
    if word.lower in TITLES or (word.lower in GRAMMAR and len(word.text) > 1):
        return False
    if cue.lower in _HONORIFICS and word.gap in (" ", ". ", "."):
        return _follows_an_honorific(reading, index)
    if cue.lower in TITLES and cue.capitalised and word.gap == " " and word.verdict.person > 0.8 and not word.is_term:
        return True
    if _INTRODUCTION.search(before):
        return word.lower not in GRAMMAR and (reading.stands_out(index) or not is_everyday(word.lower))
    if not reading.could_be_name(index) or reading.is_acronym(index) or names_a_thing(reading, index, index):
        return False
    if _WEAK_INTRODUCTION.search(before):
        return not is_everyday(word.lower) and (word.named or word.capitalised or not word.text.isascii())
    if word.gap not in (" ", ", ", ": ") or not (word.named or word.capitalised) or is_everyday(word.lower):
        return False
    if _SELF.search(before):
        return word.verdict.rare and word.named
    is_cue = cue.lower in _RELATIONS or cue.lower in _GREETINGS or cue.lower in TITLES
    return is_cue and (word.named or word.lower not in REGIONS)


def _follows_an_honorific(reading: Reading, index: int) -> bool:
    word, title = reading.words[index], reading.words[index - 1]
    # MS and MR are diagnoses too.
    if reading.is_acronym(index - 1) and title.lower in ("ms", "mr"):
        return word.verdict.person > 0.5
    is_a_unit = title.text in ("ms", "MS") and reading.lower(index - 2).isdigit()
    if is_a_unit or reading.phrase(index - 1, index) in PRODUCTS:
        return False
    if len(word.text) == 1:
        return (word.capitalised and word.text != "I") or reading.after(index, 1) == "."
    if (title.text.istitle() and word.capitalised) or word.verdict.person > 0.8:
        return True
    if title.lower == "ms" or "." not in word.gap:
        return reading.could_be_name(index) or (title.lower in ("mr", "mrs") and not word.is_ordinary)
    return not word.is_ordinary


def _is_part_of_name(reading: Reading, index: int) -> bool:
    word = reading.words[index]
    if len(word.text) == 1:
        if not word.text.isalpha() or word.gap == "'":
            return False
        if reading.continues(index + 1) and reading.words[index + 1].verdict.person > 0.5:
            return True
        if word.lower in "aiuw" and word.text not in "AUW":
            return reading.after(index, 1) in (".", ",")
        return bool(_INITIAL_ENDS.match(reading.text, word.end))
    if word.lower in _PARTICLES and reading.continues(index + 1) and reading.could_be_name(index + 1):
        return True
    if len(reading.lower(index - 1)) == 1 and word.gap == " " and not word.is_ordinary:
        return not word.lower.endswith(("ed", "ing"))  # The surname after a middle initial.
    if ("." in word.gap and not word.named) or word.is_ordinary or word.lower in TITLES or reading.is_acronym(index):
        return False
    return reading.could_be_name(index) and (word.named or word.capitalised or not word.text.isascii())


def _leads_a_name(reading: Reading, index: int) -> bool:
    word = reading.words[index]
    if len(word.text) == 1:
        return word.gap != "/" and word.text.isupper() and word.text != "I" and reading.after(index, 1) in ".'"
    is_a_verb = not reading.stands_out(index) and word.lower.endswith(("ed", "ing", "s"))
    return word.verdict.rare and word.text.istitle() and not (word.is_ordinary or word.lower in TITLES or is_a_verb)


def _is_foreign_name(reading: Reading, index: int) -> bool:
    """A capitalised Greek or Cyrillic word in an English sentence."""
    nearby = reading.words[max(0, index - 4) : index + 5]
    english = any(word.lower in GRAMMAR and len(word.text) > 1 for word in nearby)
    foreign_prose = any(word.text.islower() and not word.text.isascii() for word in nearby)
    return reading.words[index].text.istitle() and len(reading.lower(index)) > 2 and english and not foreign_prose
