"""The apps and their users."""

from fastapi import APIRouter, Response

from adk_memory.console.directory import ORDERS
from adk_memory.console.forms import Posted
from adk_memory.console.rendering import Page, render, see
from adk_memory.console.state import ThisConsole
from adk_memory.entries import user_namespace
from adk_memory.longterm.drafts import check_key
from adk_memory.longterm.memory import VectorMemory

router = APIRouter()


@router.api_route("/", methods=["GET", "POST"])
async def people(console: ThisConsole, form: Posted, app: str = "", order: str = "", page: int = 1) -> Response:
    memories = await console.memories()
    memory = memories.reading
    census = await console.directory.census(memory)
    apps = {console.links.handle(name): name for name, _ in census.apps.most_common()}
    order = order if order in ORDERS else "newest"
    owners = census.ordered(order)
    if app in apps:
        owners = [owner for owner in owners if owner.app == apps[app]]
    if wanted := form.text("find").strip().casefold():
        owners = [owner for owner in owners if wanted in owner.name.casefold() or wanted == owner.app.casefold()]
        owners.sort(key=lambda owner: owner.name.casefold() != wanted)
    return render(
        "people.html",
        console,
        memories=memories,
        can_list=isinstance(memory, VectorMemory),
        census=census,
        apps=apps,
        app=app if app in apps else "",
        order=order,
        find=form.text("find"),
        page=Page(owners, form.page if form else page),
    )


@router.post("/count")
async def count_again(console: ThisConsole) -> Response:
    await console.directory.census((await console.memories()).reading, afresh=True)
    return see("/")


@router.post("/people")
async def look_up(console: ThisConsole, form: Posted) -> Response:
    app, user = form.required("app", "Type the app's name."), form.required("user", "Type the user's id.")
    namespace = check_key("The app with the user", user_namespace(app, user))
    console.directory.admit(namespace)
    return see(console.links.person(namespace))
