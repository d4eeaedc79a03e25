"""Hospitals, clinics and other places of care. "The cardiology clinic" is a kind of place, and stays."""

from collections.abc import Iterator

from adk_memory.privacy.findings import Finding
from adk_memory.privacy.recognizers.eponyms import names_a_thing
from adk_memory.privacy.recognizers.places import is_nationwide, is_region, state_at, with_state
from adk_memory.privacy.recognizers.reading import Reading, Span
from adk_memory.privacy.recognizers.rules import CHECKED, before, pattern, words
from adk_memory.privacy.vocabulary import GRAMMAR, is_everyday, is_medical

_LONGEST_NAME = 7
_KINDS = words("hospital hospitals hosp clinic clinics infirmary hospice sanatorium polyclinic pharmacy")
# These are kinds of facility after a word of medicine: "cancer center", "nursing home", "assisted living".
_BUILDINGS = words("center centre ctr cntr institute home living group")
# These end a facility's name only where the words before them agree.
_ENDINGS = words(
    """health healthcare medical med general gen memorial regional methodist presbyterian baptist va rehab
    rehabilitation pediatrics orthopedics cardiology oncology dermatology dental medicine physicians er"""
)
_VAGUE_ENDINGS = _BUILDINGS | words("care practice associates children system manor")
_SITES = words("office branch facility campus location site")
_ANY_KIND = _KINDS | _ENDINGS | _VAGUE_ENDINGS | _SITES
# Ordinary words that facilities are named with.
_NAMING = words(
    """city county general central downtown uptown children women veteran veterans university community regional
    national north south east west northern southern eastern western good new state mountain river beach
    main street road"""
)
_DESCRIBING = words("family urgent primary senior assisted pain sleep emergency birth")
_LINKS = words("and of for")
_SAINTS = words("st saint mt mount")
_PREPOSITIONS = words("at to from in the our visited attended")

_CARE = pattern(
    r"""\b(?: seen|treated|admitted|admission|discharged|evaluated|diagnosed|hospitali[sz]ed|present(?:ed|ing)|referred
            | transferred|operated|examined|assessed|managed|followed|consult\w*|surgery|appointment|appt|patient|pt
            | care|treatment|chemo\w*|dialysis|scan|mri|biopsy|follow-?\s?up|check-?up|doctor|dr|(?:fe)?male|hx|therapy
            | \d\d?[\s-]?(?:year-old|y/?o) )\b"""
)
_ARRIVES = pattern(
    r"""(?: \bat | @ | \b(?:admitted|admission|referred|transferred|presented|presenting|taken|visit)\sto
          | \b(?:discharged|transferred|referred|records?|patient|pt)\sfrom | \b(?:visited|attended) )
        \s(?:the\s|our\s)?\Z"""
)
_EMPLOYED = pattern(r"\b(?:work\w*|job|employed|shop\w*|student|studying|dinner|lunch)\sat\s(?:the\s)?\Z")
_CITED = pattern(
    r"""\b(?: (?:guidelines?|recommendations?|stud(?:y|ies)|research|article|published)\s(?:from|by) | according\sto )
        \s(?:the\s)?\Z"""
)


def find(reading: Reading) -> Iterator[Finding]:
    for index, word in reading:
        spans = []
        if word.lower in _ANY_KIND:
            spans.append(_name_ending_at(reading, index))
        if word.lower in _SAINTS:
            spans.append(_saint(reading, index))
        if (word.named or word.capitalised) and (reading.lower(index - 1) in _PREPOSITIONS or "@" in word.gap):
            spans.append(_place_of_care(reading, index))
        for span in filter(None, spans):
            if not names_a_thing(reading, *span):
                yield _whole(reading, *span)


def is_cited(text: str, finding: Finding) -> bool:
    """Whether the place is named as a source of knowledge, not of someone's care."""
    return finding.entity_type == "FACILITY" and bool(_CITED.search(before(text, finding.start)))


def _joined(reading: Reading, index: int) -> bool:
    return reading.continues(index) or (
        0 < index < len(reading.words) and reading.words[index].gap.lower() in ("'s ", "' ", " & ")
    )


def _name_ending_at(reading: Reading, last: int) -> Span | None:
    first = last
    while last - first < _LONGEST_NAME and _joined(reading, first) and _fits_a_name(reading, first - 1, last):
        first -= 1
    while first < last and reading.lower(first) in _LINKS:
        first += 1
    if first < last and _is_a_name(reading, first, last):
        return first, last
    # The kind can come first: "Hospital for Sick Children".
    linked = reading.lower(last) in _KINDS and reading.lower(last + 1) in ("of", "for") and reading.lower(last + 2)
    titled = linked and reading.stands_out(last) and reading.stands_out(last + 2)
    return (
        (first, last) if titled or (linked and reading.words[last].named and _ends_a_title(reading, last + 2)) else None
    )


def _fits_a_name(reading: Reading, index: int, last: int) -> bool:
    word = reading.words[index]
    if word.lower in _LINKS:
        if index == 0 or reading.lower(index - 1) in _KINDS:
            return False
        previous = reading.words[index - 1]
        titled = reading.stands_out(index - 1) and reading.words[index + 1].capitalised
        if previous.lower in _ENDINGS and word.lower == "and":
            return False
        return (previous.named and word.named) or (titled and previous.verdict.person < 0.5)
    if word.lower in GRAMMAR or not word.text.isalpha():
        return False
    if reading.words[last].text.istitle():
        telling = reading.stands_out(index) or word.named or word.lower in _NAMING or not word.is_ordinary
        return word.capitalised and telling
    if word.named or word.lower in _NAMING or word.lower in _DESCRIBING or word.lower in _ANY_KIND:
        return True
    return is_medical(word.lower) or not (is_everyday(word.lower) or word.lower.endswith(("ed", "ing")))


