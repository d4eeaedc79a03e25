"""Fetches a checkpoint from the Hugging Face hub."""

from pathlib import Path

from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url
from huggingface_hub.errors import HfHubHTTPError

from adk_memory.inference.checkpoint import CONFIG, OPTIONAL_FILES, WEIGHTS


def download(name: str) -> Path:
    folder = Path(hf_hub_download(name, CONFIG)).parent
    for file in [*(file for file in OPTIONAL_FILES if _exists(name, file)), WEIGHTS]:
        hf_hub_download(name, file)
    return folder


def _exists(name: str, file: str) -> bool:
    try:
        get_hf_file_metadata(hf_hub_url(name, file))
    except HfHubHTTPError as error:
        if error.response.status_code in (403, 404):  # Mirrors answer 403 for a file that they lack.
            return False
        raise
    return True
