"""Finds a knowledge base's documents, and names them the same way on every machine."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from adk_memory.documents.readers import READERS
from adk_memory.errors import InvalidInputError
from adk_memory.longterm.drafts import storable


@dataclass
class Listing:
    documents: dict[str, Path] = field(default_factory=dict)
    skipped: list[str] = field(default_factory=list)
    unreadable_folders: dict[str, str] = field(default_factory=dict)


def list_documents(sources: Sequence[Path]) -> Listing:
    """A document's name is its path within its folder, led by the folder's name if there are several sources."""
    listing = Listing()
    for source in sources:
        if source.is_dir():
            _add_folder(listing, source, base=source if len(sources) == 1 else source.parent)
        elif source.is_file():
            _add(listing, storable(source.name), source)
        else:
            raise InvalidInputError(f"There is no file or folder at {str(source)!r}. Nothing was changed.")
    return listing


def _add_folder(listing: Listing, folder: Path, *, base: Path) -> None:
    def name_of(path: Path) -> str:
        return storable(path.relative_to(base).as_posix())

    def note(error: OSError) -> None:
        listing.unreadable_folders[name_of(Path(error.filename))] = f"It could not be opened: {error.strerror}."

    for parent, folders, files in os.walk(folder, onerror=note):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        listing.skipped += [name_of(path) for name in folders if (path := Path(parent, name)).is_symlink()]
        for path in [Path(parent, name) for name in sorted(files) if not name.startswith(".")]:
            # A broken link is tried, so that it is reported. A pipe would never end.
            if path.suffix.lower() in READERS and (path.is_file() or not path.exists()):
                _add(listing, name_of(path), path)
            else:
                listing.skipped.append(name_of(path))


def _add(listing: Listing, name: str, path: Path) -> None:
    if listing.documents.setdefault(name, path) != path:
        raise InvalidInputError(
            f"Two sources hold a document called {name!r}. Rename one, or pass their common folder."
        )
