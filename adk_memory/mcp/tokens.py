"""Whose memory a bearer token opens."""

import secrets
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

import jwt
from mcp.server.auth.middleware.auth_context import get_access_token
from mcp.server.auth.provider import AccessToken

from adk_memory.mcp.tools import Owner

_AUDIENCE = "adk-memory"
_ALGORITHM = "HS256"


@dataclass(frozen=True)
class FixedToken:
    token: str = field(repr=False)
    owner: Owner

    async def verify_token(self, token: str) -> AccessToken | None:
        return _access(token, self.owner) if secrets.compare_digest(token.encode(), self.token.encode()) else None


@dataclass(frozen=True)
class SignedTokens:
    """JSON Web Tokens that name their app and user. With `app_name`, only that app's count."""

    secret: str = field(repr=False)
    app_name: str | None = None

    def issue(self, owner: Owner, lifetime: timedelta) -> str:
        claims = {"aud": _AUDIENCE, "app": owner[0], "sub": owner[1], "exp": datetime.now(UTC) + lifetime}
        return jwt.encode(claims, self.secret, _ALGORITHM)

    async def verify_token(self, token: str) -> AccessToken | None:
        try:
            claims = jwt.decode(token, self.secret, [_ALGORITHM], {"require": ["exp"]}, audience=_AUDIENCE)
        except jwt.InvalidTokenError:
            return None
        match claims:
            case {"app": str(app), "sub": str(user)} if app.strip() and user.strip() and self.app_name in (None, app):
                return _access(token, (app, user))
        return None


def token_owner() -> Owner:
    """Of the request that is being answered."""
    access = get_access_token()
    if access is None or access.subject is None:
        raise PermissionError("The request has no token.")
    return access.client_id, access.subject


def _access(token: str, owner: Owner) -> AccessToken:
    return AccessToken(token=token, client_id=owner[0], subject=owner[1], scopes=[])
