"""Gathering all that is held on a person, in their own words where the privacy mode kept those."""

import asyncio
from pathlib import Path
from typing import Any
from urllib.parse import urlparse
from urllib.request import url2pathname

from google.adk.artifacts import BaseArtifactService
from google.adk.artifacts.base_artifact_service import ArtifactVersion
from google.adk.memory import BaseMemoryService
from google.adk.sessions import BaseSessionService
from google.genai import types

from adk_memory.adk.artifacts import SealedArtifacts
from adk_memory.context.text import counted
from adk_memory.entries import MemoryEntry
from adk_memory.errors import StoreError
from adk_memory.privacy.keys import existing_key
from adk_memory.requests.archive import Archive, Destination
from adk_memory.requests.artifacts import Artifact, UserFiles, files_in
from adk_memory.requests.contents import memory_data, moment, plain, session_data, state_data
from adk_memory.requests.receipt import OpenLine, Outcome, Receipt, noting_failure
from adk_memory.requests.request import PersonsRequest


async def export_user(
    to: Destination,
    *,
    app_name: str,
    user_id: str,
    memory_service: BaseMemoryService | None = None,
    session_service: BaseSessionService | None = None,
    artifact_service: BaseArtifactService | None = None,
) -> Receipt:
    """Writes a ZIP for the user to read, to a path or a binary file: index.html, data.json and their files.

    What the plugin has encrypted is opened with the memory's key, or the one in the environment.
    A place that fails raises nothing. The ZIP then says what it lacks, and `receipt.is_complete` is false.
    """
    services = memory_service, session_service, artifact_service
    return await export(PersonsRequest(app_name, user_id, *services, key=existing_key()), to)


async def export(request: PersonsRequest, to: Destination) -> Receipt:
    data: dict[str, Any] = {**memory_data([], [], is_dated=True), "sessions": [], "user_state": {}, "files": []}
    with Archive(to) as archive:
        if request.artifact_service is not None:
            data["files"] = await _export_files(request, request.artifact_service, archive)
        if request.sessions.is_pending:
            data.update(await _export_sessions(request, archive))
        if request.memory.is_pending:
            data.update(await _export_memory(request))
        receipt = request.receipt("export")
        await asyncio.to_thread(archive.deliver, data, receipt)
    return receipt


async def _export_memory(request: PersonsRequest) -> dict[str, Any]:
    entries, profile, is_dated = dict[str, MemoryEntry](), list[MemoryEntry](), True
    with noting_failure(request.memory):
        memory = await request.open_memory()
        is_dated = memory.can("rewrite")  # Memory Bank keeps facts of its own making, and not when they were said.
        found = await memory.held_in_full(request.namespace)
        found.sort(key=lambda each: (each.entry.created_at, each.turn.position if each.turn else 0))
        memory.report("export", found, request.namespace)
        entries = {each.id: each.entry for each in found}  # These serve if the key turns out to be wrong.
        request.memory.counts["memories"] = len(found)
        read = memory.reveal([each for each in found if each.sealed])
        entries.update({entry.id: entry for entry, _ in read})
        if found and memory.can("profile"):
            profile = await memory.profile(request.namespace)
        _settle(request, request.memory, left_sealed=sum(originals is None for _, originals in read))
    return memory_data(list(entries.values()), profile, is_dated=is_dated)


async def _export_sessions(request: PersonsRequest, archive: Archive) -> dict[str, Any]:
    held = None
    with noting_failure(request.sessions, request.user_state):
        held = await (await request.open_sessions(to_read=True)).export(request.app_name, request.user_id)
    if held is None:
        return {}
    request.sessions.counts["sessions"], request.user_state.counts["keys"] = len(held.sessions), len(held.state)
    _settle(request, request.sessions, left_sealed=held.sealed_in_sessions)
    if held.unclaimed:
        request.sessions.settle(Outcome.UNSUPPORTED, held.unclaimed)
    _settle(request, request.user_state, left_sealed=held.sealed_in_state)
    return await asyncio.to_thread(
        lambda: {
            "sessions": [session_data(session, archive) for session in held.sessions],
            "user_state": state_data(held.state, archive),
        }
    )


def _settle(request: PersonsRequest, tally: OpenLine, *, left_sealed: int) -> None:
    sealed = f"The original words of {counted(left_sealed, 'record')} are sealed, and show as placeholders."
    if left_sealed and request.reveals:
        way = "Opening them takes the key that sealed them, and privacy='reversible' where you name a mode."
        tally.settle(Outcome.UNREACHABLE, f"{sealed} {way}")
    else:
        tally.settle(Outcome.EXPORTED, sealed if left_sealed else None)


async def _export_files(
    request: PersonsRequest, service: BaseArtifactService, archive: Archive
) -> list[dict[str, Any]]:
    tally, found = request.artifacts, list[tuple[UserFiles, Artifact]]()
    with noting_failure(tally):
        holders = await files_in(service, request.app_name, request.user_id)
        sessions = await request.known_sessions(holders)
        found = [(holder, file) for holder in holders for file in await holder.find(sessions)]
        tally.counts.update(files=0, versions=0)
        request.settle_artifacts(holders, Outcome.EXPORTED)
    listed, key = [], await request.opening_key() if found else None
    for holder, file in found:
        files, address = SealedArtifacts(holder.service, key), holder.address(file)
        name = files.real_name(file.name, **address)
        versions = [await _export_version(tally, files, address, name, number, archive) for number in file.versions]
        listed.append({"name": name, "session_id": file.session_id, "versions": versions})
        tally.counts["files"] += not any("is_missing" in each for each in versions)
    request.audit_files("export")
    return listed


async def _export_version(
    tally: OpenLine, files: SealedArtifacts, address: dict[str, Any], name: str, number: int, archive: Archive
) -> dict[str, Any]:
    """One at a time, so that only one is in memory. A failure to write the archive is raised."""
    loaded = None
    with noting_failure(tally):
        loaded = await _load(files, address, number)
    if loaded is None:
        return {"version": number, "is_missing": True}
    part, about = loaded
    version: dict[str, Any] = {"version": number}
    if about:
        version.update(at=moment(about.create_time), metadata=plain(about.custom_metadata, archive))
    if blob := part.inline_data:
        version["path"] = await asyncio.to_thread(archive.add_file, name, blob.data or b"", blob.mime_type)
    elif part.text is not None:
        text = part.text.encode(errors="backslashreplace")
        version["path"] = await asyncio.to_thread(archive.add_file, name, text, "text/plain")
    elif part.file_data:
        version["kept_at"] = part.file_data.file_uri
    tally.counts["versions"] += 1
    return version


async def _load(
    files: SealedArtifacts, address: dict[str, Any], number: int
) -> tuple[types.Part, ArtifactVersion | None]:
    about = await files.get_artifact_version(**address, version=number)
    part = await files.load_artifact(**address, version=number)
    if part is None and (about is None or not _is_a_rewind(about)):
        raise StoreError("A file is listed, but its contents cannot be read.")
    return part or types.Part(), about


def _is_a_rewind(version: ArtifactVersion) -> bool:
    """ADK loads nothing both for the empty version that a rewind saves, and for a file that it cannot read."""
    uri = urlparse(version.canonical_uri)
    is_empty = uri.scheme != "file" or Path(url2pathname(uri.path)).stat().st_size == 0
    return is_empty and version.mime_type == "application/octet-stream"
