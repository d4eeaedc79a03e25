"""Where a model comes from, and what it is called wherever it lies."""

import hashlib
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from adk_memory.errors import ModelError
from adk_memory.inference.checkpoint import CONFIG, OPTIONAL_FILES, WEIGHTS

TAGGER = "built-in"
"""The name of this package's own tagger: an adapter that is merged into its base when that is converted."""
TAGGER_BASE, TAGGER_WEIGHTS = "intfloat/e5-small-v2", Path(__file__).with_name("tagger.safetensors")

FACT_READER_WEIGHTS = TAGGER_WEIGHTS.with_name("fact_reader.safetensors")
LINKER_WEIGHTS = TAGGER_WEIGHTS.with_name("linker.safetensors")
"""Two more adapters on the same base."""

_HUB_NAME = re.compile(r"(\w[\w.-]*/)?\w[\w.-]*", re.ASCII)
_HUB_CACHE_FOLDER = re.compile(r"/models--(?P<name>[^/]+)/snapshots/[^/]+$")
_HUB_NAME_BY_DIGEST = {
    "45bfa60070649aae2244fbc9d508537779b93b6f353c17b0f95ceccb1c5116c1": "intfloat/e5-small-v2",
}


@dataclass(frozen=True)
class Source:
    location: str
    """A name on the hub, or an absolute path."""
    is_folder: bool
    adapter: Path | None = None

    @classmethod
    def parse(cls, name_or_folder: str | Path) -> Self:
        if name_or_folder == TAGGER:
            return cls(TAGGER_BASE, is_folder=False, adapter=TAGGER_WEIGHTS)
        path = Path(name_or_folder).expanduser()
        if name_or_folder and path.is_dir():
            return cls(str(path.resolve()), is_folder=True)
        if isinstance(name_or_folder, str) and _HUB_NAME.fullmatch(name_or_folder):
            return cls(name_or_folder, is_folder=False)
        raise ModelError(f"{str(name_or_folder)!r} is neither a folder nor a Hugging Face name like owner/model.")

    def cache_key(self) -> str:
        """For a hub name, the same on every machine. For a folder, new whenever a file in it changes."""
        if self.adapter:
            return f"{self.adapter.stem}-{file_digest(self.adapter)[:12]}"
        files = [Path(self.location, file) for file in (CONFIG, WEIGHTS, *OPTIONAL_FILES) if self.is_folder]
        stamps = [f"{file.stat().st_size}:{file.stat().st_mtime_ns}" for file in files if file.is_file()]
        digest = hashlib.sha256(" ".join([self.location, *stamps]).encode(errors="surrogateescape")).hexdigest()
        return f"{Path(self.location).name}-{digest[:12]}"

    def identity(self) -> str:
        """The hub name where it can be known, else a digest of the weights. May read the whole file."""
        if not self.is_folder:
            return self.location
        if cached := _HUB_CACHE_FOLDER.search(Path(self.location).as_posix()):
            return cached["name"].replace("--", "/")
        digest = file_digest(weights_in(Path(self.location)))
        return _HUB_NAME_BY_DIGEST.get(digest, f"sha256:{digest[:16]}")


FACT_READER = Source(TAGGER_BASE, is_folder=False, adapter=FACT_READER_WEIGHTS)


def weights_in(folder: Path) -> Path:
    if not (folder / WEIGHTS).is_file():
        raise ModelError(f"{folder} has no {WEIGHTS}. Save the model there as one safetensors file.")
    return folder / WEIGHTS


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
