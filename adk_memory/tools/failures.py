"""Reports a failure that must not end the user's turn."""

import logging

from adk_memory.errors import AdkMemoryError

logger = logging.getLogger(__name__)


def report_failure(action: str, error: BaseException) -> str:
    """Logs the failure and returns its cause. A foreign error is named by type, as its message could quote text."""
    cause = f"{type(error).__name__}: {error}" if isinstance(error, AdkMemoryError) else type(error).__name__
    logger.error("%s failed: %s", action, cause)
    return cause
