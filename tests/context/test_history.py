import copy

import pytest
from hypothesis import given
from hypothesis import strategies as st

from adk_memory.context import compact_history
from adk_memory.errors import InvalidInputError


def chat(turns, words=100):
    return [{"role": ["user", "assistant"][n % 2], "content": f"turn {n}" + " word" * words} for n in range(turns)]


def characters(turns):
    return sum(len(turn["content"]) for turn in turns)


def test_a_short_history_comes_back_as_a_copy():
    turns = [{"role": "user", "content": "hello", "tools_used": ["chart"]}]
    compacted = compact_history(turns)
    assert compacted == turns
    compacted[0]["tools_used"].clear()
    assert turns[0]["tools_used"] == ["chart"]


def test_turns_shrink_to_excerpts_and_then_to_a_count():
    turns = chat(1000)
    count, *excerpts = compact_history(turns)[:-10]
    assert compact_history(turns)[-10:] == turns[-10:]
    assert count["content"] == f"[{990 - len(excerpts)} earlier turns left out]"
    assert excerpts[-1]["role"] == "assistant"
    assert excerpts[-1]["content"].startswith("turn 989 word")
    assert excerpts[-1]["content"].endswith("word …")


@pytest.mark.parametrize(
    "tools", [{"tools_used": ["chart"]}, {"tool_calls": [{"function": {"name": "chart"}}, {"name": "chart"}]}]
)
def test_an_excerpt_names_the_tools_used(tools):
    turns = [{"role": "assistant", "content": None, **tools}, *chat(1)]
    assert compact_history(turns, keep_recent=1)[0] == {"role": "assistant", "content": "[used chart]"}


def test_the_oldest_recent_turns_give_way_first():
    turns = chat(10)
    compacted = compact_history(turns, max_total_tokens=300)
    assert compacted[-2:] == turns[-2:]
    assert turns[-3] not in compacted
    assert "earlier turns left out" in compacted[0]["content"]


def test_a_last_turn_too_large_by_itself_loses_its_middle():
    (turn,) = compact_history([{"role": "user", "content": "Read:" + "x" * 9000 + "Why?"}], max_total_tokens=100)
    assert turn["content"].startswith("Read:")
    assert turn["content"].endswith("Why?")
    assert len(turn["content"]) <= 400


def test_the_system_prompt_stays():
    system = {"role": "system", "content": "You are a nurse. " * 30}
    assert compact_history([system, *chat(1000)])[0] == system


def test_a_tool_result_is_never_left_without_its_call():
    call = {"role": "assistant", "content": None, "tool_calls": [{"id": "1", "name": "chart", "args": "x" * 400}]}
    turns = [*chat(3), call, {"role": "tool", "tool_call_id": "1", "content": "pulse 70"}, *chat(1, words=1)]
    assert compact_history(turns, keep_recent=2)[-3:] == turns[-3:]
    for tight in (compact_history(turns, keep_recent=1), compact_history(turns, max_total_tokens=50)):
        assert "tool" not in [turn["role"] for turn in tight]


@given(
    st.lists(st.tuples(st.sampled_from(["system", "user", "assistant", "tool"]), st.integers(0, 900)), max_size=60),
    st.integers(0, 12),
    st.integers(1, 600),
)
def test_the_budget_always_holds_and_the_input_is_left_alone(shape, keep_recent, budget):
    turns = [{"role": role, "content": ("ab " * 300)[:length]} for role, length in shape]
    before = copy.deepcopy(turns)
    assert characters(compact_history(turns, keep_recent, budget)) <= 4 * budget
    assert turns == before


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(([], -1), "keep_recent"), (([], 1, 0), "max_total_tokens"), (([{"role": "user"}],), "Turn 0")],
)
def test_bad_input_is_named(arguments, cause):
    with pytest.raises(InvalidInputError, match=cause):
        compact_history(*arguments)