def _is_a_name(reading: Reading, first: int, last: int) -> bool:
    """Whether the words before a kind of place single one out."""
    kind, name = reading.words[last], reading.words[first:last]
    proper = [word for word in name if not _is_generic(word.lower)]
    named = any(word.named for word in proper)
    distinctive = bool(proper) or any(word.lower in _NAMING for word in name)
    titled = kind.capitalised and name[0].capitalised and not reading.is_shouted(last)
    previous = reading.lower(first - 1)

    if kind.lower not in _KINDS and is_nationwide(reading, first, last) and previous != "at":
        return False
    if kind.lower in _SITES:
        return any(word.verdict.place > 0.5 for word in proper) and not is_region(reading, first, last - 1)
    described = is_medical(name[-1].lower) or name[-1].lower in _DESCRIBING
    if kind.lower in _KINDS or (kind.lower in _BUILDINGS and described):
        if named or (titled and "at" in (previous, reading.lower(first - 2))):
            return True
        return distinctive and previous not in ("a", "an", "any") and (titled or previous in _PREPOSITIONS)
    if kind.lower in _ENDINGS and named and (titled or kind.named):
        return titled or not all(word.verdict.person > 0.5 for word in proper)
    if not distinctive or not _ARRIVES.search(reading.before(first)):
        return False
    if not (titled or named) and (is_medical(reading.lower(last + 1)) or kind.lower == "medicine"):
        return False
    return kind.lower in _ENDINGS or _in_care(reading, first)


def _is_generic(word: str) -> bool:
    return is_everyday(word) or is_medical(word) or word in _ANY_KIND or word in _DESCRIBING


def _saint(reading: Reading, index: int) -> Span | None:
    """As in "St. Agnes's", with no word for the kind of place."""
    if not reading.continues(index + 1) or reading.words[index + 1].is_ordinary:
        return None
    possessive = reading.after(index + 1, 2).lower() == "'s" and reading.lower(index + 2) != "day"
    arrives = _ARRIVES.search(reading.before(index)) and _in_care(reading, index)
    return (index, index + 1) if possessive or arrives else None


def _place_of_care(reading: Reading, first: int) -> Span | None:
    """Any name after "seen at" or "admitted to"."""
    lead = reading.before(first)
    if not _ARRIVES.search(lead) or _EMPLOYED.search(lead) or not _in_care(reading, first):
        return None
    last = first - 1
    while last - first < _LONGEST_NAME and (last < first or _joined(reading, last + 1)):
        if not _is_proper(reading, last + 1):
            break
        last += 1
    name = reading.words[first : last + 1]
    if not name or is_region(reading, first, last):
        return None
    if all(word.is_ordinary for word in name) and (
        name[0].is_term or not (name[0].named and reading.stands_out(first))
    ):
        return None
    # "Visited Marla" is a person and "visited Lisbon" a city, but "at" makes any name a facility.
    is_at = "at" in (reading.lower(first - 1), reading.lower(first - 2)) or "@" in name[0].gap
    verdict = name[0].verdict
    is_known = verdict.person + verdict.place > 0.7 and reading.lower(first - 2) != "admitted"
    return (first, last) if is_at or not is_known else None


def _is_proper(reading: Reading, index: int) -> bool:
    word = reading.words[index]
    return word.text.isalpha() and word.lower not in GRAMMAR and (word.named or reading.stands_out(index))


def _in_care(reading: Reading, index: int) -> bool:
    return bool(_CARE.search(reading.before(index, 160)) or _CARE.search(reading.after(index, 80)))


def _whole(reading: Reading, first: int, last: int) -> Finding:
    """With what follows the kind: "Hospital Center", "Hospital of Avalon", "Clinic in Ohio"."""
    entity_type = "LOCATION" if reading.lower(last) in _SITES else "FACILITY"
    linked = False
    for _ in range(_LONGEST_NAME):
        following = reading.lower(last + 1)
        if not _joined(reading, last + 1):
            break
        if following in _KINDS or following in _SITES or (following in _ANY_KIND and _is_proper(reading, last + 1)):
            last += 1
        elif following in ("of", "for") and _ends_a_title(reading, last + 2):
            last, linked = last + 2, True
        elif linked and _ends_a_title(reading, last + 1):
            last += 1
        elif following == "in" and (state := state_at(reading, last + 2)) and not _ends_a_title(reading, state + 1):
            last = state
        else:
            break
    finding = with_state(reading, entity_type, first, last, CHECKED)
    possessive = reading.text[finding.end : finding.end + 2].lower() == "'s"
    return Finding(entity_type, finding.start, finding.end + 2 * possessive, CHECKED)


def _ends_a_title(reading: Reading, index: int) -> bool:
    if not _joined(reading, index) or not _is_proper(reading, index):
        return False
    word = reading.words[index]
    return word.verdict.place + word.verdict.organization > 0.5 and not reading.is_acronym(index)
