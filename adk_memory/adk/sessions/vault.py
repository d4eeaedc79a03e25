"""Where the real values behind a redacted session wait: in this process, or sealed beside the redacted ones."""

import logging
import secrets
import threading
from collections import OrderedDict
from typing import NamedTuple

from adk_memory.errors import RedactionError
from adk_memory.privacy.redaction import Redactor

logger = logging.getLogger(__name__)

Receipt = dict[str, str]
"""What is stored in order to get a real value back: a random ticket under "held", a ciphertext under "sealed"."""


class Owner(NamedTuple):
    """A session, or else the user or the app whose state outlives sessions."""

    scope: str
    session_id: str | None = None


class Vault:
    """Holds at most `max_bytes`. The owners that were used least recently give way first."""

    def __init__(self, redactor: Redactor, max_bytes: int) -> None:
        self._redactor = redactor
        self._max_bytes = max_bytes
        self._held: OrderedDict[Owner, dict[str, tuple[str, str]]] = OrderedDict()
        self._bytes = 0
        self._lock = threading.Lock()
        self._warned: set[str] = set()

    def deposit(self, owner: Owner, record: str, real: str, *, storable: str) -> Receipt:
        """Takes ASCII text. `storable` is as much of `real` as may be written down, even sealed."""
        receipt = {}
        if self._redactor.mode == "reversible":
            receipt["sealed"] = self._redactor.seal(storable, scope=owner.scope, record_id=record)
        if not receipt or real != storable:
            # A ticket, not the record's name: another replica may since have put another value behind the same tag.
            receipt["held"] = secrets.token_hex(8)
            self._hold(owner, receipt["held"], record, real)
        return receipt

    def held(self, owner: Owner, record: str, receipt: Receipt) -> str | None:
        with self._lock:
            held_for, real = self._held.get(owner, {}).get(receipt.get("held", ""), (None, None))
            if held_for != record:
                return None
            self._held.move_to_end(owner)
            return real

    def unseal(self, owner: Owner, record: str, receipt: Receipt) -> str | None:
        if "sealed" not in receipt or self._redactor.mode != "reversible":
            return None
        try:
            return self._redactor.unseal(receipt["sealed"], scope=owner.scope, record_id=record)
        except RedactionError:
            self._warn_once("Some of a session was altered or sealed with another key, and shows placeholders.")
            return None

    def release(self, owner: Owner, receipt: Receipt) -> None:
        with self._lock:
            self._remove(owner, receipt.get("held", ""))

    def hand_over(self, owner: Owner, heir: Owner) -> None:
        with self._lock:
            if owner in self._held:
                self._held.setdefault(heir, {}).update(self._held.pop(owner))

    def forget(self, owner: Owner) -> None:
        with self._lock:
            for ticket in list(self._held.get(owner, ())):
                self._remove(owner, ticket)

    def clear(self) -> None:
        with self._lock:
            self._held.clear()
            self._bytes = 0

    def _hold(self, owner: Owner, ticket: str, record: str, real: str) -> None:
        if len(real) > self._max_bytes:
            self._warn_once("A value is larger than max_held_bytes, so later turns will see it redacted.")
            return
        with self._lock:
            self._held.setdefault(owner, {})[ticket] = (record, real)
            self._held.move_to_end(owner)
            self._bytes += len(real)
            while self._bytes > self._max_bytes:
                idlest, tickets = next(iter(self._held.items()))
                self._remove(idlest, next(iter(tickets)))
                self._warn_once("max_held_bytes is used up, so the sessions idle longest now show placeholders.")

    def _remove(self, owner: Owner, ticket: str) -> None:
        tickets = self._held.get(owner, {})
        if ticket in tickets:
            self._bytes -= len(tickets.pop(ticket)[1])
            if not tickets:
                del self._held[owner]

    def _warn_once(self, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            logger.warning(message)
