"""Runs a command, and turns however it ends into an exit code and at most a few lines."""

import os
import sys
from collections.abc import Sequence

from adk_memory.cli import status
from adk_memory.cli.parser import parse
from adk_memory.errors import AdkMemoryError, ConfigurationError, InvalidInputError, MissingExtraError, UnsupportedError


def main(argv: Sequence[str] | None = None) -> int:
    try:
        code = _run(sys.argv[1:] if argv is None else argv)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return _report("Interrupted.", status.INTERRUPTED)
    except BrokenPipeError:
        _discard_output()
        return status.BROKEN_PIPE
    except status.NoMatchError as error:
        return _report(str(error), status.ATTENTION)
    except (ConfigurationError, InvalidInputError, MissingExtraError, UnsupportedError) as error:
        return _report(str(error), status.MISTAKE)
    except AdkMemoryError as error:
        return _report(str(error), status.FAILED)
    except OSError as error:
        if error.filename is None:
            _discard_output()
        return _report(
            f"{error.filename or 'Input or output'}: {error.strerror or type(error).__name__}.", status.FAILED
        )
    except Exception as error:
        import traceback

        traceback.print_tb(error.__traceback__)
        return _report(
            f"This is a bug: {type(error).__name__}. Its message is left out, as it may quote text.", status.FAILED
        )
    return code


def _run(argv: Sequence[str]) -> int:
    try:
        args = parse(argv)
    except SystemExit as stop:
        return int(stop.code or 0)

    import asyncio

    from adk_memory.cli.terminal import login, warnings_shown
    from adk_memory.observability import acting_as

    with warnings_shown(), acting_as(f"cli:{login()}"):
        outcome = args.run(args)
        return int(asyncio.run(outcome) if asyncio.iscoroutine(outcome) else outcome)


def _report(message: str, code: int) -> int:
    from adk_memory.cli.terminal import note

    note(f"adk-memory: {message}", style="red")
    return code


def _discard_output() -> None:
    """Python flushes once more as it exits, and would complain of the same pipe or disk."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
