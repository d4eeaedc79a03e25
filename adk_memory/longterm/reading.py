"""From a question to what may be read. No back end outside this process is asked in the user's own words."""

import asyncio
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from adk_memory._util.workers import work_on
from adk_memory.backends.base import Labels, RankingBackEnd, Search, StoredEntry
from adk_memory.backends.keywords import Vocabulary
from adk_memory.backends.vector.index import Index
from adk_memory.entries import MemoryEntry, MemorySearchFilter, MemorySearchResult
from adk_memory.longterm.drafts import as_json, check_filter, check_key, check_limit, check_text, storable
from adk_memory.longterm.keeper import Keeper
from adk_memory.longterm.profiles import Life
from adk_memory.observability import Action, span
from adk_memory.privacy.placeholders import restore
from adk_memory.privacy.redaction import Redaction, Redactor
from adk_memory.recall.names import QueryNames
from adk_memory.recall.query import as_far_as_read, as_follow_up, is_follow_up, queries_for
from adk_memory.recall.ranking import Rows
from adk_memory.recall.reasons import Reasons
from adk_memory.recall.request import Recalled, Request
from adk_memory.recall.search import Match, Searcher
from adk_memory.recall.selection import Pick, best_part, choose, question_in, wants_order

_MOST_FILTERED = 1000


_AT_LENGTH = 3
"""How many of the best exchanges are given more room."""
_SAID_CHARACTERS, _REPLY_CHARACTERS = 180, 140
_PATIENCE_SECONDS = 1.0
_IN_VIEW = 20  # Spare results, where the back end's best matches may be turns that the model already sees.


async def search(
    keeper: Keeper,
    query: str,
    namespace: str,
    limit: int,
    filter: MemorySearchFilter | None,
    history: bool = False,
    action: Action = "search",
) -> list[MemorySearchResult]:
    check_key("namespace", namespace)
    check_filter(filter)
    check_limit("limit", limit)
    if not check_text("The query", query).strip():
        return []
    with span("search", limit=limit) as current, work_on(0):
        matches, removed = await find(keeper, query, namespace, limit, filter, history)
        current.set_attribute("results", len(matches))
        keeper.report(action, [stored for stored, _, _ in matches], namespace)
        results = as_results(keeper, namespace, matches, query, removed)
        if not any(stored.facts for stored, _, _ in matches):
            return results
        life = (
            await Life.of(keeper, namespace, patience=0)
            if keeper.searcher
            else Life.within(keeper, [each[0] for each in matches])
        )
        return list(map(life.remarked, results))


async def find(
    keeper: Keeper, query: str, namespace: str, limit: int, filter: MemorySearchFilter | None, history: bool = False
) -> tuple[list[Match], Mapping[str, str]]:
    """The matches as they are stored, and the values that were removed from the query."""
    await keeper.open()
    filter, labels = await split_filter(filter, keeper.redactor, namespace)
    asked, removed = await as_search(keeper, query, namespace)
    asked = replace(asked, limit=limit, filter=filter)
    if keeper.searcher:
        return await keeper.searcher.search(asked, labels, history), removed
    assert isinstance(keeper.back_end, RankingBackEnd)
    if labels is not None:
        keeper.require("labels")
        asked = replace(asked, limit=max(limit, _MOST_FILTERED))
    scored = await keeper.back_end.search(asked)
    matches: list[Match] = [(each, {"back end": score}, None) for each, score in scored if has_labels(each, labels)]
    return matches[:limit], removed


async def as_search(keeper: Keeper, query: str, namespace: str) -> tuple[Search, Mapping[str, str]]:
    """The query as this back end may see it, and the values that were removed from it."""
    query = as_far_as_read(query)
    text, removed = query, {}
    if not keeper.back_end.is_in_process:
        redaction = keeper.query_redactor.within(namespace, keeper.known(namespace))
        redacted = await asyncio.to_thread(redaction.text, query)
        text, removed = redacted.value, redacted.originals
        if not keeper.searcher:  # It knows a name only by its pseudonym.
            text = " ".join([text, *sorted(set(map(redaction.unaccented, removed)) - removed.keys())])
    # Keyed digests tell a store nothing, so a name can still be looked up.
    words = query if keeper.back_end.has_local_keywords or keeper.redactor.key else text
    return Search(text=storable(text), words=words, namespace=namespace), removed


