"""Redis 8 vector sets.

    {collection}:dimension       the size of the vectors
    {collection}:record:KEY      a hash: the document, the time of retrieval, and the record's entry in the listing
    {collection}:vectors:SCOPE   a vector set for each namespace, whose attributes are what filters read
    {collection}:listing         a sorted set of SCOPE:SESSION:KEY, paged by prefix

Each request is one script, so no reader or crash sees these disagree.
"""

import json
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import Any
from urllib.parse import urlencode

import numpy as np
from numpy.typing import NDArray

from adk_memory.errors import ConfigurationError, MissingExtraError
from adk_memory.stores.base import Hit, Record
from adk_memory.stores.driver import DriverStore, Page
from adk_memory.stores.rows import Row, Where, to_record

try:
    from redis.asyncio import BlockingConnectionPool, Redis
    from redis.asyncio.retry import Retry
    from redis.backoff import NoBackoff
    from redis.client import NEVER_DECODE
except ImportError as error:
    raise MissingExtraError("Redis", "redis") from error

_CLIENT_OPTIONS = ("db", "ssl_ca_certs", "ssl_certfile", "ssl_keyfile", "ssl_cert_reqs", "ssl_check_hostname")
_PAGE = 200
_OLDEST_VERSION = 0x080200  # Before it, a filter on keywords silently matches nothing.

# Searches never use the graph, but a sparse one that holds equal vectors can crash Redis 8.8 when one is removed.
# Format version 1 made such graphs. They are rebuilt before their next change, unless that would hold up the server.
_PRELUDE = """
local LINKS, MOST_TO_REBUILD = 16, 5000
local listing = KEYS[1]
local prefix = string.sub(listing, 1, -#'listing' - 1)
local function record(key) return prefix .. 'record:' .. key end
local function vectors(entry) return prefix .. 'vectors:' .. string.sub(entry, 1, 32) end
local function add(set, links, key, vector, attributes)
    redis.call('VADD', set, 'FP32', vector, key, 'NOQUANT', 'EF', 8, 'M', links, 'SETATTR', attributes)
end
local function make_safe(set)
    local fields, info = redis.call('VINFO', set) or {}, {}
    for i = 1, #fields, 2 do info[fields[i].ok or fields[i]] = fields[i + 1] end
    local links = info['hnsw-m'] or LINKS
    if links >= LINKS or info.size > MOST_TO_REBUILD then return links end
    redis.call('DEL', set .. ':new') -- What a failed rebuild left.
    for _, key in ipairs(redis.call('VRANDMEMBER', set, info.size)) do
        add(set .. ':new', LINKS, key, redis.call('VEMB', set, key, 'RAW')[2], redis.call('VGETATTR', set, key))
    end
    redis.call('RENAME', set .. ':new', set)
    return LINKS
end
local function remove(key)
    local entry = redis.call('HGET', record(key), 'entry')
    if entry then
        make_safe(vectors(entry))
        redis.call('VREM', vectors(entry), key)
        redis.call('ZREM', listing, entry)
        redis.call('DEL', record(key))
    end
end
"""

_DESCRIBE = "return {redis.REDIS_VERSION_NUM or 0, redis.call('GET', prefix .. 'dimension')}"

_WRITE = """
redis.call('SET', prefix .. 'dimension', #ARGV[2] / 4, 'NX')
for i = 1, #ARGV, 5 do
    local entry, vector, attributes, document, retrieved_at = unpack(ARGV, i, i + 4)
    local key = string.sub(entry, -32)
    remove(key)
    add(vectors(entry), make_safe(vectors(entry)), key, vector, attributes)
    redis.call('HSET', record(key), 'entry', entry, 'document', document, 'retrieved_at', retrieved_at)
    redis.call('ZADD', listing, 0, entry)
end
"""

# TRUTH scans the whole set. Without it, a selective filter loses records.
_SEARCH = """
local set = vectors(ARGV[1])
local count = math.min(tonumber(ARGV[3]), redis.call('VCARD', set))
if count == 0 then return {} end
local found = redis.call('VSIM', set, 'FP32', ARGV[2], 'WITHSCORES', 'COUNT', count, 'TRUTH', unpack(ARGV, 4))
local hits = {}
for i = 1, #found, 2 do
    local fields = redis.call('HMGET', record(found[i]), 'document', 'retrieved_at')
    hits[#hits + 1] = {fields[1], fields[2], found[i + 1]}
end
return hits
"""

_FETCH = """
local records = {}
for _, key in ipairs(ARGV) do
    local fields = redis.call('HMGET', record(key), 'document', 'retrieved_at', 'entry')
    if fields[1] then
        records[#records + 1] = {fields[1], fields[2], redis.call('VEMB', vectors(fields[3]), key, 'RAW')[2]}
    end
end
return records
"""

_TOUCH = """
for i = 2, #ARGV do
    if redis.call('EXISTS', record(ARGV[i])) == 1 then redis.call('HSET', record(ARGV[i]), 'retrieved_at', ARGV[1]) end
end
"""

_DELETE = "for _, key in ipairs(ARGV) do remove(key) end"

