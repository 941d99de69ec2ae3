from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from apps.ingest.files.dates import DAY_FIRST, MONTH_FIRST, OrderFinder, day_of
from newsmonitor.errors import UserError


@pytest.mark.parametrize(
    "cell",
    [
        *("Senin, 03 Mei 2021 | 20.04 WITA", "Senin. 3 Mei 2021 23:58 WIB", "3 Mei 2021 · 16:36 WIB"),
        *("Kompas.com - 03/05/2021, 18:44 WIB", "Liputan6.com, 3 Mei 2021", "20:04 WIB, 3 Mei 2021"),
        *("03.05.2021 pukul 20.04", "3/5/21", "3-May-21", "May 3rd, 2021", "2021/5/3", "2021-05-03 23:59:59"),
        *("2021-05-02T17:00:00Z", "2021-05-03T16:59:59.999+00:00", "2021-05-02 12:00:00-0500"),
        *("4 Mei 2021 00.30 WITA", "4 Mei 2021 01:59 WIT", "May 2, 2021 5:00 PM UTC", "3 Mei 2021 00:00 WIB"),
        *("Mon, 03 May 2021 07:00:00 GMT", "Sun May 02 20:19:24 +0000 2021", "20210502T200000Z", "20210503"),
        *(44319, 44319.9, "44319,5", 1620000000, 1620000000000.0, date(2021, 5, 3)),
    ],
)
def test_the_day_is_the_day_in_jakarta(cell):
    assert day_of(cell, DAY_FIRST) == date(2021, 5, 3)


@pytest.mark.parametrize(
    "cell",
    [
        *("3 jam lalu", "Kemarin 17:18", "Mei 2021", "3 Mei", "3 Mei 20:04", "2021", "31/02/2021", "18:44"),
        *("3 Mei 2201", "1-3 Mei 2021", "3 Mei 2021 10:00 AEST", "05/25/2021", "2021-05", 0, True, "٣"),
    ],
)
def test_nothing_is_guessed(cell):
    with pytest.raises(ValueError, match=r"is not|depends|is in the year"):
        day_of(cell, DAY_FIRST)


def order_of(*cells):
    finder = OrderFinder()
    for line, cell in enumerate(cells, 2):
        finder.see(f"line {line}", cell)
    return finder.decide()


def test_one_cell_decides_for_the_whole_column():
    assert order_of("1/2/2025", "10/25/2024") == MONTH_FIRST
    assert order_of("1/2/2025", "25/10/2024") == DAY_FIRST
    assert order_of("1/1/2025", "2024-10-02", None) == DAY_FIRST


@pytest.mark.parametrize(
    "cells",
    [("1/2/2025", "3/4/2025"), ("25/10/2024", "10/25/2024"), ("21-05-03",), ("25/04/2021", date(2021, 3, 5))],
)
def test_a_column_that_does_not_tell_asks_for_the_option(cells):
    with pytest.raises(UserError, match=r"\(line 2\).*--date-order"):
        order_of(*cells)


@given(
    st.dates(date(1990, 1, 1), date(2025, 12, 31)),
    st.sampled_from(["%d/%m/%Y", "%d %b %Y", "%A, %d %B %Y", "%b %d, %Y", "%Y.%m.%d", "%d-%b-%y"]),
    st.sampled_from(["", " 08.15", ", 23:59 WIB", " | 12:00:01 GMT+7"]),
)
def test_a_written_day_reads_back(day, shape, time):
    assert day_of(day.strftime(shape) + time, DAY_FIRST) == day
