"""The names that the model proposes, less those that identify no one."""

from collections.abc import Iterator

from adk_memory.privacy.findings import Finding
from adk_memory.privacy.recognizers import people, places
from adk_memory.privacy.recognizers.eponyms import names_a_thing
from adk_memory.privacy.recognizers.reading import Reading
from adk_memory.privacy.recognizers.rules import pattern, words
from adk_memory.privacy.vocabulary import GRAMMAR, NAMESAKES, PRODUCTS, REGIONS, is_everyday

_LONGEST_NAME = 8
_SURE = 0.9
_FAMILIAR = REGIONS | NAMESAKES
_BUSINESS = words(
    """inc llc ltd corp corporation co company group gmbh plc bank airlines airways solutions systems technologies labs
    software services partners capital media tv news times weekly association society foundation union force agency
    department council committee fc united club band insurance shield cross motors foods studios press records"""
)
_SCHOOL = words("school elementary academy college university high middle church prison jail library")
_A_BUSINESS_FOLLOWS = pattern(
    r"""\b(?: (?:work\w*|job|intern\w*|employed|engineer|manager|shop\w*|ate|dinner|lunch)\s(?:at|for|by)
            | us(?:e[sd]?|ing)|tak(?:es?|ing)|prescribed|install\w*|play(?:s|ed|ing)?|watch\w*|driv(?:es?|ing)|bought
            | (?:switch|migrat|subscrib)\w+\sto|prefers?|learn\w*|tried|joined|on|in|an?|the|my|our|new ) \s\Z"""
)
_DOSE = pattern(
    r"\s(?:\d[\d.,/]*\s?(?:mg|mcg|ml|units?|iu)\b|(?:xr|er|xl|sr|tablets?|injections?|inhaler|dos(?:e|ing|age))\b)"
)


def find(reading: Reading) -> Iterator[Finding]:
    for first, last in _runs(reading):
        if reading.phrase(first, last) in PRODUCTS or names_a_thing(reading, first, last):
            continue
        for start, end in _without_other_words(reading, first, last):
            if (start, end) == (first, last) or not names_a_thing(reading, start, end):
                yield from _judge(reading, start, end)


def _runs(reading: Reading) -> Iterator[tuple[int, int]]:
    first = None
    for index, word in reading:
        if not word.named:
            continue
        first = index if first is None else first
        goes_on = reading.continues(index + 1) or (word.verdict.person < 0.5 and reading.after(index, 3) == "'s ")
        if (
            not (goes_on and reading.lower(index + 1) and reading.words[index + 1].named)
            or index - first >= _LONGEST_NAME
        ):
            yield first, index
            first = None


def _without_other_words(reading: Reading, first: int, last: int) -> Iterator[tuple[int, int]]:
    """The parts of a run that are left once titles, drugs and stray words are taken out."""
    start = first
    for index in range(first, last + 2):
        if index > last or _is_stray(reading, index, first, last):
            if start < index:
                yield start, index - 1
            start = index + 1


def _is_stray(reading: Reading, index: int, first: int, last: int) -> bool:
    word = reading.words[index]
    if len(word.text) == 1:
        return False
    if word.lower in people.TITLES:
        return index == first or word.verdict.person < _SURE
    # A surname can be a term too: Tom Ford, Alice Bayer.
    is_surname = index > first and word.verdict.person > _SURE and reading.words[index - 1].verdict.person > _SURE
    if word.is_term:
        return not (is_surname and not word.verdict.rare and not reading.is_acronym(index))
    if word.lower in GRAMMAR:
        return first == last or word.verdict.person < _SURE or word.lower == "and"
    is_edge = first < last and index in (first, last)
    return is_edge and is_everyday(word.lower) and 0.3 < word.verdict.person < _SURE and not reading.stands_out(index)


def _judge(reading: Reading, first: int, last: int) -> Iterator[Finding]:
    run = reading.words[first : last + 1]
    person, place, organization = (sum(word.verdict[kind] for word in run) / len(run) for kind in range(3))
    score = min(1.0, round(person + place + organization, 3))
    capitalised = any(reading.stands_out(index) for index in range(first, last + 1))

    if all(len(word.text) == 1 for word in run) and not (len(run) > 1 and max(person, place) > _SURE):
        return
    if all(is_everyday(word.lower) for word in run) and not (capitalised and max(person, place) > 0.7):
        return
    if (
        (score < 0.5 and not capitalised and not (person > 0.3 and run[0].verdict.rare))
        or _DOSE.match(reading.after(last), 0)
        and first == last
        and run[0].verdict.rare
        and person < _SURE
    ):
        return
    if person >= max(place, organization):
        yield people.whole_name(reading, first, last, score)
    elif places.is_region(reading, first, last):
        return
    elif place >= organization or any(word.lower in _SCHOOL for word in run):
        yield places.with_state(reading, "LOCATION", first, last, score)
    elif _may_be_a_person(reading, first, last, person + place):
        yield people.whole_name(reading, first, last, round(score / 2, 3))
    else:
        yield reading.finding("ORGANIZATION", first, last, score)


def _may_be_a_person(reading: Reading, first: int, last: int, other_chances: float) -> bool:
    """The model calls many unfamiliar names organisations, so it is believed only where the text agrees."""
    run = reading.words[first : last + 1]
    if any(word.lower in _BUSINESS or not word.text.isalpha() for word in run) or reading.lower(last + 1) in _BUSINESS:
        return False
    if people.acts_like_a_person(reading, first, last):
        return True
    if _A_BUSINESS_FOLLOWS.search(reading.before(first)) or reading.is_acronym(first):
        return False
    unfamiliar = [word for word in run if not is_everyday(word.lower) and word.lower not in _FAMILIAR]
    if len(run) > 1:
        return len(unfamiliar) > 1 or any(word.verdict.rare for word in unfamiliar)
    return bool(unfamiliar) and (other_chances > 0.3 or (run[0].verdict.rare and run[0].text.istitle()))
