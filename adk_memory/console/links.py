"""What stands for an id in a URL. An id may be an e-mail address, and browsers keep and synchronise their history."""

import hashlib

from adk_memory.privacy.keys import Key


class Links:
    """Handles are the same at every start. With a key, nobody who lacks it can test a guess against one."""

    def __init__(self, key: Key | None) -> None:
        self._secret = key.digest("links", scope="console") if key else b""

    def handle(self, *parts: str) -> str:
        return hashlib.blake2b(ascii(parts).encode(), key=self._secret, digest_size=10).hexdigest()

    def person(self, namespace: str) -> str:
        return f"/people/{self.handle(namespace)}"
