"""Every setting comes from its argument, else from its variable, else from its default."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Literal, cast, get_args

from adk_memory.errors import ConfigurationError

URI_VARIABLE = "ADK_MEMORY_URI"
PRIVACY_VARIABLE = "ADK_MEMORY_PRIVACY"
POLICY_VARIABLE = "ADK_MEMORY_POLICY"
KEY_VARIABLE = "ADK_MEMORY_KEY"
OLD_KEY_VARIABLE = "ADK_MEMORY_OLD_KEY"
AUDIT_VARIABLE = "ADK_MEMORY_AUDIT"
EMBEDDER_VARIABLE = "ADK_MEMORY_EMBEDDER"
MCP_TOKEN_VARIABLE = "ADK_MEMORY_MCP_TOKEN"
MCP_SECRET_VARIABLE = "ADK_MEMORY_MCP_SECRET"
MODELS_VARIABLE = "ADK_MEMORY_MODELS"
MANIFEST_VARIABLE = "MEMORY_BACKEND_MANIFEST"
ENGINE_VARIABLE = "GOOGLE_CLOUD_AGENT_ENGINE_ID"
_CLOUD_RUN_VARIABLES = ("K_SERVICE", "CLOUD_RUN_JOB", "CLOUD_RUN_WORKER_POOL")

DEFAULT_URI = "sqlite:///.adk/adk_memory.db"
DEFAULT_EMBEDDER = "intfloat/e5-small-v2"
PrivacyMode = Literal["pseudonymize", "redact", "reversible", "off"]


def setting(variable: str, given: str | None = None, *, exact: bool = False) -> str | None:
    """None if neither is set; a blank variable is not. An `exact` one, such as a key, keeps its white space."""
    if given is not None:
        return given
    value = os.environ.get(variable, "")
    return (value if exact else value.strip()) or None


def is_on_cloud_run() -> bool:
    """There, whatever an instance writes to its own disk dies with it."""
    return any(map(setting, _CLOUD_RUN_VARIABLES))


def privacy_mode(given: str | None = None) -> PrivacyMode:
    mode = setting(PRIVACY_VARIABLE, given)
    if mode not in (None, *get_args(PrivacyMode)):
        raise ConfigurationError(f"Unknown privacy mode {mode!r}. Choose from {', '.join(get_args(PrivacyMode))}.")
    return cast(PrivacyMode, mode or "pseudonymize")


@contextmanager
def environment(variables: Mapping[str, str]) -> Iterator[None]:
    """Sets variables for a while, for a library that reads them as it is imported."""
    before = {name: os.environ[name] for name in variables if name in os.environ}
    os.environ.update(variables)
    try:
        yield
    finally:
        for name in variables:
            del os.environ[name]
        os.environ.update(before)
