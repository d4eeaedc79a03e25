"""Reads the console's pages and sends its forms, as a browser without scripts would."""

import re
from collections import Counter, defaultdict

import httpx
from bs4 import BeautifulSoup

from adk_memory.entries import user_namespace

MARLA = {"app_name": "clinic", "user_id": "patient-1042"}
NAMESPACE = user_namespace(*MARLA.values())


class Visitor(httpx.AsyncClient):
    OWN_URL = re.compile(
        r"http://(127\.0\.0\.1|localhost):\d+(/\?token=[\w-]+|/static/[a-z.]+|(/([0-9a-f]{12,20}|people|memories|conversations|facts"
        r"|recall|requests|export|export\.zip|correct|corrected|profile|in|out|forget|forget-topic|forget-memories"
        r"|receipts|receipt\.json|activity|redaction|policy\.yaml|count)?)+"
        r"(\?((app|form)=[0-9a-f]{20}|order=(name|newest|largest)|page=\d+|&)+)?(#main|#m-[0-9a-f]{20})?)"
    )
    """Fixed words, handles and numbers, and nothing else."""

    def __init__(self, guard):
        self.guard, origin = guard, f"http://127.0.0.1:{guard.port}"
        options = {"follow_redirects": True, "trust_env": False, "verify": False, "timeout": 300}
        super().__init__(base_url=f"{origin}/", headers={"Origin": origin}, **options)

    async def read(self, url, status=200, /, **form):
        response = await (self.post(url, data=form) if form else self.get(url))
        return _page(response, status)

    async def confirm(self, preview, status=200, /, **changes):
        form = preview.select_one("form[data-once]")
        fields = defaultdict(list)
        for each in form.select("input[type=hidden], input[checked]"):
            fields[each["name"]].append(each["value"])
        url, headers = form.get("action") or preview.address, {"Referer": preview.address}
        return _page(await self.post(url, data={**fields, **changes}, headers=headers), status)

    async def person(self, app="clinic", user="patient-1042"):
        return (await self.post("/people", data={"app": app, "user": user})).url.path

    async def memory(self, person, words):
        """The oldest with these words."""
        return (await self.read(f"{person}/memories", words=words)).select("a.open")[-1]["href"]

    async def crawl(self):
        """The pages that links lead to, up to three of each kind, by their URLs."""
        pages, waiting, kinds = {}, [self.base_url], Counter()
        for url in waiting:
            if url not in pages and kinds[kind := re.sub("[0-9a-f]{20}", "", url.path)] < 3:
                kinds[kind] += 1
                pages[url] = page = await self.read(url)
                waiting += [url.join(link["href"]).copy_with(fragment=None) for link in page.select("a[href]")]
        return pages


def _page(response, status):
    page = BeautifulSoup(response.text, "lxml")
    assert response.status_code == status, page.main.text
    page.address = str(response.url)
    return page


def texts(page, selector=".text"):
    return [each.text for each in page.select(selector)]


async def held(service):
    return sorted([entry.content async for entry in service.memory.entries(NAMESPACE)])
