"""A private PostgreSQL in the data folder, run from the machine's own programs."""

import fcntl
import hashlib
import os
import pwd
import re
import shutil
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path

from newsmonitor.errors import UserError
from newsmonitor.home import is_root

OLDEST = 15
ROLE = "newsmonitor"
INSTALL = "brew install postgresql@17" if sys.platform == "darwin" else "sudo apt-get install postgresql"
# Letters are Unicode's, for lower() and ILIKE. Order is by code point, so no system upgrade breaks an index.
LOCALE = ("--locale=C", "--lc-ctype=" + ("en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"))
OPTIONS = {
    "listen_addresses": "",
    "shared_buffers": "256MB",
    "work_mem": "32MB",
    "random_page_cost": "1.1",
    "jit": "off",
    "client_connection_check_interval": "2s",  # A killed client's query ends, and frees its locks.
    "log_checkpoints": "off",
    "log_min_error_statement": "panic",  # Statements hold tokens and private headlines.
}
PATIENCE = 600  # seconds; recovery after a crash can be long
CLEAN_STOP = 20  # seconds


def installations() -> dict[int, Path]:
    """The folders that hold PostgreSQL's programs, by major version."""
    found = [
        *Path("/usr/lib/postgresql").glob("*/bin/initdb"),
        *Path("/usr").glob("pgsql-*/bin/initdb"),
        *Path("/opt/homebrew/opt").glob("postgresql*/bin/initdb"),
        *Path("/usr/local/opt").glob("postgresql*/bin/initdb"),
        *Path(sys.prefix).glob("postgresql/bin/initdb"),  # Where `make install` puts conda-forge's.
        *(Path(path).resolve() for path in [shutil.which("initdb")] if path),
    ]
    versions = {}
    for initdb in found:
        banner = subprocess.run([initdb, "--version"], capture_output=True, text=True).stdout
        if (major := re.search(r"\) (\d+)", banner)) and int(major[1]) >= OLDEST:
            versions[int(major[1])] = initdb.parent
    return versions


