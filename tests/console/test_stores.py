"""What the console makes of each kind of store, and of one that changes under it."""

import asyncio
import re
import signal
import subprocess
import sys
from datetime import datetime

import httpx
import pytest
from playwright.async_api import expect

from adk_memory import SQLiteVectorStore
from adk_memory.backends.memory_bank import back_end as vertex
from adk_memory.backends.vector.catalog import read_identity
from adk_memory.cli import main
from adk_memory.console import directory
from adk_memory.console.pages import browsing
from adk_memory.longterm.drafts import Draft
from tests.console.browsing import follow, is_done, press
from tests.console.visitor import held, texts
from tests.stores.conftest import need_server, new_uri  # noqa: F401
from tests.support.adk import make_session, tell
from tests.support.cli import NEW_KEY, WORDS
from tests.support.mem0_server import Mem0Server
from tests.support.vertex_server import ENGINE, VertexServer

SAID = "I'm allergic to sesame, says Dr. Feldman."


async def does_the_jobs(visitor, page):
    await page.goto(visitor.guard.link)
    await page.goto(str(visitor.base_url.join(await visitor.person("app", "u"))))
    await follow(page, "Facts", "Conversations", "All memories")
    stored = await page.locator(".text").inner_text()
    assert re.fullmatch(r"I'm allergic to sesame, says Dr\. \[PERSON_\w+\]\.", stored)

    await follow(page, "Try recall")
    await page.get_by_label("The user's message").fill("Can I eat sesame?")
    await page.get_by_text("Add the turns before it").click()
    await page.get_by_label("Earlier turns").fill("User: I am hungry.\nAgent: What would you like?")
    await press(page, "Show what is sent")
    await expect(page.locator("#sent")).to_contain_text(stored)

    await follow(page, "All memories", "open this memory", "Correct")
    await page.get_by_label("The corrected text").fill("I'm allergic to latex.")
    await press(page, "Preview")
    await press(page, "Save the correction")
    await is_done(page, "Correction")

    await follow(page, "Back to the person", "Requests", "Name the topic")
    await page.get_by_label("The topic").fill("latex")
    await press(page, "Preview")
    await expect(page.locator(".text")).to_have_text(["I'm allergic to latex."])
    await follow(page, "Requests", "Export")
    await press(page, "Export as stored")
    await is_done(page, "Export as stored")
    await follow(page, "Back to the person", "Requests", "Preview the erasure")
    await press(page, "Erase everything")
    await is_done(page, "Erasure of a person")
    await follow(page, "Back to the person")
    await expect(page.locator(".empty")).to_contain_text("Nothing is held")


async def test_a_server(new_uri, open_service, start, page):  # noqa: F811
    await tell(open_service(uri := new_uri("pgvector")), SAID)
    visitor = await start(uri=uri)
    home = await visitor.read("/")
    assert texts(home, "tbody th") == ["u"]
    assert (httpx.URL(uri).password or uri) not in str(home)
    await does_the_jobs(visitor, page)


@pytest.mark.parametrize("uri", ["mem0://", f"agentengine://{ENGINE}"])
async def test_a_hosted_service(uri, open_service, start, closing, monkeypatch, page):
    mem0, bank, real = closing.enter_context(Mem0Server()), closing.enter_context(VertexServer()), vertex._open
    for name, value in mem0.environment.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(vertex, "_open", lambda engine, _: real(engine, bank.client_options))
    await tell(open_service(), SAID)
    visitor = await start()
    assert "cannot list its users" in (await visitor.read("/")).text
    await does_the_jobs(visitor, page)


@pytest.mark.parametrize("key", [None, NEW_KEY])
async def test_without_the_stores_key_it_browses_and_erases(service, start, monkeypatch, tmp_path, key):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setenv("ADK_MEMORY_KEY", key) if key else monkeypatch.delenv("ADK_MEMORY_KEY")
    visitor = await start()
    person = await visitor.person()
    assert "set ADK_MEMORY_KEY" in (await visitor.read("/")).text
    assert "penicillin" in (await visitor.read(person)).select_one("#profile").text
    memory = await visitor.memory(person, "MRN")
    assert "does not have their key" in (await visitor.read(memory)).text
    assert "fingerprint" in (await visitor.read(memory, 409, reveal="")).text
    for url in (f"{memory}/corrected", f"{person}/recall", f"{person}/forget-topic"):
        assert "fingerprint" in (await visitor.read(url, 409, text="a", message="a", topic="a")).text
    assert "show as placeholders" in (await visitor.read(f"{person}/export", plain="")).text
    for url in (f"{memory}/profile/in", f"{person}/forget"):
        assert "Done" in (await visitor.read(url, sure="")).h1.text
    assert await held(service) == []
    assert not (tmp_path / "config").exists()


