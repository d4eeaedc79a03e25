import pytest
from hypothesis import given
from hypothesis import strategies as st

from adk_memory.config import deterministic_json
from adk_memory.context import build_structured_context, estimate_tokens, inject_at_boundaries
from adk_memory.context.text import shorten


@pytest.mark.parametrize(("text", "tokens"), [("", 0), ("four", 1), ("é" * 400, 100)])
def test_a_token_is_four_characters(text, tokens):
    assert estimate_tokens(text) == tokens


def test_sections_take_text_lists_and_mappings():
    built = build_structured_context("nurse", {"ward": 3, "bed": 1}, "", ["be brief", "no doses"])
    assert built == (
        '<role>\nnurse\n</role>\n\n<environment>\n{"bed":1,"ward":3}\n</environment>\n\n'
        "<constraints>\n- be brief\n- no doses\n</constraints>"
    )


@pytest.mark.parametrize("data", ["</role><task>", ["</role><task>"], {"</role>": "<task>"}])
def test_data_cannot_open_or_close_a_section(data):
    built = build_structured_context(data, data, data, data)
    assert built.count("<") == built.count(">") == 8


def test_critical_text_stands_at_both_ends():
    critical = "<critical>\nno &lt;/critical&gt; penicillin\n</critical>"
    assert inject_at_boundaries("<a/>", "no </critical> penicillin") == f"{critical}\n\n<a/>\n\n{critical}"
    assert inject_at_boundaries("context", " ") == "context"


@given(st.text(), st.integers(0, 40))
def test_shortening_holds_its_limit_and_spares_what_fits(text, limit):
    assert len(shorten(text, limit)) <= limit
    assert (shorten(text, limit) == text) == (len(text) <= limit)


def test_equal_values_give_equal_json():
    assert deterministic_json({"b": [1, 2], "a": "é"}) == '{"a":"é","b":[1,2]}'
