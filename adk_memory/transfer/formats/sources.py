"""Tells a source's format from its contents."""

import re
from functools import partial
from itertools import chain

from adk_memory.errors import InvalidInputError, UnsupportedError
from adk_memory.privacy.keys import Key
from adk_memory.stores.address import Address, scheme_of, without_credentials
from adk_memory.transfer.formats import chat_apps
from adk_memory.transfer.formats.adk_databases import read_database
from adk_memory.transfer.formats.adk_sessions import read_sessions
from adk_memory.transfer.formats.chat_logs import ChatLog
from adk_memory.transfer.formats.databases import postgresql_database, sqlite_database
from adk_memory.transfer.formats.dates import DateReader
from adk_memory.transfer.formats.exports import HEADER, Export
from adk_memory.transfer.formats.fields import read_objects
from adk_memory.transfer.formats.histories import Defaults, HistorySource
from adk_memory.transfer.formats.text import TextFile

_SQLITE = b"SQLite format 3\0"
_ZIP = (b"PK\3\4", b"PK\5\6")


def read_source(name: str, defaults: Defaults, dates: DateReader, key: Key | None) -> HistorySource | Export:
    dialect = scheme_of(name).partition("+")[0]
    if dialect in ("postgresql", "postgres"):
        label = without_credentials(name)
        _refuse_defaults(label, defaults)
        return read_database(label, partial(postgresql_database, name, label), is_sqlite=False)
    if dialect == "sqlite":
        name = str(Address.parse(name.partition("?")[0]).path)
    elif dialect or re.search(r":/|:[^/\\]*@|password=", name):
        raise UnsupportedError("A source is a file, or the URL of a SQLite or PostgreSQL database.")

    file = TextFile(name)
    if file.start == _SQLITE:
        if file.is_piped:
            raise InvalidInputError("A database cannot be read from a pipe. Give its path.")
        _refuse_defaults(file.label, defaults)
        return read_database(file.label, partial(sqlite_database, file.path, file.label), is_sqlite=True)

    is_zip = file.start.startswith(_ZIP)
    objects = chain.from_iterable(map(read_objects, file.unpacked() if is_zip else [file]))
    if (first := next(objects, None)) is None:
        cause = "has no conversations.json with any in it. Unpack it, and name its files" if is_zip else "is empty"
        raise InvalidInputError(f"{file.label} {cause}.")
    if first.has(*chat_apps.KEYS):
        if defaults.session_id or defaults.speakers:
            raise InvalidInputError(f"{file.label} names its sessions and speakers. Leave out --session and --speaker.")
        return chat_apps.read_chats(file.label, chain([first], objects), defaults, dates, file.modified)
    if first.has(HEADER):
        return Export(file, first, dates, key)
    if first.has("namespace") and first.has("kind", "type"):
        raise first.error("this is a part of an export without its first line, or the output of --json. Use `export`")
    if first.has("events"):
        _refuse_defaults(file.label, defaults)
        return read_sessions(file.label, chain([first], objects), dates)
    return ChatLog(file, defaults, dates).read(chain([first], objects))


def _refuse_defaults(label: str, defaults: Defaults) -> None:
    """They could be taken for a filter, and the import would then bring in more than was meant."""
    if defaults != Defaults():
        raise InvalidInputError(
            f"{label} names its own apps, users and sessions. Leave out --app, --user, --session and --speaker."
        )
