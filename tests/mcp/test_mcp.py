"""`adk-memory mcp`, through the SDK's own client and ADK's. The people are made up."""

import asyncio
import json
import os
import re
import sys
from contextlib import asynccontextmanager
from datetime import timedelta
from pathlib import Path

import httpx2
import jwt
import pytest
from google.adk import Agent
from google.adk.tools.mcp_tool import McpToolset, StreamableHTTPConnectionParams
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.exceptions import MCPError

from adk_memory import create_memory_service, toolkit
from adk_memory.cli import main
from adk_memory.mcp.tokens import SignedTokens, token_owner
from adk_memory.mcp.tools import create_server
from adk_memory.mcp.transports import serving_http
from adk_memory.testing import ScriptedModel, tool_call
from tests.support.adk import make_runner, make_session, recall, remembered, say, tool_results
from tests.support.vectors import INTAKE, PLANTED, on_disk

SECRET, HOUR = "a-secret-for-tests-0123456789abcdef", timedelta(hours=1)
ALLERGY = "I am allergic to penicillin."
LIST = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}


@pytest.fixture
def uri(tmp_path):
    return f"sqlite:///{tmp_path}/memory.db"


@pytest.fixture
async def service(uri):
    service = create_memory_service(uri)
    yield service
    await service.close()


def connect(service, **options):
    return Client(create_server(service, lambda: ("app", "u"), **options))


@asynccontextmanager
async def connect_to(url, token):
    async with (
        httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}"}, trust_env=False) as http,
        Client(streamable_http_client(url, http_client=http)) as client,
    ):
        yield client


@asynccontextmanager
async def serving(service, app=None):
    async with serving_http(create_server(service, token_owner), SignedTokens(SECRET, app), "127.0.0.1", 0) as (url, _):
        yield url


async def call(client, name, **arguments):
    result = await client.call_tool(name, arguments)
    answer = result.structured_content
    assert json.loads(result.content[0].text) == answer
    assert result.is_error == ("error" in answer)
    return answer


async def status_of(url, token=None, **headers):
    headers |= {"Accept": "application/json"} | ({"Authorization": f"Bearer {token}"} if token else {})
    async with httpx2.AsyncClient(trust_env=False) as http:
        return (await http.post(url, json=LIST, headers=headers)).status_code


async def test_the_manuals_configuration_saves_finds_corrects_and_forgets_over_stdio(uri, service, tmp_path):
    manual = (Path(__file__).parents[2] / "docs/mcp.md").read_text()
    [entry] = json.loads(re.search(r"```json\n(.*?)```", manual, re.DOTALL)[1])["mcpServers"].values()
    arguments = [uri if each.startswith("sqlite:") else each for each in entry["args"]]
    owner = {name: arguments[arguments.index(f"--{name}") + 1] for name in ("app", "user")}
    command = str(Path(sys.executable).with_name(Path(entry["command"]).name))
    environment = {**os.environ, "ADK_MEMORY_AUDIT": str(tmp_path / "audit.jsonl")}

    async with Client(StdioServerParameters(command=command, args=arguments, env=environment)) as client:
        assert (await call(client, "read_profile"))["status"] == "nothing_found"
        assert (await call(client, "save_memory", content=INTAKE))["status"] == "ok"
        assert on_disk(tmp_path, PLANTED) == []
        assert "penicillin" in (await recall(service, "allergy", **owner))[0]

        [found] = (await call(client, "search_memory", query="allergy"))["memories"]
        await call(client, "correct_memory", memory_id=found["id"], text="I am allergic to latex.")
        assert [each["text"] for each in (await call(client, "read_profile"))["memories"]] == [
            "I am allergic to latex."
        ]
        assert (await call(client, "forget_memory", memory_id=found["id"]))["status"] == "ok"
        assert (await call(client, "search_memory", query="allergy"))["status"] == "nothing_found"
    assert {json.loads(line)["actor"] for line in (tmp_path / "audit.jsonl").read_text().splitlines()} == {"mcp"}


