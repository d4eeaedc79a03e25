"""The apps and their users."""

from fastapi import APIRouter, Request, Response

from adk_memory.console.directory import ORDERS
from adk_memory.console.forms import Form, ThisForm
from adk_memory.console.rendering import Page, render, see
from adk_memory.console.state import ThisConsole
from adk_memory.entries import user_namespace
from adk_memory.longterm.drafts import check_key
from adk_memory.longterm.memory import VectorMemory
from adk_memory.privacy.placeholders import fold

router = APIRouter()


@router.get("/")
async def people(console: ThisConsole, form: ThisForm, app: str = "", order: str = "", page: int = 1) -> Response:
    memories = await console.memories()
    memory = memories.reading
    census, wanted = await console.directory.census(memory), fold(form.text("find")).strip()
    if wanted and census.at < form.at and all(owner.folded != wanted for owner in census.owners.values()):
        census = await console.directory.census(memory, afresh=True)  # They may be new since the count.
    apps = {console.links.handle(name): name for name, _ in census.apps.most_common()}
    order = order if order in ORDERS else "newest"
    owners = census.ordered(order)
    if app in apps:
        owners = [owner for owner in owners if owner.app == apps[app]]
    if wanted:
        owners = [owner for owner in owners if wanted in owner.folded or wanted == fold(owner.app)]
        owners.sort(key=lambda owner: owner.folded != wanted)
    return render(
        "people.html",
        console,
        memories=memories,
        can_list=isinstance(memory, VectorMemory),
        census=census,
        apps=apps,
        app=app if app in apps else "",
        order=order,
        page=Page(owners, page),
    )


@router.post("/count")
async def count_again(console: ThisConsole, request: Request) -> Response:
    await console.directory.census((await console.memories()).reading, afresh=True)
    return see(Form(url=request.headers.get("referer", "/")).link())


@router.post("/people")
async def look_up(console: ThisConsole, form: ThisForm) -> Response:
    app, user = form.required("app", "Type the app's name."), form.required("user", "Type the user's id.")
    namespace = check_key("The app with the user", user_namespace(app, user))
    console.directory.admit(namespace)
    return see(console.links.person(namespace))
