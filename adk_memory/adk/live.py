"""Recall in `run_live`, where ADK sends nothing that a `before_model_callback` adds to its request.

The instruction carries the profile, what is pinned and what the last spoken words recall. A typed message carries its
own block.
"""

from collections.abc import Awaitable, Callable

from google.adk.agents import BaseAgent, LlmAgent
from google.adk.agents.callback_context import CallbackContext
from google.adk.agents.invocation_context import InvocationContext
from google.adk.agents.live_request_queue import LiveRequest, LiveRequestQueue
from google.adk.agents.readonly_context import ReadonlyContext
from google.adk.models.llm_request import LlmRequest
from google.adk.tools.base_tool import BaseTool
from google.adk.tools.base_toolset import BaseToolset
from google.adk.tools.tool_context import ToolContext
from google.genai import types

from adk_memory.adk.consent import PLUGIN_NAME
from adk_memory.adk.contents import with_text
from adk_memory.adk.injection import Recall, talk_in
from adk_memory.context.text import one_line
from adk_memory.recall.block import profile_text
from adk_memory.turns import active_events, event_text


class LiveRecall:
    def __init__(self, recall: Recall, invocation: InvocationContext, queue: LiveRequestQueue) -> None:
        self._recall = recall
        self._in_messages: set[str] = set()
        self._in_instruction: set[str] = set()
        invocation.live_request_queue = _Copying(queue)

    def connect(self, agent: BaseAgent) -> None:
        """Each agent has a connection of its own, and only its tools can add to that one's instruction."""
        self._in_messages.clear()
        if isinstance(agent, LlmAgent) and not any(isinstance(tool, _Instruction) for tool in agent.tools):
            agent.tools = [*agent.tools, _Instruction()]

    async def instruct(self, context: CallbackContext, request: LlmRequest) -> None:
        events = active_events(context.session.events)
        # A typed message of this call has had its own block.
        untyped = [
            e for e in events if not (e.author == "user" and e.content and e.invocation_id == context.invocation_id)
        ]
        found = await self._recall.search(context, talk_in(untyped), _said(context))
        block = self._recall.block(context, found, self._recall.pinned(context), said=_said(context))
        self._in_instruction = set(block.shows)
        if texts := list(filter(None, [profile_text(found), block.text])):
            request.append_instructions(texts)

    async def add_to_typed(self, context: CallbackContext, message: types.Content) -> None:
        """`message` is the very object that is about to be sent, and that the session holds."""
        event = next((event for event in reversed(context.session.events) if event.content is message), None)
        if event is None:  # It was spoken, so the model has heard it already.
            return
        found = await self._recall.search(context, talk_in(active_events(context.session.events)), _said(context))
        known = self._in_messages | self._in_instruction
        block = self._recall.block(context, found, [], said=_said(context), known=known)
        self._in_messages.update(block.shows)
        if block.text:
            event.content = message.model_copy()
            message.parts = with_text(message, block.text).parts


def _said(context: CallbackContext) -> set[str]:
    return {one_line(event_text(event)) for event in active_events(context.session.events)}


class _Copying(LiveRequestQueue):
    """The caller's queue, but what comes out of it may be added to."""

    def __init__(self, queue: LiveRequestQueue) -> None:
        self.__dict__ = queue.__dict__
        self._get = queue.get

    async def get(self) -> LiveRequest:
        request = await self._get()
        return request.model_copy(update={"content": request.content and request.content.model_copy()})


class _Instruction(BaseToolset):
    """Has no tools, and does nothing outside a live run of an app with the plugin."""

    async def get_tools(self, readonly_context: ReadonlyContext | None = None) -> list[BaseTool]:
        return []

    async def process_llm_request(self, *, tool_context: ToolContext, llm_request: LlmRequest) -> None:
        plugin = tool_context.get_invocation_context().plugin_manager.get_plugin(PLUGIN_NAME)
        instruct: Callable[[CallbackContext, LlmRequest], Awaitable[None]] | None = getattr(plugin, "_instruct", None)
        if instruct:
            await instruct(tool_context, llm_request)
