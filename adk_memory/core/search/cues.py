"""What a memory's wording says about it, whatever the query."""

import re

from adk_memory.core.words import PAST_FORMS

_TIME_WORDS = frozenset(
    """yesterday today tonight tomorrow ago recently since just week weekend month year morning
    monday tuesday wednesday thursday friday saturday sunday""".split()  # noqa: SIM905
)
_SENTENCE = re.compile(r"[^.!?\n]*[.!?\n]?")
_WORD = re.compile(r"[a-z]+")
_WHAT_I_DID = re.compile(r"\b(?:i|we)(?:['’]ve)? ([a-z]+)(?: ([a-z]+))?")
_CHANGE_WORDS = frozenset(
    """now anymore instead longer changed switched swapped moved replaced updated upgraded stopped quit cancelled
    canceled rescheduled raised increased lowered reduced decreased actually correction""".split()  # noqa: SIM905
)


def tells_of_change(words: set[str]) -> bool:
    return not _CHANGE_WORDS.isdisjoint(words)


def cues_of(text: str) -> tuple[float, bool, bool]:
    """How much of the text is questions, whether it says when, and whether the speaker tells what they did."""
    lower = text.lower()
    asking = sum(len(each) for each in _SENTENCE.findall(text) if each.endswith("?")) / len(text) if "?" in text else 0
    dated = "[DATE" in text or not _TIME_WORDS.isdisjoint(_WORD.findall(lower))
    personal = any(word.endswith("ed") or word in PAST_FORMS for words in _WHAT_I_DID.findall(lower) for word in words)
    return asking, dated, personal
