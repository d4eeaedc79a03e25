"""Exports or erases one person in memory, sessions and artifacts, and prints a receipt.

An export is a ZIP for the person to read. An erasure that fails or is cut short is finished by running it again.
Neither is complete until you have said where the sessions and the artifacts are, or that there are none.
"""

import argparse
import sys
import zipfile
from collections.abc import Callable
from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path

from adk_memory.cli import options, status
from adk_memory.cli.request_services import add_places, open_memory, open_places
from adk_memory.cli.settings import find_key
from adk_memory.cli.terminal import confirm, note, print_json, say
from adk_memory.errors import InvalidInputError
from adk_memory.requests.archive import Destination
from adk_memory.requests.erasing import erase
from adk_memory.requests.exporting import export
from adk_memory.requests.receipt import Outcome, Receipt
from adk_memory.requests.request import PersonsRequest

_ONLY_FOR = {"export": ("output", "force"), "erase": ("dry_run",)}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = partial(parser.add_argument, type=options.name)
    parser.add_argument("action", choices=list(_ONLY_FOR))
    add("--app", required=True, help="the app's name")
    add("--user", required=True, help="the user's id")
    options.add(parser, options.STORE)
    parser.add_argument("--no-memory", action="store_true", help="leave long-term memory out")
    add_places(parser)
    add("-o", "--output", metavar="FILE", help="the ZIP to write, or - for standard output")
    parser.add_argument("--force", action="store_true", help="replace the ZIP if it exists")
    options.add(parser, options.ERASING, "--key-env")


async def run(args: argparse.Namespace) -> int:
    _check(args)
    to = _destination(args) if args.action == "export" else None
    key = None if to is None else find_key(args.key_env)  # Erasing takes none.
    async with AsyncExitStack() as closing:
        audit = options.audit_of(args.audit)
        sessions, artifacts, gaps = await open_places(args, closing)
        memory = None if args.no_memory else await open_memory(args, key, audit, closing)
        if not (memory or sessions or artifacts):
            raise InvalidInputError("With --no-memory, give --sessions, --artifacts or --agents.")
        request = partial(PersonsRequest, args.app, args.user, memory, sessions, artifacts, audit, key=key, gaps=gaps)
        receipt = await _erase(args, request) if to is None else await export(request(), to)

    if args.json:
        print_json(receipt.to_dict())
    elif args.output == "-":
        note(str(receipt), style="")
    else:
        say(str(receipt))
    if receipt.is_complete and not any(number for line in receipt.lines for number in line.counts.values()):
        note("Nothing is held on this user there. If you expected something, check --app and --user.")
    if receipt.is_complete:
        return status.DONE
    return status.FAILED if Outcome.UNREACHABLE in [line.outcome for line in receipt.lines] else status.ATTENTION


async def _erase(args: argparse.Namespace, request: Callable[[], PersonsRequest]) -> Receipt:
    if not (args.yes or args.dry_run):
        note(str(await erase(request(), dry_run=True)), style="")
        if not confirm(f"Erase {args.user} of {args.app} for good?"):
            raise status.NoMatchError("Nothing was erased.")
    return await erase(request(), dry_run=args.dry_run)


def _check(args: argparse.Namespace) -> None:
    for action, names in _ONLY_FOR.items():
        if action != args.action and (given := [name for name in names if getattr(args, name)]):
            raise InvalidInputError(f"--{given[0].replace('_', '-')} is only for `request {action}`.")
    if args.no_memory and args.uri is not None:
        raise InvalidInputError("Give either --uri or --no-memory.")


def _destination(args: argparse.Namespace) -> Destination:
    if args.output is None:
        raise InvalidInputError("Say where to write the export: -o export.zip.")
    if args.output == "-":
        if args.json or sys.stdout.isatty():
            raise InvalidInputError("A ZIP cannot go to a terminal, or share standard output with --json. Name a file.")
        return sys.stdout.buffer
    path = Path(args.output).expanduser()
    if path.is_file() and path.stat().st_size and not zipfile.is_zipfile(path):  # It may be one of the databases.
        raise InvalidInputError(f"{args.output} exists and is no ZIP, so it is left as it is. Name another file.")
    if path.is_file() and not args.force:
        raise InvalidInputError(f"{args.output} exists. Pass --force to replace it.")
    return path
