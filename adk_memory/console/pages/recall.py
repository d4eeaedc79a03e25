"""Why did the agent not remember?"""

from itertools import islice

from fastapi import APIRouter, Response

from adk_memory.console.forms import ThisForm
from adk_memory.console.person import Person, ThisPerson
from adk_memory.console.rendering import render
from adk_memory.console.sending import Sending, sending, talk_of
from adk_memory.context.text import estimate_tokens
from adk_memory.stores.base import Record

router = APIRouter(prefix="/people/{who}/recall")

_OTHERS = 10


@router.get("")
async def recall(person: ThisPerson, form: ThisForm) -> Response:
    if not form.is_sent:
        return render("recall.html", person.console, person=person, sent=None)
    person.searching()
    talk = talk_of(form.text("earlier"), form.required("message", "Type the message that the user sends."))
    sent = await sending(person.reader, person.namespace, talk)
    expected = person.held.containing(words) if (words := form.text("expected").strip()) else None
    return render(
        "recall.html",
        person.console,
        person=person,
        sent=sent,
        tokens=estimate_tokens(sent.text),
        expected=expected,
        others=person.show(_nearest_misses(person, sent) if expected is None else _best_of(expected, sent)),
    )


def _nearest_misses(person: Person, sent: Sending) -> list[Record]:
    ids = sent.reasons or sent.dropped
    return person.held.among(islice((id for id in ids if id not in sent.ids), _OTHERS))


def _best_of(heads: list[Record], sent: Sending) -> list[Record]:
    by_id = {head.id: head for head in heads}
    return [by_id[id] for id in islice((id for id in sent.reasons or by_id if id in by_id), _OTHERS)]
