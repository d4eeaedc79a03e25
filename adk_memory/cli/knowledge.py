"""Loads Markdown, text, HTML and PDF files into a knowledge base. Without --privacy they are not redacted.

A document that was added before is replaced, and only its new passages are embedded.
"""

import argparse
from dataclasses import asdict
from pathlib import Path
from typing import get_args

from adk_memory.cli import options, status
from adk_memory.cli.opening import opened
from adk_memory.cli.settings import find_key
from adk_memory.cli.terminal import note, print_json, print_table, progress, say
from adk_memory.context.text import counted
from adk_memory.errors import InvalidInputError
from adk_memory.knowledge.base import KnowledgeBase
from adk_memory.privacy.redaction import KEYED_MODES
from adk_memory.settings import PrivacyMode


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("action", choices=["add"])
    parser.add_argument("paths", nargs="+", type=options.name, metavar="PATH", help="a file or a folder")
    parser.add_argument("--name", type=options.name, default="default", help="which knowledge base (default: default)")
    parser.add_argument("--sync", action="store_true", help="also remove the documents that these paths do not hold")
    parser.add_argument("--privacy", choices=get_args(PrivacyMode), default="off", help="default: off")
    options.add(parser, options.STORE, options.POLICY, "--key-env --embedder")


async def run(args: argparse.Namespace) -> int:
    _check_paths(args.paths)
    policy, key = options.policy_of(args), find_key(args.key_env) if args.privacy in KEYED_MODES else None
    async with opened(args.uri, create=True) as place:
        place.check_key(args.privacy, key)
        knowledge = KnowledgeBase(
            *args.paths,
            store=place.store,
            embedder=place.embedder(args.embedder),
            name=args.name,
            privacy=args.privacy,
            key=key.secrets if key else None,
            policy=policy,
        )
        try:
            with progress("Adding documents") as advance:
                report = await knowledge.ingest(remove_missing=args.sync, progress=lambda *_: advance(1))
        finally:
            await knowledge.close()

    if args.json:
        print_json({"store": place.label, "name": args.name, **asdict(report)})
    else:
        outcomes = {
            "added": report.added,
            "changed": report.changed,
            "removed": report.removed,
            "failed": report.failed,
        }
        if rows := [(outcome, document) for outcome, documents in outcomes.items() for document in documents]:
            print_table(["Outcome", "Document"], rows)
        say(
            ", ".join(
                f"{len(documents):,} {each}" for each, documents in {**outcomes, "unchanged": report.unchanged}.items()
            )
            + "."
        )
    if report.skipped:
        note(f"Skipped {counted(len(report.skipped), 'file')} of other types. --json names them.")
    is_complete = not report.failed and (report.added or report.changed or report.unchanged)
    return status.DONE if is_complete else status.ATTENTION


def _check_paths(paths: list[str]) -> None:
    """Before the store is opened, so that a mistyped path creates nothing."""
    for path in paths:
        if not Path(path).expanduser().exists():
            raise InvalidInputError(f"There is no file or folder at {path}.")
