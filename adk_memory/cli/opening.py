"""Opening the store that a command names, without creating a store or a key by accident."""

import argparse
import os
import re
from collections.abc import AsyncIterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote

from adk_memory.backends.vector.catalog import read_identity, stored_mode
from adk_memory.cli import status
from adk_memory.cli.options import audit_of, policy_of
from adk_memory.cli.settings import AbsentEmbedder, embedder_for, find_key, key_mismatch, key_of
from adk_memory.embedders.base import Embedder
from adk_memory.entries import MemoryKind, namespace_owner, user_namespace
from adk_memory.errors import ConfigurationError, InvalidInputError, UnsupportedError
from adk_memory.integrations.manifest import BackEndChoice
from adk_memory.longterm.drafts import check_key
from adk_memory.longterm.memory import VectorMemory
from adk_memory.memory import resolve_back_end
from adk_memory.privacy.keys import Key
from adk_memory.privacy.policy import PrivacyPolicy
from adk_memory.privacy.redaction import KEYED_MODES
from adk_memory.settings import KEY_VARIABLE, PRIVACY_VARIABLE, URI_VARIABLE, privacy_mode, setting
from adk_memory.stores.address import Address, scheme_of, without_credentials
from adk_memory.stores.base import Record, VectorStore
from adk_memory.stores.uri import SCHEMES, is_shared, open_store

UNREACHABLE = {
    "memory": "memory:// lives and ends with an agent's own process",
    "agentengine": "Memory Bank keeps its memories in a form of its own",
    "mem0": "mem0 keeps its memories in a form of its own",
}
# These clients write into any folder they are shown, so the folder must hold their file already.
_SIGNS = {"chroma": "chroma.sqlite3", "qdrant": "meta.json"}


def back_end_of(given: str | None) -> BackEndChoice:
    """Besides a URI it takes a SQLite file's path, and the URI that `adk web` is given."""
    if given is None:
        return resolve_back_end(None)
    given = given.removeprefix("adk-memory+")
    if given == "adk-memory://":
        return resolve_back_end(None)
    # What has a colon may be a mistyped URI, with a password that must not become a file's name.
    if given.strip() and not scheme_of(given) and (not re.search("..:|=", given) or os.path.isfile(given)):  # noqa: PTH113
        given = f"sqlite:///{quote(given)}"
    return resolve_back_end(given)


def local_path(uri: str) -> Path | None:
    if scheme_of(uri) not in SCHEMES or is_shared(uri):
        return None
    return Address.parse(uri.partition("?")[0]).path


def label_of(uri: str) -> str:
    return str(local_path(uri)) if scheme_of(uri) == "sqlite" else without_credentials(uri)


def exists(uri: str) -> bool:
    if (path := local_path(uri)) is None:
        return True
    if scheme_of(uri) == "sqlite":
        return path.is_file() and path.stat().st_size > 0
    return path.is_dir() and (path / _SIGNS.get(scheme_of(uri), "")).exists()


