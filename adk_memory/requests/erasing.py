"""Erasing a person everywhere. What leads to other data goes after it, so a second run finds what the first left."""

from google.adk.artifacts import BaseArtifactService
from google.adk.memory import BaseMemoryService
from google.adk.sessions import BaseSessionService

from adk_memory.adk.sessions.erasure import Erasure
from adk_memory.requests.artifacts import files_in
from adk_memory.requests.receipt import Outcome, Receipt, noting_failure
from adk_memory.requests.request import PersonsRequest

_HELD_BACK = "The user's files are found through it, and those could not be erased. Erase again."


async def erase_user(
    *,
    app_name: str,
    user_id: str,
    memory_service: BaseMemoryService | None = None,
    session_service: BaseSessionService | None = None,
    artifact_service: BaseArtifactService | None = None,
    dry_run: bool = False,
) -> Receipt:
    """Erases a user's files, sessions, `user:` state and memories from the services that are given.

    A place that fails raises nothing: check `receipt.is_complete`, and call it again if that is false or the call was
    cut short. With `dry_run` it only counts.
    """
    return await erase(
        PersonsRequest(app_name, user_id, memory_service, session_service, artifact_service), dry_run=dry_run
    )


async def erase(request: PersonsRequest, *, dry_run: bool) -> Receipt:
    if not await _erase_artifacts(request, dry_run) and not dry_run:
        leads = [request.sessions, request.user_state, *([request.memory] if request.only_remembered else [])]
        for tally in (each for each in leads if each.is_pending):
            tally.settle(Outcome.HELD_BACK, _HELD_BACK)
    if request.sessions.is_pending:
        await _erase_sessions(request, dry_run)
    if request.memory.is_pending:
        await _erase_memory(request, dry_run)
    return request.receipt("erase", dry_run=dry_run)


async def _erase_artifacts(request: PersonsRequest, dry_run: bool) -> bool:
    """False if the artifact service failed."""
    if request.artifact_service is None:
        return True
    counts, has_worked = request.artifacts.counts, False
    with noting_failure(request.artifacts):
        holders = await files_in(request.artifact_service, request.app_name, request.user_id)
        sessions = await request.known_sessions(holders)
        found = {holder: await holder.find(sessions) for holder in holders}
        counts.update(files=0, versions=0)
        for holder, files in found.items():
            for file in files:
                if not dry_run:
                    await holder.delete(file)
                counts["files"] += 1
                counts["versions"] += len(file.versions)
            if not dry_run:
                await holder.sweep()
        request.settle_artifacts(holders, *_outcome(holders[0].leaves_behind, dry_run))
        has_worked = True
    if not dry_run:
        request.audit_files("erase")
    return has_worked


async def _erase_sessions(request: PersonsRequest, dry_run: bool) -> None:
    done = Erasure(dry_run)
    with noting_failure(request.sessions, request.user_state):
        await (await request.open_sessions()).erase(request.app_name, request.user_id, done)
        request.sessions.settle(*_outcome(done.sessions_leave, dry_run))
        if done.unclaimed:
            request.sessions.settle(Outcome.UNSUPPORTED, done.unclaimed)
        request.user_state.settle(*_outcome(done.state_leaves, dry_run))
    for tally, what, number in [
        (request.sessions, "sessions", len(done.session_ids)),
        (request.user_state, "keys", done.state_keys),
    ]:
        if number or tally.outcome not in (
            Outcome.UNREACHABLE,
            Outcome.UNSUPPORTED,
        ):  # A zero from a place that failed would read as "nothing there".
            tally.counts[what] = number


async def _erase_memory(request: PersonsRequest, dry_run: bool) -> None:
    with noting_failure(request.memory):
        memory = await request.open_memory()
        number = len(await request.list_memories()) if dry_run else await memory.clear(request.namespace)
        request.memory.counts["memories"] = number
        request.memory.settle(*_outcome(memory.leaves_behind, dry_run))


def _outcome(leaves_behind: str | None, dry_run: bool) -> tuple[Outcome, str | None]:
    return Outcome.FOUND if dry_run else Outcome.MARKED_DELETED if leaves_behind else Outcome.ERASED, leaves_behind
