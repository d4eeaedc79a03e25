"""After warm-up, the default set-up opens no connection and looks up no host."""

import os
import subprocess
import sys
from pathlib import Path

from adk_memory.cli import main

DEFAULT_USE = """
import asyncio, socket, sys

attempts = []

def refuse(event, arguments):
    if event in ("socket.connect", "socket.sendto", "socket.getaddrinfo", "socket.gethostbyname"):
        attempts.append(event)
        raise OSError("no network")

sys.addaudithook(refuse)

from google.adk import Agent
from adk_memory import MemoryPlugin, create_memory_service
from adk_memory.testing import ScriptedModel
from tests.support.adk import make_runner, say

async def main():
    model, memory = ScriptedModel(), create_memory_service()
    runner = make_runner(Agent(name="nurse", model=model), memory=memory, plugins=[MemoryPlugin()])
    await say(runner, "I'm Marla Okonkwo, marla@example.org, see https://example.org/me. I am allergic to penicillin.")
    await say(runner, "Which antibiotics should I avoid?", session="later")
    await memory.close()
    assert "penicillin" in model.last_prompt

asyncio.run(main())
assert attempts == [], attempts
try:
    socket.create_connection(("127.0.0.1", 9))
except OSError:
    assert attempts, "the hook sees nothing"
"""


def test_the_default_set_up_needs_no_network(tmp_path):
    assert main(["warmup"]) == 0
    environment = {name: value for name, value in os.environ.items() if name != "ADK_MEMORY_KEY"}
    environment |= {"PYTHONPATH": str(Path(__file__).parents[2]), "XDG_CONFIG_HOME": str(tmp_path / "config")}
    run = subprocess.run([sys.executable, "-c", DEFAULT_USE], cwd=tmp_path, env=environment, capture_output=True)
    assert run.returncode == 0, run.stderr.decode()
    assert (tmp_path / ".adk" / "adk_memory.db").exists()
