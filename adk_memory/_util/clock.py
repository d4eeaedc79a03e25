"""The calendar of the user whose turn it is. Without one, it is the server's."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import date, datetime, time
from zoneinfo import ZoneInfo

logger = logging.getLogger(__name__)

TIME_ZONE_KEY = "user:time_zone"

_zone: ContextVar[ZoneInfo | None] = ContextVar("zone", default=None)


@contextmanager
def in_time_zone(name: object) -> Iterator[None]:
    try:
        zone = ZoneInfo(str(name).strip()) if name else None
    except (KeyError, ValueError, OSError):
        logger.error("%s is no zone such as Europe/Madrid, so dates are the server's.", TIME_ZONE_KEY)
        zone = None
    token = _zone.set(zone)
    try:
        yield
    finally:
        _zone.reset(token)


def local(moment: datetime) -> datetime:
    return moment.astimezone(_zone.get())


def today() -> date:
    return datetime.now(_zone.get()).date()


def start_of(day: date) -> float:
    """In seconds since 1970."""
    return datetime.combine(max(day, date(1971, 1, 1)), time.min, _zone.get()).timestamp()
