"""All that is held on one person, sorted for browsing. It follows the cached index, so no page reads it all again."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass
from functools import cached_property

from adk_memory.backends.base import StoredEntry
from adk_memory.backends.keywords import Vocabulary, split_words, stem
from adk_memory.backends.vector.index import Index
from adk_memory.backends.vector.records import from_records, is_head, names_of, record_ids, to_records, turn_of
from adk_memory.console.links import Links
from adk_memory.entries import MemoryKind
from adk_memory.longterm.memory import RedactingMemory
from adk_memory.privacy.placeholders import SUFFIX_LENGTH, as_plain_tags, fold
from adk_memory.stores.base import Record


class Holdings:
    """A memory is given as its head. Those that have expired are among them, as they are held until pruned."""

    def __init__(self, records: Sequence[Record], links: Links) -> None:
        self._links = links
        self._records = {record.id: record for record in records}
        self.heads = sorted(filter(is_head, records), key=lambda head: -head.created_at)

    @cached_property
    def conversations(self) -> dict[str, list[Record]]:
        """The latest first, each with its turns in order."""
        turns = defaultdict(list)
        for head in filter(_is_said, self.heads):
            turns[str(head.session_id)].append(head)
        return {id: sorted(each, key=_place) for id, each in turns.items()}

    @cached_property
    def distilled(self) -> list[Record]:
        return [head for head in self.heads if "sources" in head.metadata]

    @cached_property
    def identifiers(self) -> Counter[str]:
        total = Counter[str]()
        for counts in filter(None, (head.metadata.get("identifiers") for head in self.heads)):
            total.update(counts)
        return total

    @cached_property
    def sealed(self) -> int:
        return sum("sealed" in head.metadata for head in self.heads)

    def memory(self, handle: str) -> Record | None:
        return self._memories.get(handle)

    def conversation(self, handle: str) -> str | None:
        return self._conversations.get(handle)

    def among(self, ids: Iterable[str]) -> list[Record]:
        return [self._records[id] for id in ids if id in self._records]

    def drawn_from(self, ids: Set[str]) -> list[Record]:
        """The other facts that have one of these among their sources."""
        return [f for f in self.distilled if f.id not in ids and not ids.isdisjoint(f.metadata["sources"])]

    def containing(self, words: str, vocabulary: Vocabulary) -> list[Record]:
        """Those with that id, or with all of the words: in any form, or as a removed name. It takes no model."""
        if head := self._records.get(words.strip()):
            return [head] if is_head(head) else []
        found = self.heads
        for word in split_words(words) or [words.strip()]:
            forms = word, stem(word), vocabulary.term(word)
            found = [head for head in found if self._has(head, *forms)]
        return found

    def _has(self, head: Record, word: str, root: str, term: str) -> bool:
        whole, plain, names = self._searched[head.id]
        # A short word or number can be part of a pseudonym by chance.
        if term in names or word in (plain if len(word) < SUFFIX_LENGTH else whole):
            return True
        may_have_it = root[:-1] in plain or not word.isalpha()  # A code is spelled with dots or without.
        return may_have_it and root in map(stem, split_words(plain))

    def whole(self, head: Record) -> StoredEntry:
        return from_records(self.among(record_ids(head)))

    @cached_property
    def _searched(self) -> dict[str, tuple[str, str, set[str]]]:
        """Each text with its pseudonyms and with plain tags, and the terms of what those replaced."""
        searched = {}
        for head in self.heads:
            records = self.among(record_ids(head))
            text = "".join(each.text for each in records)
            searched[head.id] = fold(text), fold(as_plain_tags(text)), set().union(*names_of(records).values())
        return searched

    @cached_property
    def _memories(self) -> dict[str, Record]:
        return {self._links.handle(head.namespace, head.id): head for head in self.heads}

    @cached_property
    def _conversations(self) -> dict[str, str]:
        return {self._links.handle(turns[0].namespace, id): id for id, turns in self.conversations.items()}


async def holdings_of(memory: RedactingMemory, namespace: str, links: Links) -> Holdings:
    await memory.open()
    if memory.can("profile"):
        return (await memory.index(namespace)).once(_Sorting(links))
    # Memory Bank has no index, but lists what erasing a user would take.
    found, vocabulary = await memory.held(namespace), Vocabulary(None, namespace)
    return Holdings([record for each in found for record in to_records(each, vocabulary)], links)


@dataclass(frozen=True)
class _Sorting:
    """Equal for the same links, which is how an index knows that it has done this before."""

    links: Links

    def __call__(self, index: Index) -> Holdings:
        return Holdings(index.records, self.links)


def _is_said(head: Record) -> bool:
    return head.kind == MemoryKind.EPISODIC and head.session_id is not None


def _place(head: Record) -> tuple[float, float]:
    turn = turn_of(head)
    return turn.position if turn else float("inf"), head.created_at
