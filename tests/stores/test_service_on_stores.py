"""The whole service, with the real models, on each store. The patients are made up."""

import asyncio
import time
from contextlib import asynccontextmanager
from datetime import timedelta

import pytest

from adk_memory import Embedder, MemorySearchFilter, create_memory_service
from adk_memory.entries import user_namespace
from adk_memory.errors import ConfigurationError
from adk_memory.longterm.drafts import Draft
from adk_memory.recall.candidates import NEAREST
from adk_memory.stores.uri import is_shared, open_store
from tests.support.adk import make_event, make_session, recall

pytestmark = pytest.mark.parametrize(
    "name", ["sqlite", "pgvector", "qdrant", "chroma", "chroma_embedded", "lancedb", "pinecone", "redis"]
)

SISTER = "My sister Marla Okonkwo drives me to dialysis, and her number is 415-555-0132."
ALLERGY = "I am allergic to penicillin."


@pytest.fixture
def uri(name, new_uri):
    return new_uri(name)


@asynccontextmanager
async def serving(uri, **options):
    service = create_memory_service(uri, **options)
    try:
        yield service
    finally:
        await service.close()


async def everything_in(uri):
    store = open_store(uri)
    records = [(each.id, each.namespace, each.text, each.terms, each.metadata) async for each in store.scan()]
    await store.close()
    return repr(records).lower()


@pytest.mark.parametrize("privacy", ["pseudonymize", "redact", "reversible", "off"])
async def test_each_privacy_mode(uri, privacy):
    async with serving(uri, privacy=privacy) as service:
        await service.add_session_to_memory(make_session(SISTER, ALLERGY))
    async with serving(uri, privacy=privacy) as service:
        best, *_ = await recall(service, "Who takes me to dialysis?")
        assert await recall(service, "Who takes me to dialysis?", user="stranger") == []
        if privacy != "redact":
            assert "dialysis" in (await recall(service, "Marla Okonkwo"))[0]
    assert "dialysis" in best
    assert (best == SISTER) == (privacy in ("reversible", "off"))
    stored = await everything_in(uri)
    assert "dialysis" in stored
    assert ("okonkwo" in stored, "555-0132" in stored) == (privacy == "off",) * 2


async def test_a_keyword_finds_what_the_vector_ranks_past_the_pool(uri, monkeypatch):
    monkeypatch.setattr("adk_memory.backends.vector.index_cache.CACHED_RECORDS", NEAREST)

    class ByNumber(Embedder):
        async def aembed_documents(self, texts):
            return [[1.0, 0.62 + int(text.split()[1]) / 2000] for text in texts]

        async def aembed_query(self, text):
            return [1.0, 0.0]

    texts = [f"Note {n} is about {'zolmitriptan' if n == NEAREST + 20 else 'lunch'}." for n in range(NEAREST + 50)]
    async with serving(uri, privacy="off", embedder=ByNumber()) as service:
        await service.memory.add_many([Draft(text) for text in texts], namespace=user_namespace("app", "u"))
        assert texts[NEAREST + 20] in await recall(service, "zolmitriptan")


async def test_erasure_reaches_its_target_alone_and_lasts(uri):
    first, second = make_session(SISTER, id="first"), make_session(ALLERGY, "I walk daily.", id="second")
    async with serving(uri) as service:
        for session in [first, second, make_session("I take warfarin.", user="other")]:
            await service.add_session_to_memory(session)
        assert await service.forget_session(app_name="app", user_id="u", session_id="first") == 1
        assert "dialysis" not in str(await recall(service, "dialysis"))
        assert ALLERGY in await recall(service, "penicillin")
        assert await service.forget_user(app_name="app", user_id="u") == 2
        await service.add_session_to_memory(second)
        assert await recall(service, "penicillin") == []
        assert await recall(service, "warfarin", user="other") == ["I take warfarin."]
    stored = await everything_in(uri)
    assert [word for word in ["dialysi", "penicillin", "warfarin"] if word in stored] == ["warfarin"]


async def test_retention_prunes_the_expired_and_the_unused(uri):
    def days_ago(days, text):
        return make_event(text, timestamp=time.time() - days * 86_400, invocation_id=str(days))

    async with serving(uri, ttl=timedelta(days=90)) as service:
        for n, event in enumerate([days_ago(100, SISTER), days_ago(50, ALLERGY), days_ago(40, "I walk daily.")]):
            await service.add_session_to_memory(make_session(event, id=str(n)))
        found = await service.search_memory(app_name="app", user_id="u", query="penicillin", limit=1)
        assert [memory.content.parts[0].text for memory in found.memories] == [ALLERGY]
        await service.memory.prune()
        await service.memory.prune(unused_for=timedelta(days=30))
    stored = await everything_in(uri)
    assert [word for word in ["dialysi", "penicillin", "walk"] if word in stored] == ["penicillin"]


def test_successive_loops_share_one_service(uri):
    service = create_memory_service(uri)
    asyncio.run(service.add_session_to_memory(make_session(ALLERGY)))
    assert asyncio.run(recall(service, "penicillin")) == [ALLERGY]
    asyncio.run(service.close())


async def test_a_server_needs_an_explicit_key_and_any_store_refuses_another(uri, monkeypatch):
    async with serving(uri) as service:
        await service.add_session_to_memory(make_session(ALLERGY))
    monkeypatch.delenv("ADK_MEMORY_KEY")
    with pytest.raises(ConfigurationError, match="ADK_MEMORY_KEY") as refusal:
        async with serving(uri) as service:
            await recall(service, "penicillin")
    assert ("another key" in str(refusal.value)) == (not is_shared(uri))


async def test_the_profile_and_filters(uri):
    user = {"app_name": "app", "user_id": "u"}
    async with serving(uri) as service:
        for author, text, desk in [("user", ALLERGY, "ward"), ("billing", "The penicillin costs 12.", "invoices")]:
            events = [make_event(text, author=author)]
            await service.add_events_to_memory(**user, events=events, custom_metadata={"desk": desk})
        for filter in [MemorySearchFilter(author="billing"), MemorySearchFilter(custom={"desk": "invoices"})]:
            response = await service.search_memory(**user, query="penicillin", filter=filter)
            assert [memory.author for memory in response.memories] == ["billing"]

        [entry] = await service.profile(**user)
        assert entry.content == ALLERGY
        await service.delete_memory(**user, memory_id=entry.id)
        assert await service.profile(**user) == []


async def test_a_correction_a_topic_and_a_rotation(uri):
    user, old, new = {"app_name": "app", "user_id": "u"}, "old-key-" * 4, "new-key-" * 4
    sessions = [make_session(SISTER, id="a"), make_session("My divorce is going to court.", id="b")]
    sessions.append(make_session(make_event(ALLERGY, id="allergy"), id="c"))
    async with serving(uri, key=old, privacy="reversible") as service:
        for session in sessions:
            await service.add_session_to_memory(session)
        await service.update_memory(**user, memory_id="allergy", text="I am allergic to latex.")
        assert len(await service.forget_topic(**user, topic="my divorce")) == 1
    async with serving(uri, key=[new, old]) as service:
        assert await service.rotate_key() == 2
    async with serving(uri, key=new) as service:
        for session in sessions:
            await service.add_session_to_memory(session)
        assert (await recall(service, "Marla Okonkwo"))[0] == SISTER
        assert "I am allergic to latex." in [entry.content for entry in await service.profile(**user)]
    stored = await everything_in(uri)
    assert [word for word in ["divorc", "penicillin", "okonkwo", "latex"] if word in stored] == ["latex"]
