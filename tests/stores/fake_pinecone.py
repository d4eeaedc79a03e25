"""A stand-in for one Pinecone index and its control plane. It enforces the documented limits, and it lags."""

import json
import operator
import time
from collections import defaultdict, deque

import numpy as np

from tests.stores.loopback import JsonServer, Refusal, require

KEY = "pcsk_made_up_for_tests"


class Namespace:
    def __init__(self):
        self.records = {}
        self.pending = deque()
        self.written = self.indexed = 0

    def catch_up(self, lag):
        while self.pending and self.pending[0][0] + lag <= time.monotonic():
            self.pending.popleft()[1]()
            self.indexed += 1

    def matching(self, filter):
        return [record for record in self.records.values() if passes(record["metadata"], filter or {})]


class FakePinecone(JsonServer):
    def __init__(self, *, dimension=None, metric="cosine", lag=0.015):
        super().__init__()
        self.dimension, self.metric, self.lag = dimension, metric, lag
        self.created_with = None
        self.namespaces = defaultdict(Namespace)

    def answer(self, request):
        require(request.headers.get("Api-Key") == KEY, f"Invalid API key {request.headers.get('Api-Key')}", 401)
        require(len(request.path) <= 8192, "URI too long", 414)
        if request.route.startswith("/indexes"):
            return self.control(request)
        require(self.dimension, "No such index", 404)
        if request.route == "/describe_index_stats":
            return {"dimension": self.dimension, "metric": self.metric}
        namespace = self.namespaces[request.body.get("namespace") or request.parameters["namespace"][0]]
        namespace.catch_up(self.lag)
        reply = getattr(self, request.route.rpartition("/")[2])(request, namespace)
        require(len(json.dumps(reply)) <= 4_000_000, "The result is over 4 MB")
        return reply

    def control(self, request):
        if request.command == "POST":
            require(not self.dimension, "The index exists", 409)
            self.created_with = request.body
            field = request.body["schema"]["fields"]["_values"]
            self.dimension, self.metric = field["dimension"], field["metric"]
        require(self.dimension, "No such index", 404)
        return {
            "name": "memories",
            "host": f"http://{self.address}",
            "status": {"ready": True, "state": "Ready"},
            "schema": {
                "fields": {"_values": {"type": "dense_vector", "dimension": self.dimension, "metric": "cosine"}}
            },
            "deployment": {"deployment_type": "managed", "cloud": "aws", "region": "us-east-1"},
            "deletion_protection": "disabled",
        }

    def log(self, request, namespace, change):
        namespace.pending.append((time.monotonic(), change))
        namespace.written += 1
        request.reply_headers["x-pinecone-request-lsn"] = namespace.written

    def upsert(self, request, namespace):
        vectors = request.body["vectors"]
        require(0 < len(vectors) <= 1000 and request.size <= 2_000_000, "An upsert takes 1,000 records or 2 MB")
        for vector in vectors:
            require(vector["id"].isascii() and 0 < len(vector["id"]) <= 512, "An id is up to 512 ASCII characters")
            require(len(vector["values"]) == self.dimension and any(vector["values"]), "Wrong dimension, or all zeros")
            vector["metadata"] = stored(vector.get("metadata", {}))
        self.log(request, namespace, lambda: namespace.records.update({vector["id"]: vector for vector in vectors}))
        return {"upsertedCount": len(vectors)}

    def update(self, request, namespace):
        fields, filter = stored(request.body["setMetadata"]), request.body["filter"]

        def change():
            for record in namespace.matching(filter):
                record["metadata"].update(fields)

        self.log(request, namespace, change)
        return {}

    def delete(self, request, namespace):
        require(namespace.written, "Namespace not found", 404)
        require(len(request.body.get("ids", [])) <= 1000, "A delete takes 1,000 ids")
        # The harshest reading of the docs: a filter sees only what was indexed when the request came.
        ids = request.body.get("ids") or [record["id"] for record in namespace.matching(request.body["filter"])]
        self.log(request, namespace, lambda: [namespace.records.pop(id, None) for id in ids])
        return {}

    def fetch(self, request, namespace):
        ids = request.parameters["ids"]
        require(len(ids) <= 1000, "A fetch takes 1,000 ids")
        return {"vectors": {id: namespace.records[id] for id in ids if id in namespace.records}}

    def fetch_by_metadata(self, request, namespace):
        after, limit = request.body.get("paginationToken", ""), request.body.get("limit", 100)
        ids = sorted(record["id"] for record in namespace.matching(request.body["filter"]) if record["id"] > after)
        more = {"pagination": {"next": ids[limit - 1]}} if len(ids) > limit else {}
        return {"vectors": {id: namespace.records[id] for id in ids[:limit]}, **more}

    def query(self, request, namespace):
        body = request.body
        require(len(body["vector"]) == self.dimension and 0 < body["topK"] <= 10_000, "Wrong dimension or top_k")
        request.reply_headers["x-pinecone-max-indexed-lsn"] = namespace.indexed
        records = namespace.matching(body.get("filter"))
        vectors = np.array([record["values"] for record in records]).reshape(-1, self.dimension)
        scores = vectors @ body["vector"] / np.linalg.norm(vectors, axis=1) / np.linalg.norm(body["vector"])
        shown = ["id", *["metadata"] * body["includeMetadata"], *["values"] * body["includeValues"]]
        best = np.argsort(-scores)[: body["topK"]]
        return {"matches": [{"score": scores[n], **{name: records[n][name] for name in shown}} for n in best]}


def stored(metadata):
    size = len(json.dumps(metadata, ensure_ascii=False, separators=(",", ":")).encode())
    require(size <= 40_960, "Metadata is over 40 KB")
    for name, value in metadata.items():
        is_strings = isinstance(value, list) and all(isinstance(item, str) for item in value)
        require(is_strings or isinstance(value, str | int | float), f"Metadata is flat and has no nulls: {value}")
        require(not name.startswith("$"), "A field's name cannot start with $")
    return {name: float(value) if type(value) is int else value for name, value in metadata.items()}


def passes(metadata, filter):
    return all(
        all(passes(metadata, part) for part in test) if name == "$and" else holds(metadata.get(name), test)
        for name, test in filter.items()
    )


def holds(value, test):
    values = value if isinstance(value, list) else [value]
    match list(test.items()):
        case [("$eq", str() | float() as wanted)]:
            return wanted in values
        case [("$in", list() as wanted)] if 0 < len(wanted) <= 10_000:
            return any(each in wanted for each in values)
        case [("$exists", bool() as wanted)]:
            return (value is not None) == wanted
        case [("$gte" | "$lt" as name, float() | int() as bound)]:
            return isinstance(value, float) and {"$gte": operator.ge, "$lt": operator.lt}[name](value, bound)
    raise Refusal(400, f"Unsupported filter {test}")
