"""mem0's hosted service as a `Memory`. It is sent redacted text only, queries included."""

from pathlib import Path

from adk_memory.backends.mem0.back_end import Mem0BackEnd
from adk_memory.backends.mem0.client import Mem0Client
from adk_memory.longterm.memory import RedactingMemory
from adk_memory.observability import AuditHook
from adk_memory.privacy.keys import KeySource
from adk_memory.privacy.policy import PrivacyPolicy
from adk_memory.privacy.redaction import Redactor


class Mem0Memory(RedactingMemory):
    """Keeps any number of namespaces apart under one mem0 user.

    The first three arguments fall back on MEM0_API_KEY, MEM0_USER_ID and MEM0_BASE_URL, and the rest are as for
    `VectorMemory`.
    """

    def __init__(
        self,
        *,
        api_key: str | None = None,
        user_id: str | None = None,
        base_url: str | None = None,
        privacy: str | None = None,
        key: KeySource | None = None,
        policy: PrivacyPolicy | str | Path | None = None,
        audit: AuditHook | None = None,
    ) -> None:
        client = Mem0Client(api_key, user_id, base_url)
        super().__init__(
            Mem0BackEnd(client, Redactor.from_settings(privacy, key=key, policy=policy, shared=True)), audit
        )
