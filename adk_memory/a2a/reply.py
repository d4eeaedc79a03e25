"""Putting the real values back into a remote agent's reply."""

import re
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from google.adk.events import Event
from google.genai import types

from adk_memory.privacy.placeholders import PLACEHOLDER, restore
from adk_memory.privacy.structured import rewrite_value

_UNFINISHED = re.compile(r"\[(?:[A-Z][A-Za-z0-9_]{0,46})?\Z")


class ReplyReader:
    """Reads the events of one reply, in order. `recall` adds the pseudonyms of earlier requests to `originals`."""

    def __init__(self, originals: Mapping[str, str], recall: Callable[[], Awaitable[None]]) -> None:
        self._originals = originals
        self._recall: Callable[[], Awaitable[None]] | None = recall
        self._waiting: Event | None = None

    async def read(self, event: Event) -> list[Event]:
        """The events to pass on. A chunk that ends inside a pseudonym waits for the next one."""
        event = event.model_copy(update={"content": event.content and event.content.model_copy(deep=True)})
        ready = []
        if waiting := self._waiting:
            self._waiting = None
            _carry_over(waiting, event)
            ready.append(waiting)
        if event.partial and _unfinished(event):
            self._waiting = event
        else:
            ready.append(event)
        return [await self._restored(event) for event in ready]

    async def finish(self) -> list[Event]:
        return [await self._restored(self._waiting)] if self._waiting else []

    async def _restored(self, event: Event) -> Event:
        if self._recall is not None:
            said = str(event.model_dump(include={"content", "output", "error_message"}, exclude_none=True))
            if any(match["suffix"] and match[0] not in self._originals for match in PLACEHOLDER.finditer(said)):
                recall, self._recall = self._recall, None
                await recall()
        for part in _parts(event):
            part.text = self._restore(part.text)
            if part.function_call:
                part.function_call.args = self._restore(part.function_call.args)
            if part.function_response:
                part.function_response.response = self._restore(part.function_response.response)
        event.output = self._restore(event.output)
        event.error_message = self._restore(event.error_message)
        return event

    def _restore(self, value: Any) -> Any:
        return rewrite_value(value, lambda texts, _: [restore(text, self._originals) for text in texts])


def _carry_over(chunk: Event, following: Event) -> None:
    """Moves the start of a pseudonym to the chunk that has more of it."""
    start, parts = _unfinished(chunk), _parts(following)
    if not parts or not parts[0].text:
        return
    joined = start + parts[0].text
    if PLACEHOLDER.match(joined) or (following.partial and _UNFINISHED.match(joined)):
        last = _parts(chunk)[-1]
        last.text, parts[0].text = (last.text or "").removesuffix(start), joined


def _unfinished(event: Event) -> str:
    parts = _parts(event)
    match = _UNFINISHED.search(parts[-1].text or "") if parts else None
    return match[0] if match else ""


def _parts(event: Event) -> list[types.Part]:
    return (event.content and event.content.parts) or []
