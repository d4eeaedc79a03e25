"""What a memory is."""

from abc import ABC, abstractmethod

from adk_memory.entries import MemoryEntry, MemoryMetadata, MemorySearchFilter, MemorySearchResult


class Memory(ABC):
    """Remembers text by namespace.

    Ids are global, so code that takes an id from a model or an end user checks the entry's namespace first.
    """

    @abstractmethod
    async def add(self, content: str, *, namespace: str, metadata: MemoryMetadata | None = None) -> MemoryEntry:
        """Stores the content and returns the entry as stored."""

    @abstractmethod
    async def search(
        self, query: str, *, namespace: str, limit: int = 10, filter: MemorySearchFilter | None = None
    ) -> list[MemorySearchResult]:
        """The related entries, best first. An outage raises; it never reads as an empty list."""

    @abstractmethod
    async def get(self, id: str) -> MemoryEntry | None:
        """The entry with this id, whoever owns it, or None."""

    @abstractmethod
    async def delete(self, id: str) -> bool:
        """Erases one entry, and says whether there was one."""

    @abstractmethod
    async def clear(self, namespace: str) -> int:
        """Erases a namespace, and returns how many entries it held."""

    async def close(self) -> None:  # noqa: B027 - not every memory holds resources
        """Releases resources. Closing twice is harmless."""
