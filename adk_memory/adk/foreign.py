"""A memory that is not ours gets only what was said, redacted."""

from collections.abc import Sequence
from dataclasses import dataclass

from adk_memory._util.caching import Recent
from adk_memory.entries import MemorySearchResult
from adk_memory.longterm.drafts import check_text, storable
from adk_memory.longterm.user_memory import UserMemory
from adk_memory.privacy.known_values import KnownValues
from adk_memory.privacy.redaction import KEYED_MODES, Redactor, redacting
from adk_memory.settings import KEY_VARIABLE, privacy_mode, setting
from adk_memory.turns import Turn

_KNOWN_VALUES = 200_000
_known: Recent[str, KnownValues] = Recent(_KNOWN_VALUES, lambda values: 20 + len(values))


def foreign_mode() -> str:
    """It has no place for originals, and may serve other machines, so a key is used only if one is set."""
    mode = privacy_mode()
    return mode if mode not in KEYED_MODES else "pseudonymize" if setting(KEY_VARIABLE) else "redact"


async def redacted(namespace: str, turns: Sequence[Turn]) -> list[str]:
    known = _known.put(namespace, _known.setdefault(namespace, KnownValues()))  # It grows.
    redaction = Redactor.from_settings(foreign_mode()).within(namespace, known)
    texts, leads = [turn.text for turn in turns], [turn.lead for turn in turns]
    return [storable(each.value) for each in await redacting(lambda: redaction.texts(texts, leads=leads))]


@dataclass(frozen=True)
class ForeignMemory(UserMemory):
    _inner: UserMemory
    _namespace: str

    async def search(self, query: str, limit: int) -> list[MemorySearchResult]:
        return await self._inner.search(await self._redacted("query", query), limit)

    async def remember(self, content: str) -> None:
        await self._inner.remember(await self._redacted("content", content))

    async def forget(self, id: str) -> bool | None:
        return await self._inner.forget(id)

    async def _redacted(self, name: str, text: str) -> str:
        return (await redacted(self._namespace, [Turn("", "", 0, check_text(name, text))]))[0]
