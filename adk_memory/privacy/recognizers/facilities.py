"""Hospitals, clinics and other places of care. "The cardiology clinic" is a kind of place, and stays."""

from collections.abc import Iterator

from adk_memory.privacy.findings import Finding
from adk_memory.privacy.recognizers.eponyms import names_a_thing
from adk_memory.privacy.recognizers.places import is_region, state_at, with_state
from adk_memory.privacy.recognizers.reading import Reading
from adk_memory.privacy.recognizers.rules import SHAPED, pattern, words
from adk_memory.privacy.vocabulary import GRAMMAR, PRODUCTS, is_everyday, is_medical

_LONGEST_NAME = 7
_KINDS = words("hospital hospitals hosp clinic clinics infirmary hospice sanatorium polyclinic pharmacy")
# These end a facility's name only after a proper name, or after "at".
_LOOSE_KINDS = words(
    """center centre ctr institute health healthcare medical med general gen memorial regional methodist presbyterian
    baptist va rehab rehabilitation care home living practice pediatrics orthopedics cardiology oncology dermatology
    dental medicine associates physicians er children system manor"""
)
_SITES = words("office branch facility campus location site")
# Ordinary words that facilities are named with.
_NAMING = words(
    """city county general central downtown uptown children women veterans university community regional national north
    south east west northern southern eastern western good new state mountain river beach"""
)
_DESCRIBING = words("family urgent primary senior assisted and of for pain sleep emergency birth")
_SAINTS = words("st saint mt mount")
_CARE = pattern(
    r"""\b(?: seen|treated|admitted|admission|discharged|evaluated|diagnosed|hospitali[sz]ed|presented|presenting|referred
            | transferred|operated|examined|assessed|managed|followed|consult\w*|surgery|appointment|appt|patient|pt|care
            | treatment|chemo\w*|dialysis|scan|mri|biopsy|follow-?\s?up|check-?up|doctor|dr|male|female|hx|therapy )\b"""
)
_ARRIVES = pattern(
    r"""(?: \bat | @ | \b(?:admitted|admission|referred|transferred|presented|presenting|taken|visit)\sto
          | \b(?:discharged|transferred|referred|records?|patient|pt)\sfrom | \b(?:visited|attended) )\s(?:the\s|our\s)?\Z"""
)
_EMPLOYED = pattern(r"\b(?:work\w*|job|employed|shop\w*|stud\w+|dinner|lunch)\sat\s(?:the\s)?\Z")
_CITED = pattern(
    r"\b(?:(?:guidelines?|recommendations?|stud(?:y|ies)|research|article)\s(?:from|by)|according\sto|published\sby)\s(?:the\s)?\Z"
)


def find(reading: Reading) -> Iterator[Finding]:
    for index, word in reading:
        if word.lower in _KINDS or word.lower in _LOOSE_KINDS or word.lower in _SITES:
            span = _name_ending_at(reading, index)
        elif word.lower in _SAINTS:
            span = _saint(reading, index)
        elif (
            (word.named or word.capitalised)
            and reading.lower(index - 1) in ("at", "to", "from", "the", "our", "visited", "attended")
            or "@" in word.gap
        ):
            span = _place_of_care(reading, index)
        else:
            continue
        if span and not names_a_thing(reading, *span):
            yield _whole(reading, *span)


def is_cited(text: str, finding: Finding) -> bool:
    """Whether the place is named as a source of knowledge, not of someone's care."""
    return bool(_CITED.search(text[max(0, finding.start - 40) : finding.start]))


def _joined(reading: Reading, index: int) -> bool:
    if not 0 < index < len(reading.words):
        return False
    return reading.continues(index) or reading.words[index].gap.lower() in ("'s ", "' ", " & ")


def _name_ending_at(reading: Reading, last: int) -> tuple[int, int] | None:
    first = last
    while last - first < _LONGEST_NAME and _joined(reading, first) and _fits_a_name(reading, first - 1, last):
        first -= 1
    while first < last and reading.lower(first) in ("and", "of", "for"):
        first += 1
    if first == last:
        return _named_after(reading, last)
    kind, name = reading.words[last], range(first, last)
    proper = [
        index for index in name if not reading.words[index].is_ordinary and reading.lower(index) not in _LOOSE_KINDS
    ]
    named = any(reading.words[index].named for index in proper)
    titled = kind.capitalised and reading.words[first].capitalised and not reading.is_shouted(last)
    arrives = bool(_ARRIVES.search(reading.before(first)))
    distinctive = bool(proper) or any(reading.lower(index) in _NAMING for index in name)
    indefinite = reading.lower(first - 1) in ("a", "an", "any", "another")

    if kind.lower in _SITES:
        found = any(reading.words[index].verdict.place > 0.5 for index in proper) and not is_region(
            reading, first, last - 1
        )
    elif kind.lower in _KINDS or (
        kind.lower in ("center", "centre", "ctr", "institute", "home") and is_medical(reading.lower(last - 1))
    ):
        introduced = reading.lower(first - 1) in ("at", "to", "from", "in", "visited", "the", "our")
        found = named or (distinctive and not indefinite and (introduced or titled))
        found = found or (titled and reading.stands_out(first) and reading.lower(first - 1) == "at")
    else:
        by_a_person = all(reading.words[index].verdict.person > 0.5 for index in proper) and not titled
        medical = is_medical(kind.lower) or kind.lower in ("general", "memorial", "methodist", "presbyterian", "va")
        found = (
            distinctive
            and arrives
            and (titled or named or reading.lower(first - 1) == "at")
            and (medical or _in_care(reading, first))
        )
        found = found or (medical and named and not by_a_person and (titled or kind.named))
    return (first, last) if found else None


