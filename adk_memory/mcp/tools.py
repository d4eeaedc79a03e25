"""The memory tools, as MCP describes and calls them."""

import json
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

from mcp import types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.shared.exceptions import MCPError

from adk_memory import toolkit
from adk_memory.longterm.service import MemoryService
from adk_memory.longterm.user_memory import UserMemory, open_user_memory
from adk_memory.observability import acting_as

Owner = tuple[str, str]
"""An app's name and a user's id."""

_INSTRUCTIONS = (
    "This is the long-term memory of the user you are talking to. Read the profile when a conversation starts, and "
    "search when their history may matter."
)
_SAVING_ADVICE = " Nothing is remembered unless you save it."


@dataclass(frozen=True)
class _Tool:
    title: str
    description: str
    call: Callable[..., Awaitable[toolkit.Answer]]
    arguments: tuple[str, ...] = ()
    is_optional: bool = False
    """Its arguments may be left out."""
    writes: bool = False
    destroys: bool = False

    def described(self, name: str) -> types.Tool:
        schema = {
            "type": "object",
            "properties": {each: {"type": "string"} for each in self.arguments},
            "required": [] if self.is_optional else list(self.arguments),
            "additionalProperties": False,
        }
        hints = types.ToolAnnotations(
            read_only_hint=not self.writes, destructive_hint=self.destroys, open_world_hint=False
        )
        return types.Tool(
            name=name, title=self.title, description=self.description, input_schema=schema, annotations=hints
        )

    async def answer(self, open_memory: toolkit.OpenMemory, given: Mapping[str, Any]) -> toolkit.Answer:
        if given.keys() - self.arguments:  # A call that names another user must not pass for one on this user.
            takes = " and ".join(f"`{each}`" for each in self.arguments) or "no arguments"
            return {"status": "invalid", "error": f"This tool takes {takes}, and nothing else. Call it again."}
        with acting_as("mcp"):
            return await self.call(open_memory, *map(given.get, self.arguments))


_TOOLS = {
    "search_memory": _Tool("Search memory", toolkit.SEARCH_DESCRIPTION, toolkit.search, ("query",)),
    "read_profile": _Tool("Read the profile", toolkit.PROFILE_DESCRIPTION, toolkit.profile),
    "read_facts": _Tool(
        "Read the facts and their history", toolkit.FACTS_DESCRIPTION, toolkit.facts, ("before",), is_optional=True
    ),
    "mend_fact": _Tool("Mend a fact", toolkit.MEND_DESCRIPTION, toolkit.mend, ("fact_id", "change"), writes=True),
    "save_memory": _Tool("Save a memory", toolkit.SAVE_DESCRIPTION, toolkit.save, ("content",), writes=True),
    "correct_memory": _Tool(
        "Correct a memory",
        toolkit.CORRECT_DESCRIPTION,
        toolkit.correct,
        ("memory_id", "text"),
        writes=True,
        destroys=True,
    ),
    "forget_memory": _Tool(
        "Forget a memory", toolkit.FORGET_DESCRIPTION, toolkit.forget, ("memory_id",), writes=True, destroys=True
    ),
}


def create_server(service: MemoryService, caller: Callable[[], Owner], *, is_read_only: bool = False) -> Server[Any]:
    """`caller` is asked in each call whose memory it is."""
    tools = {name: tool for name, tool in _TOOLS.items() if not (is_read_only and tool.writes)}

    async def open_memory() -> UserMemory:
        app_name, user_id = caller()
        return open_user_memory(service, app_name=app_name, user_id=user_id)

    async def list_tools(*_: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[tool.described(name) for name, tool in tools.items()])

    async def call_tool(_: ServerRequestContext[Any], call: types.CallToolRequestParams) -> types.CallToolResult:
        if call.name not in tools:
            raise MCPError(types.INVALID_PARAMS, f"There is no such tool. Choose from {', '.join(tools)}.")
        answer = await tools[call.name].answer(open_memory, call.arguments or {})
        return types.CallToolResult(
            content=[types.TextContent(type="text", text=json.dumps(answer, ensure_ascii=False))],
            structured_content=answer,
            is_error=answer["status"] in ("invalid", "unavailable"),
        )

    return Server(
        "adk-memory",
        version=version("adk-memory"),
        instructions=_INSTRUCTIONS + _SAVING_ADVICE * (not is_read_only),
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )
