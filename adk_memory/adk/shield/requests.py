"""A request as the model may see it. A part's fields that are not named here are left out."""

import hashlib
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, cast

from google.adk.events import Event
from google.adk.models.llm_request import LlmRequest
from google.genai import types

from adk_memory._util.json_data import as_json
from adk_memory.adk.contents import with_text
from adk_memory.adk.internals import in_place_of, is_for_this_call, static_prefix_length
from adk_memory.adk.shield.instructions import ADVICE, OwnWords
from adk_memory.config import MAX_TEXT_CHARACTERS
from adk_memory.context.assembly import PLACEHOLDER_ADVICE
from adk_memory.documents.attachments import with_files_read
from adk_memory.privacy.veil import Veil
from adk_memory.turns import content_text

AS_WRITTEN = "adk_memory_as_written"
"""In an event's metadata: its signed parts as the model wrote them, by the digests of their restored forms."""
_FILES = {"inline_data", "file_data"}
TOO_LONG = f"It is longer than the {MAX_TEXT_CHARACTERS:,} characters that the shield covers, so it was not sent."


def is_too_long(content: types.Content | None) -> bool:
    return len(content_text(content)) > MAX_TEXT_CHARACTERS


def is_signed(part: types.Part) -> bool:
    return bool(part.thought or part.thought_signature)


def digest_of(part: types.Part) -> str:
    call = part.function_call
    said = [part.text, part.thought_signature, call and call.name, call and sorted(call.args or {})]
    return hashlib.sha256(ascii(said).encode()).hexdigest()[:32]


