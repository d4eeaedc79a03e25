"""Takes a store's URI apart. No error raised here quotes a credential."""

import ipaddress
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import parse_qsl, unquote, urlsplit

from adk_memory.errors import ConfigurationError

_URI = re.compile(r"(?P<scheme>[a-z][a-z0-9+]*)://(?P<place>[^?]*)(?:\?(?P<query>.*))?", re.IGNORECASE | re.DOTALL)
_HOSTS_AND_PATH = re.compile(r"((\[[0-9a-fA-F:.]+\]|[\w.%-]*+)(:\d++)?,?)*+(/[^:]*)?")


def scheme_of(uri: str) -> str:
    """In lower case, or empty if this is no URI."""
    match = _URI.fullmatch(uri.strip())
    return match["scheme"].lower() if match else ""


def without_credentials(uri: str) -> str:
    """The URI as it may be shown: no user, password, key or options. What cannot be told from those is left out."""
    match = _URI.fullmatch(uri.strip())
    if not match:
        return "..."
    place = match["place"]
    if not place.startswith("/"):
        place = place.rpartition("@")[2]
        if "@" in (match["query"] or "") or not _HOSTS_AND_PATH.fullmatch(place):
            place = "..."
    return f"{match['scheme']}://{place}"


@dataclass(frozen=True, repr=False)
class Address:
    scheme: str
    place: str
    """All that stands between `://` and the options, credentials included."""
    options: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def parse(cls, uri: str, *, options: Collection[str] = ()) -> "Address":
        match = _URI.fullmatch(uri.strip())
        if not match:
            raise ConfigurationError("A store's URI begins with its scheme, as in sqlite:///memory.db.")
        scheme, place, query = match["scheme"].lower(), match["place"], match["query"] or ""
        authority, _, path = place.partition("/")
        if authority and ("@" in path + query or "#" in authority or authority.count("@") > 1):
            raise ConfigurationError(
                f"The {scheme} URI is ambiguous. Percent-encode any @, /, ? or # in its password and options."
            )
        given = dict(parse_qsl(query.replace("+", "%2B"), keep_blank_values=True))
        if unknown := [name for name in given if name not in options]:
            # A name without a value may be a stray piece of a password.
            named = f" {unknown[0]!r}" if given[unknown[0]] else ""
            known = ", ".join(sorted(options)) or "none"
            raise ConfigurationError(f"The {scheme} URI has an unknown option{named}. Known options: {known}.")
        return cls(scheme, place, given)

    @property
    def is_local(self) -> bool:
        return self.place.startswith("/")

    @property
    def path(self) -> Path:
        """The file or folder of an embedded store, fixed against later changes of the working folder."""
        if not self.is_local or self.place == "/":
            raise ConfigurationError(
                f"The URI names no path. Write {self.scheme}:///relative/path or {self.scheme}:////absolute/path."
            )
        return Path(unquote(self.place[1:])).expanduser().absolute()

    def server(self, *, takes_path: bool = False) -> "Server":
        try:
            parts = urlsplit(f"//{self.place}")
            host, port = parts.hostname or "", parts.port
        except ValueError:
            host = ""
        if not host.strip(".~"):
            raise ConfigurationError(
                f"The URI names no valid host and port. Write {self.scheme}://host:port for a server; "
                "a path takes three slashes, or four if it is absolute."
            )
        path = unquote(parts.path).strip("/")
        if path and not takes_path:
            raise ConfigurationError(
                f"A {self.scheme} server's URI takes no path. Use ?collection=NAME, or three slashes for a folder."
            )
        tls = self.options.get("tls", "false" if _is_loopback(host) else "true").lower()
        if tls not in ("true", "false"):
            raise ConfigurationError("The option tls is true or false.")
        key = unquote(parts.password or parts.username or "") or None
        return Server(f"[{host}]" if ":" in host else host, port, path, tls == "true", key)


@dataclass(frozen=True)
class Server:
    host: str
    port: int | None
    path: str
    tls: bool
    key: str | None = field(repr=False)

    def url(self, default_port: int) -> str:
        return f"{'https' if self.tls else 'http'}://{self.host}:{self.port or default_port}"


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
