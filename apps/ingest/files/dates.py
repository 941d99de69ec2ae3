"""Days in Jakarta, from dates as outlets and spreadsheets write them. Nothing is guessed."""

import datetime as dt
import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from apps.ingest.files.tables import text
from newsmonitor.errors import UserError

DAY_FIRST, MONTH_FIRST = ORDERS = ("day-first", "month-first")
JAKARTA = dt.timezone(dt.timedelta(hours=7))
EARLIEST_YEAR = 1945
SPREADSHEET_EPOCH = dt.date(1899, 12, 30)
BLANKS = {"", "-", "--", "nan", "nat", "null", "none", "n/a", "na", "#n/a"}

MONTH_NAMES = (
    "januari january jan",
    "februari pebruari february feb peb",
    "maret march mar mrt",
    "april apr",
    "mei may",
    "juni june jun",
    "juli july jul",
    "agustus august agu ags agt agst agus agust aug",
    "september sept sep",
    "oktober october okt oct",
    "november nopember nov nop",
    "desember december des dec",
)
MONTHS = {name: number for number, names in enumerate(MONTH_NAMES, 1) for name in names.split()}
ZONES = {
    **{"wib": 7, "wita": 8, "wit": 9, "z": 0, "utc": 0, "gmt": 0, "ut": 0, "ict": 7, "sgt": 8, "myt": 8},
    **{"ist": 5.5, "jst": 9, "cet": 1, "cest": 2, "est": -5, "edt": -4, "pst": -8, "pdt": -7},
}

MONTH = rf"(?<![a-z])(?P<name>{'|'.join(MONTHS)})(?![a-z])"
DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
YEAR = r"(?P<year>\d{4}|\d\d(?![:.]\d))(?!\d)"
SHAPES = [
    re.compile(rf"(?<![\d:]){shape}")
    for shape in (
        r"(?P<year>\d{4})([-/.])(?P<month>\d\d?)\2(?P<day>\d\d?)(?!\d)",
        rf"(?P<year>\d{{4}})[-/ ]{MONTH}[-/ ]{DAY}(?![\d:.])",
        rf"{DAY}[-/. ]*{MONTH}[-/., ]*{YEAR}",
        rf"{MONTH}[-/. ]*{DAY}[-/, ]+{YEAR}",
        rf"(?P<first>\d\d?)(?P<mark>[-/.])(?P<second>\d\d?)(?P=mark){YEAR}",
    )
]
COMPACT = re.compile(r"^((?:19|20)\d\d)(\d\d)(\d\d)(?:t?(\d\d)(\d\d)\d\d(z?))?$")
YEAR_LAST = re.compile(r"^(\w+ \w+ +\d\d?) (\d\d:\d\d:\d\d(?: \S+)?) (\d{4})$")  # Twitter's, and Unix's.
TIME = re.compile(
    r"(?P<hour>\d\d?)[:.](?P<minute>\d\d)(?:[:.]\d\d(?:[.,]\d+)?)? ?(?:(?P<half>[ap])\.?m\b\.?)?"
    rf"[ (]*(?:(?P<zone>{'|'.join(ZONES)}|[a-z]{{1,3}}[sd]t)\b)?"
    r" ?(?:(?P<sign>[+-])(?P<hours>\d\d?):?(?P<minutes>\d\d)?)?"
)
NUMBER = re.compile(r"\d+(?:[.,]\d+)?")


class Readings(NamedTuple):
    """What a cell means in a day-first column and in a month-first one. None where it cannot be read so."""

    day_first: dt.date | None
    month_first: dt.date | None
    numeric: bool = False  # Day and month are both written as numbers, before the year.
    telling: bool = True  # False for 21-05-03, which may as well start with the year.


UNREADABLE = Readings(None, None)


def is_blank(cell: object) -> bool:
    return text(cell).lower() in BLANKS


def readings(cell: object) -> Readings:
    if isinstance(cell, dt.date):
        day = cell.date() if isinstance(cell, dt.datetime) else cell
        return Readings(day, day)
    return _read(text(cell)[:200])


def day_of(cell: object, order: str) -> dt.date | None:
    """None for an empty cell. Raises ValueError, with the reason, for one that cannot be read."""
    if is_blank(cell):
        return None
    found = readings(cell)
    day = found.month_first if order == MONTH_FIRST else found.day_first
    if day and EARLIEST_YEAR <= day.year <= dt.datetime.now(JAKARTA).year + 1:
        return day
    shown = text(cell)[:60]
    if day:
        raise ValueError(f"{shown!r} is in the year {day.year}")
    if found.day_first or found.month_first:
        raise ValueError(f"{shown!r} is not a {order} date")
    if re.search(r"(?i)\b(lalu|ago|kemarin|yesterday|hari ini|today)\b", shown):
        raise ValueError(f"{shown!r} depends on when the file was made")
    raise ValueError(f"{shown!r} is not a date with a day, a month and a year")


