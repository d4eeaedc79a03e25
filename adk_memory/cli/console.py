"""Opens a local web page on a store: see what is held on a person, try recall and redaction, and act on a request.

It listens on loopback only, and lets in whoever opens the link that it prints.
"""

import argparse
import asyncio
import secrets
import sys
import threading
import webbrowser
from collections.abc import AsyncIterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from adk_memory._util.listening import stop_signal
from adk_memory.backends.vector.catalog import read_identity
from adk_memory.cli import options, status
from adk_memory.cli.opening import Opened, back_end_of, label_of, opened
from adk_memory.cli.request_services import Places, add_places, open_places
from adk_memory.cli.settings import AbsentEmbedder, find_key, key_mismatch, key_of
from adk_memory.cli.terminal import login, note, say
from adk_memory.console.app import serving
from adk_memory.console.demo import fill_with_made_up_people
from adk_memory.console.links import Links
from adk_memory.console.state import Console, Memories
from adk_memory.console.trail import Trail
from adk_memory.embedders.spec import embedder_from_spec
from adk_memory.errors import InvalidInputError
from adk_memory.longterm.memory import RedactingMemory
from adk_memory.longterm.service import MemoryService
from adk_memory.memory import create_memory_service
from adk_memory.observability import audit_hook
from adk_memory.privacy.keys import Key, explicit_key
from adk_memory.privacy.policy import PrivacyPolicy
from adk_memory.privacy.redaction import KEYED_MODES
from adk_memory.requests.request import PersonsRequest
from adk_memory.settings import DEFAULT_EMBEDDER, KEY_VARIABLE, PRIVACY_VARIABLE, setting
from adk_memory.stores.address import scheme_of

