"""The list of commands. Only the one that was named is imported, which keeps `--help` instant."""

import argparse
import re
from collections.abc import Sequence
from importlib import import_module
from typing import Any, NoReturn

from adk_memory.cli import status

# Each module has `add_arguments(parser)`, and `run(args)`, which may be async and gives the exit code.
COMMANDS = {
    "list": ("listing", "show memories, newest first"),
    "search": ("search", "search one user's memories as an agent would"),
    "facts": ("facts", "show one user's facts and their history, or mend one"),
    "stats": ("stats", "count what the store holds"),
    "forget": ("forget", "erase a memory, a topic, a session or a user"),
    "request": ("request", "export or erase a person in memory, sessions and files, with a receipt"),
    "prune": ("prune", "erase what has expired or gone unused"),
    "distill": ("distill", "turn conversations into facts with a chat model"),
    "knowledge": ("knowledge", "load documents that all users share"),
    "import": ("importing", "bring in sessions, chat logs or an export"),
    "export": ("export", "write all that is held on a user, or on everyone"),
    "copy": ("copying", "move memories to another store, embedder or key"),
    "rotate-key": ("rotate_key", "move a store to a new key while it is in use"),
    "redact": ("redact", "remove the identifiers from a file or standard input"),
    "doctor": ("doctor", "check the settings, the store, the key and the models"),
    "warmup": ("warmup", "fetch the models, so that later runs need no network"),
    "console": ("console", "look at a store, and act on it, in a local web page"),
    "mcp": ("mcp", "serve one user's memory to an MCP client"),
    "demo": ("demo", "watch an agent remember without storing identifiers"),
}


class Parser(argparse.ArgumentParser):
    """Its errors repeat no stray value, which may be a key, a password or a patient's name."""

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **{**options, "allow_abbrev": False})

    def error(self, message: str) -> NoReturn:
        message = re.sub(r"invalid (choice|\w+ value): .*?(?= \(choose from|$)", r"invalid \1", message)
        self.exit(status.MISTAKE, f"{self.prog}: {message}\nSee `{self.prog} --help`.\n")


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> None:
        from importlib.metadata import version

        print(f"adk-memory {version('adk-memory')}")
        parser.exit()


def parse(argv: Sequence[str]) -> argparse.Namespace:
    parser = Parser(
        prog="adk-memory",
        description="Look at, move and erase what ADK agents remember.",
        epilog="`adk-memory COMMAND --help` lists a command's options.",
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, (_, summary) in COMMANDS.items():
        commands.add_parser(name, help=summary)
    if not argv:
        parser.exit(status.MISTAKE, parser.format_help())
    if argv[0] not in COMMANDS:
        if argv[0] in ("-h", "--help", "--version") or not argv[0].startswith("-"):
            parser.parse_args(argv[:1])
        parser.error("the command comes first, and its options after it")

    module = import_module(f"adk_memory.cli.{COMMANDS[argv[0]][0]}")
    parser = Parser(prog=f"adk-memory {argv[0]}", description=module.__doc__)
    module.add_arguments(parser)
    parser.set_defaults(run=module.run)
    args, unknown = parser.parse_known_intermixed_args(argv[1:])
    if options := [match[0] for each in unknown if (match := re.match(r"--[a-z-]+|-[a-z]", each))]:
        parser.error(f"unknown option {options[0]}")
    if unknown:
        parser.error("too many arguments. Quote a value that holds spaces")
    return args
