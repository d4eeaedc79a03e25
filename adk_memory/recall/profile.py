"""What holds now of a user and of the people around them, in their own words, the most needed first."""

from collections import Counter
from collections.abc import Callable, Sequence
from datetime import datetime

from adk_memory.recall.reader import CATEGORIES, VITAL
from adk_memory.recall.succession import Statement

PINNED = "pinned"

_LINE_CHARACTERS = 28  # The number, the date and the category.
_LIST_GAP = 10
_SHARE_OF_THE_REST = 0.6
"""What no safe answer needs does not fill the budget, as recall brings it when it matters."""


def current(statements: Sequence[Statement], now: datetime) -> list[Statement]:
    """Each once. That something is over is said only if it is unclear what."""
    holding = {each: None for each in statements if not each.ended_at(now)}
    return [
        each
        for each in holding
        if each.first not in holding
        if not each.clause.is_end or (not each.replaces and any(other in holding for other in each.doubts))
    ]


def lines(statements: Sequence[Statement]) -> list[list[Statement]]:
    """The items of one list stay together, for as long as they all hold."""
    grouped: list[list[Statement]] = []
    for each in statements:
        last = grouped[-1][-1] if grouped else None
        if last and _continues(each, last) and (each.subject, each.category) == (last.subject, last.category):
            grouped[-1].append(each)
        else:
            grouped.append([each])
    return grouped


def most_needed(candidates: Sequence[list[Statement]], room: int) -> list[list[Statement]]:
    """As many as fit, each subject's together. Beyond what is vital, the categories take turns with their newest."""
    need, seen = {}, Counter[tuple[bool, str]]()
    for line in reversed(candidates):
        first = line[0]
        is_own, rank = first.subject == "user" and not first.speaker, CATEGORIES.index(first.category)
        seen[is_own, first.category] += 1
        tier = 0 if is_own and rank <= len(VITAL) + 1 else 1 if first.category in VITAL else 2 if is_own else 3
        need[first] = tier, 0 if first.category in VITAL else seen[is_own, first.category], rank
    taken, used = [], 0
    for line in sorted(candidates, key=lambda line: need[line[0]]):
        used += len(wording(line)) + _LINE_CHARACTERS
        if used > room * (1 if need[line[0]][0] < 2 else _SHARE_OF_THE_REST):
            break
        taken.append(line)
    return sorted(taken, key=lambda line: _place(line[0]))


def wording(line: Sequence[Statement], spell: Callable[[Statement, str], str] = lambda _, text: text) -> str:
    """`spell` gives a part of a statement's turn as the reader may see it."""
    first, text = line[0], line[0].stored.entry.content
    (start, _), (_, end), stale = first.clause.span, line[-1].clause.span, first.clause.stale
    # A value that it replaced is not repeated.
    is_cut = stale and first.replaces and not first.clause.is_end and start <= stale[0] < stale[1] <= end
    said = spell(first, f"{text[start : stale[0]]}…{text[stale[1] : end]}" if stale and is_cut else text[start:end])
    return f"{spell(first.named_by, first.name)}: {said}" if first.named_by and first.name else said


def _continues(one: Statement, last: Statement) -> bool:
    is_next = one.stored is last.stored and one.clause.span[0] - last.clause.span[1] <= _LIST_GAP
    return is_next and not (
        one.named_by or one.clause.stale or last.text.endswith((".", "!")) or one.clause.days != last.clause.days
    )


def _place(first: Statement) -> tuple[object, ...]:
    return first.speaker or "", first.subject != "user", first.subject, CATEGORIES.index(first.category), first.order
