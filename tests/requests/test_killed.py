"""An erasure is killed at one point after another, each time in a fresh copy of the data, and then run again."""

import asyncio
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

from adk_memory import erase_user, export_user
from tests.requests.places import ANA, ANAS, BEN, BENS, COUNTS, Export, counts, open_places, traces

# ADK takes seconds to import, so one process does that and forks. A step is a file's removal or a SQL statement.
ERASER = """
import asyncio, itertools, os, shutil, signal, sqlite3, sys
from adk_memory import erase_user
from tests.requests.places import ANA, open_places

WRITES = ("DELETE", "INSERT", "COMMIT", "VACUUM", "PRAGMA wal_checkpoint")

def erase(folder, fatal):
    places, steps, last, connect = open_places(folder), itertools.count(), [None], sqlite3.connect

    def step(what):
        if what != last[0] and next(steps) == fatal:
            print(what, flush=True)
            os.kill(os.getpid(), signal.SIGKILL)
        last[0] = what

    def traced(*args, **options):
        db = connect(*args, **options)
        db.set_trace_callback(lambda sql: sql.startswith(WRITES) and step(" ".join(sql.split()[:3])))
        return db

    sqlite3.connect = traced
    sys.addaudithook(lambda event, _: event in ("os.remove", "os.rmdir") and step(event))
    asyncio.run(erase_user(**ANA, **places))

for fatal in itertools.count():
    folder = shutil.copytree(sys.argv[1], f"{sys.argv[2]}/{fatal}")
    if not (child := os.fork()):
        erase(folder, fatal)
        os._exit(0)
    if (code := os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])) != -signal.SIGKILL:
        sys.exit(code)
"""


async def test_kill_9_at_any_point_and_a_second_run_leaves_nothing(places, tmp_path):
    await places["memory_service"].close()
    command = [sys.executable, "-c", ERASER, tmp_path / "held", tmp_path / "killed"]
    eraser = await asyncio.create_subprocess_exec(
        *command, stdout=asyncio.subprocess.PIPE, cwd=Path(__file__).parents[2]
    )
    killed_at = set((await eraser.communicate())[0].decode().splitlines())
    assert eraser.returncode == 0
    assert killed_at >= {
        "os.remove",
        "DELETE FROM sessions",
        "DELETE FROM user_states",
        "VACUUM",
        "DELETE FROM records",
    }

    for folder in (tmp_path / "killed").iterdir():
        again = open_places(folder)
        assert (await erase_user(**ANA, **again)).is_complete, folder.name
        assert traces(folder, ANAS) == [], folder.name
        assert counts(await export_user(tmp_path / "ben.zip", **BEN, **again)) == COUNTS
        assert Export(tmp_path / "ben.zip").holds(BENS) == BENS
        await again["memory_service"].close()
        for name in ("sessions.db", "memory.db"):
            with closing(sqlite3.connect(folder / name)) as db:
                assert db.execute("PRAGMA integrity_check").fetchone() == ("ok",)
