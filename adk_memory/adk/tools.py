"""Memory tools for ADK agents. Whose memory it is comes from ADK's context, never from the model."""

import functools
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar, cast

from google.adk.memory import BaseMemoryService
from google.adk.tools.function_tool import FunctionTool
from google.adk.tools.tool_context import ToolContext

from adk_memory import toolkit
from adk_memory._util.clock import TIME_ZONE_KEY, in_time_zone
from adk_memory.adk.source import MemorySource, actor_of, knowledge_for, source_for
from adk_memory.context.text import counted, one_line, shorten
from adk_memory.errors import ConfigurationError
from adk_memory.longterm.memory import Memory
from adk_memory.observability import acting_as
from adk_memory.toolkit import Answer, OpenMemory

_HINT_CHARACTERS = 200
_Tool = TypeVar("_Tool", bound=Callable[..., Awaitable[Answer]])


def _described(description: str, name: str | None = None) -> Callable[[_Tool], _Tool]:
    """ADK shows a model the function's name and docstring."""

    def describe(tool: _Tool) -> _Tool:
        @functools.wraps(tool)
        async def audited(*args: Any, **kwargs: Any) -> Answer:
            context: ToolContext = kwargs.get("tool_context") or args[-1]
            with acting_as(actor_of(context.get_invocation_context())), in_time_zone(context.state.get(TIME_ZONE_KEY)):
                return await tool(*args, **kwargs)

        audited.__doc__ = description
        audited.__name__ = name or tool.__name__
        return cast(_Tool, audited)

    return describe


def is_memory_tool(tool: object) -> bool:
    return getattr(getattr(tool, "func", None), "__module__", None) == __name__


def _opener(context: ToolContext, source: MemorySource | None = None) -> OpenMemory:
    invocation = context.get_invocation_context()
    chosen = source or source_for(invocation)
    return lambda: chosen.open(invocation, chosen.filter_for(context))


async def _save(content: str, context: ToolContext, source: MemorySource | None = None) -> Answer:
    if not await source_for(context.get_invocation_context()).consent.allows_a_note(context):
        return dict(toolkit.OFF_THE_RECORD)
    return await toolkit.save(_opener(context, source), content)


def _own_source(memory: Memory | BaseMemoryService | None, namespace: str | None) -> MemorySource | None:
    return None if memory is None and namespace is None else MemorySource(memory, namespace)


@_described(toolkit.SEARCH_DESCRIPTION)
async def load_memory(query: str, tool_context: ToolContext) -> Answer:
    return await toolkit.search(_opener(tool_context), query)


@_described(toolkit.SAVE_DESCRIPTION)
async def save_memory(content: str, tool_context: ToolContext) -> Answer:
    return await _save(content, tool_context)


@_described(toolkit.CONVERSATIONS_DESCRIPTION)
async def search_past_conversations(query: str, tool_context: ToolContext) -> Answer:
    return await toolkit.search_conversations(_opener(tool_context), query, tool_context.session.id)


@_described(toolkit.KNOWLEDGE_DESCRIPTION)
async def search_knowledge_base(query: str, tool_context: ToolContext) -> Answer:
    return await toolkit.search_knowledge(lambda: knowledge_for(tool_context.get_invocation_context()), query)


class RememberMemoryTool(FunctionTool):
    """`save_memory`, on a memory and a namespace of your choice."""

    def __init__(
        self,
        memory: Memory | BaseMemoryService | None = None,
        *,
        namespace: str | None = None,
        name: str = "remember_memory",
    ) -> None:
        source = _own_source(memory, namespace)

        @_described(toolkit.SAVE_DESCRIPTION, name)
        async def remember(content: str, tool_context: ToolContext) -> Answer:
            return await _save(content, tool_context, source)

        super().__init__(remember)


class RecallMemoryTool(FunctionTool):
    """`load_memory`, on a memory and a namespace of your choice."""

    def __init__(
        self,
        memory: Memory | BaseMemoryService | None = None,
        *,
        namespace: str | None = None,
        name: str = "recall_memory",
        limit: int = toolkit.DEFAULT_LIMIT,
    ) -> None:
        if limit < 1:
            raise ConfigurationError(f"limit is {limit}. Pass 1 or more.")
        source = _own_source(memory, namespace)

        @_described(toolkit.SEARCH_DESCRIPTION, name)
        async def recall(query: str, tool_context: ToolContext) -> Answer:
            return await toolkit.search(_opener(tool_context, source), query, limit)

        super().__init__(recall)


class ForgetMemoryTool(FunctionTool):
    """Erases one memory by its id, if it is the calling user's. With `require_confirmation`, ADK asks them first."""

    def __init__(
        self,
        memory: Memory | BaseMemoryService | None = None,
        *,
        namespace: str | None = None,
        name: str = "forget_memory",
        require_confirmation: bool = False,
    ) -> None:
        source = _own_source(memory, namespace)

        @_described(toolkit.FORGET_DESCRIPTION, name)
        async def forget(memory_id: str, tool_context: ToolContext) -> Answer:
            source_for(tool_context.get_invocation_context()).consent.strike(tool_context)
            return await toolkit.forget(_opener(tool_context, source), memory_id)

        super().__init__(forget, require_confirmation=require_confirmation)


class ForgetTopicTool(FunctionTool):
    """Forgets a topic for the calling user. ADK's tool confirmation shows them what will go, and only that goes."""

    def __init__(self, memory: Memory | BaseMemoryService | None = None, *, name: str = "forget_topic") -> None:
        source = _own_source(memory, None)

        @_described(toolkit.FORGET_TOPIC_DESCRIPTION, name)
        async def forget_topic(topic: str, tool_context: ToolContext) -> Answer:
            source_for(tool_context.get_invocation_context()).consent.strike(tool_context)
            if tool_context.tool_confirmation is None:
                return _ask_to_confirm(await toolkit.find_topic(_opener(tool_context, source), topic), tool_context)
            if not tool_context.tool_confirmation.confirmed:
                return {"status": "declined", "message": "The user did not confirm, so nothing was erased."}
            if not (shown := _ids_shown(tool_context)):
                return {"status": "unavailable", "error": "What the user confirmed is lost. Call the tool again."}
            return await toolkit.forget_all(_opener(tool_context, source), shown)

        super().__init__(forget_topic)


def _ask_to_confirm(found: Answer, context: ToolContext) -> Answer:
    if found["status"] != "ok":
        return found
    lines = [f"- {shorten(one_line(each['text']), _HINT_CHARACTERS)}" for each in found["memories"]]
    context.request_confirmation(
        hint="\n".join([f"Erase {counted(len(lines), 'memory')} for good?", *lines]),
        payload={"ids": [each["id"] for each in found["memories"]]},
    )
    context.actions.skip_summarization = True
    return {"status": "awaiting_confirmation", "message": "Nothing is erased until the user confirms."}


def _ids_shown(context: ToolContext) -> list[str]:
    """From the request in the session, as a client may send back any payload, or none."""
    requests = (event.actions.requested_tool_confirmations for event in reversed(context.session.events))
    asked = next((each[context.function_call_id] for each in requests if context.function_call_id in each), None)
    return list(((asked and asked.payload) or {}).get("ids", ()))
