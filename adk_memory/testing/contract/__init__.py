"""What every store and service must do, as tests to inherit. Needs pytest and pytest-asyncio."""

import pytest

pytest.register_assert_rewrite(
    *(f"{__name__}.{part}" for part in ("abilities", "concurrency", "records", "search", "service"))
)

from adk_memory.testing.contract.abilities import (  # noqa: E402
    ChangesTests,
    KeywordTests,
    ListingTests,
    SwapTests,
    TouchTests,
)
from adk_memory.testing.contract.concurrency import ConcurrencyTests  # noqa: E402
from adk_memory.testing.contract.records import RecordTests  # noqa: E402
from adk_memory.testing.contract.search import SearchTests  # noqa: E402

__all__ = ["StoreContract"]


class StoreContract(
    RecordTests, SearchTests, ConcurrencyTests, ListingTests, KeywordTests, TouchTests, SwapTests, ChangesTests
):
    """Subclass it under a name that starts with `Test`, and add a fixture named `connect`.

    The fixture returns a function that opens your store. Each call within one test opens the same storage, which is
    empty at first. If two stores cannot be open on it at once, also override `second_store` to return `store`.
    The tests of an optional protocol are skipped for a store that lacks it.
    """
