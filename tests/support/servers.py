"""A server in a process of its own."""

import socket
import subprocess
import sys
import time
from contextlib import contextmanager

import httpx


@contextmanager
def adk_server(arguments, folder):
    """Runs the `adk` command on a free loopback port, and yields a client for it."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "google.adk.cli", *arguments, "--host=127.0.0.1", f"--port={port}"]
    log = folder / "log"
    with log.open("w") as output, subprocess.Popen(command, cwd=folder, stderr=output) as server:
        try:
            deadline = time.monotonic() + 180
            while "Uvicorn running" not in log.read_text():
                assert server.poll() is None, log.read_text()
                assert time.monotonic() < deadline, log.read_text()
                time.sleep(0.2)
            with httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=300, trust_env=False) as client:
                yield client
        finally:
            server.kill()


def say_over_http(client, app, session, text):
    client.post(f"/apps/{app}/users/u/sessions", json={"session_id": session}).raise_for_status()
    message = {"role": "user", "parts": [{"text": text}]}
    turn = {"app_name": app, "user_id": "u", "session_id": session, "new_message": message}
    return client.post("/run", json=turn).raise_for_status().text
