"""Each cell of the table in docs/guarantees.md is what the back end is seen to do. The patient is made up."""

import re
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest
from google.adk import Agent
from google.adk.events import Event, EventActions
from google.adk.memory import InMemoryMemoryService

from adk_memory import MemoryConfig, MemoryMetadata, MemoryPlugin, MemorySearchFilter, create_memory_service
from adk_memory.errors import ConfigurationError, RedactionError, StoreError, UnsupportedError
from adk_memory.testing import ScriptedModel
from tests.support.adk import make_event, make_runner, make_session, recall, say
from tests.support.facts import answer, distill, fact
from tests.support.loopback import Reply
from tests.support.manual import ROOT
from tests.support.mem0_server import Mem0Server
from tests.support.vectors import on_disk
from tests.support.vertex_server import VertexServer, open_bank

USER, NAMESPACE = {"app_name": "app", "user_id": "u"}, "adk/app/u"
SAID, SISTER = "I have asthma.", "My sister Marla Okonkwo keeps bees."
OLD, NEW = "old-key-" * 4, "new-key-" * 4
_ROWS = re.findall(r"^\| (.*) \|$", (ROOT / "docs/guarantees.md").read_text().split("\n## ")[1], re.MULTILINE)
(_, *BACK_ENDS), *TABLE = (re.sub(r"\[(.*?)\]\(.*?\)", r"\1", row).split(" | ") for row in _ROWS)
CELLS = {(name, back_end): cell for name, *cells in TABLE for back_end, cell in zip(BACK_ENDS, cells, strict=True)}
QUALIFIED = ("By words alone", "On SQLite and LanceDB")
"""They are a yes as far as these probes go."""

PROBES = {}
"""Each is given a service that holds SAID, and gives True for "Yes", or else the words of the cell."""


def probe(guarantee):
    return lambda function: PROBES.setdefault(guarantee, function)


@pytest.fixture
async def place(back_end, tmp_path, monkeypatch, caplog):
    def open_service(privacy=None, key=OLD):
        monkeypatch.setenv("ADK_MEMORY_KEY", key if isinstance(key, str) else key[0])
        options = {"privacy": privacy, "audit": events.append}
        opened.append(create_memory_service(uri, key=key, **options) if uri else open_bank(vertex, **options))
        return opened[-1]

    def break_down():
        (tmp_path / "m.db").unlink(missing_ok=True)
        mem0.refuse = lambda _: 503
        vertex.script = [Reply({"error": {"code": 403, "message": SAID}}, 403)] * 10
        monkeypatch.setattr(InMemoryMemoryService, "search_memory", lambda *_, **__: fail())

    async def fail():
        raise OSError(SAID)

    def held():
        in_process = [vars(getattr(each.memory.back_end, "service", each)).get("_session_events") for each in opened]
        return repr([mem0.wire, vertex.wire, in_process, *(each.read_bytes() for each in tmp_path.iterdir())]).lower()

    opened, events = [], []
    uri = {"Vector store": f"sqlite:///{tmp_path}/m.db", "`memory://`": "memory://", "mem0": "mem0://"}.get(back_end)
    with Mem0Server() as mem0, VertexServer() as vertex:
        for name, value in mem0.environment.items():
            monkeypatch.setenv(name, value)
        yield SimpleNamespace(
            open=open_service,
            break_down=break_down,
            held=held,
            events=events,
            folder=tmp_path,
            log=caplog,
            patch=monkeypatch.setattr,
        )
        for each in opened:
            await each.close()


async def id_of(service, query="asthma"):
    return (await service.search_memory(**USER, query=query)).memories[0].id


async def has(service, word, **owner):
    return word in str(await recall(service, word, **owner))


