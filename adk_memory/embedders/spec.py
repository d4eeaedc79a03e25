"""The embedder that a setting names."""

import re
from typing import Any

from adk_memory.embedders.base import Embedder
from adk_memory.embedders.litellm import WITH_TASKS, LiteLLMEmbedder
from adk_memory.embedders.local import LocalEmbedder
from adk_memory.errors import ConfigurationError, ModelError
from adk_memory.settings import EMBEDDER_VARIABLE, setting


def choose_embedder(given: Embedder | str | None) -> Embedder:
    """The one given, else ADK_MEMORY_EMBEDDER's, else the default."""
    if isinstance(given, Embedder):
        return given
    if not isinstance(given, str | None):
        raise ConfigurationError(f"embedder takes an Embedder or a model's name, not {type(given).__name__}.")
    return embedder_from_spec(setting(EMBEDDER_VARIABLE, given or None))


def embedder_from_spec(spec: str | None) -> Embedder:
    """`litellm:MODEL` is remote and may end in `@SIZE`, a Hugging Face name or a folder is local."""
    spec = (spec or "").strip()
    if not spec:
        return LocalEmbedder()
    # Another number is a version, as in Vertex's textembedding-gecko@001 or a date.
    if hosted := re.fullmatch(rf"litellm:(.*?)(?:@([1-9][0-9]{{0,4}}))?({re.escape(WITH_TASKS)})?", spec):
        size: dict[str, Any] = {"dimensions": int(hosted[2])} if hosted[2] else {}
        return LiteLLMEmbedder(model=hosted[1], task_types=True if hosted[3] else None, **size)
    try:
        return LocalEmbedder(spec)
    except ModelError as error:
        raise ConfigurationError(f"{error} For a hosted embedder, write litellm:MODEL.") from None


def recorded_embedder(name: str) -> Embedder | None:
    """The public model that a store names. What a store says never makes text leave the machine."""
    return LocalEmbedder(name) if re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", name, re.ASCII) else None
