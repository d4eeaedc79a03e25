"""A model's answer as the user and the tools get it."""

import json
from collections import Counter
from collections.abc import Callable, Collection
from contextlib import suppress
from typing import Any

from google.adk.models.llm_request import LlmRequest
from google.adk.models.llm_response import LlmResponse
from google.genai import types

from adk_memory.adk.shield.forms import dated
from adk_memory.adk.shield.requests import AS_WRITTEN, digest_of, is_signed
from adk_memory.privacy.restoring import Stream
from adk_memory.privacy.structured import rewrite_value
from adk_memory.privacy.veil import Veil


class Restoring:
    """For one model call. `types_for(tool)` are the types that a tool may be given, or None for all."""

    def __init__(self, veil: Veil, request: LlmRequest, types_for: Callable[[str], Collection[str] | None]) -> None:
        self._veil, self._restorer, self._types_for = veil, veil.restorer, types_for
        # Read now, as ADK takes the tools out of a request that has them in a cache.
        declared = (getattr(tool, "function_declarations", None) or [] for tool in request.config.tools or [])
        self._declarations: dict[str | None, types.FunctionDeclaration] = {d.name: d for each in declared for d in each}
        self._answer_schema = request.config.response_json_schema or request.config.response_schema
        self._stream = Stream(self._restorer)

    def response(self, response: LlmResponse) -> Counter[str]:
        """In place, as ADK would skip the agent's own callbacks for a new one. Counts what a whole reply got back."""
        restored = Counter[str]()
        written = (response.content and response.content.parts) or []
        is_last = not response.partial or bool(response.finish_reason or response.turn_complete)
        if response.partial:
            parts = [self._chunk(part) for part in written]
            parts += [types.Part(text=rest)] if is_last and (rest := self._stream.feed("", is_last=True)) else []
        else:
            parts, self._stream = [self._part(part, restored) for part in written], Stream(self._restorer)
            signed = {
                digest_of(new): _said(old, new) for old, new in zip(written, parts, strict=True) if is_signed(old)
            }
            if signed:
                response.custom_metadata = {**(response.custom_metadata or {}), AS_WRITTEN: signed}
        if parts:
            response.content = types.Content(role=response.content.role if response.content else "model", parts=parts)
        return restored

    def _chunk(self, part: types.Part) -> types.Part:
        if part.text is None or part.thought:
            return self._part(part, Counter())
        return part.model_copy(update={"text": self._stream.feed(part.text)})

    def _part(self, part: types.Part, counts: Counter[str]) -> types.Part:
        """Thoughts keep their pseudonyms. Providers want them back as they were."""
        update: dict[str, Any] = {}
        if part.text and not part.thought:
            update["text"] = self._text(part.text, counts)
            if update["text"] != part.text:
                self._veil.show_as(update["text"], part.text)
        if (call := part.function_call) and call.args:
            declared = self._declarations.get(call.name) or types.FunctionDeclaration()
            schema, allowed = declared.parameters_json_schema or declared.parameters, self._types_for(call.name or "")
            args = self._data(call.args, schema, declared.description or "", allowed, counts)
            update["function_call"] = call.model_copy(update={"args": args})
        return part.model_copy(update=update)

    def _text(self, text: str, counts: Counter[str]) -> str:
        with suppress(ValueError):
            if self._answer_schema and "DATE_" in text:
                return json.dumps(
                    self._data(json.loads(text), self._answer_schema, "", None, counts), ensure_ascii=False
                )
        return self._restorer.restore(text, counts=counts)

    def _data(
        self, data: Any, schema: Any, description: str, allowed: Collection[str] | None, counts: Counter[str]
    ) -> Any:
        def restored(text: str, label: str | None) -> str:
            plain = self._restorer.restore(text, allowed, counts)
            return (plain != text and dated(self._veil, text, label, schema, description)) or plain

        return rewrite_value(data, lambda texts, labels: list(map(restored, texts, labels)))


def _said(written: types.Part, restored: types.Part) -> Any:
    if written.function_call:
        return written.function_call.args
    return None if written.text == restored.text else written.text
