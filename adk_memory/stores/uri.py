"""From a URI to a store."""

from importlib import import_module

from adk_memory.errors import ConfigurationError
from adk_memory.stores.address import Address, scheme_of, without_credentials
from adk_memory.stores.base import VectorStore

__all__ = ["SCHEMES", "is_shared", "open_store", "without_credentials"]

_POSTGRESQL = ("postgresql", "postgres", "postgresql+asyncpg", "postgresql+psycopg")
_DRIVERS = {
    **dict.fromkeys(_POSTGRESQL, ("pgvector", "PgVectorStore")),
    "qdrant": ("qdrant", "QdrantVectorStore"),
    "chroma": ("chroma", "ChromaVectorStore"),
    "lancedb": ("lancedb", "LanceDBVectorStore"),
    "pinecone": ("pinecone", "PineconeVectorStore"),
    "redis": ("redis", "RedisVectorStore"),
    "rediss": ("redis", "RedisVectorStore"),
}
SCHEMES = ("sqlite", *_DRIVERS)


def open_store(uri: str) -> VectorStore:
    """The store at this URI. It imports that store's client alone, and connects on first use."""
    scheme = scheme_of(uri)
    if scheme == "sqlite":
        from adk_memory.stores.sqlite import SQLiteVectorStore

        return SQLiteVectorStore(Address.parse(uri).path)
    if scheme not in _DRIVERS:
        problem = f"No store has the scheme {scheme!r}" if scheme else "The store's URI has no scheme"
        raise ConfigurationError(f"{problem}. Known schemes: {', '.join(f'{known}://' for known in SCHEMES)}.")
    module, name = _DRIVERS[scheme]
    store: VectorStore = getattr(import_module(f"adk_memory.stores.{module}"), name)(uri)
    return store


def is_shared(uri: str) -> bool:
    """Whether the URI names a server, whose users must all hold one key."""
    scheme = scheme_of(uri)
    if scheme in (*_POSTGRESQL, "redis", "rediss"):
        return True
    return scheme not in ("", "sqlite") and uri.strip().partition("://")[2][:1] not in ("", "/")
