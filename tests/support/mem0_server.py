"""mem0's hosted API on loopback, for its real client to call. The routes are those of the client's source.

As its docs say, it drops a text that the user already has, and merges a text into a fuller one, which hides it.
"""

import json
import re
import uuid
from datetime import UTC, datetime
from itertools import product

from tests.stores.loopback import JsonServer, Refusal, Request, require

API_KEY = "m0-made-up-key"
MEM0_USER = "clinic-agent"


class Mem0Request(Request):
    do_DELETE = Request.serve


class Mem0Server(JsonServer):
    """Searches by shared words. `wire` is all that it was sent, and `rows` all that it holds."""

    def __init__(self):
        super().__init__()
        self.RequestHandlerClass = Mem0Request
        self.rows = {}
        self.requests = []
        self.refuse = lambda request: None
        """Gives the HTTP status with which a request fails."""
        self.add_status = "SUCCEEDED"
        """With PENDING, a memory shows only at the second listing after it."""
        self.ignores_filters = False
        self._queue = []

    @property
    def environment(self):
        return {"MEM0_API_KEY": API_KEY, "MEM0_USER_ID": MEM0_USER, "MEM0_BASE_URL": f"http://{self.address}"}

    @property
    def wire(self):
        return repr(self.requests)

    @property
    def texts(self):
        return sorted(row["memory"].rpartition(" #")[0] for row in self.rows.values() if "adk_entry" in row["metadata"])

    def answer(self, request):
        self.requests.append((request.command, request.path, request.body))
        require(request.headers["Authorization"] == f"Token {API_KEY}", "Invalid API key.", 401)
        if status := self.refuse(request):
            raise Refusal(status, f"Cannot process {request.body}")
        match request.command, *request.route.strip("/").split("/"):
            case "GET", "v1", "ping":
                return {"status": "ok", "org_id": "org", "project_id": "project", "user_email": "ops@example.com"}
            case "POST", "v3", "memories", "add":
                return self._add(request.body)
            case "POST", "v3", "memories", "search":
                return self._search(request.body)
            case "POST", "v3", "memories":
                return self._page(request.body, *(int(request.parameters[name][0]) for name in ("page", "page_size")))
            case "DELETE", "v1", "memories", id:
                require(self.rows.pop(id, None), "Memory not found.", 404)
                return {"message": "Memory deleted successfully!"}
        raise Refusal(404, "No such route.")

    def _add(self, body):
        require(body.get("infer") is False, "This stand-in has no model to infer with.")
        require(body.get("user_id"), "One of user_id, agent_id, app_id and run_id is required.")
        require(len(json.dumps(body.get("metadata"))) <= 2000, "Metadata is limited to 2000 characters.")
        own = [row for row in self.rows.values() if row["user_id"] == body["user_id"]]
        rows = [
            {
                "id": str(uuid.uuid4()),
                "memory": message["content"],
                "user_id": body["user_id"],
                "metadata": body.get("metadata"),
                "created_at": datetime.now(UTC).isoformat(),
            }
            for message in body["messages"]
            if message["role"] == "user" and message["content"] not in [each["memory"] for each in own]
        ]
        for old, new in product(own, rows):
            old["merged"] = old.get("merged") or set() < _words(old["memory"]) <= _words(new["memory"])
        answer = {"status": self.add_status, "event_id": str(uuid.uuid4())}
        if self.add_status == "PENDING":
            self._queue += [[], rows]
        elif self.add_status == "SUCCEEDED":
            self.rows.update({row["id"]: row for row in rows})
            answer["results"] = [{"id": row["id"], "event": "ADD", "data": {"memory": row["memory"]}} for row in rows]
        return answer

    def _search(self, body):
        asked = _words(body["query"])
        scored = [{**row, "score": len(asked & _words(row["memory"])) / 100} for row in self._passing(body)]
        ranked = sorted((row for row in scored if row["score"]), key=lambda row: -row["score"])
        return {"results": ranked[: body.get("top_k", 10)]}

    def _page(self, body, page, size):
        if self._queue:
            self.rows.update({row["id"]: row for row in self._queue.pop(0)})
        rows = self._passing(body)
        more = f"/v3/memories/?page={page + 1}" if page * size < len(rows) else None
        return {"count": len(rows), "next": more, "previous": None, "results": rows[(page - 1) * size : page * size]}

    def _passing(self, body):
        shown = [row for row in self.rows.values() if body.get("include_merged") or not row.get("merged")]
        return [row for row in shown if self.ignores_filters or _passes(row, body["filters"])]


def _passes(row, condition):
    match condition:
        case {"AND": conditions}:
            return all(_passes(row, each) for each in conditions)
        case {"OR": conditions}:
            return any(_passes(row, each) for each in conditions)
        case {"created_at": {"gte": date}}:
            return "created_at" in row and datetime.fromisoformat(row["created_at"]) >= datetime.fromisoformat(date)
        case {"user_id": user}:
            return user in ("*", row["user_id"])
        case {"metadata": wanted}:
            return wanted.items() <= (row["metadata"] or {}).items()
    raise Refusal(400, "Unknown filter.")


def _words(text):
    return set(re.findall(r"(?<![#\w])\w{4,}", text.lower()))
