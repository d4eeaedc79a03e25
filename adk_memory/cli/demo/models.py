"""Who answers in the demo."""

import html
import os
import re
from collections.abc import AsyncGenerator, Callable

from google.adk import Agent
from google.adk.models import BaseLlm, Gemini
from google.adk.models.llm_request import LlmRequest
from google.adk.models.llm_response import LlmResponse
from google.genai import types

from adk_memory.errors import ConfigurationError
from adk_memory.turns import content_text

STAND_IN_NOTICE = "No language model is running: a stand-in repeats what memory gave it. Try --model, or --chat."

_GEMINI_SETTINGS = ("GOOGLE_API_KEY", "GEMINI_API_KEY", "GOOGLE_CLOUD_PROJECT")
_QUESTION = re.compile(r"\?\s*$|^(what|which|who|where|how|am i|do i|did i|tell me|remind me)\b", re.IGNORECASE)
_MEMORIES = re.compile(r"<memories>\n(.*?)\n</memories>", re.DOTALL)
_SAID_BY_USER = re.compile(r"^\[\d+\] \([^)]*\buser\b[^)]*\) (.*(?:\n    .*)*)", re.MULTILINE)


class DemoModel(BaseLlm):
    """Keeps nothing between calls, so whatever it knows was in its request."""

    model: str = "stand-in"
    answer: Callable[[LlmRequest], str]

    async def generate_content_async(
        self, llm_request: LlmRequest, stream: bool = False
    ) -> AsyncGenerator[LlmResponse, None]:
        yield LlmResponse(content=types.Content(role="model", parts=[types.Part(text=self.answer(llm_request))]))


def choose_model(name: str | None) -> BaseLlm:
    if name is None:
        return DemoModel(answer=_repeat_memory)
    name = name.strip() or Agent.DEFAULT_MODEL
    if name.startswith("gemini-"):
        if not any(map(os.environ.get, _GEMINI_SETTINGS)):
            raise ConfigurationError("Gemini needs a key. Set GOOGLE_API_KEY, or leave out --model.")
        return Gemini(model=name)
    os.environ.setdefault("LITELLM_LOCAL_MODEL_COST_MAP", "True")  # Or importing litellm fetches a price list.
    from google.adk.models.lite_llm import LiteLlm

    return LiteLlm(model=name)


def request_text(request: LlmRequest) -> str:
    return "\n".join(map(content_text, request.contents))


def recalled_in(request: LlmRequest) -> list[str]:
    """The user's own statements among the memories that the plugin put into a request, best first."""
    block = _MEMORIES.search(content_text(request.contents[-1]))
    said = _SAID_BY_USER.findall(block[1]) if block else []
    return [html.unescape(text) for text in said if not _QUESTION.search(text)]


def _repeat_memory(request: LlmRequest) -> str:
    said, *_ = request.contents[-1].parts or []
    if not _QUESTION.search(said.text or ""):
        return "Noted."
    recalled = recalled_in(request)
    return f"You told me: {recalled[0]}" if recalled else "Memory gave me nothing on that."
