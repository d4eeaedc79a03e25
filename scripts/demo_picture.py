"""Runs the demo and saves what it printed as docs/demo.svg: .venv/bin/python scripts/demo_picture.py"""

import re
import sys
from pathlib import Path

from rich.console import Console
from rich.terminal_theme import MONOKAI

from adk_memory.cli.demo.program import run_demo
from adk_memory.cli.demo.screen import WIDTH, Screen
from adk_memory.cli.terminal import warnings_shown

console = Console(record=True, width=WIDTH)
with warnings_shown():
    if status := run_demo(None, chat=False, screen=Screen(console)):
        sys.exit(status)
picture = console.export_svg(title="adk-memory demo", theme=MONOKAI, unique_id="demo")
picture = re.sub(r"\s*@font-face \{.*?\}", "", picture, flags=re.DOTALL)  # So that viewing it fetches no font.
(Path(__file__).parents[1] / "docs" / "demo.svg").write_text(picture, encoding="utf-8")
