"""Ambient context as a LangGraph graph's state. The tools are those of `adk_memory.integrations.langchain`."""

from collections.abc import Mapping
from typing import Any

from adk_memory.integrations.ambient import outage_in

__all__ = ["ksadk_prepare_state", "prepare_state"]


def prepare_state(payload: Mapping[str, Any], session_context: Mapping[str, Any] | None) -> dict[str, Any]:
    """`messages`, `question`, and the `knowledge` and `memory` sections. A failed section's text tells of the outage.

    Every key is always set, so that a checkpointer cannot carry the last turn's context into this one.
    """
    context = session_context or {}
    question = payload.get("input") or ""

    def section(key: str) -> Any:
        notice = outage_in(context, key)
        return {"query": question, "formatted_text": notice} if notice else context.get(key)

    asked = [{"role": "user", "content": question}] if question else []
    return {
        "messages": list(payload.get("input_messages") or asked),
        "question": question,
        "knowledge": section("kb_context"),
        "memory": section("memory_context"),
    }


ksadk_prepare_state = prepare_state
