"""Memory tools for ADK agents. Whose memory it is comes from ADK's context, never from the model."""

from collections.abc import Awaitable, Callable
from typing import TypeVar

from google.adk.memory import BaseMemoryService
from google.adk.tools.function_tool import FunctionTool
from google.adk.tools.tool_context import ToolContext

from adk_memory.adk.source import MemorySource, knowledge_for, source_for
from adk_memory.core.base import Memory
from adk_memory.errors import ConfigurationError
from adk_memory.tools import toolkit
from adk_memory.tools.toolkit import Answer, OpenMemory

_Tool = TypeVar("_Tool", bound=Callable[..., Awaitable[Answer]])


def _described(description: str, name: str | None = None) -> Callable[[_Tool], _Tool]:
    """ADK shows a model the function's name and docstring."""

    def describe(tool: _Tool) -> _Tool:
        tool.__doc__ = description
        tool.__name__ = name or tool.__name__
        return tool

    return describe


def is_memory_tool(tool: object) -> bool:
    return getattr(getattr(tool, "func", None), "__module__", None) == __name__


def _opener(context: ToolContext, source: MemorySource | None = None) -> OpenMemory:
    invocation = context.get_invocation_context()
    chosen = source or source_for(invocation)
    return lambda: chosen.open(invocation, chosen.filter_for(context))


def _own_source(memory: Memory | BaseMemoryService | None, namespace: str | None) -> MemorySource | None:
    return None if memory is None and namespace is None else MemorySource(memory, namespace)


@_described(toolkit.SEARCH_DESCRIPTION)
async def load_memory(query: str, tool_context: ToolContext) -> Answer:
    return await toolkit.search(_opener(tool_context), query)


@_described(toolkit.SAVE_DESCRIPTION)
async def save_memory(content: str, tool_context: ToolContext) -> Answer:
    return await toolkit.save(_opener(tool_context), content)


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
            return await toolkit.save(_opener(tool_context, source), content)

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
            return await toolkit.forget(_opener(tool_context, source), memory_id)

        super().__init__(forget, require_confirmation=require_confirmation)
