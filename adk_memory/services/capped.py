"""A memory service with a ceiling on the number of results."""

from google.adk.memory.base_memory_service import SearchMemoryResponse

from adk_memory.core.vector_memory import VectorMemory
from adk_memory.services.service import VectorMemoryService


class CappedMemoryService(VectorMemoryService):
    """Returns `top_k` memories a search, or fewer if the caller asks for fewer."""

    def __init__(self, memory: VectorMemory, top_k: int) -> None:
        super().__init__(memory)
        self._top_k = top_k

    async def search_memory(
        self, *, app_name: str, user_id: str, query: str, limit: int | None = None
    ) -> SearchMemoryResponse:
        limit = self._top_k if limit is None else min(limit, self._top_k)
        return await super().search_memory(app_name=app_name, user_id=user_id, query=query, limit=limit)
