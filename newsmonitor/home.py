"""The data folder, and the secrets kept in it."""

import os
import secrets
import tempfile
from pathlib import Path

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
    return folder


def secret(path: Path, length: int = 48) -> str:
    """The random text in a file that only its owner can read, written whole on first use."""
    try:
        if not path.exists():
            with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
                print(secrets.token_urlsafe(length), file=draft, flush=True)
                os.fsync(draft.fileno())
                os.link(draft.name, path)
    except FileExistsError:
        pass  # Another process was first.
    except OSError as error:
        raise UserError(f"Cannot write {path}: {error.strerror}.") from error
    return path.read_text().strip()
