"""The tutorial's own file, commands and messages, in an empty folder and with no key of any kind."""

import json
import re
import shlex
import subprocess
import sys
from contextlib import contextmanager

import httpx
import pytest

from tests.support.gemini_server import gemini_server
from tests.support.manual import ROOT, blocks
from tests.support.servers import adk_server, say_over_http
from tests.support.vectors import on_disk

PAGE = ROOT / "docs/tutorial.md"
[AGENT], [REAL_MODEL], [TOLD, ASKED] = (blocks(PAGE, language) for language in ("python", "py", "text"))


def arguments(program, command):
    [line] = re.findall(rf"^{program} ({command}.*)", "".join(blocks(PAGE, "sh")), re.MULTILINE)
    return shlex.split(line)


@pytest.fixture
def agent_file(tmp_path, monkeypatch):
    for name in ("ADK_MEMORY_KEY", "GOOGLE_API_KEY", "GEMINI_API_KEY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    path = tmp_path / re.search(r"Save this as `(.*?)`", PAGE.read_text())[1]
    path.parent.mkdir(parents=True)
    path.write_text(AGENT)
    return path


def reply(client, session, text):
    return json.loads(say_over_http(client, "assistant", session, text.strip()))[-1]["content"]["parts"][0]["text"]


@contextmanager
def console(folder):
    command = [sys.executable, "-m", "adk_memory.cli", *arguments("adk-memory", "console"), "--no-browser", "--port=0"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        try:
            link = next(line.strip() for line in server.stdout if line.startswith("http"))
            origin = link.partition("/?")[0]
            options = {"follow_redirects": True, "timeout": 120, "trust_env": False}
            with httpx.Client(base_url=origin, headers={"Origin": origin}, **options) as client:
                client.get(link).raise_for_status()
                yield client
        finally:
            server.kill()


@pytest.mark.usefixtures("agent_file")
def test_the_agent_remembers_across_a_restart_until_the_console_erases_the_person(tmp_path):
    with adk_server(arguments("adk", "web"), tmp_path) as agent:
        assert reply(agent, "first", TOLD) == "Noted."

    with adk_server(arguments("adk", "web"), tmp_path) as agent:
        answer = reply(agent, "second", ASKED)
        assert answer.startswith("I remember: I am allergic to penicillin.")
        assert "[PERSON_" in answer
        assert on_disk(tmp_path, ["okonkwo", "555-0142", "sister"]) == ["sister"]

        with console(tmp_path) as browser:
            person = re.search(r'href="(/people/[^"]+)"', browser.get("/").text)[1]
            assert "allergic to penicillin" in browser.get(person).text
            assert ">Done<" in browser.post(f"{person}/forget").raise_for_status().text
        assert on_disk(tmp_path, ["sister"]) == []
        assert reply(agent, "third", ASKED) == "Noted."


def test_one_line_brings_in_a_real_model(agent_file, tmp_path, monkeypatch):
    agent_file.write_text(re.sub(r"^model = .*\n", REAL_MODEL, AGENT, flags=re.MULTILINE))
    with gemini_server(lambda body: "Penicillin." if "penicillin" in json.dumps(body) else "No idea.") as settings:
        agent_file.with_name(".env").write_text(f"GOOGLE_API_KEY={settings.pop('GOOGLE_API_KEY')}\n")
        for name, value in settings.items():
            monkeypatch.setenv(name, value)
        with adk_server(arguments("adk", "web"), tmp_path) as agent:
            reply(agent, "first", TOLD)
            assert reply(agent, "second", ASKED) == "Penicillin."
