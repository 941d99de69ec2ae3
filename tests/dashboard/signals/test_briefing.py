from datetime import timedelta

from apps.ingest.models import Coverage
from tests.factories import DAY, labelled, monitor, outbreak, outlet


def read(api, **parameters):
    return api.read("briefing/", **{"monitor": "dengue", "first": DAY, "lang": "en", **parameters})


def test_it_gives_counts_change_signals_stories_and_collection(api, quiet):
    outbreak(DAY - timedelta(7), sentiment="positive", stories=10)
    outbreak(DAY + timedelta(2), stories=9)
    for host in ["kabar.example", "warta.example", "suara.example"]:
        labelled("Pasien membludak", places=["ID-BA"], story=-1, media=outlet(host), url=f"https://{host}/1")

    text = read(api, first=DAY + timedelta(3))["text"]

    assert text.startswith("*Weekly briefing: Dengue*\nNationwide, 4\N{EN DASH}10 March 2024\n")
    for part in [
        "12 headlines: 12 negative, 0 neutral, 0 positive. 100% were negative, up 100 points.",
        "headlines up 2 from 10, negative headlines up 12 from 0.",
        "The most negative headlines: Aceh (9), Bali (3).",
        "- Aceh, 6 March 2024: 9 negative stories, where fewer than one was expected. (banjir rendam desa)",
        "- Pasien membludak (kabar.example, 2 more copies)\nhttps://kabar.example/1\n",
        "7 of 7 days collected.",
    ]:
        assert part in text
    assert text.count("Pasien membludak") == 1


def test_a_provinces_briefing_in_indonesian_holds_its_news_alone(api, quiet):
    outbreak(DAY)
    labelled("Pasien membludak", places=["ID-JB"])

    reply = read(api, province="ID-JB", lang="id")

    assert reply["subtitle"] == "Jawa Barat, 4\N{EN DASH}10 Maret 2024"
    assert "1 judul berita: 1 negatif" in reply["text"]
    assert "Pasien membludak" in reply["text"]
    assert "Aceh" not in reply["text"]
    assert "province" in api.read("briefing/", 400, monitor="dengue", province="ID-JB,ID-AC")


def test_a_week_with_a_gap_is_not_compared(api, quiet):
    Coverage.objects.filter(day=DAY + timedelta(1)).update(status="missed")
    labelled()

    text = read(api)["text"]

    assert "It is not compared with the week before" in text
    assert "6 of 7 days collected." in text


def test_a_week_that_was_not_collected_is_not_called_quiet(api, quiet):
    text = read(api, first="2020-01-01")["text"]

    assert "This week was not collected" in text
    assert "no signals" not in text


def test_it_opens_on_the_last_week_with_news_and_names_a_filter(api, quiet):
    labelled("Stok obat menipis", day=DAY + timedelta(8))

    reply = api.read("briefing/", monitor="dengue", q="obat", lang="en")

    assert (reply["from"], reply["to"]) == ("2024-03-11", "2024-03-17")
    assert "Only headlines that match this filter are counted: q=obat." in reply["text"]


def test_invented_headlines_are_marked_and_not_linked(api):
    monitor("sample", public=True)
    labelled(monitors=["sample"], url="https://kabar.example/1")

    text = read(api, monitor="sample")["text"]

    assert "Invented headlines" in text
    assert "kabar.example/1" not in text
