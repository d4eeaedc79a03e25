"""Putting the real values back into a remote agent's reply."""

import re
from collections import Counter
from collections.abc import Awaitable, Callable, Mapping
from functools import partial
from typing import Any

from google.adk.events import Event
from google.genai import types

from adk_memory.privacy.restoring import Restorer
from adk_memory.privacy.structured import rewrite_value

_RESPELLED = re.compile(r"[A-Za-z]_(?P<suffix>[A-Za-z0-9]{6})\b")
_WHOLE = re.compile(r"[\\\[*]{0,4}[A-Za-z][\w\\]{0,46}_[A-Za-z0-9]{6}\b")
_UNFINISHED = re.compile(r"(?:\\?\[(?:[A-Z][A-Za-z0-9_\\]{0,46})?|\b[A-Z]{2,}\\?_[a-z0-9]{0,5})\Z")
"""A pseudonym of an earlier request is not known until it is whole."""


class ReplyReader:
    """Reads the events of one reply, in order. `recall` adds the pseudonyms of earlier requests to `originals`."""

    def __init__(self, originals: Mapping[str, str], recall: Callable[[], Awaitable[None]]) -> None:
        self._originals = originals
        self._recall: Callable[[], Awaitable[None]] | None = recall
        self._waiting: Event | None = None
        self.restored = Counter[str]()

    async def read(self, event: Event) -> list[Event]:
        """The events to pass on. A chunk that ends inside a pseudonym waits for the next one."""
        event = event.model_copy(update={"content": event.content and event.content.model_copy(deep=True)})
        ready = []
        if waiting := self._waiting:
            self._waiting = None
            self._carry_over(waiting, event)
            ready.append(waiting)
        if event.partial and self._unfinished(event):
            self._waiting = event
        else:
            ready.append(event)
        return [await self._restored(event) for event in ready]

    async def finish(self) -> list[Event]:
        return [await self._restored(self._waiting)] if self._waiting else []

    async def _restored(self, event: Event) -> Event:
        if self._recall is not None:
            said = str(event.model_dump(include={"content", "output", "error_message"}, exclude_none=True))
            known = {name[-7:-1] for name in self._originals}
            if any(match["suffix"].lower() not in known for match in _RESPELLED.finditer(said.replace("\\", ""))):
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
        restore = partial(Restorer(self._originals).restore, counts=self.restored)
        return rewrite_value(value, lambda texts, _: list(map(restore, texts)))

    def _carry_over(self, chunk: Event, following: Event) -> None:
        """Moves the start of a pseudonym to the chunk that may have more of it."""
        start, parts = self._unfinished(chunk), _parts(following)
        if not parts or not parts[0].text:
            return
        joined = start + parts[0].text
        # A last event may repeat the whole reply, and then completes nothing.
        if following.partial or _WHOLE.match(joined):
            last = _parts(chunk)[-1]
            last.text, parts[0].text = (last.text or "").removesuffix(start), joined

    def _unfinished(self, event: Event) -> str:
        text = (_parts(event)[-1].text or "") if _parts(event) else ""
        match = _UNFINISHED.search(text[-60:])
        return max(match[0] if match else "", Restorer(self._originals).unfinished(text), key=len)


def _parts(event: Event) -> list[types.Part]:
    return (event.content and event.content.parts) or []
