"""Speed and scale, each as a ratio of two measurements made in the same run.

python -m evals.speed --data locomo10.json            # everything; the users run writes 4 GB
python -m evals.speed --data locomo10.json search     # one part
"""

import argparse
import asyncio
import json
import os
import random
import secrets
import statistics
import tempfile
import time
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from itertools import cycle, islice
from multiprocessing import get_context
from pathlib import Path

import numpy as np
from google.adk import Agent, Runner
from google.adk.apps import App
from google.adk.memory import SqliteMemoryService
from google.adk.sessions import InMemorySessionService

from adk_memory import LocalEmbedder, MemoryPlugin, PrivacyPolicy, SQLiteVectorStore, create_memory_service
from adk_memory.backends.keywords import Vocabulary
from adk_memory.backends.vector.records import TELLS
from adk_memory.entries import user_namespace
from adk_memory.inference import load_encoder
from adk_memory.privacy.detect.detection import clear_detection_cache
from adk_memory.privacy.keys import explicit_key
from adk_memory.recall import reader
from adk_memory.settings import KEY_VARIABLE
from adk_memory.stores.base import Record
from adk_memory.testing import ScriptedModel
from adk_memory.turns import event_text
from evals.conversations import APP, User, locomo, session

Figures = dict[str, float]


async def timed(work: Awaitable[object]) -> float:
    started = time.perf_counter()
    await work
    return time.perf_counter() - started


def ratio(name: str, seconds: Sequence[float], other: str, other_seconds: Sequence[float]) -> Figures:
    first, second = statistics.median(seconds), statistics.median(other_seconds)
    return {f"{name}, ms": 1000 * first, f"{other}, ms": 1000 * second, "ratio": first / second}


def texts_of(users: list[User]) -> list[str]:
    return [event_text(event) for user in users for each in user.sessions for event in each.events]


async def open_warm(folder: str, name: str = "memory"):
    service = create_memory_service(f"sqlite:///{folder}/{name}.db")
    await service.add_session_to_memory(session("warm", "up", time.time(), [(True, "Load both models, please.")]))
    await service.search_memory(app_name=APP, user_id="warm", query="models")
    return service


async def search(users: list[User], folder: str) -> Figures:
    """Ours, with the query's embedding, against ADK's SQLite service. They take turns, a user at a time."""
    services = [await open_warm(folder), SqliteMemoryService(f"{folder}/adk.db")]
    ours, theirs = seconds = [[], []]
    for user in users:
        for service, spent in zip(services, seconds, strict=True):
            for each in user.sessions:
                await service.add_session_to_memory(each)
            for question in user.questions:
                spent.append(await timed(service.search_memory(app_name=APP, user_id=user.id, query=question.query)))
    for service in services:
        await service.close()
    return ratio("adk-memory", ours, "ADK SQLite", theirs)


async def ingest(users: list[User], folder: str) -> Figures:
    """A whole save against nothing but the two models on the same texts. They take turns, a session at a time."""
    service, embedder, ner = await open_warm(folder), LocalEmbedder(), load_encoder(PrivacyPolicy().ner_model)
    turns = whole = models = 0.0
    for each in (each for user in users[:2] for each in user.sessions):
        texts = [event_text(event) for event in each.events]
        whole += await timed(service.add_session_to_memory(each))
        models += await timed(asyncio.to_thread(ner.classify, texts)) + await timed(embedder.aembed_documents(texts))
        turns += len(texts)
    await service.close()
    return {"adk-memory, turns/s": turns / whole, "models alone, turns/s": turns / models, "ratio": models / whole}


async def long_conversation(users: list[User], folder: str) -> Figures:
    """The same exchange saved as the 5th of one conversation and as about the 500th of another."""
    service, texts = await open_warm(folder), texts_of(users)
    turns = [(number % 2 == 0, text) for number, text in enumerate(islice(cycle(texts), 1060))]
    await service.add_session_to_memory(session("u", "long", 0, turns[:1000]))
    late, early = [], []
    for end in range(1002, 1061, 2):
        await service.add_session_to_memory(session("u", f"short{end}", 0, turns[:8]))
        for name, saved, spent in [
            ("long", turns[:end], late),
            (f"short{end}", turns[:8] + turns[end - 2 : end], early),
        ]:
            clear_detection_cache()
            spent.append(await timed(service.add_session_to_memory(session("u", name, 0, saved))))
    await service.close()
    return ratio("turn 500", late, "turn 5", early)


