"""The small modules that every layer shares."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from adk_memory._util.batching import batches_within
from adk_memory._util.caching import Recent
from adk_memory._util.decoding import decode
from adk_memory.errors import InvalidInputError

DOSE = "Café: 5 µg – “daily”\nat noon\n"


def test_a_cache_drops_what_was_used_longest_ago_and_always_takes_the_latest():
    cache = Recent(5, len)
    cache.put("a", "xx"), cache.put("b", "xx"), cache.get("a"), cache.put("c", "xx")
    assert [cache.get(key) for key in "abc"] == ["xx", None, "xx"]
    cache.clear(only=lambda key: key == "a")
    assert [cache.get(key) for key in "ac"] == [None, "xx"]
    cache.put("d", "x" * 9)
    assert (len(cache), cache.get("d")) == (1, "x" * 9)


@given(st.lists(st.integers(1, 12)))
def test_batches_hold_everything_in_order_and_within_both_limits(costs):
    parts = list(batches_within(costs, 3, 10, int))
    assert [cost for part in parts for cost in part] == costs
    assert all(len(part) == 1 or (1 < len(part) <= 3 and sum(part) <= 10) for part in parts)


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_a_text_reads_the_same_however_it_was_saved_and_a_guess_is_reported(encoding, ending, caplog):
    assert decode(DOSE.replace("\n", ending).encode(encoding), "dose.txt") == DOSE
    assert ("dose.txt" in caplog.text) == (encoding == "cp1252")


def test_a_stray_byte_is_read_and_reported(caplog):
    assert decode(b"Don\x92t skip it.", "dose.txt") == "Don’t skip it."
    assert "Windows-1252" in caplog.text


def test_utf_16_without_its_mark_is_refused_with_the_fix():
    with pytest.raises(InvalidInputError, match="Save it as plain UTF-8"):
        decode(DOSE.encode("utf-16-le"), "dose.txt")


def test_a_binary_file_is_refused_by_name():
    with pytest.raises(InvalidInputError, match=r"scan\.png is not text"):
        decode(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "scan.png")
