"""Who is let in, what may change, and where users' text may go."""

import logging

import httpx
import pytest

from adk_memory import MemoryMetadata
from adk_memory.console.forms import MAX_CHARACTERS
from adk_memory.errors import StoreError
from adk_memory.stores.sqlite import SQLiteVectorStore
from tests.console.visitor import Visitor, held, texts
from tests.support.adk import make_session

MARKUP = "</textarea><script>alert(1)</script><img src=x onerror=alert(1)> {{ 7 * 7 }} \"'&amp;"


async def test_it_takes_the_token(visitor):
    person = await visitor.person()
    async with Visitor(visitor.guard) as stranger:
        for url in ("/", person, "/?token=", "/?token=wröng", "/activity", "/nowhere"):
            page = await stranger.read(url, 401)
            assert "patient-1042" not in page.text
            assert "memory.db" not in str(page)
        await stranger.read(f"{person}/forget", 401, sure="")

        await stranger.read(link := visitor.guard.single_use_link())
        assert "patient-1042" in (await stranger.read(person)).h1.text
        stranger.cookies.clear()
        await stranger.read(link, 401)


async def test_other_sites_and_names_are_refused(service, visitor):
    person, before, port = await visitor.person(), await held(service), visitor.guard.port
    del visitor.headers["Origin"]
    for headers in [
        {"Host": f"example.com:{port}"},
        {"Host": f"127.0.0.1.example.com:{port}", "Origin": f"http://127.0.0.1.example.com:{port}"},
        {"Origin": "https://example.com"},
        {"Origin": f"http://127.0.0.1:{port + 1}"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "image"},
    ]:
        assert (await visitor.get(person, headers=headers)).status_code == 403
        assert (await visitor.post(f"{person}/forget", headers=headers)).status_code == 403
    assert (await visitor.post(f"{person}/forget")).status_code == 403
    assert await held(service) == before
    assert (await visitor.get(person, headers={"Host": f"localhost:{port}"})).status_code == 200


async def test_read_only_offers_no_change_and_takes_none(service, start):
    visitor, before = await start("--read-only"), await held(service)
    links = " ".join(map(str, await visitor.crawl()))
    assert "/export" in links
    assert not [word for word in ("forget", "correct", "profile") if word in links]

    person = await visitor.person()
    memory = await visitor.memory(person, "penicillin")
    conversation = (await visitor.read(f"{person}/conversations")).select_one("a.open")["href"]
    for url in [f"{memory}/corrected", f"{memory}/profile/in", f"{conversation}/forget", f"{person}/forget"]:
        await visitor.read(url, 403, text="Changed.")
    await visitor.read(f"{person}/forget-memories", 403, memory=memory.rpartition("/")[2])
    assert await held(service) == before


async def test_on_every_page_text_is_text_and_stays_out_of_urls_and_titles(open_service, start):
    service, said = open_service(privacy="off"), f"I'm allergic to sesame. {MARKUP}"
    await service.add_session_to_memory(make_session(said, "abc\u202efed\x1b", app=MARKUP, user=MARKUP, id=MARKUP))
    [namespace] = {entry.namespace async for entry in service.memory.entries()}
    await service.memory.add(said, namespace=namespace, metadata=MemoryMetadata(author=MARKUP, custom={MARKUP: MARKUP}))
    visitor = await start()
    pages, person = await visitor.crawl(), await visitor.person(MARKUP, MARKUP)
    assert len(pages) > 25
    assert {said, "abc\\u202efed\\x1b"} <= set(texts(pages[visitor.base_url.join(f"{person}/memories")]))

    form = dict.fromkeys(["find", "words", "message", "expected", "topic", "text", "allow", "who"], MARKUP)
    posted = [
        "/",
        "/redaction",
        "/activity",
        *(f"{person}/{each}" for each in ("memories", "recall", "forget-topic", "export")),
    ]
    for url in [*posted, f"{await visitor.memory(person, 'sesame')}/correct"]:
        pages[visitor.base_url.join(url), "posted"] = await visitor.read(url, **form)
    for page in pages.values():
        assert [tag["src"] for tag in page.select("script, img")] == ["/static/console.js", "/static/icon.svg"]
        assert "alert" not in page.title.text
        for name in ("href", "src", "action", "formaction"):
            for tag in page.select(f"[{name}]"):
                assert Visitor.OWN_URL.fullmatch(str(visitor.base_url.join(tag[name] or "/")))


async def test_the_browser_is_told_to_load_and_keep_nothing_else(visitor):
    for url in ("/", "/nowhere", "/static/console.css", "/static/console.js"):
        response = await visitor.get(url)
        assert "default-src 'none'" in response.headers["Content-Security-Policy"]
        assert response.headers["Cache-Control"] == "no-store"
        assert "//" not in response.text.replace("// ", "")


@pytest.mark.parametrize(("error", "status"), [(StoreError("The store is down."), 503), (KeyError("quince"), 500)])
async def test_a_failure_is_not_an_empty_store(visitor, monkeypatch, caplog, error, status):
    person = await visitor.person()

    async def fail(*_, **__):
        raise error

    monkeypatch.setattr(SQLiteVectorStore, "get", fail)
    for url in ("/", person):
        assert "quince" not in (await visitor.read(url, status)).text + caplog.text


async def test_nothing_that_is_typed_or_shown_is_logged(visitor, caplog, capfd):
    caplog.set_level(logging.DEBUG)
    person, typed = await visitor.person(), "Imogen Castellanos likes quinces."
    memory = await visitor.memory(person, "MRN")
    assert "Okonkwo" in (await visitor.read(memory, reveal="")).text
    for url in ("/redaction", f"{person}/recall", f"{person}/forget-topic", f"{memory}/correct"):
        page = await visitor.read(url, text=typed, message=typed, topic=typed)
    await visitor.confirm(page)
    written = caplog.text + "".join(capfd.readouterr())
    assert not [
        word for word in ("Castellanos", "quince", "Okonkwo", "patient-1042", visitor.guard.token) if word in written
    ]


async def test_limits_and_bad_input(visitor):
    person = await visitor.person()
    assert "the limit is 100,000" in (await visitor.read("/redaction", 400, text="a" * (MAX_CHARACTERS + 1))).text
    await visitor.read("/redaction", 413, text="a" * 4_000_001)
    await visitor.read(f"{person}/recall", 400, message=" ")
    await visitor.read(f"{person}/forget-topic", 400, topic="?")
    await visitor.read("/people", 400, app="clinic", user="")
    for url in ("/?page=x", "/people/0123", f"{person}/memories/0123", f"{person}/conversations/0", "/receipts/0"):
        await visitor.read(url, 404)
    assert texts(await visitor.read("/?page=999&order=x&app=x"), "tbody th")
    assert (await visitor.post("/redaction", content=b"text=\xff%ff%00")).status_code == httpx.codes.OK
