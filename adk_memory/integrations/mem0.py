"""mem0's hosted service as a `Memory`, for use outside ADK."""

from adk_memory.services.mem0.memory import Mem0Memory

__all__ = ["Mem0Memory"]
