"""Hosted embedding models, through LiteLLM."""

import asyncio
import math
from collections.abc import Sequence
from itertools import chain
from typing import Any

from pydantic import NonNegativeInt, PositiveFloat, PositiveInt
from tenacity import AsyncRetrying, RetryCallState, retry_if_exception, stop_after_attempt, wait_exponential_jitter

from adk_memory._util.batching import batches
from adk_memory._util.failures import translated
from adk_memory._util.validation import NotBlank, checked_options
from adk_memory.embedders.base import Embedder
from adk_memory.embedders.cache import EmbeddingLRUCache
from adk_memory.embedders.litellm_client import request_embeddings
from adk_memory.embedders.tasks import NO_TASKS, Task, takes_one_text, tasks_of
from adk_memory.errors import EmbeddingError

WITH_TASKS = "+tasks"
"""Ends the name where telling documents from queries gives documents other vectors."""

_SINGLE_TEXTS_AT_ONCE = 8
_FIRST_WAIT = 0.5
_LONGEST_WAIT = 30.0
_ADVICE = {
    400: "Check the model's name and options, and that no text is too long for it.",
    401: "Check the API key.",
    403: "Check that the API key may use this model.",
    404: "Check the model's name and api_base.",
    408: "Check the network, or raise timeout.",
    429: "The provider's rate limit or quota was reached.",
}


@checked_options
class LiteLLMEmbedder(Embedder):
    """Any embedding model that LiteLLM knows. `options` go to `litellm.embedding`: api_key, api_base, dimensions...

    A request that times out, cannot connect, or is answered 429 or 5xx is made up to `max_retries` more times.
    Models that tell documents from queries are told, unless `task_types` is False or a store was made without them.
    """

    def __init__(
        self,
        model: NotBlank,
        *,
        cache: EmbeddingLRUCache | None = None,
        batch_size: PositiveInt = 96,
        timeout: PositiveFloat = 30.0,
        max_retries: NonNegativeInt = 3,
        task_types: bool | None = None,
        **options: Any,
    ) -> None:
        self.model = model
        self.cache = cache
        self._batch_size = 1 if takes_one_text(model) else batch_size
        self._requests_at_once = _SINGLE_TEXTS_AT_ONCE if takes_one_text(model) else 1
        self._task_types = task_types
        is_plain = task_types is False or options.keys() & {"task_type", "input_type"}
        self._documents, self._queries = NO_TASKS if is_plain else tasks_of(model)
        self._max_retries = max_retries
        self._options = {**options, "timeout": timeout}
        self._erasures = 0

    @property
    def name(self) -> str:
        dimensions = self._options.get("dimensions")
        size, tasks = f"@{dimensions}" if dimensions else "", "" if self._documents == Task() else WITH_TASKS
        return f"litellm:{self.model.removeprefix('openai/')}{size}{tasks}"

    def for_store(self, name: str) -> Embedder:
        if self._task_types is not None or self.name != name + WITH_TASKS:
            return self
        sizes = {"batch_size": self._batch_size, "max_retries": self._max_retries}
        return LiteLLMEmbedder(self.model, cache=self.cache, task_types=False, **sizes, **self._options)

    async def aembed_documents(self, texts: Sequence[str]) -> list[list[float]]:
        return await self._embed(texts, self._documents)

    async def aembed_query(self, text: str) -> list[float]:
        return (await self._embed([text], self._queries))[0]

    def clear_cache(self) -> None:
        self._erasures += 1  # Keeps a request that is under way from putting its texts back.
        if self.cache is not None:
            self.cache.clear()

    def __repr__(self) -> str:
        return f"LiteLLMEmbedder(model={self.model!r})"

    async def _embed(self, texts: Sequence[str], task: Task) -> list[list[float]]:
        erasures, scope = self._erasures, self._cache_scope(task)
        vectors = {text: vector for text in texts if self.cache and (vector := self.cache.get(scope, text))}
        missing = [text for text in dict.fromkeys(texts) if text not in vectors]
        for wave in batches(missing, self._batch_size * self._requests_at_once):
            fetched = await asyncio.gather(*(self._fetch(batch, task) for batch in batches(wave, self._batch_size)))
            vectors.update(zip(wave, chain.from_iterable(fetched), strict=True))
        if len({len(vector) for vector in vectors.values()}) > 1:
            raise EmbeddingError(f"{self.model} returned vectors of different dimensions.")
        if self.cache is not None and erasures == self._erasures:
            for text in missing:
                self.cache.put(scope, text, vectors[text])
        return [list(vectors[text]) for text in texts]

    def _cache_scope(self, task: Task) -> str:
        return repr([self.name, task, *map(self._options.get, ["api_base", "input_type", "task_type"])])

    async def _fetch(self, texts: Sequence[str], task: Task) -> list[list[float]]:
        attempts = AsyncRetrying(
            retry=retry_if_exception(lambda error: _status(error) in (408, 429) or _status(error) >= 500),
            stop=stop_after_attempt(self._max_retries + 1),
            wait=_wait,
            reraise=True,
        )

        def explain(error: Exception) -> EmbeddingError:
            advice = _ADVICE.get(_status(error), "Check the API key, the network and the provider's status.")
            cause = f"{type(error).__name__} on attempt {attempts.statistics['attempt_number']}"
            return EmbeddingError(f"Embedding with {self.model} failed with {cause}. {advice}")

        with translated(Exception, explain):
            inputs, options = [task.prefix + text for text in texts], {**task.options, **self._options}
            data: Any = await attempts(asyncio.to_thread, request_embeddings, self.model, inputs, **options)
        return self._vectors(data, len(texts))

    def _vectors(self, data: Any, expected: int) -> list[list[float]]:
        if len(data or []) != expected:
            raise EmbeddingError(f"{self.model} returned {len(data or [])} vectors for {expected} texts.")
        try:
            # A stable sort, because some providers number every row 0.
            rows = sorted(data, key=lambda row: row.get("index") or 0)
            if all(row["embedding"] and all(map(math.isfinite, row["embedding"])) for row in rows):
                return [row["embedding"] for row in rows]
        except (AttributeError, KeyError, TypeError):
            pass
        raise EmbeddingError(f"{self.model} returned a vector that is empty or not made of finite numbers.")


def _status(error: BaseException) -> int:
    return getattr(error, "status_code", None) or 0


def _wait(attempt: RetryCallState) -> float:
    """As long as the provider asks, if it does."""
    headers = getattr(attempt.outcome and attempt.outcome.exception(), "litellm_response_headers", None) or {}
    try:
        return min(max(0.0, float(headers["retry-after"])), _LONGEST_WAIT)
    except (KeyError, ValueError):
        return wait_exponential_jitter(_FIRST_WAIT, _LONGEST_WAIT, jitter=_FIRST_WAIT / 2)(attempt)
