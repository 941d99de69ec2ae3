"""Time the dashboard's pages and controls in Chromium, on a data folder that generate.py has filled.

    NEWSMONITOR_HOME=/tmp/million python -m benchmarks.pages

A figure is the median time from the click, or the start of loading, until all of the view is drawn.
"""

import argparse
from statistics import median

from benchmarks.api import MONITOR, serving
from newsmonitor import database
from newsmonitor.browser import chromium

PAGES = ["", "embed/", "topics/", "words/", "compare/", "signals/", "briefing/", "labels/", "method/"]
CLICK = "document.querySelector('{}').dispatchEvent(new MouseEvent('click', {{bubbles: true}}))"
CHANGE = """const input = document.querySelector('{}'); {};
for (const kind of ['input', 'change']) input.dispatchEvent(new Event(kind, {{bubbles: true}}))"""
# In this order, each on the map as the one before has left it.
ACTIONS = {
    "move the slider": CHANGE.format("#slider", "input.stepDown()"),
    "colour by headlines": CLICK.format("[name=measure][value=headlines]"),
    "switch to months": CLICK.format("[name=interval][value=month]"),
    "switch to days": CLICK.format("[name=interval][value=day]"),
    "tick a province": CLICK.format("input[value=ID-BA]"),
    "sort the table": CLICK.format("th[data-column=name] button"),
    "show all time": CLICK.format("#all-time"),
    "open a province": CLICK.format("#map path[data-code=ID-JB]"),
    "load more headlines": CLICK.format("#headlines .more"),
    "list negative headlines": CLICK.format("[name=tone][value=negative]"),
    "search": CHANGE.format("[name=q]", "input.value = 'stok'"),
}
TIMED = """
const done = arguments[0], start = {start};
{action};
const frame = () => new Promise(resolve => requestAnimationFrame(() => setTimeout(resolve)));
(async () => {{
    do await frame(); while (document.querySelector('[aria-busy=true]'));
    done([performance.now() - start, document.querySelector('#problem:not([hidden]) p')?.textContent]);
}})();
"""


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--runs", type=int, default=3)
    runs = parser.parse_args().runs
    with database.ready(), serving() as port, chromium() as browser:
        browser.set_window_size(1366, 768)
        browser.set_script_timeout(120)

        def timed(action="", start="performance.now()"):
            milliseconds, problem = browser.execute_async_script(TIMED.format(action=action, start=start))
            assert not problem, problem
            return milliseconds

        def load(page):
            browser.get(f"http://127.0.0.1:{port}/{page}?monitor={MONITOR}")
            return timed(start="0")

        print("| Action | Median, ms |\n|---|---|")
        for page in PAGES:
            load(page)
            print(f"| open `/{page}` | {median(load(page) for _ in range(runs)):.0f} |", flush=True)
        visits = []
        for _ in range(runs):
            load("")
            visits.append([timed(action) for action in ACTIONS.values()])
        for name, times in zip(ACTIONS, zip(*visits, strict=True), strict=True):
            print(f"| {name} | {median(times):.0f} |")


if __name__ == "__main__":
    main()
