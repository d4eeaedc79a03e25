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
from adk_memory.backends.vector.records import entry_id, from_records, record_ids
from adk_memory.entries import MemoryEntry, MemorySearchFilter, MemorySearchResult
from adk_memory.longterm.drafts import as_json, check_filter, check_key, check_limit, check_text, storable
from adk_memory.longterm.keeper import Keeper
from adk_memory.longterm.pins import read_pins
from adk_memory.observability import Action, span
from adk_memory.privacy.placeholders import restore
from adk_memory.privacy.redaction import Redaction, Redactor
from adk_memory.recall import discretion, profile, selection
from adk_memory.recall.names import QueryNames
from adk_memory.recall.query import as_far_as_read, as_follow_up, is_follow_up, queries_for
from adk_memory.recall.reasons import Reasons
from adk_memory.recall.request import Recalled, Request
from adk_memory.recall.search import Asked, Match, Searcher
from adk_memory.recall.selection import Pick, best_part, question_in
from adk_memory.recall.signals import Rows, Scored, best_of

_MOST_FILTERED = 1000


_AT_LENGTH = 3
"""How many of the best exchanges are given more room."""
_SAID_CHARACTERS, _REPLY_CHARACTERS = 300, 200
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
        return as_results(keeper, namespace, matches, query, removed)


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
    with span("search", limit=request.limit) as current, work_on(0):
        await keeper.open()
        queries = queries_for(request.talk)
        if keeper.searcher:
            recalled = await _ranked_here(keeper, keeper.searcher, request, queries)
        else:
            recalled = await _ranked_there(keeper, request, queries)
        current.set_attribute("results", len(recalled.memories))
        return recalled


async def _ranked_here(keeper: Keeper, searcher: Searcher, request: Request, queries: Sequence[str]) -> Recalled:
    if (view := await _View.of(keeper, request)) is None:
        keeper.report(request.action, [], request.namespace)
        return Recalled()
    standing = await view.profile()
    if not queries:
        view.report()
        return Recalled(standing)
    searches = [await as_search(keeper, query, request.namespace) for query in queries]
    asked = [part for search, _ in searches for part in await searcher.read(search)]
    if is_follow_up(request.talk):
        asked = [replace(each, query=as_follow_up(each.query, request.talk)) for each in asked]
    picks, scored, withheld = await searcher.compute(lambda: view.pick(searcher, asked), view.index, request.limit)
    removed = {pseudonym: value for _, each in searches for pseudonym, value in each.items()}
    recalled = Recalled(standing, view.read(picks, "\n".join(queries), removed))
    view.report()
    if request.explains:
        in_profile = {view.index.row_of[each.entry.id] for each in standing}
        recalled = replace(recalled, reasons=Reasons(view.index, scored, picks, in_profile, view.eligible, withheld))
    return recalled


async def _ranked_there(keeper: Keeper, request: Request, queries: Sequence[str]) -> Recalled:
    """A back end that ranks by itself gives single memories, and is asked with the main query alone."""
    has_profile = request.profile_characters and keeper.can("profile")
    view = await _View.of(keeper, request) if has_profile else None
    limit = request.limit + _IN_VIEW
    ask = partial(search, keeper, namespace=request.namespace, limit=limit, action=request.action)
    found = await ask(queries[0], filter=request.filter) if queries else []
    texts = [each.passage or each.entry.content for each in found]
    is_tellable = discretion.tellable(texts, queries[0]) if found else []
    exchanges = [each for each, ok in zip(found, is_tellable, strict=True) if ok]
    keeper.shown.add((request.namespace, request.session_id), [each.entry for each in exchanges])
    standing = await view.profile() if view else []
    if view and standing:
        view.report()
    return Recalled(standing, exchanges)


@dataclass(frozen=True)
class _View:
    """One user's memory, as one request may see it."""

    keeper: Keeper
    request: Request
    index: Index
    eligible: Rows
    in_view: Rows
    given_out: dict[str, StoredEntry] = field(default_factory=dict)

    @classmethod
    async def of(cls, keeper: Keeper, request: Request) -> "_View | None":
        filter, labels = await split_filter(request.filter, keeper.redactor, request.namespace)
        if not (index := await keeper.index(request.namespace)):
            return None
        in_view = np.zeros(len(index), bool)
        own = np.flatnonzero(index.in_session(request.session_id))
        places = index.rows["position"][own]
        for row in own[(places < 0) | (places > places.max(initial=0) - request.most_in_view)]:
            in_view[row] = request.is_in_view(index.records[row].text, "whole" in index.records[row].metadata)
        return cls(keeper, request, index, index.eligible(filter, labels), in_view)

    async def profile(self) -> list[MemorySearchResult]:
        index, room = self.index, self.request.profile_characters
        if not room or index.is_knowledge:
            return []
        pins = await read_pins(self.keeper, self.request.namespace, index)
        chosen = profile.choose(index, self.eligible, discretion.confidences(index) >= 0, self.in_view, pins, room)
        picks = [replace(selection.exchange_at(index, row, self.eligible), reply=None) for row in chosen]
        read = self._results(picks, "", {})
        entries = []
        for pick in (pick for pick in picks if pick.row in read):
            said, subject = read[pick.row], chosen[pick.row]
            text = said.entry.content if subject == profile.PINNED else profile.standing_part(said.text)
            custom = {**said.entry.metadata.custom, "adk_memory": {"subject": subject}}
            entry = replace(said.entry, metadata=replace(said.entry.metadata, custom=custom))
            entries.append(replace(said, entry=entry, passage=text, asked=_cut(read.get(pick.asked), question_in)))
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

    def read(self, picks: Sequence[Pick], query: str, removed: Mapping[str, str]) -> list[MemorySearchResult]:
        read, exchanges = self._results(picks, query, removed), []
        for rank, pick in enumerate(pick for pick in picks if pick.row in read):
            more = 3 if rank < _AT_LENGTH else 1
            exchanges.append(
                replace(
                    read[pick.row],
                    passage=best_part(read[pick.row].text, query, more * _SAID_CHARACTERS),
                    asked=_cut(read.get(pick.asked), question_in),
                    reply=_cut(read.get(pick.reply), partial(best_part, query=query, limit=more * _REPLY_CHARACTERS)),
                    remark="latest change" if pick.is_latest else None,
                )
            )
        return exchanges

    def report(self) -> None:
        request, given_out = self.request, list(self.given_out.values())
        self.keeper.shown.add((request.namespace, request.session_id), [each.entry for each in given_out])
        self.keeper.report(request.action, given_out, request.namespace)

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
                matches[row] = (stored, {}, hit.text if len(ids) > 1 else None)
        results = as_results(self.keeper, self.request.namespace, list(matches.values()), query, removed)
        return dict(zip(matches, results, strict=True))


def _cut(found: MemorySearchResult | None, to: Callable[[str], str]) -> MemoryEntry | None:
    return replace(found.entry, content=to(found.text)) if found else None
