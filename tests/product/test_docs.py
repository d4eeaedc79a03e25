"""Every Python example in the manual runs, every link in it leads somewhere, and the references are current."""

import ast
import asyncio
import inspect
import os
import re
import runpy
import sys
from pathlib import Path
from types import ModuleType
from unittest.mock import patch

import pytest

ROOT = Path(__file__).parents[2]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("agents/*.md")])
EXAMPLE = re.compile(r"^```python\n(.*?)^```$", re.MULTILINE | re.DOTALL)


@pytest.fixture
def own_environment():
    with patch.dict(os.environ):
        yield


def named(page):
    return str(page.relative_to(ROOT))


@pytest.mark.parametrize("page", [page for page in PAGES if EXAMPLE.search(page.read_text())], ids=named)
@pytest.mark.usefixtures("own_environment")
def test_examples_run(page, tmp_path, monkeypatch):
    """A page's examples share their names, and may use `await`."""
    monkeypatch.chdir(tmp_path)
    module, text = ModuleType("example"), page.read_text()
    monkeypatch.setitem(sys.modules, "example", module)
    with asyncio.Runner() as loop:
        for example in EXAMPLE.finditer(text):
            source = "\n" * text.count("\n", 0, example.start(1)) + example[1]
            result = eval(compile(source, page, "exec", flags=ast.PyCF_ALLOW_TOP_LEVEL_AWAIT), vars(module))
            if inspect.iscoroutine(result):
                loop.run(result)


@pytest.mark.parametrize("page", PAGES, ids=named)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text(), flags=re.DOTALL)
    broken = []
    for path, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        if not target.exists() or (heading and heading not in headings(target)):
            broken.append(f"{path}#{heading}")
    assert broken == []


def test_the_references_are_what_the_code_generates():
    generated = runpy.run_path(str(ROOT / "scripts/references.py"))["pages"]()
    stale = [named(page) for page, text in generated.items() if page.read_text() != text]
    assert stale == [], "Run .venv/bin/python scripts/references.py, and commit what it writes."


def headings(page):
    titles = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles]
