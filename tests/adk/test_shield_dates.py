"""A tool behind the shield gets a date in the form that it asks for."""

import re
from datetime import date, datetime, timedelta
from typing import Annotated
from zoneinfo import ZoneInfo

import pytest
from google.adk import Agent
from pydantic import BaseModel, Field

from adk_memory import MemoryConfig, MemoryPlugin
from adk_memory.testing import ScriptedModel, tool_call
from tests.support.adk import make_runner, say, stored_session, text_of, tool_results

SOON = date.today() + timedelta(20)
TYPED = f"{SOON:%b} {SOON.day}".lower()


class Visit(BaseModel):
    day: date


async def run(said, step, **agent):
    model = ScriptedModel(script=[lambda request: step(re.findall(r"\[DATE_\w+\]", text_of(request.contents[0])))])
    runner = make_runner(Agent(name="desk", model=model, **agent), plugins=[MemoryPlugin(MemoryConfig(shield=True))])
    return runner, await say(runner, f"Book me in on {said}.")


async def booked(kind=str, doc="Books.", written="{0}", said=TYPED):
    def book(day, note: str = ""):
        return {"day": str(day)}

    book.__annotations__["day"], book.__doc__ = kind, doc
    _, events = await run(said, lambda tags: tool_call("book", day=written.format(*tags)), tools=[book])
    return tool_results(events)[0]


@pytest.mark.parametrize(
    ("options", "given"),
    [
        ({"kind": date}, str(SOON)),
        ({"kind": date | None}, str(SOON)),
        ({"kind": Annotated[str, Field(pattern=r"^\d{4}-\d{2}-\d{2}$")]}, str(SOON)),
        ({"doc": "Books a visit on a day in ISO 8601."}, str(SOON)),
        (
            {"doc": "Books.\n\nArgs:\n  note: Not YYYY-MM-DD.\n  day (str): The day,\n    as DD.MM.YYYY."},
            f"{SOON:%d.%m.%Y}",
        ),
        ({"doc": "Books.\n\nArgs:\n  day: Any words.\n  note: In YYYY-MM-DD."}, TYPED),
        ({"doc": "day: MM/DD/YYYY HH:MM", "written": "{0} at 3pm"}, f"{SOON:%m/%d/%Y} 15:00"),
        ({"written": "{0}T09:30:00"}, f"{SOON}T09:30:00"),
        ({"doc": "Takes YYYY-MM-DD.", "written": "Not before {0}"}, f"Not before {TYPED}"),
        ({"kind": date, "said": "2031-05-02T08:30:00"}, "2031-05-02"),
        ({"doc": "day: An ISO date and time.", "said": "2031-05-02T08:30:00Z"}, "2031-05-02T08:30:00Z"),
        ({"doc": "day: In ISO 8601.", "said": "2031-05-02T08:30:00Z"}, "2031-05-02T08:30:00Z"),
        ({"kind": date, "said": "4/5/2031", "written": "{2}"}, "2031-05-04"),
        ({"doc": "day: MM/DD/YYYY", "said": "04/05/2031"}, "04/05/2031"),
        ({}, TYPED),
    ],
)
async def test_the_form_comes_from_the_schema_or_the_docstring(options, given):
    assert await booked(**options) == {"day": given}


async def test_a_time_is_kept_for_a_datetime():
    assert (
        datetime.fromisoformat((await booked(datetime, written="{0} 14:15"))["day"]).isoformat() == f"{SOON}T14:15:00"
    )


@pytest.mark.parametrize("zone", ["Pacific/Kiritimati", "Pacific/Pago_Pago"])  # Never on the same day.
async def test_a_hint_counts_from_the_users_day(zone):
    runner = make_runner(
        Agent(name="desk", model=(model := ScriptedModel())), plugins=[MemoryPlugin(MemoryConfig(shield=True))]
    )
    await say(runner, f"Book me in on {datetime.now(ZoneInfo(zone)).date()}.", state_delta={"user:time_zone": zone})
    assert ", today)" in model.last_prompt


async def test_a_tool_is_not_run_on_a_guess_at_day_and_month():
    assert "Ask the user" in (await booked(date, said="4/5/2031"))["error"]


async def test_a_structured_answer_gets_its_form_too():
    runner, _ = await run(TYPED, lambda tags: f'{{"day": "{tags[0]}"}}', output_schema=Visit, output_key="visit")
    assert str((await stored_session(runner)).state["visit"]["day"]) == str(SOON)
