"""Layer 1, working memory: pure functions that decide what one model call sees. None calls a model."""

from adk_memory.context.assembly import ContextItem, assemble_context
from adk_memory.context.history import compact_history
from adk_memory.context.text import build_structured_context, estimate_tokens, inject_at_boundaries

__all__ = [
    "ContextItem",
    "assemble_context",
    "build_structured_context",
    "compact_history",
    "estimate_tokens",
    "inject_at_boundaries",
]
