"""As much of Cloud Storage's JSON API as ADK's artifact service takes, on loopback."""

import json
import re
from urllib.parse import parse_qs, unquote, urlparse

from google.adk.artifacts import GcsArtifactService
from google.auth.credentials import AnonymousCredentials

from tests.support.loopback import LoopbackServer, Reply


class Bucket(LoopbackServer):
    """Each object that it starts with holds its own name."""

    def __init__(self, *names):
        super().__init__()
        self.objects = {name: ({"contentType": "text/plain"}, name.encode()) for name in names}

    def service(self):
        options = {"project": "p", "credentials": AnonymousCredentials(), "client_options": {"api_endpoint": self.url}}
        return GcsArtifactService("b", **options)

    def answer(self, request):
        url = urlparse(request.path)
        query, name = parse_qs(url.query), unquote(url.path.partition("/o/")[2])
        if request.method == "POST":
            upload = rb".*?\r\n\r\n(.*?)\r\n--=+\d+==\r\ncontent-type: (.*?)\r\n\r\n(.*)\r\n--=+\d+==--"
            about, kind, data = re.fullmatch(upload, request.body, re.DOTALL).groups()
            about = {**json.loads(about), "contentType": kind.decode()}
            self.objects[name := about["name"]] = about, data
        elif url.path.endswith("/o"):
            return Reply({"items": [self._about(each) for each in self.objects if each.startswith(query["prefix"][0])]})
        if name not in self.objects:
            return Reply({"error": {"code": 404}}, 404)
        reply = Reply(self.objects[name][1] if "alt" in query else self._about(name))
        if request.method == "DELETE":
            del self.objects[name]
        return reply

    def _about(self, name):
        return {**self.objects[name][0], "name": name, "timeCreated": "2030-01-31T09:30:00.000Z"}
