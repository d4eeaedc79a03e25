"""Vertex AI's sessions on loopback. Like the service, it knows users and nothing of apps."""

import json
import uuid
from urllib.parse import parse_qs, urlparse

import agentplatform
from google.adk.sessions import VertexAiSessionService
from google.genai import types
from google.oauth2.credentials import Credentials

from tests.support.loopback import LoopbackServer, Reply

ENGINE = "projects/p/locations/us-central1/reasoningEngines/42"


class VertexSessions(LoopbackServer):
    def __init__(self):
        super().__init__()
        self.sessions, self.events = {}, {}

    def service(self):
        """With these options, the real client looks for no default credentials."""
        options = {"credentials": Credentials(token="fake"), "http_options": types.HttpOptions(base_url=self.url)}

        class OnLoopback(VertexAiSessionService):
            def _build_api_client(self):
                return agentplatform.Client(project="p", location="us-central1", **options).aio

        return OnLoopback("p", "us-central1", "42")

    def answer(self, request):
        url, body = urlparse(request.path), request.body
        query, (id, _, action) = (
            parse_qs(url.query),
            url.path.partition("/sessions")[2][1:].replace(":", "/").partition("/"),
        )
        if not id and request.method == "GET":
            user = json.loads(query["filter"][0].partition("=")[2])
            return Reply({"sessions": [each for each in self.sessions.values() if each["userId"] == user]})
        if not id:
            id = body.get("sessionId") or query.get("sessionId", [uuid.uuid4().hex])[0]
            about = {"name": f"{ENGINE}/sessions/{id}", "updateTime": "2030-01-31T09:30:00Z", "sessionState": {}}
            self.sessions[id], self.events[id] = {**about, **body}, []
            return Reply({"name": f"{about['name']}/operations/1", "done": True, "response": self.sessions[id]})
        if id not in self.sessions:
            return Reply({"error": {"code": 404, "message": "no such session"}}, 404)
        if action == "appendEvent":
            self.events[id].append({**body, "name": f"{ENGINE}/sessions/{id}/events/{len(self.events[id])}"})
            actions = body.get("actions", {})
            self.sessions[id]["sessionState"].update(actions.get("stateDelta") or actions.get("state_delta") or {})
            return Reply()
        if request.method == "DELETE":
            del self.sessions[id], self.events[id]
            return Reply({"name": f"{ENGINE}/operations/1", "done": True})
        return Reply({"sessionEvents": self.events[id]} if action == "events" else self.sessions[id])
