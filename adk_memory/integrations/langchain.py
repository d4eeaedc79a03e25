"""Ambient context as a LangChain prompt, and the tools for LangChain, LangGraph and DeepAgents agents."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from html import unescape
from typing import TYPE_CHECKING, Any

from adk_memory import toolkit
from adk_memory.context.assembly import data_block
from adk_memory.context.text import as_data, section
from adk_memory.errors import ConfigurationError, MissingExtraError
from adk_memory.integrations.ambient import Policy, check_policy, outage_in
from adk_memory.knowledge.base import KnowledgeBase
from adk_memory.longterm.memory import Memory
from adk_memory.longterm.user_memory import UserMemory, open_user_memory

if TYPE_CHECKING:
    from google.adk.memory import BaseMemoryService
    from langchain_core.tools import BaseTool

__all__ = ["create_tools", "ksadk_prepare_input", "prepare_input"]

_Settings = Mapping[str, Any]
_Run = Callable[[_Settings, str], Awaitable[toolkit.Answer]]


def prepare_input(payload: Mapping[str, Any], session_context: Mapping[str, Any] | None) -> str:
    """The knowledge, memory and request sections as one text. With no context to add, it is the request as it came."""
    context = session_context or {}
    keys = {"knowledge": "kb_context", "memories": "memory_context"}
    # Our own sections are escaped already, and another runtime's are not. This escapes each just once.
    texts = {
        name: as_data(unescape((context.get(key) or {}).get("formatted_text") or "")) for name, key in keys.items()
    }
    block = data_block(texts, [notice for key in keys.values() if (notice := outage_in(context, key))])
    request = str(payload.get("input") or "")
    return f"{block}\n\n{section('request', as_data(request))}" if block else request


ksadk_prepare_input = prepare_input


def create_tools(
    memory: "Memory | BaseMemoryService | None" = None,
    *,
    knowledge: KnowledgeBase | None = None,
    app_name: str | None = None,
    namespace: str | None = None,
    policy: Policy = "always",
    allow_forget: bool = False,
) -> "list[BaseTool]":
    """The tools for what is given, and none under the policy "disabled".

    The user is `user_id` in the run's `config["configurable"]`, never a model's argument. So is `app_name`, unless it
    is given here. A fixed `namespace` needs neither.
    """
    if check_policy(policy) == "disabled":
        return []
    tools = []
    if memory is not None:

        async def open_memory(settings: _Settings) -> UserMemory:
            app, user = app_name or settings.get("app_name"), settings.get("user_id")
            if namespace is None and not (app and user):
                missing = "user_id" if app else "app_name"
                raise ConfigurationError(
                    f"The run has no {missing}. Pass config={{'configurable': {{'{missing}': ...}}}}."
                )
            return open_user_memory(memory, app_name=app, user_id=user, namespace=namespace)

        def on_memory(run: Callable[[toolkit.OpenMemory, str], Awaitable[toolkit.Answer]]) -> _Run:
            return lambda settings, text: run(lambda: open_memory(settings), text)

        tools += [
            _tool("load_memory", toolkit.SEARCH_DESCRIPTION, "query", on_memory(toolkit.search)),
            _tool("save_memory", toolkit.SAVE_DESCRIPTION, "content", on_memory(toolkit.save)),
            _tool(
                "search_past_conversations",
                toolkit.CONVERSATIONS_DESCRIPTION,
                "query",
                on_memory(toolkit.search_conversations),
            ),
        ]
        if allow_forget:
            tools.append(_tool("forget_memory", toolkit.FORGET_DESCRIPTION, "memory_id", on_memory(toolkit.forget)))
    if knowledge is not None:

        def search(_: _Settings, query: str) -> Awaitable[toolkit.Answer]:
            return toolkit.search_knowledge(lambda: knowledge, query)

        tools.append(_tool("search_knowledge_base", toolkit.KNOWLEDGE_DESCRIPTION, "query", search))
    return tools


def _tool(name: str, description: str, argument: str, run: _Run) -> "BaseTool":
    try:
        from langchain_core.runnables import RunnableConfig
        from langchain_core.tools import StructuredTool
    except ImportError:
        raise MissingExtraError("A LangChain tool", "langchain") from None
    from pydantic import create_model

    async def call(config: RunnableConfig, **arguments: str) -> toolkit.Answer:
        return await run(config.get("configurable") or {}, arguments[argument])

    def call_blocking(config: RunnableConfig, **arguments: str) -> toolkit.Answer:
        # On a thread of its own, as this one may be running a loop already, as in a notebook.
        context = copy_context()
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(lambda: context.run(asyncio.run, call(config, **arguments))).result()

    fields: dict[str, Any] = {argument: (str, ...)}
    schema = create_model(name, **fields)
    return StructuredTool(name=name, description=description, args_schema=schema, func=call_blocking, coroutine=call)
