"""The limits and habits of the hosted services, as far as their documentation tells them."""

import json

import pytest
from pinecone import AsyncIndex
from qdrant_client import QdrantClient, models

from adk_memory.errors import ConfigurationError, InvalidInputError, StoreError
from adk_memory.stores import chroma
from adk_memory.stores.uri import open_store
from adk_memory.testing.contract.base import EAST, FILTERS, NOON, crowd, ids, ranked, record, records_to_filter
from tests.stores.fake_pinecone import KEY, FakePinecone
from tests.stores.loopback import JsonServer, require

pytestmark = pytest.mark.filterwarnings("ignore:Api key is used with an insecure connection")


async def test_the_pinecone_fake_lags_and_a_write_that_never_shows_is_an_error():
    with FakePinecone(dimension=2, lag=3600) as fake:
        async with AsyncIndex(host=f"http://{fake.address}", api_key=KEY) as index:
            await index.upsert(vectors=[("a", [1.0, 0.0])], namespace="raw")
            assert (await index.fetch(ids=["a"], namespace="raw")).vectors == {}
        store = open_store(f"pinecone://:{KEY}@{fake.address}?timeout=0.5")
        for write in [store.upsert([record("a")]), store.delete(["a"])]:
            with pytest.raises(StoreError, match="in time"):
                await write
        await store.close()


async def test_pinecone_creates_a_named_index_where_told(pinecone, monkeypatch):
    monkeypatch.setenv("PINECONE_CONTROLLER_HOST", f"http://{pinecone.address}")
    monkeypatch.setenv("PINECONE_API_KEY", KEY)
    store = open_store("pinecone://memories?cloud=gcp&region=europe-west4")
    await store.upsert([record("a", [1, 2, 3])])
    assert (pinecone.created_with["name"], pinecone.dimension, pinecone.metric) == ("memories", 3, "cosine")
    assert pinecone.created_with["deployment"].items() >= {"cloud": "gcp", "region": "europe-west4"}.items()
    await store.close()


async def test_pinecone_refuses_what_it_cannot_hold_or_rank():
    with FakePinecone(dimension=2, metric="euclidean") as fake:
        store = open_store(f"pinecone://:{KEY}@{fake.address}")
        with pytest.raises(ConfigurationError, match="cosine"):
            await store.get(["a"])
        fake.metric = "cosine"
        await store.clear("ann")
        with pytest.raises(InvalidInputError, match="limit is 40000"):
            await store.upsert([record("a"), record("b", text="é" * 20_000)])
        await store.upsert([record("c", text="é" * 19_500)])
        assert ids(await store.get(["a", "b", "c"])) == ["c"]
        await store.close()


async def test_chroma_keeps_to_the_quotas_of_its_cloud(new_uri, monkeypatch):
    from chromadb import Collection

    real_query = Collection.query

    def query(self, *arguments, n_results, where):
        assert n_results <= 300
        assert sum(json.dumps(where).count(f'"{field}"') for field in ["scope", "kind", "terms"]) <= 8
        return real_query(self, *arguments, n_results=n_results, where=where)

    monkeypatch.setattr(Collection, "query", query)
    monkeypatch.setattr(chroma, "_CLOUD_HOST", "")  # Any server now counts as the cloud.
    store = open_store(new_uri("chroma"))
    holders = [record(f"h{n:02}", [1, n], terms=[f"t{n}", f"t{n + 1}"]) for n in range(20)]
    await store.upsert([*holders, *crowd(400, "ann")])
    hits = await store.query_terms(EAST, [f"t{n}" for n in range(21)], namespace="ann", limit=400)
    assert ranked(hits) == ids(holders)
    assert len([each async for each in store.scan("ann")]) == 420
    with pytest.raises(InvalidInputError, match="16384 bytes"):
        await store.upsert([record("large", text="x" * 17_000)])
    await store.close()


class QdrantOverHttp(JsonServer):
    """Qdrant's REST routes over its local mode. Like Qdrant Cloud, it refuses to filter on a field without an index."""

    def __init__(self):
        super().__init__()
        self.local = QdrantClient(":memory:")
        self.indexes = {}

    def answer(self, request):
        require(request.headers["api-key"] == "secret", "Unauthorized", 401)
        _, _, name, *route = request.route.split("/")
        body = request.body
        filter = models.Filter(**body.get("filter", {}))
        for condition in filter.must or []:
            require(not hasattr(condition, "key") or condition.key in self.indexes, "Index required")
        result = self.result(f"{request.command} {'/'.join(route)}", name, body, filter)
        return {"result": json.loads(json.dumps(result, default=lambda model: model.model_dump(mode="json")))}

    def result(self, route, name, body, filter):
        local, shown = self.local, {"with_payload": body.get("with_payload"), "with_vectors": body.get("with_vector")}
        match route:
            case "GET exists":
                return {"exists": local.collection_exists(name)}
            case "GET ":
                schema = {field: {"data_type": "keyword", "points": 0} for field in self.indexes}
                return local.get_collection(name).model_dump(mode="json") | {"payload_schema": schema}
            case "PUT ":
                return local.create_collection(name, models.VectorParams(**body["vectors"]))
            case "PUT index":
                self.indexes[body["field_name"]] = body["field_schema"]
                return {"status": "completed"}
            case "PUT points":
                return local.upsert(name, [models.PointStruct(**point) for point in body["points"]])
            case "POST points":
                return local.retrieve(name, body["ids"], **shown)
            case "POST points/query":
                return local.query_points(name, body["query"]["nearest"], query_filter=filter, limit=body["limit"])
            case "POST points/scroll":
                return {"points": local.scroll(name, filter, limit=body["limit"], **shown)[0]}
            case "POST points/payload":
                return local.set_payload(name, body["payload"], filter)
            case "POST points/delete":
                return local.delete(name, body.get("points") or filter)


async def test_qdrant_as_a_server_indexes_every_field_it_filters_on():
    with QdrantOverHttp() as server:
        store = open_store(f"qdrant://:secret@{server.address}")
        await store.upsert(records_to_filter())
        assert server.indexes["scope"] == {"type": "keyword", "is_tenant": True}
        for filter, expected in FILTERS:
            hits = await store.query_terms(EAST, ["tea"], namespace="ann", limit=9, filter=filter)
            assert ranked(hits) == list(expected)
        await store.touch(["a", "absent"], NOON)
        await store.delete(["b", "c", "d"])
        await store.clear("bob")
        assert {each.id: each.retrieved_at async for each in store.scan()} == {"a": NOON, "e": None}
        assert ids(await store.get(["a", "b"])) == ["a"]
        await store.close()