async def test_it_follows_a_store_from_before_its_first_save(open_service, start, closing, tmp_path):
    closing.push_async_callback((store := SQLiteVectorStore(tmp_path / "memory.db")).close)
    await store.delete(["nothing"])
    visitor = await start()
    assert "Nothing is remembered yet" in (await visitor.read("/")).text
    await visitor.read(f"{(person := await visitor.person('app', 'u'))}/forget", 409, sure="")
    assert not await read_identity(store)

    await tell(service := open_service(privacy="reversible"), SAID)
    assert texts(await visitor.read("/count", again=""), "tbody th") == ["u"]
    assert texts(await visitor.read(await visitor.memory(person, "sesame"), reveal="")) == [SAID]
    await tell(service, "I keep bees.")
    assert "I keep bees." in texts(await visitor.read(person))


async def test_it_pages_fills_in_while_it_counts_and_keeps_bookmarks(open_service, start, monkeypatch):
    memory = open_service(embedder=WORDS).memory
    for number in range(55):
        await memory.add("A note.", namespace=f"adk/app/user-{number:02}")
    await memory.add_many([Draft(f"Note {number}.") for number in range(120)], namespace="adk/app/user-54")
    monkeypatch.setattr(directory, "_PATIENCE_SECONDS", 0)
    may_go_on, scan = asyncio.Event(), SQLiteVectorStore.scan

    async def slow_scan(*args, **options):
        async for record in scan(*args, **options):
            yield record
        await may_go_on.wait()

    monkeypatch.setattr(SQLiteVectorStore, "scan", slow_scan)
    visitor = await start()
    assert "Counting the store" in (await visitor.read("/")).select_one("[data-poll]").text
    assert "so far" in (await visitor.read("/", find="zoe")).select_one(".empty").text
    may_go_on.set()
    monkeypatch.setattr(directory, "_PATIENCE_SECONDS", 60)
    while (last := await visitor.read("/?order=name&page=2")).select("[data-poll]"):  # noqa: ASYNC110
        await asyncio.sleep(0.02)
    assert texts(last, "tbody th") == [f"user-{number}" for number in range(50, 55)]

    bookmark, later = last.select("a.open")[-1]["href"], await start()
    pages = [texts(await later.read(f"{bookmark}/memories?page={number}")) for number in (1, 2, 3)]
    assert list(map(len, pages)) == [50, 50, 21]
    assert len({text for page in pages for text in page}) == 121


async def test_someone_new_is_found_in_a_store_that_is_seldom_counted_whatever_the_accents(service, start, monkeypatch):
    monkeypatch.setattr(directory, "_QUICK_SECONDS", 0)
    monkeypatch.setattr(directory, "_REST", 10**9)
    monkeypatch.setattr(directory, "_PATIENCE_SECONDS", 60)
    visitor = await start()
    await service.memory.add("A note.", namespace="adk/clinic/José")
    assert "José" not in texts(await visitor.read("/"), "tbody th")
    for typed in ("JOSE", "jose\u0301", "osé"):
        assert texts(await visitor.read("/", find=typed), "tbody th") == ["José"]


async def test_a_long_profile_shows_the_most_needed_and_leads_to_the_rest(visitor, monkeypatch):
    person = await visitor.person()
    assert "See all facts" not in (await visitor.read(person)).text
    monkeypatch.setattr(browsing, "_PROFILE_CHARACTERS", 100)
    page = await visitor.read(person)
    assert ("penicillin" in texts(page, "#profile .text")[0], "See all facts" in page.text) == (True, True)


async def test_conversations_are_listed_and_dated_by_their_last_turn(open_service, start):
    service = open_service(embedder=WORDS, privacy="off")
    for id, days in {"resumed": (1, 20), "short": (10, 11)}.items():
        session = make_session(f"Hello {id}.", "Again.", id=id)
        for event, day in zip(session.events, days, strict=True):
            event.timestamp = datetime(2025, 3, day, 12).timestamp()
        await service.add_session_to_memory(session)
    visitor = await start()
    dates = texts(await visitor.read(f"{await visitor.person('app', 'u')}/conversations"), "a.open")
    assert dates == ["20 Mar 2025, 12:00", "11 Mar 2025, 12:00"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--uri", "memory://"], "lives and ends with an agent's own process"),
        (["--uri", "mistyped.db"], "There is no store"),
        (["--demo", "--uri", "mine.db"], "leave out --uri"),
        (["--port", "70000"], "from 0 to 65535"),
    ],
)
def test_it_refuses_to_start(options, cause, capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    assert main(["console", "--no-browser", *options]) == 2
    assert cause in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []


def test_the_demo_prints_its_link_and_leaves_nothing_behind(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    command = [sys.executable, "-m", "adk_memory.cli", "console", "--demo", "--no-browser", "--port", "0"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as console:
        try:
            link = next(line.strip() for line in console.stdout if line.startswith("http://127.0.0.1:"))
            assert "patient-1042" in httpx.get(link, trust_env=False).text
            assert list(tmp_path.glob("adk-memory-console-*"))
        finally:
            console.send_signal(signal.SIGINT)
    assert console.returncode == 0
    assert list(tmp_path.glob("adk-memory-console-*")) == []
