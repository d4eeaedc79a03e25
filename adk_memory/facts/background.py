"""Distils finished conversations in the background, within a number of model calls an hour."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Sequence

from adk_memory._util.caching import Recent
from adk_memory._util.failures import report_failure
from adk_memory.entries import MemoryKind, MemorySearchFilter
from adk_memory.errors import ConfigurationError
from adk_memory.facts.distill import distill_to_semantic
from adk_memory.facts.extraction import Excerpt, ExtractedFact, Extractor
from adk_memory.longterm.conversations import Conversation
from adk_memory.longterm.memory import VectorMemory

logger = logging.getLogger(__name__)

_HOUR = 3600
_TRACKED_USERS = 10_000


class _CapReached(BaseException):
    """Not an Exception, which the distiller would report as the model's failure."""


class Distiller:
    """A conversation is finished when it has been silent for a while, or the user has begun another.

    What the cap or a restart leaves undone is taken up after the user's next conversation.
    """

    def __init__(self, extractor: Extractor, *, after: float, calls_an_hour: int) -> None:
        if not isinstance(extractor, Extractor):
            raise ConfigurationError("distill= takes an extractor, such as LLMExtractor(llm=...).")
        self._extractor = extractor
        self._after = after
        self._calls: deque[float] = deque(maxlen=calls_an_hour)
        self._waiting: dict[str, asyncio.TimerHandle] = {}
        self._running: dict[str, asyncio.Task[None]] = {}
        self._last_session: Recent[str, str | None] = Recent(_TRACKED_USERS)

    def __getstate__(self) -> dict[str, object]:
        return {**vars(self), "_waiting": {}, "_running": {}}

    def note_turn(self, memory: VectorMemory, conversation: Conversation) -> None:
        namespace, session_id = conversation.namespace, conversation.session_id
        if self._last_session.get(namespace) != session_id:
            self._last_session.put(namespace, session_id)
            self._start(memory, namespace, session_id)
        if timer := self._waiting.pop(namespace, None):
            timer.cancel()
        self._waiting[namespace] = asyncio.get_running_loop().call_later(
            self._after, self._start, memory, namespace, None
        )

    async def extract(self, entries: Sequence[Excerpt], known: Sequence[Excerpt]) -> Sequence[ExtractedFact]:
        if len(self._calls) == self._calls.maxlen and time.monotonic() - self._calls[0] < _HOUR:
            raise _CapReached
        self._calls.append(time.monotonic())
        return await self._extractor.extract(entries, known)

    def close(self) -> None:
        for timer in self._waiting.values():
            timer.cancel()
        for task in self._running.values():
            task.cancel()
        self._waiting.clear()

    def _start(self, memory: VectorMemory, namespace: str, open_session: str | None) -> None:
        if open_session is None:
            self._waiting.pop(namespace, None)
        task = asyncio.create_task(self._distill(memory, namespace, open_session, self._running.get(namespace)))
        self._running[namespace] = task
        task.add_done_callback(lambda _: self._running.get(namespace) is task and self._running.pop(namespace))

    async def _distill(
        self, memory: VectorMemory, namespace: str, open_session: str | None, earlier: asyncio.Task[None] | None
    ) -> None:
        if earlier and earlier.get_loop() is asyncio.get_running_loop():
            await earlier
        try:
            turns = memory.entries(namespace, filter=MemorySearchFilter(kind=MemoryKind.EPISODIC))
            finished = [
                turn async for turn in turns if open_session is None or turn.metadata.session_id != open_session
            ]
            await distill_to_semantic(finished, into=memory, extractor=self, namespace=namespace)
        except _CapReached:
            logger.warning("max_distill_calls is reached, so some conversations wait to be distilled.")
        except Exception as error:
            report_failure("Distilling conversations", error)
