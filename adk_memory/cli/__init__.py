"""The `adk-memory` command. docs/cli.md is its manual."""

from adk_memory.cli.entry import main

__all__ = ["main"]
