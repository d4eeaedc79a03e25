"""A server that has stopped answering would cost each request its whole timeout, and each turn several of those."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

T = TypeVar("T")

SILENT_SECONDS = 3.0
PATIENCE_SECONDS = 1.0
_PROBE_SECONDS = 10.0


class Silence:
    """Once nothing has been answered for a while, a request goes out only if a small probe is answered promptly.

    It gives up on no request that is under way, and the first answer to anything ends the silence.
    """

    def __init__(self, probe: Callable[[], Awaitable[Any]]) -> None:
        self._probe = probe
        self._since: float | None = None
        self._probes: set[asyncio.Task[None]] = set()

    async def ask(self, request: Callable[[], Awaitable[T]]) -> T:
        if self._since is not None and time.monotonic() > self._since + SILENT_SECONDS:
            # The probe outlives the wait, so that a server that is only slow to connect is found to be back.
            self._probes.add(probe := asyncio.create_task(self._try_probe()))
            probe.add_done_callback(self._probes.discard)
            if not (await asyncio.wait([probe], timeout=PATIENCE_SECONDS))[0]:
                raise TimeoutError
        return await self._watched(request)

    def close(self) -> None:
        for probe in list(self._probes):
            if not probe.get_loop().is_closed():
                probe.get_loop().call_soon_threadsafe(probe.cancel)

    async def _watched(self, request: Callable[[], Awaitable[T]]) -> T:
        began = time.monotonic()
        self._since = self._since or began
        try:
            answer = await request()
        except Exception:
            if time.monotonic() < began + PATIENCE_SECONDS:  # A prompt refusal keeps nobody waiting.
                self._since = None
            raise
        self._since = None
        return answer

    async def _try_probe(self) -> None:
        """If it is refused, the request itself finds out why."""
        await asyncio.gather(asyncio.wait_for(self._watched(self._probe), _PROBE_SECONDS), return_exceptions=True)
