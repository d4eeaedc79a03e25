"""The manual's examples work, its links lead somewhere, and its references are current."""

import ast
import asyncio
import inspect
import os
import re
import runpy
import shlex
import sys
from types import ModuleType
from unittest.mock import patch

import pytest

from adk_memory import redact_phi
from adk_memory.cli.parser import parse
from adk_memory.memory import resolve_back_end
from tests.support.manual import ROOT, blocks

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("agents/*.md")])
EXAMPLE = re.compile(r"^```python\n(.*?)^```$", re.MULTILINE | re.DOTALL)


@pytest.fixture
def own_environment():
    with patch.dict(os.environ):
        yield


def commands(page):
    """The arguments of each `adk-memory` command that starts a line."""
    lines = re.findall(r"^adk-memory ([^|<>\n]*)", "".join(blocks(page, "sh")).replace("\\\n", " "), re.MULTILINE)
    return [shlex.split(line, comments=True) for line in lines]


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


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)], ids=named)
def test_commands_are_spelled_as_the_parser_takes_them(page):
    for arguments in commands(page):
        assert callable(parse(arguments).run)


def test_the_policy_file_works(tmp_path):
    [example] = blocks(ROOT / "docs/privacy.md", "yaml")
    (policy := tmp_path / "policy.yaml").write_text(example)
    said = "Mail desk@example.org about Project Heron, badge zq17 and card 4111111111111111."
    redacted = "Mail desk@example.org about [CUSTOM], badge [BADGE] and card ************1111."
    assert redact_phi(said, policy=policy) == redacted


def test_the_manifest_works(monkeypatch):
    [example] = blocks(ROOT / "docs/configuration.md", "yaml")
    monkeypatch.setenv("MEMORY_BACKEND_MANIFEST", example)
    assert resolve_back_end().uri == "lancedb:////var/lib/clinic/memory"


def test_the_readme_leads_to_every_page():
    linked = set(re.findall(r"\((docs/[\w-]+\.md)", (ROOT / "README.md").read_text()))
    assert linked == set(map(named, ROOT.glob("docs/*.md")))


def test_the_references_are_what_the_code_generates():
    generated = runpy.run_path(str(ROOT / "scripts/references.py"))["pages"]()
    stale = [named(page) for page, text in generated.items() if page.read_text() != text]
    assert stale == [], "Run .venv/bin/python scripts/references.py, and commit what it writes."


def headings(page):
    titles = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles]
