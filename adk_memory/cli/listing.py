"""Shows memories as they are stored, newest first. It needs no key and no model."""

import argparse
from collections import defaultdict
from collections.abc import Sequence

from rich.table import Column

from adk_memory.backends.base import StoredEntry
from adk_memory.cli import options, status
from adk_memory.cli.opening import opened
from adk_memory.cli.settings import find_key
from adk_memory.cli.terminal import console, note, one_line, print_json, print_table
from adk_memory.cli.views import NOTHING_TO_REVEAL, day, described, owner_label, short_id
from adk_memory.context.text import counted
from adk_memory.entries import MemoryEntry, MemoryKind
from adk_memory.transfer.moving import entry_fields

_ROWS = 50


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--limit", type=options.count, metavar="N", help=f"default: {_ROWS}, or all with --json")
    options.add(parser, options.STORE, options.OWNER, options.FILTER, "--reveal --key-env --audit")


async def run(args: argparse.Namespace) -> int:
    limit = args.limit or (None if args.json else _ROWS)
    async with opened(args.uri, audit=args.audit) as place:
        namespace = await place.namespace(args)
        entries, total, listed = [], 0, place.keyless()
        async for entry in listed.entries(namespace, filter=options.filter_of(args)):
            entries.append(entry)
            total += 1
            if limit and len(entries) > limit + 10_000:
                entries = _newest(entries, limit)
        entries = _newest(entries, limit)
        stored = entries
        listed.report("read", [StoredEntry(entry=entry) for entry in entries])
        if args.reveal and "key" in place.identity:
            memory = place.revealing(find_key(args.key_env))
            found = {each.id: each for each in await memory.stored([entry.id for entry in entries])}
            entries = [said for said, _ in memory.reveal([found[e.id] for e in entries if e.id in found])]

    if args.json:
        print_json([entry_fields(entry) for entry in entries])
    elif not entries:
        note("No memories.")
    elif console().is_terminal:
        _print_by_session(entries)
    else:
        _print_rows(entries)
    if args.reveal and entries == stored:
        note(NOTHING_TO_REVEAL)
    if limit and total > limit:
        note(f"These are the newest {limit:,} of {counted(total, 'memory')}. --limit shows more.", style="dim")
    return status.DONE


def _newest(entries: Sequence[MemoryEntry], limit: int | None) -> list[MemoryEntry]:
    return sorted(entries, key=lambda entry: (entry.created_at, entry.id), reverse=True)[:limit]


def _print_rows(entries: Sequence[MemoryEntry]) -> None:
    rows = [
        (short_id(e.id), day(e.created_at), owner_label(e.namespace), e.metadata.session_id or "-", described(e))
        for e in entries
    ]
    print_table(["ID", "Date", "Owner", "Session", "Memory"], rows)


def _print_by_session(entries: Sequence[MemoryEntry]) -> None:
    """Ids that are long, and needed whole by `forget`, would leave a column no room for the text."""
    sessions = defaultdict(list)
    for entry in entries:
        is_knowledge = entry.metadata.kind == MemoryKind.KNOWLEDGE
        sessions[entry.namespace, None if is_knowledge else entry.metadata.session_id].append(entry)
    for number, ((namespace, session_id), group) in enumerate(sessions.items()):
        heading = one_line(owner_label(namespace) + (f", session {session_id}" if session_id else ""))
        console().print("\n" * bool(number) + heading, style="bold", soft_wrap=True)
        columns = [Column(style="dim", overflow="fold", min_width=8), Column(no_wrap=True), Column(overflow="fold")]
        print_table(columns, [(short_id(e.id), day(e.created_at), described(e)) for e in group], header=False)