PORT = 8765
_NOT_FOR_THE_DEMO = ("uri", "key_env", "embedder", "sessions", "artifacts", "agents")
_WITHOUT_THE_KEY = (
    "Browsing, pinning and erasing work without it. To try recall, find a topic, correct or reveal, "
    f"set {KEY_VARIABLE} and start the console again."
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add(parser, "--uri")
    parser.add_argument("--demo", action="store_true", help="show made-up people, in a temporary store")
    parser.add_argument("--read-only", action="store_true", help="allow no change to the store")
    parser.add_argument(
        "--port", type=options.port, metavar="N", help=f"0 takes any (default: {PORT}, or any if that is in use)"
    )
    parser.add_argument("--no-browser", action="store_true", help="only print the link")
    add_places(parser)
    options.add(parser, "--audit --key-env --embedder", options.POLICY)


async def run(args: argparse.Namespace) -> int:
    stop = stop_signal()
    port = PORT if args.port is None else args.port
    async with open_console(args) as console, serving(console, port, or_any=args.port is None) as guard:
        say(f"The console is open on {console.store}{', read-only' * args.read_only}. Ctrl-C stops it.")
        say(guard.link)
        sys.stdout.flush()
        if not args.no_browser:  # Some browsers do not return until they are closed.
            threading.Thread(target=webbrowser.open, args=[guard.single_use_link()], daemon=True).start()
        with suppress(asyncio.CancelledError):  # Ctrl-C is how it is meant to end.
            await stop.wait()
    return status.DONE


@asynccontextmanager
async def open_console(args: argparse.Namespace) -> AsyncIterator[Console]:
    policy = options.policy_of(args)
    async with AsyncExitStack() as closing:
        source: _Store | _Service
        if args.demo:
            source = await _demo(args, policy, closing)
        elif scheme_of(uri := back_end_of(args.uri).uri) in ("mem0", "agentengine"):
            source = _Service(uri, args, policy, closing)
        else:
            place = await closing.enter_async_context(opened(args.uri))
            source = _Store(place, find_key(args.key_env), args.embedder, policy)
        if lacks := (await source.open()).lacks:
            note(lacks)
        await _places(args, "any_app", "anyone", closing)  # A mistyped option is refused now, and not in a request.
        yield Console(
            open=source.open,
            store="made-up people" if args.demo else source.label,
            actor=f"console:{login()}",
            policy=policy,
            links=Links(source.key),
            request=partial(_request, args, source.key),
            trail=Trail(audit_hook(options.audit_of(args.audit))),
            is_read_only=args.read_only,
            is_demo=args.demo,
        )


class _Store:
    """A vector store, opened again whenever what it says of its embedder, key or mode has changed."""

    def __init__(self, place: Opened, key: Key | None, embedder: str | None, policy: PrivacyPolicy) -> None:
        self.label, self.key = place.label, key
        self._place, self._embedder, self._policy = place, embedder, policy
        self._opened: tuple[Mapping[str, Any], Memories] | None = None

    async def open(self) -> Memories:
        identity = await read_identity(self._place.store)
        if self._opened is None or self._opened[0] != identity:
            memories = await self._memories(replace(self._place, identity=identity))
            self._opened = identity, replace(memories, is_unredacted="unredacted" in identity, is_new=not identity)
        return self._opened[1]

    async def _memories(self, place: Opened) -> Memories:
        if "key" in place.identity and not key_of(place.identity, self.key):
            keyless, why = place.keyless(), key_mismatch("The store", place.identity["key"], self.key)
            return Memories(reading=keyless, writing=keyless, lacks=f"{why} {_WITHOUT_THE_KEY}")
        embedder, mode = place.embedder(self._embedder), await place.fitting_privacy("redact")
        in_mode = partial(place.memory, embedder=embedder, key=self.key, policy=self._policy)
        lacks = embedder.way_out if isinstance(embedder, AbsentEmbedder) else None
        if "key" not in place.identity:
            plain = in_mode("redact")
            return Memories(reading=plain, writing=plain, lacks=lacks)
        by_mode = {each: in_mode(each) for each in {*KEYED_MODES, mode}}
        return Memories(
            reading=by_mode["pseudonymize"], writing=by_mode[mode], revealing=by_mode["reversible"], lacks=lacks
        )


class _Service:
    """mem0 or Memory Bank. As for an agent, the key that was generated for this account does not count."""

    def __init__(self, uri: str, args: argparse.Namespace, policy: PrivacyPolicy, closing: AsyncExitStack) -> None:
        if args.embedder:
            raise InvalidInputError(f"{scheme_of(uri)}:// takes no --embedder.")
        self.label, self.key = label_of(uri), find_key(args.key_env) if args.key_env else explicit_key()
        key = self.key.secrets if self.key else None

        def in_mode(privacy: str | None) -> RedactingMemory:
            service = create_memory_service(uri, privacy=privacy, key=key, policy=policy)
            closing.push_async_callback(service.close)
            return service.memory

        if key is None or setting(PRIVACY_VARIABLE) == "redact":
            lacks = None if setting(PRIVACY_VARIABLE) == "redact" else f"No key is set. {_WITHOUT_THE_KEY}"
            plain = in_mode("redact")
            self._memories = Memories(reading=plain, writing=plain, lacks=lacks)
        elif scheme_of(uri) == "mem0":
            reading, revealing = map(in_mode, ("pseudonymize", "reversible"))
            self._memories = Memories(reading=reading, writing=in_mode(None), revealing=revealing)
        else:
            keyed = in_mode("pseudonymize")
            self._memories = Memories(reading=keyed, writing=keyed)

    async def open(self) -> Memories:
        return self._memories


async def _demo(args: argparse.Namespace, policy: PrivacyPolicy, closing: AsyncExitStack) -> _Store:
    if given := [name for name in _NOT_FOR_THE_DEMO if getattr(args, name) is not None]:
        raise InvalidInputError(f"--demo makes a store of its own, so leave out --{given[0].replace('_', '-')}.")
    note("Making up a few people. The first run also fetches the models.", style="dim")
    folder = Path(closing.enter_context(TemporaryDirectory(prefix="adk-memory-console-")))
    place = await closing.enter_async_context(opened(str(folder / "memory.db"), create=True))
    key = Key(secrets.token_hex(32))
    filling = place.memory("reversible", embedder=embedder_from_spec(DEFAULT_EMBEDDER), key=key, policy=policy)
    filling.audit = None
    await fill_with_made_up_people(filling)
    return _Store(place, key, DEFAULT_EMBEDDER, policy)


@asynccontextmanager
async def _request(
    args: argparse.Namespace, key: Key | None, app: str, user: str, memory: RedactingMemory, *, reveals: bool
) -> AsyncIterator[PersonsRequest]:
    async with AsyncExitStack() as closing:
        sessions, files, gaps = await _places(args, app, user, closing)
        yield PersonsRequest(app, user, MemoryService(memory), sessions, files, key=key, reveals=reveals, gaps=gaps)


async def _places(args: argparse.Namespace, app: str, user: str, closing: AsyncExitStack) -> Places:
    """Unlike `request`, it goes to the working folder only if that was named."""
    if args.demo:
        return Places(None, None, {})
    return await open_places(argparse.Namespace(**vars(args), app=app, user=user), closing, in_working_folder=False)
