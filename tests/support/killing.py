"""Kills a job at one step after another, each time in a fresh copy of the data.

ADK takes seconds to import, so one process does that and forks. A step is a file's removal or a SQL statement.
"""

import asyncio
import importlib
import itertools
import os
import pkgutil
import shutil
import signal
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

WRITES = ("DELETE", "INSERT", "UPDATE", "COMMIT", "VACUUM", "PRAGMA wal_checkpoint")


async def killed_at_each_step(job, data, copies):
    """`job` is an async function of a folder. Gives the steps at which it died; `copies` holds what it left."""
    command = [sys.executable, "-m", __name__, f"{job.__module__}:{job.__name__}", data, copies]
    killer = await asyncio.create_subprocess_exec(
        *command, stdout=asyncio.subprocess.PIPE, cwd=Path(__file__).parents[2]
    )
    steps = set((await killer.communicate())[0].decode().splitlines())
    assert killer.returncode == 0
    return steps


def is_sound(database):
    with closing(sqlite3.connect(database)) as db:
        return db.execute("PRAGMA integrity_check").fetchone() == ("ok",)


def die_at(fatal):
    steps, last, connect = itertools.count(), [None], sqlite3.connect

    def step(what):
        if what != last[0] and next(steps) == fatal:
            os.write(1, f"{what}\n".encode())
            os.kill(os.getpid(), signal.SIGKILL)
        last[0] = what

    def traced(*args, **options):
        db = connect(*args, **options)
        db.set_trace_callback(lambda sql: sql.startswith(WRITES) and step(" ".join(sql.split()[:3])))
        return db

    sqlite3.connect = traced
    sys.addaudithook(lambda event, _: event in ("os.remove", "os.rmdir") and step(event))


def main(job, data, copies):
    job = pkgutil.resolve_name(job)
    importlib.import_module("adk_memory.longterm.service")
    for fatal in itertools.count():
        folder = Path(shutil.copytree(data, f"{copies}/{fatal}"))
        if not (child := os.fork()):
            die_at(fatal)
            asyncio.run(job(folder))
            os._exit(0)
        if (code := os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])) != -signal.SIGKILL:
            sys.exit(code)


if __name__ == "__main__":
    main(*sys.argv[1:])
