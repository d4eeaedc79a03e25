"""Reading a form. All that a person types comes in the body of a POST, which is never logged or put in a file."""

from http import HTTPStatus
from typing import Annotated
from urllib.parse import parse_qsl

from fastapi import Depends, Request
from fastapi.datastructures import FormData

from adk_memory.console.rendering import Refusal
from adk_memory.errors import InvalidInputError

MAX_CHARACTERS = 100_000
_MAX_BYTES = 4_000_000


class Form(FormData):
    def text(self, name: str) -> str:
        text = str(self.get(name, "")).replace("\r\n", "\n")
        if len(text) > MAX_CHARACTERS:
            raise InvalidInputError(f"The text has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}.")
        return text

    def required(self, name: str, if_empty: str) -> str:
        if not (text := self.text(name).strip()):
            raise InvalidInputError(if_empty)
        return text

    def all(self, name: str) -> list[str]:
        return list(dict.fromkeys(map(str, self.getlist(name))))

    @property
    def page(self) -> int:
        number = self.text("page")
        return int(number) if number.isdecimal() and len(number) < 10 else 1


async def _form_of(request: Request) -> Form:
    """Not the framework's own reader, which spools a large upload to disk."""
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > _MAX_BYTES:
            limit = f"A text may have up to {MAX_CHARACTERS:,} characters."
            raise Refusal(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, "That is too much", limit)
    return Form([*parse_qsl(body.decode(errors="replace"), keep_blank_values=True)])


Posted = Annotated[Form, Depends(_form_of)]
