"""Puts the profile and the exchanges together, from one index of the user's memory."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from adk_memory.core import reading
from adk_memory.core.back_end import BackEnd
from adk_memory.core.labels import split_filter
from adk_memory.core.recall import discretion, profile, selection
from adk_memory.core.recall.passages import passage, question_in
from adk_memory.core.recall.pins import read_pins
from adk_memory.core.recall.queries import as_follow_up, is_follow_up, queries_for
from adk_memory.core.recall.reasons import Reasons
from adk_memory.core.recall.request import Exchange, Recalled, Request
from adk_memory.core.recall.selection import Pick
from adk_memory.core.records import entry_id, from_records, record_ids
from adk_memory.core.search.index import Index
from adk_memory.core.search.searcher import Asked, Searcher
from adk_memory.core.search.signals import Rows, Scored, best_of
from adk_memory.core.stored import Match, StoredEntry
from adk_memory.core.vector_back_end import VectorBackEnd
from adk_memory.entries import MemorySearchResult
from adk_memory.fairness import work_on
from adk_memory.observability import span

_AT_LENGTH = 3
"""How many of the best exchanges are given more room."""
_SAID_CHARACTERS, _REPLY_CHARACTERS = 300, 200
_IN_VIEW = 20  # Spare results, where the back end's best matches may be turns that the model already sees.


async def recall(back_end: BackEnd, request: Request) -> Recalled:
    with span("search", limit=request.limit) as current, work_on(0):
        await back_end.open()
        queries = queries_for(request.talk)
        if isinstance(back_end, VectorBackEnd):
            recalled = await _ranked_here(back_end, request, queries)
        else:
            recalled = await _ranked_there(back_end, request, queries)
        current.set_attribute("results", len(recalled.exchanges))
        return recalled


async def _ranked_here(back_end: VectorBackEnd, request: Request, queries: Sequence[str]) -> Recalled:
    if (view := await _View.of(back_end, request)) is None:
        back_end.report(request.action, [], request.namespace)
        return Recalled()
    standing = await view.profile()
    if not queries:
        view.report()
        return Recalled(standing)
    searches = [await reading.as_search(back_end, query, request.namespace) for query in queries]
    asked = [part for search, _ in searches for part in await back_end.searcher.read(search)]
    if is_follow_up(request.talk):
        asked = [replace(each, query=as_follow_up(each.query, request.talk)) for each in asked]
    picks, scored, withheld = await back_end.searcher.compute(
        lambda: view.pick(back_end.searcher, asked), view.index, request.limit
    )
    removed = {pseudonym: value for _, each in searches for pseudonym, value in each.items()}
    recalled = Recalled(standing, view.read(picks, "\n".join(queries), removed))
    view.report()
    if request.explains:
        in_profile = {view.index.row_of[each.said.entry.id] for each in standing}
        recalled = replace(recalled, reasons=Reasons(view.index, scored, picks, in_profile, view.eligible, withheld))
    return recalled


async def _ranked_there(back_end: BackEnd, request: Request, queries: Sequence[str]) -> Recalled:
    """A back end that ranks by itself gives single memories, and is asked with the main query alone."""
    has_profile = request.profile_characters and "profile" not in back_end.unsupported
    view = await _View.of(back_end, request) if has_profile else None
    limit = request.limit + _IN_VIEW
    search = partial(reading.search, back_end, namespace=request.namespace, limit=limit, action=request.action)
    found = await search(queries[0], filter=request.filter) if queries else []
    texts = [each.passage or each.entry.content for each in found]
    is_tellable = discretion.tellable(texts, queries[0]) if found else []
    exchanges = [Exchange(said=e, text=text) for e, text, ok in zip(found, texts, is_tellable, strict=True) if ok]
    back_end.shown.add((request.namespace, request.session_id), [each.said.entry for each in exchanges])
    standing = await view.profile() if view else []
    if view and standing:
        view.report()
    return Recalled(standing, exchanges)


@dataclass(frozen=True)
class _View:
    """One user's memory, as one request may see it."""

    back_end: BackEnd
    request: Request
    index: Index
    eligible: Rows
    in_view: Rows
    given_out: dict[str, StoredEntry] = field(default_factory=dict)

    @classmethod
    async def of(cls, back_end: BackEnd, request: Request) -> "_View | None":
        filter, labels = await split_filter(request.filter, back_end.redactor, request.namespace)
        if not (index := await back_end.index(request.namespace)):
            return None
        in_view = np.zeros(len(index), bool)
        own = np.flatnonzero(index.in_session(request.session_id))
        places = index.rows["position"][own]
        for row in own[(places < 0) | (places > places.max(initial=0) - request.most_in_view)]:
            in_view[row] = request.is_in_view(index.records[row].text, "whole" in index.records[row].metadata)
        return cls(back_end, request, index, index.eligible(filter, labels), in_view)

    async def profile(self) -> list[Exchange]:
        index, room = self.index, self.request.profile_characters
        if not room or index.is_knowledge:
            return []
        pins = await read_pins(self.back_end, self.request.namespace, index)
        chosen = profile.choose(index, self.eligible, discretion.confidences(index) >= 0, self.in_view, pins, room)
        picks = [replace(selection.exchange_at(index, row, self.eligible), reply=None) for row in chosen]
        read = self._results(picks, "", {})
        entries = []
        for pick in (pick for pick in picks if pick.row in read):
            said, subject = read[pick.row], chosen[pick.row]
            text = said.entry.content if subject == profile.PINNED else profile.standing_part(_text(said))
            asked = question_in(_text(read[pick.asked])) if pick.asked in read else None
            beside = [read[pick.asked].entry.id] if asked else []
            entries.append(Exchange(said=said, text=text, asked=asked, beside=beside, subject=subject))
        return entries

    def pick(self, searcher: Searcher, asked: Sequence[Asked]) -> tuple[list[Pick], Scored, Rows]:
        """The exchanges, the scores behind them, and the rows that discretion holds back."""
        index, query, unseen = self.index, asked[0].query, self.eligible & ~self.in_view
        scored = best_of([searcher.score(index, each, unseen) for each in asked])
        withheld = discretion.withheld(index, scored, query, asked[0].text)
        allowed = unseen & ~withheld
        scored = replace(scored, related=selection.relevant(index, scored, query, allowed))
        picks = selection.best_exchanges(index, scored, query, allowed, self.request.limit)
        if (wants_recap := max(each.query.intents["recap"] for each in asked)) > selection.RECAP:
            # Whoever plainly asks for a conversation gets all of it.
            earlier = (unseen if wants_recap > 0.8 else allowed) & ~index.in_session(self.request.session_id)
            told = selection.recap(index, query, earlier)
            others = [pick for pick in picks if pick.row not in {each.row for each in told}]
            picks = (told + others[: round(self.request.limit * (1 - wants_recap))])[: self.request.limit]
        return picks, scored, withheld

    def read(self, picks: Sequence[Pick], query: str, removed: Mapping[str, str]) -> list[Exchange]:
        read, exchanges = self._results(picks, query, removed), []
        for rank, pick in enumerate(pick for pick in picks if pick.row in read):
            more = 3 if rank < _AT_LENGTH else 1
            exchanges.append(
                Exchange(
                    said=read[pick.row],
                    text=passage(_text(read[pick.row]), query, more * _SAID_CHARACTERS),
                    asked=question_in(_text(read[pick.asked])) if pick.asked in read else None,
                    reply=passage(_text(read[pick.reply]), query, more * _REPLY_CHARACTERS)
                    if pick.reply in read
                    else None,
                    beside=[read[row].entry.id for row in (pick.asked, pick.reply) if row in read],
                    is_latest=pick.is_latest,
                )
            )
        return exchanges

    def report(self) -> None:
        request, given_out = self.request, list(self.given_out.values())
        self.back_end.shown.add((request.namespace, request.session_id), [each.entry for each in given_out])
        self.back_end.report(request.action, given_out, request.namespace)

    def _results(
        self, picks: Sequence[Pick], query: str, removed: Mapping[str, str]
    ) -> dict[int | None, MemorySearchResult]:
        """Each row of the picks as it may be read, but for those of an entry that is half written or half erased."""
        index, matches = self.index, dict[int | None, Match]()
        for row in {row for pick in picks for row in (pick.row, pick.asked, pick.reply) if row is not None}:
            head = index.row_of.get(entry_id(hit := index.records[row]))
            ids = [] if head is None else record_ids(index.records[head])
            if ids and all(id in index.row_of for id in ids):
                stored = from_records([index.records[index.row_of[id]] for id in ids])
                self.given_out[stored.id] = stored
                matches[row] = Match(stored, {}, hit.text if len(ids) > 1 else None)
        results = reading.as_results(self.back_end, self.request.namespace, list(matches.values()), query, removed)
        return dict(zip(matches, results, strict=True))


def _text(result: MemorySearchResult) -> str:
    return result.passage or result.entry.content
