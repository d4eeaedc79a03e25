"""Which key, embedder and privacy mode a command uses on a store."""

import os
import re
from collections.abc import Mapping, Sequence
from typing import Any

from adk_memory.cli.options import load_object
from adk_memory.embedders.base import Embedder
from adk_memory.embedders.spec import embedder_from_spec, recorded_embedder
from adk_memory.errors import ConfigurationError
from adk_memory.inference.cache import entry_of
from adk_memory.inference.source import Source
from adk_memory.privacy.keys import MIN_KEY_LENGTH, Key, existing_key, old_keys


def find_key(variable: str | None = None) -> Key | None:
    """The key in the named variable, else the usual one, else this account's. It never generates one."""
    if variable is not None and variable not in os.environ:
        is_a_name = re.fullmatch(r"[A-Z][A-Z0-9_]*", variable) and len(variable) < MIN_KEY_LENGTH
        raise ConfigurationError(
            f"The variable {variable} is not set."
            if is_a_name
            else "No such variable is set. Give the name of the variable that holds the key, never the key itself."
        )
    if variable is not None:
        return Key(os.environ[variable], variable, retired=old_keys())
    return existing_key()


def key_of(identity: Mapping[str, Any], found: Key | None) -> Key | None:
    """The store's key, if the one that was found leads to it."""
    return found and found.fitted_to(identity.get("key"), identity.get("key_history"))


def key_mismatch(what: str, fingerprint: str, found: Key | None) -> str:
    instead = f"{found.origin} holds another ({found.fingerprint})" if found else "no key is set"
    return f"{what} was made with the key whose fingerprint is {fingerprint}, and {instead}."


class AbsentEmbedder(Embedder):
    """Answers to a store's embedder's name, for the work that needs no new vector."""

    is_local = True

    def __init__(self, name: str) -> None:
        self._name = name

    @property
    def name(self) -> str:
        return self._name

    async def aembed_documents(self, texts: Sequence[str]) -> list[list[float]]:
        raise ConfigurationError(self.way_out)

    async def aembed_query(self, text: str) -> list[float]:
        raise ConfigurationError(self.way_out)

    @property
    def way_out(self) -> str:
        if self._name.startswith("litellm:"):
            return f"This would send text to a hosted embedder. To allow that, pass --embedder {self._name}."
        return (
            f"This needs the embedder {self._name!r}, which its name alone does not lead to. "
            "Pass --embedder with its folder, or with python:MODULE:NAME."
        )


def embedder_for(spec: str | None, recorded: str | None) -> Embedder:
    """The one that was asked for, else the recorded one. A record alone never makes text leave the machine."""
    if not spec and recorded is not None:
        return recorded_embedder(recorded) or AbsentEmbedder(recorded)
    if not (spec and spec.startswith("python:")):
        return embedder_from_spec(spec).for_store(recorded or "")
    embedder = load_object(spec.removeprefix("python:"), "--embedder")
    if not isinstance(embedder, Embedder):
        raise ConfigurationError(f"--embedder names a {type(embedder).__name__}, not an instance of Embedder.")
    return embedder.for_store(recorded or "")


def is_fetched(model: str) -> bool:
    return entry_of(Source.parse(model)).is_dir()
