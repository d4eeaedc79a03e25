"""Names of settings, stated limits, and the one way this package writes JSON."""

import json
from typing import Any

URI_VARIABLE = "ADK_MEMORY_URI"
PRIVACY_VARIABLE = "ADK_MEMORY_PRIVACY"
KEY_VARIABLE = "ADK_MEMORY_KEY"
EMBEDDER_VARIABLE = "ADK_MEMORY_EMBEDDER"

MAX_TEXT_CHARACTERS = 1_000_000
MAX_METADATA_BYTES = 65_536
MAX_DEPTH = 32


def deterministic_json(value: Any) -> str:
    """JSON with sorted keys and no padding, so that equal values give equal prompts and equal digests."""
    return json.dumps(value, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
