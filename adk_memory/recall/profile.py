"""What stays true of a user. It is worked out from their memories at each read, so nothing has to keep it in step."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from adk_memory.backends.keywords import STOP_WORDS, clauses, split_words, stem, suffixes, without_placeholders
from adk_memory.backends.vector.index import Index
from adk_memory.backends.vector.traits import STANDING, Traits, frame_words, scores
from adk_memory.context.text import shorten
from adk_memory.recall.discretion import SENSITIVE
from adk_memory.recall.signals import Rows

PINNED = "pinned"
ENTRY_CHARACTERS = 200

_POSSIBLE, _LIKELY, _SURE = 0.25, 0.5, 0.85
_PRIVATE = 0.75
_MOST_CANDIDATES = 200
_MOST_ENTRIES = 60
_ONE_AT_A_TIME = ("diet", "style", "work", "identity", "preference")
"""Subjects in which a retraction that names nothing known is taken to mean the last statement."""
_LINE_CHARACTERS = 25  # The number and the date.


@dataclass(frozen=True)
class _Statement:
    row: int
    subject: str
    chance: float
    at: tuple[float, int]
    items: frozenset[str]
    """The words that say what it is about: "latex", and not "allergic"."""
    is_list: bool
    is_change: bool
    is_retraction: bool


def choose(
    index: Index, eligible: Rows, confided: Rows, in_view: Rows, pins: Mapping[str, bool], room: int
) -> dict[int, str]:
    """The rows of the profile with their subjects, the most needed first."""
    pinned = [
        row for id, is_in in pins.items() if is_in and (row := index.row_of.get(id)) is not None and eligible[row]
    ]
    chosen = dict.fromkeys(sorted(pinned, key=lambda row: index.rows["created_at"][row]), PINNED)
    standing = _still_true(_statements(index, eligible, confided), in_view)
    standing = [each for each in standing if not in_view[each.row] and index.records[each.row].id not in pins]
    room -= sum(_size(index, row) for row in chosen)
    taken = []
    for each in _by_need(standing)[:_MOST_ENTRIES]:
        if (size := _size(index, each.row)) <= room:
            room -= size
            taken.append(each)
    return chosen | {e.row: e.subject for e in sorted(taken, key=lambda e: (STANDING.index(e.subject), e.at))}


def standing_part(text: str) -> str:
    """The text without the sentences that are about others or sensitive, and if it is long, without the chatter."""
    if len(parts := clauses(text)) > 1:
        traits = Traits.of(scores("statement", parts, None))
        chance = traits.about(*STANDING)
        is_kept = (traits.about("other") < _LIKELY) & (traits.sensitive < SENSITIVE)
        is_kept &= ~(np.char.endswith(parts, "?") & (chance < _LIKELY))
        by_chance = np.argsort(-chance, kind="stable")
        is_kept[by_chance] &= np.cumsum((np.char.str_len(parts) * is_kept)[by_chance]) <= ENTRY_CHARACTERS
        is_kept[by_chance[0]] = True
        text = text if is_kept.all() else " […] ".join(np.array(parts)[is_kept])
    return shorten(text, 2 * ENTRY_CHARACTERS)


def _statements(index: Index, eligible: Rows, confided: Rows) -> list[_Statement]:
    """The user's standing facts, and all that may have changed one."""
    whole, clause = index.traits, index.buried
    is_buried = (clause.about(*STANDING) > _SURE) & (clause.about(*STANDING) > whole.about(*STANDING))
    subjects = np.where(is_buried[:, None], clause.subjects, whole.subjects)[:, : len(STANDING)]
    chance = subjects.sum(axis=1) * np.where(is_buried, _SURE, 1)
    is_own = eligible & (~index.rows["by_model"] | (index.rows["position"] < 0))
    is_own &= (whole.about("other") < _LIKELY) | is_buried
    for fact, sources in index.derived.items():  # A fact speaks for its sources, and was chosen to last.
        if is_own[fact] or not eligible[fact]:  # One that is mistaken for another person's must not silence them.
            chance[fact], is_own[sources] = max(chance[fact], _SURE), False
    is_secret = (whole.sensitive > np.where(confided, SENSITIVE, _PRIVATE)) | (confided & (chance < _SURE))
    is_change = whole.change > _LIKELY
    rows = np.flatnonzero(is_own & ~is_secret & ((chance > _LIKELY) | is_change))
    rows = rows[np.lexsort((-index.rows["created_at"][rows], -np.round(chance[rows], 1)))]
    return [
        _Statement(
            int(row),
            STANDING[subjects[row].argmax()],
            float(chance[row]),
            (index.rows["created_at"][row], index.rows["position"][row]),
            *_items(index.records[row].text),
            is_change=bool(is_change[row]),
            is_retraction=bool(whole.retraction[row] > _LIKELY),
        )
        for row in rows[:_MOST_CANDIDATES]
    ]


def _still_true(statements: Sequence[_Statement], in_view: Rows) -> list[_Statement]:
    """Goes through them in order. Where it is not plain that one replaces another, both stay, with their dates."""
    held: list[_Statement] = []
    for new in sorted(statements, key=lambda each: each.at):
        if in_view[new.row] and not new.is_change:  # Saying it again must not change the profile in mid-conversation.
            continue
        alike = [old for old in held if old.subject == new.subject]
        named = [old for old in held if old.items & new.items] if new.is_change or new.is_retraction else []
        if (
            new.is_retraction
            and not named
            and new.chance > _LIKELY
            and (new.subject in _ONE_AT_A_TIME or not new.items)
        ):
            named = alike[-1:] if len(alike) == 1 else []
        gone = [old for old in named if not old.is_list and (new.is_retraction or old.items <= new.items)]
        gone += [old for old in alike if old.items and old.items <= new.items and new.chance > _LIKELY]
        held = [old for old in held if old not in gone]
        amends = [old for old in named if old not in gone and (new.is_retraction or old.subject == new.subject)]
        amends = amends if new.is_retraction or new.chance > _POSSIBLE else []
        # "Down to 30" names nothing, but without it the profile would show a dose that no longer holds.
        is_doubtful_change = new.is_change and new.chance > _POSSIBLE and new.subject == "medicine"
        amends += alike[-1:] if is_doubtful_change and not (amends or gone) else []
        if amends:
            held.append(replace(new, subject=amends[0].subject, chance=max(old.chance for old in amends) + 0.01))
        elif new.is_retraction:
            held += [new] if new.chance > _LIKELY and not gone and alike else []
        elif new.chance > _LIKELY or gone:
            held.append(new)
    return held


def _by_need(statements: Sequence[_Statement]) -> list[_Statement]:
    """The surest first, but each further one of a subject counts for less, so that all subjects find room."""
    need: dict[_Statement, float] = {}
    for rank, subject in enumerate(STANDING):
        own = sorted((e for e in statements if e.subject == subject), key=lambda e: (e.chance, e.at), reverse=True)
        fading = 0.02 if subject == "allergy" else 0.1
        need |= {each: each.chance - 0.02 * rank - fading * place for place, each in enumerate(own)}
    return sorted(need, key=lambda each: -need[each])


def _size(index: Index, row: int) -> int:
    return min(len(index.records[row].text), ENTRY_CHARACTERS) + _LINE_CHARACTERS


def _items(text: str) -> tuple[frozenset[str], bool]:
    words = split_words(without_placeholders(text))
    stems = {stem(word) for word in words if word not in STOP_WORDS and len(word) > 2 and word.isalpha()}
    items = frozenset(stems - frame_words()).union(suffixes(text))
    return items, len(items) > 1 and (len(clauses(text)) > 1 or "," in text or "and" in words)
