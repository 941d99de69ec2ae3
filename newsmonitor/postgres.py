"""A private PostgreSQL in the data folder, run from the machine's own programs."""

import fcntl
import hashlib
import os
import pwd
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import IO

from newsmonitor.errors import UserError
from newsmonitor.home import is_root

OLDEST = 15
ROLE = "newsmonitor"
INSTALL = "brew install postgresql@17" if sys.platform == "darwin" else "sudo apt-get install postgresql"


def installations() -> dict[int, Path]:
    """The folders that hold PostgreSQL's programs, by major version."""
    found = [
        *Path("/usr/lib/postgresql").glob("*/bin/initdb"),
        *Path("/usr").glob("pgsql-*/bin/initdb"),
        *Path("/opt/homebrew/opt").glob("postgresql*/bin/initdb"),
        *Path("/usr/local/opt").glob("postgresql*/bin/initdb"),
        *(Path(path).resolve() for path in [shutil.which("initdb")] if path),
    ]
    versions = {}
    for initdb in found:
        banner = subprocess.run([initdb, "--version"], capture_output=True, text=True).stdout
        with suppress(IndexError, ValueError):
            versions[int(banner.split()[2].split(".")[0])] = initdb.parent
    return {major: folder for major, folder in versions.items() if major >= OLDEST}


class Cluster:
    def __init__(self, home: Path) -> None:
        self.home = home
        self.folder = home / "postgres"
        self.data = self.folder / "data"
        self.log = self.folder / "log"

    @property
    def sockets(self) -> Path:
        # A socket's path holds about 100 bytes, and passes through a shell and a comma-separated list.
        if len(bytes(self.folder)) < 80 and not set(",\"'\\$`") & set(str(self.folder)):
            return self.folder
        return Path("/tmp") / f"newsmonitor-{hashlib.sha256(bytes(self.folder)).hexdigest()[:16]}"

    @cached_property
    def owner(self) -> pwd.struct_passwd:
        """Who runs the server: PostgreSQL refuses to run as root."""
        if not is_root():
            return pwd.getpwuid(os.geteuid())
        if self.data.exists():
            return pwd.getpwuid(self.data.stat().st_uid)
        try:
            return pwd.getpwnam("postgres")
        except KeyError:
            return pwd.getpwnam("nobody")

    @cached_property
    def programs(self) -> Path:
        available = installations()
        if self.data.exists():
            major = int((self.data / "PG_VERSION").read_text())
            if major not in available:
                raise UserError(f"{self.data} needs PostgreSQL {major}, which is not installed.")
            return available[major]
        if not available:
            raise UserError(f"PostgreSQL {OLDEST} or newer is not installed. Run: {INSTALL}")
        return available[max(available)]

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Keep the server up. The first process to come starts it, and the last to leave stops it."""
        with (self.home / "users.lock").open("w") as users:
            with self._turn():
                fcntl.flock(users, fcntl.LOCK_SH)
                self.start()
            try:
                yield
            finally:
                with self._turn():
                    if _is_last(users):
                        self._run("pg_ctl", "stop", "--mode=fast")
                    fcntl.flock(users, fcntl.LOCK_UN)

    def start(self) -> None:
        for folder in {self.folder, self.sockets}:
            self._claim(folder)
        if not self.data.exists():
            self._create()
        if self._run("pg_ctl", "status").returncode == 0:
            return
        options = f"-c listen_addresses='' -c jit=off -c shared_buffers=256MB -k '{self.sockets}'"
        if self._run("pg_ctl", "start", "--log=../log", "--timeout=600", "-o", options).returncode:
            raise UserError(f"PostgreSQL did not start. See {self.log}.")

    def _create(self) -> None:
        # Built beside its place, so that a half-made cluster is never taken for a whole one.
        draft = self.folder / "draft"
        shutil.rmtree(draft, ignore_errors=True)
        done = self._run("initdb", "-D", str(draft), "-U", ROLE, "-A", "trust", "-E", "UTF8", "--locale=C")
        if done.returncode:
            raise UserError(f"Cannot create the database in {self.folder}: {' '.join(done.stderr.split())}")
        draft.rename(self.data)

    def _claim(self, folder: Path) -> None:
        """Make a folder that only the server's user can enter."""
        folder.mkdir(mode=0o700, exist_ok=True)
        if folder.is_symlink() or folder.stat().st_uid not in {os.geteuid(), self.owner.pw_uid}:
            raise UserError(f"{folder} belongs to another user.")
        if is_root():
            os.chown(folder, self.owner.pw_uid, self.owner.pw_gid)
            self.home.chmod(self.home.stat().st_mode | 0o011)

    def _run(self, program: str, *arguments: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            [self.programs / program, *arguments],
            cwd=self.data if self.data.exists() else self.folder,
            env={"PGDATA": str(self.data), "PATH": os.defpath, "LC_ALL": "C"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            start_new_session=True,
            user=self.owner.pw_uid if is_root() else None,
            group=self.owner.pw_gid if is_root() else None,
            extra_groups=[] if is_root() else None,
        )

    @contextmanager
    def _turn(self) -> Iterator[None]:
        with (self.home / "turn.lock").open("w") as turn:
            fcntl.flock(turn, fcntl.LOCK_EX)
            yield


def _is_last(users: IO[str]) -> bool:
    try:
        fcntl.flock(users, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
