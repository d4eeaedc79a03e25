"""What a user feels: the time that the plugin adds to a turn, through a real Runner with a scripted model.

python -m evals.turns --data locomo10.json    # or name parts
"""

import argparse
import asyncio
import json
import os
import random
import resource
import secrets
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path

from google.adk import Agent, Runner
from google.adk.apps import App
from google.adk.sessions import InMemorySessionService

from adk_memory import MemoryConfig, MemoryPlugin
from adk_memory.settings import KEY_VARIABLE
from adk_memory.testing import ScriptedModel
from evals.conversations import APP, locomo, session
from evals.speed import Figures, open_warm, texts_of

THINKING_SECONDS = 10
FIRST_ANSWER = """
import asyncio, os, time
from google.adk import Agent, Runner
from google.adk.apps import App
from google.adk.sessions import InMemorySessionService
from adk_memory import MemoryPlugin, create_memory_service
from adk_memory.testing import ScriptedModel
agent = Agent(name="assistant", model=ScriptedModel(default=lambda _: os._exit(0)))
app = App(name="{app}", root_agent=agent, plugins={plugins})
runner = Runner(app=app, memory_service=create_memory_service("sqlite:///{folder}/memory.db"),
                session_service=InMemorySessionService())
asyncio.run(runner.run_debug("What did I ask for?", user_id="warm", quiet=True))
"""


class Timed(MemoryPlugin):
    """Adds up the time in its hooks, before the model's first token and after its last."""

    def __init__(self, config: MemoryConfig) -> None:
        super().__init__(config)
        self.seconds: dict[tuple[str, str], float] = defaultdict(float)
        self.last_hook: dict[str, float] = {}

    async def before_run_callback(self, *, invocation_context):
        started = time.perf_counter()
        await super().before_run_callback(invocation_context=invocation_context)
        self.seconds[invocation_context.user_id, "before"] += time.perf_counter() - started

    async def before_model_callback(self, *, callback_context, llm_request):
        self.last_hook[callback_context.user_id] = time.perf_counter()
        await super().before_model_callback(callback_context=callback_context, llm_request=llm_request)

    async def after_model_callback(self, *, callback_context, llm_response):
        """The scripted model takes no time, so this includes the shield, which runs as the agent's last callback."""
        await super().after_model_callback(callback_context=callback_context, llm_response=llm_response)
        user = callback_context.user_id
        self.seconds[user, "before"] += time.perf_counter() - self.last_hook[user]

    async def after_run_callback(self, *, invocation_context):
        started = time.perf_counter()
        await super().after_run_callback(invocation_context=invocation_context)
        self.seconds[invocation_context.user_id, "after"] += time.perf_counter() - started


class Desk:
    def __init__(self, service, texts: Iterator[str], **config) -> None:
        self.service, self.texts, self.plugin = service, texts, Timed(MemoryConfig(**config))
        model = ScriptedModel(default=lambda _: model.requests.clear() or next(texts))
        app = App(name=APP, root_agent=Agent(name="assistant", model=model), plugins=[self.plugin])
        self.runner = Runner(app=app, memory_service=service, session_service=InMemorySessionService())

    async def begin(self, user: str, turns: int) -> None:
        """A conversation that has had that many turns, and one more."""
        sessions = self.runner.session_service
        talk = await sessions.create_session(app_name=APP, user_id=user, session_id="s")
        said = [(n % 2 == 0, next(self.texts)) for n in range(2 * turns)]
        for event in session(user, "s", time.time() - 3600, said).events:
            await sessions.append_event(talk, event)
        await self.turn(user)
        await self.plugin.close()

    async def turn(self, user: str) -> tuple[float, float]:
        message = session(user, "s", 0, [(True, next(self.texts))]).events[0].content
        async for _ in self.runner.run_async(user_id=user, session_id="s", new_message=message):
            pass
        return self.plugin.seconds.pop((user, "before")), self.plugin.seconds.pop((user, "after"))


def percentiles(turns: list[tuple[float, float]]) -> Figures:
    figures = {}
    for name, seconds in zip(["before", "after"], zip(*turns, strict=True), strict=True):
        figures[f"{name}, median ms"] = 1000 * statistics.median(seconds)
        figures[f"{name}, p95 ms"] = 1000 * statistics.quantiles(seconds, n=20)[-1]
    return figures


async def one_user(desk: Desk) -> Figures:
    await desk.begin("one", 50)
    return percentiles([await desk.turn("one") for _ in range(60)])


async def fifty_users(desk: Desk) -> Figures:
    """Each writes about every ten seconds."""
    chance, turns = random.Random(0), []

    async def converse(user: str) -> None:
        for _ in range(3):
            await asyncio.sleep(chance.uniform(0, 2 * THINKING_SECONDS))
            turns.append(await desk.turn(user))

    for user in map(str, range(50)):
        await desk.begin(user, 5)
    await asyncio.gather(*map(converse, map(str, range(50))))
    return percentiles(turns) | {"peak memory, MB": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024}


async def length(desk: Desk) -> Figures:
    """Turn 1,000 against turn 100. They take turns. Then the same two conversations with the shield alone."""
    for user in ("100", "1000"):
        await desk.begin(user, int(user))
    shields = {is_on: Desk(desk.service, desk.texts, shield=is_on, save=False, inject=False) for is_on in (False, True)}
    figures = {}
    for name, each in {"plugin": desk, "no shield": shields[False], "shield": shields[True]}.items():
        each.runner.session_service = desk.runner.session_service
        seconds = [[sum(await each.turn(user)) for user in ("100", "1000")] for _ in range(21)]
        for user, own in zip(("100", "1000"), zip(*seconds, strict=True), strict=True):
            figures[f"{name} at {user}, ms"] = 1000 * statistics.median(own)
    return figures | {"ratio": figures["plugin at 1000, ms"] / figures["plugin at 100, ms"]}


def start(folder: str) -> Figures:
    """From starting Python to the model's being asked."""
    figures = {}
    for name, plugins in {"with the plugin, s": "[MemoryPlugin()]", "without, s": "[]"}.items():
        started = time.perf_counter()
        subprocess.run([sys.executable, "-c", FIRST_ANSWER.format(app=APP, plugins=plugins, folder=folder)], check=True)
        figures[name] = time.perf_counter() - started
    return figures


async def measure(names: list[str], texts: Iterator[str], folder: str) -> None:
    desk = Desk(await open_warm(folder), texts)
    for name in names:
        figures = start(folder) if name == "start" else await PARTS[name](desk)
        print(name, json.dumps({label: round(value, 2) for label, value in figures.items()}), flush=True)
    await desk.service.close()


PARTS = {part.__name__: part for part in (one_user, fifty_users, length, start)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", type=Path, required=True, help="a LoCoMo file, for texts")
    parser.add_argument("parts", nargs="*", choices=[[], *PARTS])
    arguments = parser.parse_args()
    os.environ.setdefault(KEY_VARIABLE, secrets.token_hex(32))
    # Numbered, so that no cache has seen one.
    texts = (f"{text} ({number})" for number, text in enumerate(cycle(texts_of(list(locomo(arguments.data))))))
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(measure(arguments.parts or list(PARTS), texts, folder))


if __name__ == "__main__":
    main()
