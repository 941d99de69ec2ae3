import os
import signal
import socket
import stat

import pytest

from apps.dashboard.seed import CURATOR
from newsmonitor import postgres
from tests.installation import Installation, descendants, eventually, processes


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    # Too long for a socket's path. As root, pytest's folder is also closed to the database's user.
    return Installation(tmp_path_factory.mktemp("site") / ("data, with 'spaces' " + "x" * 100))


def working(server):
    workers = server.http.get("/healthz").json().get("workers", {})
    return set(workers.values()) == {"running"}


def part(server, name):
    """The process ids of a part, its leader first."""
    return [pid for pid, line in descendants(server.pid).items() if f"newsmonitor.part {name}" in line]


@pytest.fixture(scope="class")
def server(site):
    with site.serving() as server:
        eventually(lambda: working(server))
        yield server


class TestWhileRunning:
    def test_the_sample_is_labelled_and_schedules_fire_with_no_command(self, site, server):
        eventually(lambda: server.http.get("/healthz").json()["backlog"] == 0)
        assert site.sql("SELECT count(*) FROM analysis_label")[0][0] >= 600
        assert site.sql("SELECT name FROM django_q_schedule WHERE task IS NULL") == []

    def test_the_first_migration_gives_curators_every_permission_of_theirs(self, site, server):
        granted = site.sql(
            "SELECT codename FROM auth_permission p JOIN auth_group_permissions g ON g.permission_id = p.id"
        )
        assert {codename for [codename] in granted} == {name.partition(".")[2] for name in CURATOR}

    def test_the_password_is_in_a_private_file_and_not_in_the_log(self, site, server):
        path = site.home / "admin-password"
        password = path.read_text().strip()
        assert stat.S_IMODE(path.stat().st_mode) == 0o600
        assert password not in site.log.read_text()
        token = server.http.get("/admin/login/").cookies["csrftoken"]
        form = {"username": "admin", "password": password, "csrfmiddlewaretoken": token}
        assert server.http.post("/admin/login/", data=form).status_code == 302

    def test_forwarded_headers_are_ignored_without_a_proxy(self, site, server):
        server.http.cookies.clear()
        token = server.http.get("/admin/login/").cookies["csrftoken"]
        form = {"username": "admin", "password": "wrong", "csrfmiddlewaretoken": token}
        server.http.post("/admin/login/", data=form, headers={"X-Forwarded-For": "203.0.113.9"})
        assert site.sql("SELECT host(ip_address) FROM axes_accessattempt") == [("127.0.0.1",)]

    def test_the_database_knows_letters_beyond_ascii(self, site, server):
        assert site.sql("SELECT 'CAFÉ' ILIKE 'café', to_tsvector('simple', 'É')") == [(True, "'é':1")]

    def test_a_task_that_kills_its_worker_or_its_connection_is_set_aside_with_the_cause(self, site, server):
        site.python(
            "from django_q.tasks import async_task; async_task('os._exit', 3);"
            "async_task('tests.installation.lose_the_database', cluster='analysis')"
        )
        query = "SELECT FROM django_q_task WHERE NOT success AND attempt_count = 3"
        eventually(lambda: len(site.sql(query)) == 2 and site.sql("SELECT FROM django_q_ormq") == [])
        for cause in ("exited with status 3", "could not use the database"):
            assert f"{cause} while running this task, on try 3" in site.log.read_text()

    def test_a_killed_web_server_worker_and_database_come_back(self, site, server):
        site.run("analyse")  # Beside the server.
        forked = eventually(lambda: working(server) and part(server, "cluster analysis")[1:])
        site.log.write_text("")
        killed = {part(server, "web")[0], forked[0]}
        for pid in killed:
            os.kill(pid, signal.SIGKILL)
        site.kill_database()
        eventually(lambda: "The analysis cluster ended" in site.log.read_text() and working(server))
        assert not killed & processes().keys()


def test_a_start_after_kill_9_takes_the_same_port_and_ctrl_c_leaves_nothing(site):
    with site.serving() as server:
        eventually(lambda: working(server))
        parts = set(part(server, ""))
        server.kill()
        eventually(lambda: not parts & processes().keys())
    site.kill_database()
    with site.serving(port=server.http.base_url.port) as server:
        eventually(lambda: working(server))
        everything = descendants(server.pid)
        assert any("postgres" in line for line in everything.values())
        server.send_signal(signal.SIGINT)
        assert server.wait() == 0
    eventually(lambda: not everything.keys() & processes().keys(), seconds=5)


def test_sigterm_to_an_ordinary_command_stops_its_database(site):
    command = site.spawn("shell", "--command", "import time; print('asleep', flush=True); time.sleep(99)")
    eventually(lambda: "asleep" in site.log.read_text())
    everything = descendants(command.pid)
    command.terminate()
    assert command.wait() == 128 + signal.SIGTERM
    assert everything
    eventually(lambda: not everything.keys() & processes().keys(), seconds=5)


def test_a_database_whose_clean_stop_hangs_is_stopped_all_the_same(site, monkeypatch):
    monkeypatch.setattr(postgres, "CLEAN_STOP", 0.5)
    site.home.mkdir(exist_ok=True)
    with site.cluster.in_use():
        [postmaster] = site.postmaster()
        everything = descendants(postmaster)
        [checkpointer] = [pid for pid, line in everything.items() if "checkpointer" in line]
        os.kill(checkpointer, signal.SIGSTOP)
    assert not {postmaster, *everything} & processes().keys()


def test_a_taken_port_is_refused_before_the_database_is_made(tmp_path):
    site = Installation(tmp_path / "data")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"port {port}" in site.refusal("start", f"--port={port}")
    assert not site.cluster.folder.exists()


def test_an_unreachable_database_gets_one_line_without_the_password(site):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"postgres://news:rahasia@127.0.0.1:{deaf.getsockname()[1]}/news"
        line = site.refusal("start", "--port=0", DATABASE_URL=url)
    assert "DATABASE_URL" in line
    assert "rahasia" not in line


def test_an_https_address_passes_the_deployment_checks(site):
    done = site.run("check", "--deploy", "--fail-level=WARNING", NEWSMONITOR_SITE_URL="https://news.example")
    assert "no issues (0 silenced)" in done.stdout
