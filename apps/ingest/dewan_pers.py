"""Reading the list of verified outlets from the Dewan Pers site: all of it, or nothing."""

import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import NamedTuple

import httpx
import lxml.html
from django.conf import settings
from django.utils import timezone
from django_q.models import Schedule

from apps.ingest import http, listings
from apps.ingest.files.columns import key
from apps.ingest.files.listings import Entry, entry
from newsmonitor.errors import UserError
from newsmonitor.progress import Advance, silent

PER_PAGE = 10
MAX_PAGES = 2000
HEADINGS = ("Nama Media", "Website", "Status", "Jenis Media")  # The other cells are personal details.
TOTAL = re.compile(r"\d\s*[-\u2013]\s*[\d.,]+\s+(?:of|dari)\s+(\d[\d.,]*)")


class Page(NamedTuple):
    numbers: list[str]
    entries: list[Entry]
    total: int | None  # Of the whole list, if the page says.


def sync(
    *, browser: bool = False, accept_shorter: bool = False, advance: Advance = silent
) -> listings.Loaded:
    try:
        with (_browser if browser else _plain)() as fetch:
            entries = _walk(fetch, advance)
        before = listings.last_complete()
        lost = before.rows - len(entries) if before else 0
        if lost >= max(PER_PAGE, len(entries) / 4) and not accept_shorter:
            raise UserError(
                f"The list has shrunk by {lost} entries, to {len(entries)}. "
                "If that is right, run sync_media --accept-shorter."
            )
    except UserError as error:
        raise UserError(f"Dewan Pers: {error} The stored list stays as it was.") from error
    return listings.load(entries, complete=True)


def sync_monthly() -> str:
    """The scheduled task. A failure is tried again the next day."""
    if not http.in_reach(settings.DEWAN_PERS_URL):
        return "Offline."
    try:
        return str(sync())
    except UserError:
        schedule = Schedule.objects.filter(func=f"{__name__}.{sync_monthly.__name__}")
        schedule.update(next_run=timezone.now() + timedelta(days=1))
        raise


def _walk(fetch: Callable[[str], str], advance: Advance) -> list[Entry]:
    """The site has no last page: it repeats the last. So every sign of a gap has to be taken seriously."""
    entries: list[Entry] = []
    previous = None
    for number in range(1, MAX_PAGES + 1):
        url = httpx.URL(settings.DEWAN_PERS_URL).copy_merge_params({"page": number, "per-page": PER_PAGE})
        try:
            page = parse(fetch(str(url)))
        except ValueError as error:
            raise UserError(f"Page {number} is not as expected: {error}.") from error
        if page == previous:
            if page.total is not None and page.total != len(entries):
                raise UserError(f"The pages end after {len(entries)} of {page.total} entries.")
            if page.total is None and len(entries) == PER_PAGE:
                raise UserError("Every page is the first.")
            return entries
        if page.numbers != [str(len(entries) + n) for n, _ in enumerate(page.numbers, 1)]:
            raise UserError(
                f"Entries are missing or out of order on page {number}, after no. {len(entries)}."
            )
        if previous and previous.total != page.total:
            raise UserError("The list changed while it was being read.")
        entries += page.entries
        previous = page
        advance(len(page.entries))
    raise UserError(f"The list goes on past {MAX_PAGES} pages.")


def parse(markup: str) -> Page:
    """Raises ValueError for anything but a whole page of the list."""
    if "</table>" not in markup.lower():
        raise ValueError("it has no whole table, and may be cut off or asking for a login")
    document = lxml.html.fromstring(markup)
    rows = [
        [" ".join(cell.text_content().split()) for cell in row.xpath("th|td")] for row in document.iter("tr")
    ]
    header = list(map(key, rows[0])) if rows else []
    if missing := [heading for heading in HEADINGS if key(heading) not in header]:
        raise ValueError(f"it has no column {missing[0]}")
    # The row of filters has no number.
    body = [row for row in rows[1:] if row and row[0].rstrip(".").isdigit()]
    if not body:
        raise ValueError("its table is empty")
    if any(len(row) != len(header) for row in body):
        raise ValueError("a row does not fit the header")
    entries = [entry(*(row[header.index(key(heading))] for heading in HEADINGS)) for row in body]
    if not any(found.level for found in entries):
        raise ValueError("no row has a status")
    stated = TOTAL.search(" ".join(document.xpath("//*[contains(@class, 'summary')]//text()")))
    total = int(re.sub(r"\D", "", stated[1])) if stated else None
    return Page([row[0].rstrip(".") for row in body], entries, total)


@contextmanager
def _plain() -> Iterator[Callable[[str], str]]:
    yield lambda url: http.fetch(url, trusted=True).text


@contextmanager
def _browser() -> Iterator[Callable[[str], str]]:
    """For when the site draws its table with a script."""
    from selenium.common import TimeoutException, WebDriverException
    from selenium.webdriver.support.wait import WebDriverWait

    from newsmonitor.browser import chromium

    def fetch(url: str, tries: int = 3) -> str:
        time.sleep(settings.REQUEST_INTERVAL * 2 ** (3 - tries))
        try:
            driver.get(url)
            WebDriverWait(driver, http.TIMEOUT, 0.1).until(
                lambda _: driver.find_elements("css selector", "td")
            )
        except TimeoutException as error:
            if tries == 1:
                raise UserError(f"No table appeared at {url}. The site may be asking for a login.") from error
            return fetch(url, tries - 1)
        return driver.page_source

    if not http.in_reach(settings.DEWAN_PERS_URL):
        raise UserError("The site is not on this machine, and NEWSMONITOR_OFFLINE is set.")
    try:
        with chromium() as driver:
            driver.set_page_load_timeout(3 * http.TIMEOUT)
            driver.execute_cdp_cmd("Network.setUserAgentOverride", {"userAgent": settings.USER_AGENT})
            yield fetch
    except WebDriverException as error:
        raise UserError(f"The browser failed: {str(error.msg).splitlines()[0]}.") from error
