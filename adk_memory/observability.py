"""Trace spans and audit events. Both carry counts, never content."""

import asyncio
import inspect
import json
import logging
import os
import threading
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from functools import cache, partial
from pathlib import Path
from typing import Literal

from opentelemetry import trace

from adk_memory._util.failures import failing_as
from adk_memory.errors import ConfigurationError, StoreError
from adk_memory.settings import AUDIT_VARIABLE, setting

logger = logging.getLogger(__name__)


Action = Literal["write", "erase", "search", "inject", "read", "reveal", "restore", "export", "delegate", "rotate"]

_CHANGES = ("write", "erase", "rotate")
_OPERATORS = ("cli:", "console:")
_PATIENCE_SECONDS = 30

_actor: ContextVar[str | None] = ContextVar("actor", default=None)


@dataclass(frozen=True, kw_only=True)
class AuditEvent:
    """Something that was done with a user's data. It holds ids and counts, and never text."""

    action: Action
    namespace: str
    """Whose data it was."""
    records: int = 1
    """How many memories or events."""
    identifiers: Mapping[str, int] = field(default_factory=dict)
    """How many identifiers of each type those hold, or were restored."""
    recipient: str | None = None
    """The remote agent, for a delegation."""
    at: datetime = field(default_factory=lambda: datetime.now(UTC))
    ids: Sequence[str] = ()
    """The ids of the memories or sessions."""
    actor: str | None = field(default_factory=_actor.get)
    """Who did it: `agent:NAME`, `cli:LOGIN`, `console:LOGIN` or `mcp`. None is your own code."""


AuditHook = Callable[[AuditEvent], object]
_running_hooks: set[asyncio.Task[None]] = set()


class JsonLinesAudit:
    """An `audit=` hook that appends each event to a file as a line of JSON. Several processes may share the file."""

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path).expanduser().absolute()
        with failing_as(ConfigurationError, f"The audit log {self.path} cannot be written: {{}}."):
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self._append(b"")

    def __call__(self, event: AuditEvent) -> None:
        self._append(json.dumps({**asdict(event), "at": event.at.isoformat()}).encode() + b"\n")

    def _append(self, line: bytes) -> None:
        # Opened each time, so that the log can be rotated. One unbuffered write keeps the lines of processes apart.
        with open(self.path, "ab", buffering=0, opener=partial(os.open, mode=0o600)) as file:
            if file.write(line) < len(line):
                raise OSError("The disk is full.")


def audit_hook(given: AuditHook | None) -> AuditHook | None:
    """The hook that was passed, or else the log that the environment names."""
    return JsonLinesAudit(path) if given is None and (path := setting(AUDIT_VARIABLE)) else given


def current_actor() -> str | None:
    return _actor.get()


@contextmanager
def acting_as(actor: str) -> Iterator[None]:
    token = _actor.set(actor)
    try:
        yield
    finally:
        _actor.reset(token)


def report(hook: AuditHook | None, event: AuditEvent) -> None:
    """An operator is shown only what is on record. Any other failure is logged, as a turn or a change must go on."""
    if hook is None:
        return
    is_operators = (event.actor or "").startswith(_OPERATORS)
    try:
        if is_operators:
            record(hook, event)
        elif inspect.isawaitable(outcome := hook(event)):
            _finish(outcome, event)
    except Exception as error:
        if is_operators and event.action not in _CHANGES:
            raise
        _log_failure(error, event)


def record(hook: AuditHook, event: AuditEvent) -> None:
    """Blocks until the hook has the event, even an `async` one."""
    with failing_as(StoreError, "The audit log cannot be written ({}), and nothing is shown that is not on record."):
        if inspect.isawaitable(outcome := hook(event)):
            asyncio.run_coroutine_threadsafe(asyncio.wait_for(outcome, _PATIENCE_SECONDS), _loop_apart()).result()


@cache
def _loop_apart() -> asyncio.AbstractEventLoop:
    """One for all events, as a hook may keep a connection."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="adk-memory-audit", daemon=True).start()
    return loop


def _finish(outcome: Awaitable[object], event: AuditEvent) -> None:
    async def wait() -> None:
        try:
            await outcome
        except Exception as error:
            _log_failure(error, event)

    try:
        task = asyncio.get_running_loop().create_task(wait())
    except RuntimeError:
        asyncio.run(wait())
    else:
        _running_hooks.add(task)
        task.add_done_callback(_running_hooks.discard)


def _log_failure(error: Exception, event: AuditEvent) -> None:
    logger.error("The audit hook raised %s, so a %s event went unrecorded.", type(error).__name__, event.action)


@contextmanager
def span(name: str, **counts: int) -> Iterator[trace.Span]:
    """A span in the caller's trace. A failure is recorded by type alone, as a foreign message could quote text."""
    with trace.get_tracer("adk_memory").start_as_current_span(
        f"adk_memory.{name}", attributes=counts, record_exception=False, set_status_on_exception=False
    ) as current:
        try:
            yield current
        except Exception as error:
            current.set_status(trace.StatusCode.ERROR, type(error).__name__)
            raise
