"""The embedder that a setting names."""

from adk_memory.embedders.base import Embedder
from adk_memory.embedders.local import LocalEmbedder


def embedder_from_spec(spec: str | None) -> Embedder:
    return LocalEmbedder(spec) if spec else LocalEmbedder()
