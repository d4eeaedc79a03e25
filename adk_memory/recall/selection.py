"""Which memories bear on a conversation, as exchanges."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, islice, zip_longest

import numpy as np

from adk_memory.backends.keywords import sentences, telling_stems
from adk_memory.backends.vector.index import Index
from adk_memory.backends.vector.traits import intents
from adk_memory.context.text import shorten
from adk_memory.recall.query import Query
from adk_memory.recall.ranking import rank
from adk_memory.recall.signals import Rows, Scored

RECAP = 0.4
_OWN = 0.4
_LEAST_MEANING = 0.0
_BEHIND_THE_BEST = 7.0
_RECAP_CONVERSATIONS = 3
_RECAP_EXCHANGES = 8
_SHORT_REPLY = 160
_SHORT_ANSWER = 60
_UPDATE = 0.4
_ON_TOPIC = 2.0
_WITH_REPLY = 5
"""Further down, a reply takes room only if it matched."""


@dataclass
class Pick:
    """The rows of one exchange."""

    row: int
    asked: int | None = None
    reply: int | None = None
    is_latest: bool = False


def relevant(index: Index, scored: Scored, query: Query, allowed: Rows) -> Rows:
    """A question about the user's own affairs is worth a wider look than the words and the meaning would give."""
    rows = scored.related & allowed
    if query.intents["own"] + query.intents["said"] + query.intents["follow"] > _OWN:
        tells = index.traits.about("request", "ack") < 0.5
        rows |= allowed & tells & ~index.is_ack & (scored.meaning > _LEAST_MEANING)
    total = scored.total
    rows &= total >= total[rows].max(initial=-np.inf) - _BEHIND_THE_BEST
    return rows


def best_exchanges(index: Index, scored: Scored, query: Query, allowed: Rows, limit: int) -> list[Pick]:
    """`scored.related` are the rows to choose from."""
    ranked = rank(index, scored, np.zeros_like(allowed), 2 * limit, prefer_newer=not query.periods)
    matched = [each.row for each in ranked]
    picks = as_exchanges(index, matched, allowed)[:limit]
    for pick in picks[_WITH_REPLY:]:
        pick.reply = pick.reply if pick.reply in matched[:limit] or pick.row not in matched[:limit] else None
    if query.intents["own"] > _OWN and not query.periods:
        _mark_latest(index, scored, picks, {each.row for each in ranked if each.signals.get("recency", 0) > _UPDATE})
    return picks


def _mark_latest(index: Index, scored: Scored, picks: Sequence[Pick], updates: Collection[int]) -> None:
    """No mark is better than one on a stale value. So if the newest update is doubtful, only the dates speak."""
    rows = [pick.row for pick in picks if pick.row in updates and not index.rows["by_model"][pick.row]]
    if rows:
        newest = max(rows, key=lambda row: index.rows["created_at"][row])
        is_sure = len(rows) == 1 or (scored.meaning[newest] >= _ON_TOPIC and index.traits.change[newest] > 0.5)
        next(pick for pick in picks if pick.row == newest).is_latest = bool(is_sure)


def recap(index: Index, query: Query, allowed: Rows) -> list[Pick]:
    """The conversations of the period that the query names, or else the last one that had any substance."""
    times = index.rows["created_at"]
    turns = np.flatnonzero(allowed & (index.rows["position"] >= 0) & ~index.is_ack)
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
    has_reply = (
        _is_shown(index, after, allowed) and rows["by_model"][after] and rows["characters"][after] <= _SHORT_REPLY
    )
    return Pick(row, before if is_bare else None, after if has_reply and not rows["asking"][after] else None)


def _is_shown(index: Index, row: int, allowed: Rows) -> bool:
    return row >= 0 and bool(allowed[row]) and not index.is_ack[row]


def _has_substance(index: Index, rows: Iterable[int]) -> bool:
    """One that only asked for a recap has none."""
    said = (index.records[row].text for row in rows if not index.rows["by_model"][row])
    return any(intents(text, None)["recap"] < 0.5 for text in said)


def _ends(picks: list[Pick]) -> list[Pick]:
    """How a long conversation began, and where it got to."""
    return picks if len(picks) <= _RECAP_EXCHANGES else picks[:2] + picks[2 - _RECAP_EXCHANGES :]


def best_part(text: str, query: str, limit: int) -> str:
    """The run of sentences that holds most of the query's words, or else the start."""
    if len(text) <= limit:
        return text
    parts, asked = sentences(text), telling_stems(query)
    holds = [asked & telling_stems(part) for part in parts]
    runs = []
    for start in range(len(parts)):
        end = start + 1
        while end < len(parts) and len(" ".join(parts[start : end + 1])) <= limit:
            end += 1
        # What a sentence announces follows it, so a run that opens with the words is better than one that ends so.
        runs.append((len(set().union(*holds[start:end])), len(holds[start]), -start, end))
    *_, back, end = max(runs)
    kept = shorten(" ".join(parts[-back:end]), limit)
    return " ".join(["[…]"] * (back < 0) + [kept] + ["[…]"] * (end < len(parts)))


def question_in(text: str) -> str:
    """The last thing that it asks."""
    parts = sentences(text)
    return shorten(next((part for part in reversed(parts) if "?" in part), parts[-1]), 200)
