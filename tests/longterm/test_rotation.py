"""Moving a store to a new key. The people are made up."""

import re
from contextlib import nullcontext
from dataclasses import replace

import pytest
from google.adk import Agent
from google.adk.sessions import InMemorySessionService

from adk_memory import MemoryConfig, MemoryPlugin, RedactingSessionService, VectorMemory, create_memory_service
from adk_memory.backends.vector import twins
from adk_memory.errors import ConfigurationError, StoreError, UnsupportedError
from adk_memory.longterm.drafts import Draft
from adk_memory.testing import ScriptedModel
from tests.support.adk import make_event, make_runner, make_session, recall, say, text_of
from tests.support.vectors import BareStore, DistantStore, WordEmbedder, found, on_disk

OLD, NEW, THIRD = (f"the-{which}-key-for-tests-0123456789abcdef" for which in ("old", "new", "third"))
USER = {"app_name": "app", "user_id": "u"}
SISTER, DOCTOR = "My sister Marla Okonkwo has asthma.", "My doctor Tobias Lindqvist is kind."
LATER = "Marla Okonkwo drives me to dialysis."
LONG = f"{SISTER} " + "The garden needs water before noon. " * 80 + "Call me on 415-555-0132."


def pseudonyms(texts):
    return set(re.findall(r"\[PERSON_\w+\]", " ".join(texts)))


async def stored_texts(service):
    return [record.text async for record in service.memory.back_end.catalog.store.scan("adk/app/u")]


@pytest.fixture(params=["pseudonymize", "reversible"])
def privacy(request):
    return request.param


@pytest.fixture
async def old(open_service, privacy):
    service = open_service(key=OLD, privacy=privacy)
    await service.add_session_to_memory(make_session(SISTER, DOCTOR))
    return service


async def test_names_are_found_and_values_open_under_the_new_key_alone(old, open_service, privacy, tmp_path):
    before = pseudonyms(await stored_texts(old))
    await old.close()
    assert await open_service(key=[NEW, OLD]).rotate_key() == 2

    new = open_service(key=NEW)
    assert (await recall(new, "Marla Okonkwo"))[0] == SISTER
    assert (await recall(new, "asthma") == [SISTER]) == (privacy == "reversible")
    assert "kind" in (await recall(new, "Lindqvist"))[0]
    assert on_disk(tmp_path, [*before, OLD, NEW, "okonkwo"]) == []
    with pytest.raises(ConfigurationError, match="another key"):
        await recall(open_service(key=OLD), "asthma")


async def test_a_person_keeps_one_pseudonym_through_two_rotations(old, open_service):
    await open_service(key=[NEW, OLD]).rotate_key()
    await open_service(key=[THIRD, NEW]).rotate_key()
    third = open_service(key=THIRD)
    await third.add_session_to_memory(make_session(LATER, id="later"))
    assert len(pseudonyms(await stored_texts(third))) == 2


async def test_a_replica_with_both_keys_serves_before_and_after(old, open_service):
    replica = open_service(key=[NEW, OLD])
    assert "asthma" in (await recall(replica, "Marla Okonkwo"))[0]
    await open_service(key=[NEW, OLD]).rotate_key()
    await replica.add_session_to_memory(make_session(LATER, id="later"))
    for service in (replica, open_service(key=NEW)):
        assert set((await recall(service, "Marla Okonkwo"))[:2]) == {SISTER, LATER}
    assert len(pseudonyms(await stored_texts(replica))) == 2


async def test_a_replica_that_lacks_the_new_key_cannot_read_and_loses_no_turn(old, open_service):
    await open_service(key=[NEW, OLD]).rotate_key()
    await old.add_session_to_memory(make_session(LATER, id="later"))
    with pytest.raises(ConfigurationError, match="another key"):
        await recall(old, "asthma")
    new = open_service(key=NEW)
    assert set((await recall(new, "Marla Okonkwo"))[:2]) == {SISTER, LATER}
    assert await new.rotate_key() == 1


