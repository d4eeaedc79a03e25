"""Layer 4: what may cross to a remote agent."""

from importlib import import_module
from typing import TYPE_CHECKING

from adk_memory.a2a.context import A2AContext, prepare_a2a_context

__all__ = ["A2AContext", "FilteredRemoteA2aAgent", "prepare_a2a_context"]

if TYPE_CHECKING:
    from adk_memory.a2a.agent import FilteredRemoteA2aAgent
else:

    def __getattr__(name: str) -> object:
        # The A2A client takes seconds to import, and prepare_a2a_context does not need it.
        if name != "FilteredRemoteA2aAgent":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return import_module("adk_memory.a2a.agent").FilteredRemoteA2aAgent
