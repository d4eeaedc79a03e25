"""In Chromium, nothing typed is lost, and nothing stale looks fresh. Everyone here is made up."""

import asyncio

import yaml
from playwright.async_api import expect

from adk_memory.console.pages import redaction
from adk_memory.errors import UnsupportedError
from tests.console.browsing import downloaded, follow, is_done, press
from tests.console.visitor import held


async def test_on_the_redaction_page(visitor, page, monkeypatch):
    note, terms = page.get_by_role("textbox", name="Text"), page.get_by_label("Always remove")
    await page.goto(visitor.guard.link)
    await follow(page, "Redaction")
    await note.fill("Bluebird is late.")
    await press(page, "Check the text")
    await terms.press_sequentially("Bluebird")
    await expect(page.locator("#result")).to_have_attribute("inert", "")
    await page.get_by_label("EMAIL").click()
    await terms.press_sequentially("\nKestrel\n")
    policy = yaml.safe_load((await downloaded(page, "Download the policy")).read_text())
    assert (policy["deny"], policy["keep"]) == (["Bluebird", "Kestrel"], ["EMAIL"])

    def refuse(_):
        raise UnsupportedError("It holds a secret.")

    monkeypatch.setattr(redaction, "policy_text", refuse)
    await press(page, "Download the policy")
    await expect(page.get_by_role("alert")).to_contain_text("It holds a secret.")
    await press(page, "Assistant")
    await press(page, "Add a made-up example")
    assert await note.input_value() == f"Bluebird is late.\n\n{redaction.EXAMPLE}"
    assert (await terms.input_value()).split() == ["Bluebird", "Kestrel"]
    assert [await page.get_by_label(type, exact=True).is_checked() for type in ("EMAIL", "DATE", "PHONE")] == [0, 0, 1]

    await note.fill("Not sent yet.")
    async with page.expect_event("dialog") as asked:
        await page.evaluate("setTimeout(() => document.querySelector('.brand').click())")
    await (await asked.value).dismiss()
    assert await note.input_value() == "Not sent yet."


async def test_a_second_question_overtakes_a_slow_one(visitor, page, monkeypatch):
    real, has_begun, may_end = redaction.redacting, asyncio.Event(), asyncio.Event()

    async def slow_at_first(work):
        if not has_begun.is_set():
            has_begun.set()
            await may_end.wait()
        return await real(work)

    monkeypatch.setattr(redaction, "redacting", slow_at_first)
    await page.goto(visitor.guard.link)
    await follow(page, "Redaction")
    await page.get_by_role("textbox", name="Text").fill("first")
    await page.keyboard.press("Control+Enter")
    await has_begun.wait()
    await page.keyboard.type(" second")
    await page.keyboard.press("Control+Enter")
    may_end.set()
    await expect(page.locator("#redacted")).to_have_text("first second")


async def test_going_back_sorting_and_revealing(visitor, page):
    await page.goto(visitor.guard.link)
    await page.get_by_role("searchbox").fill("guest")
    await press(page, "Find")
    await follow(page, "Memories", "guest-3208")
    await page.go_back()
    await expect(page.get_by_role("searchbox")).to_have_value("guest")
    await expect(page.locator("tbody th")).to_have_text(["guest-3208", "guest-5512"])

    await follow(page, "People", "patient-1042", "Try recall")
    await page.get_by_label("The user's message").fill("Who lowered my warfarin?")
    await press(page, "Show what is sent")
    box = await page.get_by_role("button", name="Reveal originals").bounding_box()
    await press(page, "Reveal originals")
    await page.mouse.move(box["x"] + box["width"] - 20, box["y"] + 10)
    await page.mouse.down(click_count=2)
    await page.mouse.up(click_count=2)
    assert not await page.evaluate("document.documentElement.matches('.busy')")
    await expect(page.locator("#sent")).to_contain_text("Feldman")
    await page.get_by_label("The user's message").fill("")
    await follow(page, "Hide originals")
    assert "Feldman" not in await page.content()

    await follow(page, "All memories")
    await page.locator(".text", has_text="spinach").dblclick(position={"x": 50, "y": 10})
    assert (await page.evaluate("String(getSelection())")).strip() == "vegetarian"
    await page.go_back()
    await expect(page.get_by_label("The user's message")).to_have_value("Who lowered my warfarin?")
    await expect(page.locator("#sent")).to_contain_text("warfarin")


async def test_two_tabs_do_not_overwrite_each_others_correction(service, visitor, page):
    url = f"{await visitor.memory(await visitor.person(), 'spinach')}/correct"
    await page.goto(visitor.guard.link)
    await page.goto(str(visitor.base_url.join(url)))
    await page.get_by_label("The corrected text").fill("I'm vegan.")
    await press(page, "Preview")
    await visitor.confirm(await visitor.read(url, text="I eat fish."))
    await press(page, "Save the correction")
    await expect(page.get_by_role("alert")).to_contain_text("Nothing was changed")
    await expect(page.locator("#preview dd")).to_have_text(["I eat fish.", "I'm vegan."])
    assert "I eat fish." in await held(service)
    await press(page, "Save the correction")
    await is_done(page, "Correction")


async def test_a_link_from_another_site_opens(visitor, page):
    await page.goto(visitor.guard.link)
    await page.goto(f"http://localhost:{visitor.guard.port}/")  # To a browser, that is another site.
    await page.evaluate("url => document.querySelector('.brand').href = url", str(visitor.base_url))
    await follow(page, "adk-memory")
    await expect(page.locator("h1")).to_have_text("People")
