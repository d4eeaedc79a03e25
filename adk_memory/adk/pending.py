"""Saves that go on after their turn, and those that failed and are tried again."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from typing import Any, Self

logger = logging.getLogger(__name__)

Save = Callable[[], Awaitable[bool]]
"""False if it may work later."""

_MOST_AT_ONCE, _MOST_OWED = 200, 1000
_FIRST_PAUSE, _LONGEST_PAUSE, _GIVE_UP_SECONDS = 1.0, 60.0, 3600.0
_CLOSING_SECONDS = 300.0
_CLOSING_PAUSES = (0.0, 0.5, 1.0)


class PendingSaves:
    def __init__(self) -> None:
        self._tasks: set[asyncio.Task[None]] = set()
        self._owed: dict[str, tuple[Save, float]] = {}
        """By invocation, with the time of its first failure. The next to be tried comes first."""
        self._retrying: asyncio.Task[None] | None = None

    def __reduce__(self) -> tuple[type[Self], tuple[()]]:
        """A copy starts empty."""
        return type(self), ()

    @property
    def is_crowded(self) -> bool:
        return len(self._tasks) >= _MOST_AT_ONCE

    def start(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """A task of its own, so that a caller who hangs up does not cut it short."""
        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self._tasks.discard)
        return task

    async def save(self, invocation_id: str, save: Save) -> None:
        await self._attempt(invocation_id, save)
        if self._owed and (self._retrying is None or self._retrying.done()):
            self._retrying = asyncio.create_task(self._retry())

    async def settle(self) -> None:
        """Waits for the saves that are under way, and tries those that failed a few more times."""
        await asyncio.sleep(0)  # A run that has just ended has yet to start its save.
        loop = asyncio.get_running_loop()
        with suppress(TimeoutError):
            async with asyncio.timeout(_CLOSING_SECONDS):
                for _ in range(2):  # The end of a run that was cancelled starts its save in turn.
                    if own := [task for task in self._tasks if task.get_loop() is loop]:
                        await asyncio.wait(own)
                for pause in _CLOSING_PAUSES:
                    if self._owed:
                        await asyncio.sleep(pause)
                        await self._catch_up()
                if not self._owed:
                    if self._retrying and self._retrying.get_loop() is loop:
                        self._retrying.cancel()
                    return
        logger.error("Not every turn is in memory at the close. A conversation's next save will add what it lacks.")

    async def _attempt(self, invocation_id: str, save: Save) -> bool:
        is_done = False
        try:
            is_done = await save()
        finally:  # A save is owed too if its event loop ends first.
            owed = self._owed.pop(invocation_id, (save, time.monotonic()))
            if not is_done:
                self._owed[invocation_id] = owed
            if len(self._owed) > _MOST_OWED:
                self._give_up(next(iter(self._owed)))
        return is_done

    async def _catch_up(self) -> None:
        """Stops at the second failure: that is an outage, and not one turn's own fault."""
        failures = 0
        for invocation_id, (save, _) in list(self._owed.items()):
            if (failures := failures + (not await self._attempt(invocation_id, save))) > 1:
                return

    async def _retry(self) -> None:
        pause = _FIRST_PAUSE
        while self._owed:
            await asyncio.sleep(pause)
            await self._catch_up()
            pause = min(2 * pause, _LONGEST_PAUSE)
            for invocation_id, (_, since) in list(self._owed.items()):
                if time.monotonic() - since > _GIVE_UP_SECONDS:
                    self._give_up(invocation_id)

    def _give_up(self, invocation_id: str) -> None:
        del self._owed[invocation_id]
        logger.error("Gave up saving invocation %s. Its conversation's next save will add it.", invocation_id)
