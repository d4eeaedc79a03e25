"""Our URI schemes for `adk web`, `adk run` and `adk api_server`.

None replaces one of ADK's. ADK ignores a `services.py` that fails, and an unknown scheme then stops the command,
where a replaced one would quietly store raw text.
"""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlparse

from google.adk.cli.service_registry import get_service_registry
from google.adk.cli.utils.envs import load_dotenv_for_agent
from google.adk.memory import BaseMemoryService
from google.adk.sessions import BaseSessionService

from adk_memory.adk.internals import load_apps_early
from adk_memory.adk.sessions.service import RedactingSessionService
from adk_memory.errors import ConfigurationError
from adk_memory.stores.uri import SCHEMES

MemoryFactory = Callable[[str | None], BaseMemoryService]

_MEMORY_SCHEMES = (*SCHEMES, "memory", "agentengine", "mem0")
_SESSION_SCHEMES = (
    "memory",
    "agentengine",
    "sqlite",
    "sqlite+aiosqlite",
    "postgresql",
    "postgresql+asyncpg",
    "postgresql+psycopg",
    "mysql",
    "mysql+aiomysql",
    "mysql+asyncmy",
    "mariadb+aiomysql",
    "mariadb+asyncmy",
)


def register(create_memory: MemoryFactory) -> None:
    """`create_memory` gets what follows `adk-memory+`, or None for a bare `adk-memory://`."""
    load_apps_early()
    registry = get_service_registry()
    for scheme in ["adk-memory", *(f"adk-memory+{inner}" for inner in _MEMORY_SCHEMES)]:
        registry.register_memory_service(scheme, partial(_memory_service, create_memory))
    for inner in _SESSION_SCHEMES:
        registry.register_session_service(f"redacted+{inner}", _session_service)


def _memory_service(create_memory: MemoryFactory, uri: str, **options: Any) -> BaseMemoryService:
    _load_settings(options)
    scheme, _, rest = uri.partition(":")
    if "+" in scheme:
        return create_memory(uri.partition("+")[2])
    if rest.strip("/"):
        raise ConfigurationError("adk-memory:// takes no path. Name a store like this: adk-memory+sqlite:///memory.db")
    return create_memory(None)


def _session_service(uri: str, **options: Any) -> BaseSessionService:
    _load_settings(options)
    uri = uri.partition("+")[2]
    if uri.startswith("sqlite") and (file := urlparse(uri).path[1:]):
        Path(unquote(file)).parent.mkdir(parents=True, exist_ok=True)  # ADK would fail at the first message.
    inner = get_service_registry().create_session_service(uri, **options)
    if inner is None:
        from google.adk.sessions.database_session_service import DatabaseSessionService  # Needs ADK's db extra.

        options.pop("agents_dir", None)
        inner = DatabaseSessionService(db_url=uri, **options)
    return RedactingSessionService(inner)


def _load_settings(options: dict[str, Any]) -> None:
    """ADK's servers build services before they read any `.env`, which would leave a key in it unused."""
    if agents_dir := options.get("agents_dir"):
        settled = dict(os.environ)  # `adk run` has read the agent's own file by now, and that one wins.
        load_dotenv_for_agent("", agents_dir)
        os.environ.update(settled)
