"""Which places are too large to identify anyone: states, countries and beyond."""

from adk_memory.privacy.findings import Finding
from adk_memory.privacy.recognizers.reading import Reading
from adk_memory.privacy.recognizers.rules import any_of, pattern, words
from adk_memory.privacy.vocabulary import GRAMMAR, REGIONS, STATES, is_medical

_COMPASS = words(
    """north south east west northern southern eastern western central northeast northwest southeast southwest upstate
    rural sub saharan ocean sea river valley gulf coast desert"""
)
_NATIONWIDE = words("american national international european british canadian royal world federal global")
# Cities too, so they go when they stand alone.
_STATES_AFTER_A_CITY = STATES | {"new york", "washington"}
_TRAILING_STATE = pattern(rf"(?:'s)? (?: (?:,\s|\sin\s|\s) {any_of(_STATES_AFTER_A_CITY)}\b )?")


def is_nationwide(reading: Reading, first: int, last: int) -> bool:
    """A body such as the American College of Surgeons."""
    run = reading.words[first : last + 1]
    return run[0].lower in _NATIONWIDE and all(word.verdict.organization > 0.5 or word.lower in GRAMMAR for word in run)


def is_region(reading: Reading, first: int, last: int) -> bool:
    names = [word.lower for word in reading.words[first : last + 1]]
    if reading.lower(last + 1) == "state" and " ".join(names) in _STATES_AFTER_A_CITY:
        return True
    bare = [name for name in names if name not in _COMPASS]
    return " ".join(names) in REGIONS or " ".join(bare) in REGIONS or all(name in REGIONS for name in bare)


def state_at(reading: Reading, index: int) -> int | None:
    """The last word of the state whose name or postal code starts at this index."""
    for last in (index + 2, index + 1, index):
        if last < len(reading.words) and reading.phrase(index, last) in _STATES_AFTER_A_CITY:
            return last if len(reading.lower(index)) > 2 or _is_a_postal_code(reading, index) else None
    return None


def with_state(reading: Reading, entity_type: str, first: int, last: int, score: float) -> Finding:
    """The place with the state that follows it, as in "Dayton, OH"."""
    if reading.lower(last + 1) and reading.words[last + 1].gap in (" ", ", "):
        last = state_at(reading, last + 1) or last
    return reading.finding(entity_type, first, last, score)


def past_state(text: str, end: int) -> int:
    """Where a place that ends at `end` would end with its possessive and its state."""
    match = _TRAILING_STATE.match(text, end)
    return match.end() if match else end


def _is_a_postal_code(reading: Reading, index: int) -> bool:
    """Many are words too: "in", "or", "tx", "ms"."""
    word, following = reading.words[index], reading.lower(index + 1)
    if word.lower == "id":
        return len(following) == 5 and word.gap == ", "
    if reading.is_acronym(index) or not (word.lower in GRAMMAR or is_medical(word.lower)):
        return True
    ends_a_phrase = reading.after(index, 1) in ",.?" or following.isdigit()
    return "," in word.gap and (ends_a_phrase or (word.lower not in GRAMMAR and following in GRAMMAR))
