"""A console on a real port, on the demo's made-up people, with an HTTP client or a browser that is let in."""

import os
import shutil
from contextlib import AsyncExitStack

import pytest
from playwright.async_api import async_playwright

from adk_memory import LocalEmbedder, create_memory_service
from adk_memory.cli.console import open_console
from adk_memory.cli.parser import parse
from adk_memory.console.app import serving
from adk_memory.console.demo import fill_with_made_up_people
from tests.console.visitor import Visitor

VECTORS = {}


@pytest.fixture(autouse=True)
def each_text_embedded_once(monkeypatch):
    """By the real model. Every test has a store of its own, with the same people in it."""
    real = LocalEmbedder._embed

    async def embed(self, texts, **options):
        if new := [text for text in texts if text not in VECTORS]:
            VECTORS.update(zip(new, await real(self, new, **options), strict=True))
        return [VECTORS[text] for text in texts]

    monkeypatch.setattr(LocalEmbedder, "_embed", embed)


@pytest.fixture
async def closing():
    async with AsyncExitStack() as stack:
        yield stack


@pytest.fixture
def uri(tmp_path):
    return f"sqlite:///{tmp_path}/memory.db"


@pytest.fixture
def open_service(uri, closing):
    """The agent's own way into the store."""

    def open_service(uri=uri, **options):
        closing.push_async_callback((service := create_memory_service(uri, **options)).close)
        return service

    return open_service


@pytest.fixture
async def service(request, open_service):
    service = open_service(privacy=getattr(request, "param", "reversible"))
    await fill_with_made_up_people(service.memory)
    return service


@pytest.fixture
def start(uri, closing):
    async def start(*options, uri=uri, is_told=True):
        places = [f"--no-{place}" for place in ("sessions", "artifacts") if f"--{place}" not in options and is_told]
        arguments = parse(["console", "--uri", uri, *places, *map(str, options)])
        console = await closing.enter_async_context(open_console(arguments))
        visitor = await closing.enter_async_context(Visitor(await closing.enter_async_context(serving(console, 0))))
        (await visitor.get(visitor.guard.link)).raise_for_status()
        return visitor

    return start


@pytest.fixture
async def visitor(service, start):
    return await start()


@pytest.fixture
async def page(closing):
    """Whatever it did, it ran no broken script, and asked for nothing but the console's pages, by nobody's words."""
    if not (chromium := shutil.which("chromium")):
        is_ci = os.environ.get("CI", "").lower() in ("true", "1")
        (pytest.fail if is_ci else pytest.skip)("These tests need `chromium` on the PATH.")
    async with async_playwright() as playwright, await playwright.chromium.launch(executable_path=chromium) as browser:
        page, asked, errors = await browser.new_page(), [], []
        page.on("request", lambda request: asked.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        yield page
    assert not errors
    assert asked
    assert [url for url in asked if not Visitor.OWN_URL.fullmatch(url)] == []
