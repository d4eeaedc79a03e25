"""Fits a list of chat turns into a budget."""

import copy
import json
from collections.abc import Iterable, Mapping, Sequence
from itertools import takewhile
from typing import Any

from adk_memory.context.text import character_budget, one_line, shorten
from adk_memory.errors import InvalidInputError

Turn = Mapping[str, Any]

_EXCERPT_CHARACTERS = 120


def compact_history(turns: Sequence[Turn], keep_recent: int = 10, max_total_tokens: int = 8000) -> list[dict[str, Any]]:
    """A new history within the budget: a count of the oldest turns, excerpts of older ones, the recent ones verbatim.

    The budget always holds. When the recent turns alone exceed it, the oldest of them give way first, and a last turn
    that is too large by itself loses its middle. Leading `system` turns stay, in at most half of the budget.
    """
    room = character_budget("max_total_tokens", max_total_tokens)
    if keep_recent < 0:
        raise InvalidInputError(f"keep_recent is {keep_recent}. Pass 0 or more.")
    for index, turn in enumerate(turns):
        if not isinstance(turn, Mapping) or "role" not in turn or "content" not in turn:
            raise InvalidInputError(f"Turn {index} is not a dict with 'role' and 'content'.")
    if len(turns) <= keep_recent and _size(turns) <= room:
        return [_copy(turn) for turn in turns]

    system = list(takewhile(lambda turn: turn["role"] == "system", turns))
    talk = turns[len(system) :]
    head = [_fit(turn, room // 2 // len(system)) for turn in system]
    room -= _size(head)

    split = max(len(talk) - keep_recent, 0)
    while 0 < split < len(talk) and talk[split]["role"] == "tool":  # A result keeps its call.
        split -= 1
    recent = _recent(talk[split:], room, spare=_size([_count(len(talk))]))
    room -= _size(recent)
    return [*head, *_older(talk[: len(talk) - len(recent)], room), *recent]


def excerpt(text: str, tools: Iterable[str] = ()) -> str:
    """What is left of an old turn: the tools it used, and its first words."""
    words = one_line(text[: 2 * _EXCERPT_CHARACTERS])
    if len(text) > 2 * _EXCERPT_CHARACTERS or len(words) > _EXCERPT_CHARACTERS:
        # Whole words, where there are any: half of "100 mg" is another dose.
        words = words[:_EXCERPT_CHARACTERS].rsplit(" ", 1)[0] + " …"
    names = ", ".join(dict.fromkeys(tools))
    return f"[used {names}] {words}".rstrip() if names else words


def _recent(turns: Sequence[Turn], room: int, *, spare: int) -> list[dict[str, Any]]:
    """The latest turns that fit. If some do not, `spare` characters are left for their count."""
    if _size(turns) <= room:
        return [_copy(turn) for turn in turns]
    kept = _last_that_fit(turns, room - spare)
    while kept and kept[0]["role"] == "tool":
        kept = kept[1:]
    if kept:
        return [_copy(turn) for turn in kept]
    return [_fit(_standalone(turns[-1]), room - spare if room > 2 * spare else room)]


def _older(turns: Sequence[Turn], room: int) -> list[dict[str, Any]]:
    excerpts = [{"role": _standalone(t)["role"], "content": excerpt(_text(t), _tools(t))} for t in turns]
    if _size(excerpts) <= room:
        return excerpts
    kept = _last_that_fit(excerpts, room - _size([_count(len(turns))]))
    counted = [_count(len(turns) - len(kept)), *map(dict, kept)]
    return counted if _size(counted) <= room else []


def _last_that_fit(turns: Sequence[Turn], room: int) -> Sequence[Turn]:
    start = len(turns)
    while start and (room := room - _size([turns[start - 1]])) >= 0:
        start -= 1
    return turns[start:]


def _count(turns: int) -> dict[str, Any]:
    return {"role": "user", "content": f"[{turns} earlier {'turn' if turns == 1 else 'turns'} left out]"}


def _standalone(turn: Turn) -> Turn:
    """Chat APIs refuse a `tool` turn whose call is gone."""
    return {"role": "assistant", "content": f"[tool result] {_text(turn)}"} if turn["role"] == "tool" else turn


def _fit(turn: Turn, room: int) -> dict[str, Any]:
    return _copy(turn) if _size([turn]) <= room else {"role": turn["role"], "content": shorten(_text(turn), room)}


def _copy(turn: Turn) -> dict[str, Any]:
    return copy.deepcopy(dict(turn))


def _size(turns: Iterable[Turn]) -> int:
    # An empty turn costs something too, or any number of them would fit.
    return sum(max(len(_text(turn)) + len(_text(turn, "tool_calls")), 1) for turn in turns)


def _text(turn: Turn, key: str = "content") -> str:
    value = turn.get(key) or ""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)


def _tools(turn: Turn) -> list[str]:
    """Tool names, given plainly or as OpenAI and LangChain write calls."""
    calls = turn.get("tools_used") or turn.get("tools") or turn.get("tool_calls") or []
    return [str(call.get("function", call).get("name") if isinstance(call, Mapping) else call) for call in calls]
