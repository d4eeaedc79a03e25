"""The names that the model proposes, less those that identify no one."""

from collections.abc import Iterator

from adk_memory.privacy.findings import Finding
from adk_memory.privacy.recognizers import people, places
from adk_memory.privacy.recognizers.eponyms import names_a_thing
from adk_memory.privacy.recognizers.reading import Reading, Span
from adk_memory.privacy.recognizers.rules import SHAPED, pattern, words
from adk_memory.privacy.vocabulary import GRAMMAR, NAMESAKES, PRODUCTS, REGIONS, is_everyday

_LONGEST_NAME = 8
_SURE = 0.9
_FAMILIAR = REGIONS | NAMESAKES
_LEGAL_FORMS = words("inc llc ltd corp corporation gmbh plc")
_BUSINESSES = words(
    """co company group bank airlines airways solutions systems technologies software services partners capital media tv
    news times weekly association society foundation union force agency department council committee fc united club
    insurance shield cross motors foods studios press journal network organization administration"""
)
_SCHOOLS = words("school elementary academy college university church prison jail library")
_A_BUSINESS_FOLLOWS = pattern(
    r"""\b(?: (?:work\w*|job|intern\w*|employed|engineer|manager|shop\w*|ate|dinner|lunch)\s(?:at|for|by)
            | us(?:e[sd]?|ing)|tak(?:es?|ing)|prescribed|install\w*|play(?:s|ed|ing)?|watch\w*|driv(?:es?|ing)|bought
            | (?:switch|migrat|subscrib)\w+\sto|prefers?|learn\w*|tried|joined|on|in|an?|the|my|our|new ) \s\Z"""
)
_A_DRUG_FOLLOWS = pattern(
    r"\b(?:(?:effects?|dos(?:e|es|age|ing)|efficacy)\s(?:of|for)|treated\swith|(?:started|currently)\son|allergic\sto)\s\Z"
)
_DOSE = pattern(r"\s(?:\d[\d.,/]*\s?(?:mg|mcg|ml|units?|iu)\b|(?:xr|xl|tablets?|injections?|inhaler|infusions?)\b)")


def find(reading: Reading) -> Iterator[Finding]:
    for first, last in _runs(reading):
        if _is_a_thing(reading, first, last):
            continue
        if places.is_nationwide(reading, first, last):
            yield reading.finding("ORGANIZATION", first, last, SHAPED)
            continue
        for span in _without_stray_words(reading, first, last):
            if (span == (first, last) or not _is_a_thing(reading, *span)) and (finding := _judge(reading, *span)):
                yield finding


def _is_a_thing(reading: Reading, first: int, last: int) -> bool:
    return reading.phrase(first, last) in PRODUCTS or names_a_thing(reading, first, last)


def _runs(reading: Reading) -> Iterator[Span]:
    """The first and last index of each row of words that the model takes for a name."""
    first = None
    for index, word in reading:
        if not word.named:
            continue
        first = index if first is None else first
        joined = reading.continues(index + 1) or (word.verdict.person < 0.5 and reading.after(index, 3) == "'s ")
        if (
            not (joined and reading.lower(index + 1) and reading.words[index + 1].named)
            or index - first >= _LONGEST_NAME
        ):
            yield first, index
            first = None


def _without_stray_words(reading: Reading, first: int, last: int) -> Iterator[Span]:
    """The parts of a run that are left once titles, drugs and everyday words at its edges are taken out."""
    start = first
    for index in range(first, last + 2):
        if index > last or _is_stray(reading, index, first, last):
            if start < index:
                yield start, index - 1
            start = index + 1


