"""ADK's artifacts, encrypted at rest with their names and metadata. Files that were stored in the clear still load."""

import asyncio
import errno
import json
import re
from typing import Any
from urllib.parse import quote, unquote

from google.adk.agents.callback_context import CallbackContext
from google.adk.artifacts import BaseArtifactService
from google.adk.artifacts.artifact_util import get_artifact_uri, parse_artifact_uri
from google.adk.artifacts.base_artifact_service import ArtifactVersion, ensure_part
from google.adk.models.llm_request import LlmRequest
from google.genai import types

from adk_memory._util.json_data import as_json
from adk_memory.entries import user_namespace
from adk_memory.errors import ConfigurationError, RedactionError, UnsupportedError
from adk_memory.privacy.keys import Key

SEALED_FILE = b"adk-memory sealed file 1\n"
"""Before the ciphertext of a part: its JSON without the data, a line break, and the data."""
_SEALED_NAME, _USER = "sealed-", "user:"
_ABOUT = "adk_memory_sealed"
_IN_URI = "#adk-memory-sealed="
_SEGMENT = re.compile(".{1,200}")  # A file system takes 255 characters.
_MIME_TYPE = "application/octet-stream"
_REWOUND = types.Part.from_bytes(data=b"", mime_type=_MIME_TYPE)
_NO_KEY = "The file is encrypted, and no key is set. Set ADK_MEMORY_KEY to the one that the agent uses."


class SealedArtifacts(BaseArtifactService):
    """Without a key it reads only what is in the clear. With a `refusal` it saves nothing."""

    def __init__(self, inner: BaseArtifactService, key: Key | None, refusal: str | None = None) -> None:
        self._inner, self._key, self._refusal = inner, key, refusal
        self._keys = [key, *key.retired] if key else []

    async def save_artifact(
        self, *, artifact: types.Part | dict[str, Any], custom_metadata: dict[str, Any] | None = None, **file: Any
    ) -> int:
        if self._refusal or self._key is None:
            raise ConfigurationError(self._refusal or _NO_KEY)
        part, scope = ensure_part(artifact), _scope(file)
        media = part.inline_data or part.file_data
        about = json.dumps({"mime_type": media and media.mime_type, "custom_metadata": as_json(custom_metadata or {})})
        if link := parse_artifact_uri((part.file_data and part.file_data.file_uri) or ""):
            target = await self._stored({name: value for name, value in link._asdict().items() if name != "version"})
            part = types.Part(file_data=types.FileData(file_uri=get_artifact_uri(**target, version=link.version)))
        elif part != _REWOUND:  # By this the service knows that a file is gone.
            part = await asyncio.to_thread(_sealed, part, self._key, scope)
        metadata = {_ABOUT: self._key.seal(about, scope=scope, record_id=_ABOUT)}
        return await self._inner.save_artifact(**await self._stored(file), artifact=part, custom_metadata=metadata)

    async def load_artifact(self, *, version: int | None = None, **file: Any) -> types.Part | None:
        part = await self._inner.load_artifact(**await self._stored(file), version=version)
        if not (data := part and part.inline_data and part.inline_data.data) or not data.startswith(SEALED_FILE):
            return part
        return await asyncio.to_thread(_opened, data, self._required_key(), _scope(file))

    async def list_artifact_keys(self, **owner: Any) -> list[str]:
        return sorted({self.real_name(name, **owner) for name in await self._inner.list_artifact_keys(**owner)})

    async def delete_artifact(self, **file: Any) -> None:
        for name in self._names(file):
            if await self._has(stored := {**file, "filename": name}):
                await self._inner.delete_artifact(**stored)

    async def list_versions(self, **file: Any) -> list[int]:
        return await self._inner.list_versions(**await self._stored(file))

    async def list_artifact_versions(self, **file: Any) -> list[ArtifactVersion]:
        stored = await self._stored(file)
        return [self._told(each, stored) for each in await self._inner.list_artifact_versions(**stored)]

    async def get_artifact_version(self, *, version: int | None = None, **file: Any) -> ArtifactVersion | None:
        stored = await self._stored(file)
        found = await self._inner.get_artifact_version(**stored, version=version)
        return found and self._told(found, stored)

    async def get_signed_url(self, **_: Any) -> str:
        raise UnsupportedError(
            "Files are stored encrypted, so a link to one would be of no use. Serve it with load_artifact, or store "
            "in the clear with MemoryConfig(cover_storage=False)."
        )

    get_authenticated_url = get_signed_url

    def real_name(self, stored: str, **owner: Any) -> str:
        prefix, name = _split(stored)
        keys = self._keys if name.startswith(_SEALED_NAME) else []
        sealed = name.removeprefix(_SEALED_NAME).replace("/", "")
        opened = (key.unseal_name(sealed, scope=_scope(owner)) for key in keys)
        return next((prefix + each for each in opened if each is not None), stored)

    def _names(self, file: dict[str, Any]) -> list[str]:
        """What a file may be stored under: each key's name for it, the present key's first, and its own."""
        prefix, name = _split(file["filename"])
        sealed = (_SEALED_NAME + key.seal_name(name, scope=_scope(file)) for key in self._keys)
        return [*(prefix + "/".join(_SEGMENT.findall(each)) for each in sealed), file["filename"]]

    async def _stored(self, file: dict[str, Any]) -> dict[str, Any]:
        """A file keeps the name that it was first stored under, so that its versions stay in one row."""
        choices = [{**file, "filename": name} for name in self._names(file)]
        for each in choices:
            if await self._has(each):
                return each
        return choices[0]

    async def _has(self, file: dict[str, Any]) -> bool:
        try:
            return bool(await self._inner.list_versions(**file))
        except ValueError:  # Nothing is stored under a name that the service refuses.
            return False
        except OSError as error:
            if error.errno != errno.ENAMETOOLONG:
                raise
            return False

    def _told(self, version: ArtifactVersion, stored: dict[str, Any]) -> ArtifactVersion:
        if (sealed := version.custom_metadata.get(_ABOUT)) is None:
            return version
        about = json.loads(self._required_key().unseal(sealed, scope=_scope(stored), record_id=_ABOUT))
        uri = f"{version.canonical_uri}{_IN_URI}{version.version}/{quote(stored['filename'])}"
        return version.model_copy(update={**about, "canonical_uri": uri})

    def _required_key(self) -> Key:
        if self._key is None:
            raise RedactionError(_NO_KEY)
        return self._key


