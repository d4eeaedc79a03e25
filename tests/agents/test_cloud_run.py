"""`adk deploy cloud_run` as docs/google-cloud.md has it, with a `gcloud` that keeps what it would upload."""

import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

from tests.support.gemini_server import gemini_server
from tests.support.servers import adk_server, say_over_http
from tests.support.vectors import INTAKE, PLANTED, on_disk

PROJECT = Path(__file__).parents[2]
GCLOUD = """#!/bin/sh
while [ "$1" != --source ]; do shift; done
cp -R "$2" "$UPLOADED"
"""


def test_what_is_uploaded_remembers_and_stores_no_identifier(tmp_path, monkeypatch):
    (gcloud := tmp_path / "gcloud").write_text(GCLOUD)
    gcloud.chmod(0o700)
    page = (PROJECT / "docs/google-cloud.md").read_text()
    recipe = re.search(r"^adk (deploy cloud_run.*?[^\\])$", page, re.M | re.S)[1]
    recipe = recipe.replace("\\\n", "").replace("$SESSIONS", "sqlite:///data/sessions.db")
    app = tmp_path / "app"
    settings = {**os.environ, "PATH": f"{tmp_path}:{os.environ['PATH']}", "UPLOADED": str(app)}
    subprocess.run(
        [sys.executable, "-m", "google.adk.cli", *shlex.split(recipe)], cwd=PROJECT, env=settings, check=True
    )

    (app / "data").mkdir()
    dockerfile = (app / "Dockerfile").read_text()
    assert "/app/agents/assistant/requirements.txt" in dockerfile
    assert re.search(r'ENV PYTHONPATH="?/app\b', dockerfile)
    command = json.loads(re.search(r"^CMD (.*)", dockerfile, re.M)[1])
    arguments = [each.replace("/app/", f"{app}/") for each in command[command.index("api_server") :]]
    with gemini_server(lambda body: "Yes." if "penicillin" in json.dumps(body) else "No.") as model:
        for name, value in {
            **model,
            "PYTHONPATH": f"{app}:{PROJECT}",
            "ADK_MEMORY_URI": "sqlite:///data/memory.db",
        }.items():
            monkeypatch.setenv(name, value)
        with adk_server(arguments, app) as client:
            say_over_http(client, "assistant", "first", INTAKE)
            assert "Yes." in say_over_http(client, "assistant", "second", "What am I allergic to?")
    assert (app / "data/sessions.db").exists()
    assert on_disk(app / "data", [*PLANTED, "penicillin"]) == ["penicillin"]
