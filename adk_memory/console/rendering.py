"""From values to HTML, in which a user's text is only ever text."""

import json
import re
from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import partial
from http import HTTPStatus
from typing import Any, Generic, TypeVar

from fastapi.responses import HTMLResponse, RedirectResponse, Response
from jinja2 import Environment, PackageLoader, StrictUndefined

from adk_memory.console.forms import Form, current_form
from adk_memory.context.text import counted, shorten
from adk_memory.privacy.placeholders import PLACEHOLDER

T = TypeVar("T")

PAGE_SIZE = 50
# Control codes but tab and line ends, the marks that reorder a line, and lone surrogates.
_UNSEEN = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_FAMILIES = {
    "who": ("PERSON", "AGE", "ORGANIZATION"),
    "where": ("LOCATION", "ADDRESS", "FACILITY"),
    "when": ("DATE",),
    "contact": ("PHONE", "EMAIL", "URL", "IP_ADDRESS", "USERNAME"),
}
_FAMILY_OF = {type: family for family, types in _FAMILIES.items() for type in types}


class Page(Generic[T]):
    """A number past the end gives the last page, as a list may have shrunk since it was bookmarked."""

    def __init__(self, items: Sequence[T], number: int) -> None:
        self.total = len(items)
        self.last = max(1, -(-self.total // PAGE_SIZE))
        self.number = min(max(number, 1), self.last)
        self.start = (self.number - 1) * PAGE_SIZE
        self.items = items[self.start : self.start + PAGE_SIZE]


def render(template: str, console: object, *, status: int = HTTPStatus.OK, **values: Any) -> HTMLResponse:
    form = values["form"] = current_form.get(Form())
    html = _templates.get_template(template).render(console=console, **values)
    status = form.problem.status if form.problem and status == HTTPStatus.OK else status
    return HTMLResponse(html.encode(errors="replace"), status)


def see(url: str) -> RedirectResponse:
    return RedirectResponse(url, HTTPStatus.SEE_OTHER)


def download(content: bytes, name: str, media_type: str) -> Response:
    return Response(content, media_type=media_type, headers={"Content-Disposition": f'attachment; filename="{name}"'})


def _visible(text: str) -> str:
    """With what could hide or reorder its words spelled out, as `\\u202e`."""
    return _UNSEEN.sub(lambda match: ascii(match[0])[1:-1], text)


def _pieces(text: str) -> Iterator[tuple[str, str | None]]:
    """The text in runs, each placeholder with its type."""
    done = 0
    for match in PLACEHOLDER.finditer(text):
        yield text[done : match.start()], None
        yield match[0], match["type"]
        done = match.end()
    yield text[done:], None


def _local(at: datetime | float) -> datetime:
    return (at if isinstance(at, datetime) else datetime.fromtimestamp(at)).astimezone()


def _day(at: datetime | float) -> str:
    return f"{_local(at):%d %b %Y}".lstrip("0")


_templates = Environment(
    loader=PackageLoader("adk_memory.console"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.filters |= {
    "visible": _visible,
    "pieces": _pieces,
    "family": lambda type: _FAMILY_OF.get(type, "number"),
    "day": _day,
    "moment": lambda at: f"{_day(at)}, {_local(at):%H:%M}",
    "exact_moment": lambda at: f"{_day(at)}, {_local(at):%H:%M:%S %Z}",
    "number": "{:,}".format,
    "counted": counted,
    "shorten": shorten,
    "as_json": partial(json.dumps, indent=2, ensure_ascii=False),
}
