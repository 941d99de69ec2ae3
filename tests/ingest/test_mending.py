from io import StringIO

import pytest
from django.core.management import call_command
from django.utils import timezone

from apps.ingest import mending, tasks
from apps.ingest.models import CutTitle, Headline, Todo
from tests.standins import rss
from tests.standins.google import Article
from tests.standins.server import Reply

CUT = "Kasus DBD di Garut Naik, Dinkes Minta Warga ..."
FULL = "Kasus DBD di Garut Naik, Dinkes Minta Warga Kuras Bak - Ini Caranya"


def collect(google, url=None, **fields):
    google.articles = [Article(CUT, timezone.localdate(), url=url or f"{google.url}/berita/1", **fields)]
    call_command("collect", "--monitor", "dengue", stdout=StringIO())
    return Headline.objects.get()


def paths(server):
    return [request.path for request in server.requests]


@pytest.mark.parametrize("old_link", [True, False])
def test_a_cut_title_is_mended_once_and_labelled_again(google, old_link):
    google.pages["/berita/1"] = rss.article_page(FULL)
    collect(google, old_link=old_link)
    headline = collect(google, old_link=old_link)
    assert (headline.title, headline.url, headline.todo) == (FULL, f"{google.url}/berita/1", Todo.LABEL)
    assert paths(google).count("/berita/1") == 1


@pytest.mark.parametrize(
    "robots", [Reply("User-agent: *\nDisallow: /*/1$"), Reply(status=403), Reply(status=503)]
)
def test_robots_txt_is_obeyed(google, robots):
    google.pages |= {"/robots.txt": robots, "/berita/1": rss.article_page(FULL)}
    assert collect(google).title == CUT
    assert "/berita/1" not in paths(google)


def test_another_pages_title_is_not_taken(google):
    google.pages["/berita/1"] = rss.article_page("Halaman Tidak Ditemukan")
    assert collect(google).title == CUT
    assert CutTitle.objects.get().due_at is None


def test_a_failing_page_is_given_up_after_a_few_tries(google):
    google.pages["/berita/1"] = Reply(status=500)
    collect(google, old_link=True)
    while CutTitle.objects.exclude(due_at=None).update(due_at=timezone.now()):
        tasks.mend_titles()
    assert paths(google).count("/berita/1") == mending.TRIES


def test_a_link_cannot_lead_to_another_server_on_this_machine(google, serve):
    private = serve({"/": rss.article_page(FULL)})
    assert collect(google, private.url, old_link=True).title == CUT
    assert private.requests == []
