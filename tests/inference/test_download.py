"""The real hub client in new processes, against a hub on loopback."""

import hashlib
import os
import re
import subprocess
import sys

import pytest

from adk_memory.inference.hub import REVISIONS
from tests.support.checkpoints import write_checkpoint
from tests.support.loopback import LoopbackServer, Reply

WEIGHTS = "model.safetensors"
PROGRAM = "from adk_memory.inference import load_encoder; print(load_encoder('owner/tiny').embed(['tea']).shape)"


class Hub(LoopbackServer):
    def __init__(self, folder):
        super().__init__()
        self.folder = folder
        self.weights_reply = None

    def answer(self, request):
        path = self.folder / request.path.partition("/resolve/")[2].partition("/")[2]
        if not path.is_file():
            return Reply(status=404)
        if self.weights_reply and path.name == WEIGHTS and request.method == "GET":
            return self.weights_reply
        body = path.read_bytes()
        return Reply(body, headers={"ETag": f'"{hashlib.sha256(body).hexdigest()}"', "X-Repo-Commit": "c" * 40})

    def downloads(self):
        return sum(request.method == "GET" and request.path.endswith(WEIGHTS) for request in self.requests)


@pytest.fixture
def hub(tmp_path, monkeypatch):
    with Hub(write_checkpoint(tmp_path / "hub")) as hub:
        for name in [name for name in os.environ if name.startswith("HF_")]:
            monkeypatch.delenv(name)
        monkeypatch.setenv("HF_ENDPOINT", hub.url)
        monkeypatch.setenv("HF_HOME", str(tmp_path / "home"))
        monkeypatch.setenv("ADK_MEMORY_MODELS", str(tmp_path / "converted"))
        yield hub


def start():
    return subprocess.Popen([sys.executable, "-c", PROGRAM], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def test_two_first_starts_download_once_and_later_ones_ask_nothing(hub):
    outputs = [process.communicate() for process in [start(), start()]]
    assert [out for out, _ in outputs] == ["(1, 32)\n"] * 2
    assert sum("downloading owner/tiny" in err for _, err in outputs) == hub.downloads() == 1
    hub.requests.clear()
    assert start().communicate() == ("(1, 32)\n", "")
    assert hub.requests == []


def test_failed_killed_and_damaged_downloads_leave_no_broken_cache(hub):
    hub.weights_reply = Reply(status=400)
    assert "ModelError: Downloading the model owner/tiny" in start().communicate()[1]

    hub.weights_reply = Reply(delay=60)
    with start() as process:
        assert any("downloading" in line for line in process.stderr)
        process.kill()

    hub.weights_reply = Reply(bytes((hub.folder / WEIGHTS).stat().st_size))
    assert "checksum" in start().communicate()[1]

    hub.weights_reply = None
    assert start().communicate()[0] == "(1, 32)\n"


def test_an_unsupported_model_is_refused_before_its_weights_are_fetched(hub):
    write_checkpoint(hub.folder, model_type="roberta")
    assert "its architecture is 'roberta'" in start().communicate()[1]
    assert hub.downloads() == 0


def test_an_unknown_name_is_said_to_be_unknown(hub):
    (hub.folder / "config.json").unlink()
    assert "neither a folder nor a model" in start().communicate()[1]


def test_offline_mode_is_obeyed(hub, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    assert "not on this machine" in start().communicate()[1]
    assert hub.requests == []


@pytest.mark.parametrize("name", list(REVISIONS))
def test_a_default_model_is_fetched_at_its_pinned_revision(hub, name):
    subprocess.run([sys.executable, "-c", PROGRAM.replace("owner/tiny", name)], check=True, capture_output=True)
    assert set(re.findall(r"/resolve/(\w+)", hub.wire)) == {REVISIONS[name]}