async def test_what_was_erased_or_pinned_stays_so(old, open_service):
    said_before = make_session(SISTER, DOCTOR)
    await old.delete_memory(**USER, memory_id="e0")
    await old.pin_memory(**USER, memory_id="e1")
    await open_service(key=[NEW, OLD]).rotate_key()
    new = open_service(key=NEW)
    await new.add_session_to_memory(said_before)
    assert [entry.content[-8:] for entry in await new.profile(**USER)] == ["is kind."]


@pytest.mark.parametrize("writes", range(6))
async def test_without_transactions_it_can_stop_after_any_record(writes):
    store = DistantStore()

    def opened(key):
        return VectorMemory(store=store, embedder=WordEmbedder(), privacy="reversible", key=key)

    await opened(OLD).add_many([Draft(LONG), Draft(DOCTOR)], namespace="n")
    left = iter(range(writes))

    async def one_by_one(records):
        for record in records:
            if record.namespace == "n" and next(left, None) is None:
                raise StoreError("The connection is lost.")
            await store.inner.upsert([record])

    store.upsert = one_by_one
    with pytest.raises(StoreError):
        await opened([NEW, OLD]).rotate_key()
    store.upsert = store.inner.upsert
    results = await opened([NEW, OLD]).search("Marla Okonkwo", namespace="n")
    assert [each.entry.content for each in results if each.signals["keywords"] > 0.95] == [LONG]

    assert await opened([NEW, OLD]).rotate_key() > 0
    assert set(await found(opened(NEW), "asthma doctor")) == {LONG, DOCTOR}
    assert await opened([NEW, OLD]).rotate_key() == 0


class SwappingStore(DistantStore):
    abilities = (*DistantStore.abilities, "swap")


def opened_on(store, key):
    return VectorMemory(store=store, embedder=WordEmbedder(), privacy="reversible", key=key)


def overtake(store, act, *, dies):
    """Has `act` come between the rotation's reading and its first write, after which the rotation may die."""
    name = "swap" if hasattr(store, "swap") else "upsert"

    async def late(*arguments):
        if arguments[-1][0].namespace != "n":
            return await getattr(store.inner, name)(*arguments)
        setattr(store, name, getattr(store.inner, name))
        await act()
        answer = await getattr(store.inner, name)(*arguments)
        if dies:
            raise StoreError("Killed.")
        return answer

    setattr(store, name, late)


@pytest.mark.parametrize("store", [SwappingStore, DistantStore])
@pytest.mark.parametrize("dies", [False, True])
@pytest.mark.parametrize("said", [SISTER, LONG], ids=["short", "long"])
@pytest.mark.parametrize(
    ("act", "left"),
    [
        (lambda memory: memory.update("a", LATER, namespace="n"), [LATER]),
        (lambda memory: memory.add_many([Draft(LONG + LATER, id="a")], namespace="n"), [LONG + LATER]),
        (lambda memory: memory.delete("a"), []),
        (lambda memory: memory.clear("n"), []),
        (lambda memory: memory.rotate_key(), None),
    ],
    ids=["correct", "replace", "delete", "clear", "rotate"],
)
async def test_a_change_between_the_rotations_read_and_its_write_is_not_undone(store, dies, said, act, left):
    async def texts(memory):
        return [(await memory.get(each.id)).content async for each in memory.entries("n")]

    await opened_on(store := store(), OLD).add_many([Draft(said, id="a")], namespace="n")
    other, left = opened_on(store, [NEW, OLD]), [said] if left is None else left
    overtake(store, lambda: act(other), dies=dies)
    with pytest.raises(StoreError) if dies else nullcontext():
        await opened_on(store, [NEW, OLD]).rotate_key()
    assert await texts(other) == await found(other, "Marla Okonkwo") == left

    await opened_on(store, [NEW, OLD]).rotate_key()
    assert await texts(opened_on(store, NEW)) == left
    assert any(["asthma" in record.text async for record in store.scan()]) == ("asthma" in str(left))