def as_results(
    keeper: Keeper, namespace: str, matches: Sequence[Match], query: str, removed: Mapping[str, str]
) -> list[MemorySearchResult]:
    """The matches as whoever asked may read them."""
    found = [stored for stored, _, _ in matches]
    spelled = query if keeper.back_end.shows_asked_names else ""
    names = QueryNames(spelled, Vocabulary(keeper.redactor.key, namespace), found, removed)
    results = []
    for (_, signals, passage), (entry, originals) in zip(matches, keeper.reveal(found), strict=True):
        if originals is None:
            entry, passage = replace(entry, content=names.show(entry.content)), names.show(passage or "")
        else:
            passage = restore(passage or "", originals)
        score = sum(signals.values())
        results.append(MemorySearchResult(entry=entry, score=score, signals=signals, passage=passage or None))
    return results


def has_labels(stored: StoredEntry, labels: Labels | None) -> bool:
    return labels is None or labels.are_on(stored.entry.metadata.author, stored.entry.metadata.custom)


async def split_filter(
    filter: MemorySearchFilter | None, redactor: Redactor, namespace: str
) -> tuple[MemorySearchFilter | None, Labels | None]:
    """The part that a store is given, and the part that stays in this process."""
    check_filter(filter)
    if filter is None or (filter.author is None and not filter.custom):
        return filter, None
    labels = Labels([] if filter.author is None else [filter.author], [as_json(filter.custom or {})])
    if redactor.key is not None:  # A plain tag would match everyone.
        labels = await asyncio.to_thread(_with_pseudonyms, labels, redactor.within(namespace))
    return replace(filter, author=None, custom=None), labels


def _with_pseudonyms(labels: Labels, redaction: Redaction) -> Labels:
    authors = [each.value for each in redaction.texts(labels.authors, ["author_name"] * len(labels.authors))]
    custom = redaction.value(labels.customs[0]).value
    customs = [*labels.customs, custom, json.loads(redaction.unaccented(json.dumps(custom)))]
    return Labels([*labels.authors, *authors, *map(redaction.unaccented, authors)], customs)


async def recall(keeper: Keeper, request: Request) -> Recalled:
    """The profile, and the exchanges that bear on the conversation."""
    with span("search", limit=request.limit) as current, work_on(0):
        await keeper.open()
        queries, namespace = queries_for(request.talk), request.namespace
        view, recalled = await _View.of(keeper, request), Recalled()
        if view and request.profile_characters:
            recalled = await view.profile()
        if queries and keeper.searcher and view:
            recalled = await view.with_exchanges(recalled, keeper.searcher, queries)
        elif queries and not keeper.searcher:  # It gives single memories, and is asked with the main query alone.
            limit = request.limit + _IN_VIEW
            found = await search(keeper, queries[0], namespace, limit, request.filter, action=request.action)
            recalled = replace(recalled, memories=list(map(view.life.remarked, found)) if view else found)
        given_out = list(view.given_out.values()) if view else []
        if given_out or keeper.searcher:
            keeper.report(request.action, given_out, namespace)
        shown = [*(each.entry for each in given_out), *(each.entry for each in recalled.memories)]
        keeper.shown.add((namespace, request.session_id), shown)
        current.set_attribute("results", len(recalled.memories))
        return recalled


