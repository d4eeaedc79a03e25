"""Erases memories by id, a topic, a session, or all that is held on a user, with what was drawn from them.

It lists whatever would go that you did not name. What is erased stays erased: saving or importing the same
conversation again does not bring it back.
"""

import argparse
import re
from collections.abc import Awaitable, Callable, Sequence
from functools import partial

from rich.table import Column

from adk_memory.backends.base import StoredEntry
from adk_memory.backends.vector.records import is_head
from adk_memory.cli import options, status
from adk_memory.cli.opening import Opened, opened
from adk_memory.cli.terminal import confirm, note, print_json, print_table, say
from adk_memory.cli.views import GENERATED_ID, SHORT_ID, day, described, owner_label, short_id
from adk_memory.context.text import counted
from adk_memory.entries import MemoryEntry
from adk_memory.errors import InvalidInputError
from adk_memory.longterm.erasure import find_named, with_dependents, with_duplicates
from adk_memory.longterm.memory import VectorMemory
from adk_memory.stores.base import Record
from adk_memory.transfer.moving import entry_fields


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("ids", nargs="*", type=options.name, metavar="ID", help="a memory's id, as `list` shows it")
    parser.add_argument(
        "--topic", type=options.name, help='what the user said about this, as "my divorce; the custody hearing"'
    )
    options.add(parser, options.STORE, options.OWNER, "--session", options.ERASING)
    options.add(parser, "--key-env --embedder", options.POLICY)


async def run(args: argparse.Namespace) -> int:
    if sum(map(bool, (args.ids, args.topic, args.session))) > 1:
        raise InvalidInputError("Give either ids or --session or --topic.")
    if not (args.ids or args.user or args.namespace):
        raise InvalidInputError("Say what to forget: a memory's id, --user, or --user with --session or --topic.")
    async with opened(args.uri, audit=args.audit) as place:
        if not place.identity:
            raise status.NoMatchError("There is nothing to erase.")
        memory, namespace = place.keyless(), await place.namespace(args)
        if args.topic:
            assert namespace is not None
            return await _forget_topic(args, place, namespace)
        if args.ids:
            return await _forget_ids(args, place, await _find(place, args.ids, namespace))

        assert namespace is not None
        own = await memory.held(namespace, args.session) if args.session else []
        others = await _going_with(memory, own, own)
        number = len(own) if args.session else sum([1 async for _ in place.heads(namespace)])
        whose = f"session {args.session} of" if args.session else "all of"

        async def clear() -> int:
            shown = await memory.delete_shown([each.id for each in others], namespace=namespace) if others else 0
            return shown + await memory.clear(namespace, session_id=args.session)

        # Even with nothing there the erasure is noted, so that a later import leaves this history out.
        what = f"{whose} {owner_label(namespace)} ({counted(number, 'memory')})"
        code = await erase(args, place, what + _and(others), number, clear, others)
    if not number:
        note("No memory matched. Check the ids with `stats` and `list`.")
    return code if number else status.ATTENTION


async def _forget_ids(args: argparse.Namespace, place: Opened, heads: Sequence[Record]) -> int:
    memory, ids, others = place.keyless(), dict[str, list[str]](), list[MemoryEntry]()
    for namespace in sorted({head.namespace for head in heads}):
        named = [head.id for head in heads if head.namespace == namespace]
        own = [each for id in named for each in await find_named(memory, namespace, id)]
        more = await _going_with(memory, own, await with_duplicates(memory, namespace, own))
        ids[namespace] = [*(each.id for each in more), *(head.id for head in heads)]
        others += more

    async def delete() -> int:
        return sum([await memory.delete_shown(own, namespace=namespace) for namespace, own in ids.items()])

    what = f"{counted(len(heads), 'memory')} of {', '.join(map(owner_label, ids))}"
    return await erase(args, place, what + _and(others), len(heads), delete, others)


async def _going_with(
    memory: VectorMemory, own: Sequence[StoredEntry], alike: Sequence[StoredEntry]
) -> list[MemoryEntry]:
    """What an erasure takes beyond its `own`."""
    going, named = await with_dependents(memory, own[0].entry.namespace, alike) if own else [], {e.id for e in own}
    memory.report("read", others := [each for each in going if each.id not in named])
    return [each.entry for each in others]


def _and(others: Sequence[MemoryEntry]) -> str:
    return f" and {counted(len(others), 'memory')} with the same words or drawn from them" if others else ""


async def _forget_topic(args: argparse.Namespace, place: Opened, namespace: str) -> int:
    memory = await place.searching(namespace, args)
    going = await memory.forget_topic(args.topic, namespace=namespace, dry_run=True)
    if not going:
        await memory.delete_many([])  # This may be the retry of an erasure whose bytes had to wait.
        raise status.NoMatchError("Nothing on that topic was found, so nothing was erased. Other words may find it.")
    if args.json and not (args.yes or args.dry_run):
        raise InvalidInputError("With --json, look with --dry-run first, and then pass --yes.")
    what, ids = f"{counted(len(going), 'memory')} of {owner_label(namespace)}", [each.id for each in going]
    return await erase(args, place, what, len(going), partial(memory.delete_shown, ids, namespace=namespace), going)


async def erase(
    args: argparse.Namespace,
    place: Opened,
    what: str,
    matched: int,
    action: Callable[[], Awaitable[int]],
    shown: Sequence[MemoryEntry] = (),
) -> int:
    """Shows, asks, erases and reports."""
    if shown and not args.json:
        print_table(
            ["ID", Column("Date", no_wrap=True), "Memory"],
            [[short_id(each.id), day(each.created_at), described(each)] for each in shown],
        )
    goes_ahead = not args.dry_run and (args.yes or confirm(f"Erase {what} for good?"))
    erased = await action() if goes_ahead else 0
    if args.json:
        listed = {"memories": list(map(entry_fields, shown))} if shown else {}
        print_json({"matched": matched, "erased": erased, **listed})
    elif args.dry_run:
        say(f"This would erase {what}.")
    else:
        say(f"Erased {counted(erased, 'memory')}." if goes_ahead else "Nothing was erased.")
    if erased and (remains := place.keyless().leaves_behind):
        note(remains)
    return status.DONE if goes_ahead or args.dry_run else status.ATTENTION


async def _find(place: Opened, ids: Sequence[str], namespace: str | None) -> list[Record]:
    """Only a generated id may be cut short: "note-1" must never stand for "note-12"."""
    exact = await place.store.get([id for id in ids if id.isprintable()])
    found = {head.id: [head] for head in exact if is_head(head) and namespace in (None, head.namespace)}
    if prefixes := {id for id in ids if id not in found and re.fullmatch(f"[0-9a-f]{{{SHORT_ID},31}}", id)}:
        async for head in place.heads(namespace):
            for prefix in prefixes:
                if head.id.startswith(prefix) and GENERATED_ID.fullmatch(head.id):
                    found.setdefault(prefix, []).append(head)
    for id in ids:
        if id not in found:
            raise status.NoMatchError(f"No memory has the id {id}, so nothing was erased.")
        if len(found[id]) > 1:
            raise InvalidInputError(f"Several ids begin with {id}. `list --json` shows them in full.")
    return list({head.id: head for (head,) in found.values()}.values())
