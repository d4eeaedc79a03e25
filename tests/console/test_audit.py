"""Nothing is shown that is not on record, and the record can be searched. Everyone here is made up."""

import asyncio
from datetime import datetime, timedelta

import pytest

from adk_memory import AuditEvent, JsonLinesAudit
from adk_memory.cli import main
from tests.console.visitor import NAMESPACE, held, texts


def refuses_reveals(event):
    if event.action == "reveal":
        raise ConnectionError("quince")


async def refuses_reveals_later(event):
    await asyncio.sleep(0.01)
    refuses_reveals(event)


def rows(page):
    return [texts(row, "th, td") for row in page.select("tbody tr")]


@pytest.mark.parametrize("hook", ["refuses_reveals", "refuses_reveals_later"])
async def test_a_reveal_that_cannot_be_recorded_is_refused(service, start, uri, capsys, hook):
    visitor = await start("--audit", hook := f"{__name__}:{hook}")
    person = await visitor.person()
    for url in (f"{person}/memories", await visitor.memory(person, "MRN"), f"{person}/recall"):
        page = await visitor.read(url, 503, reveal="", message="What is my name?")
        assert "audit log cannot be written (ConnectionError)" in page.text
        assert not [word for word in ("Okonkwo", "quince", "Originals are shown") if word in page.text]
    assert "Incomplete" in (await visitor.read(f"{person}/export", reveal="")).h1.text
    assert "Reveal" not in texts(await visitor.read("/activity"), "tbody th")

    for command in (["list"], ["export", "-"], ["search", "Marla"]):
        argv = [*command, "--user", "patient-1042", "--reveal", "--uri", uri, "--audit", hook]
        assert await asyncio.to_thread(main, argv) == 1
        assert "Okonkwo" not in capsys.readouterr().out


async def test_a_change_that_the_log_missed_says_so(service, start, tmp_path):
    visitor = await start("--audit", log := tmp_path / "audit.jsonl")
    person = await visitor.person()
    preview = await visitor.read(f"{await visitor.memory(person, 'spinach')}/forget")
    log.unlink()
    log.mkdir()
    assert "penicillin" not in (await visitor.read(person, 503)).text
    receipt = await visitor.confirm(preview)
    assert ("Incomplete" in receipt.h1.text, "audit log could not be written" in receipt.text) == (True, True)
    assert "spinach" not in str(await held(service))
    assert "cannot be read" in (await visitor.read("/activity", 503)).text


async def test_the_whole_log_is_listed_filtered_and_followed(service, start, tmp_path):
    write, first = JsonLinesAudit(log := tmp_path / "audit.jsonl"), datetime(2025, 3, 1, 12).astimezone()
    write(AuditEvent(action="erase", namespace="adk/bank/Zoë", actor="cli:ana", at=first))
    with log.open("a") as file:
        file.write('{"action": "wri')
    for _ in range(1100):
        write(AuditEvent(action="inject", namespace=NAMESPACE, actor="agent:desk", at=first + timedelta(days=1)))
    visitor = await start("--audit", log)
    last = await visitor.read("/activity?page=23")
    assert "1 line of the log could not be read" in last.text
    assert rows(last) == [["Erase", "Zoë", "bank", "cli:ana", "1", f"1 Mar 2025, 12:00:00 {first:%Z}"]]
    for filter in [{"who": "zoe"}, {"who": "BANK ana"}, {"action": "erase"}, {"until": "2025-03-01"}]:
        assert rows(await visitor.read("/activity", **filter)) == rows(last)
    later = await visitor.read("/activity", since="2025-03-02")
    assert "1,051 to 1,100 of 1,100" in (await visitor.read(later.select(".pager a")[-1]["href"])).text
    assert not rows(await visitor.read("/activity", 400, since="soon"))

    log.unlink()  # As when it is rotated.
    await visitor.read(f"{await visitor.person()}/memories")
    assert {(row[0], row[2], row[3][:8]) for row in rows(await visitor.read("/activity"))} == {
        ("Read", "clinic", "console:")
    }
