"""Works through a stream of lines in constant memory, and answers each as soon as it has arrived."""

import codecs
import io
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from queue import Queue
from threading import Thread
from typing import BinaryIO

from newsmonitor.errors import UserError

LONGEST_LINE = 1_000_000  # Characters. The rest of a longer line is dropped.
FIRST_READ, LARGEST_READ = 256, 65_536


def line_batches(source: BinaryIO) -> Iterator[list[str]]:
    """The whole lines that each read of an unbuffered `source` brings.

    Reads start small, for a quick first answer, and grow. Bytes that are not UTF-8 become U+FFFD.
    """
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder("utf-8-sig")("replace"), True)
    size, rest = FIRST_READ, ""
    while block := source.read(size):
        if size == FIRST_READ and block.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            raise UserError("The input is UTF-16. Save it as UTF-8.")
        *lines, rest = (line[:LONGEST_LINE] for line in (rest + decoder.decode(block)).split("\n"))
        if lines:
            yield lines
        size = min(4 * size, LARGEST_READ)
    if rest := rest + decoder.decode(b"", True):
        yield [rest.removesuffix("\n")]


def overlapped[Item, Result](work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """`map`, in order, two items at a time, so that one's Python runs beside the other's native code.

    A result is yielded when it is ready, even while `items` waits for its next.
    """
    pool = ThreadPoolExecutor(2)
    pending: Queue[Future[Result] | Exception | None] = Queue(maxsize=2)

    def feed() -> None:
        try:
            for item in items:
                pending.put(pool.submit(work, item))
        except Exception as error:
            pending.put(error)
        else:
            pending.put(None)

    # A daemon, since it may be waiting on a silent pipe when the reader of the results gives up.
    Thread(target=feed, daemon=True).start()
    try:
        while (head := pending.get()) is not None:
            if isinstance(head, Exception):
                raise head
            yield head.result()
    finally:
        pool.shutdown(cancel_futures=True)