async def concurrent(users: list[User], folder: str) -> Figures:
    """Fifty conversations of four turns at once, through a Runner with the plugin."""
    service, texts = create_memory_service(f"sqlite:///{folder}/memory.db"), cycle(texts_of(users))
    model = ScriptedModel(default=lambda request: model.requests.clear() or next(texts))  # A real model keeps none.
    agent = Agent(name="assistant", model=model)
    app = App(name=APP, root_agent=agent, plugins=[MemoryPlugin()])
    runner = Runner(app=app, memory_service=service, session_service=InMemorySessionService(), auto_create_session=True)
    stalls = []

    async def converse(user_id: str, delay: float) -> None:
        await asyncio.sleep(delay)
        for _ in range(4):
            message = session(user_id, "s", 0, [(True, next(texts))]).events[0].content
            async for _ in runner.run_async(user_id=user_id, session_id="s", new_message=message):
                pass

    async def watch() -> None:
        while True:
            stalls.append(await timed(asyncio.sleep(0.005)) - 0.005)

    await converse("first", 0)  # Loads the models.
    watcher = asyncio.create_task(watch())
    await asyncio.gather(*(converse(str(number), number / 50) for number in range(50)))
    watcher.cancel()
    saved = [len([_ async for _ in service.memory.entries(user_namespace(APP, str(n)))]) for n in range(50)]
    await service.close()
    return {"turns not saved": 50 * 8 - sum(saved), "longest stall, ms": 1000 * max(stalls)}


@cache
def facts_in(text: str) -> list[dict[str, object]]:
    return [clause.as_json() for clause, _ in reader.read(text)]


async def fill(path: str, sizes: dict[str, int], texts: list[str]) -> None:
    """Real texts, terms and facts under random vectors, in conversations of twenty turns, straight into the store."""
    store, key, random_numbers = SQLiteVectorStore(path), explicit_key(), np.random.default_rng(0)
    supply = cycle(texts)
    for user_id, size in sizes.items():
        namespace = user_namespace(APP, user_id)
        vocabulary = Vocabulary(key, namespace)
        vectors = random_numbers.standard_normal((size, 384), np.float32)
        await store.upsert(
            [
                Record(
                    id=f"{user_id}/{number}",
                    namespace=namespace,
                    vector=vector,
                    text=f"{text} {number}",
                    session_id=str(number // 20),
                    created_at=1.7e9 + 3600 * number,
                    terms=[*vocabulary.terms(text, {}), *[TELLS] * bool(facts_in(text))],
                    metadata={
                        "key": key.fingerprint,
                        "author": "user",
                        "turn": [number % 20, "i" * 38, "f" * 16],
                        "facts": facts_in(text),
                    },
                )
                for number, (vector, text) in enumerate(zip(vectors, supply, strict=False))
            ]
        )
    await store.close()


async def history(users: list[User], folder: str) -> Figures:
    """One user with 10,000 memories against one with 1,000."""
    service = await open_warm(folder)
    await fill(f"{folder}/memory.db", {"large": 10_000, "small": 1_000}, texts_of(users))
    seconds = {"large": [], "small": []}
    for question in users[0].questions:
        for user_id, spent in seconds.items():
            spent.append(await timed(service.search_memory(app_name=APP, user_id=user_id, query=question.query)))
    await service.close()
    return ratio("10,000", seconds["large"], "1,000", seconds["small"])


async def many_users(users: list[User], folder: str) -> Figures:
    """A million memories over 10,000 users against 100,000 over 1,000, each searched by a process of its own."""
    queries = [question.query for user in users for question in user.questions]
    seconds, peaks = {}, {}
    for count in (10_000, 1_000):
        await (await open_warm(folder, str(count))).close()
        await fill(f"{folder}/{count}.db", dict.fromkeys(map(str, range(count)), 100), texts_of(users))
    for count in (10_000, 1_000):
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            seconds[count], peaks[count] = process.submit(_search_at_random, folder, count, queries).result()
    return ratio("1,000,000", seconds[10_000], "100,000", seconds[1_000]) | {"peak memory, MB": peaks[10_000]}


def _search_at_random(folder: str, count: int, queries: list[str]) -> tuple[list[float], float]:
    async def run() -> list[float]:
        service, chance = await open_warm(folder, str(count)), random.Random(0)
        await service.add_session_to_memory(session("warm", "again", time.time(), [(True, "And the detector.")]))
        seconds = [
            await timed(service.search_memory(app_name=APP, user_id=str(chance.randrange(count)), query=query))
            for query in islice(cycle(queries), 3000)
        ]
        await service.close()
        return seconds[1500:]  # By now the cache of indexes is as full as it gets.

    seconds = asyncio.run(run())
    peak = next(line for line in Path("/proc/self/status").read_text().splitlines() if line.startswith("VmHWM"))
    return seconds, int(peak.split()[1]) / 1024


PARTS: dict[str, Callable[[list[User], str], Awaitable[Figures]]] = {
    part.__name__: part for part in (search, ingest, long_conversation, concurrent, history, many_users)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", type=Path, required=True, help="a LoCoMo file, for texts and queries")
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(unknown)}")
    os.environ.setdefault(KEY_VARIABLE, secrets.token_hex(32))
    users = list(locomo(arguments.data))
    for name in arguments.parts or PARTS:
        clear_detection_cache()
        with tempfile.TemporaryDirectory() as folder:
            figures = asyncio.run(PARTS[name](users, folder))
        print(name, json.dumps({label: round(value, 2) for label, value in figures.items()}), flush=True)


if __name__ == "__main__":
    main()
