"""Erasing a user from one of ADK's session services, none of which has a call for `user:` state."""

import math
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from google.adk.events import Event, EventActions
from google.adk.sessions import BaseSessionService, InMemorySessionService, Session, State
from google.adk.sessions.sqlite_session_service import SqliteSessionService

from adk_memory._util.failures import failing_as
from adk_memory.adk.internals import connection_to, shared_engine, unwrapped
from adk_memory.adk.sessions.codec import RECEIPT, is_receipt
from adk_memory.context.text import counted
from adk_memory.errors import StoreError

APP = f"{RECEIPT}:~app"
_QUICK_BYTES = 64 * 2**20
_BYTES_STAY = (
    "The rows are deleted, but their bytes stay in the session database's files: {}. "
    "Erase again when no other program is reading it, and the disk has room for a copy of it."
)


@dataclass
class Erasure:
    """Filled in as the work goes, so that it also tells how far a failed one got."""

    is_dry_run: bool = False
    session_ids: list[str] = field(default_factory=list)
    state_keys: int = 0
    sessions_leave: str | None = None
    """What may stay of the sessions. None if nothing does."""
    state_leaves: str | None = None
    unclaimed: str | None = None
    """Why some sessions that may be the user's were left alone."""


class OwnSessions(NamedTuple):
    ids: list[str]
    has_others: bool
    """Whether the user has more on the same engine, which are not known to be this app's."""
    unclaimed: str | None
    """What to say of those that name no app."""


def claim(service: BaseSessionService, app_name: str) -> dict[str, str]:
    """The state by which a session says whose it is, where the service does not."""
    return {APP: app_name} if shared_engine(service, app_name) else {}


async def sessions_of(service: BaseSessionService, app_name: str, user_id: str) -> OwnSessions:
    listed = await service.list_sessions(app_name=app_name, user_id=user_id)
    engine = shared_engine(service, app_name)
    apps = {each.id: each.state.get(APP) if engine else app_name for each in listed.sessions if each.user_id == user_id}
    ids, unclaimed = [id for id, app in apps.items() if app == app_name], list(apps.values()).count(None)
    reason = (
        f"Left alone: {counted(unclaimed, 'session')} on this engine with no app's name. To take all of the user's "
        f"sessions there, whatever their app, give {engine} as the app's name."
    )
    return OwnSessions(ids, len(ids) < len(apps), reason if unclaimed else None)


async def user_state(
    service: BaseSessionService, app_name: str, user_id: str, *, may_write: bool = True
) -> dict[str, Any]:
    """Under its prefixed keys. Some services show it only as part of a session, so one may have to be made."""
    try:
        state = await service.get_user_state(app_name=app_name, user_id=user_id)
    except NotImplementedError:
        ids = (await sessions_of(service, app_name, user_id)).ids
        if not ids and may_write:
            async with _passing_session(service, app_name, user_id) as session:
                return _of_the_user(session.state)
        sessions = [await service.get_session(app_name=app_name, user_id=user_id, session_id=id) for id in ids]
        return _of_the_user({key: value for each in sessions if each for key, value in each.state.items()})
    return {State.USER_PREFIX + key: value for key, value in state.items()}


async def erase(service: BaseSessionService, app_name: str, user_id: str, done: Erasure) -> None:
    """No step is skipped for finding nothing, as this may be the retry of an erasure that was cut short."""
    service = await unwrapped(service, app_name, user_id)
    done.sessions_leave, done.state_leaves = _what_stays(service)
    ids, has_others, done.unclaimed = await sessions_of(service, app_name, user_id)
    state = await user_state(service, app_name, user_id, may_write=not done.is_dry_run)
    keys = [key for key, value in state.items() if not is_receipt(key) and (value is not None or _is_known(service))]
    if done.is_dry_run:
        done.session_ids, done.state_keys = ids, len(keys)
        return
    for id in ids:
        await service.delete_session(app_name=app_name, user_id=user_id, session_id=id)
        done.session_ids.append(id)
    # State goes last: a database session cannot be written to once its user's row is gone.
    if has_others:
        done.state_leaves = "What the engine shares with the user's sessions of other apps stays."
    else:
        await _erase_state(service, app_name, user_id)
    done.state_keys = len(keys)
    await _rewrite_file(service)
    if (await sessions_of(service, app_name, user_id)).ids:
        raise StoreError("The user has sessions again, or still. Stop their conversations, and erase again.")


