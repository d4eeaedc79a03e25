"""Says why a driver failed without repeating its message, which may quote a record or a credential."""

import re

_CAUSES = {
    r"already accessed by another|file lock .* could not": "the folder is in use by another store or process",
    r"authenticat|unauthori[sz]ed|wrongpass|no password|invalid.{1,20}(password|key)": "the credentials were refused",
    r"extension \"vector\"|type \"vector\"": "it needs pgvector: have an administrator run CREATE EXTENSION vector",
    r"unknown (redis )?command": "it needs Redis 8.2 or later, with vector sets",
    r"permission denied|forbidden|noperm|read.?only": "permission was denied",
    r"wrong.version.number|record.layer": "the server does not speak TLS; if that is intended, add tls=false",
    r"certificate": "the server's certificate was not accepted",
    r"no space left|disk.{1,4}full|maxmemory": "it is out of space",
    r"quota|rate.?limit|too many": "a quota or limit was reached",
    r"(database|role|tenant) .* (does not exist|not found)": "the database or user does not exist",
    r"not a directory|file exists": "the path is not a folder",
    r"connect|name or service|resolve host": "the server cannot be reached",
    r"timeout|timed out": "it did not answer in time",
}


def describe_failure(error: BaseException) -> str:
    """The error's type and code, and its likely cause in our own words."""
    name = type(error).__name__
    code = getattr(error, "sqlstate", None) or getattr(error, "status_code", None)
    label = f"{name} {code}" if code else name
    for pattern, cause in _CAUSES.items():
        if re.search(pattern, f"{name} {error}"[:2000], re.IGNORECASE):
            return f"{cause} ({label})"
    return label
