"""One request to a remote agent: its redaction, and the pseudonyms needed to read the reply."""

import logging
import re
from collections.abc import Mapping, Sequence
from typing import Any

from a2a.types import Message
from google.adk.events import Event
from google.genai import types
from google.protobuf.json_format import MessageToDict, ParseDict

from adk_memory._util.json_data import as_json
from adk_memory.a2a.context import shareable_state, without_private_keys
from adk_memory.a2a.history import FILE_NOTE
from adk_memory.config import deterministic_json
from adk_memory.privacy.keys import Key
from adk_memory.privacy.known_values import KnownValues
from adk_memory.privacy.placeholders import PLACEHOLDER
from adk_memory.privacy.policy import PrivacyPolicy
from adk_memory.privacy.redaction import Redactor, suffix
from adk_memory.privacy.structured import (
    KEEP,
    REDACT,
    Fields,
    apply_shape,
    keep,
    redact_state_entries,
    rewrite_value,
)

logger = logging.getLogger(__name__)

_CONTENT: Fields = {
    "role": KEEP,
    "parts": {
        "text": REDACT,
        "function_call": {**keep("id", "name"), "args": REDACT},
        "function_response": {**keep("id", "name"), "response": REDACT},
    },
}
_PART_METADATA: Fields = {**keep("is_user_input", "adk_type", "adk_thought", "adk_is_long_running"), ...: REDACT}


class Delegation:
    """Lives as long as the request. Its methods block on the detector's model."""

    def __init__(
        self,
        key: Key,
        policy: PrivacyPolicy | None,
        scope: str,
        share_state: Sequence[str],
        leads: Mapping[str, str] | None = None,
    ) -> None:
        self._leads = leads
        self._known = KnownValues()
        self._redaction = Redactor(key=key, policy=policy).within(scope, self._known)
        self._key = key
        self._scope = scope
        self._share_state = share_state
        self._redacted_texts: set[str] = {FILE_NOTE}
        self.originals = self._redaction.total.originals
        self.removed = self._redaction.total.counts

    def redact_events(self, events: Sequence[Event]) -> list[Event]:
        contents = [as_json(event.content, lenient=True) for event in events]
        redacted = apply_shape(contents, _CONTENT, self._redact_local)
        self._redacted_texts.update(part["text"] for content in redacted for part in content["parts"] if "text" in part)
        return _with_contents(events, redacted)

    def redact_message(
        self, message: Message, metadata: Any, *, state: Mapping[str, Any], earlier: Sequence[str]
    ) -> tuple[Message, dict[str, Any] | None]:
        """The last word on what is sent, whatever hooks have added: text and data are redacted, and files removed."""
        sent = MessageToDict(message)
        parts = [part if part.keys() & {"text", "data"} else {"text": FILE_NOTE} for part in sent.get("parts", [])]
        if any(map(_is_function_response, parts)):
            # A runner refuses a function response that has text beside it.
            parts = [part for part in parts if "text" not in part]
        else:
            parts = [*({"text": text} for text in earlier), *parts, *self._state_parts(state)]
            self._report_withheld(state)
        shape: Fields = {
            "message": {
                **keep("messageId", "contextId", "taskId", "role", "extensions", "referenceTaskIds"),
                "parts": self._part_shape,
                "metadata": REDACT,
            },
            "metadata": REDACT,
        }
        request = {"message": {**sent, "parts": parts}, "metadata": as_json(metadata)}
        redacted = apply_shape(request, shape, self._redact)
        return ParseDict(redacted["message"], Message()), redacted["metadata"]

    def recall(self, events: Sequence[Event], states: Sequence[Mapping[str, Any]]) -> None:
        """Works out the pseudonyms of earlier requests again, since no record of them is kept."""
        self.redact_events(events)
        for state in states:
            self._state_parts(state)

    def _state_parts(self, state: Mapping[str, Any]) -> list[dict[str, Any]]:
        shared, _ = shareable_state(state, self._share_state)
        if not shared:
            return []
        redacted = dict(redact_state_entries(list(shared.items()), self._redact_local))
        text = f"Shared state: {deterministic_json(redacted)}"
        self._redacted_texts.add(text)
        return [{"text": text}]

    def _report_withheld(self, state: Mapping[str, Any]) -> None:
        """Of the keys that were to be shared. A nested key is data, and may itself be a name."""
        named = {name: state[name] for name in self._share_state if name in state}
        if withheld := shareable_state(named, named)[1]:
            redaction = Redactor("redact", policy=self._redaction.redactor.policy).within(self._scope, self._known)
            names = [name if name in named else redaction.text(name).value for name in withheld]
            logger.warning("share_state names state that is private, so these keys were not sent: %s", names)

    def _part_shape(self, part: Mapping[str, Any]) -> Fields:
        is_tool_traffic = part.get("metadata", {}).get("adk_type") in ("function_call", "function_response")
        return {
            "text": KEEP if part.get("text") in self._redacted_texts else REDACT,
            "data": {**keep("id", "name"), ...: REDACT} if is_tool_traffic else REDACT,
            "metadata": _PART_METADATA,
        }

    def _redact(self, values: list[Any]) -> list[Any]:
        return list(self._redaction.value(without_private_keys(values, []), self._leads).value)

    def _redact_local(self, values: list[Any]) -> list[Any]:
        """Also renames pseudonyms that came from memory, which would otherwise be the same for every remote agent."""

        def rename(match: re.Match[str]) -> str:
            if not match["suffix"]:
                return match[0]
            renamed = f"[{match['type']}_{suffix(self._key, match['suffix'], self._scope)}]"
            self.originals.setdefault(renamed, match[0])
            return renamed

        return self._redact(rewrite_value(values, lambda texts, _: [PLACEHOLDER.sub(rename, text) for text in texts]))


def emptied(events: Sequence[Event]) -> list[Event]:
    """The events with their ids and none of their words."""
    contents = [
        {"parts": [{"text": "-"}, *({"function_call": {"id": call.id}} for call in event.get_function_calls())]}
        for event in events
    ]
    return _with_contents(events, contents)


def _with_contents(events: Sequence[Event], contents: Sequence[Any]) -> list[Event]:
    return [
        event.model_copy(update={"content": types.Content.model_validate(content)})
        for event, content in zip(events, contents, strict=True)
    ]


def _is_function_response(part: Mapping[str, Any]) -> bool:
    return bool(part.get("metadata", {}).get("adk_type") == "function_response")
