"""Finds the replies and tools' notes that repeat a memory, so that they can be erased with it.

A text that was written with the memory in view is a copy if it uses a word that only the memory could have given it.
An everyday word counts if it is much of the memory, or the two are near in meaning. Any other text has to share more,
unless it was marked as a paraphrase when it was saved.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from adk_memory._util.caching import Recent
from adk_memory.backends.base import StoredEntry
from adk_memory.backends.keywords import (
    STOP_WORDS,
    VAGUE,
    Keyword,
    digest,
    split_words,
    stem,
    suffixes,
    without_placeholders,
)
from adk_memory.backends.notes import ConversationKey
from adk_memory.backends.vector.index import Index
from adk_memory.backends.vector.records import entry_id, record_ids
from adk_memory.entries import MemoryEntry
from adk_memory.recall.ranking import SHORT_ANSWER
from adk_memory.recall.weights import is_common
from adk_memory.stores.base import Record

Words = dict[str, bool]
"""The stems and pseudonyms of a text, each with whether it is unusual."""

_REMEMBERED_WORDS = 2_000_000
_SHOWN_A_CONVERSATION = 300
_READ_CHARACTERS = 4000
_MOST_MARKS = 16
# They may help a search, but any two texts can share them.
_EMPTY_WORDS = STOP_WORDS.union(
    """above across against almost along already although always among another anyone anything anyway around behind
    below between cannot during each either else enough even ever every everyone everything few however least less
    mostly must neither never next nobody none nothing often perhaps quite rather really several since someone
    something sometimes somewhere still though together unless usually well whether within without
    yet""".split()  # noqa: SIM905
)
Rows = NDArray[np.bool_]

_NUMBER = re.compile(
    r"\d|\b(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty"
    r"|hundred|thousand|million|half|quarter|dozen|twice|double|un[oa]|dos|tres|cuatro|cinco|seis|siete|ocho|nueve|diez|once"
    r"|doce|trece|catorce|quince|dieci\w+|veint\w+|treinta|\w+enta|\w*cient?o?s?|quinientos|mil|medi[oa]|mitad)\b",
    re.IGNORECASE,
)
_MANY_WORDS = 3
_MUCH_OF_IT = 0.2


def words_of(text: str) -> Words:
    words = {
        root: not is_common(root) if word.isalpha() else len(word) > 2
        for word in split_words(without_placeholders(text))
        if word not in _EMPTY_WORDS and (len(word) > 2 or not word.isascii() or word.isdigit())
        if (root := stem(word)) not in VAGUE
    }
    return words | {f"[{suffix}]": True for suffix in suffixes(text)}


def hashes(words: Iterable[str]) -> frozenset[int]:
    return frozenset(map(hash, words))


def mark(id: str | None) -> str:
    """Stands for a memory or a conversation in `built_on`."""
    return digest("built on", id)[:8]


def given_away(id: str) -> str:
    """Stands in `built_on` for a memory that the reply gives away, whether or not they share a word."""
    return digest("gives away", id)[:8]


class Shown:
    """The memories that a model was shown in each conversation of this process. It holds hashes, and no word."""

    def __init__(self) -> None:
        self._by_conversation: Recent[ConversationKey, dict[str, frozenset[int]]] = Recent(_REMEMBERED_WORDS, _size)

    def add(self, conversation: ConversationKey, entries: Collection[MemoryEntry]) -> None:
        if conversation[1] is None or not entries:
            return
        shown = dict(self.of(conversation))
        for each in entries:
            shown[each.id] = shown.pop(each.id, frozenset()) or hashes(words_of(each.content[:_READ_CHARACTERS]))
        self._by_conversation.put(conversation, dict(list(shown.items())[-_SHOWN_A_CONVERSATION:]))

    def of(self, conversation: ConversationKey) -> dict[str, frozenset[int]]:
        """The words of each, by its id."""
        return self._by_conversation.get(conversation) or {}

    def behind(self, conversation: ConversationKey, text: str) -> list[str]:
        """The marks of those whose words the text uses most."""
        if not (shown := self.of(conversation)):
            return []
        words = words_of(text)
        every, unusual = hashes(words), hashes(filter(words.__getitem__, words))
        shared = {id: (len(own & unusual), len(own & every)) for id, own in shown.items() if own & every}
        return [mark(id) for id in sorted(shared, key=shared.__getitem__, reverse=True)[:_MOST_MARKS]]


def _size(shown: dict[str, frozenset[int]]) -> int:
    return 20 + sum(map(len, shown.values()))


@dataclass(frozen=True)
class _Overlap:
    """How many words of a source one later text has, not counting those that the user said in its conversation."""

    row: int
    shared: int
    share: float
    """Of the source's words."""
    own: int
    """No text that stays could have given them."""
    unusual: int
    """Of its own."""
    pseudonyms: int
    """Of its own."""


def duplicates_in(index: Index, ids: Collection[str]) -> list[str]:
    """The ids of the other entries with the same words. A bare answer is the same only after the same question."""
    rows, own = index.rows, [index.row_of[id] for id in ids if id in index.row_of]
    alike = np.flatnonzero(np.isin(rows["wording"], rows["wording"][own]) & rows["is_head"]).tolist()

    def said(row: int) -> object:
        is_bare = index.is_answer[row] and rows["length"][row] <= SHORT_ANSWER
        return rows["wording"][row], is_bare and rows["wording"][index.before[row]]

    wanted = set(map(said, own))
    return [index.records[row].id for row in set(alike).difference(own) if said(row) in wanted]


