"""The four jobs, in Chromium. Everyone here is made up."""

import json
import re
import zipfile

from playwright.async_api import expect

from adk_memory import detect_phi
from adk_memory.privacy.presets import policy_for
from tests.console.browsing import downloaded, follow, is_done, press
from tests.console.visitor import MARLA, NAMESPACE, held


async def tab_to(page, name):
    for _ in range(60):
        await page.keyboard.press("Tab")
        if name in await page.evaluate("(document.activeElement.labels?.[0] ?? document.activeElement).innerText"):
            return
    raise AssertionError(f"The keyboard does not reach {name}.")


async def test_what_is_held_on_a_person(service, start, page, tmp_path):
    log = tmp_path / "audit.jsonl"
    await page.goto((await start("--audit", log)).guard.link)
    assert "token" not in page.url
    await page.get_by_role("searchbox").fill("PATIENT-10")
    await press(page, "Find")
    await expect(page.locator("tbody th")).to_have_text(["patient-1042"])

    await follow(page, "patient-1042")
    await expect(page.locator("#profile")).to_contain_text("allergic to penicillin")
    await follow(page, "Facts")
    await page.locator("li", has=page.locator(".text", has_text="lowered my warfarin")).locator("a.open").click()
    await expect(page.locator(".large")).to_have_text(re.compile(r"My blood test .* Dr\. \[PERSON_\w+\] lowered"))
    assert "Feldman" not in await page.content()
    assert "reveal" not in log.read_text()

    await press(page, "Reveal originals")
    await expect(page.locator(".large")).to_contain_text("Dr. Feldman lowered")
    [event, *_] = [event for event in map(json.loads, log.read_text().splitlines()) if event["action"] == "reveal"]
    assert (event["namespace"], event["records"], event["actor"].partition(":")[0]) == (NAMESPACE, 1, "console")
    await follow(page, "audit trail")
    await expect(page.locator("tbody")).to_contain_text("Reveal")
    await page.go_back()
    await expect(page.locator(".large")).to_contain_text("Dr. [PERSON_")


async def test_why_the_agent_did_not_remember_by_keyboard_in_a_narrow_dark_window(visitor, page):
    await page.set_viewport_size({"width": 340, "height": 640})
    await page.emulate_media(color_scheme="dark")
    await page.goto(visitor.guard.link)
    for name in ("patient-1042", "Try recall"):
        await tab_to(page, name)
        async with page.expect_navigation():
            await page.keyboard.press("Enter")
    await tab_to(page, "The user's message")
    await page.keyboard.insert_text("How much warfarin do I take?")
    await page.keyboard.press("Control+Enter")
    await expect(page.locator("#sent")).to_contain_text("lowered my warfarin to 4 mg")
    await expect(page.locator("#recalled li").first).to_contain_text(re.compile(r"Score \d"))

    await tab_to(page, "A memory that you expected")
    await page.keyboard.insert_text("takes warfarin 5 mg")
    await page.keyboard.press("Enter")
    fact = page.locator("#expected li", has_text="Takes warfarin 5 mg every evening.")
    await expect(fact.locator(".reason")).to_have_text("Left out A newer fact has replaced it.")
    assert await page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    background = await page.evaluate("getComputedStyle(document.body).backgroundColor")
    assert max(map(int, re.findall(r"\d+", background))) < 50

    await page.get_by_text("Add the turns before it").click()
    await page.get_by_label("Earlier turns").fill("I need a refill.")
    await press(page, "Show what is sent")
    await expect(page.get_by_role("alert")).to_contain_text('Start each earlier turn with "User:"')
    await expect(page.get_by_label("Earlier turns")).to_have_value("I need a refill.")
    await expect(page.locator("#sent")).to_have_count(0)


async def test_a_fact_shows_its_history_and_can_be_mended(service, visitor, page):
    def fact(words):
        return page.locator("#facts > li", has=page.locator(".text", has_text=words)).first

    async def mend(words, button, about=None):
        await follow(page, "Facts")
        await fact(words).get_by_text("Mend").click()
        if about:
            await fact(words).get_by_label("It is about").select_option(about)
        await press(page, button)
        await is_done(page, "Change to a fact")
        await follow(page, "Back to the person")

    await page.goto(visitor.guard.link)
    await follow(page, "patient-1042")
    await expect(page.locator("#profile")).to_contain_text(re.compile("The user.*penicillin.*Mother.*codeine", re.S))
    await follow(page, "Facts")
    await expect(fact("I take warfarin 5 mg")).to_contain_text(re.compile(r"Ended \d.*was replaced on.*4 mg", re.S))
    await mend("codeine", "Change whom", about="father")
    await expect(page.locator("#profile")).to_contain_text(re.compile("Father.*codeine", re.S))
    await mend("vegetarian", "It has ended")
    assert "vegetarian" not in str([each.content for each in await service.profile(**MARLA)])
    await mend("vegetarian", "It still holds")
    await expect(page.locator("#profile")).to_contain_text("vegetarian")


