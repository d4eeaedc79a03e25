"""Where the real values behind a redacted session wait: in this process, or sealed beside the redacted ones."""

import logging
import secrets
from typing import NamedTuple

from adk_memory._util.caching import Recent
from adk_memory.errors import RedactionError
from adk_memory.privacy.keys import Key

logger = logging.getLogger(__name__)

Receipt = dict[str, str]
"""What is stored in order to get a real value back: a random ticket under "held", a ciphertext under "sealed"."""


class Depositor(NamedTuple):
    """A session, or else the user or the app whose state outlives sessions."""

    scope: str
    session_id: str | None = None


class Vault:
    """Seals, if it has a key. Otherwise it holds at most `max_bytes`, and what was used least recently gives way."""

    def __init__(self, key: Key | None, max_bytes: int) -> None:
        self._key = key
        self._max_bytes = max_bytes
        self._held: Recent[tuple[Depositor, str | None], tuple[str, str]] = Recent(max_bytes, lambda held: len(held[1]))
        self._warned: set[str] = set()

    def deposit(self, owner: Depositor, record: str, real: str, *, storable: str) -> Receipt:
        """Takes ASCII text. `storable` is as much of `real` as may be written down, even sealed."""
        receipt = {"sealed": self._key.seal(storable, scope=owner.scope, record_id=record)} if self._key else {}
        if receipt and real == storable:
            return receipt
        # A ticket, not the record's name: another replica may since have put another value behind the same tag.
        receipt["held"] = secrets.token_hex(8)
        if len(real) > self._max_bytes:
            self._warn_once("A value is larger than max_held_bytes, so later turns will see it redacted.")
            return receipt
        if self._held.size + len(real) > self._max_bytes:
            self._warn_once("max_held_bytes is used up, so the sessions idle longest now show placeholders.")
        self._held.put((owner, receipt["held"]), (record, real))
        return receipt

    def withdraw(self, owner: Depositor, record: str, receipt: Receipt) -> str | None:
        held_for, real = self._held.get((owner, receipt.get("held"))) or (None, None)
        if held_for == record:
            return real
        if "sealed" not in receipt or self._key is None:
            return None
        try:
            return self._key.unseal(receipt["sealed"], scope=owner.scope, record_id=record)
        except RedactionError:
            self._warn_once("Some of a session was altered or sealed with another key, and shows placeholders.")
            return None

    def release(self, owner: Depositor, receipt: Receipt) -> None:
        self._held.pop((owner, receipt.get("held")))

    def hand_over(self, owner: Depositor, receipt: Receipt, heir: Depositor) -> None:
        if held := self._held.pop((owner, receipt.get("held"))):
            self._held.put((heir, receipt["held"]), held)

    def forget(self, owner: Depositor | None = None) -> None:
        """None stands for everyone."""
        self._held.clear(lambda key: owner in (None, key[0]))

    def forget_scope(self, scope: str) -> None:
        """A user's state and all their sessions, even those that were deleted behind this vault's back."""
        self._held.clear(lambda key: key[0].scope == scope)

    def _warn_once(self, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            logger.warning(message)
