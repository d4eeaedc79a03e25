"""What a provider holds of earlier requests: a chain of interactions, or the prompt that Claude's thinking is bound to.

Either is good only while the request still begins as the earlier one did. So each reply notes its request's digest.
"""

import hashlib
import re
from collections.abc import Sequence

from google.adk.agents.callback_context import CallbackContext
from google.adk.models.llm_request import LlmRequest
from google.genai import types

from adk_memory._util.caching import Recent
from adk_memory.adk.internals import is_for_this_call

SENT = "adk_memory_sent"
"""In an event's metadata: the digest of the request that it answers."""
_CLAUDE = re.compile("(?i)claude|anthropic")
# These bind nothing, and want an open tool loop's thinking back. LiteLLM has their setting, so we cannot turn it off.
_EARLY_CLAUDE_BY_LITELLM = re.compile(r"/.*claude-(?:[a-z]+-)?[34]\b")
_sent: Recent[str, bool] = Recent(100_000)
"""The same digests, for a caller that has no hook on the reply."""


def is_held(context: CallbackContext, request: LlmRequest) -> bool:
    return bool(_CLAUDE.search(request.model or "")) or _can_chain(context)


def settle(context: CallbackContext, request: LlmRequest, last_removal: float | None) -> str | None:
    """For a request that is otherwise ready, and holds the whole conversation. Gives its digest, if that matters."""
    return _chain(context, request, last_removal) if _can_chain(context) else drop_unbound_thinking(context, request)


def drop_unbound_thinking(context: CallbackContext, request: LlmRequest) -> str | None:
    """Keeps the thinking that follows the very prompt it answered. Claude goes on without the rest."""
    if not _CLAUDE.search(request.model or ""):
        return None
    config, noted = request.config, {(each.custom_metadata or {}).get(SENT) for each in context.session.events}
    so_far = _digest(context.session.id, request.model, config.system_instruction, config.tools)
    asked = max((place for place, each in enumerate(request.contents) if _begins_a_turn(request, each)), default=0)
    contents, is_bound = [], False
    for place, content in enumerate(request.contents):
        is_needed = place > asked and _EARLY_CLAUDE_BY_LITELLM.search(request.model or "")
        parts = content.parts or []
        if content.role == "model" and not (is_bound or is_needed) and any(part.thought for part in parts):
            content = content.model_copy(update={"parts": [part for part in parts if not part.thought]})
        if content.parts:
            contents.append(content)
            so_far = _digest(so_far, content.model_dump(exclude_none=True))
        if content.role != "model":
            is_bound = so_far in noted or bool(_sent.get(so_far))
        elif place == asked + 1 and not any(part.thought for part in content.parts or []):
            _stop_thinking(config)
    request.contents = contents
    _sent.put(so_far, True)
    return so_far


def _stop_thinking(config: types.GenerateContentConfig) -> None:
    """With a fixed budget, Claude refuses a turn that does not begin with its thinking."""
    if config.thinking_config and (config.thinking_config.thinking_budget or 0) > 0:
        config.thinking_config = types.ThinkingConfig(thinking_budget=0)


def _chain(context: CallbackContext, request: LlmRequest, last_removal: float | None) -> str:
    """Sends only what is new, or starts a new chain if the old one holds anything that the request no longer does."""

    def digest(contents: Sequence[types.Content]) -> str:
        lasting = (each for each in contents if not is_for_this_call(request, each))
        return _digest(last_removal, *(each.model_dump(exclude_none=True) for each in lasting))

    whole, roles = request.contents, "".join("m" if each.role == "model" else "u" for each in request.contents)
    answer = re.search("m+(?=u+$)", roles)
    if previous := request.previous_interaction_id:
        noted = {
            (each.custom_metadata or {}).get(SENT) for each in context.session.events if each.interaction_id == previous
        }
        if answer is None or digest(whole[: answer.start()]) not in noted:
            request.previous_interaction_id = None
        elif not _is_gemini(context):  # ADK cuts those itself, and takes the signatures from the last answer.
            request.contents = whole[answer.end() :]
    return digest(whole)


def _model(context: CallbackContext) -> object:
    return getattr(context.get_invocation_context().agent, "canonical_model", None)


def _is_gemini(context: CallbackContext) -> bool:
    return getattr(_model(context), "use_interactions_api", False)


def _can_chain(context: CallbackContext) -> bool:
    """OpenAI's is known by name, as its module imports the SDK."""
    return _is_gemini(context) or any(kind.__name__ == "OpenAIResponsesLlm" for kind in type(_model(context)).__mro__)


def _begins_a_turn(request: LlmRequest, content: types.Content) -> bool:
    is_a_result = any(part.function_response for part in content.parts or [])
    return content.role != "model" and not is_a_result and not is_for_this_call(request, content)


def _digest(*values: object) -> str:
    return hashlib.sha256(ascii(values).encode()).hexdigest()[:32]