async def test_what_would_be_removed(visitor, page, tmp_path):
    text = "I'm Imogen Castellanos. Write to desk@example.com about Bluebird before June 3, 2031."
    await page.goto(visitor.guard.link)
    await follow(page, "Redaction")
    await page.get_by_role("textbox", name="Text").fill(text)
    await press(page, "Check the text")
    await expect(page.locator("mark").first).to_have_text("Imogen Castellanos PERSON")
    await expect(page.locator("#redacted")).to_contain_text("before [DATE]")

    await press(page, "Assistant")
    await expect(page.locator("#redacted")).to_contain_text("before June 3, 2031")
    await page.get_by_label("Always remove").fill("Bluebird")
    await page.get_by_label("EMAIL").uncheck()
    await press(page, "Apply the policy")
    await expect(page.locator("#redacted")).to_contain_text("desk@example.com about [CUSTOM]")

    file = (await downloaded(page, "Download the policy")).replace(tmp_path / "policy.yaml")
    found = detect_phi(text, policy=policy_for(str(file)))
    assert [text[each.start : each.end] for each in found] == ["Imogen Castellanos", "Bluebird"]
    assert not any(b"Castellanos" in each.read_bytes() for each in tmp_path.iterdir())


async def test_acting_on_requests(service, visitor, page):
    async def open_memory(words):
        await page.goto(str(visitor.base_url.join(await visitor.memory(await visitor.person(), words))))

    await page.goto(visitor.guard.link)
    await open_memory("spinach")
    await follow(page, "Correct")
    await page.get_by_label("The corrected text").fill("I'm vegan. Call me on 415-555-0199.")
    await press(page, "Preview")
    await expect(page.locator("#preview")).to_contain_text("Call me on [PHONE_")
    preview = await page.locator("#preview dd").last.inner_text()
    assert preview not in await held(service)
    await press(page, "Save the correction")
    await is_done(page, "Correction")
    assert preview in await held(service)
    assert "spinach" not in str(await held(service))

    await open_memory("sore throat")
    await follow(page, "Pin to the profile")
    await press(page, "Pin it")
    await is_done(page, "Change to the profile")
    assert "sore throat" in (await service.profile(**MARLA))[0].content

    await follow(page, "Back to the person", "Requests", "Name the topic")
    await page.get_by_label("The topic").fill("my knee")
    await press(page, "Preview")
    await page.get_by_label("put ice on it").uncheck()
    async with page.expect_event("dialog") as asked:
        await page.evaluate("setTimeout(() => document.getElementById('reveal').click())")
    await (await asked.value).dismiss()  # It would have ticked them all again.
    ticked, before = await page.locator("label:has(:checked) .text").all_inner_texts(), await held(service)
    await press(page, "Erase the ticked memories")
    await is_done(page, "Erasure of memories")
    assert await held(service) == [text for text in before if text not in ticked]
    assert [text[:13] for text in await held(service) if "knee" in text] == ["Rest the knee"]

    await follow(page, "Back to the person", "Requests", "Export")
    await press(page, "Export with the originals")
    with zipfile.ZipFile(await downloaded(page, "Download the export")) as export:
        assert b"Marla Okonkwo" in export.read("index.html")

    left = len(await held(service))
    await follow(page, "Back to the person", "Requests", "Preview the erasure")
    await expect(page.locator(".fields")).to_contain_text(f"Found: {left} memories")
    await page.get_by_role("button", name="Erase everything").dblclick()
    await is_done(page, "Erasure of a person")
    receipt = json.loads((await downloaded(page, "Download the receipt")).read_text())
    assert (receipt["user_id"], len(receipt["ids"]), await held(service)) == (MARLA["user_id"], left, [])
    await follow(page, "People")
    await expect(page.locator("tbody tr")).to_have_count(4)
