"""Turns events and state into what may be stored, and back."""

import copy
import hashlib
import json
import secrets
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote

from google.adk.events import Event
from pydantic_core import to_jsonable_python

from adk_memory._util.failures import report_failure
from adk_memory._util.json_data import as_json
from adk_memory.adk.sessions.fields import EVENT, remove_files
from adk_memory.adk.sessions.vault import Depositor, Receipt, Vault
from adk_memory.entries import user_namespace
from adk_memory.errors import InvalidInputError, ModelError, RedactionError
from adk_memory.privacy.known_values import KnownValues
from adk_memory.privacy.placeholders import PLACEHOLDER
from adk_memory.privacy.redaction import Redactor
from adk_memory.privacy.structured import apply_shape, redact_state_entries, rewrite_value
from adk_memory.state import Scope, scope_of
from adk_memory.turns import content_text

RECEIPT = "_adk_memory"
"""The key of an event's receipt in its metadata. That of the state key `user:name` is `user:_adk_memory:name`."""
SEALED_NOTE = "(This is stored only in encrypted form.)"
_LONGEST_SPEECH, _LONGEST_DATA = 16_000, 1000
"""Past these a lossless copy has the note, so that no turn waits for the detector to read a paste or a table."""


@dataclass
class Learned:
    """What reading a session tells about how to write to it. It lives as long as the session object."""

    stored_keys: dict[str, str] = field(default_factory=dict, repr=False)
    """The stored name of each state key, which is another if the key itself holds an identifier."""
    identifiers: KnownValues = field(default_factory=KnownValues)
    lost: set[str] = field(default_factory=set)
    """The placeholders in what could not be restored."""


