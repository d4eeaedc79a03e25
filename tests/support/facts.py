"""Short ways to say things on a given day and to script what a model makes of them. The people are made up."""

import json
from datetime import UTC, datetime, timedelta

from adk_memory import LLMExtractor, MemoryKind, MemoryMetadata, MemorySearchFilter, distill_to_semantic
from adk_memory.longterm.drafts import Draft
from adk_memory.testing import ScriptedModel

NAMESPACE = "user:42"
FACTS = MemorySearchFilter(kind=MemoryKind.SEMANTIC)


async def said(memory, text, *, days_ago=0, namespace=NAMESPACE, **metadata):
    draft = Draft(text, MemoryMetadata(**metadata), created_at=datetime.now(UTC) - timedelta(days=days_ago))
    [entry] = await memory.add_many([draft], namespace=namespace)
    return entry


def fact(text, *sources, **fields):
    return {"text": text, "sources": list(sources or ["e1"]), **fields}


def answer(*facts):
    return json.dumps({"facts": facts})


def shown(request):
    """The entries and known facts that a request showed the model."""
    return json.loads(request.contents[0].parts[0].text)


def echo(request):
    """A model that takes each entry for a fact."""
    return answer(*(fact(entry["text"], entry["id"]) for entry in shown(request)["entries"]))


def model_saying(*script, default=echo):
    return ScriptedModel(script=list(script), default=default)


async def distill(memory, entries, model, namespace=NAMESPACE):
    model = model_saying(model) if isinstance(model, str) or callable(model) else model
    return await distill_to_semantic(entries, into=memory, extractor=LLMExtractor(llm=model), namespace=namespace)


async def stored_facts(memory, *, current=False):
    facts = [entry async for entry in memory.entries(NAMESPACE, filter=FACTS)]
    return sorted(entry.content for entry in facts if not (current and entry.superseded_by))


async def found_facts(memory, query, **options):
    results = await memory.search(query, namespace=NAMESPACE, filter=FACTS, **options)
    return [result.entry.content for result in results]
