"""Erases the memories that have expired, and if asked those that are old or unused. Knowledge stays."""

import argparse
from functools import partial

from adk_memory.backends.vector.retention import Retention
from adk_memory.cli import options, status
from adk_memory.cli.forget import erase
from adk_memory.cli.opening import opened
from adk_memory.cli.terminal import print_json, say
from adk_memory.context.text import counted
from adk_memory.longterm.erasure import erase_ids


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_time = partial(parser.add_argument, type=options.duration, metavar="TIME")
    add_time("--unused-for", help="also what was neither said nor retrieved in, say, 90d")
    add_time("--ttl", help="how long a memory lives that has no expiry of its own")
    options.add(parser, options.STORE, options.OWNER, options.ERASING)


async def run(args: argparse.Namespace) -> int:
    retention = Retention(args.ttl)
    async with opened(args.uri, audit=args.audit) as place:
        namespace = await place.namespace(args)
        due = await retention.due(place.heads(namespace), args.unused_for)
        if args.yes and not args.dry_run:
            await place.keyless().tidy(namespace)
        if due:
            # By id, so that exactly what was counted and agreed to goes.
            erasing = partial(erase_ids, place.keyless(), due, copies=False)
            what = f"{counted(len(due), 'memory')} and any facts drawn from them"
            return await erase(args, place, what, len(due), erasing)
    if args.json:
        print_json({"matched": 0, "erased": 0})
    else:
        say("Nothing is due.")
    return status.DONE
