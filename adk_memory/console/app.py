"""Puts the pages behind the guard, and turns every failure into a page that quotes no text."""

import logging
import traceback
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import aclosing, asynccontextmanager, nullcontext
from dataclasses import replace
from http import HTTPStatus
from pathlib import Path

from fastapi import Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from adk_memory._util.listening import LOOPBACK, listen, running
from adk_memory.console.forms import Refusal, ThisForm, current_form, posted
from adk_memory.console.guard import HEADERS, Guard
from adk_memory.console.pages import activity, browsing, correcting, export, forgetting, people, recall, redaction
from adk_memory.console.rendering import render, see
from adk_memory.console.state import Console, ThisConsole
from adk_memory.errors import AdkMemoryError, ConfigurationError, InvalidInputError, UnsupportedError
from adk_memory.observability import acting_as

logger = logging.getLogger(__name__)

Answer = Callable[[Request], Awaitable[Response]]

_NO_SUCH_PAGE = Refusal(HTTPStatus.NOT_FOUND, "There is no such page", "Check the address.")


@asynccontextmanager
async def serving(console: Console, port: int, *, or_any: bool = False) -> AsyncIterator[Guard]:
    with listen(LOOPBACK, port, or_any=or_any) as listener:
        guard = Guard(listener.getsockname()[1])
        async with aclosing(console.directory), running(_create_app(console, guard), listener):
            yield guard


def _create_app(console: Console, guard: Guard) -> FastAPI:
    app = FastAPI(openapi_url=None, redirect_slashes=False)
    app.state.console = console
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    for module in (people, browsing, recall, redaction, export, activity):
        app.include_router(module.router)
    for module in (correcting, forgetting):
        app.include_router(module.router, dependencies=[Depends(_allow_changes)])

    @app.post("/{_page:path}")
    async def to_its_page(form: ThisForm) -> Response:
        if form.reveals:  # Of the page as it stands.
            return see(console.forms.keep(replace(form, fields=form.fields or console.forms.take(form.url).fields)))
        return see(console.forms.keep(replace(form, url=form.link(page=None))))

    @app.exception_handler(HTTPException)
    @app.exception_handler(RequestValidationError)
    async def no_such_page(_request: Request, _error: Exception) -> Response:
        return _page_for(_NO_SUCH_PAGE, console)

    @app.middleware("http")
    async def guarded(request: Request, answer: Answer) -> Response:
        has_link = guard.takes_link(request)
        if refusal := _refusal(guard, request, has_link):
            response = _page_for(refusal, None)
        else:
            with acting_as(console.actor):
                response = await _with_its_form(request, answer, console)
            if has_link:
                response.headers["Set-Cookie"] = guard.cookie
        response.headers.update(HEADERS)
        return response

    return app


async def _with_its_form(request: Request, answer: Answer, console: Console) -> Response:
    """A failure leads back to the page on which it was typed, if that can be shown."""
    is_post, form = request.method == "POST", None
    try:
        current_form.set(form := await posted(request) if is_post else console.forms.take(str(request.url)))
        return await answer(request)
    except Exception as error:
        problem, page = _explained(error), request.headers.get("referer")
    if form and is_post and page:
        return see(console.forms.keep(replace(form, url=page, problem=problem, reveals=False)))
    if form and not is_post and (form.is_sent or form.reveals):
        return see(console.forms.keep(replace(form, problem=problem, reveals=False, has_failed=True)))
    return _page_for(problem, console)


async def _allow_changes(console: ThisConsole, request: Request) -> AsyncIterator[None]:
    """One at a time, so that each is checked against what the last has left."""
    if console.is_read_only:
        raise Refusal(
            HTTPStatus.FORBIDDEN, "The console is read-only", "To change anything, start it without --read-only."
        )
    if (await console.memories()).is_new:
        raise Refusal(HTTPStatus.CONFLICT, "There is nothing to change", "Nothing was ever saved to this store.")
    async with console.changing if request.method == "POST" else nullcontext():
        yield


def _refusal(guard: Guard, request: Request, has_link: bool) -> Refusal | None:
    if not guard.is_addressed(request):
        return Refusal(HTTPStatus.FORBIDDEN, "This is the wrong address", "Open the link that the console printed.")
    if not guard.is_from_own_page(request):
        return Refusal(HTTPStatus.FORBIDDEN, "This came from another site", "Only the console's own pages may ask.")
    if has_link or guard.knows(request) or request.scope["path"].startswith("/static/"):
        return None
    return Refusal(
        HTTPStatus.UNAUTHORIZED,
        "The console is locked",
        "Open the link that adk-memory console printed in its terminal. The link is new at every start. "
        "After that, your bookmarks work again.",
    )


def _explained(error: Exception) -> Refusal:
    if isinstance(error, Refusal):
        return error
    if isinstance(error, InvalidInputError):
        return Refusal(HTTPStatus.BAD_REQUEST, "That was not accepted", str(error))
    if isinstance(error, ConfigurationError | UnsupportedError):
        return Refusal(HTTPStatus.CONFLICT, "That cannot be done here", str(error))
    if isinstance(error, AdkMemoryError):
        return Refusal(HTTPStatus.SERVICE_UNAVAILABLE, "That failed, and may work later", str(error))
    message = f"This is a bug: {type(error).__name__}. Its message is left out, as it may quote text."
    logger.error("%s%s", "".join(traceback.format_tb(error.__traceback__)), message)
    return Refusal(HTTPStatus.INTERNAL_SERVER_ERROR, "Something went wrong", message)


def _page_for(refusal: Refusal, console: Console | None) -> Response:
    """Whoever is not let in learns nothing of the store."""
    return render("problem.html", console, status=refusal.status, refusal=refusal)
