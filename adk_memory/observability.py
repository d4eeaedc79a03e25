"""Trace spans and audit events. Both carry counts, never content."""

import asyncio
import inspect
import logging
from collections.abc import Awaitable, Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Literal

from opentelemetry import trace

logger = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class AuditEvent:
    action: Literal["write", "erase", "reveal", "delegate"]
    namespace: str
    """Whose data it was."""
    records: int = 1
    identifiers: Mapping[str, int] = field(default_factory=dict)
    """How many identifiers of each type were removed, erased or revealed."""
    recipient: str | None = None
    """The remote agent, for a delegation."""
    at: datetime = field(default_factory=lambda: datetime.now(UTC))


AuditHook = Callable[[AuditEvent], object]
_running_hooks: set[asyncio.Task[None]] = set()


def report(hook: AuditHook | None, event: AuditEvent) -> None:
    """Tells the hook of something that has already happened, so its failure is logged and not raised."""
    if hook is None:
        return
    try:
        if inspect.isawaitable(outcome := hook(event)):
            _finish(outcome, event)
    except Exception as error:
        _log_failure(error, event)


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
