"""Modules that have moved since a release. Their old paths still import, and give the same objects."""

import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType

_SEARCH = ("calibration", "candidates", "cues", "index", "names", "periods", "query", "ranking", "signals")
_NAME_RULES = ("addresses", "eponyms", "facilities", "mentions", "people", "places", "reading", "streets")
# A package's modules move with it, unless they have a line of their own.
_MOVED = {
    "recall": "core",
    "recall.facts": "facts",
    "recall.knowledge": "knowledge",
    "recall.search": "core.search.searcher",
    **{f"recall.{name}": f"core.search.{name}" for name in _SEARCH},
    "recall.transfer": "transfer",
    "recall.transfer.marks": "transfer.erasures",
    "recall.transfer.parcels": "transfer.moving",
    "recall.transfer.records": "transfer.adapting",
    "cli.formats": "transfer.formats",
    **{f"adk.{name}": f"services.{name}" for name in ("conversion", "in_memory", "service", "vertex", "wrapper")},
    **dict.fromkeys(["adk.capped", "adk.mem0"], "services.service"),
    "adk.shapes": "privacy.shapes",
    "adk.turns": "events",
    **{f"integrations.{name}": f"tools.{name}" for name in ("retrieval", "toolkit", "user_memory")},
    "integrations.failures": "failures",
    "integrations.mem0_client": "services.mem0.client",
    "integrations.mem0_rows": "services.mem0.rows",
    **{f"privacy.recognizers.{name}": "privacy.recognizers.ner" for name in _NAME_RULES},
    "privacy.vocabulary": "privacy.recognizers.ner",
    "privacy.cache": "caching",
    "privacy.echoes": "privacy.known_values",
}
_RENAMED = {"VectorMemoryService": "MemoryService", "Mem0MemoryService": "MemoryService", "TurnMark": "TurnPlace"}


class _Finder(MetaPathFinder, Loader):
    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        for old in sorted(_MOVED, key=len, reverse=True) if name.startswith("adk_memory.") else ():
            if f"{name}.".startswith(f"adk_memory.{old}."):
                return ModuleSpec(name, self, loader_state=name.replace(old, _MOVED[old], 1))
        return None

    def exec_module(self, module: ModuleType) -> None:
        """Fills a stand-in for the old module with what the new one holds."""
        assert module.__spec__ is not None
        moved = import_module(module.__spec__.loader_state)
        names = {name: value for name, value in vars(moved).items() if not isinstance(value, ModuleType)}
        names |= {old: names[new] for old, new in _RENAMED.items() if new in names}
        vars(module).update({name: value for name, value in names.items() if not name.startswith("__")})
        module.__path__ = []


def install() -> None:
    sys.meta_path.append(_Finder())
