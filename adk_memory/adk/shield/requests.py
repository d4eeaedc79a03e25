"""A request as the model may see it. A part's fields that are not named here are left out."""

import hashlib
from collections.abc import Mapping
from functools import cached_property
from typing import Any, cast

from google.adk.events import Event
from google.adk.models.llm_request import LlmRequest
from google.genai import types

from adk_memory._util.json_data import as_json
from adk_memory.context.assembly import PLACEHOLDER_ADVICE
from adk_memory.privacy.veil import Veil

AS_WRITTEN = "adk_memory_as_written"
"""In an event's metadata: its signed parts as the model wrote them, by the digests of their restored forms."""
FILE_NOTE = "(A file was here. It was not shared.)"
INSTRUCTION = (
    "Tags such as [PERSON_k3f9a2] stand for real names, numbers and dates. Use a tag wherever you would use its value, "
    "in replies and in tool calls, copied exactly: the user and the tools get the real value. The same tag is always "
    "the same value. A remark in round brackets after a tag is for you alone. A tag marked (withheld), or with no "
    "suffix, cannot be turned back, so ask the user for that value if you need it."
)


def is_media(part: types.Part) -> bool:
    return bool(part.inline_data or part.file_data)


def is_signed(part: types.Part) -> bool:
    return bool(part.thought or part.thought_signature)


def digest_of(part: types.Part) -> str:
    call = part.function_call
    said = [part.text, part.thought_signature, call and call.name, call and sorted(call.args or {})]
    return hashlib.sha256(ascii(said).encode()).hexdigest()[:32]


class Shielding:
    """Blocks on a model. The contents are shared with the session, so none is edited."""

    def __init__(self, veil: Veil, events: list[Event], *, passes_media: bool) -> None:
        self._veil, self._events, self._passes_media = veil, events, passes_media

    def request(self, request: LlmRequest, leads: Mapping[str, str]) -> None:
        """`leads` has the turn before a text, where compaction may have dropped that from the request."""
        request.contents = self.contents(request.contents, leads)
        if request.config.tools:
            request.config.tools = list(map(_without_our_advice, request.config.tools))
        given = request.config.system_instruction
        if isinstance(given, str | None):
            # By paragraph, so that a change of state costs the scan of one.
            paragraphs = [*map(self._veil.text, (given or "").split("\n\n")), INSTRUCTION]
            request.config.system_instruction = "\n\n".join(filter(None, paragraphs))
        else:
            [content] = self.contents(
                [given if isinstance(given, types.Content) else types.UserContent(cast(Any, given))], {}
            )
            content.parts = [*(content.parts or []), types.Part(text=INSTRUCTION)]
            request.config.system_instruction = content

    def contents(self, contents: list[types.Content], leads: Mapping[str, str]) -> list[types.Content]:
        shielded, lead = [], ""
        for content in contents:
            parts = (self._part(part, lead or leads.get(part.text or "", "")) for part in content.parts or [])
            shielded.append(content.model_copy(update={"parts": list(filter(None, parts))}))
            said = [part.text for part in content.parts or [] if part.text and not part.thought]
            lead = next((text for text in reversed(said) if not text.startswith("<")), lead)  # Not one of our blocks.
        return [content for content in shielded if content.parts]

    def _part(self, part: types.Part, lead: str) -> types.Part | None:
        if is_signed(part) and (digest := digest_of(part)) in self._as_written:
            return _as_written(part, self._as_written[digest])
        if part.tool_call or part.tool_response:  # The provider's own tools, which have seen only pseudonyms.
            return part
        if is_media(part):
            return part.model_copy(update={"part_metadata": None}) if self._passes_media else types.Part(text=FILE_NOTE)
        fields: dict[str, Any] = {"thought": part.thought, "thought_signature": part.thought_signature}
        if part.text is not None:
            fields["text"] = self._veil.text(part.text, lead)
            if part.thought and fields["text"] != part.text:  # Thought before the shield was on. Edited, it is refused.
                return None
        if call := part.function_call:
            fields["function_call"] = types.FunctionCall(id=call.id, name=call.name, args=self._data(call.args))
        if result := part.function_response:
            update = {"response": self._data(result.response), "parts": result.parts if self._passes_media else None}
            fields["function_response"] = result.model_copy(update=update)
        if code := part.executable_code:
            fields["executable_code"] = code.model_copy(update={"code": self._veil.text(code.code or "")})
        if ran := part.code_execution_result:
            fields["code_execution_result"] = ran.model_copy(update={"output": self._veil.text(ran.output or "")})
        return types.Part(**fields) if any(each is not None for each in fields.values()) else None

    def _data(self, data: Mapping[str, Any] | None) -> Any:
        """The outer keys of a call or a result are the tool's own, unless they are not spelled as code is."""
        shown = {}
        for key, value in (data or {}).items():
            [(veiled_key, veiled)] = self._veil.value({key: as_json(value, lenient=True)}).items()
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