@dataclass(frozen=True)
class _View:
    """One user's memory, as one request may see it."""

    keeper: Keeper
    request: Request
    index: Index
    life: Life
    allowed: Rows
    """What passes the filter, and the model does not see anyway. It may have been superseded."""
    given_out: dict[str, StoredEntry] = field(default_factory=dict)

    @classmethod
    async def of(cls, keeper: Keeper, request: Request) -> "_View | None":
        if not (keeper.searcher or (request.profile_characters and keeper.can("profile"))):
            return None
        filter, labels = await split_filter(request.filter, keeper.redactor, request.namespace)
        if not (index := await keeper.index(request.namespace)):
            return None
        allowed, own = (
            index.eligible(filter, labels, history=True),
            np.flatnonzero(index.in_session(request.session_id)),
        )
        places = index.rows["position"][own]
        for row in own[(places < 0) | (places > places.max(initial=0) - request.most_in_view)]:
            allowed[row] &= not request.is_in_view(index.records[row].text, "whole" in index.records[row].metadata)
        life = await Life.of(keeper, request.namespace, index=index, patience=_PATIENCE_SECONDS)
        return cls(keeper, request, index, life, allowed)

    async def profile(self) -> Recalled:
        def is_allowed(stored: StoredEntry) -> bool:
            return stored.id in self.index.row_of and bool(self.allowed[self.index.row_of[stored.id]])

        chosen, is_whole = await self.life.profile(is_allowed, self.request.profile_characters)
        ids = (id for each in chosen for id in each.ids if id in self.index.row_of)
        self.given_out.update({id: stored for id in ids if (stored := self.index.entry_at(self.index.row_of[id]))})
        return Recalled(chosen, has_more_facts=not is_whole)

    async def with_exchanges(self, recalled: Recalled, searcher: Searcher, texts: Sequence[str]) -> Recalled:
        index, request = self.index, self.request
        searches = [await as_search(self.keeper, text, request.namespace) for text in texts]
        queries = [query for each, _ in searches for query in await searcher.read(each)]
        if is_follow_up(request.talk):
            queries = [as_follow_up(each, request.talk) for each in queries]
        picks, scored = await searcher.compute(
            partial(choose, index, queries, self.allowed & ~index.rows["superseded"], request), index, request.limit
        )
        removed = {pseudonym: value for _, each in searches for pseudonym, value in each.items()}
        memories = self._read(picks, "\n".join(texts), removed)
        in_profile = {index.row_of[id] for each in recalled.profile if (id := each.entry.id) in index.row_of}
        reasons = (
            Reasons(index, scored, picks, in_profile, self.allowed, request.session_id) if request.explains else {}
        )
        return replace(recalled, memories=memories, reasons=reasons, is_in_order=wants_order(queries[0]))

    def _read(self, picks: Sequence[Pick], query: str, removed: Mapping[str, str]) -> list[MemorySearchResult]:
        matches = dict[int | None, Match]()
        for row in {row for pick in picks for row in (pick.row, pick.asked, pick.reply) if row is not None}:
            if stored := self.index.entry_at(row):
                self.given_out[stored.id] = stored
                matches[row] = stored, {}, self.index.records[row].text if len(stored.records) > 1 else None
        results = as_results(self.keeper, self.request.namespace, list(matches.values()), query, removed)
        read, exchanges = dict(zip(matches, results, strict=True)), []
        for rank, pick in enumerate(pick for pick in picks if pick.row in read):
            more, said = 3 if rank < _AT_LENGTH else 1, self.life.remarked(read[pick.row])
            facts = [each.text for each in self.life.by_entry.get(said.entry.id, ())]
            exchanges.append(
                replace(
                    said,
                    passage=best_part(said.text, query, more * _SAID_CHARACTERS, facts),
                    asked=_cut(read.get(pick.asked), question_in),
                    reply=_cut(read.get(pick.reply), partial(best_part, query=query, limit=more * _REPLY_CHARACTERS)),
                )
            )
        return exchanges


def _cut(found: MemorySearchResult | None, to: Callable[[str], str]) -> MemoryEntry | None:
    return replace(found.entry, content=to(found.text)) if found else None
