"""Notes on a new reply which memories in view it gives away, in whatever words. An erasure follows that record.

A logistic model, fitted with the ranker, judges by the stored vectors. So erasing needs no embedder.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from adk_memory.backends.base import StoredEntry
from adk_memory.entries import role_of
from adk_memory.longterm.copies import given_away
from adk_memory.longterm.keeper import Keeper
from adk_memory.recall.calibration import Calibration
from adk_memory.recall.query import intents
from adk_memory.recall.ranking import Scores
from adk_memory.recall.weights import chances, fitted
from adk_memory.stores.base import Vector

_Said = tuple[str, NDArray[np.float32]]
"""A turn, and the vectors of its chunks."""

_EARLIER_TURNS, _MOST_MARKS, _NEAR = 8, 6, 2.0
_OF_ME = re.compile(r"\b(?:i|my|me|mis?|yo)\b[^.!?]*\?", re.IGNORECASE)
_YOU = re.compile(r"\b(?:your?|tus?|te|usted)\b", re.IGNORECASE)


def features(in_view: Scores, reply: _Said, message: _Said, calibration: Calibration) -> dict[str, Scores]:
    """For each memory in view, by its vector. Nearness is in standard deviations above chance."""
    towards = np.array([calibration.focus(each) for each in reply[1]]) / calibration.noise
    nearness, one = (in_view @ towards.T).max(axis=1), np.ones(len(in_view))
    return {
        "one": one,
        "nearness": nearness,
        "behind_the_nearest": nearness.max() - nearness,
        "behind_its_turn": np.maximum((towards @ message[1][0]).max() - nearness, 0),
        "in_view": one * np.log(len(in_view)),
        "length": one * np.log(min(len(reply[0]), 200) / 100),
        "says_you": one * bool(_YOU.search(reply[0])),
    }


async def with_what_they_give_away(keeper: Keeper, entries: Sequence[StoredEntry]) -> list[StoredEntry]:
    """For prepared entries of one namespace."""
    turns = [(each, each.turn.position, role_of(each.entry.metadata) == "model") for each in entries if each.turn]
    replies = [(each, position) for each, position, by_model in turns if by_model and not each.corrected_at]
    if not (replies and keeper.searcher and (calibration := await keeper.searcher.calibration_if_free())):
        return list(entries)
    namespace, session_id = replies[0][0].entry.namespace, replies[0][0].entry.metadata.session_id
    index, marked = await keeper.index(namespace), {}
    is_recent = index.rows["position"] >= min(position for _, position in replies) - _EARLIER_TURNS
    own = np.flatnonzero(index.in_session(session_id) & is_recent & index.rows["is_head"] & ~index.rows["by_model"])
    said = {
        int(index.rows["position"][row]): replace(index.records[row], vector=vector)
        for row, vector in zip(own, index.vectors(own), strict=True)
    }
    said |= {position: each.records[0] for each, position, by_model in turns if not by_model}
    ids = [id for id in keeper.shown.of((namespace, session_id)) if id in index.row_of]
    shown = dict(zip(ids, index.vectors([index.row_of[id] for id in ids]), strict=True))
    for reply, position in replies:
        # The turns just before are nearly always the nearest, and must not hide what else it draws on.
        before = [said[at] for at in range(max(position - _EARLIER_TURNS, 0), position) if at in said]
        groups = [{each.id: each.vector for each in part} for part in (before[-1:], before[:-1])] + [shown]
        answer = reply.entry.content, np.array([each.vector for each in reply.records])
        message = (before[-1].text, np.array([before[-1].vector])) if before else ("", 0 * answer[1])
        marks = [given_away(id) for each in groups if each for id in _among(each, answer, message, calibration)]
        marked[reply.id] = _built_on(reply, [*reply.built_on, *marks]) if marks else reply
    return [marked.get(each.id, each) for each in entries]


def _among(in_view: Mapping[str, Vector], reply: _Said, message: _Said, calibration: Calibration) -> list[str]:
    numbers, ids = fitted()["paraphrases"], list(in_view)
    own = features(np.array(list(in_view.values())), reply, message, calibration)
    found = chances(own, numbers["weights"])
    if _asks_of_themselves(message[0]) and own["nearness"].max() > _NEAR:
        found[own["nearness"].argmax()] = 1  # They asked what is on record, so however terse it is, it says that.
    return [ids[at] for at in np.argsort(-found)[:_MOST_MARKS] if found[at] >= numbers["bar"]]


def _asks_of_themselves(message: str) -> bool:
    if not _OF_ME.search(message):
        return False
    asks = intents(message)
    return asks["other"] + asks["follow"] < 0.2


def _built_on(stored: StoredEntry, marks: list[str]) -> StoredEntry:
    head, *rest = stored.records
    return replace(
        stored, built_on=marks, records=[replace(head, metadata={**head.metadata, "built_on": marks}), *rest]
    )
