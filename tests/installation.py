"""The product as an operator runs it: real commands in real processes, on a data folder of its own."""

import os
import re
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import httpx
import psycopg
from django.db import connection

from newsmonitor.postgres import ROLE, Cluster

MANAGE = Path(__file__).parents[1] / "manage.py"


def eventually(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"waited in vain for {condition}"
        time.sleep(0.1)
    return result


def processes():
    """Each living process's parent and command line, by process id."""
    rows = subprocess.check_output(
        ["ps", "-Aww", "-o", "pid=,ppid=,stat=,args="], text=True, errors="replace"
    )
    fields = (line.split(None, 3) for line in rows.splitlines())
    return {int(row[0]): (int(row[1]), row[3]) for row in fields if len(row) == 4 and row[2][0] != "Z"}


def descendants(pid):
    """The command line of each, by process id."""
    table, found = processes(), {pid: ""}
    while new := {n: line for n, (parent, line) in table.items() if parent in found and n not in found}:
        found |= new
    del found[pid]
    return found


def lose_the_database():
    """A task for a worker."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_terminate_backend(pg_backend_pid())")


class Installation:
    def __init__(self, home, **variables):
        self.home = Path(home).resolve()
        self.cluster = Cluster(self.home)
        self.log = self.home.with_name(f"{self.home.name}.log")
        inherited = {
            k: v for k, v in os.environ.items() if not k.startswith(("NEWSMONITOR_", "DATABASE_URL"))
        }
        self.environment = inherited | {
            "DJANGO_SETTINGS_MODULE": "newsmonitor.settings",
            "NEWSMONITOR_HOME": str(self.home),
            "NEWSMONITOR_OFFLINE": "1",
            "NEWSMONITOR_REQUEST_INTERVAL": "0",
            **variables,
        }

    def run(self, *arguments, check=True, **variables):
        command = [sys.executable, MANAGE, *arguments]
        done = subprocess.run(command, env=self.environment | variables, capture_output=True, text=True)
        assert not (check and done.returncode), done.stderr
        return done

    def refusal(self, *arguments, **variables):
        """The one line with which a command fails."""
        done = self.run(*arguments, check=False, **variables)
        assert done.returncode
        [line] = done.stderr.splitlines()
        return line

    def python(self, code):
        return self.run("shell", "--verbosity=0", "--command", code).stdout.strip()

    def spawn(self, *arguments, **variables):
        with self.log.open("a") as log:
            command = [sys.executable, MANAGE, *arguments]
            return subprocess.Popen(command, env=self.environment | variables, stdout=log, stderr=log)

    @contextmanager
    def serving(self, command="start", port=0):
        """Yield the supervisor's process, with an HTTP client as its `http`."""
        self.log.write_text("")
        server = self.spawn(command, f"--port={port}")
        try:
            eventually(lambda: "Ctrl-C" in self.log.read_text() or server.poll() is not None)
            assert server.poll() is None, self.log.read_text()
            address = re.search(r"is at (\S+)/", self.log.read_text())[1]
            with httpx.Client(base_url=address, timeout=60, trust_env=False) as server.http:
                yield server
        finally:
            server.terminate()
            server.wait()

    def sql(self, query, *parameters):
        """Rows from the embedded database, which something else must be keeping up."""
        with psycopg.connect(host=str(self.cluster.sockets), user=ROLE, dbname="postgres") as session:
            cursor = session.execute(query, parameters or None)
            return cursor.fetchall() if cursor.description is not None else None

    def postmaster(self):
        """Its process id in a list, which is empty while the file may hold a dead server's."""
        return [int(self.cluster.pid_file.read_text().split()[0])] if self.cluster.is_listening() else []

    def kill_database(self):
        os.kill(*self.postmaster(), signal.SIGKILL)