@lru_cache(maxsize=20_000)
def _read(written: str) -> Readings:
    written = " ".join(unicodedata.normalize("NFKC", written).lower().split())
    written = YEAR_LAST.sub(r"\1 \3 \2", written)
    if compact := COMPACT.match(written):
        written = compact.expand(r"\1-\2-\3 \4:\5\6" if compact[4] else r"\1-\2-\3")
    if NUMBER.fullmatch(written):
        day = _from_number(float(written.replace(",", ".")))
        return Readings(day, day)
    match = next(filter(None, (shape.search(written) for shape in SHAPES)), None)
    if not match:
        return UNREADABLE
    shift = _days_to_jakarta(f"{written[: match.start()]} | {written[match.end() :]}")
    if shift is None:
        return UNREADABLE
    parts = match.groupdict()
    year = int(parts["year"])
    if len(parts["year"]) == 2:
        year += 2000 if year < 70 else 1900
    if "first" in parts:
        first, second = int(parts["first"]), int(parts["second"])
        telling = len(parts["year"]) == 4 or parts["mark"] != "-"
        return Readings(_date(year, second, first, shift), _date(year, first, second, shift), True, telling)
    day = _date(
        year, MONTHS[parts["name"]] if "name" in parts else int(parts["month"]), int(parts["day"]), shift
    )
    return Readings(day, day)


def _date(year: int, month: int, day: int, shift: int) -> dt.date | None:
    try:
        return dt.date(year, month, day) + dt.timedelta(shift)
    except ValueError, OverflowError:
        return None


def _from_number(number: float) -> dt.date | None:
    """A spreadsheet's day number, or Unix time in seconds or milliseconds."""
    if 30_000 <= number < 60_000:
        return SPREADSHEET_EPOCH + dt.timedelta(int(number))
    for unit in (1, 1000):
        if 9e8 <= number / unit < 4e9:
            return dt.datetime.fromtimestamp(number / unit, JAKARTA).date()
    return None


def _days_to_jakarta(rest: str) -> int | None:
    """How far the time and zone beside a date move its day. None if other numbers stand there too."""
    time = TIME.search(rest)
    if re.search(r"(?<![a-z\d])\d", TIME.sub("", rest, 1)):
        return None
    if not time or not (time["zone"] or time["sign"]):
        return 0
    if time["sign"]:
        offset = int(f"{time['sign']}1") * (int(time["hours"]) + int(time["minutes"] or 0) / 60)
    elif time["zone"] in ZONES:
        offset = ZONES[time["zone"]]
    else:
        return None
    hour = int(time["hour"])
    if time["half"]:
        hour = hour % 12 + 12 * (time["half"] == "p")
    if hour > 24 or abs(offset) > 14:
        return None
    return (hour * 60 + int(time["minute"]) + round((7 - offset) * 60)) // 1440


class OrderFinder:
    """Decides between day-first and month-first once, from every cell of a column."""

    def __init__(self) -> None:
        self.examples: dict[str, str] = {}
        self.typed_days: set[int] = set()

    def see(self, where: str, cell: object) -> None:
        if isinstance(cell, dt.date) and cell.day != cell.month:
            self.typed_days.add(cell.day)
        found = readings(cell)
        if found.day_first != found.month_first:
            either = (found.day_first and found.month_first) or not found.telling
            kind = "either" if either else DAY_FIRST if found.day_first else MONTH_FIRST
            self.examples.setdefault(kind, f"{text(cell)!r} ({where})")

    def decide(self) -> str:
        remedy = f"Say which with --date-order {DAY_FIRST} or --date-order {MONTH_FIRST}."
        proven = [order for order in ORDERS if order in self.examples]
        if len(proven) == 2:
            day, month = (self.examples[order] for order in ORDERS)
            raise UserError(f"The date {day} has its day first, but {month} its month. {remedy}")
        if "either" in self.examples and not proven:
            raise UserError(
                f"The date {self.examples['either']} may have its day or its month first. {remedy}"
            )
        # A spreadsheet set to the other order turns what it can into dates, and leaves the rest as text.
        if proven and "either" not in self.examples and 0 < max(self.typed_days, default=0) <= 12:
            raise UserError(
                f"The spreadsheet left {self.examples[proven[0]]} as text, and may have swapped day and "
                f"month in those that it converted. Mend those, or keep them with --date-order {proven[0]}."
            )
        return proven[0] if proven else DAY_FIRST
