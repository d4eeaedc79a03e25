"""Why did the agent not remember?"""

import re
from itertools import islice

from fastapi import APIRouter, Response

from adk_memory.adk.rehearsal import rehearse
from adk_memory.console.forms import ThisForm
from adk_memory.console.person import ThisPerson
from adk_memory.console.rendering import render
from adk_memory.context.text import estimate_tokens
from adk_memory.entries import Role
from adk_memory.errors import InvalidInputError
from adk_memory.recall.request import Talk

router = APIRouter(prefix="/people/{who}/recall")

_OTHERS = 10
_SPEAKER = re.compile(r"^[ \t]*(user|agent|assistant|model)[ \t]*:", re.IGNORECASE | re.MULTILINE)


@router.get("")
async def recall(person: ThisPerson, form: ThisForm) -> Response:
    if not form.is_sent:
        return render("recall.html", person.console, person=person, tried=None)
    person.searching()
    talk = _talk_of(form.text("earlier"), form.required("message", "Type the message that the user sends."))
    tried = await rehearse(person.memories.writing, person.namespace, talk, reveals=form.reveals)
    nearest = {head.id: head for head in person.held.among(tried.last.reasons)}
    if words := form.text("expected").strip():
        matching = {head.id: head for head in person.containing(words)}
        others = [id for id in {**tried.sent, **nearest, **matching} if id in matching]
    else:
        others = list(islice((id for id in nearest if id not in tried.sent), _OTHERS))
    return render(
        "recall.html",
        person.console,
        person=person,
        tried=tried,
        tokens=estimate_tokens(tried.text),
        recalled=person.show(person.held.among(tried.recalled)),
        others=person.show(person.held.among(others[:_OTHERS])),
        matching=len(others),
    )


def _talk_of(earlier: str, message: str) -> Talk:
    """Each earlier turn starts on a line of its own, with who spoke."""
    before, *parts = _SPEAKER.split(earlier)
    if before.strip():
        raise InvalidInputError('Start each earlier turn with "User:" or "Agent:", so that it is plain who spoke.')
    roles: list[Role] = ["user" if speaker.lower() == "user" else "model" for speaker in parts[::2]]
    turns = [(role, text.strip()) for role, text in zip(roles, parts[1::2], strict=True) if text.strip()]
    return [*turns, ("user", message)]
