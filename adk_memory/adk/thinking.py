"""Claude refuses a thinking block if the messages before it are not those that it was thought after."""

import hashlib

from google.adk.models.llm_request import LlmRequest
from google.genai import types

from adk_memory.caching import Recent

_sent: Recent[bytes, bool] = Recent(100_000)
"""A digest of the contents of each request that this process made."""


def drop_unbound_thinking(request: LlmRequest) -> None:
    """Keeps the thinking that follows the very contents it answered. Claude goes on without the rest."""
    if not any(name in (request.model or "").lower() for name in ("claude", "anthropic")):
        return
    so_far, is_bound = hashlib.sha256(), False
    contents: list[types.Content] = []
    for content in request.contents:
        if content.role == "model" and not is_bound:
            content = content.model_copy(update={"parts": [part for part in content.parts or [] if not part.thought]})
        if content.parts:
            contents.append(content)
            so_far.update(ascii(content.model_dump(exclude_none=True)).encode())
        if content.role != "model":
            is_bound = bool(_sent.get(so_far.digest()))
    request.contents = contents
    _sent.put(so_far.digest(), True)
