"""The whole road, in real processes."""

from datetime import timedelta

from django.utils import timezone

from tests.installation import Installation, eventually
from tests.standins.google import Article, GoogleNews


def test_the_schedule_puts_labelled_headlines_on_the_map_with_no_command(tmp_path):
    today = timezone.localdate()
    articles = [
        Article("Tiga Warga Jawa Barat Meninggal akibat DBD", today),
        Article("Kasus Demam Berdarah di Bali Turun", today - timedelta(5)),
    ]
    with GoogleNews(articles) as google:
        site = Installation(tmp_path / "home", NEWSMONITOR_GOOGLE_NEWS_URL=google.base)
        with site.serving() as server:

            def ask(endpoint):
                return server.http.get(f"/api/v1/{endpoint}/", params={"monitor": "dengue"}).json()

            eventually(lambda: ask("map")["total"]["headlines"] == 2)
            counts = {row["code"]: row["headlines"] for row in ask("map")["provinces"] if row["headlines"]}
            assert counts == {"ID-JB": 1, "ID-BA": 1}
            assert all(row["sentiment"] for row in ask("headlines")["results"])
    assert "Traceback" not in site.log.read_text()