async def test_each_tool_says_what_it_may_do_and_takes_no_owner(service):
    async with connect(service) as client:
        tools = (await client.list_tools()).tools
    assert {
        each.name: (each.input_schema["required"], each.annotations.read_only_hint, each.annotations.destructive_hint)
        for each in tools
    } == {
        "search_memory": (["query"], True, False),
        "read_profile": ([], True, False),
        "read_facts": ([], True, False),
        "mend_fact": (["fact_id", "change"], False, False),
        "save_memory": (["content"], False, False),
        "correct_memory": (["memory_id", "text"], False, True),
        "forget_memory": (["memory_id"], False, True),
    }


async def test_read_only_neither_offers_nor_runs_a_change(service):
    async with connect(service, is_read_only=True) as client:
        offered = {each.name for each in (await client.list_tools()).tools}
        assert offered == {"search_memory", "read_profile", "read_facts"}
        with pytest.raises(MCPError, match="no such tool"):
            await client.call_tool("save_memory", {"content": ALLERGY})
    assert await remembered(service) == []


@pytest.mark.parametrize("arguments", [{}, {"content": " "}, {"content": 7}, {"content": ALLERGY, "user_id": "ben"}])
async def test_bad_arguments_are_named_and_nothing_is_saved(service, arguments):
    async with connect(service) as client:
        assert "`content`" in (await call(client, "save_memory", **arguments))["error"]
    assert await remembered(service) == []


async def test_an_outage_is_an_error_and_not_an_empty_result(service, tmp_path, caplog):
    await service.add_session_to_memory(make_session(ALLERGY))
    (tmp_path / "memory.db").unlink()
    async with connect(service) as client:
        assert "outage" in (await call(client, "search_memory", query="penicillin"))["error"]
        assert "outage" in (await call(client, "read_profile"))["error"]
        assert "not saved" in (await call(client, "save_memory", content=ALLERGY))["error"]
    assert "penicillin" not in caplog.text


async def test_a_token_opens_its_own_users_memory_alone(service):
    anas, bens = (SignedTokens(SECRET).issue(("app", user), HOUR) for user in ("ana", "ben"))
    async with serving(service) as url, connect_to(url, anas) as ana, connect_to(url, bens) as ben:
        await asyncio.gather(call(ana, "save_memory", content=ALLERGY), call(ben, "save_memory", content="Likes tea."))
        [found] = (await call(ana, "search_memory", query="penicillin"))["memories"]
        assert "penicillin" not in str(await call(ben, "search_memory", query="penicillin"))
        assert (await call(ben, "forget_memory", memory_id=found["id"]))["status"] == "nothing_found"
        assert (
            "no memory with that id" in (await call(ben, "correct_memory", memory_id=found["id"], text="No."))["error"]
        )
    assert await remembered(service, namespace="adk/app/ana") == [ALLERGY]


async def test_http_needs_a_sound_token_and_is_closed_to_web_pages(service):
    tokens, claims = SignedTokens(SECRET), {"aud": "adk-memory", "app": "app", "sub": "u", "exp": 2**33}
    unsound = [
        None,
        "nonsense",
        tokens.issue(("app", "u"), -HOUR),
        tokens.issue(("another app", "u"), HOUR),
        SignedTokens(SECRET[::-1]).issue(("app", "u"), HOUR),
        jwt.encode(claims, None, "none"),
        *(jwt.encode({name: claims[name] for name in claims if name != missing}, SECRET) for missing in claims),
    ]
    async with serving(service, "app") as url:
        assert {await status_of(url, each) for each in unsound} == {401}
        sound = jwt.encode(claims, SECRET)
        assert await status_of(url, sound) == 200
        assert await status_of(url, sound, Origin="https://example.org") == 403
        assert await status_of(url, sound, Host="example.org") == 421


