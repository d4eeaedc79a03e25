"""What an embedder is."""

from abc import ABC, abstractmethod
from collections.abc import Sequence


class Embedder(ABC):
    """Turns text into vectors whose cosine says how close two meanings are."""

    is_local: bool = False
    """True only if text never leaves the process and is not kept. Other embedders get queries redacted too."""

    @property
    def name(self) -> str:
        """A store remembers this, and refuses an embedder of another name."""
        return type(self).__qualname__

    @abstractmethod
    async def aembed_documents(self, texts: Sequence[str]) -> list[list[float]]:
        """One vector for each text, in order."""

    @abstractmethod
    async def aembed_query(self, text: str) -> list[float]: ...

    def for_store(self, name: str) -> "Embedder":
        """Itself, or an earlier form of itself that a store was made with under that name."""
        return self

    def clear_cache(self) -> None:  # noqa: B027 - most embedders keep nothing
        """Drops whatever is kept of earlier texts. Every erasure calls it."""
