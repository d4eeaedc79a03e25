"""Which memories bear on a conversation, as exchanges."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, islice, zip_longest

import numpy as np

from adk_memory.backends.keywords import sentences, telling_stems
from adk_memory.backends.vector.index import Index
from adk_memory.context.text import shorten
from adk_memory.recall.query import Query, intents
from adk_memory.recall.ranking import Rows, Scored, best_of, rank, score
from adk_memory.recall.request import Request

_RECAP = 0.4
_RECAP_CONVERSATIONS = 3
_RECAP_EXCHANGES = 8
_SHORT_REPLY = 160
_SHORT_ANSWER = 60
_STOCK = 3
_WITH_REPLY = 3
"""Further down, a reply takes room only if it matched."""


@dataclass
class Pick:
    """The rows of one exchange."""

    row: int
    asked: int | None = None
    reply: int | None = None


def best_exchanges(index: Index, scored: Scored, allowed: Rows, limit: int) -> list[Pick]:
    matched = rank(index, scored, np.zeros_like(allowed), 2 * limit)
    picks = as_exchanges(index, matched, allowed)[:limit]
    for pick in picks[_WITH_REPLY:]:
        pick.reply = pick.reply if pick.reply in matched[:limit] or pick.row not in matched[:limit] else None
    return picks


def choose(index: Index, queries: Sequence[Query], allowed: Rows, request: Request) -> tuple[list[Pick], Scored]:
    """The exchanges, the best first, and the scores behind them."""
    query, limit = queries[0], request.limit
    scored = best_of([score(index, each, allowed, is_keen=True) for each in queries])
    picks = best_exchanges(index, scored, allowed, limit)
    # An opening message that leans on what went before means the last conversation.
    if max(each.intents["recap"] + each.intents["follow"] * (len(request.talk) == 1) for each in queries) > _RECAP:
        told = recap(index, query, allowed & ~index.in_session(request.session_id))
        others = [pick for pick in picks if pick.row not in {each.row for each in told}]
        picks = (told + [pick for pick in others if scored.holders[:, pick.row].any()])[:limit]
    return picks, scored


def wants_order(query: Query) -> bool:
    return bool(query.periods) or query.intents["order"] + query.intents["recap"] > _RECAP


def recap(index: Index, query: Query, allowed: Rows) -> list[Pick]:
    """The conversations of the period that the query names, or else the last one that had any substance."""
    times = index.rows["created_at"]
    turns = np.flatnonzero(
        allowed & (index.rows["position"] >= 0) & ((index.rows["length"] > 2) | ~index.rows["by_model"])
    )
    in_period = np.zeros(len(turns), bool)
    for start, end in query.periods:
        in_period |= (start <= times[turns]) & (times[turns] < end)
    wanted = _RECAP_CONVERSATIONS if in_period.any() else 1
    newest_first = turns[in_period] if in_period.any() else turns
    newest_first = newest_first[np.argsort(-times[newest_first], kind="stable")]
    talks = (
        newest_first[index.conversation[newest_first] == n] for n in dict.fromkeys(index.conversation[newest_first])
    )
    found = list(islice((rows for rows in talks if _has_substance(index, rows)), wanted))
    picks = [_ends(as_exchanges(index, rows[np.argsort(index.turn[rows])].tolist(), allowed)) for rows in found]
    return [pick for pick in chain.from_iterable(zip_longest(*picks)) if pick][:_RECAP_EXCHANGES]


def as_exchanges(index: Index, rows: Iterable[int], allowed: Rows) -> list[Pick]:
    """A reply goes with the user's turn that drew it, and a bare answer with its question."""
    by_model, picks = index.rows["by_model"], dict[int, Pick]()
    for row in rows:
        before = int(index.before[row])
        if by_model[row] and _is_shown(index, before, allowed) and not by_model[before]:
            pick = picks.setdefault(before, exchange_at(index, before, allowed))
            pick.reply = row if pick.reply is None or index.rows["is_head"][pick.reply] else pick.reply
        else:
            picks.setdefault(row, exchange_at(index, row, allowed))
    return list(picks.values())


def exchange_at(index: Index, row: int, allowed: Rows) -> Pick:
    rows, before, after = index.rows, int(index.before[row]), int(index.after[row])
    if rows["by_model"][row]:
        return Pick(row)
    is_bare = index.is_answer[row] and rows["characters"][row] <= _SHORT_ANSWER and allowed[before]
    has_reply = _is_shown(index, after, allowed) and rows["by_model"][after] and _adds_in_short(index, after)
    return Pick(row, before if is_bare else None, after if has_reply else None)


def _adds_in_short(index: Index, row: int) -> bool:
    """It is neither a bare question nor a stock phrase."""
    rows, text = index.rows, index.records[row].text
    tells = rows["characters"][row] <= _SHORT_REPLY and not all(each.endswith("?") for each in sentences(text))
    return bool(tells and (rows["wording"] == rows["wording"][row]).sum() < _STOCK)


def _is_shown(index: Index, row: int, allowed: Rows) -> bool:
    return row >= 0 and bool(allowed[row]) and (index.rows["length"][row] > 2 or not index.rows["by_model"][row])


def _has_substance(index: Index, rows: Iterable[int]) -> bool:
    """One that only asked for a recap has none."""
    said = (index.records[row].text for row in rows if not index.rows["by_model"][row])
    return any(intents(text)["recap"] < 0.5 for text in said)


def _ends(picks: list[Pick]) -> list[Pick]:
    """How a long conversation began, and where it got to."""
    return picks if len(picks) <= _RECAP_EXCHANGES else picks[:2] + picks[2 - _RECAP_EXCHANGES :]


def best_part(text: str, query: str, limit: int, facts: Sequence[str] = ()) -> str:
    """The sentences that hold the query's words or state one of the facts, and those that follow them."""
    if len(text) <= limit:
        return text
    parts, asked, told = sentences(text), telling_stems(query), list(map(telling_stems, facts))
    stems = list(map(telling_stems, parts))
    worth = [len(asked & own) + 1.5 * any(2 * len(fact & own) > len(fact) for fact in told) for own in stems]
    for at in range(1, len(parts)):  # What a sentence announces follows it.
        worth[at] += 0.4 * worth[at - 1]
    kept: dict[int, str] = {}
    for at in sorted(range(len(parts)), key=lambda at: -worth[at]):
        if not kept or len(parts[at]) <= limit:
            kept[at] = shorten(parts[at], limit)
            limit -= len(kept[at]) + 1
    return " ".join(kept.get(at, "[…]") for at in range(len(parts)) if at in kept or not at or at - 1 in kept)


def question_in(text: str) -> str:
    """The last thing that it asks."""
    parts = sentences(text)
    return shorten(next((part for part in reversed(parts) if "?" in part), parts[-1]), 200)