@probe("Text is redacted first, and nothing is stored if that fails")
async def redacted(service, place):
    await service.add_session_to_memory(make_session(SISTER, id="t"))
    place.patch("adk_memory.privacy.redaction.detect_many", lambda *_, **__: 1 / 0)
    with pytest.raises(RedactionError):
        await service.add_session_to_memory(make_session("I have gout.", id="v"))
    return [word for word in ("bees", "okonkwo", "gout") if word in place.held()] == ["bees"]


@probe("Users and apps are kept apart")
async def apart(service, _):
    own, *others = [await has(service, "asthma", **owner) for owner in ({}, {"user": "v"}, {"app": "b"})]
    return own and not any(others)


@probe("An outage raises an error that quotes no text")
async def outage(service, place):
    place.break_down()
    with pytest.raises(StoreError) as caught:
        await recall(service, "asthma")
    return "asthma" not in f"{caught.value} {caught.value.__context__}"


@probe("Reads, writes and erasures can be audited")
async def audited(service, place):
    await recall(service, "asthma")
    await service.forget_user(**USER)
    return [(each.action, each.records) for each in place.events] == [("write", 1), ("search", 1), ("erase", 1)]


@probe("Memories survive a restart")
async def survive(_, place):
    return await has(place.open(), "asthma") or "Lost"


@probe("Reversible mode")
async def reversible(_, place):
    await (service := place.open("reversible")).add_session_to_memory(make_session(SISTER, id="t"))
    return (await recall(service, "bees"))[0] == SISTER and "okonkwo" not in place.held()


@probe("Search by part of a name")
async def names(service, place):
    await service.add_session_to_memory(make_session(SISTER, id="t"))
    [pseudonym] = set(re.findall(r"\[person_\w+\]", place.held()))

    async def is_found(query):
        """A hosted service can match only what it is sent."""
        before, found = place.held().count(pseudonym), await recall(service, query)
        is_hosted = bool(service.memory.leaves_behind)
        return place.held().count(pseudonym) > before if is_hosted else "bees" in found[0]

    assert await is_found("Marla Okonkwo")
    return await is_found("Okonkwo") or "Whole names only"


@probe("Ranking and exchanges")
async def ranking(service, _):
    asked = make_event("Which inhaler do you use?", author="nurse")
    await service.add_session_to_memory(make_session(asked, "The turquoise one.", id="t"))
    plugin = MemoryPlugin(MemoryConfig(save=False, profile=False))
    agent = Agent(name="nurse", model=ScriptedModel())
    await say(make_runner(agent, memory=service, plugins=[plugin]), "Was the inhaler turquoise?", session="later")
    assert "The turquoise one." in agent.model.last_prompt
    [best, *_] = await service.memory.search("turquoise", namespace=NAMESPACE)
    if list(best.signals) == ["back end"]:
        return "Its own search"
    return "Which inhaler" in agent.model.last_prompt


@probe("A profile")
async def profile(service, _):
    await service.add_session_to_memory(make_session("I am allergic to penicillin.", "What time is it?", id="t"))
    held = str([each.content for each in await service.profile(**USER)])
    return "penicillin" in held and "time" not in held


@probe("Pins")
async def pins(service, place):
    await service.add_session_to_memory(make_session("What about the ferry?", id="t"))
    await service.pin_memory(**USER, memory_id=await id_of(service, "ferry"))
    now, later = [str([e.content for e in await each.profile(**USER)]) for each in (service, place.open())]
    assert "ferry" in now
    return "ferry" in later or "Until a restart"


@probe("Filters by author or metadata")
async def filters(service, _):
    events = [make_event("The asthma clinic bills monthly.", author="billing")]
    await service.add_events_to_memory(**USER, events=events, custom_metadata={"desk": "invoices"})
    wanted = [MemorySearchFilter(author="billing"), MemorySearchFilter(custom={"desk": "invoices"})]
    found = [(await service.search_memory(**USER, query="asthma", filter=each)).memories for each in wanted]
    return [each.author for memories in found for each in memories] == ["billing"] * 2


