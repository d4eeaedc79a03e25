"""Aids for your own tests: a scripted chat model, and the contract that every store must meet."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from adk_memory.testing.contract import StoreContract
    from adk_memory.testing.model import ScriptedModel, tool_call

__all__ = ["ScriptedModel", "StoreContract", "tool_call"]

# The contract needs pytest and the model needs ADK, so neither loads until it is asked for.
_MODULE_OF = {"ScriptedModel": "model", "tool_call": "model", "StoreContract": "contract"}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _MODULE_OF:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_MODULE_OF[name]}"), name)
