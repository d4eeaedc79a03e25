"""The audit trail: where the console's events go, and what can be read back of it."""

import io
import json
import threading
import time
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from sys import intern

from adk_memory._util.failures import failing_as
from adk_memory.errors import StoreError
from adk_memory.observability import AuditEvent, AuditHook, JsonLinesAudit, record


@dataclass(frozen=True, slots=True)
class Logged:
    at: float
    action: str
    namespace: str
    actor: str
    records: int


class Trail:
    """A log file is read, with what agents and earlier runs wrote. Otherwise only this run's events are known."""

    def __init__(self, hook: AuditHook | None) -> None:
        self.hook = hook
        self.path = hook.path if isinstance(hook, JsonLinesAudit) else None
        self.failed_at = 0.0
        self.damaged_lines = 0
        self._rows: list[Logged] = []
        self._first_line, self._offset = b"", 0
        self._reading = threading.Lock()

    def __call__(self, event: AuditEvent) -> None:
        try:
            if self.hook:
                record(self.hook, event)
        except StoreError:
            self.failed_at = time.time()
            raise
        if self.path is None:
            self._rows.append(
                Logged(event.at.timestamp(), event.action, event.namespace, event.actor or "", event.records)
            )

    def rows(self) -> list[Logged]:
        """The latest first. Blocks on the file."""
        with self._reading, failing_as(StoreError, "The audit log cannot be read ({})."):
            if self.path:
                self._catch_up(self.path)
            return self._rows[::-1]

    def _catch_up(self, path: Path) -> None:
        with path.open("rb") if path.exists() else io.BytesIO() as file:
            if (first := file.readline()) != self._first_line:  # It was rotated.
                self._rows, self._first_line, self._offset, self.damaged_lines = [], first, 0, 0
            file.seek(self._offset)
            for line in file:
                if line.endswith(b"\n"):  # Otherwise it is still being written.
                    self._offset += len(line)
                    self._add(line)

    def _add(self, line: bytes) -> None:
        """A line that a full disk cut short has the next one joined to it."""
        start = max(line.rfind(b'{"action"'), 0)
        try:
            event = json.loads(line[start:])
            action, namespace, actor = (intern(event.get(name) or "") for name in ("action", "namespace", "actor"))
            at = datetime.fromisoformat(event["at"]).timestamp()
            self._rows.append(Logged(at, action, namespace, actor, int(event["records"])))
            self.damaged_lines += start > 0
        except (ValueError, TypeError, KeyError, AttributeError):
            self.damaged_lines += bool(line.strip())