class Shielding:
    """Blocks on a model. The contents are shared with the session, so none is edited."""

    def __init__(
        self, veil: Veil, events: list[Event], own: OwnWords | None = None, *, passes_media: bool = False
    ) -> None:
        self._veil, self._events, self._passes_media = veil, events, passes_media
        self._own, self._speakers, self._own_files = (own.texts, own.speakers, own.files) if own else (set(), (), [])

    def read_files(self, request: LlmRequest) -> None:
        request.contents = [in_place_of(request, each, self._readable(each)) for each in request.contents]

    def request(self, request: LlmRequest, leads: Mapping[str, str]) -> None:
        """`leads` has the turn before a text, where compaction may have dropped that from the request."""
        self.read_files(request)
        config, start, lead = request.config, static_prefix_length(request), ""
        for place, content in enumerate(request.contents):
            is_instruction = place < start or is_for_this_call(request, content)
            request.contents[place] = in_place_of(request, content, self._content(content, lead, leads, is_instruction))
            said = [part.text for part in content.parts or [] if part.text and not (part.thought or is_instruction)]
            lead = next((text for text in reversed(said) if not text.startswith("<")), lead)  # Not one of our blocks.
        request.contents = [content for content in request.contents if content.parts]
        if config.tools:
            config.tools = list(map(_without_our_advice, config.tools))
        given = config.system_instruction or ""
        if isinstance(given, str):
            config.system_instruction = f"{self._veil.instruction(given, self._own)}\n\n{ADVICE}".lstrip()
        else:
            content = self._readable(given if isinstance(given, types.Content) else types.UserContent(cast(Any, given)))
            config.system_instruction = with_text(self._content(content, "", {}, True), ADVICE)
        if config.cached_content and request.contents:  # ADK takes the instruction to be in that cache, and sends none.
            request.contents[0] = with_text(request.contents[0], ADVICE)

    def event(self, event: Event, leads: Mapping[str, str]) -> Event:
        content = event.content and self._content(self._readable(event.content), "", leads, False)
        return Event(**event.model_dump(include={"id", "invocation_id", "author", "timestamp"}), content=content)

    def _readable(self, content: types.Content) -> types.Content:
        if is_too_long(content):
            return types.Content(role=content.role, parts=[types.Part(text=f"(A message was here. {TOO_LONG})")])
        # The developer's files go as they are, and so do those that the model made and signed.
        unsigned = (part for part in content.parts or [] if not (content.role == "model" and part.thought_signature))
        if all(file in self._own_files for part in unsigned if (file := part.inline_data or part.file_data)):
            return content
        return with_files_read(content, stays=lambda _: self._passes_media)

    def _content(
        self, content: types.Content, lead: str, leads: Mapping[str, str], is_instruction: bool
    ) -> types.Content:
        def shown(text: str) -> str:
            if is_instruction or text.startswith(self._speakers):
                return self._veil.instruction(text, self._own)
            return self._veil.text(text, lead or leads.get(text, ""))

        parts = (self._part(part, shown) for part in content.parts or [])
        return content.model_copy(update={"parts": list(filter(None, parts))})

    def _part(self, part: types.Part, shown: Callable[[str], str]) -> types.Part | None:
        if is_signed(part) and (digest := digest_of(part)) in self._as_written:
            return _as_written(part, self._as_written[digest])
        if part.tool_call or part.tool_response:  # The provider's own tools, which have seen only pseudonyms.
            return part
        if part.inline_data or part.file_data:  # One that `_readable` has let stay.
            return part.model_copy(update={"part_metadata": None, "text": None})
        fields: dict[str, Any] = {"thought": part.thought, "thought_signature": part.thought_signature}
        if part.text is not None:
            fields["text"] = shown(part.text)
            if part.thought and fields["text"] != part.text:  # Thought before the shield was on. Edited, it is refused.
                return None
        if call := part.function_call:
            names = {k: v for k, v in (call.args or {}).items() if k == "agent_name" and f"[{v}] " in self._speakers}
            args = call.args and self._data(call.args) | names
            fields["function_call"] = types.FunctionCall(id=call.id, name=call.name, args=args)
        if result := part.function_response:
            fields["function_response"] = self._result(result)
        if code := part.executable_code:
            fields["executable_code"] = code.model_copy(update={"code": self._veil.text(code.code or "")})
        if ran := part.code_execution_result:
            fields["code_execution_result"] = ran.model_copy(update={"output": self._veil.text(ran.output or "")})
        return types.Part(**fields) if any(each is not None for each in fields.values()) else None

    def _result(self, result: types.FunctionResponse) -> types.FunctionResponse:
        data, files = result.response, result.parts
        if files:
            read = self._readable(
                types.Content(parts=[types.Part(**each.model_dump(include=_FILES)) for each in files])
            )
            files = [file for file, part in zip(files, read.parts or [], strict=True) if not part.text] or None
            data = {**(data or {}), "attached_files": text} if (text := content_text(read)) else data
        return result.model_copy(update={"response": self._data(data), "parts": files})

    def _data(self, data: Mapping[str, Any] | None) -> Any:
        """The outer keys of a call or a result are the tool's own, unless they are not spelled as code is."""
        shown, plain = {}, {key: as_json(value, lenient=True) for key, value in (data or {}).items()}
        if len(str(plain)) > MAX_TEXT_CHARACTERS:
            return {"error": TOO_LONG}
        for key, value in plain.items():
            [(veiled_key, veiled)] = self._veil.value({key: value}).items()
            shown[key if str(key).isidentifier() and str(key)[0].islower() else veiled_key] = veiled
        return data and shown

    @cached_property
    def _as_written(self) -> dict[str, Any]:
        notes = ((event.custom_metadata or {}).get(AS_WRITTEN) for event in self._events if event.author != "user")
        return {digest: written for each in notes for digest, written in (each or {}).items()}


def _without_our_advice(tool: Any) -> Any:
    """The memory tools tell a model never to pass a tag on, which is now just what it should do."""
    if not (declared := getattr(tool, "function_declarations", None)):
        return tool
    told = [each.description and each.description.replace(f" {PLACEHOLDER_ADVICE}", "") for each in declared]
    declared = [each.model_copy(update={"description": text}) for each, text in zip(declared, told, strict=True)]
    return tool.model_copy(update={"function_declarations": declared})


def _as_written(part: types.Part, written: Any) -> types.Part:
    if part.function_call:
        return part.model_copy(update={"function_call": part.function_call.model_copy(update={"args": written})})
    return part if written is None else part.model_copy(update={"text": written})
