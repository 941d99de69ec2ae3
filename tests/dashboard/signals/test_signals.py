from datetime import datetime, time, timedelta
from urllib.parse import urlencode

import feedparser
import pytest
from django.utils import timezone

from apps.ingest.models import Coverage, Feed, Monitor
from tests.dashboard.api.conftest import signed_in
from tests.factories import DAY, collected, headline, labelled, monitor, outbreak


def on(offset):
    return DAY + timedelta(offset)


def ids(api, status="open", **parameters):
    path = f"signals/?{urlencode({'monitor': 'dengue', 'status': status, **parameters})}"
    return [signal["id"] for signal in api.read(path)["results"]]


def judge(client, status, signal="ID-AC-2024-03-04"):
    return client.patch(f"/api/v1/signals/{signal}/?monitor=dengue", {"status": status}, format="json")


def test_a_signal_has_its_days_counts_words_and_headlines(api, quiet):
    stories = [*outbreak(DAY), *outbreak(on(1), stories=5)]
    outbreak(DAY, sentiment="positive", title="Panen raya")

    [signal] = api.read("signals/", monitor="dengue", province="ID-AC")["results"]

    assert (signal["province"], signal["start"], signal["end"]) == ("ID-AC", "2024-03-04", "2024-03-05")
    assert [day["observed"] for day in signal["days"]] == [8, 5]
    assert signal["summary"] == "13 negative stories, where fewer than one was expected."
    assert signal["before"] == [0] * 28
    assert signal["words"] == ["banjir rendam desa"]
    assert len(signal["headlines"]) == 5
    assert {row["id"] for row in signal["headlines"]} <= {story.pk for story in stories}


def test_days_and_provinces_choose_among_signals_and_leave_them_whole(api, quiet):
    outbreak(DAY), outbreak(on(1)), outbreak(on(7), "ID-BA")

    assert set(ids(api)) == {"ID-2024-03-04", "ID-AC-2024-03-04", "ID-2024-03-11", "ID-BA-2024-03-11"}
    assert ids(api, province="ID-BA") == ["ID-BA-2024-03-11"]
    assert set(ids(api, **{"from": on(1), "to": on(1)})) == {"ID-2024-03-04", "ID-AC-2024-03-04"}
    assert ids(api, q="gempa") == []
    assert ids(api, **{"from": "2030-01-01"}) == ids(api, to="2001-01-01") == []
    page = api.read("signals/", monitor="dengue", limit=3)
    assert (page["count"], len(api.read(page["next"])["results"])) == (4, 1)


def test_wire_copy_counts_once(api, quiet):
    outbreak(DAY, story=1, stories=12)

    assert ids(api) == []


def test_with_under_four_weeks_of_history_it_says_so(api):
    collected("dengue", on(-20), DAY)
    monitor("dengue", public=True)
    outbreak(DAY)

    reply = api.read("signals/", monitor="dengue")

    assert reply["results"] == []
    assert reply["message"] == "Signals need four weeks of history. Days collected before: 20 of 28."


def test_missed_days_are_no_history(api, quiet):
    Coverage.objects.filter(day__range=(on(-40), on(-1))).update(status="missed")
    outbreak(DAY)

    reply = api.read("signals/", monitor="dengue", first=DAY, to=DAY)

    assert (reply["results"], reply["days"]["history"]) == ([], 16)


def test_days_that_still_wait_for_labels_are_no_baseline(api, quiet):
    outbreak(DAY)
    for offset in range(-56, -6):
        headline(day=on(offset))

    assert ids(api) == []


@pytest.mark.parametrize("change", ["feed", "keywords", None])
def test_a_new_feed_or_new_keywords_raise_no_signal_by_themselves(api, change):
    collected("dengue", on(-56), on(13), source="google")
    monitor("dengue", public=True)
    moments = [timezone.make_aware(datetime.combine(DAY, time(9)))] * (change == "keywords")
    Monitor.objects.filter(slug="dengue").update(keyword_changes=moments)
    if change == "feed":
        Feed.objects.create(name="Kabar", url="https://kabar.example/rss", starts=[DAY])
    for offset in range(-1, 11):
        outbreak(on(offset), stories=5)

    reply = api.read("signals/", monitor="dengue", to=on(10))

    assert bool(reply["results"]) == (change is None)
    assert ("sources or keywords had just changed" in reply["message"]) == (change is not None)


def test_a_verdict_outlasts_late_news_that_moves_the_signal(api, quiet):
    outbreak(DAY)
    curator = signed_in("curator", "change_signalstate")

    assert judge(curator, "dismissed").json()["status"] == "dismissed"
    outbreak(on(-1))

    assert ids(api, province="ID-AC") == []
    assert ids(api, province="ID-AC", status="dismissed") == ["ID-AC-2024-03-03"]
    assert judge(curator, "acknowledged").status_code == 404
    assert judge(curator, "acknowledged", "ID-AC-2024-03-03").status_code == 200
    assert ids(api, status="acknowledged") == ["ID-AC-2024-03-03"]


def test_only_curators_judge_and_only_with_a_known_status(api, viewer, quiet):
    outbreak(DAY)

    assert judge(api, "dismissed").status_code == 401
    assert judge(viewer, "dismissed").status_code == 403
    assert judge(signed_in("curator", "change_signalstate"), "solved").status_code == 400
    assert len(ids(api, status="new")) == 2


@pytest.mark.parametrize("path", ["signals/", "signals.atom", "briefing/"])
def test_a_private_monitor_is_like_none_at_all(api, viewer, quiet, path):
    monitor("dengue", public=False)

    def ask(client, slug):
        return client.get(f"/api/v1/{path}", {"monitor": slug})

    assert ask(viewer, "dengue").status_code == 200
    assert ask(api, "dengue").status_code == 400
    assert ask(api, "dengue").content == ask(api, "unheard-of").content


def test_atom_keeps_text_as_text_and_an_entrys_id_while_it_grows(api, quiet):
    def read():
        asked = {"monitor": "dengue", "province": "ID-AC", "lang": "en"}
        return feedparser.parse(api.get("/api/v1/signals.atom", asked).content, sanitize_html=False)

    outbreak(DAY, title="<b>Banjir</b> & \ufffe longsor", url="javascript:alert(1)")
    before = read()
    outbreak(on(1))
    labelled(day=on(2))

    assert (before.version, before.bozo) == ("atom10", False)
    [entry], [grown] = before.entries, read().entries
    assert (entry.title, grown.title) == (
        "Dengue: Aceh, 4 March 2024",
        "Dengue: Aceh, 4\N{EN DASH}5 March 2024",
    )
    assert "&lt;b&gt;Banjir&lt;/b&gt; &amp;" in entry.summary
    assert "javascript" not in entry.summary
    assert entry.id == grown.id
