"""The exit codes. Scripts depend on them."""

DONE = 0
FAILED = 1
"""The store, a model or the disk failed. The same command may work later."""
MISTAKE = 2
"""An argument, a setting or an input file is wrong."""
ATTENTION = 3
"""It ran, and the outcome needs a look: nothing matched, something was left out, or a check found something."""
INTERRUPTED = 130
BROKEN_PIPE = 141


class NoMatchError(Exception):
    """What a command was pointed at is not in the store. It ends the command with ATTENTION."""
