"""Memory for Google ADK agents that removes identifiers before anything is stored or sent."""

from importlib import import_module
from typing import TYPE_CHECKING

# ADK, Presidio and litellm take seconds to import, so each name loads on first use.
_EXPORTS = {
    "a2a": ["FilteredRemoteA2aAgent", "prepare_a2a_context"],
    "adk.callbacks": ["compact_request", "save_session_to_memory"],
    "adk.extractor": ["LLMExtractor"],
    "adk.plugin": ["MemoryConfig", "MemoryPlugin"],
    "adk.sessions": ["RedactingSessionService"],
    "adk.tools": [
        "ForgetMemoryTool",
        "RecallMemoryTool",
        "RememberMemoryTool",
        "load_memory",
        "save_memory",
        "search_knowledge_base",
        "search_past_conversations",
    ],
    "embedders.base": ["Embedder"],
    "embedders.cache": ["EmbeddingLRUCache"],
    "embedders.litellm": ["LiteLLMEmbedder"],
    "embedders.local": ["LocalEmbedder"],
    "entries": ["MemoryEntry", "MemoryKind", "MemoryMetadata", "MemorySearchFilter", "MemorySearchResult"],
    "errors": ["AdkMemoryError"],
    "integrations.ambient": ["build_ambient_context"],
    "memory": ["create_memory_service", "register_services"],
    "observability": ["AuditEvent"],
    "privacy.detection": ["detect_phi"],
    "privacy.policy": ["PrivacyPolicy"],
    "privacy.redaction": ["redact_phi"],
    "recall.base": ["Memory"],
    "recall.distill": ["distill_to_semantic"],
    "recall.knowledge": ["KnowledgeBase"],
    "recall.touch": ["RetrievalTouchBatcher", "extract_vector_memory_ids"],
    "recall.vector_memory": ["VectorMemory"],
    "stores.base": ["VectorStore"],
    "stores.in_memory": ["InMemoryVectorStore"],
    "stores.sqlite": ["SQLiteVectorStore"],
}
_MODULE_OF = {name: module for module, names in _EXPORTS.items() for name in names}
__all__ = sorted(_MODULE_OF)

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _MODULE_OF:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_MODULE_OF[name]}"), name)
