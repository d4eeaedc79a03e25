"""Fetches a checkpoint into the Hugging Face cache."""

import sys
from pathlib import Path

from huggingface_hub import (
    HfFileMetadata,
    constants,
    get_hf_file_metadata,
    hf_hub_download,
    hf_hub_url,
    try_to_load_from_cache,
)
from huggingface_hub.errors import HfHubHTTPError

from adk_memory.errors import ModelError
from adk_memory.inference.checkpoint import CONFIG, OPTIONAL_FILES, WEIGHTS, Checkpoint
from adk_memory.inference.source import file_digest

REVISIONS = {
    "intfloat/e5-small-v2": "ffb93f3bd4047442299a41ebb6fa998a38507c52",
}
"""Of the models that are or were a default, so that every machine embeds and redacts alike."""

_ABSENT = (401, 403, 404)  # The hub answers 401 for an unknown repository, and mirrors 403 for a file they lack.
_SHA256_LENGTH = 64


def download(name: str) -> Path:
    """The folder that holds the model. The hub's client moves a file there only once it is whole."""
    if constants.HF_HUB_OFFLINE:
        return _cached(name)
    try:
        return _download(name)
    except ModelError:
        raise
    except Exception as error:  # The client lets through the errors of whichever HTTP library it uses.
        cause = f"HTTP {error.response.status_code}" if isinstance(error, HfHubHTTPError) else type(error).__name__
    raise ModelError(
        f"Downloading the model {name} from Hugging Face failed with {cause}. Check the network and the disk space "
        "and try again, or give a folder that holds the model."
    )


def _download(name: str) -> Path:
    revision = REVISIONS.get(name)
    if _metadata(name, CONFIG) is None:
        raise ModelError(f"{name} is neither a folder nor a model on Hugging Face. If it is private, set HF_TOKEN.")
    folder = Path(hf_hub_download(name, CONFIG, revision=revision)).parent
    for file in OPTIONAL_FILES:
        if _metadata(name, file):
            hf_hub_download(name, file, revision=revision)
    Checkpoint(folder, name)  # Refuses an unsupported model while only kilobytes have been spent on it.
    weights = _metadata(name, WEIGHTS)
    if weights is None:
        raise ModelError(f"The model {name} has no {WEIGHTS}. Other formats are not read.")
    if not (folder / WEIGHTS).is_file():
        size = f"{(weights.size or 0) / 1e6:.0f} MB"
        print(f"adk-memory: downloading {name} ({size}) from Hugging Face to {constants.HF_HUB_CACHE}", file=sys.stderr)
    for again in (False, True):
        path = Path(hf_hub_download(name, WEIGHTS, revision=revision, force_download=again))
        if len(weights.etag or "") != _SHA256_LENGTH or file_digest(path) == weights.etag:
            return folder
    raise ModelError(f"The weights of {name} arrived damaged twice: their checksum is not the hub's. Try again later.")


def _metadata(name: str, file: str) -> HfFileMetadata | None:
    """Tells a missing file from a failed request, which `hf_hub_download` reports alike."""
    try:
        return get_hf_file_metadata(hf_hub_url(name, file, revision=REVISIONS.get(name)))
    except HfHubHTTPError as error:
        if error.response.status_code in _ABSENT:
            return None
        raise


def _cached(name: str) -> Path:
    weights = try_to_load_from_cache(name, WEIGHTS, revision=REVISIONS.get(name))
    if not isinstance(weights, str):
        raise ModelError(f"The model {name} is not on this machine, and HF_HUB_OFFLINE forbids downloading it.")
    return Path(weights).parent
