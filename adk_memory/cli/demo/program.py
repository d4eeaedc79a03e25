"""Sets the demo up, and clears it away however it ends."""

import asyncio
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory

from adk_memory.cli.demo.chat import chat_with
from adk_memory.cli.demo.clinic import Clinic
from adk_memory.cli.demo.models import STAND_IN_NOTICE, choose_model
from adk_memory.cli.demo.screen import Screen
from adk_memory.cli.demo.tour import tour


def run_demo(model_name: str | None, *, chat: bool, screen: Screen | None = None) -> int:
    screen = screen or Screen()
    with warnings.catch_warnings(), TemporaryDirectory(prefix="adk-memory-demo-") as folder, asyncio.Runner() as loop:
        warnings.filterwarnings("ignore", message=r"\[EXPERIMENTAL\]")  # ADK says so of its A2A support, many times.
        clinic = Clinic(Path(folder), model := choose_model(model_name))
        screen.title("adk-memory: an agent that remembers, with identifiers removed before they are stored or sent")
        is_real = model_name is not None
        screen.remark(f"{model.model} answers, and sees the live conversation." if is_real else STAND_IN_NOTICE)
        try:
            return chat_with(clinic, screen, loop) if chat else loop.run(tour(clinic, screen))
        finally:
            loop.run(clinic.close())
