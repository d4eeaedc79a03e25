"""Whole street addresses. One telling part is found first, and the address is grown outwards from it."""

from bisect import bisect_left
from collections.abc import Iterator

from adk_memory.privacy.findings import Finding
from adk_memory.privacy.recognizers import postal, streets
from adk_memory.privacy.recognizers.places import state_at
from adk_memory.privacy.recognizers.reading import Reading
from adk_memory.privacy.recognizers.rules import CHECKED, words
from adk_memory.privacy.recognizers.streets import PARTICLES, STREET_WORDS, is_adjacent, is_number, is_proper
from adk_memory.privacy.vocabulary import GRAMMAR, REGIONS, is_everyday

_LONGEST_ADDRESS = 24
_UNITS = words("apt apartment suite ste unit flat floor fl bldg building room rm box lot")
_PARTS = STREET_WORDS | words("city new po p o")


def find(reading: Reading) -> Iterator[Finding]:
    starts = [word.start for word in reading.words]
    anchors = list(streets.anchors(reading))
    for found in postal.find(reading.text):
        yield found
        anchors.append((bisect_left(starts, found.start), bisect_left(starts, found.end) - 1))
    reached = -1
    for first, last in sorted(anchors):
        if last > reached:
            reached = _last_word(reading, last)
            yield reading.finding("ADDRESS", _first_word(reading, first), reached, CHECKED)


def _last_word(reading: Reading, last: int) -> int:
    limit = last + _LONGEST_ADDRESS
    while last < limit and is_adjacent(reading, last + 1) and not _opens_a_sentence(reading, last + 1):
        if _belongs(reading, last + 1):
            last += 1
        elif _links_two_parts(reading, last + 1):
            last += 2
        else:
            break
    return last


def _first_word(reading: Reading, first: int) -> int:
    """Leftwards an address stays on its line, and takes in a person's name only to reach a number."""
    for index in range(first - 1, max(first - 8, -1), -1):
        word, gap = reading.words[index], reading.words[index + 1].gap
        is_person = word.verdict.person > 0.5
        if not is_adjacent(reading, index + 1) or "\n" in gap or ("," in gap and is_person):
            break
        if not _belongs(reading, index) and word.lower not in PARTICLES - {"on"}:
            break
        if is_number(reading, index) or (first == index + 1 and not is_person and not is_everyday(word.lower)):
            first = index
    return first


def _belongs(reading: Reading, index: int) -> bool:
    word = reading.words[index]
    if reading.after(index, 1) == ":":
        return False
    if word.text[0].isdigit():
        return is_number(reading, index) or is_proper(reading, index)
    if word.lower in _UNITS:
        return any(map(str.isdigit, reading.lower(index + 1))) or len(reading.lower(index + 1)) == 1
    if word.lower in _PARTS:
        return word.gap != "'"
    if state_at(reading, index) or (len(word.text) == 2 and reading.is_acronym(index)):
        return True
    if word.lower in GRAMMAR:
        return False
    if word.named or word.lower in REGIONS or (reading.stands_out(index) and not word.is_term):
        return True
    unfamiliar = word.verdict.rare and not word.lower.endswith(("ed", "ing", "ly", "es"))
    return not word.is_ordinary and (word.capitalised or unfamiliar or len(word.text) <= 3)


def _links_two_parts(reading: Reading, index: int) -> bool:
    """A particle before a name, an abbreviation before a number, or a state such as "oh" before its ZIP code."""
    if not reading.continues(index + 1):
        return False
    if reading.lower(index) in PARTICLES:
        return reading.words[index + 1].named
    if len(reading.lower(index)) == 1 and reading.after(index, 1) == ".":
        return is_number(reading, index + 1)
    return len(reading.lower(index)) == 2 and len(reading.lower(index + 1)) == 5 and is_number(reading, index + 1)


def _opens_a_sentence(reading: Reading, index: int) -> bool:
    """As in "... on Larch St. Marla is home"."""
    word = reading.words[index]
    return word.gap == ". " and reading.lower(index - 1) in STREET_WORDS and word.verdict.person > 0.8
