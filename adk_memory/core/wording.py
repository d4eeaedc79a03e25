"""Whether one text repeats another, told by their words alone. Erasure has neither a key nor a model to ask."""

from collections.abc import Collection, Iterable

from adk_memory.caching import Recent
from adk_memory.core.stored import ConversationKey
from adk_memory.core.terms import digest, suffixes, without_placeholders
from adk_memory.core.traits import is_familiar
from adk_memory.core.words import STOP_WORDS, VAGUE, split_words, stem
from adk_memory.entries import MemoryEntry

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


def words_of(text: str) -> Words:
    words = {
        root: not is_familiar(word) if word.isalpha() else len(word) > 2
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
