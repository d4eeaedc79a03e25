"""The demo with a person at the keyboard."""

import asyncio

from adk_memory.cli import status
from adk_memory.cli.demo.clinic import Clinic
from adk_memory.cli.demo.screen import Screen, labelled

_SHOWN_MEMORIES = 3


def chat_with(clinic: Clinic, screen: Screen, loop: asyncio.Runner) -> int:
    screen.remark("Tell it something. Then type /new to close everything and start a new conversation, and ask.")
    screen.remark("/quit ends the demo and erases all of it.")
    while True:
        try:
            text = screen.ask().strip()  # Outside the loop, where Ctrl-C works at once.
        except EOFError:
            return status.DONE
        if text == "/quit":
            return status.DONE
        if text == "/new":
            loop.run(clinic.close())
            screen.heading("A new conversation, on the reopened files")
        elif text:
            loop.run(_turn(clinic, screen, text))


async def _turn(clinic: Clinic, screen: Screen, text: str) -> None:
    before = len(await clinic.stored_memories())
    exchange = await clinic.say(text)
    stored = "\n".join((await clinic.stored_memories())[before:]) or "(nothing new)"
    best = [(f"{rank}.", memory) for rank, memory in enumerate(exchange.recalled[:_SHOWN_MEMORIES], 1)]
    screen.columns(
        ["What was said", "What is on disk", "What was recalled"],
        [[text, stored, labelled(*best) if best else "(nothing from other conversations)"]],
    )
    screen.remark(f"assistant> {exchange.answer}")
