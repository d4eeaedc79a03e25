"""Running a web app on a port until a signal comes."""

import asyncio
import errno
import signal
import socket
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress

import uvicorn
from starlette.types import ASGIApp

from adk_memory.errors import ConfigurationError

LOOPBACK = "127.0.0.1"
_LAST_REQUEST_SECONDS = 30


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield  # They are the caller's, who may have a store to close or a folder to remove.


def listen(host: str, port: int, *, or_any: bool = False) -> socket.socket:
    """`or_any` takes a free port if need be."""
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if or_any:
            return listen(host, 0)
        if error.errno == errno.EADDRINUSE:
            raise ConfigurationError(f"Port {port} is in use. Choose another with --port, or 0 for any.") from None
        raise ConfigurationError(f"Port {port} of {host} cannot be opened: {error.strerror}.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # Or each answer waits 40 ms behind its headers.
    return listener


@asynccontextmanager
async def running(app: ASGIApp, listener: socket.socket) -> AsyncIterator[None]:
    """Serves until the block ends, and lets a change that has begun finish."""
    config = uvicorn.Config(
        app,
        access_log=False,
        log_config=None,
        lifespan="off",
        ws="none",
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=_LAST_REQUEST_SECONDS,
    )
    server = _Server(config)
    serving = asyncio.create_task(server.serve([listener]))
    try:
        yield
    finally:
        server.should_exit = True
        await serving


def stop_signal() -> asyncio.Event:
    """Is set when the process is asked to end, or its terminal closes."""
    stop = asyncio.Event()
    with suppress(NotImplementedError, RuntimeError):  # Only the main thread of a Unix process can ask for these.
        for name in ("SIGTERM", "SIGHUP"):
            if hasattr(signal, name):
                asyncio.get_running_loop().add_signal_handler(getattr(signal, name), stop.set)
    return stop
