"""A 90-day backfill of 10,000 items from a faulty stand-in for Google News, killed twice on the way.

    python -m benchmarks.backfill

Checks that every item is stored once, and sets the requests against one query per keyword per day.
"""

import argparse
import json
import random
import tempfile
from datetime import date, timedelta
from pathlib import Path

from tests.installation import Installation, eventually
from tests.standins.google import CONSENT, ENDS, TOO_MANY, UNAVAILABLE, GoogleNews, invented_news
from tests.standins.server import HANG

FIRST, DAYS, ITEMS = date(2021, 3, 1), 90, 10_000
KILLED_AFTER = (40, 110)  # requests
FAULT_RATE = 0.05
BRANDS = "sinovac astrazeneca moderna pfizer sinopharm novavax sputnik-v janssen zifivax"
# For a starting monitor, the share of the titles that hold each of these words.
SUBJECTS = {
    "covid-19-vaccines": {"vaksin": 30, "vaksinasi": 35, "vaksin covid": 10}
    | {brand: 9 / rank for rank, brand in enumerate(BRANDS.split(), 1)},
    "dengue": {"dbd": 45, "demam berdarah": 30, "dengue": 15, "aedes": 5, "wolbachia": 5},
}
STATE = """
import json
from apps.ingest.coverage import statuses
m = Monitor.objects.get(slug={slug!r})
titles = [headline.title for headline in m.headlines.all()]
print(json.dumps([titles, list(statuses(m).values()), len(m.matcher().keywords)]))
"""


def measure(slug: str, ends: str, seed: int) -> str:
    articles = invented_news(ITEMS, FIRST, DAYS, SUBJECTS[slug], seed)
    chance, faults = random.Random(seed), []

    def fault(query: str) -> object:
        if len(google.searches) == 70:
            faults.append(HANG)
        elif chance.random() < FAULT_RATE:
            faults.append(chance.choice([TOO_MANY, UNAVAILABLE, CONSENT]))
        else:
            return None
        return faults[-1]

    with GoogleNews(articles, ends, fault=fault) as google, tempfile.TemporaryDirectory() as folder:
        site = Installation(Path(folder) / "home", NEWSMONITOR_GOOGLE_NEWS_URL=google.base)
        command = ["collect", f"--monitor={slug}", f"--from={FIRST}", f"--to={FIRST + timedelta(DAYS - 1)}"]
        for requests in KILLED_AFTER:
            collector = site.spawn(*command)
            eventually(lambda requests=requests: len(google.searches) >= requests)
            assert collector.poll() is None, site.log.read_text()
            collector.kill()
            collector.wait()
        site.run(*command)
        titles, statuses, keywords = json.loads(site.python(STATE.format(slug=slug)))

    assert sorted(titles) == sorted(article.title for article in articles)
    assert statuses == ["complete"] * DAYS
    used, plain = len(google.searches), keywords * DAYS
    return f"| {slug} | {keywords} | {ends} | {used} | {len(faults)} | {plain} | {used / plain:.2f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ends", choices=ENDS, nargs="+", default=list(ENDS))
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    print(
        "| Monitor | Keywords | Date operators | Requests | Of them refused | One a keyword and day | Ratio |"
    )
    print("|---" * 7 + "|")
    for slug in SUBJECTS:
        for ends in options.ends:
            print(measure(slug, ends, options.seed), flush=True)


if __name__ == "__main__":
    main()