async def load_linked_files(context: CallbackContext, request: LlmRequest) -> None:
    """`SaveFilesAsArtifactsPlugin` gives the model a link into the bucket, where it would find ciphertext."""

    async def loaded(part: types.Part) -> types.Part:
        if not (link := _link(part)):
            return part
        version, _, name = link.partition("/")
        return await context.load_artifact(unquote(name), int(version)) or types.Part(text="(This file is gone.)")

    for place, content in enumerate(request.contents):
        if any(map(_link, parts := content.parts or [])):
            request.contents[place] = content.model_copy(update={"parts": [await loaded(part) for part in parts]})


def _link(part: types.Part) -> str:
    return ((part.file_data and part.file_data.file_uri) or "").partition(_IN_URI)[2]


def _sealed(part: types.Part, key: Key, scope: str) -> types.Part:
    header = json.dumps(as_json(part.model_dump(exclude_none=True, exclude={"inline_data": {"data"}}), binary=True))
    whole = b"\n".join([header.encode(), (part.inline_data and part.inline_data.data) or b""])
    return types.Part.from_bytes(data=SEALED_FILE + key.seal_bytes(whole, scope=scope), mime_type=_MIME_TYPE)


def _opened(sealed: bytes, key: Key, scope: str) -> types.Part:
    header, _, data = key.unseal_bytes(sealed.removeprefix(SEALED_FILE), scope=scope).partition(b"\n")
    part = types.Part.model_validate(json.loads(header))
    if part.inline_data:
        part.inline_data.data = data
    return part


def _scope(owner: dict[str, Any]) -> str:
    return user_namespace(owner["app_name"], owner["user_id"])


def _split(name: str) -> tuple[str, str]:
    return _USER * name.startswith(_USER), name.removeprefix(_USER)
