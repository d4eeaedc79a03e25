"""Who may talk to the console. Any program on the machine can reach a loopback port, and so can any open web page."""

import secrets
from dataclasses import dataclass, field
from functools import partial

from fastapi import Request

from adk_memory._util.listening import LOOPBACK

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",  # With none at all, browsers blank the Origin of a form too.
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}

_new_token = partial(secrets.token_urlsafe, 24)


@dataclass
class Guard:
    port: int
    token: str = field(default_factory=_new_token, repr=False)
    _single_use: str | None = field(default=None, init=False, repr=False)

    @property
    def link(self) -> str:
        return f"http://{LOOPBACK}:{self.port}/?token={self.token}"

    def single_use_link(self) -> str:
        """To start a browser with, as other accounts can read a command line."""
        self._single_use = _new_token()
        return f"http://{LOOPBACK}:{self.port}/?token={self._single_use}"

    def is_addressed(self, request: Request) -> bool:
        """A site can point its own name at loopback, and would then count as the same origin."""
        port = "" if self.port == 80 else f":{self.port}"
        return request.headers.getlist("host") in ([f"{LOOPBACK}{port}"], [f"localhost{port}"])

    def is_from_own_page(self, request: Request) -> bool:
        """Another page may link here, and do nothing else."""
        headers, own = request.headers, f"http://{request.headers['host']}"
        if request.method not in ("GET", "HEAD"):
            return headers.get("origin") == own
        is_foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site")
        return headers.get("origin", own) == own and not (is_foreign and headers.get("sec-fetch-dest") != "document")

    def takes_link(self, request: Request) -> bool:
        given = request.query_params.get("token")
        if _same(given, self._single_use):
            self._single_use = None
            return True
        return _same(given, self.token)

    def knows(self, request: Request) -> bool:
        return _same(request.cookies.get(self._cookie_name), self.token)

    @property
    def cookie(self) -> str:
        """It keeps the token out of links, so that they can be bookmarked. Lax lets another site link here."""
        return f"{self._cookie_name}={self.token}; Path=/; HttpOnly; SameSite=Lax"

    @property
    def _cookie_name(self) -> str:
        return f"adk_memory_console_{self.port}"  # All ports share their cookies, and two consoles may be open.


def _same(given: str | None, secret: str | None) -> bool:
    return bool(given and secret and secrets.compare_digest(given.encode(errors="replace"), secret.encode()))
