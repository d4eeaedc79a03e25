"""Searches one user's memories as an agent would. It does not count as use, so it keeps nothing from `prune`."""

import argparse
from collections.abc import Sequence
from dataclasses import replace

from rich.table import Column
from rich.text import Text

from adk_memory.cli import options, status
from adk_memory.cli.opening import opened
from adk_memory.cli.terminal import note, one_line, print_json, print_table, say
from adk_memory.cli.views import day, described, short_id
from adk_memory.entries import MemorySearchFilter, MemorySearchResult, Role
from adk_memory.longterm.memory import VectorMemory
from adk_memory.recall.block import MAX_MEMORIES
from adk_memory.transfer.moving import entry_fields


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("query", nargs="+", help="what to look for")
    parser.add_argument("--limit", type=options.count, metavar="N", help="default: 10, or with --sent the plugin's")
    parser.add_argument("--explain", action="store_true", help="show what each signal adds to the score")
    parser.add_argument(
        "--sent",
        action="store_true",
        help="show what the model would be sent. Each argument is then one turn, and the last is the user's",
    )
    parser.add_argument("--why", metavar="ID", help="with --sent, say why this memory is in or out")
    parser.add_argument("--author", help="only what this agent or person said")
    parser.add_argument("--history", action="store_true", help="include facts that were superseded")
    options.add(parser, options.STORE, options.OWNER, options.FILTER, options.POLICY)
    options.add(parser, "--reveal --key-env --embedder --audit")


async def run(args: argparse.Namespace) -> int:
    async with opened(args.uri, audit=args.audit) as place:
        namespace = await place.namespace(args, required=True)
        assert namespace is not None
        # The originals take other room than their tags, so a rehearsal reads them even if it does not show them.
        rehearses = args.sent or args.why
        reads_originals = args.reveal or (rehearses and await place.fitting_privacy("") == "reversible")
        memory = await place.searching(namespace, args, reveals=reads_originals)
        filter = replace(options.filter_of(args), author=args.author)
        if rehearses:
            return await _show_sent(args, memory, namespace, filter)
        results = await memory.search(
            " ".join(args.query),
            namespace=namespace,
            limit=args.limit or 10,
            filter=filter,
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


async def _show_sent(args: argparse.Namespace, memory: VectorMemory, namespace: str, filter: MemorySearchFilter) -> int:
    from adk_memory.adk.config import MemoryConfig  # ADK is slow to import.
    from adk_memory.adk.rehearsal import rehearse

    roles: list[Role] = ["user", "model"]
    talk = [(roles[turns_after % 2], text) for turns_after, text in enumerate(reversed(args.query))][::-1]
    config = MemoryConfig(filter=filter, max_memories=args.limit or MAX_MEMORIES)
    rehearsal = await rehearse(memory, namespace, talk, config, reveals=args.reveal)
    sent, why = rehearsal.text, None
    if args.why:
        if len(ids := [id for id in rehearsal.last.reasons if id.startswith(args.why)]) != 1:
            raise status.NoMatchError(f"{len(ids)} of this user's memories have an id that starts so. Give one.")
        why = str(rehearsal.reason(ids[0]))
    if args.json:
        print_json({"sent": sent, "why": why})
        return status.DONE
    for line in (sent or "Nothing would be sent.").splitlines():
        say(line)
    if why:
        say(f"{args.why}: {why}")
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