def _fits_a_name(reading: Reading, index: int, last: int) -> bool:
    word = reading.words[index]
    if word.lower in ("and", "of", "for"):
        previous = reading.words[index - 1]
        paired = (
            previous.named and word.named or (reading.stands_out(index - 1) and reading.words[index + 1].capitalised)
        )
        return index > 0 and paired and previous.lower not in _KINDS and (word.named or previous.verdict.person < 0.5)
    if word.lower in GRAMMAR or not word.text.isalpha():
        return False
    if reading.words[last].text.istitle():
        return word.capitalised and (
            reading.stands_out(index) or word.named or word.lower in _NAMING or not word.is_ordinary
        )
    if word.named or word.lower in _NAMING or word.lower in _DESCRIBING or word.lower in _LOOSE_KINDS:
        return True
    return not is_everyday(word.lower) and not word.lower.endswith(("ed", "ing"))


def _named_after(reading: Reading, kind: int) -> tuple[int, int] | None:
    """ "Hospital for Special Surgery"."""
    linked = reading.lower(kind) in _KINDS and reading.lower(kind + 1) in ("of", "for") and reading.lower(kind + 2)
    return (kind, kind) if linked and reading.stands_out(kind) and reading.stands_out(kind + 2) else None


def _saint(reading: Reading, index: int) -> tuple[int, int] | None:
    """ "St. Agnes's", with no word for the kind of place."""
    if not reading.continues(index + 1) or reading.words[index + 1].is_ordinary:
        return None
    possessive = reading.after(index + 1, 2).lower() == "'s" and reading.lower(index + 2) != "day"
    return (
        (index, index + 1)
        if possessive or (_ARRIVES.search(reading.before(index)) and _in_care(reading, index))
        else None
    )


def _place_of_care(reading: Reading, first: int) -> tuple[int, int] | None:
    """Any name after "seen at" or "admitted to"."""
    before = reading.before(first)
    if not _ARRIVES.search(before) or _EMPLOYED.search(before) or not _in_care(reading, first):
        return None
    last = first - 1
    while (
        last - first < _LONGEST_NAME and (last < first or _joined(reading, last + 1)) and _is_proper(reading, last + 1)
    ):
        last += 1
    name = reading.words[first : last + 1]
    if all(word.is_ordinary or word.lower in PRODUCTS for word in name) or is_region(reading, first, last):
        return None
    # "Visited Marla" is a person and "visited Lisbon" a city; only "at" makes any name a facility.
    if "at" not in (reading.lower(first - 1), reading.lower(first - 2)) and name[0].verdict.organization < 0.3:
        return None
    return first, last


def _is_proper(reading: Reading, index: int) -> bool:
    word = reading.words[index]
    return word.text.isalpha() and word.lower not in GRAMMAR and (word.named or reading.stands_out(index))


def _in_care(reading: Reading, index: int) -> bool:
    return bool(_CARE.search(reading.before(index, 120)) or _CARE.search(reading.after(index, 80)))


def _whole(reading: Reading, first: int, last: int) -> Finding:
    """With what follows the kind: "Hospital Center", "Hospital of Avalon", "Clinic in Ohio"."""
    entity_type = "LOCATION" if reading.lower(last) in _SITES else "FACILITY"
    for _ in range(_LONGEST_NAME):
        following = reading.lower(last + 1)
        if not _joined(reading, last + 1):
            break
        if following in _KINDS or following in _SITES or (following in _LOOSE_KINDS and _is_proper(reading, last + 1)):
            last += 1
        elif following in ("of", "for") and _joined(reading, last + 2) and _ends_a_title(reading, last + 2):
            last += 2
            while _joined(reading, last + 1) and _ends_a_title(reading, last + 1) and last - first < 2 * _LONGEST_NAME:
                last += 1
        elif following == "in" and (state := state_at(reading, last + 2)) and not _joined_name(reading, state + 1):
            last = state
    finding = with_state(reading, entity_type, first, last, SHAPED)
    possessive = 2 * (reading.text[finding.end : finding.end + 2].lower() == "'s")
    return Finding(entity_type, finding.start, finding.end + possessive, SHAPED)


def _ends_a_title(reading: Reading, index: int) -> bool:
    verdict = reading.words[index].verdict
    return _is_proper(reading, index) and verdict.place + verdict.organization > 0.5


def _joined_name(reading: Reading, index: int) -> bool:
    return _joined(reading, index) and reading.words[index].named
