"""Opening the services that `request` names. ADK's would create a mistyped database or folder, and find it empty."""

import argparse
import asyncio
import os
import sqlite3
from collections.abc import Iterator
from contextlib import AsyncExitStack, closing, suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote, urlparse

from google.adk.artifacts import BaseArtifactService, FileArtifactService
from google.adk.cli.service_registry import get_service_registry, load_services_module
from google.adk.cli.utils.dot_adk_folder import DotAdkFolder, dot_adk_folder_for_agent
from google.adk.cli.utils.local_storage import PerAgentFileArtifactService
from google.adk.sessions import BaseSessionService
from google.adk.sessions.sqlite_session_service import SqliteSessionService

from adk_memory._util.failures import failing_as
from adk_memory.cli import options
from adk_memory.cli.opening import UNREACHABLE, back_end_of, opened
from adk_memory.cli.settings import key_of
from adk_memory.cli.terminal import note
from adk_memory.errors import ConfigurationError, InvalidInputError, StoreError, UnsupportedError
from adk_memory.longterm.service import MemoryService
from adk_memory.memory import create_memory_service
from adk_memory.observability import AuditHook
from adk_memory.privacy.keys import Key
from adk_memory.requests.erasing import erase
from adk_memory.requests.request import PersonsRequest
from adk_memory.stores.address import scheme_of

_TABLES = {"sessions", "events", "user_states"}
_PLACES = ("sessions", "artifacts")


class Places(NamedTuple):
    sessions: BaseSessionService | None
    artifacts: BaseArtifactService | None
    gaps: dict[str, str]
    """For each of the two that a request cannot be complete without, what to tell the operator."""


async def open_memory(
    args: argparse.Namespace, key: Key | None, audit: AuditHook | None, stack: AsyncExitStack
) -> MemoryService | StoreError:
    """An outage is returned, as it must not keep the request from the other places."""
    uri = back_end_of(args.uri).uri
    if scheme_of(uri) in ("mem0", "agentengine"):
        service = create_memory_service(uri, audit=audit, **_reading(key if scheme_of(uri) == "mem0" else None))
        stack.push_async_callback(service.close)
        return service
    try:
        place = await stack.enter_async_context(opened(args.uri, audit=args.audit))
    except StoreError as error:
        return error
    if not place.identity:  # Nothing was ever saved to it, and noting an erasure would tie it to an embedder.
        return create_memory_service("memory://", privacy="redact", audit=audit)
    fits = "key" in place.identity and key_of(place.identity, key)
    return MemoryService(place.revealing(key) if fits else place.keyless())


def add_places(parser: argparse.ArgumentParser) -> None:
    add = partial(parser.add_argument, type=options.name)
    add("--sessions", metavar="URI", help="what `adk web` takes as --session_service_uri, or a SQLite file's path")
    add("--artifacts", metavar="URI", help="what `adk web` takes as --artifact_service_uri, or a folder's path")
    add("--agents", metavar="FOLDER", help="what `adk web` was run on; APP/.adk in it is the default for both")
    for place in _PLACES:
        parser.add_argument(f"--no-{place}", action="store_true", help=f"say that the app stores no {place}")


async def open_places(args: argparse.Namespace, stack: AsyncExitStack, *, in_working_folder: bool = True) -> Places:
    """ADK's sessions and artifacts of `args.app`, and where else `args.user` may be."""
    if args.agents and not await asyncio.to_thread(_agents(args).is_dir):
        raise InvalidInputError(f"There is no folder {args.agents}.")
    if both := [place for place in _PLACES if getattr(args, place) and getattr(args, f"no_{place}")]:
        raise InvalidInputError(f"Give either --{both[0]} or --no-{both[0]}.")
    own = _agents_own(args) if args.agents or in_working_folder else None
    artifacts = _open_artifacts(args) if args.artifacts or own else None
    sessions = await _open_sessions(args, stack) if args.sessions or own else None
    # Where `adk web` is known to keep the app, what is not in there does not exist.
    is_home = own and (own.agent_dir if args.agents else own.session_db_path).exists()
    gaps = {
        place: f"Say where they are with --{place} or --agents, or that there are none with --no-{place}."
        for place, service in zip(_PLACES, (sessions, artifacts), strict=True)
        if not (service or is_home or getattr(args, f"no_{place}"))
    }
    for place, path in _left_out(args, own):
        if await _may_hold_the_user(args, path):
            gaps[place] = f"The user may also be in {path}. Name that with --{place} or --agents."
    return Places(sessions, artifacts, gaps)


def _left_out(args: argparse.Namespace, own: DotAdkFolder | None) -> Iterator[tuple[str, Path]]:
    """What `adk web` keeps of the app nearby, and the request does not go to. It may be another project's."""
    here = Path.cwd()
    homes = [each / args.app for each in (here.parent, here, *here.glob("*/"), _agents(args))]
    for folder in map(DotAdkFolder, filter(lambda home: os.access(home, os.X_OK), homes)):
        for place, path in zip(_PLACES, (folder.session_db_path, folder.artifacts_dir), strict=True):
            named = getattr(args, place)
            is_taken = _local_path(named) == path.resolve() if named else own and own.agent_dir == folder.agent_dir
            if path.exists() and not is_taken:
                yield place, path


def _local_path(uri: str) -> Path:
    if scheme := scheme_of(uri):
        uri = unquote(urlparse(uri).path).removeprefix("" if scheme == "file" else "/")
    return Path(uri).expanduser().resolve()


