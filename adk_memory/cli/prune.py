"""Erases the memories that have expired, and if asked those that are old or unused. Knowledge stays."""

import argparse

from adk_memory.cli import options, status
from adk_memory.cli.forget import erase
from adk_memory.cli.opening import opened
from adk_memory.cli.terminal import counted, print_json, say
from adk_memory.core.retention import Retention


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_store(parser)
    options.add_owner(parser)
    parser.add_argument(
        "--unused-for",
        type=options.duration,
        metavar="TIME",
        help="also what was neither said nor retrieved in, say, 90d",
    )
    parser.add_argument(
        "--ttl", type=options.duration, metavar="TIME", help="how long a memory lives that has no expiry of its own"
    )
    options.add_yes(parser)
    options.add_audit(parser)


async def run(args: argparse.Namespace) -> int:
    retention = Retention(args.ttl)
    async with opened(args.uri, audit=args.audit) as place:
        due = await retention.due(place.heads(await place.namespace(args)), args.unused_for)
        if due:
            # By id, so that exactly what was counted and agreed to goes.
            memory, ids = place.keyless(), [head.id for head in due]
            return await erase(args, counted(len(due), "memory"), len(due), lambda: memory.delete_many(ids))
    if args.json:
        print_json({"matched": 0, "erased": 0})
    else:
        say("Nothing is due.")
    return status.DONE
