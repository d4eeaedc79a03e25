"""Counts what the store holds, in all and for each user. It needs no key and no model."""

import argparse
import time
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from math import inf
from typing import Any

from rich.table import Column

from adk_memory.cli import options, status
from adk_memory.cli.opening import opened
from adk_memory.cli.terminal import note, print_fields, print_json, print_table, progress, say
from adk_memory.cli.views import day, owner_label
from adk_memory.entries import MemoryKind
from adk_memory.stores.base import Record
from adk_memory.transfer.moving import owner_fields

_ROWS = 20


@dataclass
class _Counts:
    kinds: Counter[str] = field(default_factory=Counter)
    states: Counter[str] = field(default_factory=Counter)
    identifiers: Counter[str] = field(default_factory=Counter)
    sessions: set[tuple[str, str]] = field(default_factory=set)
    oldest: float = inf
    newest: float = -inf

    def add(self, head: Record) -> None:
        self.kinds[head.kind.value] += 1
        self.states["expired"] += head.metadata.get("expires_at", inf) <= time.time()
        self.states["superseded"] += "superseded_by" in head.metadata
        self.states["sealed"] += "sealed" in head.metadata
        self.identifiers.update(head.metadata.get("identifiers", {}))
        if head.session_id is not None and head.kind != MemoryKind.KNOWLEDGE:
            self.sessions.add((head.namespace, head.session_id))
        self.oldest, self.newest = min(self.oldest, head.created_at), max(self.newest, head.created_at)

    def fields(self) -> dict[str, Any]:
        return {
            "memories": self.kinds.total(),
            "sessions": len(self.sessions),
            "kinds": dict(self.kinds.most_common()),
            **{state: self.states[state] for state in ("expired", "superseded", "sealed")},
            "identifiers": dict(self.identifiers.most_common()),
            "oldest": datetime.fromtimestamp(self.oldest, UTC) if self.kinds else None,
            "newest": datetime.fromtimestamp(self.newest, UTC) if self.kinds else None,
        }


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add(parser, options.STORE, options.OWNER)


async def run(args: argparse.Namespace) -> int:
    total, by_namespace = _Counts(), defaultdict[str, _Counts](_Counts)
    async with opened(args.uri) as place:
        namespace = await place.namespace(args)
        with progress("Counting") as advance:
            async for head in place.heads(namespace):
                total.add(head)
                by_namespace[head.namespace].add(head)
                advance(1)

    largest_first = sorted(by_namespace.items(), key=lambda each: (-each[1].kinds.total(), each[0]))
    stats = {
        "store": place.label,
        **{name: place.identity.get(name) for name in ("format", "embedder", "dimension", "key")},
        "unredacted": place.identity.get("unredacted", False),
        **total.fields(),
        "namespaces": [{**owner_fields(name), **counts.fields()} for name, counts in largest_first],
    }
    (print_json if args.json else _print)(stats)
    return status.DONE


def _print(stats: Mapping[str, Any]) -> None:
    fields = {
        "Store": stats["store"],
        "Embedder": stats["embedder"] and f"{stats['embedder']} ({stats['dimension']} dimensions)",
        "Key": stats["key"] and f"fingerprint {stats['key']}",
        "Memories": f"{stats['memories']:,}" + (f" ({_listed(stats['kinds'])})" if stats["kinds"] else ""),
        "Of those": _listed({state: stats[state] for state in ("expired", "superseded", "sealed")}),
        "Sessions": f"{stats['sessions']:,}",
        "Dates": stats["oldest"] and f"{day(stats['oldest'])} to {day(stats['newest'])}",
        "Removed": _listed(stats["identifiers"]),
    }
    print_fields({label: value for label, value in fields.items() if value})
    if namespaces := stats["namespaces"]:
        say()
        print_table(
            ["Owner", Column("Memories", justify="right"), Column("Sessions", justify="right"), "Newest"],
            [
                [owner_label(each["namespace"]), f"{each['memories']:,}", f"{each['sessions']:,}", day(each["newest"])]
                for each in namespaces[:_ROWS]
            ],
        )
    if len(namespaces) > _ROWS:
        note(f"These are the largest {_ROWS} of {len(namespaces):,}. --json has them all.", style="dim")
    if stats["unredacted"]:
        note("This store holds text saved with privacy='off'. `adk-memory copy` makes a redacted one.")


def _listed(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{number:,} {name}" for name, number in counts.items() if number)