async def _may_hold_the_user(args: argparse.Namespace, path: Path) -> bool:
    try:
        services = (SqliteSessionService(str(path)), None) if path.suffix else (None, FileArtifactService(path))
    except (RuntimeError, OSError):
        return True
    found = await erase(PersonsRequest(args.app, args.user, None, *services), dry_run=True)
    return not found.is_complete or any(number for line in found.lines for number in line.counts.values())


async def _open_sessions(args: argparse.Namespace, stack: AsyncExitStack) -> BaseSessionService | None:
    if args.sessions:
        uri = args.sessions.strip().removeprefix("redacted+")
    elif (file := _agents_own(args).session_db_path).is_file():
        note(f"Sessions: {file}", style="")
        uri = str(file)
    else:
        return None
    with failing_as(ConfigurationError, "--sessions could not be opened: {}. Check the URI, its driver and schema."):
        service = _session_service(uri, args)
    if close := getattr(service, "close", None):
        stack.push_async_callback(close)
    if engine := getattr(service, "db_engine", None):
        await _check_tables(engine)
    return service


def _open_artifacts(args: argparse.Namespace) -> BaseArtifactService | None:
    if not args.artifacts:
        return _default_artifacts(args)
    uri = args.artifacts.strip()
    _refuse_in_process(uri)
    if not scheme_of(uri):
        return FileArtifactService(_existing_folder(uri))
    if scheme_of(uri) == "file":
        _existing_folder(unquote(urlparse(uri).path))
    with failing_as(ConfigurationError, "--artifacts could not be opened: {}. Check the URI and the credentials."):
        service = _registry(args).create_artifact_service(uri, agents_dir=str(_agents(args)))
    if not isinstance(service, BaseArtifactService):
        raise ConfigurationError("--artifacts takes a folder, file://, gs://, or a scheme that --agents registers.")
    return service


def _reading(key: Key | None) -> dict[str, Any]:
    """The settings that open what is sealed if there is a key, and never generate one."""
    return {"privacy": "reversible", "key": key.secrets} if key else {"privacy": "redact"}


def _session_service(uri: str, args: argparse.Namespace) -> BaseSessionService:
    _refuse_in_process(uri)
    if not scheme_of(uri):
        return SqliteSessionService(str(_existing_database(Path(uri).expanduser())))
    if scheme_of(uri).startswith("sqlite"):
        _existing_database(Path(urlparse(uri).path[1:]))
    service = _registry(args).create_session_service(uri, agents_dir=str(_agents(args)))
    if isinstance(service, BaseSessionService):
        return service
    from google.adk.sessions.database_session_service import DatabaseSessionService  # Needs ADK's db extra.

    return DatabaseSessionService(db_url=uri)


def _default_artifacts(args: argparse.Namespace) -> BaseArtifactService | None:
    own, shared = _agents_own(args).artifacts_dir, DotAdkFolder(_agents(args)).artifacts_dir
    if not (folders := [folder for folder in (own, shared) if folder.is_dir()]):
        return None
    note(f"Artifacts: {', '.join(map(str, folders))}", style="")
    return PerAgentFileArtifactService(agents_root=_agents(args)) if folders[1:] else FileArtifactService(folders[0])


def _agents(args: argparse.Namespace) -> Path:
    return Path(args.agents or ".").expanduser().resolve()


def _agents_own(args: argparse.Namespace) -> DotAdkFolder:
    """`adk web` may also be run on one agent's own folder."""
    if (agents := _agents(args)).name == args.app and not (agents / args.app).is_dir():
        return DotAdkFolder(agents)
    with failing_as(ConfigurationError, "--app leads out of the agents' folder. Give the app's name."):
        return dot_adk_folder_for_agent(agents_root=agents, app_name=args.app)


def _registry(args: argparse.Namespace) -> Any:
    if args.agents:  # Its services.py is code, so it is run only from a folder that was named.
        load_services_module(str(_agents(args)))
    return get_service_registry()


def _refuse_in_process(uri: str) -> None:
    if scheme_of(uri) == "memory":
        raise UnsupportedError(f"{UNREACHABLE['memory']}, so this command cannot reach it.")


def _existing_folder(name: str) -> Path:
    folder = Path(name).expanduser()
    if not (name and folder.is_dir()):
        raise ConfigurationError("There is no folder where --artifacts points. A URI is written file:///FULL/PATH.")
    if any(folder.iterdir()) and not any((folder / top).is_dir() for top in ("apps", "users")):
        raise ConfigurationError(f"{folder} is not a folder of ADK's artifacts, which has `apps` in it.")
    return folder


def _existing_database(file: Path) -> Path:
    if not file.is_file():  # Its name is not repeated: it may be a mistyped URI, with a password.
        raise ConfigurationError("There is no file where --sessions points. A URI is written sqlite:///PATH.")
    # One that is locked is an outage, which goes on the receipt.
    with suppress(sqlite3.OperationalError), closing(sqlite3.connect(file)) as db:
        _require_tables({name for (name,) in db.execute("SELECT name FROM sqlite_master")})
    return file


async def _check_tables(engine: Any) -> None:
    from sqlalchemy import inspect

    with suppress(StoreError), failing_as(StoreError, "An outage goes on the receipt."):
        async with engine.connect() as connection:
            _require_tables(set(await connection.run_sync(lambda db: inspect(db).get_table_names())))


def _require_tables(names: set[str]) -> None:
    if not names >= _TABLES:
        raise ConfigurationError("The database that --sessions points to has none of ADK's sessions. Check the URI.")