_CLEAR_SOME = """
local entries = redis.call('ZRANGE', listing, '[' .. ARGV[1], '(' .. ARGV[1] .. '~', 'BYLEX', 'LIMIT', 0, ARGV[2])
for _, entry in ipairs(entries) do
    remove(string.sub(entry, -32))
    redis.call('ZREM', listing, entry)
end
return #entries
"""


class RedisVectorStore(DriverStore[Redis]):
    """Takes `redis://:password@host:6379/0` (`rediss://` for TLS), or a `redis.asyncio.Redis`."""

    leaves_behind = "Redis keeps deleted values on disk until its next snapshot or AOF rewrite."

    _name = "Redis"
    _options = _CLIENT_OPTIONS
    _client_type = Redis
    # A script holds up every other client, so each is kept short.
    _rows_per_write = 200
    _keys_per_request = 500

    def _configure(self) -> None:
        self._prefix = f"{{{self._collection}}}:"
        if self._given is None and not (self._address.server(takes_path=True).path or "0").isdecimal():
            raise ConfigurationError("The path of a redis URI is the number of a database, as in redis://host/0.")

    @asynccontextmanager
    async def _connect(self) -> AsyncIterator[Redis]:
        options = urlencode(self._given_options(_CLIENT_OPTIONS))
        pool = BlockingConnectionPool.from_url(
            f"{self._address.scheme}://{self._address.place}?{options}",
            max_connections=16,
            timeout=None,
            socket_connect_timeout=10,
            socket_timeout=self._timeout,
            retry=Retry(NoBackoff(), 1),  # Replaces a connection that died while idle.
        )
        async with Redis.from_pool(pool) as client:
            yield client

    async def _read_dimension(self, client: Redis) -> int | None:
        version, dimension = await self._script(client, _DESCRIBE, [])
        if version < _OLDEST_VERSION:
            raise ConfigurationError(f"{self._label} is too old. It needs Redis 8.2 or later, with vector sets.")
        return None if dimension is None else int(dimension)

    async def _create(self, client: Redis, dimension: int) -> None:
        await client.set(f"{self._prefix}dimension", dimension, nx=True)

    async def _write(self, client: Redis, rows: Sequence[Row]) -> None:
        arguments: list[str | bytes] = []
        for row in rows:
            # As one string, the terms are matched without parsing an array for each test.
            terms = f" {' '.join(row.terms)} "
            arguments += [
                f"{row.scope}:{row.session}:{row.key}",
                row.vector.astype("<f4").tobytes(),
                json.dumps({"terms": terms, "kind": row.kind, "session": row.session, "created_at": row.created_at}),
                row.document,
                "" if row.retrieved_at is None else repr(row.retrieved_at),
            ]
        await self._script(client, _WRITE, arguments)

    async def _search(self, client: Redis, vector: NDArray[np.float32], where: Where, limit: int) -> list[Hit]:
        expression = _expression(where)
        arguments = [where.equal["scope"], vector.astype("<f4").tobytes(), limit]
        found = await self._script(client, _SEARCH, [*arguments, "FILTER", expression] if expression else arguments)
        # Redis scores from 0 to 1.
        return [Hit(to_record(document, at or None), 2 * float(score) - 1) for document, at, score in found]

    async def _fetch(self, client: Redis, keys: Sequence[str]) -> list[Record]:
        found = await self._script(client, _FETCH, keys)
        return [to_record(document, at or None, np.frombuffer(vector, "<f4")) for document, at, vector in found]

    async def _page(self, client: Redis, where: Where, cursor: str | None) -> Page:
        prefix = f"{where.equal['scope']}:{where.equal.get('session', '')}" if "scope" in where.equal else ""
        start = f"[{prefix}" if cursor is None else f"({cursor}"
        found: list[Any] = await client.zrangebylex(f"{self._prefix}listing", start, f"({prefix}~", 0, _PAGE)
        entries = [entry.decode() if isinstance(entry, bytes) else entry for entry in found]
        records = await self._fetch(client, [entry.rpartition(":")[2] for entry in entries])
        return records, entries[-1] if len(entries) == _PAGE else None

    async def _touch(self, client: Redis, keys: Sequence[str], at: float) -> None:
        await self._script(client, _TOUCH, [repr(at), *keys])

    async def _delete(self, client: Redis, keys: Sequence[str]) -> None:
        await self._script(client, _DELETE, keys)

    async def _clear(self, client: Redis, scope: str) -> None:
        while await self._script(client, _CLEAR_SOME, [scope, _PAGE]) == _PAGE:
            pass

    async def _script(self, client: Redis, body: str, arguments: Sequence[Any]) -> Any:
        # Vectors come back as bytes, even from a client that was told to decode its replies.
        command = ("EVAL", _PRELUDE + body, 1, f"{self._prefix}listing", *arguments)
        return await client.execute_command(*command, **{NEVER_DECODE: True})  # type: ignore[no-untyped-call]


def _expression(where: Where) -> str:
    tests = [f'.{name} == "{value}"' for name, value in where.equal.items() if name != "scope"]
    tests += [f".created_at {sign} {time:.6f}" for sign, time in where.bounds().items()]
    if where.any_term:
        tests.append("(" + " or ".join(f'" {term} " in .terms' for term in where.any_term) + ")")
    return " and ".join(tests)
