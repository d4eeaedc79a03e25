"""The default embedder: a small model that runs in this process."""

import copy
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Self

from adk_memory._util.batching import batches
from adk_memory._util.workers import on_worker
from adk_memory.embedders.base import Embedder
from adk_memory.inference import load_encoder
from adk_memory.inference.source import LINKER_WEIGHTS, TAGGER_BASE, Source
from adk_memory.settings import DEFAULT_EMBEDDER

_E5 = re.compile(r"\be5[-_](small|base|large)", re.IGNORECASE)
_TEXTS_A_TURN = 8  # A long ingest gives way this often, to other users' writes and to cancellation.


class LocalEmbedder(Embedder):
    """A BERT or DistilBERT model, by its Hugging Face name or from a folder. It loads on first use.

    The prefixes go before each text. They default to E5's for a model of that family, and otherwise to none.
    """

    is_local = True

    def __init__(
        self,
        model: str | Path = DEFAULT_EMBEDDER,
        *,
        query_prefix: str | None = None,
        document_prefix: str | None = None,
    ) -> None:
        self._source = Source.parse(model)
        self._identity = self._source.identity()
        for_queries, for_documents = _usual_prefixes(f"{self._identity} {Path(self._source.location).name}")
        self._query_prefix = for_queries if query_prefix is None else query_prefix
        self._document_prefix = for_documents if document_prefix is None else document_prefix

    @property
    def name(self) -> str:
        # Another document prefix gives other vectors, which must not meet these in one store.
        is_usual = self._document_prefix == _usual_prefixes(self._identity)[1]
        return self._identity if is_usual else f"{self._identity} with prefix {self._document_prefix!r}"

    async def aembed_documents(self, texts: Sequence[str]) -> list[list[float]]:
        vectors: list[list[float]] = []
        for batch in batches(texts, _TEXTS_A_TURN):
            vectors += await self._embed([self._document_prefix + text for text in batch])
        return vectors

    async def aembed_query(self, text: str) -> list[float]:
        return (await self._embed([self._query_prefix + text], is_query=True))[0]

    def for_conversations(self) -> Self:
        """For this package's own use. With the linker, a message finds what bears on it in other words."""
        linked = copy.copy(self)
        if (self.name, self._query_prefix) == (TAGGER_BASE, "query: "):
            linked._source = replace(self._source, adapter=LINKER_WEIGHTS)
        return linked

    def __repr__(self) -> str:
        return f"LocalEmbedder(model={self._source.location!r})"

    async def _embed(self, texts: list[str], *, is_query: bool = False) -> list[list[float]]:
        def embed() -> list[list[float]]:
            vectors: list[list[float]] = load_encoder(self._source).embed(texts).tolist()
            return vectors

        return await on_worker(embed, is_query=is_query)


def _usual_prefixes(name: str) -> tuple[str, str]:
    return ("query: ", "passage: ") if _E5.search(name) else ("", "")
