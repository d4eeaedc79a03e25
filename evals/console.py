"""How long the console's pages take on a large store, as ratios to a small one in the same run.

python -m evals.console    # writes 500 MB to a temporary folder
"""

import asyncio
import os
import re
import secrets
import statistics
import tempfile
import time
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from functools import partial

import httpx

from adk_memory.cli.console import open_console
from adk_memory.cli.parser import parse
from adk_memory.console.app import serving
from adk_memory.settings import KEY_VARIABLE
from evals.answerable import STORIES, read
from evals.conversations import APP
from evals.speed import fill, open_warm

SIZES = {"small": (100, 200), "large": (10_000, 20_000)}
"""How many users have twenty memories each, and how many memories one more user has."""
ROUNDS = 15
TEXTS = [turn for story in read(STORIES / "tuning").values() for each in story["sessions"] for turn in each["turns"]]

Pages = dict[str, Callable[[], Awaitable[str]]]


async def timed(work: Awaitable[object]) -> float:
    """Processor time, of the console and its client together."""
    began = time.process_time()
    await work
    return time.process_time() - began


async def visit(path: str, closing: AsyncExitStack) -> tuple[dict[str, float], Pages, Pages]:
    """Starts a console. Gives the times of the first visits, the pages to time often, and those to time once."""
    console = await closing.enter_async_context(open_console(parse(["console", "--uri", path])))
    guard = await closing.enter_async_context(serving(console, 0))
    origin = f"http://127.0.0.1:{guard.port}"
    client = httpx.AsyncClient(base_url=origin, headers={"Origin": origin}, timeout=None, trust_env=False)
    await closing.enter_async_context(client)

    async def read(url: str, **form: str) -> str:
        response = await client.request("POST" if form else "GET", url, data=form, follow_redirects=True)
        return response.raise_for_status().text

    def links(page: str) -> list[str]:
        return re.findall(r'href="(/people/\w+/\w+/\w+)"', page)

    began = time.process_time()
    once = {"first page": await timed(read(guard.link))}
    while "data-poll" in await read("/"):  # noqa: ASYNC110
        await asyncio.sleep(0.2)
    once["all users counted"] = time.process_time() - began
    person = (await client.post("/people", data={"app": APP, "user": "talkative"})).headers["Location"]
    once["first visit to the person"] = await timed(read(person))
    memories, conversation = links(await read(f"{person}/memories")), links(await read(f"{person}/conversations"))[0]

    async def forget() -> str:
        await read(f"{(memory := memories.pop())}/forget")
        return await read(f"{person}/forget-memories", memory=memory.rpartition("/")[2])

    pages = {
        "people": partial(read, "/?order=name&page=2"),
        "find a user": partial(read, "/", find="7"),
        "overview": partial(read, person),
        "conversations": partial(read, f"{person}/conversations"),
        "a conversation": partial(read, conversation),
        "memories": partial(read, f"{person}/memories?page=3"),
        "a memory": partial(read, memories[0]),
        "find by words": partial(read, f"{person}/memories", words="bicycle chain"),
        "recall": partial(read, f"{person}/recall", message="Where did I leave my umbrella?"),
        "preview and forget a memory": forget,
    }
    last = {
        "preview a topic": partial(read, f"{person}/forget-topic", topic="my bicycle"),
        "recall after two turns": partial(
            read, f"{person}/recall", message="Where?", earlier="User: Hi.\nAgent: Hello."
        ),
        "preview an export or an erasure": partial(read, f"{person}/export"),
        "export the person": partial(read, f"{person}/export", plain=""),
        "erase the person": partial(read, f"{person}/forget", sure=""),
    }
    return once, pages, last


def report(name: str, small: float, large: float) -> None:
    print(f"{name:32}{1000 * small:10.0f}{1000 * large:10.0f}{large / small:8.1f}", flush=True)


async def main() -> None:
    os.environ.setdefault(KEY_VARIABLE, secrets.token_hex(32))
    async with AsyncExitStack() as closing:
        folder = closing.enter_context(tempfile.TemporaryDirectory())
        for name, (users, memories) in SIZES.items():
            await (await open_warm(folder, name)).close()
            sizes = dict.fromkeys(map(str, range(users)), 20) | {"talkative": memories}
            await fill(f"{folder}/{name}.db", sizes, TEXTS)
        await visit(f"{folder}/small.db", closing)  # Compiles the templates.
        first, often, last = zip(*[await visit(f"{folder}/{name}.db", closing) for name in SIZES], strict=True)
        print(f"{'':32}{'small, ms':>10}{'large, ms':>10}{'ratio':>8}")
        for name in first[0]:
            report(name, first[0][name], first[1][name])
        for (small, large), count in [(often, ROUNDS), (last, 1)]:
            for name in small:
                rounds = [(await timed(small[name]()), await timed(large[name]())) for _ in range(count)]
                report(name, *map(statistics.median, zip(*rounds, strict=True)))


if __name__ == "__main__":
    asyncio.run(main())
