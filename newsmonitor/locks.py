"""Named locks that hold across workers and machines, and end with the process that took them."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.db import Error, connection


@contextmanager
def lock(name: str, *, wait: bool = True, shared: bool = False) -> Iterator[bool]:
    """Yield whether the lock was taken, which it always is after waiting."""
    mode = "_shared" if shared else ""
    taken = _call(f"pg_{'' if wait else 'try_'}advisory_lock{mode}", name) is not False
    try:
        yield taken
    finally:
        if taken and connection.connection:
            with suppress(Error):  # A lost connection has let go already, and the first error says more.
                _call(f"pg_advisory_unlock{mode}", name)


def _call(function: str, name: str) -> object:
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {function}(hashtextextended(%s, 0))", [name])
        return cursor.fetchone()[0]
