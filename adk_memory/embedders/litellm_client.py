"""One blocking call to LiteLLM, without its side effects."""

import logging
import os
import sys
import threading
from contextvars import ContextVar
from typing import Any

from adk_memory.settings import environment

# Otherwise the import fetches a price list and loads `.env`.
_IMPORT_SETTINGS = {"LITELLM_LOCAL_MODEL_COST_MAP": "True", "LITELLM_MODE": "PRODUCTION"}
_LOGGERS_THAT_QUOTE_REQUESTS = ("LiteLLM", "openai._base_client")

_importing = threading.Lock()
_embedding: ContextVar[bool] = ContextVar("embedding", default=False)


class _NoRetries(int):
    """A zero that is true. LiteLLM takes a plain 0 for "not set", and would make three requests for each of ours."""

    def __bool__(self) -> bool:
        return True


def request_embeddings(model: str, texts: list[str], **options: Any) -> Any:
    """Blocks, since LiteLLM's async clients and logging tasks are tied to one event loop."""
    litellm = _import_litellm()
    token = _embedding.set(True)
    try:
        return litellm.embedding(model=model, input=texts, max_retries=_NoRetries(), **options).data
    finally:
        _embedding.reset(token)


def _is_someone_elses(record: logging.LogRecord) -> bool:
    return not _embedding.get()


def _import_litellm() -> Any:
    with _importing:
        unset = [name for name in _IMPORT_SETTINGS if name not in os.environ and "litellm" not in sys.modules]
        with environment({name: _IMPORT_SETTINGS[name] for name in unset}):
            import litellm
        litellm.suppress_debug_info = True  # A banner on stdout after each failure.
        for name in _LOGGERS_THAT_QUOTE_REQUESTS:
            logging.getLogger(name).addFilter(_is_someone_elses)
    return litellm
