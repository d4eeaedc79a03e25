"""The default embedder: a small model that runs in this process."""

import asyncio
from collections.abc import Sequence

from adk_memory.embedders.base import Embedder
from adk_memory.inference import load_encoder

DEFAULT_MODEL = "intfloat/e5-small-v2"


class LocalEmbedder(Embedder):
    is_local = True

    def __init__(self, model: str = DEFAULT_MODEL) -> None:
        self._model = model
        self._prefixes = ("query: ", "passage: ") if "e5-" in model else ("", "")

    @property
    def name(self) -> str:
        return self._model

    async def aembed_documents(self, texts: Sequence[str]) -> list[list[float]]:
        return await asyncio.to_thread(self._embed, [self._prefixes[1] + text for text in texts])

    async def aembed_query(self, text: str) -> list[float]:
        return (await asyncio.to_thread(self._embed, [self._prefixes[0] + text]))[0]

    def _embed(self, texts: list[str]) -> list[list[float]]:
        vectors: list[list[float]] = load_encoder(self._model).embed(texts).tolist()
        return vectors
