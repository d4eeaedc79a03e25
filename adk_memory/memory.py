"""Layer 3: the selector, and the one place where the parts of long-term memory are put together."""

import os
from datetime import timedelta

from adk_memory.adk.service import MemoryService, VectorMemoryService
from adk_memory.config import EMBEDDER_VARIABLE, URI_VARIABLE
from adk_memory.embedders.base import Embedder
from adk_memory.errors import ConfigurationError
from adk_memory.observability import AuditHook
from adk_memory.privacy.policy import PrivacyPolicy
from adk_memory.privacy.redaction import Redactor
from adk_memory.recall.vector_memory import VectorMemory
from adk_memory.stores.uri import open_store

DEFAULT_URI = "sqlite:///.adk/adk_memory.db"
ENGINE_VARIABLE = "GOOGLE_CLOUD_AGENT_ENGINE_ID"


def create_memory_service(
    uri: str | None = None,
    *,
    privacy: str | None = None,
    embedder: Embedder | str | None = None,
    key: str | None = None,
    policy: PrivacyPolicy | None = None,
    ttl: timedelta | None = None,
    audit: AuditHook | None = None,
) -> MemoryService:
    """A memory service for ADK's Runner that removes identifiers before it stores anything.

    Args:
        uri: Where memories live. By default ADK_MEMORY_URI, else Memory Bank on Agent Engine, else a SQLite file.
        privacy: "pseudonymize" (the default), "redact", "reversible" or "off".
        embedder: An `Embedder`, a local model's name or folder, or "litellm:MODEL".
        key: The secret behind pseudonyms. By default ADK_MEMORY_KEY, else one generated for this account.
        policy: What counts as an identifier.
        ttl: How long a memory lives.
        audit: Called with each write, erasure and reveal.
    """
    uri = resolve_uri(uri)
    scheme, _, rest = uri.partition("://")
    if scheme not in ("memory", "agentengine"):
        embedder = embedder or os.environ.get(EMBEDDER_VARIABLE) or None
        memory = VectorMemory(
            store=open_store(uri), embedder=embedder, privacy=privacy, key=key, policy=policy, ttl=ttl, audit=audit
        )
        return VectorMemoryService(memory)

    if embedder is not None or ttl is not None:
        raise ConfigurationError(f"{scheme}:// takes no embedder and no ttl. Leave them out, or choose a vector store.")
    redactor = Redactor.from_settings(privacy, key=key, policy=policy, shared=scheme == "agentengine")
    if scheme == "memory":
        from adk_memory.adk.wrapper import open_in_memory

        return open_in_memory(redactor=redactor, audit=audit)
    from adk_memory.adk.vertex import open_vertex

    return open_vertex(rest, redactor=redactor, audit=audit)


def resolve_uri(uri: str | None = None) -> str:
    if uri is not None:
        return uri
    engine = os.environ.get(ENGINE_VARIABLE)
    return os.environ.get(URI_VARIABLE) or (f"agentengine://{engine}" if engine else DEFAULT_URI)


def register_services() -> None:
    """Teaches `adk web`, `adk run` and `adk api_server` our URIs. Call it from `services.py`."""
    from adk_memory.adk.registration import register

    register(create_memory_service)