def copies_in(index: Index, erased: Sequence[StoredEntry], spared: Collection[str] = ()) -> list[str]:
    """The ids of the copies. `spared` are words that stay true, as after a correction."""
    by_model = (index.rows["by_model"] & (index.rows["position"] >= 0)) | index.rows["by_tool"]
    if not (by_model & (index.rows["created_at"] >= min(e.entry.created_at.timestamp() for e in erased))).any():
        return []
    ids = [id for each in erased for id in (record_ids(each.records[0]) if each.records else [each.id])]
    sources = [index.row_of[id] for id in ids if id in index.row_of]
    stays = np.ones(len(index), bool)
    stays[sources] = False
    copies: dict[str, None] = {}
    by_user, by_model = stays & ~by_model, stays & by_model
    marked = defaultdict(list)
    for row in np.flatnonzero(by_model & index.rows["is_head"]).tolist():
        for each in index.records[row].metadata.get("built_on", ()):
            marked[each].append(index.records[row])
    for source in sources:
        record = index.records[source]
        carriers = {mark(entry_id(record)), mark(record.session_id)}
        sessions = {record.session_id} - {None}
        for copy in _paraphrases(record, marked, spared):
            copies[copy.id] = None
            carriers.add(mark(copy.id))
        for overlap in _overlaps(index, source, by_user, by_model, spared):
            copy = index.records[index.row_of.get(entry_id(index.records[overlap.row]), overlap.row)]
            had_it_in_view = copy.session_id in sessions or not carriers.isdisjoint(copy.metadata.get("built_on", ()))
            if _is_copy(index, overlap, source, had_it_in_view, by_user):
                copies[entry_id(copy)] = None
                carriers.add(mark(copy.id))  # A copy of a copy counts.
                sessions.add(copy.session_id)
    return list(copies)


def _paraphrases(source: Record, marked: Mapping[str, Sequence[Record]], spared: Collection[str]) -> Iterator[Record]:
    """And theirs in turn. If only a number was wrong, a reply that has none cannot give it."""
    wrong = words_of(source.text).keys() - spared
    is_a_number = bool(spared) and all(word[0].isdigit() for word in wrong)
    waiting, seen = [source.id] if wrong or not spared else [], set[str]()
    while waiting:
        for each in marked.get(given_away(waiting.pop()), ()):
            if each.id not in seen and (not is_a_number or "chunks" in each.metadata or _NUMBER.search(each.text)):
                seen.add(each.id)
                waiting.append(each.id)
                yield each


def _is_copy(index: Index, overlap: _Overlap, source: int, had_it_in_view: bool, by_user: Rows) -> bool:
    def is_about_it() -> bool:
        elsewhere = index.rows["session"] != index.rows["session"][overlap.row]
        vector = index.vectors([overlap.row])[0]
        nearness = index.similarities(vector) if len(vector) else np.zeros(len(index))
        return bool(nearness[source] >= nearness[by_user & elsewhere].max(initial=-1))

    if index.rows["by_tool"][overlap.row]:  # A note says one thing, which may be its own.
        return overlap.pseudonyms > 0 or 2 * overlap.shared > len(words_of(index.records[overlap.row].text))
    if index.rows["by_model"][source] and index.rows["position"][source] >= 0:  # A model has its stock phrases.
        return had_it_in_view and overlap.unusual > 0 and (overlap.shared > 1 or overlap.pseudonyms > 0)
    if had_it_in_view:
        is_plain = overlap.unusual > 0 or overlap.share > 0.5 or (overlap.own > 0 and overlap.share >= _MUCH_OF_IT)
        return is_plain or ((overlap.own > 0 or overlap.shared >= _MANY_WORDS) and is_about_it())
    is_quoted = overlap.share >= 0.5 and (overlap.shared >= _MANY_WORDS or overlap.own > 0)
    return is_quoted or overlap.pseudonyms > 0 or overlap.unusual > 1 or (overlap.own > 1 and is_about_it())


def _overlaps(index: Index, source: int, by_user: Rows, by_model: Rows, spared: Collection[str]) -> list[_Overlap]:
    """With each later text of the model that shares a word, oldest first."""
    rows = index.rows
    words = {
        word: is_unusual for word, is_unusual in words_of(index.records[source].text).items() if word not in spared
    }
    if not words:
        return []
    is_later = rows["created_at"] >= rows["created_at"][source]
    counts = np.zeros((4, len(index)), np.int16)
    holders = index.occurrences([Keyword((index.vocabulary.term(word),)) for word in words])
    for (word, is_unusual), found in zip(words.items(), map(np.unique, holders), strict=True):
        said, later = found[by_user[found]], found[by_model[found] & is_later[found]]
        is_own = not len(said) and not (by_model[found] & ~is_later[found]).any()
        later = later[~np.isin(rows["session"][later], rows["session"][said])]
        counts[:, later] += np.array([[1], [is_own], [is_own and is_unusual], [is_own and word[0] == "["]], np.int16)
    sharing = sorted(counts[0].nonzero()[0].tolist(), key=rows["created_at"].__getitem__)
    return [
        _Overlap(row, shared, shared / len(words), *rest)
        for row, (shared, *rest) in zip(sharing, counts[:, sharing].T.tolist(), strict=True)
    ]