async def test_an_adk_agent_uses_the_command_over_http_with_the_token_that_it_prints(uri, service):
    await service.add_session_to_memory(make_session(ALLERGY))
    command = [
        sys.executable,
        "-m",
        "adk_memory.cli",
        "mcp",
        "--http",
        "--port=0",
        "--app=app",
        "--user=u",
        "--uri",
        uri,
    ]
    server = await asyncio.create_subprocess_exec(*command, stdout=asyncio.subprocess.PIPE)
    try:
        header, url = [(await server.stdout.readline()).decode().strip() for _ in range(2)]
        assert url.startswith("http://127.0.0.1:")
        assert await status_of(url, "nonsense") == 401
        toolset = McpToolset(
            connection_params=StreamableHTTPConnectionParams(url=url, headers=dict([header.split(": ")]), timeout=60)
        )
        model = ScriptedModel(script=[tool_call("search_memory", query="allergies")])
        runner = make_runner(Agent(name="nurse", model=model, tools=[toolset]))
        assert ALLERGY in str(tool_results(await say(runner, "What am I allergic to?")))
        await runner.close()
    finally:
        server.terminate()
    assert await server.wait() == 0


def test_the_command_signs_a_token(capsys, monkeypatch):
    monkeypatch.setenv("ADK_MEMORY_MCP_SECRET", SECRET)
    assert main(["mcp", "--app", "app", "--user", "ana", "--issue-token", "12h"]) == 0
    access = asyncio.run(SignedTokens(SECRET).verify_token(capsys.readouterr().out.strip()))
    assert (access.client_id, access.subject) == ("app", "ana")


@pytest.mark.parametrize(
    ("argv", "token", "cause"),
    [
        ("--user u", "", "--app and --user"),
        ("--http", "", "ADK_MEMORY_MCP_SECRET"),
        ("--app a --user u --port 1", "", "--http"),
        ("--app a --user u --http", "short", "32 or more"),
    ],
)
def test_a_server_that_could_not_work_is_refused_at_the_start(capsys, monkeypatch, tmp_path, argv, token, cause):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ADK_MEMORY_MCP_TOKEN", token)
    assert main(["mcp", *argv.split()]) == 2
    assert cause in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []


async def test_facts_are_listed_and_mended(service):
    await service.add_session_to_memory(make_session(ALLERGY))
    async with connect(service) as client:
        [fact] = (await call(client, "read_facts"))["facts"]
        await call(client, "mend_fact", fact_id=fact["id"], change="son")
        [entry] = (await call(client, "read_profile"))["memories"]
        assert (entry["about"], entry["text"]) == ("son", ALLERGY)
        assert "about one of" in (await call(client, "mend_fact", fact_id=fact["id"], change="nobody"))["error"]
        await call(client, "mend_fact", fact_id=fact["id"], change="ended")
        assert (await call(client, "read_profile"))["status"] == "nothing_found"


async def test_a_long_life_comes_in_parts_that_a_model_can_take(service, monkeypatch):
    monkeypatch.setattr(toolkit, "_FACTS_AT_ONCE", 2)
    monkeypatch.setattr(toolkit, "_PROFILE_CHARACTERS", 70)
    await service.add_session_to_memory(make_session("I work as a welder.", ALLERGY, "I have two cats."))
    async with connect(service) as client:
        latest, profile = await call(client, "read_facts"), await call(client, "read_profile")
        earlier = await call(client, "read_facts", before=latest["facts"][0]["id"])
        assert (await call(client, "read_facts", before="nothing"))["status"] == "invalid"
    assert [each["text"] for each in earlier["facts"] + latest["facts"]] == [
        each.entry.content for each in await service.facts(app_name="app", user_id="u")
    ]
    assert (len(latest["facts"]), "before" in latest["message"], "message" in earlier) == (2, True, False)
    assert ([each["text"] for each in profile["memories"]], "more" in profile["message"]) == ([ALLERGY], True)
