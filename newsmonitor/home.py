"""The data folder, and the secrets kept in it."""

import os
import secrets
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

import platformdirs

from newsmonitor.errors import UserError


def is_root() -> bool:
    return os.geteuid() == 0


def data_folder() -> Path:
    """The data folder, created on first use."""
    # PostgreSQL runs as another user then, who cannot pass through /root.
    default = "/var/lib/newsmonitor" if is_root() else platformdirs.user_data_dir("newsmonitor")
    folder = Path(os.environ.get("NEWSMONITOR_HOME") or default).expanduser().resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise UserError(f"Cannot use {folder} as the data folder: {error.strerror}.") from error
    if not os.access(folder, os.R_OK | os.X_OK):
        raise UserError(f"The data folder {folder} is closed to this user. Set NEWSMONITOR_HOME to another.")
    return folder


@contextmanager
def written_whole(path: Path, *, replace: bool = True) -> Iterator[IO[bytes]]:
    """A file that only its owner can read, and that gets its name once it is complete and on disk."""
    try:
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".unfinished-") as folder:
            draft = Path(folder, "draft")
            draft.touch(mode=0o600)
            with draft.open("wb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            if replace:
                draft.replace(path)
            else:
                with suppress(FileExistsError):  # Another process was first.
                    path.hardlink_to(draft)
    except OSError as error:
        raise UserError(f"Cannot write {path}: {error.strerror}.") from error


def secret(path: Path, length: int = 48) -> str:
    """The random text in a file, which is made on first use."""
    if not path.exists():
        with written_whole(path, replace=False) as file:
            file.write(f"{secrets.token_urlsafe(length)}\n".encode())
    return path.read_text().strip()
