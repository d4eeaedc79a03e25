"""What a user has said on a topic, and all that has to go with it."""

import copy
from collections.abc import Sequence

from adk_memory.backends.base import StoredEntry
from adk_memory.backends.vector.back_end import VectorBackEnd
from adk_memory.backends.vector.catalog import Catalog
from adk_memory.backends.vector.records import entry_id, is_head, turn_of
from adk_memory.embedders.local import LocalEmbedder
from adk_memory.errors import InvalidInputError
from adk_memory.longterm import reading
from adk_memory.longterm.drafts import check_key, check_text
from adk_memory.longterm.erasure import PendingWrite, ruled_out, with_dependents, with_duplicates
from adk_memory.longterm.keeper import Keeper
from adk_memory.recall.topic import rows_on
from adk_memory.stores.in_memory import InMemoryVectorStore

_MOST_WORDINGS, _LONGEST = 10, 500


async def on_topic(keeper: Keeper, namespace: str, topic: str) -> list[StoredEntry]:
    """Oldest first. Semicolons part several wordings, and what any of them finds is on the topic."""
    check_key("namespace", namespace)
    wordings = [each for each in check_text("The topic", topic).split(";") if any(map(str.isalnum, each))]
    if not wordings:
        raise InvalidInputError("The topic is empty, so nothing was erased.")
    if len(wordings) > _MOST_WORDINGS or len(topic) > _LONGEST:
        raise InvalidInputError(f"A topic has at most {_MOST_WORDINGS} wordings, and {_LONGEST} characters in all.")
    await keeper.open()
    listed = {} if keeper.searcher else {e.id: e for e in await keeper.held(namespace)}
    ranker = keeper if keeper.searcher else await _embedded_here(keeper, list(listed.values()))
    assert ranker.searcher is not None
    if not (index := await ranker.index(namespace)):
        return []
    searches = [(await reading.as_search(ranker, each.strip(), namespace))[0] for each in wordings]
    rows = await rows_on(ranker.searcher.catalog, index, [(await ranker.searcher.read(each))[-1] for each in searches])
    # An erasure that was cut short may have taken the very turns that named the topic.
    turns = [PendingWrite(r.id, r.session_id, r.created_at) for r in index.records if is_head(r) and turn_of(r)]
    half_erased = await ruled_out(keeper.notes.read, namespace, turns)
    ids = list(half_erased.union(entry_id(index.records[row]) for row in rows))
    found = await keeper.back_end.get(ids, to_erase=True) if ranker is keeper else [listed[id] for id in ids]
    going = await with_dependents(keeper, namespace, await with_duplicates(keeper, namespace, found)) if found else []
    return sorted(going, key=lambda each: (each.entry.created_at, each.turn or ()))


async def _embedded_here(keeper: Keeper, entries: Sequence[StoredEntry]) -> Keeper:
    """A back end that ranks by itself gives its best matches, but never says where a topic ends."""
    catalog = Catalog(InMemoryVectorStore(), LocalEmbedder(), copy.copy(keeper.redactor))
    ranker = VectorBackEnd(catalog, keeper.retention)
    if entries:
        await ranker.put(await ranker.prepare(entries))
    await ranker.open()
    return Keeper(ranker)
