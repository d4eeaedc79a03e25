"""ADK runs this file first, from the folder that is named on its command line."""

import os

from adk_memory import register_services

# Without --session_service_uri, ADK would write conversations unredacted to .adk/session.db. Keep them in memory.
os.environ.setdefault("ADK_DISABLE_LOCAL_STORAGE", "1")

register_services()