async def test_twins_go_with_their_record_or_at_the_next_pruning(monkeypatch):
    async def held():
        return sorted([each.text async for each in store.scan() if twins.twin_of(each)])

    await opened_on(store := DistantStore(), OLD).add_many([Draft(f"Tea {id}.", id=id) for id in "abc"], namespace="n")
    await (memory := opened_on(store, [NEW, OLD])).rotate_key()
    for id in "ab":
        await memory.update(id, f"I like {id}.", namespace="n")
    await memory.prune()
    assert await held() == ["I like a.", "I like b."]
    monkeypatch.setattr(twins, "FLAG_SECONDS", 0)
    await memory.delete("a")
    assert await held() == ["I like b."]
    await memory.prune()
    assert await held() == []
    assert (await memory.get("b")).content == "I like b."


async def test_an_original_that_does_not_open_holds_up_no_other(caplog):
    await opened_on(store := SwappingStore(), OLD).add_many([Draft(SISTER, id="a"), Draft(DOCTOR)], namespace="n")
    [record] = await store.get(["a"])
    await store.upsert([replace(record, metadata={**record.metadata, "sealed": record.metadata["sealed"][4:]})])
    assert await opened_on(store, [NEW, OLD]).rotate_key() == 1
    assert "was altered" in caplog.text


async def test_under_the_shield_a_name_has_the_same_pseudonym_as_in_memory(old, open_service):
    await open_service(key=[NEW, OLD]).rotate_key()
    agent, plugin = Agent(name="nurse", model=ScriptedModel()), MemoryPlugin(MemoryConfig(shield=True, save=False))
    await say(make_runner(agent, memory=open_service(key=NEW), plugins=[plugin]), "Does Marla Okonkwo have asthma?")
    assert re.search(r"Does (\[PERSON_\w+\]) have.*My sister \1 has", agent.model.last_prompt, re.DOTALL)


async def test_sessions_from_before_open_with_both_keys():
    inner = InMemorySessionService()
    old, new = (RedactingSessionService(inner, privacy="reversible", key=key) for key in (OLD, [NEW, OLD]))
    await old.append_event(await old.create_session(**USER, session_id="s"), make_event(SISTER))
    await new.append_event(await new.get_session(**USER, session_id="s"), make_event(LATER))
    session = await new.get_session(**USER, session_id="s")
    assert [text_of(event.content) for event in session.events] == [SISTER, LATER]


async def test_what_cannot_be_rotated_says_why(open_service):
    service = open_service(key=OLD)
    await service.add_session_to_memory(make_session(SISTER))
    with pytest.raises(ConfigurationError, match="under this key already"):
        await service.rotate_key()
    with pytest.raises(ConfigurationError, match="another key"):
        await open_service(key=[NEW, THIRD]).rotate_key()
    with pytest.raises(UnsupportedError, match="scan"):
        await VectorMemory(store=BareStore(), embedder=WordEmbedder(), key=[NEW, OLD]).rotate_key()
    with pytest.raises(UnsupportedError):
        await create_memory_service("memory://", key=[NEW, OLD]).rotate_key()


async def test_a_key_function_is_called_once_and_its_failure_opens_nothing(open_service, tmp_path):
    def locked():
        raise PermissionError(OLD)

    with pytest.raises(ConfigurationError, match="PermissionError") as refusal:
        open_service(key=locked)
    assert OLD not in f"{refusal.value} {refusal.value.__context__}"
    assert not (tmp_path / "memory.db").exists()

    await open_service(key=[OLD].pop).add_session_to_memory(make_session(SISTER))
    assert "asthma" in (await recall(open_service(key=OLD), "Marla Okonkwo"))[0]
