"""From a query to results. No back end outside this process is asked in the user's own words."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import replace

from adk_memory.core.back_end import BackEnd, Search
from adk_memory.core.drafts import check_filter, check_key, check_limit, check_text, storable
from adk_memory.core.labels import Labels, split_filter
from adk_memory.core.search.names import QueryNames
from adk_memory.core.search.query import as_far_as_read
from adk_memory.core.stored import Match, StoredEntry
from adk_memory.core.terms import Vocabulary
from adk_memory.entries import MemoryEntry, MemorySearchFilter, MemorySearchResult
from adk_memory.fairness import work_on
from adk_memory.observability import Action, span
from adk_memory.privacy.keys import require_same_key
from adk_memory.privacy.placeholders import restore

_MOST_FILTERED = 1000

Readable = tuple[MemoryEntry, Mapping[str, str] | None]
"""An entry, and if it was unsealed, the values behind its pseudonyms."""


async def search(
    back_end: BackEnd,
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
        matches, removed = await find(back_end, query, namespace, limit, filter, history)
        current.set_attribute("results", len(matches))
        back_end.report(action, [match.stored for match in matches], namespace)
        return as_results(back_end, namespace, matches, query, removed)


async def find(
    back_end: BackEnd, query: str, namespace: str, limit: int, filter: MemorySearchFilter | None, history: bool = False
) -> tuple[list[Match], Mapping[str, str]]:
    """The matches as they are stored, and the values that were removed from the query."""
    await back_end.open()
    filter, labels = await split_filter(filter, back_end.redactor, namespace)
    asked, removed = await as_search(back_end, query, namespace)
    asked = replace(asked, limit=limit, filter=filter, labels=labels, history=history)
    if labels is None or back_end.applies_labels:
        return await back_end.search(asked), removed
    back_end.require("labels")
    matches = await back_end.search(replace(asked, limit=max(limit, _MOST_FILTERED), labels=None))
    return [match for match in matches if has_labels(match.stored, labels)][:limit], removed


async def as_search(back_end: BackEnd, query: str, namespace: str) -> tuple[Search, Mapping[str, str]]:
    """The query as this back end may see it, and the values that were removed from it."""
    query = as_far_as_read(query)
    text, removed = query, {}
    if not back_end.is_in_process:
        redaction = back_end.query_redactor.within(namespace, back_end.known(namespace))
        redacted = await asyncio.to_thread(redaction.text, query)
        text, removed = redacted.value, redacted.originals
    # Keyed digests tell a store nothing, so a name can still be looked up.
    words = query if back_end.has_local_keywords or back_end.redactor.key else text
    return Search(text=storable(text), words=words, namespace=namespace), removed


def as_results(
    back_end: BackEnd, namespace: str, matches: Sequence[Match], query: str, removed: Mapping[str, str]
) -> list[MemorySearchResult]:
    """The matches as whoever asked may read them."""
    found = [match.stored for match in matches]
    spelled = query if back_end.shows_asked_names else ""
    names = QueryNames(spelled, Vocabulary(back_end.redactor.key, namespace), found, removed)
    results = []
    for match, (entry, originals) in zip(matches, reveal(back_end, found), strict=True):
        if originals is None:
            entry, passage = replace(entry, content=names.show(entry.content)), names.show(match.passage or "")
        else:
            passage = restore(match.passage or "", originals)
        score = sum(match.signals.values())
        results.append(MemorySearchResult(entry=entry, score=score, signals=match.signals, passage=passage or None))
    return results


def has_labels(stored: StoredEntry, labels: Labels | None) -> bool:
    return labels is None or labels.are_on(stored.entry.metadata.author, stored.entry.metadata.custom)


def reveal(back_end: BackEnd, found: Sequence[StoredEntry]) -> list[Readable]:
    """Each entry as the mode lets it be read."""
    redactor = back_end.redactor
    for each in found:
        require_same_key("A memory", each.key, redactor.key)
    key = redactor.key if redactor.mode == "reversible" else None
    read: list[Readable] = [each.unsealed(key) if key and each.sealed else (each.entry, None) for each in found]
    back_end.report("reveal", [each for each in found if key and each.sealed])
    return read
