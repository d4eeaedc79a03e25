"""Searches one user's memories as an agent would. It does not count as use, so it keeps nothing from `prune`."""

import argparse
from collections.abc import Sequence

from rich.table import Column
from rich.text import Text

from adk_memory.cli import options, status
from adk_memory.cli.opening import opened
from adk_memory.cli.terminal import note, one_line, print_json, print_table
from adk_memory.cli.views import day, described, short_id
from adk_memory.entries import MemorySearchResult
from adk_memory.transfer.moving import entry_fields


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("query", nargs="+", help="what to look for")
    parser.add_argument("--limit", type=options.count, default=10, metavar="N", help="default: 10")
    parser.add_argument("--explain", action="store_true", help="show what each signal adds to the score")
    parser.add_argument("--history", action="store_true", help="include facts that were superseded")
    options.add(parser, options.STORE, options.OWNER, options.FILTER, options.POLICY)
    options.add(parser, "--reveal --key-env --embedder --audit")


async def run(args: argparse.Namespace) -> int:
    async with opened(args.uri, audit=args.audit) as place:
        namespace = await place.namespace(args, required=True)
        assert namespace is not None
        # The memories decide, not the store: knowledge has no key, even beside memories that do.
        is_keyed = await anext((True async for head in place.heads(namespace) if "key" in head.metadata), False)
        memory = place.as_asked(("reversible" if args.reveal else "pseudonymize") if is_keyed else "redact", args)
        results = await memory.search(
            " ".join(args.query),
            namespace=namespace,
            limit=args.limit,
            filter=options.filter_of(args),
            history=args.history,
            touch=False,
        )

    if args.json:
        print_json(
            [
                {**entry_fields(each.entry), "passage": each.passage, "score": each.score, "signals": each.signals}
                for each in results
            ]
        )
    elif results:
        _print(results, explain=args.explain)
    else:
        note("Nothing related was found.")
    return status.DONE


def _print(results: Sequence[MemorySearchResult], *, explain: bool) -> None:
    columns = [
        Column("Score", justify="right", no_wrap=True),
        Column("ID", style="dim", overflow="fold", min_width=8),
        Column("Date", no_wrap=True),
        Column("Memory", overflow="fold"),
    ]
    rows: list[list[str | Text]] = []
    for result in results:
        entry = result.entry
        text = described(entry, result.passage)
        rows.append([f"{result.score:.2f}", short_id(entry.id), day(entry.created_at), text])
        if explain:
            shares = sorted(result.signals.items(), key=lambda signal: -abs(signal[1]))
            explanation = ", ".join(f"{name} {share:+.2f}" for name, share in shares if round(share, 2))
            rows.append(["", "", "", Text(one_line(explanation), style="dim")])
    print_table(columns, rows)
