"""The context that a runtime hands to a runner of any framework."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Literal, TypedDict, get_args

from adk_memory.context import ContextItem
from adk_memory.context.assembly import numbered, outage_notice
from adk_memory.context.text import character_budget, shorten
from adk_memory.entries import require_id
from adk_memory.errors import ConfigurationError
from adk_memory.knowledge.base import KnowledgeBase
from adk_memory.longterm.memory import Memory
from adk_memory.longterm.user_memory import open_user_memory
from adk_memory.recall.block import KNOWLEDGE, MEMORY, as_item, retrieve
from adk_memory.recall.request import Recalled, Request

if TYPE_CHECKING:
    from google.adk.memory import BaseMemoryService

Policy = Literal["always", "on_demand", "disabled"]
_SOURCE_OF = {"memory_context": MEMORY, "kb_context": KNOWLEDGE}


class ContextSection(TypedDict):
    query: str
    formatted_text: str
    """Numbered entries, escaped."""


class Diagnostic(TypedDict):
    source: str
    """The key that is None because of this error."""
    error: str


class AmbientContext(TypedDict):
    memory_context: ContextSection | None
    kb_context: ContextSection | None
    diagnostics: list[Diagnostic]


async def build_ambient_context(
    query: str,
    *,
    memory: "Memory | BaseMemoryService | None" = None,
    knowledge: KnowledgeBase | None = None,
    app_name: str | None = None,
    user_id: str | None = None,
    namespace: str | None = None,
    policy: Policy = "always",
    max_memories: int = 10,
    max_tokens: int = 1500,
    recall_timeout: float | None = 30.0,
) -> AmbientContext:
    """What memory and knowledge hold on the query. Only the policy "always" searches.

    A section is None if its source is not given, finds nothing, or fails; a failure also leaves a diagnostic.
    Memory is that of `user_id` in `app_name`, or of a fixed `namespace`. Each section has `max_tokens` to itself.
    """
    room = character_budget("max_tokens", max_tokens)
    if max_memories < 1:
        raise ConfigurationError(f"max_memories is {max_memories}. Pass 1 or more.")
    if check_policy(policy) != "always":
        memory = knowledge = None
    if memory is not None and namespace is None:  # The caller's mistake, and so no outage.
        require_id("app_name", app_name)
        require_id("user_id", user_id)

    async def recall(request: Request) -> Recalled:
        assert memory is not None
        return await open_user_memory(memory, app_name=app_name, user_id=user_id, namespace=namespace).recall(request)

    request = Request(talk=[("user", query)], limit=max_memories, counts_as_use=True)
    found = await retrieve(
        request, None if memory is None else recall, knowledge.look_up if knowledge else None, seconds=recall_timeout
    )
    return {
        "memory_context": _section(query, [as_item(each) for each in found.memories[:max_memories]], room),
        "kb_context": _section(query, found.passages, room),
        "diagnostics": [
            {"source": key, "error": found.failures[source]}
            for key, source in _SOURCE_OF.items()
            if source in found.failures
        ],
    }


def check_policy(policy: Policy) -> Policy:
    if policy not in get_args(Policy):
        raise ConfigurationError(f"The policy is {policy!r}. Pass one of {', '.join(get_args(Policy))}.")
    return policy


def outage_in(session_context: Mapping[str, Any], key: str) -> str | None:
    """What to tell the model, if the section under `key` is missing because its source failed."""
    failed = any(diagnostic.get("source") == key for diagnostic in session_context.get("diagnostics") or [])
    return outage_notice(_SOURCE_OF[key]) if failed else None


def _section(query: str, items: Sequence[ContextItem], room: int) -> ContextSection | None:
    kept: list[ContextItem] = []
    for item in items:
        shortened = replace(item, text=shorten(item.text, room // 3))
        if len(numbered([*kept, shortened])) <= room:
            kept.append(shortened)
    return {"query": query, "formatted_text": numbered(kept)} if kept else None
