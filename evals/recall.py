"""How much of the evidence is in the first ten memories, by question category, beside ADK's two services.

python -m evals.recall                       # the assistant set
python -m evals.recall --data locomo10.json  # LoCoMo, from github.com/snap-research/locomo
"""

import argparse
import asyncio
import json
import os
import secrets
import statistics
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from unittest.mock import patch

from google.adk.memory import BaseMemoryService, InMemoryMemoryService, SqliteMemoryService
from rich.console import Console
from rich.table import Table

from adk_memory import create_memory_service
from adk_memory.recall.search import Searcher
from adk_memory.settings import KEY_VARIABLE
from evals.conversations import APP, User, assistant_set, locomo

SIGNALS = [
    "meaning",
    "keywords",
    "names",
    "answer",
    "neighbours",
    "conversation",
    "period",
    "wording",
    "speaker",
    "recency",
]


async def ingest(service: BaseMemoryService, users: list[User]) -> None:
    for user in users:
        for session in user.sessions:
            await service.add_session_to_memory(session)


async def score(service: BaseMemoryService, users: list[User]) -> dict[str, float]:
    """For a question with evidence, the share found. For one without, whether the answer was empty."""
    figures = defaultdict(list)
    for user in users:
        for question in user.questions:
            found = await service.search_memory(app_name=APP, user_id=user.id, query=question.query)
            memories = found.memories[:10]
            seconds = [round(datetime.fromisoformat(memory.timestamp).timestamp()) for memory in memories]
            if not question.evidence:
                figures[f"{question.category}: empty"].append(not seconds)
                continue
            share = len(question.evidence.intersection(seconds)) / len(question.evidence)
            figures["top 10"].append(share)
            figures["top 3"].append(len(question.evidence.intersection(seconds[:3])) / len(question.evidence))
            figures["characters"].append(sum(len(part.text) for each in memories for part in each.content.parts))
            figures[question.category].append(share)
            if question.stale:
                first = next((each for each in seconds if each in question.evidence | question.stale), None)
                figures["update: newer first"].append(first in question.evidence)
    return {name: round(statistics.mean(values), 3) for name, values in figures.items()}


@contextmanager
def without(signal: str) -> Iterator[None]:
    whole = Searcher.score

    def ablated(*arguments):
        scored = whole(*arguments)
        return scored.with_signal(signal, 0 * scored.signals[signal])

    with patch.object(Searcher, "score", ablated):
        yield


async def compare(users: list[User], arguments: argparse.Namespace, folder: str) -> dict[str, dict[str, float]]:
    results = {}
    for privacy in arguments.privacy:
        service = create_memory_service(arguments.uri or f"sqlite:///{folder}/{privacy}.db", privacy=privacy)
        await ingest(service, users)
        results[f"adk-memory, {privacy}"] = await score(service, users)
        for signal in SIGNALS if privacy == arguments.privacy[0] else []:
            with without(signal):
                results[f"  without {signal}"] = await score(service, users)
        await service.close()
    sqlite = SqliteMemoryService(f"{folder}/adk.db")
    for name, peer in {"ADK in-memory": InMemoryMemoryService(), "ADK SQLite": sqlite}.items():
        await ingest(peer, users)
        results[name] = await score(peer, users)
    await sqlite.close()
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", type=Path, help="a LoCoMo file; the assistant set if left out")
    parser.add_argument("--no-speakers", action="store_true", help='leave "Name: " off LoCoMo\'s turns')
    parser.add_argument("--privacy", nargs="+", default=["pseudonymize"], help="the modes; the first is ablated")
    parser.add_argument("--uri", help="an empty store to use, with one mode; a temporary SQLite file if left out")
    parser.add_argument("--json", action="store_true")
    arguments = parser.parse_args()
    if arguments.uri and len(arguments.privacy) > 1:
        parser.error("--uri takes one privacy mode")
    os.environ.setdefault(KEY_VARIABLE, secrets.token_hex(32))

    users = list(locomo(arguments.data, speakers=not arguments.no_speakers) if arguments.data else assistant_set())
    with tempfile.TemporaryDirectory() as folder:
        results = asyncio.run(compare(users, arguments, folder))
    if arguments.json:
        print(json.dumps(results, indent=1))
        return
    table = Table("", *next(iter(results.values())))
    for name, figures in results.items():
        table.add_row(name, *(f"{value:,.0f}" if value > 1 else f"{value:.3f}" for value in figures.values()))
    Console(width=max(Console().width, 160)).print(table)


if __name__ == "__main__":
    main()
