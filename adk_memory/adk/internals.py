"""What the plugin needs of ADK that ADK keeps private. tests/adk/test_plugin_internals.py fails if it changes."""

from google.adk.agents.invocation_context import InvocationContext
from google.adk.agents.readonly_context import ReadonlyContext
from google.adk.models.llm_request import LlmRequest, _is_transient_user_content
from google.adk.tools._forwarding_artifact_service import ForwardingArtifactService
from google.genai import types


def is_for_this_call(request: LlmRequest, content: types.Content) -> bool:
    """Whether the content is an instruction or retrieved context, and so no part of the conversation."""
    return _is_transient_user_content(request, content)


def static_prefix_length(request: LlmRequest) -> int:
    """How many leading contents belong to the agent's `static_instruction`."""
    return request._static_instruction_prefix_end_index or 0


def is_inside_agent_tool(invocation: InvocationContext) -> bool:
    """`AgentTool` runs its agent in a throwaway session, whose "user" is the calling model."""
    return isinstance(invocation.artifact_service, ForwardingArtifactService)


def outermost(context: ReadonlyContext) -> ReadonlyContext:
    """The context in the user's own conversation, from which any `AgentTool` was called."""
    while isinstance(files := context._invocation_context.artifact_service, ForwardingArtifactService):
        context = files.tool_context
    return context


def has_called_a_model(invocation: InvocationContext) -> bool:
    """Counted after every `before_model_callback` has let the request pass. Live runs are not counted."""
    return invocation._invocation_cost_manager._number_of_llm_calls > 0
