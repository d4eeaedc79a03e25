"""What a person types. It comes in the body of a POST, and is then kept in memory under a random id.

The page is shown by a GET with that id. So going back, reloading, sorting and failing all keep it, and no URL holds it.
"""

import secrets
import time
from collections.abc import Mapping, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from http import HTTPStatus
from typing import Annotated
from urllib.parse import parse_qs, parse_qsl, urlencode, urlsplit

from fastapi import Depends, Request

from adk_memory._util.caching import Recent
from adk_memory.errors import InvalidInputError

MAX_CHARACTERS = 100_000
_MAX_BYTES = 4_000_000
_KEPT_CHARACTERS = 50_000_000
_IN_URLS = ("app", "order", "form", "page")


class Refusal(Exception):
    """Ends a request with a page that says why. Like every error here, it holds no user's text."""

    def __init__(self, status: HTTPStatus, title: str, detail: str) -> None:
        self.status, self.title, self.detail = status, title, detail


_GONE = Refusal(HTTPStatus.GONE, "What was typed here is no longer held", "The console has restarted or dropped it.")


@dataclass(frozen=True, kw_only=True)
class Form:
    fields: Mapping[str, Sequence[str]] = field(default_factory=dict, repr=False)
    url: str = "/"
    """Of the page that shows it."""
    at: float = field(default_factory=time.time)
    # The rest hold for one showing.
    reveals: bool = False
    problem: Refusal | None = None
    has_failed: bool = False
    """The problem arose in making the page's results, so it shows none."""

    @property
    def is_sent(self) -> bool:
        return bool(self.fields) and not self.has_failed

    def typed(self, name: str) -> str:
        return self.fields.get(name, [""])[-1].replace("\r\n", "\n")

    def text(self, name: str) -> str:
        """What to act on."""
        if len(text := self.typed(name) if self.is_sent else "") > MAX_CHARACTERS:
            raise InvalidInputError(f"The text has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}.")
        return text

    def required(self, name: str, if_empty: str) -> str:
        if not (text := self.text(name).strip()):
            raise InvalidInputError(if_empty)
        return text

    def all(self, name: str) -> list[str]:
        return list(dict.fromkeys(self.fields.get(name, ())))

    def link(self, **changes: object) -> str:
        """To this page, with some of its query changed."""
        url = urlsplit(self.url)
        query = dict(parse_qsl(url.query)) | changes
        return f"{url.path}?{urlencode({name: query[name] for name in _IN_URLS if query.get(name)})}".rstrip("?")


class Forms:
    def __init__(self) -> None:
        self._kept: Recent[tuple[str, str], Form] = Recent(_KEPT_CHARACTERS, _size)

    def keep(self, form: Form) -> str:
        """Gives the URL that shows it."""
        self._kept.put((urlsplit(form.url).path, id := secrets.token_hex(10)), form)
        return form.link(form=id)

    def take(self, url: str) -> Form:
        """Coming back to a page neither reveals nor complains again."""
        parts = urlsplit(url)
        key = parts.path, dict(parse_qsl(parts.query)).get("form", "")
        if (form := self._kept.get(key)) is None:
            return Form(url=url, problem=_GONE if key[1] else None)
        self._kept.put(key, Form(fields=form.fields, at=form.at))
        return replace(form, url=url)

    def drop(self, path: str) -> None:
        """Those of the pages under it."""
        self._kept.clear(only=lambda key: key[0].startswith(path))


async def posted(request: Request) -> Form:
    """Not by the framework's own reader, which spools a large upload to disk."""
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > _MAX_BYTES:
            limit = f"A text may have up to {MAX_CHARACTERS:,} characters."
            raise Refusal(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, "That is too much", limit)
    fields = parse_qs(body.decode(errors="replace"), keep_blank_values=True)
    reveals = fields.pop("reveal", None) is not None
    return Form(fields=fields, url=str(request.url), reveals=reveals)


def _size(form: Form) -> int:
    return 1000 + sum(len(value) for values in form.fields.values() for value in values)


current_form: ContextVar[Form] = ContextVar("current_form")


async def _this_form() -> Form:
    return current_form.get()


ThisForm = Annotated[Form, Depends(_this_form)]