@probe("A rewind removes saved turns")
async def rewind(service, place):
    undo = Event(author="user", actions=EventActions(rewind_before_invocation_id="i0"))
    await service.add_events_to_memory(**USER, session_id="s", events=[undo])
    return not await has(service, "asthma") or ("rewound" in place.log.text and "Logs a warning")


@probe("Correct or delete a memory")
async def correct(service, _):
    try:
        await service.update_memory(**USER, memory_id="e0", text="I have gout.")
        verdict = True
    except UnsupportedError:
        await service.update_memory(**USER, memory_id=await id_of(service), text="I have gout.")
        verdict = "By a search result's id"
    assert (await has(service, "asthma"), await has(service, "gout")) == (False, True)
    await service.delete_memory(**USER, memory_id=await id_of(service, "gout"))
    return not await has(service, "gout") and verdict


async def takes_only_the_asthma(service, erasing, **other):
    await service.add_session_to_memory(make_session("I plant tulips in autumn.", id="t", **other))
    await erasing()
    return await has(service, "tulips", **other) and not await has(service, "asthma")


@probe("Forget a topic")
async def topic(service, _):
    return await takes_only_the_asthma(service, lambda: service.forget_topic(**USER, topic="my asthma"))


@probe("Forget a conversation")
async def conversation(service, _):
    return await takes_only_the_asthma(service, lambda: service.forget_session(**USER, session_id="s"))


@probe("Forget a user")
async def user(service, _):
    return await takes_only_the_asthma(service, lambda: service.forget_user(**USER), user="v")


@probe("Erasure follows later replies")
async def replies(service, _):
    id = await id_of(service)
    await service.add_session_to_memory(make_session(make_event("You said you have asthma.", author="nurse"), id="t"))
    await service.delete_memory(**USER, memory_id=id)
    return not await has(service, "asthma") or "They stay"


@probe("A later save brings nothing back")
async def stays_erased(service, place):
    await service.forget_user(**USER)
    await service.add_session_to_memory(place.session)
    assert not await has(service, "asthma")
    await place.open().add_session_to_memory(place.session)
    return not await has(service, "asthma") or "In the process that erased"


@probe("Erasure removes the bytes")
async def gone(service, place):
    await service.forget_user(**USER)
    if service.memory.leaves_behind:
        return "does not say" in service.memory.leaves_behind and "Unknown"
    return on_disk(place.folder, ["asthma"]) == [] if any(place.folder.iterdir()) else "Nothing is on disk"


@probe("Expiry")
async def expiry(service, _):
    for word, days in [("gout", -1), ("eczema", 1)]:
        about = MemoryMetadata(expires_at=datetime.now(UTC) + timedelta(days))
        await service.memory.add(f"I have {word}.", namespace=NAMESPACE, metadata=about)
    return await has(service, "eczema") and not await has(service, "gout")


@probe("Distilled facts")
async def facts(service, _):
    [said] = await service.memory.search("asthma", namespace=NAMESPACE)
    [made] = await distill(service.memory, [said.entry], answer(fact("Needs an inhaler.")), NAMESPACE)
    return list(made.metadata.sources) == [said.entry.id] and await has(service, "inhaler")


@probe("Key rotation")
async def rotation(_, place):
    return await place.open(key=[NEW, OLD]).rotate_key() == 1 and await has(place.open(key=NEW), "asthma")


@pytest.mark.parametrize(("guarantee", "back_end"), CELLS)
async def test_a_back_end_does_what_the_table_says(guarantee, back_end, place):
    place.session, cell = make_session(SAID), CELLS[guarantee, back_end]
    await (service := place.open()).add_session_to_memory(place.session)
    if cell == "No":
        with pytest.raises((UnsupportedError, ConfigurationError)):
            await PROBES[guarantee](service, place)
    else:
        assert await PROBES[guarantee](service, place) == (True if cell in ("Yes", *QUALIFIED) else cell)
