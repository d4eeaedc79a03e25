"""Moving entries from one key to another, without asking the detector again."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from adk_memory.backends.keywords import Vocabulary, suffixes
from adk_memory.entries import MemoryEntry
from adk_memory.longterm.drafts import storable
from adk_memory.privacy.keys import Key
from adk_memory.privacy.placeholders import PLACEHOLDER, fold
from adk_memory.privacy.redaction import suffix
from adk_memory.transfer.moving import MovingEntry

_LONGEST_VALUE = 10_000


class KeyChange:
    """Leaves nothing that was derived from the old key, which may have leaked.

    A pseudonym whose value is sealed in any of the user's entries becomes the one that the new key gives that value.
    Any other is only renamed: it still ties the user's memories together, but no name leads to it.
    """

    def __init__(self, old: Key, new: Key) -> None:
        self._old_key, self._new_key = old, new
        self._suffixes: dict[tuple[str, str], str] = {}
        self._terms: dict[tuple[str, str], Sequence[str]] = {}

    def applies_to(self, moving: MovingEntry) -> bool:
        return moving.key == self._old_key.fingerprint

    def learn(self, moving: MovingEntry) -> None:
        """Call it with every entry before the first `apply`."""
        if not (moving.sealed and self.applies_to(moving)):
            return
        entry, scope = moving.entry, moving.entry.namespace
        said, _ = moving.unsealed(self._old_key)
        for redacted, original in [(entry.content, said.content), (entry.metadata.author, said.metadata.author)]:
            for placeholder, value in self._values(redacted or "", storable(original or ""), scope):
                new = self._suffixes[scope, placeholder["suffix"]] = suffix(self._new_key, value, scope)
                for terms in Vocabulary(self._new_key, scope).names({placeholder[0]: value}).values():
                    self._terms[scope, new] = terms

    def apply(self, moving: MovingEntry) -> MovingEntry:
        scope, id = moving.entry.namespace, moving.entry.id

        def rename(text: str) -> str:
            return PLACEHOLDER.sub(lambda placeholder: self._renamed(placeholder, scope), text)

        entry, sealed = rewritten(moving.entry, rename), moving.sealed
        if sealed:
            said = self._old_key.unseal(sealed, scope=scope, record_id=id)
            sealed = self._new_key.seal(rename(said), scope=scope, record_id=id)
        names = {each: self._terms[scope, each] for each in suffixes(entry.content) if (scope, each) in self._terms}
        return replace(moving, entry=entry, key=self._new_key.fingerprint, names=names, sealed=sealed)

    def _renamed(self, placeholder: re.Match[str], scope: str) -> str:
        if not (old := placeholder["suffix"]):
            return placeholder[0]
        new = self._suffixes.get((scope, old)) or suffix(self._new_key, f"former pseudonym {old}", scope)
        return f"[{placeholder['type']}_{new}]"

    def _values(self, redacted: str, original: str, scope: str) -> Iterator[tuple[re.Match[str], str]]:
        """Lays the two texts side by side. A value ends where it gives its pseudonym and the texts agree again."""
        placeholders = [each for each in PLACEHOLDER.finditer(redacted) if each["suffix"]]
        limits = [each.start() for each in placeholders] + [len(redacted)]
        start = limits[0]
        for placeholder, limit in zip(placeholders, limits[1:], strict=True):
            following = redacted[placeholder.end() : limit]
            if original.startswith(placeholder[0], start):  # A model wrote the pseudonym itself.
                start += len(placeholder[0]) + len(following)
                continue
            for end in range(start + 1, min(start + _LONGEST_VALUE, len(original)) + 1):
                value = original[start:end]
                spellings = {value, fold(value)} if original.startswith(following, end) else ()  # Folded before 0.3.
                if any(suffix(self._old_key, each, scope) == placeholder["suffix"] for each in spellings):
                    yield placeholder, value
                    start = end + len(following)
                    break
            else:
                return


def rewritten(entry: MemoryEntry, rewrite: Callable[[str], str]) -> MemoryEntry:
    """The entry with a rewrite of placeholders applied wherever they can stand."""
    metadata = entry.metadata
    custom = json.loads(rewrite(json.dumps(metadata.custom)))
    author = metadata.author and rewrite(metadata.author)
    return replace(entry, content=rewrite(entry.content), metadata=replace(metadata, author=author, custom=custom))
