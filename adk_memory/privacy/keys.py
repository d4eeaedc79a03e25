"""The secret behind pseudonyms and sealed originals, and where it comes from."""

import base64
import json
import logging
import os
import re
import tempfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from secrets import token_hex
from typing import Any, Self

import platformdirs
from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM, AESSIV
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.hmac import HMAC
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from adk_memory._util.failures import failing_as
from adk_memory.errors import ConfigurationError, RedactionError
from adk_memory.privacy.placeholders import PLACEHOLDER, SUFFIX_LENGTH
from adk_memory.settings import KEY_VARIABLE, OLD_KEY_VARIABLE, setting

logger = logging.getLogger(__name__)

MIN_KEY_LENGTH = 32
HOW_TO_SET_A_KEY = f"Set {KEY_VARIABLE} to a secret of {MIN_KEY_LENGTH} characters or more (openssl rand -hex 32)."
_NONCE_BYTES = 12
_HISTORY = "earlier keys"
_FILE = b"file"
_DOES_NOT_OPEN = (
    "A sealed original does not open: it was altered, belongs to another user or record, "
    "or was sealed with another key."
)

KeySource = str | Sequence[str] | Callable[[], str | Sequence[str]]
"""A secret; or the new one and then older ones; or a function that gives either."""


class Key:
    """Every use has a key of its own, derived from the one secret.

    A digest cannot be made again without its value. So after a rotation, a store's key is a layer over its `earlier`
    one: it digests what that gives. The earlier secret is then of no use to anyone who lacks this one.
    """

    def __init__(
        self, secret: str, origin: str = "key=", *, retired: Sequence["Key"] = (), earlier: "Key | None" = None
    ) -> None:
        if not isinstance(secret, str):
            raise ConfigurationError(f"The key must be a string, not {type(secret).__name__}.")
        if len(secret) < MIN_KEY_LENGTH:
            raise ConfigurationError(f"The key in {origin} is too short. {HOW_TO_SET_A_KEY}")
        self.secret = secret
        self.origin = origin
        self.retired = retired
        """Older keys that were passed with it. What they sealed still opens."""
        self.earlier = earlier
        self._hmac = HMAC(self._derive("digest"), SHA256())
        self.fingerprint: str = self._derive("fingerprint", *([earlier.fingerprint] if earlier else []))[:8].hex()

    @property
    def secrets(self) -> list[str]:
        """What opens it again as `key=`."""
        return [self.secret, *(each.secret for each in self.retired)]

    @property
    def layers(self) -> list["Key"]:
        """The newest first."""
        return [self, *(self.earlier.layers if self.earlier else [])]

    def __repr__(self) -> str:
        return f"Key(fingerprint={self.fingerprint!r})"

    def __deepcopy__(self, memo: object) -> Self:
        return self  # It never changes, and ADK copies agents with all they hold.

    def digest(self, value: str, *, scope: str) -> bytes:
        """The same for one value in one scope, and unrelated in the next."""
        hmac = self._hmac.copy()
        hmac.update(_utf8(f"{len(scope)}:{scope}{value}"))
        return hmac.finalize()

    def token(self, value: str, *, scope: str) -> str:
        """A short digest that a rotation can carry over."""
        if self.earlier:
            return self.next_token(self.earlier.token(value, scope=scope), scope=scope)
        return self.digest(value, scope=scope)[:8].hex()

    def next_token(self, token: str, *, scope: str) -> str:
        return self.digest(f"layer:{token}", scope=scope)[:8].hex()

    def suffix(self, spelling: str, *, scope: str) -> str:
        if self.earlier:
            return self.next_suffix(self.earlier.suffix(spelling, scope=scope), scope=scope)
        return _as_suffix(self.digest(f"pseudonym:{spelling}", scope=scope))

    def next_suffix(self, suffix: str, *, scope: str) -> str:
        return _as_suffix(self.digest(f"layer:{suffix}", scope=scope))

    def with_next_pseudonyms(self, text: str, *, scope: str) -> str:
        """A text of the earlier key as this one would have written it."""

        def renamed(match: re.Match[str]) -> str:
            return f"[{match['type']}_{self.next_suffix(old, scope=scope)}]" if (old := match["suffix"]) else match[0]

        return PLACEHOLDER.sub(renamed, text)

    def seal(self, text: str, *, scope: str, record_id: str) -> str:
        return base64.b64encode(self.seal_bytes(_utf8(text), scope=scope, record=_utf8(record_id))).decode()

    def resealed(self, sealed: str, *, scope: str, record_id: str) -> str:
        """Under this very key. The nonce follows from what it seals, so two rotations that race write the same."""
        text = self.unseal(sealed, scope=scope, record_id=record_id)
        nonce = self.digest(f"nonce:{json.dumps([sealed, record_id, text])}", scope=scope)[:_NONCE_BYTES]
        return base64.b64encode(nonce + self._cipher(scope).encrypt(nonce, _utf8(text), _utf8(record_id))).decode()

    def unseal(self, sealed: str, *, scope: str, record_id: str) -> str:
        for key in (self, *self.retired):
            if (opened := key._opened(sealed, scope, record_id)) is not None:
                return opened
        raise RedactionError(_DOES_NOT_OPEN)

    def seal_bytes(self, data: bytes, *, scope: str, record: bytes = _FILE) -> bytes:
        nonce = os.urandom(_NONCE_BYTES)
        return nonce + self._cipher(scope).encrypt(nonce, data, record)

    def unseal_bytes(self, sealed: bytes, *, scope: str) -> bytes:
        for key in (self, *self.retired):
            with suppress(InvalidTag, ValueError):
                return key._cipher(scope).decrypt(sealed[:_NONCE_BYTES], sealed[_NONCE_BYTES:], _FILE)
        raise RedactionError(_DOES_NOT_OPEN)

    def seal_name(self, name: str, *, scope: str) -> str:
        """The same each time, so that it can be looked up, and in one case, as a file system may ignore case."""
        sealed = AESSIV(self._derive("name", scope)).encrypt(b"/" + _utf8(name), None)  # It refuses an empty text.
        return base64.b32encode(sealed).decode().rstrip("=").lower()

    def unseal_name(self, sealed: str, *, scope: str) -> str | None:
        with suppress(InvalidTag, ValueError):
            raw = base64.b32decode(sealed + "=" * (-len(sealed) % 8), casefold=True)
            return AESSIV(self._derive("name", scope)).decrypt(raw, None)[1:].decode("utf-8", "surrogatepass")
        return None

    def has_sealed(self, sealed: str, *, scope: str, record_id: str) -> bool:
        """This very key, and no earlier one."""
        return self._decrypted(sealed, scope, record_id) is not None

    def sealed_history(self) -> str | None:
        """The earlier secrets, for a store to keep."""
        secrets = [each.secret for each in self.layers[1:]]
        return self.seal(json.dumps(secrets), scope=_HISTORY, record_id=_HISTORY) if secrets else None

    def fitted_to(self, fingerprint: str | None, history: str | None) -> "Key | None":
        """The key of a store that says this of itself, if one of the secrets that were passed leads to it."""
        for given in (self, *self.retired):
            earlier, secrets = None, history and given._decrypted(history, _HISTORY, _HISTORY)
            for secret in reversed(json.loads(secrets or "[]")):
                earlier = Key(secret, earlier=earlier)
            if (fitted := Key(given.secret, given.origin, earlier=earlier)).fingerprint == fingerprint:
                return fitted
        return None

    def _opened(self, sealed: str, scope: str, record_id: str) -> str | None:
        if (text := self._decrypted(sealed, scope, record_id)) is not None or self.earlier is None:
            return text
        text = self.earlier._opened(sealed, scope, record_id)
        return text and self.with_next_pseudonyms(text, scope=scope)

    def _decrypted(self, sealed: str, scope: str, record_id: str) -> str | None:
        try:
            raw = base64.b64decode(sealed)
            opened = self._cipher(scope).decrypt(raw[:_NONCE_BYTES], raw[_NONCE_BYTES:], _utf8(record_id))
        except (InvalidTag, ValueError):
            return None
        return opened.decode("utf-8", "surrogatepass")

    def _cipher(self, scope: str) -> AESGCM:
        return AESGCM(self._derive("seal", scope))

    def _derive(self, *purpose: str) -> bytes:
        derivation = HKDF(SHA256(), 32, salt=b"adk-memory", info=json.dumps(purpose).encode())
        return derivation.derive(_utf8(self.secret))


