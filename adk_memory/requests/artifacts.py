"""Finding all of a user's files. ADK lists them only by session, and they outlive the session they were saved in."""

import asyncio
import os
import shutil
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from google.adk.artifacts import BaseArtifactService, FileArtifactService, GcsArtifactService, InMemoryArtifactService
from google.adk.cli.utils.local_storage import PerAgentFileArtifactService
from google.adk.errors.input_validation_error import InputValidationError

from adk_memory.adk.internals import folders_of, home_in, undiverted
from adk_memory.context.text import counted
from adk_memory.errors import StoreError


@dataclass(frozen=True)
class Artifact:
    name: str
    session_id: str | None
    """None for a file that belongs to the user as a whole."""
    versions: tuple[int, ...]


class UserFiles:
    """One user's part of any artifact service. The subclasses know how ADK's own lay their files out."""

    needs_session_ids = True
    finds_deleted_sessions = False
    leaves_behind: str | None = "The artifact service does not say when deleted files leave its disks."

    def __init__(self, service: BaseArtifactService, app_name: str, user_id: str) -> None:
        self.service = service
        self.app_name = app_name
        self.user_id = user_id
        self.left_alone: str | None = None
        """After `find`: what else may be the user's, but may as well be another's."""

    async def find(self, known_sessions: Collection[str]) -> list[Artifact]:
        names: dict[tuple[str, str | None], None] = {}
        for session_id in [None, *sorted(known_sessions)]:
            with suppress(InputValidationError):  # Nothing can have been saved under an id that it refuses.
                listed = await self.service.list_artifact_keys(**self._owner, session_id=session_id)
                names.update({(name, None if name.startswith("user:") else session_id): None for name in listed})
        # A session's listing includes the user's own files, some without their prefix. Those have no version in it.
        found = [Artifact(name, session_id, await self._versions(name, session_id)) for name, session_id in names]
        return [file for file in found if file.versions]

    def address(self, file: Artifact) -> dict[str, Any]:
        return {**self._owner, "filename": file.name, "session_id": file.session_id}

    async def delete(self, file: Artifact) -> None:
        await self.service.delete_artifact(**self.address(file))
        if await self._versions(file.name, file.session_id):
            raise StoreError("A file was deleted and is still listed. Stop the user's conversations, and erase again.")

    async def sweep(self) -> None:
        """Removes what no listing shows."""

    @property
    def _owner(self) -> dict[str, Any]:
        return {"app_name": self.app_name, "user_id": self.user_id}

    async def _versions(self, name: str, session_id: str | None) -> tuple[int, ...]:
        return tuple(await self.service.list_versions(**self._owner, filename=name, session_id=session_id))


class _InMemory(UserFiles):
    service: InMemoryArtifactService
    needs_session_ids = False
    finds_deleted_sessions = True
    leaves_behind = None

    async def find(self, known_sessions: Collection[str]) -> list[Artifact]:
        owners = (map(unquote, key.split("/")[:3]) for key in list(self.service.artifacts))
        return await super().find({id for *owner, id in owners if owner == [self.app_name, self.user_id]})


class _InFolders(UserFiles):
    service: FileArtifactService
    needs_session_ids = False
    finds_deleted_sessions = True
    leaves_behind = None

    async def find(self, known_sessions: Collection[str]) -> list[Artifact]:
        return await super().find(await asyncio.to_thread(self._look))

    async def sweep(self) -> None:
        """A save or a delete that was killed leaves bytes that are no version of anything."""
        await asyncio.to_thread(self._remove_folders)

    def _look(self) -> set[str]:
        """The ids of the sessions that have a folder. ADK would take a folder that it cannot read for an empty one."""
        root, sessions = self.service.root_dir, set()
        if not root.is_dir():
            raise StoreError(f"The folder of artifacts, {root}, is gone.")
        for top in self._folders():
            for folder, _, _ in os.walk(top, onerror=_raise, followlinks=True):
                *id, last = Path(folder).relative_to(top.parent).parts
                # An id may hold slashes. Only if it has none may it be "artifacts".
                if top.name == "sessions" and last == "artifacts" and id[1:] and "artifacts" not in id[2:]:
                    sessions.add("/".join(id[1:]))
        if self._home() and (root / "users" / self.user_id).is_dir():
            self.left_alone = (
                f"An older ADK kept files for this user id in {root / 'users'}, without saying of which app. "
                "Look at them, and move them under apps/APP/users if they are this app's."
            )
        return sessions

    def _remove_folders(self) -> None:
        for folder in self._folders():
            shutil.rmtree(folder)
        if home := self._home():
            with suppress(OSError):  # The folder of the user "a" also holds that of the user "a/b".
                home.rmdir()

    def _folders(self) -> list[Path]:
        home = self._home()
        return [home / name for name in ("artifacts", "sessions") if (home / name).exists()] if home else []

    def _home(self) -> Path | None:
        try:
            return home_in(self.service, self.app_name, self.user_id)
        except InputValidationError:
            return None


class _InABucket(UserFiles):
    service: GcsArtifactService
    finds_deleted_sessions = True
    leaves_behind = "Cloud Storage keeps deleted objects for as long as the bucket's soft delete and versioning say."

    async def find(self, known_sessions: Collection[str]) -> list[Artifact]:
        prefix, service = f"{self.app_name}/{self.user_id}/", self.service
        blobs = await asyncio.to_thread(lambda: list(service.storage_client.list_blobs(service.bucket, prefix=prefix)))
        paths = [blob.name.removeprefix(prefix).split("/") for blob in blobs if not blob.name.endswith("/")]
        # Slashes are not escaped, so a/b/c/d/0 may be a file of the user "a" or of the user "a/b".
        certain = {path[0] for path in paths if len(path) == 3 and prefix.count("/") == 2}
        files = await super().find({*known_sessions, *certain})
        if (others := len(paths) - sum(len(file.versions) for file in files)) > 0:
            self.left_alone = (
                f"Left alone: {counted(others, 'object')} under this user's prefix in the bucket, in no known session. "
                "A slash in an id or a file's name makes it unclear whose they are."
            )
        return files


async def files_in(service: BaseArtifactService, app_name: str, user_id: str) -> list[UserFiles]:
    """As they are stored: what the plugin has encrypted is found and erased without its key."""
    service = undiverted(service)
    if isinstance(service, PerAgentFileArtifactService):
        return [_InFolders(each, app_name, user_id) for each in await folders_of(service, app_name)]
    kinds = {InMemoryArtifactService: _InMemory, FileArtifactService: _InFolders, GcsArtifactService: _InABucket}
    kind = next((ours for theirs, ours in kinds.items() if isinstance(service, theirs)), UserFiles)
    return [kind(service, app_name, user_id)]


def _raise(error: OSError) -> None:
    raise error
