"""How each family of hosted models is told whether a text is a document or a query."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Task:
    options: Mapping[str, str] = field(default_factory=dict)
    prefix: str = ""


def _by(option: str, document: str, query: str) -> tuple[Task, Task]:
    return Task({option: document}), Task({option: query})


NO_TASKS = (Task(), Task())
_FAMILIES = {
    # It ignores task_type.
    r".*gemini-embedding-2": (Task(prefix="title: none | text: "), Task(prefix="task: search result | query: ")),
    r"(gemini/|vertex_ai/)?(gemini-embedding|text-(multilingual-)?embedding-0)": _by(
        "task_type", "RETRIEVAL_DOCUMENT", "RETRIEVAL_QUERY"
    ),
    # LiteLLM sends search_document unasked.
    r"(cohere/|bedrock/(\w+\.)?cohere\.)?embed-.*v[3-9]": (Task(), Task({"input_type": "search_query"})),
    r"voyage/": _by("input_type", "document", "query"),
}


def tasks_of(model: str) -> tuple[Task, Task]:
    """For documents, and for queries."""
    return next((tasks for family, tasks in _FAMILIES.items() if re.match(family, model)), NO_TASKS)


def takes_one_text(model: str) -> bool:
    """On Vertex, Gemini's models refuse a batch or make one vector of it."""
    return "gemini-embedding" in model and not model.startswith("gemini/")
