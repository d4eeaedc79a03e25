"""From a query to results. No back end outside this process is asked in the user's own words."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import replace

from adk_memory.core.back_end import BackEnd, Search
from adk_memory.core.drafts import check_filter, check_key, check_limit, check_text, storable
from adk_memory.core.search.names import QueryNames
from adk_memory.core.stored import Match, StoredEntry
from adk_memory.core.terms import Vocabulary
from adk_memory.entries import MemoryEntry, MemorySearchFilter, MemorySearchResult
from adk_memory.observability import span
from adk_memory.privacy.keys import require_same_key
from adk_memory.privacy.placeholders import restore

Readable = tuple[MemoryEntry, Mapping[str, str] | None]
"""An entry, and if it was unsealed, the values behind its pseudonyms."""


async def search(
    back_end: BackEnd, query: str, namespace: str, limit: int, filter: MemorySearchFilter | None, history: bool = False
) -> list[MemorySearchResult]:
    check_key("namespace", namespace)
    check_filter(filter)
    check_limit("limit", limit)
    if not check_text("The query", query).strip():
        return []
    with span("search", limit=limit) as current:
        matches, removed = await find(back_end, query, namespace, limit, filter, history)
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
        current.set_attribute("results", len(results))
    return results


async def find(
    back_end: BackEnd, query: str, namespace: str, limit: int, filter: MemorySearchFilter | None, history: bool = False
) -> tuple[list[Match], Mapping[str, str]]:
    """The matches as they are stored, and the values that were removed from the query."""
    await back_end.open()
    text, removed = query, {}
    if not back_end.is_in_process:
        redacted = await asyncio.to_thread(
            back_end.query_redactor.within(namespace, back_end.known(namespace)).text, query
        )
        text, removed = redacted.value, redacted.originals
    # Keyed digests tell a store nothing, so a name can still be looked up.
    words = query if back_end.has_local_keywords or back_end.redactor.key else text
    asked = Search(text=storable(text), words=words, namespace=namespace, limit=limit, filter=filter, history=history)
    return await back_end.search(asked), removed


def reveal(back_end: BackEnd, found: Sequence[StoredEntry]) -> list[Readable]:
    """Each entry as the mode lets it be read."""
    redactor = back_end.redactor
    for each in found:
        require_same_key("A memory", each.key, redactor.key)
    key = redactor.key if redactor.mode == "reversible" else None
    read: list[Readable] = [each.unsealed(key) if key and each.sealed else (each.entry, None) for each in found]
    back_end.report("reveal", [each for each in found if key and each.sealed])
    return read