def _is_known(service: BaseSessionService) -> bool:
    return isinstance(service, InMemorySessionService | SqliteSessionService) or _engine(service) is not None


def _engine(service: BaseSessionService) -> Any:
    if not hasattr(service, "db_engine"):
        return None
    from google.adk.sessions.database_session_service import DatabaseSessionService  # Needs ADK's db extra.

    return service.db_engine if isinstance(service, DatabaseSessionService) else None


def _of_the_user(state: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in state.items() if key.startswith(State.USER_PREFIX)}


def _what_stays(service: BaseSessionService) -> tuple[str | None, str | None]:
    """Of sessions, and of state."""
    if not _is_known(service):
        name = type(service).__name__
        return (
            f"{name} does not say when deleted sessions leave its disks.",
            f"{name} cannot delete user state, so each value is overwritten with None, and the keys stay.",
        )
    if (engine := _engine(service)) is None or engine.name == "sqlite":
        return None, None
    rows = f"The {engine.name} server keeps deleted rows in its files and its log until it reuses the space."
    return rows, rows


async def _erase_state(service: BaseSessionService, app_name: str, user_id: str) -> None:
    if isinstance(service, InMemorySessionService):
        service.user_state.get(app_name, {}).pop(user_id, None)
    elif isinstance(service, SqliteSessionService):
        async with connection_to(service) as db:
            await db.execute("DELETE FROM user_states WHERE app_name = ? AND user_id = ?", (app_name, user_id))
            await db.commit()
    elif engine := _engine(service):
        from google.adk.sessions.schemas.v1 import StorageUserState  # The older schema has the same table.
        from sqlalchemy import delete

        async with engine.begin() as connection:
            await connection.execute(delete(StorageUserState).filter_by(app_name=app_name, user_id=user_id))
    else:
        await _overwrite_state(service, app_name, user_id)


async def _overwrite_state(service: BaseSessionService, app_name: str, user_id: str) -> None:
    async with _passing_session(service, app_name, user_id) as session:
        if keys := [key for key, value in _of_the_user(session.state).items() if value is not None]:
            blank = EventActions(state_delta=dict.fromkeys(keys))
            await service.append_event(session, Event(author="user", invocation_id=Event.new_id(), actions=blank))


@asynccontextmanager
async def _passing_session(service: BaseSessionService, app_name: str, user_id: str) -> AsyncIterator[Session]:
    session = await service.create_session(app_name=app_name, user_id=user_id)
    try:
        yield session
    finally:
        await service.delete_session(app_name=app_name, user_id=user_id, session_id=session.id)


async def tidy_file(service: BaseSessionService, app_name: str, user_id: str) -> None:
    """Drops overwritten values from a SQLite file, if it is small enough for a turn to wait."""
    await _rewrite_file(await unwrapped(service, app_name, user_id), _QUICK_BYTES)


async def _rewrite_file(service: BaseSessionService, most_bytes: float = math.inf) -> None:
    if isinstance(service, SqliteSessionService):
        async with connection_to(service) as db:
            await _vacuum(db, most_bytes)
    elif (engine := _engine(service)) and engine.name == "sqlite":
        async with engine.connect() as connection:  # Beneath SQLAlchemy, which would begin a transaction.
            await _vacuum((await connection.get_raw_connection()).driver_connection, most_bytes)


async def _vacuum(db: Any, most_bytes: float) -> None:
    """`secure_delete` would miss the copies that earlier updates have left all over the file."""
    with failing_as(StoreError, _BYTES_STAY.format("rewriting it raised {}")):
        [(size,)] = await db.execute_fetchall("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")
        if size > most_bytes:
            return
        await db.execute_fetchall("VACUUM")
        [(is_blocked, *_)] = await db.execute_fetchall("PRAGMA wal_checkpoint(TRUNCATE)")
    if is_blocked:
        raise StoreError(_BYTES_STAY.format("a reader holds on to its log"))
