"""The SQLite store's file: how it is opened, its schema, and how a record is laid out in it."""

import json
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray

from adk_memory.errors import ConfigurationError, StoreError

APPLICATION_ID = int.from_bytes(b"ADKM")
PAGE_SIZE = 1024
_LEADING_ZEROS = 104
_CHECKPOINT_MILLISECONDS = 50

# MIGRATIONS[n] takes a file from version n to n + 1. A released entry never changes.
MIGRATIONS: list[list[str]] = [
    [
        "CREATE TABLE store (dimension INTEGER, generation INTEGER NOT NULL)",
        "INSERT INTO store VALUES (NULL, 0)",
        "CREATE TABLE namespaces (name TEXT PRIMARY KEY, generation INTEGER NOT NULL, shrunk_at INTEGER NOT NULL)",
        """CREATE TABLE records (
            row INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, namespace TEXT NOT NULL, generation INTEGER NOT NULL,
            kind TEXT NOT NULL, session_id TEXT, created_at REAL NOT NULL, retrieved_at REAL)""",
        "CREATE INDEX records_by_generation ON records (namespace, generation)",
        "CREATE INDEX records_by_session ON records (namespace, session_id)",
        "CREATE TABLE bodies (row INTEGER PRIMARY KEY, body BLOB NOT NULL)",
        "CREATE TRIGGER erase_body AFTER DELETE ON records BEGIN DELETE FROM bodies WHERE row = old.row; END",
    ],
]

_ADVICE = {
    "SQLITE_BUSY": "Another process holds its lock. Try again.",
    "SQLITE_FULL": "Free some disk space.",
    "SQLITE_IOERR": "Check the disk and its free space.",
    "SQLITE_READONLY": "The file and its folder must be writable.",
    "SQLITE_CANTOPEN": "The path must be a file in a writable folder.",
    "SQLITE_CORRUPT": "Restore it from a backup.",
}


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turns a failure of SQLite or the disk into an error that names the file, the cause and the fix."""
    try:
        yield
    except sqlite3.Error as error:
        code = "_".join(getattr(error, "sqlite_errorname", "").split("_")[:2])
        if code == "SQLITE_NOTADB":
            raise _not_ours(path) from error
        raise StoreError(f"Cannot use the database {path}: {error}. {_ADVICE.get(code, '')}".rstrip()) from error
    except OSError as error:
        cause = error.strerror or type(error).__name__
        raise StoreError(f"Cannot use the database {path}: {cause}. Its folder must be writable.") from error


def connect(path: Path, timeout: float) -> sqlite3.Connection:
    # mode=rw: a file that has vanished is an error, not a new and empty memory.
    db = sqlite3.connect(f"{path.as_uri()}?mode=rw", timeout, isolation_level=None, check_same_thread=False, uri=True)
    try:
        db.execute("PRAGMA synchronous = FULL")
        db.execute("PRAGMA secure_delete = ON")
    except BaseException:
        db.close()
        raise
    return db


@contextmanager
def transaction(db: sqlite3.Connection, *, write: bool) -> Iterator[None]:
    db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
    try:
        yield
        db.execute("COMMIT")
    finally:
        if db.in_transaction:
            db.execute("ROLLBACK")


def prepare(path: Path, timeout: float) -> None:
    """Creates or upgrades the file. One that is not ours, or is newer than this code, is left untouched."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if not path.exists():  # Closing any handle to an open database would drop this process's locks on it.
        os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
    with closing(connect(path, timeout)) as db:
        if _version(db, path) == len(MIGRATIONS):
            return
    # SQLite does not wait its turn to switch to WAL, so processes that start together queue here.
    with FileLock(f"{path}.lock", timeout=timeout), closing(connect(path, timeout)) as db:
        db.execute(f"PRAGMA page_size = {PAGE_SIZE}")
        db.execute("PRAGMA auto_vacuum = FULL")
        db.execute("PRAGMA journal_mode = WAL")
        with transaction(db, write=True):
            migrate(db, _version(db, path))


def migrate(db: sqlite3.Connection, version: int) -> None:
    for statement in chain.from_iterable(MIGRATIONS[version:]):
        db.execute(statement)
    db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    db.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")


def give_back_space(db: sqlite3.Connection) -> bool:
    """Deleted pages live on until the write-ahead log is cut to nothing. False if a reader prevents it."""
    if db.execute("SELECT freelist_count > page_count / 2 FROM pragma_freelist_count, pragma_page_count").fetchone()[0]:
        # A file of format version 1 shrinks by itself only after this, which copies less than was erased.
        db.executescript("PRAGMA auto_vacuum = FULL; VACUUM")
    [usual] = db.execute("PRAGMA busy_timeout").fetchone()
    db.execute(f"PRAGMA busy_timeout = {_CHECKPOINT_MILLISECONDS}")  # It holds the write lock while it waits.
    try:
        return not db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
    finally:
        db.execute(f"PRAGMA busy_timeout = {usual}")


def pack(fields: list[Any], vector: NDArray[np.float32]) -> bytes:
    """A record's body: zeros, JSON, more zeros, and the vector.

    `secure_delete` misses the stale copies left behind when SQLite moves a row between B-tree pages. Overflow
    pages never move, and are zeroed when freed. A row just over a whole number of overflow pages long keeps
    only its first 103 bytes in the B-tree, so the zeros fill those bytes and bring it to such a length.
    """
    kept = int(np.flatnonzero(vector)[-1]) + 1  # Trailing zeros are left off, which makes bookkeeping small.
    text = json.dumps([kept, *fields], ensure_ascii=False, separators=(",", ":")).encode("utf-8", "surrogatepass")
    head, tail = bytes(_LEADING_ZEROS) + text + b"\0", vector[:kept].astype("<f4").tobytes()
    overflow_page = PAGE_SIZE - 4
    return head + bytes((32 - len(head) - len(tail)) % overflow_page) + tail


def unpack(body: bytes, dimension: int) -> tuple[list[Any], NDArray[np.float32]]:
    try:
        text = body[_LEADING_ZEROS : body.index(0, _LEADING_ZEROS)]
        kept, *fields = json.loads(text.decode("utf-8", "surrogatepass"))
    except ValueError:
        pass  # Raised below, so that the error does not carry the body.
    else:
        return fields, np.frombuffer(body[-4 * kept :].ljust(4 * dimension, b"\0"), dtype="<f4")
    raise sqlite3.DatabaseError("a record is corrupt, so restore the file from a backup")


def _version(db: sqlite3.Connection, path: Path) -> int:
    application_id, version, tables = db.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if application_id != APPLICATION_ID and (application_id or version or tables):
        raise _not_ours(path)
    if version > len(MIGRATIONS):
        raise ConfigurationError(
            f"{path} has format version {version}, and this adk-memory knows up to {len(MIGRATIONS)}. Upgrade it."
        )
    return int(version)


def _not_ours(path: Path) -> ConfigurationError:
    return ConfigurationError(
        f"{path} is not an adk-memory database, and was left as it is. Choose another path. "
        "If it is one of ADK's own databases, `adk-memory import` reads it."
    )
