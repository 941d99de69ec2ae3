import io
import time
from itertools import chain, count

import pytest

from apps.analysis.streaming import LONGEST_LINE, line_batches, overlapped
from newsmonitor.errors import UserError


class Trickle(io.BytesIO):
    def read(self, size):
        return super().read(1)


@pytest.mark.parametrize("source", [io.BytesIO, Trickle])
@pytest.mark.parametrize(
    ("content", "lines"),
    [
        (b"", []),
        (b"a\n\nb", ["a", "", "b"]),
        (b"\xef\xbb\xbfa\r\n\r\nb\r\n", ["a", "", "b"]),
        (b"a\rb\r", ["a", "b"]),
        ("é\u2028🙂\x0c\n".encode(), ["é\u2028🙂\x0c"]),
        (b"a\xffb\nc\xc3", ["a\ufffdb", "c\ufffd"]),
    ],
)
def test_lines_come_whole_however_the_bytes_arrive(source, content, lines):
    assert list(chain.from_iterable(line_batches(source(content)))) == lines


def test_an_endless_line_is_cut_and_the_next_is_kept():
    batches = line_batches(io.BytesIO(b"a" * 3 * LONGEST_LINE + b"\nb\n"))
    assert list(chain.from_iterable(batches)) == ["a" * LONGEST_LINE, "b"]


def test_utf16_is_refused():
    with pytest.raises(UserError, match="UTF-16"):
        list(line_batches(io.BytesIO("banjir".encode("utf-16"))))


def test_results_keep_their_order():
    assert list(overlapped(lambda delay: time.sleep(delay) or delay, [0.03, 0, 0.01, 0])) == [
        0.03,
        0,
        0.01,
        0,
    ]


def test_little_is_read_ahead_of_a_slow_reader():
    numbers = count()
    results = overlapped(str, numbers)
    next(results)
    time.sleep(0.05)
    assert next(numbers) <= 4
