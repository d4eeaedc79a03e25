"""The exit codes. Scripts depend on them."""

DONE = 0
"""It is done. An empty list or search is done too."""
FAILED = 1
"""The store, a model or the disk failed. The same command may work later."""
MISTAKE = 2
"""An argument, a setting or an input file is wrong."""
ATTENTION = 3
"""It ran, and the outcome needs a look: nothing matched, something was left out, or a check found something."""
INTERRUPTED = 130
"""It was interrupted. What was written is whole, and the same command goes on from there."""
BROKEN_PIPE = 141
"""The reader of the output went away, as `head` does."""


class NoMatchError(Exception):
    """What a command was pointed at is not in the store. It ends the command with ATTENTION."""