class Cluster:
    """Three file locks order its life. Each ends with its holders, so no crash leaves one behind.

    `turn` is held to start or stop the server, `users` is shared by the processes that need it, and
    `server` is inherited by every process of the server itself.
    """

    def __init__(self, home: Path) -> None:
        self.home = home
        self.folder = home / "postgres"
        self.data = self.folder / "data"
        self.pid_file = self.data / "postmaster.pid"
        self.log = home / "postgres.log"
        self._server: subprocess.Popen[bytes] | None = None

    @property
    def sockets(self) -> Path:
        # A socket's path holds about 100 bytes, and is given in a comma-separated list.
        if len(bytes(self.folder)) < 80 and not set(',"') & set(str(self.folder)):
            return self.folder
        return Path("/tmp") / f"newsmonitor-{hashlib.sha256(bytes(self.folder)).hexdigest()[:16]}"

    @cached_property
    def owner(self) -> tuple[int, int]:
        """The user and group that run the server: PostgreSQL refuses to run as root."""
        if not is_root():
            return os.geteuid(), os.getegid()
        if self.data.exists() and (status := self.data.stat()).st_uid:
            return status.st_uid, status.st_gid
        try:
            user = pwd.getpwnam("postgres")
        except KeyError:
            user = pwd.getpwnam("nobody")
        return user.pw_uid, user.pw_gid

    @cached_property
    def programs(self) -> Path:
        available = installations()
        if self.data.exists():
            major = int((self.data / "PG_VERSION").read_text())
            if major not in available:
                raise UserError(f"{self.data} needs PostgreSQL {major}, which is not installed or on PATH.")
            return available[major]
        if not available:
            raise UserError(f"PostgreSQL {OLDEST} or newer is not installed. Run: {INSTALL}")
        return available[max(available)]

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Keep the server up. The first process to come starts it, and the last to leave stops it."""
        with self._lock_file("users") as users:
            fcntl.flock(users, fcntl.LOCK_SH)
            try:
                self.revive()
                yield
            finally:
                with self._turn():
                    if _take(users):
                        self._stop()
                    fcntl.flock(users, fcntl.LOCK_UN)

    def is_listening(self) -> bool:
        return _answers(f"{self.sockets}/.s.PGSQL.5432")

    def lack_of_space(self) -> str:
        """Says so if the disk is full, which a server that crashes of it cannot even log."""
        full = shutil.disk_usage(self.home).free < 20_000_000
        return (
            f"no space is left on the disk that holds {self.home}. Free some and try again." if full else ""
        )

    def revive(self) -> None:
        """Return once the server takes queries, having created or started it if need be."""
        with self._turn():
            for folder in {self.folder, self.sockets}:
                self._claim(folder)
            launched = False
            deadline = time.monotonic() + PATIENCE
            while not (self.is_listening() and self._pid_lines()[7:8] == ["ready"]):
                if time.monotonic() > deadline:
                    raise UserError(f"PostgreSQL is not answering. See {self.log}.")
                with self._lock_file("server") as server:
                    if _take(server):
                        if launched:
                            raise UserError(f"PostgreSQL did not start: {self._complaint()}")
                        self._launch(server)
                        launched = True
                time.sleep(0.01)

    def _launch(self, server_lock: int) -> None:
        if not self.data.exists():
            self._create(server_lock)
        match self._pid_lines():
            case [pid, data, _, port, sockets, *_] if data == str(self.data):
                if _answers(f"{sockets}/.s.PGSQL.{port}"):
                    raise UserError(f"{data} is in use by a PostgreSQL started by hand. Stop process {pid}.")
        # No process of the server is left. Its number may now be a zombie's or another program's, and
        # PostgreSQL would take that for a running server.
        for stale in (self.pid_file, self.sockets / ".s.PGSQL.5432.lock"):
            stale.unlink(missing_ok=True)
        options = [f"--{name}={value}" for name, value in OPTIONS.items()]
        with self._reach(self.data) as (data, first), self._reach(self.sockets) as (sockets, second):
            arguments = ["-D", data, "-k", sockets, *options]
            self._server = self._spawn("postgres", arguments, [server_lock, first, second])

    def _create(self, server_lock: int) -> None:
        # Built beside its place, so that a half-made cluster is never taken for a whole one.
        draft = self.folder / "draft"
        shutil.rmtree(draft, ignore_errors=True)
        with self._reach(self.folder) as (folder, descriptor):
            arguments = ["-D", f"{folder}/{draft.name}", "-U", ROLE, "-A", "trust", "-E", "UTF8", *LOCALE]
            if self._spawn("initdb", arguments, [server_lock, descriptor]).wait():
                raise UserError(f"Cannot create the database in {self.folder}: {self._complaint()}")
        draft.rename(self.data)

    def _stop(self) -> None:
        with self._lock_file("server") as server:
            started = time.monotonic()
            while not _take(server) and (waited := time.monotonic() - started) < PATIENCE:
                # A clean shutdown that is asked for during recovery can hang. An immediate one loses nothing.
                how = signal.SIGINT if waited < CLEAN_STOP else signal.SIGQUIT
                with suppress(IndexError, ValueError, ProcessLookupError):
                    os.kill(int(self._pid_lines()[0]), how)
                time.sleep(0.02)
        if self._server:
            self._server.wait()
        if self.sockets != self.folder:
            with suppress(OSError):
                self.sockets.rmdir()

    def _claim(self, folder: Path) -> None:
        """Make a folder that only the server's user can enter."""
        folder.mkdir(mode=0o700, exist_ok=True)
        if folder.is_symlink() or folder.stat().st_uid not in {os.geteuid(), self.owner[0]}:
            raise UserError(f"{folder} belongs to another user.")
        folder.chmod(0o700)
        if is_root():
            os.chown(folder, *self.owner)

    @contextmanager
    def _reach(self, folder: Path) -> Iterator[tuple[str, int]]:
        """A path to one of the server's folders, and the descriptor that the server must inherit.

        Under root, the folders above may be closed to the server's user. Linux lets it in by descriptor,
        so none of them has to be opened up.
        """
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            by_descriptor = is_root() and sys.platform == "linux"
            yield f"/proc/self/fd/{descriptor}" if by_descriptor else str(folder), descriptor
        finally:
            os.close(descriptor)

    def _spawn(self, program: str, arguments: Sequence[str], keep: Sequence[int]) -> subprocess.Popen[bytes]:
        path = self.programs / program
        if self.log.exists() and self.log.stat().st_size > 5_000_000:
            self.log.replace(self.log.with_suffix(".log.old"))
        self.log.touch(mode=0o600)
        with self.log.open("a") as log:
            try:
                return subprocess.Popen(
                    [path, *arguments],
                    cwd="/",
                    env={"PATH": os.defpath, "LC_ALL": "C"},
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    pass_fds=keep,
                    start_new_session=True,
                    user=self.owner[0] if is_root() else None,
                    group=self.owner[1] if is_root() else None,
                    extra_groups=[] if is_root() else None,
                )
            except PermissionError as error:
                raise UserError(f"The database's user may not run {path}. Install it elsewhere.") from error

    def _complaint(self) -> str:
        causes = re.findall(r"(?:FATAL|PANIC|error): +(.*)", self.log.read_text(errors="replace"))
        return self.lack_of_space() or f"{causes[-1] if causes else 'it gave no reason'}. See {self.log}."

    def _pid_lines(self) -> list[str]:
        try:
            return [line.strip() for line in self.pid_file.read_text().splitlines()]
        except FileNotFoundError:
            return []

    @contextmanager
    def _lock_file(self, name: str) -> Iterator[int]:
        descriptor = os.open(self.home / f"{name}.lock", os.O_RDONLY | os.O_CREAT, 0o600)
        try:
            yield descriptor
        finally:
            os.close(descriptor)

    @contextmanager
    def _turn(self) -> Iterator[None]:
        with self._lock_file("turn") as turn:
            fcntl.flock(turn, fcntl.LOCK_EX)
            yield


def _answers(path: str) -> bool:
    with socket.socket(socket.AF_UNIX) as probe:
        return probe.connect_ex(path) == 0


def _take(lock: int) -> bool:
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
