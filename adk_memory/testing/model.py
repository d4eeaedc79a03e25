"""A chat model that follows a script, for testing agents with no API key."""

import inspect
import re
from collections.abc import AsyncGenerator, Sequence
from typing import Any

from google.adk.models.base_llm import BaseLlm
from google.adk.models.llm_request import LlmRequest
from google.adk.models.llm_response import LlmResponse
from google.genai import types
from pydantic import Field

from adk_memory.errors import InvalidInputError


def tool_call(name: str, /, **args: Any) -> types.Part:
    """A step in which the model calls a tool."""
    return types.Part(function_call=types.FunctionCall(name=name, args=args))


class ScriptedModel(BaseLlm):
    """Answers each request with the next step of `script`, and with `default` once the script runs out.

    A step is text, a `Part`, a list of those (one reply with several parts), a whole `LlmResponse`, an exception to
    raise, or a function, plain or async, that takes the request and returns any of these.
    """

    model: str = "scripted"
    script: list[Any] = Field(default_factory=list)
    default: Any = "ok"
    requests: list[LlmRequest] = Field(default_factory=list, repr=False)
    """Every request, as it was when it arrived."""

    @property
    def last_prompt(self) -> str:
        """All that the latest request showed the model, as text: the instruction, the turns and the tool traffic."""
        return prompt_text(self.requests[-1])

    async def generate_content_async(
        self, llm_request: LlmRequest, stream: bool = False
    ) -> AsyncGenerator[LlmResponse, None]:
        self.requests.append(_snapshot(llm_request))
        step = self.script.pop(0) if self.script else self.default
        if callable(step) and not isinstance(step, type):
            step = step(llm_request)
        if inspect.isawaitable(step):
            step = await step
        if isinstance(step, BaseException) or (isinstance(step, type) and issubclass(step, BaseException)):
            raise step
        if isinstance(step, LlmResponse):
            yield step.model_copy(deep=True)
            return
        parts = [_as_part(item) for item in (step if isinstance(step, list | tuple) else [step])]
        if stream:
            for part in parts:
                for word in re.findall(r"\S+\s*|\s+", part.text or ""):
                    yield _reply([types.Part(text=word, thought=part.thought)], partial=True)
        yield _reply(parts)


def prompt_text(request: LlmRequest) -> str:
    """A request as plain text, a line for each part."""
    lines = [str(request.config.system_instruction or "")]
    for content in request.contents:
        lines += [part.text or part.model_dump_json(exclude_none=True) for part in content.parts or []]
    return "\n".join(lines)


def _snapshot(request: LlmRequest) -> LlmRequest:
    # Not a deep copy of the whole: the request also holds the live tools.
    contents = [content.model_copy(deep=True) for content in request.contents]
    return request.model_copy(update={"contents": contents, "config": request.config.model_copy()})


def _as_part(step: object) -> types.Part:
    if isinstance(step, str):
        return types.Part(text=step)
    if isinstance(step, types.Part):
        return step.model_copy(deep=True)  # ADK writes an id into each call, and a step may be used twice.
    raise InvalidInputError(f"A script step is text, a Part, an exception or a function, not {type(step).__name__}.")


def _reply(parts: Sequence[types.Part], *, partial: bool | None = None) -> LlmResponse:
    usage = types.GenerateContentResponseUsageMetadata(prompt_token_count=0)  # ADK warns of a reply with none.
    return LlmResponse(content=types.Content(role="model", parts=list(parts)), partial=partial, usage_metadata=usage)
