"""An erasure is killed at one point after another, each time in a fresh copy of the data, and then run again."""

from adk_memory import erase_user, export_user
from tests.requests.places import ANA, ANAS, BEN, BENS, COUNTS, Export, counts, open_places, traces
from tests.support.killing import is_sound, killed_at_each_step


async def erase(folder):
    await erase_user(**ANA, **open_places(folder))


async def test_kill_9_at_any_point_and_a_second_run_leaves_nothing(places, tmp_path):
    await places["memory_service"].close()
    killed_at = await killed_at_each_step(erase, tmp_path / "held", tmp_path / "killed")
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
        assert is_sound(folder / "sessions.db")
        assert is_sound(folder / "memory.db")
