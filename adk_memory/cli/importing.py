"""Brings in existing history, redacting it on the way. The format of each source is told from its contents:

an ADK session database (a SQLite file or a postgresql:// URL), ADK's SQLite memory database, a session saved as JSON,
an export from ChatGPT or Claude (its ZIP or conversations.json), chat logs as JSON Lines, or a file from `export`.
Sources are only read. Running it again adds no duplicates.
"""

import argparse
import asyncio
from collections.abc import Sequence
from dataclasses import astuple
from datetime import tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from adk_memory.cli import options
from adk_memory.cli.opening import opened
from adk_memory.cli.settings import find_key, key_mismatch
from adk_memory.cli.terminal import note, progress
from adk_memory.cli.views import show_tally
from adk_memory.entries import user_namespace
from adk_memory.errors import ConfigurationError, InvalidInputError
from adk_memory.longterm.drafts import check_key
from adk_memory.longterm.memory import VectorMemory
from adk_memory.privacy.keys import Key
from adk_memory.privacy.placeholders import fold
from adk_memory.settings import KEY_VARIABLE
from adk_memory.transfer.formats.dates import DateReader
from adk_memory.transfer.formats.exports import Export
from adk_memory.transfer.formats.histories import Defaults, HistorySource
from adk_memory.transfer.formats.sources import read_source
from adk_memory.transfer.history import import_history
from adk_memory.transfer.intake import Tally, Transfer


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("sources", nargs="+", type=options.name, metavar="SOURCE", help="or - for standard input")
    for id in ("app", "user", "session"):
        parser.add_argument(f"--{id}", type=options.name, help=f"the {id}, for chat logs that name none")
    parser.add_argument(
        "--speaker",
        action="append",
        type=_speaker,
        metavar="NAME=ROLE",
        help="who a chat log's sender is: user, agent or other; * names all who are unknown; may be repeated",
    )
    parser.add_argument("--namespace", type=options.name, help="the one namespace of an app that fixes it")
    parser.add_argument("--dates", choices=["dmy", "mdy", "ymd"], help="the order of day, month and year in 01/02/30")
    parser.add_argument("--timezone", type=_zone, metavar="ZONE", help="for times that name none (default: local time)")
    options.add(parser, options.STORE, options.WRITING, "--lost-key --audit")


def run(args: argparse.Namespace) -> int:
    """Every source is read through before the store is opened, so a mistake in one changes nothing."""
    key, dates = find_key(args.key_env), DateReader(args.dates, args.timezone)
    defaults = Defaults(args.app, args.user, args.session, dict(args.speaker or ()))
    options.policy_of(args)
    with progress("Reading"):
        sources = [read_source(name, defaults, dates, key) for name in args.sources]
    for source in sources:
        if isinstance(source, Export):
            _check_export(args, source, key)
    return asyncio.run(_import(args, sources))


async def _import(args: argparse.Namespace, sources: Sequence[HistorySource | Export]) -> int:
    export = next((source for source in sources if isinstance(source, Export)), None)
    async with opened(args.uri, create=True, audit=args.audit) as place:
        privacy = await place.privacy(args.privacy, export.privacy if export else "pseudonymize")
        memory = place.as_asked(privacy, args, export.embedder if export else None)
        tallies = [
            await (_restore(source, memory) if isinstance(source, Export) else _replay(source, memory, args.namespace))
            for source in sources
        ]
    tally = Tally(*map(sum, zip(*map(astuple, tallies), strict=True)))
    return show_tally(tally, store=place.label, privacy=privacy, as_json=args.json)


async def _restore(export: Export, memory: VectorMemory) -> Tally:
    transfer = Transfer(export.contents, memory, namespace=export.namespace, old_key=export.fitted_key)
    with progress(export.label, await transfer.survey()) as advance:
        return await transfer.run(advance)


async def _replay(archive: HistorySource, memory: VectorMemory, namespace: str | None) -> Tally:
    tally = Tally()
    with progress(archive.label, archive.turns) as advance:
        for history in archive.histories():
            home = check_key("namespace", namespace or user_namespace(history.app_name, history.user_id))
            await import_history(history, memory, home, tally, advance)
    for message in archive.notes:
        note(f"{archive.label}: {message}")
    return tally


def _check_export(args: argparse.Namespace, export: Export, key: Key | None) -> None:
    if args.app or args.user or args.session or args.namespace:
        raise InvalidInputError(f"{export.label} is an export, which goes back to its own users. Leave out their ids.")
    if export.key and not export.fitted_key and not (args.lost_key or args.privacy == "redact"):
        raise ConfigurationError(
            f"{key_mismatch(export.label, export.key, key)} Set {KEY_VARIABLE} to that key. Or pass --lost-key: "
            "then search by name and originals come over only if the file was written with --reveal."
        )


def _speaker(text: str) -> tuple[str, str]:
    name, _, role = map(str.strip, fold(text).rpartition("="))
    if not name or role not in ("user", "agent", "other"):
        raise argparse.ArgumentTypeError("write NAME=user, NAME=agent or NAME=other")
    return name, "assistant" if role == "agent" else role


def _zone(name: str) -> tzinfo:
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise argparse.ArgumentTypeError("write a zone's name, such as UTC or Europe/Berlin") from None
