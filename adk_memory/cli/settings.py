"""Which key, embedder and privacy mode a command uses on a store."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from adk_memory.cli.options import load_object
from adk_memory.config import KEY_VARIABLE
from adk_memory.embedders.base import Embedder
from adk_memory.embedders.litellm import LiteLLMEmbedder
from adk_memory.embedders.spec import embedder_from_spec
from adk_memory.errors import ConfigurationError
from adk_memory.inference.cache import entry_of
from adk_memory.inference.source import Source
from adk_memory.privacy.keys import MIN_KEY_LENGTH, Key, local_key_path

_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)


@dataclass(frozen=True)
class FoundKey:
    secret: str = field(repr=False)
    origin: str

    @property
    def key(self) -> Key:
        return Key(self.secret)


def find_key(variable: str | None = None) -> FoundKey | None:
    """The key in the named variable, else the usual one, else this account's. It never generates one."""
    if variable is not None and variable not in os.environ:
        is_a_name = re.fullmatch(r"[A-Z][A-Z0-9_]*", variable) and len(variable) < MIN_KEY_LENGTH
        raise ConfigurationError(
            f"The variable {variable} is not set."
            if is_a_name
            else "No such variable is set. Give the name of the variable that holds the key, never the key itself."
        )
    if variable is not None or os.environ.get(KEY_VARIABLE):
        found = FoundKey(os.environ[variable or KEY_VARIABLE], variable or KEY_VARIABLE)
    elif (path := local_key_path()).is_file():
        found = FoundKey(path.read_text(encoding="utf-8-sig", errors="replace").strip(), str(path))
    else:
        return None
    if len(found.secret) < MIN_KEY_LENGTH:
        raise ConfigurationError(f"The key in {found.origin} has fewer than {MIN_KEY_LENGTH} characters.")
    return found


def has_fingerprint(found: FoundKey | None, fingerprint: str | None) -> bool:
    return found is not None and found.key.fingerprint == fingerprint


def key_mismatch(what: str, fingerprint: str, found: FoundKey | None) -> str:
    instead = f"{found.origin} holds another ({found.key.fingerprint})" if found else "no key is set"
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


def choose_embedder(spec: str | None, recorded: str | None) -> Embedder:
    """The one that was asked for, else the recorded one. A record alone never makes text leave the machine."""
    if not spec and recorded is not None:
        return embedder_from_spec(recorded) if _HUB_NAME.fullmatch(recorded) else AbsentEmbedder(recorded)
    if spec and (sized := re.fullmatch(r"litellm:(.+)@([0-9]+)", spec)):
        return LiteLLMEmbedder(model=sized[1], dimensions=int(sized[2]))
    if not (spec and spec.startswith("python:")):
        return embedder_from_spec(spec)
    embedder = load_object(spec.removeprefix("python:"), "--embedder")
    if not isinstance(embedder, Embedder):
        raise ConfigurationError(f"--embedder names a {type(embedder).__name__}, not an instance of Embedder.")
    return embedder


def is_fetched(model: str) -> bool:
    return entry_of(Source.parse(model)).is_dir()
