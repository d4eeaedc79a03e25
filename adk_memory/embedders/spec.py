"""The embedder that a setting names."""

from adk_memory.embedders.base import Embedder
from adk_memory.embedders.litellm import LiteLLMEmbedder
from adk_memory.embedders.local import LocalEmbedder
from adk_memory.errors import ConfigurationError, ModelError


def embedder_from_spec(spec: str | None) -> Embedder:
    """`litellm:MODEL` is remote, a Hugging Face name or a folder is local, and nothing is the default."""
    spec = (spec or "").strip()
    if not spec:
        return LocalEmbedder()
    if spec.startswith("litellm:"):
        return LiteLLMEmbedder(model=spec.removeprefix("litellm:"))
    try:
        return LocalEmbedder(spec)
    except ModelError as error:
        raise ConfigurationError(f"{error} For a hosted embedder, write litellm:MODEL.") from None
