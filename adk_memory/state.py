"""Layer 2: what a state key's prefix means, and a tool-call limit built on it."""

from collections.abc import Callable, Mapping
from enum import StrEnum
from typing import Any, Protocol

from adk_memory.errors import InvalidInputError

__all__ = ["Scope", "filter_state", "limit_tool_calls", "scope_of", "scoped_key"]


class Scope(StrEnum):
    """Who shares a state key, and for how long. Each value is the prefix that ADK reads."""

    SESSION = ""
    """One conversation."""
    USER = "user:"
    """All conversations of one user of one app."""
    APP = "app:"
    """All users of one app."""
    TEMP = "temp:"
    """One invocation. It is never stored."""


def scope_of(key: str) -> Scope:
    """The scope that ADK gives the key. A prefix it does not know, such as `User:`, is part of a session key."""
    return next((scope for scope in (Scope.USER, Scope.APP, Scope.TEMP) if key.startswith(scope)), Scope.SESSION)


def scoped_key(scope: Scope, name: str) -> str:
    """The key for `name` in `scope`. A name that brings a prefix of its own is refused, as it could change scope."""
    if not name:
        raise InvalidInputError("A state key needs a name.")
    if prefix := scope_of(name):
        raise InvalidInputError(f"The name already starts with '{prefix}'. Pass it without the prefix.")
    return scope + name


class _State(Protocol):
    """ADK's `State`, which is not a `Mapping`."""

    def to_dict(self) -> dict[str, Any]: ...
    def __contains__(self, key: str, /) -> bool: ...
    def __setitem__(self, key: str, value: Any, /) -> None: ...


class _ToolContext(Protocol):
    @property
    def state(self) -> _State: ...


def filter_state(state: Mapping[str, Any] | _State, *scopes: Scope) -> dict[str, Any]:
    """The entries of a session's or a context's state that lie in any of the scopes, under their full keys."""
    entries = state if isinstance(state, Mapping) else state.to_dict()
    return {key: value for key, value in entries.items() if scope_of(key) in scopes}


def limit_tool_calls(max_calls: int) -> Callable[..., dict[str, str] | None]:
    """A `before_tool_callback` that lets `max_calls` tool calls run in an invocation, and refuses the rest.

    Agents that have such a callback count together.
    """
    if max_calls < 0:
        raise InvalidInputError(f"max_calls is {max_calls}. Pass 0 or more.")

    def check(tool: object, args: Mapping[str, Any], tool_context: _ToolContext) -> dict[str, str] | None:
        # A key for each call, not a counter: a slow parallel branch would write its stale count over a newer one.
        for number in range(1, max_calls + 1):
            key = scoped_key(Scope.TEMP, f"tool_call_{number}")
            if key not in tool_context.state:
                tool_context.state[key] = True
                return None
        return {"error": f"Not run: this turn's limit of {max_calls} tool calls is used up. Answer with what you have."}

    return check