def _is_stray(reading: Reading, index: int, first: int, last: int) -> bool:
    word = reading.words[index]
    if len(word.text) == 1:
        return word.gap == "/"
    if word.lower in people.TITLES:
        return index == first or word.verdict.person < _SURE
    if word.is_term:
        # A surname can be a term too: Alice Bayer.
        is_surname = index > first and min(word.verdict.person, reading.words[index - 1].verdict.person) > _SURE
        return not is_surname or word.verdict.rare or reading.is_acronym(index)
    if word.text in ("will", "may") and index == last and is_everyday(reading.lower(index + 1)):
        return reading.lower(index + 1) in ("be", "have", "not") or reading.lower(index + 1) not in GRAMMAR
    if word.lower in GRAMMAR:
        return first == last or word.verdict.person < _SURE or word.lower == "and"
    if first == last or index not in (first, last) or not is_everyday(word.lower) or reading.stands_out(index):
        return False
    is_the_odd_one = not word.capitalised and reading.words[first + last - index].capitalised
    return 0.3 < word.verdict.person < _SURE or word.gap == ". " or is_the_odd_one


def _judge(reading: Reading, first: int, last: int) -> Finding | None:
    run = reading.words[first : last + 1]
    person, place, organization = (sum(word.verdict[kind] for word in run) / len(run) for kind in range(3))
    score = round(SHAPED * min(1.0, person + place + organization), 3)
    if not _is_believable(reading, first, last, person, place, organization):
        return None
    if person >= max(place, organization):
        return people.whole_name(reading, first, last, score)
    if places.is_region(reading, first, last):
        # Georgia, Jordan and Chad are people too.
        is_person = first == last and people.acts_like_a_person(reading, first, last)
        return people.whole_name(reading, first, last, score) if is_person else None
    if place >= organization or any(word.lower in _SCHOOLS for word in run):
        return places.with_state(reading, "LOCATION", first, last, score)
    if _may_be_a_person(reading, first, last, person + place):
        return people.whole_name(reading, first, last, score / 2)
    return reading.finding("ORGANIZATION", first, last, score)


def _is_believable(reading: Reading, first: int, last: int, person: float, place: float, organization: float) -> bool:
    run = reading.words[first : last + 1]
    capitalised = any(map(reading.stands_out, range(first, last + 1)))
    if all(len(word.text) == 1 for word in run):
        return len(run) > 1 and max(person, place) > _SURE
    if all(is_everyday(word.lower) for word in run):
        return (capitalised and max(person, place) > 0.7) or (len(run) > 1 and person > _SURE)
    if first == last and run[0].verdict.rare and _is_taken_as_a_drug(reading, first):
        return False
    return capitalised or person + place + organization >= 0.5 or (person > 0.3 and run[0].verdict.rare)


def _is_taken_as_a_drug(reading: Reading, index: int) -> bool:
    """A brand that is not in the vocabulary. "Gave Marla 20 mg" has the same shape, but there the model is sure."""
    if _A_DRUG_FOLLOWS.search(reading.before(index)):
        return reading.after(index, 2) != "'s"
    listed_with_another = (
        reading.lower(index - 1) in ("and", "or", "vs") and index > 1 and reading.words[index - 2].is_term
    )
    if listed_with_another and reading.words[index].verdict.person < _SURE:
        return not people.acts_like_a_person(reading, index, index)
    return bool(_DOSE.match(reading.after(index))) and reading.words[index].verdict.person < _SURE


def _may_be_a_person(reading: Reading, first: int, last: int, other_chances: float) -> bool:
    """The model calls many unfamiliar names organisations, so it is believed only where the text agrees."""
    run = reading.words[first : last + 1]
    if not all(word.text.isalpha() for word in run) or reading.lower(last + 1) in _LEGAL_FORMS:
        return False
    if any(word.lower in _BUSINESSES or word.lower in _LEGAL_FORMS for word in run):
        return False
    if people.acts_like_a_person(reading, first, last):
        return True
    if _A_BUSINESS_FOLLOWS.search(reading.before(first)) or reading.is_acronym(first):
        return False
    unfamiliar = [word for word in run if not is_everyday(word.lower) and word.lower not in _FAMILIAR]
    if len(run) > 1:
        return len(unfamiliar) > 1 or any(word.verdict.rare for word in unfamiliar)
    return bool(unfamiliar) and (other_chances > 0.3 or (run[0].verdict.rare and run[0].text.istitle()))
