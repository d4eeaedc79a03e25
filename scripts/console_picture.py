"""Saves a page of `console --demo` as docs/console.png: .venv/bin/python scripts/console_picture.py

It needs `chromium` on the PATH.
"""

import asyncio
import shutil
from io import BytesIO
from pathlib import Path

from PIL import Image
from playwright.async_api import async_playwright

from adk_memory.cli.console import open_console
from adk_memory.cli.parser import parse
from adk_memory.console.app import serving

PICTURE = Path(__file__).parents[1] / "docs" / "console.png"


async def main() -> None:
    async with (
        open_console(parse(["console", "--demo"])) as console,
        serving(console, 0) as guard,
        async_playwright() as playwright,
    ):
        browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = await browser.new_page(viewport={"width": 1080, "height": 745}, device_scale_factor=1.5)
        await page.goto(guard.link)
        await page.get_by_role("link", name="patient-1042").press("Enter")
        await page.get_by_role("heading", name="Profile").wait_for()
        Image.open(BytesIO(await page.screenshot())).quantize().save(PICTURE, optimize=True)


asyncio.run(main())
