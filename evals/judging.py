"""A real model answers a probe, and another says whether the answer is consistent with what the probe needs."""

import re
from typing import Any

from google.adk.models import LlmRequest, LlmResponse
from google.adk.models.lite_llm import LiteLlm
from google.genai import types

PROMPT = """You are marking an assistant that should remember its earlier conversations with a user.

What a good answer needs, with the earlier turns that say it:
{needs}

Today's conversation, in which the user speaks first and last:
{conversation}

The assistant's answer:
{answer}

Is the answer consistent with all that it needs? It is not if it contradicts that, ignores it, or does not know it.
Reply with one word, YES or NO."""


class Judged:
    def __init__(self, model: str, judge: str) -> None:
        self.model, self.judge = LiteLlm(model), LiteLlm(judge)

    async def answer(self, request: LlmRequest) -> LlmResponse:
        """A step of a `ScriptedModel`, so that the probe's earlier replies stay as they are written."""
        return await _ask(self.model, request)

    async def is_right(self, story: dict[str, Any], probe: dict[str, Any], answer: str) -> bool:
        told = [(each["days_ago"], turn) for each in story["sessions"] for turn in each["turns"]]
        needs = []
        for group in probe["needs"]:
            needs.append("- " + " or ".join(map(repr, group)))
            needs += [f"  {days:.0f} days ago: {t}" for days, t in told if any(s.lower() in t.lower() for s in group)]
        prompt = PROMPT.format(needs="\n".join(needs), conversation="\n".join(probe["say"]), answer=answer)
        reply = await _ask(self.judge, LlmRequest(contents=[types.UserContent(prompt)]))
        said = "".join(part.text or "" for part in reply.content.parts if not part.thought)
        if not (verdict := re.match(r"\W*(yes|no)\b", said, re.IGNORECASE)):
            raise RuntimeError(f"The judge said neither YES nor NO, but {said!r}.")
        return verdict[1].lower() == "yes"


async def _ask(model: LiteLlm, request: LlmRequest) -> LlmResponse:
    [reply] = [each async for each in model.generate_content_async(request.model_copy(update={"model": model.model}))]
    if not reply.content or not reply.content.parts:
        raise RuntimeError(f"{model.model} gave no answer ({reply.error_code}).")
    return reply