@dataclass(frozen=True)
class Opened:
    choice: BackEndChoice
    store: VectorStore
    identity: Mapping[str, Any]
    audit: str | None
    _closing: AsyncExitStack

    @property
    def label(self) -> str:
        return label_of(self.choice.uri)

    def keyless(self) -> VectorMemory:
        """For listing and erasing, which take neither a key nor a model."""
        return self.memory("redact", embedder=AbsentEmbedder(self.identity.get("embedder", "")))

    def revealing(self, key: Key | None) -> VectorMemory:
        return self.memory("reversible", embedder=AbsentEmbedder(self.identity["embedder"]), key=key)

    def as_asked(self, privacy: str, args: argparse.Namespace, embedder: str | None = None) -> VectorMemory:
        """With the embedder, key and policy of the command line. `embedder` serves a store that has none yet."""
        key = find_key(args.key_env) if privacy in KEYED_MODES else None
        return self.memory(privacy, embedder=self.embedder(args.embedder, embedder), key=key, policy=policy_of(args))

    async def searching(self, namespace: str, args: argparse.Namespace, *, reveals: bool = False) -> VectorMemory:
        """The memories decide the mode, not the store: knowledge has no key, even beside memories that do."""
        is_keyed = await anext((True async for head in self.heads(namespace) if "key" in head.metadata), False)
        return self.as_asked(("reversible" if reveals else "pseudonymize") if is_keyed else "redact", args)

    def embedder(self, spec: str | None, otherwise: str | None = None) -> Embedder:
        return embedder_for(spec or self.choice.embedder, self.identity.get("embedder", otherwise))

    def memory(
        self, privacy: str, *, embedder: Embedder, key: Key | None = None, policy: PrivacyPolicy | None = None
    ) -> VectorMemory:
        self.check_key(privacy, key)
        memory = VectorMemory(
            store=self.store,
            embedder=embedder,
            privacy=privacy,
            key=key.secrets if key else None,
            policy=policy,
            audit=audit_of(self.audit),
        )
        self._closing.push_async_callback(memory.close)
        return memory

    def check_key(self, privacy: str, key: Key | None) -> None:
        """Ahead of the library's own check, which would first generate a key where there is none."""
        if privacy in KEYED_MODES and "key" in self.identity and not key_of(self.identity, key):
            raise ConfigurationError(
                f"{key_mismatch('The store', self.identity['key'], key)} Set {KEY_VARIABLE} to that key. "
                "If it is lost, `list`, `export` and `forget` still work, and `copy --lost-key` moves to a new one."
            )

    async def privacy(self, given: str | None, otherwise: str = "pseudonymize") -> str:
        """The mode to write in: by default the store's. One whose memories have no pseudonyms gets none unasked."""
        if given or setting(PRIVACY_VARIABLE):
            return privacy_mode(given)
        return await self.fitting_privacy(otherwise)

    async def fitting_privacy(self, otherwise: str) -> str:
        if mode := await stored_mode(self.store, self.identity):
            return mode
        async for head in self.heads():
            if head.kind != MemoryKind.KNOWLEDGE:
                return "redact"
        return otherwise

    def heads(self, namespace: str | None = None) -> AsyncIterator[Record]:
        return self.keyless().heads(namespace)

    async def namespace(self, args: argparse.Namespace, *, required: bool = False) -> str | None:
        """The one that --namespace, or --user and perhaps --app, point to."""
        if args.namespace is not None and (args.app or args.user):
            raise InvalidInputError("Give either --namespace, or --user and --app.")
        if args.user is None:
            if args.namespace is None and (required or args.app):
                raise InvalidInputError("Say whose memories: give --user, or --namespace. `stats` lists them.")
            return None if args.namespace is None else check_key("namespace", args.namespace)
        if args.app is not None:
            return user_namespace(args.app, args.user)
        owners = {namespace_owner(namespace) for namespace in {head.namespace async for head in self.heads()}}
        apps = sorted(app for app, user in filter(None, owners) if user == args.user)
        if len(apps) > 1:
            raise InvalidInputError(f"Several apps know this user. Choose one with --app: {', '.join(apps)}.")
        if not apps:
            raise status.NoMatchError("No app has a memory of this user. `stats` lists the users.")
        return user_namespace(apps[0], args.user)


@asynccontextmanager
async def opened(uri: str | None, *, create: bool = False, audit: str | None = None) -> AsyncIterator[Opened]:
    back_end = back_end_of(uri)
    if reason := UNREACHABLE.get(scheme_of(back_end.uri)):
        raise UnsupportedError(f"{reason}, so this command cannot reach it. Name a vector store with --uri.")
    if not create and not exists(back_end.uri):
        raise _no_store(back_end.uri)
    async with AsyncExitStack() as closing:
        store = open_store(back_end.uri)
        closing.push_async_callback(store.close)
        place = Opened(back_end, store, await read_identity(store), audit, closing)
        # Only SQLite's file shows that a store is empty. Elsewhere the name of the collection may be mistyped.
        if not (create or place.identity or scheme_of(back_end.uri) == "sqlite"):
            raise _no_store(back_end.uri)
        yield place


def _no_store(uri: str) -> ConfigurationError:
    return ConfigurationError(
        f"There is no store at {label_of(uri)}, or nothing was ever saved to it. Check the URI, or {URI_VARIABLE}."
    )
