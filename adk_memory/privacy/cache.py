"""Recent findings, so that a text that passes several choke points meets the model once."""

import hashlib
import secrets
import threading
from collections import OrderedDict
from collections.abc import Sequence

from adk_memory.privacy.findings import Finding


class FindingsCache:
    """Least recently used goes first. It holds offsets under salted digests, never text."""

    def __init__(self, capacity: int = 50_000) -> None:
        """The capacity counts one for each text and one for each finding."""
        self._capacity = capacity
        self._lock = threading.Lock()
        self._entries: OrderedDict[bytes, tuple[Finding, ...]] = OrderedDict()
        self._size = 0
        self._salt = secrets.token_bytes(16)

    def key(self, *parts: str) -> bytes:
        digest = hashlib.blake2b(key=self._salt, digest_size=16)
        for part in parts:
            digest.update(f"{len(part)}:{part}".encode(errors="surrogatepass"))
        return digest.digest()

    def get(self, key: bytes) -> list[Finding] | None:
        with self._lock:
            if key not in self._entries:
                return None
            self._entries.move_to_end(key)
            return list(self._entries[key])

    def put(self, key: bytes, findings: Sequence[Finding]) -> None:
        with self._lock:
            if key in self._entries or len(findings) >= self._capacity:
                return
            self._entries[key] = tuple(findings)
            self._size += 1 + len(findings)
            while self._size > self._capacity:
                self._size -= 1 + len(self._entries.popitem(last=False)[1])

    def clear(self) -> None:
        with self._lock:
            self._entries.clear()
            self._size = 0
            # A detection still running holds keys made with the old salt, which then match nothing.
            self._salt = secrets.token_bytes(16)
