"""The stated limits, and the one way this package writes JSON."""

import json
from typing import Any

MAX_TEXT_CHARACTERS = 1_000_000
MAX_ID_CHARACTERS = 1024
MAX_METADATA_BYTES = 65_536
MAX_DEPTH = 32
QUERY_CHARACTERS = 8000
"""How much of a query is read."""


def deterministic_json(value: Any) -> str:
    """JSON with sorted keys and no padding, so that equal values give equal prompts and equal digests."""
    return json.dumps(value, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
