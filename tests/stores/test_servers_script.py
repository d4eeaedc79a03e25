import os
import signal
import socket
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import pytest

SCRIPT = Path(__file__).parents[2] / "scripts" / "servers"
COMMAND = "import os, sys; print(os.environ.get('ADK_MEMORY_TEST_REDIS', ''), flush=True); sys.exit(int(input()))"


@pytest.mark.parametrize("ending", ["the command fails", "the script is terminated"])
def test_run_stops_its_servers_whatever_happens(ending, need_server):
    only_redis = {"ADK_MEMORY_TEST_PGVECTOR": "set", "ADK_MEMORY_TEST_CHROMA": "set", "ADK_MEMORY_TEST_REDIS": ""}
    command = [sys.executable, SCRIPT, "run", sys.executable, "-c", COMMAND]
    with subprocess.Popen(command, stdin=-1, stdout=-1, text=True, env=os.environ | only_redis) as script:
        uri = script.stdout.readline().strip() or need_server("No Redis: run scripts/servers install.")
        address = ("127.0.0.1", urlsplit(uri).port)
        socket.create_connection(address).close()
        if ending == "the command fails":
            print(3, file=script.stdin, flush=True)
            assert script.wait(30) == 3
        else:
            script.terminate()
            assert script.wait(30) == 128 + signal.SIGTERM
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(address)
