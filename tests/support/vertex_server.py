"""Memory Bank's REST API on loopback. It keeps each text as a fact, and retrieves a scope's oldest.

As Google's docs say, it pages by 100, limits writes, and unless told otherwise keeps revisions that outlive a memory.
"""

import re
import zlib
from fnmatch import fnmatch

from google.genai import types
from google.oauth2.credentials import Credentials

from adk_memory.backends.memory_bank.back_end import MemoryBankBackEnd
from adk_memory.longterm.memory import RedactingMemory
from adk_memory.longterm.service import MemoryService
from adk_memory.privacy.redaction import Redactor
from tests.support.loopback import LoopbackServer, Reply

ENGINE = "projects/p/locations/us-central1/reasoningEngines/42"
OPERATION = f"{ENGINE}/operations/1"
UPDATED = "2030-01-31T09:30:00Z"


def retrieved(facts, **more):
    memories = [
        {"memory": {"name": f"{ENGINE}/memories/{zlib.crc32(fact.encode())}", "fact": fact, "updateTime": UPDATED}}
        for fact in facts
    ]
    return Reply({"retrievedMemories": memories, **more})


class VertexServer(LoopbackServer):
    def __init__(self):
        super().__init__()
        self.facts = []
        self.revisions = []
        self.writes_left = 100
        """Of this minute's quota."""

    @property
    def client_options(self):
        """With these, the real client looks for no default credentials."""
        return {"credentials": Credentials(token="fake"), "http_options": types.HttpOptions(base_url=self.url)}

    def answer(self, request):
        body, done = request.body, Reply({"name": OPERATION, "done": True, "response": {}})
        if request.path.endswith("memories:retrieve"):
            own = [fact for scope, fact in self.facts if scope == body["scope"]]
            if "similaritySearchParams" in body:
                return retrieved(own[: body["similaritySearchParams"].get("top_k", 3)])
            asked = {name.replace("_", "").lower(): value for name, value in body["simpleRetrievalParams"].items()}
            start = int(asked.get("pagetoken", 0))
            end = start + min(asked.get("pagesize", 3), 100)
            return retrieved(own[start:end], **({"nextPageToken": str(end)} if end < len(own) else {}))
        if request.method != "GET":
            if self.writes_left <= 0:
                return Reply({"error": {"code": 429, "status": "RESOURCE_EXHAUSTED"}}, 429)
            self.writes_left -= 1
        if request.path.endswith("memories:generate"):
            events = body.get("directContentsSource", {}).get("events", [])
            direct = [each["fact"] for each in next(iter(body.get("directMemoriesSource", {}).values()), [])]
            if len(direct) > 5:
                return Reply({"error": {"code": 400, "message": "At most 5 direct memories."}}, 400)
            self._keep(body, [*direct, *(part["text"] for event in events for part in event["content"]["parts"])])
            return done
        if request.path.endswith("memories:purge") and body["force"]:
            wanted = dict(re.findall(r'scope\.(\w+)="(.*?)"', body["filter"]))
            self.facts = [(s, fact) for s, fact in self.facts if not all(fnmatch(s[k], v) for k, v in wanted.items())]
            return done
        if request.method == "DELETE":
            self.facts = [(s, f) for s, f in self.facts if not request.path.endswith(f"/{zlib.crc32(f.encode())}")]
            return done
        if request.path.endswith("/memories"):
            self._keep(body, [body["fact"]])
            return Reply({"name": OPERATION, "done": True, "response": {"name": f"{ENGINE}/memories/1"}})
        if request.path.endswith("/memories/1"):
            return Reply({"name": f"{ENGINE}/memories/1"})
        return done if request.path.endswith(OPERATION) else Reply({"error": {"code": 404, "message": "no"}}, 404)

    def _keep(self, body, facts):
        self.facts += [(body["scope"], fact) for fact in facts]
        self.revisions += [] if body.get("disableMemoryRevisions") else facts


def open_bank(server, *, engine=ENGINE, privacy=None, audit=None, **options):
    """What `agentengine://` gives, but with a client that calls the server."""
    back_end = MemoryBankBackEnd(engine, Redactor.from_settings(privacy), **server.client_options, **options)
    return MemoryService(RedactingMemory(back_end, audit))
