"""How much of the evidence is in the first ten memories, beside a plain vector search and ADK's two services.

python -m evals.recall                                         # the assistant set
python -m evals.recall --locomo locomo10.json --users conv-26  # github.com/snap-research/locomo
python -m evals.recall --beam BEAM/chats/100K --users 7 9      # github.com/mohammadtavakoli78/BEAM
"""

import argparse
import asyncio
import json
import os
import secrets
import tempfile
from collections import defaultdict
from datetime import datetime
from pathlib import Path
from statistics import fmean

from google.adk.memory import BaseMemoryService, InMemoryMemoryService, SqliteMemoryService

from adk_memory import create_memory_service
from adk_memory.settings import KEY_VARIABLE
from evals.conversations import APP, User, assistant_set, beam, locomo
from evals.plain_vectors import PlainVectors
from evals.table import show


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
    return {name: round(fmean(values), None if name == "characters" else 3) for name, values in figures.items()}


async def compare(users: list[User], arguments: argparse.Namespace, folder: str) -> dict[str, dict[str, float]]:
    results = {}
    for privacy in arguments.privacy:
        service = create_memory_service(arguments.uri or f"sqlite:///{folder}/{privacy}.db", privacy=privacy)
        await ingest(service, users)
        results[f"adk-memory, {privacy}"] = await score(service, users)
        await service.close()
    sqlite = SqliteMemoryService(f"{folder}/adk.db")
    peers = {"Plain vectors": PlainVectors(), "ADK SQLite": sqlite, "ADK in-memory": InMemoryMemoryService()}
    for name, peer in peers.items():
        await ingest(peer, users)
        results[name] = await score(peer, users)
    await sqlite.close()
    return results


def read(arguments: argparse.Namespace) -> list[User]:
    if arguments.beam:
        names = arguments.users or sorted(chat.parent.name for chat in arguments.beam.glob("*/chat.json"))
        if not names:
            raise ValueError(f"{arguments.beam} holds no N/chat.json. Name a folder such as chats/100K.")
        return [beam(arguments.beam / name) for name in dict.fromkeys(names)]
    found = locomo(arguments.locomo, speakers=not arguments.no_speakers) if arguments.locomo else assistant_set()
    users = {user.id: user for user in found}
    if unknown := set(arguments.users or ()) - users.keys():
        raise ValueError(f"There is no {', '.join(sorted(unknown))}. Choose from {', '.join(users)}.")
    return [user for user in users.values() if user.id in (arguments.users or users)]


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--locomo", type=Path, metavar="FILE")
    source.add_argument("--beam", type=Path, metavar="FOLDER", help="holds a numbered folder for each user")
    parser.add_argument("--users", nargs="+", help="the conversations to score; all if left out")
    parser.add_argument("--no-speakers", action="store_true", help='leave "Name: " off LoCoMo\'s turns')
    parser.add_argument("--privacy", nargs="+", default=["pseudonymize"], help="the modes")
    parser.add_argument("--uri", help="an empty store to use, with one mode; a temporary SQLite file if left out")
    parser.add_argument("--json", action="store_true")
    arguments = parser.parse_args(argv)
    if arguments.uri and len(arguments.privacy) > 1:
        parser.error("--uri takes one privacy mode")
    try:
        users = read(arguments)
    except (OSError, ValueError) as error:
        parser.error(str(error))
    os.environ.setdefault(KEY_VARIABLE, secrets.token_hex(32))

    with tempfile.TemporaryDirectory() as folder:
        results = asyncio.run(compare(users, arguments, folder))
    if arguments.json:
        print(json.dumps(results, indent=1))
    else:
        questions = sum(len(user.questions) for user in users)
        show(results, f"{questions} questions on {', '.join(user.id for user in users)}")


if __name__ == "__main__":
    main()
