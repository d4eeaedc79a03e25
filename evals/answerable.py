"""Whether the model is sent what a good answer needs, and no old secret, beside ADK's own service.

python -m evals.answerable [--set tuning] [--privacy pseudonymize] [--misses]

A story is months of one made-up person's conversations, among general ones. A probe is a new conversation. It passes
if its last request holds one string of each `needs` group, and none of `never`.
"""

import argparse
import asyncio
import os
import secrets
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import mean, median
from typing import Any

import yaml
from google.adk import Agent, Runner
from google.adk.apps import App
from google.adk.memory import BaseMemoryService, SqliteMemoryService
from google.adk.sessions import InMemorySessionService, Session
from google.adk.tools import preload_memory
from rich.console import Console
from rich.table import Table

from adk_memory import MemoryConfig, MemoryPlugin, create_memory_service
from adk_memory.settings import KEY_VARIABLE
from adk_memory.testing import ScriptedModel
from evals.conversations import APP, session

STORIES = Path(__file__).parent / "stories"
FILLER = "filler"
DAY = 86_400


def read(folder: Path) -> dict[str, dict[str, Any]]:
    """Each story by its user, with the general conversations spread from 10 to 300 days ago."""
    stories = {path.stem: yaml.safe_load(path.read_text()) for path in sorted(folder.glob("*.yaml"))}
    general = stories.pop(FILLER, {"sessions": []})["sessions"]
    spread = [{**each, "days_ago": 10 + 290 * number / len(general)} for number, each in enumerate(general)]
    return {user: {**story, "sessions": story["sessions"] + spread} for user, story in stories.items()}


def sessions_of(user: str, story: dict[str, Any]) -> list[Session]:
    oldest_first = sorted(story["sessions"], key=lambda each: -each["days_ago"])
    return [
        session(
            user, f"s{n}", time.time() - DAY * each["days_ago"], [(i % 2 == 0, t) for i, t in enumerate(each["turns"])]
        )
        for n, each in enumerate(oldest_first)
    ]


async def last_request(service: BaseMemoryService, user: str, turns: list[str]) -> str:
    is_adks, model = isinstance(service, SqliteMemoryService), ScriptedModel(script=turns[1::2])
    agent = Agent(name="assistant", model=model, tools=[preload_memory] if is_adks else [])
    app = App(name=APP, root_agent=agent, plugins=[] if is_adks else [MemoryPlugin(MemoryConfig(save=False))])
    runner = Runner(app=app, memory_service=service, session_service=InMemorySessionService())
    await runner.run_debug(turns[::2], user_id=user, quiet=True)
    return model.last_prompt


def faults(probe: dict[str, Any], sent: str) -> list[str]:
    sent = sent.lower()
    lacking = [group for group in probe.get("needs", []) if not any(each.lower() in sent for each in group)]
    leaked = [each for each in probe.get("never", []) if each.lower() in sent]
    return [*(f"lacks {group}" for group in lacking), *(f"leaks {each!r}" for each in leaked)]


async def score(
    service: BaseMemoryService, stories: dict[str, dict[str, Any]], *, misses: bool = False
) -> dict[str, float]:
    passes, characters, seconds = defaultdict(list), [], []
    for user, story in stories.items():
        for each in sessions_of(user, story):
            await service.add_session_to_memory(each)
        for probe in story["probes"]:
            started = time.perf_counter()
            sent = await last_request(service, user, probe["say"])
            seconds.append((time.perf_counter() - started) / len(probe["say"][::2]))
            characters.append(len(sent))
            for kind in ("all", probe["kind"]):
                passes[kind].append(not faults(probe, sent))
            if misses and faults(probe, sent):
                print(user, probe["say"], *faults(probe, sent))
    figures = {kind: mean(passed) for kind, passed in sorted(passes.items())}
    return {**figures, "characters": mean(characters), "ms a turn": 1000 * median(seconds)}


async def compare(arguments: argparse.Namespace, folder: str) -> dict[str, dict[str, float]]:
    stories, results = read(STORIES / arguments.set), {}
    openers = {f"adk-memory, {mode}": {"privacy": mode} for mode in arguments.privacy}
    for name, options in openers.items():
        service = create_memory_service(f"sqlite:///{folder}/{len(results)}.db", **options)
        results[name] = await score(service, stories, misses=arguments.misses)
        await service.close()
    results["ADK SQLite, preload_memory"] = await score(peer := SqliteMemoryService(f"{folder}/adk.db"), stories)
    await peer.close()
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--set", choices=["held_out", "tuning"], default="held_out")
    parser.add_argument("--privacy", nargs="+", default=["reversible"])
    parser.add_argument("--misses", action="store_true", help="print each probe that fails")
    os.environ.setdefault(KEY_VARIABLE, secrets.token_hex(32))
    with tempfile.TemporaryDirectory() as folder:
        results = asyncio.run(compare(parser.parse_args(), folder))
    table = Table("", *next(iter(results.values())))
    for name, figures in results.items():
        table.add_row(name, *(f"{value:,.0f}" if value > 1 else f"{value:.2f}" for value in figures.values()))
    Console(width=max(Console().width, 160)).print(table)


if __name__ == "__main__":
    main()
