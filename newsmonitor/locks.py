"""Named locks that hold across workers and machines, and end with the process that took them."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection


@contextmanager
def lock(name: str, *, wait: bool = True) -> Iterator[bool]:
    """Yield whether the lock was taken, which it always is after waiting."""
    taken = _call("pg_advisory_lock" if wait else "pg_try_advisory_lock", name) is not False
    try:
        yield taken
    finally:
        if taken and connection.connection and connection.is_usable():
            _call("pg_advisory_unlock", name)


def _call(function: str, name: str) -> object:
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {function}(hashtextextended(%s, 0))", [name])
        return cursor.fetchone()[0]