class SessionCodec:
    """Serves one call on one session, and counts what it did for the audit. Redacting blocks on a model."""

    def __init__(
        self,
        redactor: Redactor,
        vault: Vault,
        *,
        app_name: str,
        user_id: str,
        session_id: str,
        allow_binary: bool,
        is_lossless: bool,
        learned: Learned,
    ) -> None:
        self.learned = learned
        self._redactor = redactor
        self._vault = vault
        self._allow_binary = allow_binary
        self._is_lossless = is_lossless
        self._said = ""
        self.namespace = user_namespace(app_name, user_id)
        self.redaction = redactor.within(self.namespace, learned.identifiers)
        self.session = Depositor(self.namespace, session_id)
        self._owners = {
            Scope.APP: Depositor(f"adk/{quote(app_name, safe='', errors='surrogatepass')}"),
            Scope.USER: Depositor(self.namespace),
        }
        self._deposits: list[tuple[Depositor, Receipt]] = []
        self._overwritten: list[tuple[Depositor, Receipt]] = []
        self.revealed: Counter[str] = Counter()
        self.records_revealed = 0
        self.records_left_sealed = 0

    def redact_event(
        self, event: Event, stored_state: Mapping[str, Any], leads: Mapping[str, str] | None = None
    ) -> Event:
        if self._redactor.mode == "off":
            return event.model_copy(update={"actions": event.actions.model_copy()})
        delta = self._lasting(event.actions.state_delta)
        dumped = event.model_dump(exclude_none=True, exclude={"actions": {"state_delta"}}, warnings=False)
        dumped["actions"]["state_delta"] = delta
        dumped.get("custom_metadata", {}).pop(RECEIPT, None)
        real = as_json(dumped, binary=True, lenient=True)
        if not self._allow_binary:
            remove_files(dumped)
        storable = as_json(dumped, binary=self._allow_binary, lenient=True)

        if self._is_lossless:
            storable["actions"]["artifact_delta"], self._said = {}, content_text(event.content)

        def redact(values: list[Any]) -> list[Any]:
            return self._redact([_blank(each) if self._is_long(each) else each for each in values], leads)

        stored = apply_shape(storable, EVENT, redact)
        stored["actions"]["state_delta"] = self.redact_state(delta, stored_state)
        if stored != real:
            receipt = self._deposit(self.session, f"event/{event.id}", real, storable, stored)
            stored.setdefault("custom_metadata", {})[RECEIPT] = receipt
        return Event.model_validate(_encodable(stored))

    def restore_event(self, stored: Event) -> Event:
        receipt = (stored.custom_metadata or {}).get(RECEIPT)
        shown = receipt and stored.model_dump(include={"content", "actions", "output"})
        if (real := self._withdraw(self.session, f"event/{stored.id}", receipt, shown)) is not None:
            return Event.model_validate(real)
        event = copy.deepcopy(stored)
        if event.custom_metadata and event.custom_metadata.pop(RECEIPT, None):
            event.custom_metadata = event.custom_metadata or None
        event.actions.state_delta = {k: v for k, v in event.actions.state_delta.items() if not is_receipt(k)}
        return event

    def redact_state(self, state: Mapping[str, Any], stored_state: Mapping[str, Any]) -> dict[str, Any]:
        """The delta to store. The state that is stored now tells which receipts it replaces."""
        if self._redactor.mode == "off":
            return dict(state)
        if any(map(is_receipt, state)):
            raise InvalidInputError(f"State keys that start with '{RECEIPT}:' are reserved. Choose another name.")
        state = self._lasting(state)
        storable = as_json(state, binary=self._allow_binary)
        # An `output_key` repeats the reply, which the detector would read again under its key.
        brief = [SEALED_NOTE if self._is_long([v]) or (v and v == self._said) else v for v in storable.values()]
        named = [(_split(key)[1], value) for key, value in zip(storable, brief, strict=True)]
        entries = redact_state_entries(named, self._redact)
        delta, stored_keys = {}, self.learned.stored_keys
        for key, (redacted_name, value) in zip(storable, _encodable(entries), strict=True):
            prefix, name = _split(key)
            if redacted_name != name:
                # Two people's keys can redact to one name, so each gets an ending of its own.
                stored_keys.setdefault(key, f"{prefix}{redacted_name}#{self._ending(key)}")
            stored_key = stored_keys.get(key, key)
            owner, receipt_key = self._owner(key), _receipt_key(stored_key)
            delta[stored_key] = value
            if previous := stored_state.get(receipt_key):
                self._overwritten.append((owner, previous))
                delta[receipt_key] = None
            real = [key, as_json(state[key], binary=True)]
            if [stored_key, value] != real:
                record = _state_record(stored_key, value)
                delta[receipt_key] = self._deposit(owner, record, real, [key, storable[key]], [stored_key, value])
        return delta

    def redact_stored_state(self, stored_state: Mapping[str, Any], scopes: Collection[Scope]) -> dict[str, Any]:
        """The delta that replaces the identifiers in state that was written past this codec."""
        plain = [key for key in stored_state if not (is_receipt(key) or stored_state.get(_receipt_key(key)))]
        delta = self.redact_state({key: stored_state[key] for key in plain if scope_of(key) in scopes}, stored_state)
        return {key: value for key, value in delta.items() if is_receipt(key) or _receipt_key(key) in delta}

    def restore_state(self, stored: Mapping[str, Any]) -> dict[str, Any]:
        """The state with all the real values that can be had."""
        state = {}
        for stored_key, value in stored.items():
            if is_receipt(stored_key):
                continue
            real = None
            if receipt := stored.get(_receipt_key(stored_key)):
                record = _state_record(stored_key, value)
                real = self._withdraw(self._owner(stored_key), record, receipt, [stored_key, value])
            key, state_value = real or (stored_key, copy.deepcopy(value))
            state[key] = state_value
            self.learned.stored_keys[key] = stored_key
        return state

    def hand_over(self, session_id: str) -> None:
        """Makes the real values that were held for a session with no id yet those of the session that has one."""
        for owner, receipt in self._deposits:
            if owner == self.session:
                self._vault.hand_over(owner, receipt, owner._replace(session_id=session_id))

    def settle(self, *, written: bool) -> None:
        """Lets go of the real values that nothing stored points to any more."""
        for owner, receipt in self._overwritten if written else self._deposits:
            self._vault.release(owner, receipt)

    def _lasting(self, state: Mapping[str, Any]) -> dict[str, Any]:
        """A lossless session gives objects back as ADK's own services do, with their empty fields."""
        lasting = {key: value for key, value in state.items() if scope_of(key) is not Scope.TEMP}
        with suppress(ValueError):
            return to_jsonable_python(lasting) if self._is_lossless else lasting
        return lasting

    def _redact(self, values: list[Any], leads: Mapping[str, str] | None = None) -> list[Any]:
        try:
            return list(self.redaction.value(values, leads).value)
        except (ModelError, RedactionError) as error:
            if not self._is_lossless:
                raise
            report_failure("Making the redacted copy, so that the session has only the encrypted one,", error)
            return list(map(_blank, values))

    def _is_long(self, value: Any) -> bool:
        return self._is_lossless and len(str(value)) > (_LONGEST_SPEECH if isinstance(value, str) else _LONGEST_DATA)

    def _ending(self, key: str) -> str:
        if (secret := self._redactor.key) is None:
            return secrets.token_hex(4)
        return secret.digest(f"state-key:{key}", scope=self._owner(key).scope)[:4].hex()

    def _owner(self, key: str) -> Depositor:
        return self._owners.get(scope_of(key), self.session)

    def _deposit(self, owner: Depositor, record: str, real: Any, storable: Any, stored: Any) -> Receipt:
        found: dict[str, str] = {}  # Kept with the value, so that the session still knows them after a restart.

        def look(texts: Sequence[str], _: object) -> Sequence[str]:
            known = self.learned.identifiers
            found.update((text[each.start : each.end], each.entity_type) for text in texts for each in known.find(text))
            return texts

        rewrite_value(storable, look)
        real, chosen = json.dumps({"value": real, "found": found}), self._redactor.policy.restore
        if chosen is not None:
            storable = self._redactor.partly_restored(stored, self.redaction.total.originals)
            found = {value: entity_type for value, entity_type in found.items() if entity_type in chosen}
        storable = real if self._is_lossless else json.dumps({"value": storable, "found": found})
        receipt = self._vault.deposit(owner, record, real, storable=storable)
        self._deposits.append((owner, receipt))
        return receipt

    def _withdraw(self, owner: Depositor, record: str, receipt: object, stored: object) -> Any:
        if not isinstance(receipt, dict):
            return None
        real = self._vault.withdraw(owner, record, receipt)
        if real is None or self._redactor.policy.restore is not None:
            self.learned.lost.update(match[0] for match in PLACEHOLDER.finditer(str(stored)))
        if real is None:
            self.records_left_sealed += _is_sealed(receipt)
            return None
        if _is_sealed(receipt):
            self.records_revealed += 1
            self.revealed.update(match["type"] for match in PLACEHOLDER.finditer(str(stored)) if match["suffix"])
        deposit = json.loads(real)
        for value, entity_type in deposit["found"].items():
            self.learned.identifiers.learn(value, entity_type)
        return deposit["value"]


