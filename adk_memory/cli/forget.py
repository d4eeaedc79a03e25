"""Erases memories by id, a session, or all that is held on a user, with the facts derived from them.

What is erased stays erased: saving or importing the same conversation again does not bring it back.
"""

import argparse
import re
from collections.abc import Awaitable, Callable, Sequence

from adk_memory.cli import options, status
from adk_memory.cli.opening import Opened, opened
from adk_memory.cli.terminal import confirm, note, print_json, say
from adk_memory.cli.views import GENERATED_ID, SHORT_ID, owner_label
from adk_memory.context.text import counted
from adk_memory.core.records import is_head
from adk_memory.errors import InvalidInputError
from adk_memory.stores.base import Record


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("ids", nargs="*", type=options.name, metavar="ID", help="a memory's id, as `list` shows it")
    options.add(parser, options.STORE, options.OWNER, "--session", options.ERASING)


async def run(args: argparse.Namespace) -> int:
    if args.ids and args.session:
        raise InvalidInputError("Give either ids or --session.")
    if not (args.ids or args.user or args.namespace):
        raise InvalidInputError("Say what to forget: a memory's id, --user, or --user with --session.")
    async with opened(args.uri, audit=args.audit) as place:
        if not place.identity:
            raise status.NoMatchError("There is nothing to erase.")
        memory, namespace = place.keyless(), await place.namespace(args)
        if args.ids:
            heads = await _find(place, args.ids, namespace)
            owners = ", ".join(sorted({owner_label(head.namespace) for head in heads}))
            what = f"{counted(len(heads), 'memory')} of {owners}"
            return await erase(args, what, len(heads), lambda: memory.delete_many([head.id for head in heads]))

        assert namespace is not None
        number = sum([args.session in (None, head.session_id) async for head in place.heads(namespace)])
        whose = (
            f"session {args.session} of {owner_label(namespace)}"
            if args.session
            else f"all of {owner_label(namespace)}"
        )
        # Even with nothing there the erasure is noted, so that a later import leaves this history out.
        what = f"{whose} ({counted(number, 'memory')})"
        code = await erase(args, what, number, lambda: memory.clear(namespace, session_id=args.session))
    if not number:
        note("No memory matched. Check the ids with `stats` and `list`.")
    return code if number else status.ATTENTION


async def erase(args: argparse.Namespace, what: str, matched: int, action: Callable[[], Awaitable[int]]) -> int:
    """Asks, erases and reports. More may go than matched: facts go with their sources."""
    goes_ahead = not args.dry_run and (args.yes or confirm(f"Erase {what} for good?"))
    erased = await action() if goes_ahead else 0
    if args.json:
        print_json({"matched": matched, "erased": erased})
    elif args.dry_run:
        say(f"This would erase {what}, and any facts derived from that.")
    else:
        say(f"Erased {counted(erased, 'memory')}." if goes_ahead else "Nothing was erased.")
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