def explicit_key(source: KeySource | None = None) -> Key | None:
    """The key that was passed, or else the one in the environment."""
    if source is None:
        secret = setting(KEY_VARIABLE, exact=True)
        return Key(secret, KEY_VARIABLE, retired=old_keys()) if secret else None
    with failing_as(ConfigurationError, "The function in key= raised {}, so nothing was opened."):
        given = source() if callable(source) else source
    secrets: Sequence[Any] = given if isinstance(given, list | tuple) else [given]
    if not secrets:
        raise ConfigurationError("key= gives no key, but an empty list.")
    return Key(secrets[0], retired=list(map(Key, secrets[1:])))


def existing_key() -> Key | None:
    """The key in the environment, or else this account's. It never generates one."""
    return explicit_key() or (local_key() if local_key_path().is_file() else None)


def key_ring(*keys: Key | None) -> Key | None:
    """Seals with the first, and opens what any of them has sealed, or any key that they have replaced."""
    given = list(filter(None, keys))
    secrets = list(dict.fromkeys(each.secret for key in given for each in (*key.layers, *key.retired)))
    return Key(secrets[0], given[0].origin, retired=list(map(Key, secrets[1:]))) if given else None


def is_generated(key: Key) -> bool:
    return key.origin == str(local_key_path())


def old_keys() -> list[Key]:
    return [Key(secret, OLD_KEY_VARIABLE)] if (secret := setting(OLD_KEY_VARIABLE, exact=True)) else []


def require_same_key(what: str, fingerprint: str | None, key: Key | None) -> None:
    if fingerprint and key and fingerprint not in [each.fingerprint for each in (*key.layers, *key.retired)]:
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
        draft.write(token_hex(32) + "\n")
        draft.flush()
        os.fsync(draft.fileno())
        try:
            os.link(draft.name, path)  # Unlike a rename, this cannot replace a key that another process just made.
        except FileExistsError:
            return
    logger.warning("Generated a key in %s. Back it up, or set %s to your own.", path, KEY_VARIABLE)


def _as_suffix(digest: bytes) -> str:
    letters = base64.b32encode(digest)[:SUFFIX_LENGTH].decode().lower()
    return f"a{letters[1:]}" if letters.isdigit() else letters


def _utf8(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")
