"""ADK runs this file first, from the folder that is named on its command line.

With it, the plugin covers sessions and files from the server's first request, and not from the agent's first message.
"""

from adk_memory import register_services

register_services()
