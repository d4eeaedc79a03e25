"""Steps in a browser."""

from playwright.async_api import expect

expect.set_options(timeout=30_000)


async def follow(page, *names):
    for name in names:
        async with page.expect_navigation():
            await page.get_by_role("link", name=name).first.click()


async def press(page, name):
    async with page.expect_navigation():
        await page.get_by_role("button", name=name).click()


async def downloaded(page, name):
    async with page.expect_download() as download:
        await page.get_by_text(name).click()
    return await (await download.value).path()


async def is_done(page, title):
    await expect(page.locator("h1")).to_have_text(f"{title} Done")
