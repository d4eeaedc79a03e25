"""The audit events of this run, so that whoever uses the console can see what it records."""

from collections import deque
from dataclasses import dataclass

from adk_memory.core.back_end import BackEnd
from adk_memory.observability import AuditEvent, AuditHook

KEPT_EVENTS = 1000


class Trail:
    def __init__(self) -> None:
        self.events: deque[AuditEvent] = deque(maxlen=KEPT_EVENTS)
        """The latest first."""
        self.is_logged = False
        """They also go to a hook or a file, which outlasts the console."""

    def follow(self, back_end: BackEnd) -> None:
        if not isinstance(back_end.audit, _Both):
            self.is_logged = back_end.audit is not None
            back_end.audit = _Both(self, back_end.audit)


@dataclass(frozen=True)
class _Both:
    trail: Trail
    hook: AuditHook | None

    def __call__(self, event: AuditEvent) -> object:
        self.trail.events.appendleft(event)
        return self.hook(event) if self.hook else None
