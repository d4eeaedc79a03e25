"""Layer 3: the selector, and the one place where the parts of long-term memory are put together."""

from dataclasses import replace
from datetime import timedelta
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from adk_memory._util.reopening import opened_by
from adk_memory.backends.vector.retention import Retention
from adk_memory.embedders.base import Embedder
from adk_memory.embedders.spec import choose_embedder
from adk_memory.errors import ConfigurationError
from adk_memory.integrations.manifest import BackEndChoice, read_manifest
from adk_memory.longterm.memory import RedactingMemory, VectorMemory
from adk_memory.observability import AuditHook
from adk_memory.privacy.keys import HOW_TO_SET_A_KEY, KeySource, explicit_key
from adk_memory.privacy.policy import PrivacyPolicy
from adk_memory.privacy.redaction import KEYED_MODES, Redactor
from adk_memory.settings import (
    DEFAULT_URI,
    EMBEDDER_VARIABLE,
    ENGINE_VARIABLE,
    MANIFEST_VARIABLE,
    URI_VARIABLE,
    is_on_cloud_run,
    privacy_mode,
    setting,
)
from adk_memory.stores.address import scheme_of
from adk_memory.stores.uri import SCHEMES, open_store

if TYPE_CHECKING:  # ADK takes seconds to import, and asking which back end is in force does not need it.
    from adk_memory.longterm.service import MemoryService

SERVICE_SCHEMES = ("memory", "agentengine", "mem0")
"""Back ends that embed and rank for themselves."""


def create_memory_service(
    uri: str | None = None,
    *,
    privacy: str | None = None,
    embedder: Embedder | str | None = None,
    key: KeySource | None = None,
    policy: PrivacyPolicy | str | Path | None = None,
    ttl: timedelta | None = None,
    audit: AuditHook | None = None,
) -> "MemoryService":
    """A memory service for ADK's Runner that removes identifiers before it stores anything.

    Args:
        uri: Where memories live. By default ADK_MEMORY_URI, else what MEMORY_BACKEND_MANIFEST names, else Memory Bank
            on Agent Engine, else a SQLite file, which Cloud Run would lose and so is refused there.
        privacy: "pseudonymize" (the default), "redact", "reversible" or "off".
        embedder: An `Embedder`, a local model's name or folder, "litellm:MODEL" or "litellm:MODEL@SIZE".
        key: The secret behind pseudonyms, a list of the new one and the old, or a function that gives either. By
            default ADK_MEMORY_KEY, else one generated for this account.
        policy: What counts as an identifier: "clinical", "assistant", a YAML file or a PrivacyPolicy.
        ttl: How long a memory lives.
        audit: Called with an `AuditEvent` for each write, read and erasure. By default the file in ADK_MEMORY_AUDIT.
    """
    once = cache(key) if callable(key) else key
    service = _open_service(resolve_back_end(uri), privacy, embedder, once, policy, ttl, audit)
    again = partial(create_memory_service, uri, privacy=privacy, embedder=embedder, key=key, policy=policy)
    opened_by(service, partial(again, ttl=ttl, audit=audit))
    return service


def _open_service(
    choice: BackEndChoice,
    privacy: str | None,
    embedder: Embedder | str | None,
    key: KeySource | None,
    policy: PrivacyPolicy | str | Path | None,
    ttl: timedelta | None,
    audit: AuditHook | None,
) -> "MemoryService":
    from adk_memory.longterm.service import MemoryService

    scheme = scheme_of(choice.uri)
    if scheme in SCHEMES:
        # Opening a store may create its file, so whatever else can be refused comes first.
        _check_ttl_and_key(ttl, privacy, key)
        if embedder or not setting(EMBEDDER_VARIABLE):
            embedder = embedder or choice.embedder
        choose_embedder(embedder)
        store = open_store(choice.uri)
        memory = VectorMemory(
            store=store,
            embedder=embedder,
            privacy=privacy,
            key=key,
            policy=policy,
            ttl=ttl,
            audit=audit,
        )
        return MemoryService(memory, top_k=choice.top_k)

    if embedder is not None or ttl is not None:
        raise ConfigurationError(f"{scheme}:// takes no embedder and no ttl. Leave them out, or choose a vector store.")
    if scheme == "mem0":
        from adk_memory.integrations.mem0 import Mem0Memory

        return MemoryService(Mem0Memory(privacy=privacy, key=key, policy=policy, audit=audit))
    redactor = Redactor.from_settings(privacy, key=key, policy=policy, shared=scheme == "agentengine")
    if scheme == "memory":
        from adk_memory.backends.in_memory import InMemoryBackEnd

        return MemoryService(RedactingMemory(InMemoryBackEnd(redactor), audit))
    from adk_memory.backends.memory_bank.back_end import MemoryBankBackEnd

    return MemoryService(RedactingMemory(MemoryBankBackEnd(choice.uri.partition("://")[2], redactor), audit))


def resolve_back_end(uri: str | None = None) -> BackEndChoice:
    """The back end that is in force, and the setting that chose it. Nothing is opened."""
    if uri is not None:
        back_end = BackEndChoice(uri=uri, origin="the URI given")
    elif uri := setting(URI_VARIABLE):
        back_end = BackEndChoice(uri=uri, origin=URI_VARIABLE)
    elif (manifest := setting(MANIFEST_VARIABLE, exact=True)) and manifest.strip():
        back_end = read_manifest(manifest)
    elif engine := setting(ENGINE_VARIABLE):
        back_end = BackEndChoice(uri=f"agentengine://{engine}", origin=ENGINE_VARIABLE)
    elif is_on_cloud_run():
        raise ConfigurationError(
            f"On Cloud Run the default SQLite file would be lost with its instance. Set {URI_VARIABLE} to a database."
        )
    else:
        back_end = BackEndChoice(uri=DEFAULT_URI, origin="the default")
    _check_uri(back_end)
    return replace(back_end, uri=back_end.uri.strip(), embedder=setting(EMBEDDER_VARIABLE) or back_end.embedder)


def register_services() -> None:
    """Teaches `adk web`, `adk run` and `adk api_server` our URIs. Call it from `services.py`."""
    from adk_memory.adk.registration import register

    register(create_memory_service)


def _check_uri(back_end: BackEndChoice) -> None:
    if not isinstance(back_end.uri, str):
        raise ConfigurationError(
            f"The URI must be a string, as sqlite:///memory.db, not {type(back_end.uri).__name__}."
        )
    scheme, known = scheme_of(back_end.uri), (*SCHEMES, *SERVICE_SCHEMES)
    if scheme not in known:
        problem = f"No back end has the scheme {scheme!r} of" if scheme else "There is no scheme in"
        schemes = ", ".join(f"{each}://" for each in known)
        raise ConfigurationError(f"{problem} {back_end.origin}. Known schemes: {schemes}.")
    if scheme in ("memory", "mem0") and back_end.uri.strip().partition("://")[2]:
        raise ConfigurationError(f"{scheme}:// takes no host, path or options.")


def _check_ttl_and_key(ttl: timedelta | None, privacy: str | None, key: KeySource | None) -> None:
    """Builds the parts that check them, short of generating a key."""
    Retention(ttl)
    mode = privacy_mode(privacy)
    if mode in KEYED_MODES and (explicit_key(key) or mode == "reversible"):
        Redactor.from_settings(mode, key=key)
    elif mode in KEYED_MODES and is_on_cloud_run():
        raise ConfigurationError(f"On Cloud Run a generated key would be lost with its instance. {HOW_TO_SET_A_KEY}")
