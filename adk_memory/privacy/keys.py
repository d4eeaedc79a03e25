"""The secret behind pseudonyms and sealed originals, and where it comes from."""

import base64
import json
import logging
import os
import secrets
import tempfile
from pathlib import Path
from typing import Self

import platformdirs
from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.hmac import HMAC
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from adk_memory.errors import ConfigurationError, RedactionError
from adk_memory.settings import KEY_VARIABLE, setting

logger = logging.getLogger(__name__)

MIN_KEY_LENGTH = 32
HOW_TO_SET_A_KEY = f"Set {KEY_VARIABLE} to a secret of {MIN_KEY_LENGTH} characters or more (openssl rand -hex 32)."
_NONCE_BYTES = 12


class Key:
    """Every use has a key of its own, derived from the one secret."""

    def __init__(self, secret: str, origin: str = "key=") -> None:
        if not isinstance(secret, str):
            raise ConfigurationError(f"The key must be a string, not {type(secret).__name__}.")
        if len(secret) < MIN_KEY_LENGTH:
            raise ConfigurationError(f"The key in {origin} is too short. {HOW_TO_SET_A_KEY}")
        self.secret = secret
        self.origin = origin
        self._hmac = HMAC(self._derive("digest"), SHA256())
        self.fingerprint = self._derive("fingerprint")[:8].hex()

    def __repr__(self) -> str:
        return f"Key(fingerprint={self.fingerprint!r})"

    def __deepcopy__(self, memo: object) -> Self:
        return self  # It never changes, and ADK copies agents with all they hold.

    def digest(self, value: str, *, scope: str) -> bytes:
        """The same for one value in one scope, and unrelated in the next."""
        hmac = self._hmac.copy()
        hmac.update(_utf8(f"{len(scope)}:{scope}{value}"))
        return hmac.finalize()

    def seal(self, text: str, *, scope: str, record_id: str) -> str:
        nonce = os.urandom(_NONCE_BYTES)
        return base64.b64encode(nonce + self._cipher(scope).encrypt(nonce, _utf8(text), _utf8(record_id))).decode()

    def unseal(self, sealed: str, *, scope: str, record_id: str) -> str:
        try:
            raw = base64.b64decode(sealed)
            opened = self._cipher(scope).decrypt(raw[:_NONCE_BYTES], raw[_NONCE_BYTES:], _utf8(record_id))
        except (InvalidTag, ValueError):
            raise RedactionError(
                "A sealed original does not open: it was altered, belongs to another user or record, "
                "or was sealed with another key."
            ) from None
        return opened.decode("utf-8", "surrogatepass")

    def _cipher(self, scope: str) -> AESGCM:
        return AESGCM(self._derive("seal", scope))

    def _derive(self, *purpose: str) -> bytes:
        derivation = HKDF(SHA256(), 32, salt=b"adk-memory", info=json.dumps(purpose).encode())
        return derivation.derive(_utf8(self.secret))


def explicit_key(secret: str | None = None) -> Key | None:
    """The key that was passed, or else the one in the environment."""
    found = setting(KEY_VARIABLE, secret, exact=True)
    return None if found is None else Key(found, KEY_VARIABLE if secret is None else "key=")


def require_same_key(what: str, fingerprint: str | None, key: Key | None) -> None:
    if fingerprint and key and fingerprint != key.fingerprint:
        raise ConfigurationError(
            f"{what} was made with another key (fingerprint {fingerprint}, not {key.fingerprint}). "
            f"Set {KEY_VARIABLE} to that key. If it is lost, privacy='redact' opens the redacted text without one, "
            "and `adk-memory copy` moves a vector store's under a new key."
        )


def local_key_path() -> Path:
    return platformdirs.user_config_path("adk-memory", appauthor=False) / "key"


def local_key() -> Key:
    """This account's own key, generated on first use."""
    path = local_key_path()
    try:
        if not path.exists():
            _generate(path)
        secret = path.read_text(encoding="utf-8-sig", errors="replace").strip()
    except OSError as error:
        raise ConfigurationError(f"Cannot keep a key in {path} ({error.strerror}). {HOW_TO_SET_A_KEY}") from error
    if len(secret) < MIN_KEY_LENGTH:
        raise ConfigurationError(f"The key in {path} is too short. Restore the file from a backup, or remove it.")
    return Key(secret, str(path))


def _generate(path: Path) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:  # Created with mode 0600.
        draft.write(secrets.token_hex(32) + "\n")
        draft.flush()
        os.fsync(draft.fileno())
        try:
            os.link(draft.name, path)  # Unlike a rename, this cannot replace a key that another process just made.
        except FileExistsError:
            return
    logger.warning("Generated a key for pseudonyms in %s. Back it up, or set %s to your own.", path, KEY_VARIABLE)


def _utf8(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")