def _blank(value: Any) -> Any:
    """Of the same kind, as the field that it stands in may take no other."""
    if isinstance(value, dict):
        return value and {"sealed": SEALED_NOTE}
    return value and ([SEALED_NOTE] if isinstance(value, list) else SEALED_NOTE)


def _split(key: str) -> tuple[str, str]:
    prefix = scope_of(key).value
    return prefix, key.removeprefix(prefix)


def _receipt_key(key: str) -> str:
    prefix, name = _split(key)
    return f"{prefix}{RECEIPT}:{name}"


def is_receipt(key: str) -> bool:
    return _split(key)[1].startswith(f"{RECEIPT}:")


def _is_sealed(receipt: object) -> bool:
    return isinstance(receipt, dict) and "sealed" in receipt


def _state_record(key: str, stored_value: Any) -> str:
    """Ties a receipt to the value it was stored with, in case a writer that knew of no receipt replaces the value."""
    as_floats = json.loads(json.dumps(stored_value), parse_int=float)  # Some back ends have one type of number.
    return f"state/{key}/{hashlib.sha256(json.dumps(as_floats, sort_keys=True).encode()).hexdigest()}"


def _encodable(value: Any) -> Any:
    """The JSON data without lone surrogates, which no database takes."""
    return json.loads(json.dumps(value, ensure_ascii=False).encode("utf-8", "replace"))
