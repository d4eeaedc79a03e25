"""What `MemoryPlugin` does for a whole app, as callbacks for one agent."""

from google.adk.agents.callback_context import CallbackContext
from google.adk.models.llm_request import LlmRequest

from adk_memory.adk.compaction import DEFAULT_HISTORY_TOKENS, compact
from adk_memory.adk.source import source_for
from adk_memory.adk.thinking import drop_unbound_thinking


async def save_session_to_memory(callback_context: CallbackContext) -> None:
    """An `after_agent_callback` that saves the conversation. A failure is logged, and the next save catches up."""
    invocation = callback_context.get_invocation_context()
    await source_for(invocation).note_if_unwanted(invocation)
    await source_for(invocation).save(invocation)


def compact_request(
    callback_context: CallbackContext, llm_request: LlmRequest, *, max_tokens: int = DEFAULT_HISTORY_TOKENS
) -> None:
    """A `before_model_callback` that fits the conversation into a budget. Set another with `functools.partial`."""
    compact(callback_context, llm_request, max_tokens)
    drop_unbound_thinking(llm_request)
