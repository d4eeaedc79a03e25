"""What would be removed? The text goes to the detector in this process, and nowhere else."""

import asyncio
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from fastapi import APIRouter, Response

from adk_memory.console.forms import Form, ThisForm
from adk_memory.console.policy_text import policy_text
from adk_memory.console.rendering import download, render, see
from adk_memory.console.state import Console, ThisConsole
from adk_memory.errors import UnsupportedError
from adk_memory.privacy.detect.detection import detect_phi
from adk_memory.privacy.policy import BUILT_IN_ENTITIES, DENIED, PrivacyPolicy
from adk_memory.privacy.presets import PRESETS
from adk_memory.privacy.redaction import anonymized, redacting

router = APIRouter(prefix="/redaction")

EXAMPLE = (
    "Hi, this is Marla Okonkwo, born 14 March 1961, MRN 4471902. I moved to 18 Alder Street, Portland last month, and "
    "my phone number is 415-555-0132. Dr. Feldman at Riverside Clinic raised my warfarin to 5 mg. Please send the "
    "results to marla.okonkwo@example.com before my trip to Lisbon on June 3."
)


@dataclass(frozen=True)
class Checked:
    runs: Sequence[tuple[str, str | None]]
    """The text as it was given, each identifier with its type."""
    redacted: str
    counts: Counter[str]


@router.get("")
async def redaction(console: ThisConsole, form: ThisForm) -> Response:
    if "example" in form.fields:  # It is added to what was typed.
        text = "\n\n".join(filter(None, [form.typed("text"), EXAMPLE]))
        fields = {name: values for name, values in form.fields.items() if name != "example"} | {"text": [text]}
        return see(console.forms.keep(replace(form, fields=fields)))
    text, (start, policy) = form.text("text"), _chosen(console, form)
    try:
        as_yaml, no_yaml = await asyncio.to_thread(policy_text, policy), None
    except UnsupportedError as error:
        as_yaml, no_yaml = None, str(error)
    return render(
        "redaction.html",
        console,
        starts=list(_starts(console)),
        start=start,
        types={name: name in policy.removed_entities for name in sorted(policy.known_entities - {DENIED})},
        as_yaml=as_yaml,
        no_yaml=no_yaml,
        checked=await redacting(lambda: _checked(text, policy)) if text.strip() else None,
    )


@router.post("/policy.yaml")
async def policy_file(console: ThisConsole, form: ThisForm) -> Response:
    text = await asyncio.to_thread(policy_text, _chosen(console, form)[1])
    return download(text.encode(), "policy.yaml", "application/yaml")


def _starts(console: Console) -> dict[str, PrivacyPolicy]:
    return PRESETS if console.policy in PRESETS.values() else {"yours": console.policy, **PRESETS}


def _chosen(console: Console, form: Form) -> tuple[str, PrivacyPolicy]:
    """What it starts from, and the policy with the form's changes."""
    starts = _starts(console)
    own = next(name for name, each in starts.items() if each == console.policy)
    name = next(each for each in (form.typed("start"), form.typed("types_of"), own) if each in starts)
    policy = starts[name]
    if before := starts.get(form.typed("types_of")):  # Ticks that were changed by hand outlast a change of preset.
        ticked, preset = set(form.all("type")), before.removed_entities
        removed = policy.known_entities & ((policy.removed_entities - (preset - ticked)) | (ticked - preset))
        kept = ({*policy.keep} | policy.removed_entities) - removed - {DENIED}
        policy = replace(policy, entities={*policy.entities} | (removed & BUILT_IN_ENTITIES), keep=kept)
    return name, replace(
        policy, allow={*policy.allow, *_terms(form, "allow")}, deny={*policy.deny, *_terms(form, "deny")}
    )


def _terms(form: Form, name: str) -> list[str]:
    return [line.strip() for line in form.text(name).splitlines() if line.strip()]


def _checked(text: str, policy: PrivacyPolicy) -> Checked:
    findings, done = detect_phi(text, policy=policy), 0
    runs: list[tuple[str, str | None]] = []
    for each in findings:
        runs += [(text[done : each.start], None), (text[each.start : each.end], each.entity_type)]
        done = each.end
    counts = Counter(each.entity_type for each in findings)
    return Checked([*runs, (text[done:], None)], anonymized(text, findings, policy), counts)
