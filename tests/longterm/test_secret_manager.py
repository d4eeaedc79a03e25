"""The manual's recipe for keys in Google Secret Manager, through the real SDK."""

import base64
import re
from functools import partial
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
from google.auth.credentials import AnonymousCredentials
from google.cloud import secretmanager
from google.cloud.secretmanager_v1.services.secret_manager_service.transports import SecretManagerServiceRestTransport

from adk_memory.errors import ConfigurationError
from tests.support.adk import make_session, recall
from tests.support.loopback import LoopbackServer, Reply

SISTER = "My sister Marla Okonkwo has asthma."


class SecretManager(LoopbackServer):
    def __init__(self):
        super().__init__()
        self.enabled = {1: "first-key-" * 4 + "\n"}

    def answer(self, request):
        url = urlsplit(request.path)
        if version := re.search(r"/(\d+):access$", url.path):
            return Reply({"payload": {"data": base64.b64encode(self.enabled[int(version[1])].encode()).decode()}})
        assert parse_qs(url.query)["filter"] == ["state:ENABLED"]
        names = [f"{url.path.removeprefix('/v1/')}/{number}" for number in sorted(self.enabled, reverse=True)]
        return Reply({"versions": [{"name": name, "state": "ENABLED"} for name in names]})


@pytest.fixture
def server(monkeypatch):
    with SecretManager() as server:
        transport = SecretManagerServiceRestTransport(host=server.url, credentials=AnonymousCredentials())
        client = partial(secretmanager.SecretManagerServiceClient, transport=transport)
        monkeypatch.setattr(secretmanager, "SecretManagerServiceClient", client)
        yield server


@pytest.fixture
def recipe(server):
    manual = "".join(page.read_text() for page in (Path(__file__).parents[2] / "docs").rglob("*.md"))
    [example] = [each for each in re.findall(r"```python\n(.*?)```", manual, re.DOTALL) if "secretmanager" in each]
    exec(example, names := {})
    return names["keys_from_secret_manager"]


async def test_a_new_version_of_the_secret_takes_the_old_ones_place(open_service, server, recipe):
    await open_service(key=recipe, privacy="reversible").add_session_to_memory(make_session(SISTER))
    server.enabled[2] = "second-key-" * 4
    assert await open_service(key=recipe).rotate_key() == 1
    del server.enabled[1]
    assert await recall(open_service(key=recipe), "asthma") == [SISTER]


def test_no_other_key_stands_in_for_one_that_cannot_be_fetched(open_service, server, recipe):
    server.script.append(Reply({"error": {"code": 403, "message": "Permission denied"}}, 403))
    with pytest.raises(ConfigurationError, match="Forbidden"):
        open_service(key=recipe)
    server.enabled.clear()
    with pytest.raises(ConfigurationError, match="gives no key"):
        open_service(key=recipe)
