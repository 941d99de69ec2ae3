"""A file's bytes: unpacked if gzipped, and held to the limits before any of it is parsed."""

import codecs
import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, NamedTuple, cast

from newsmonitor.errors import UserError

MAX_BYTES = 500_000_000
MAX_LINES = 5_000_000
MAX_ROW = 1_000_000  # characters
CHUNK = 1 << 20


class Problem(NamedTuple):
    """A row that cannot be read."""

    where: str
    reason: str

    def __str__(self) -> str:
        return f"{self.where}: {self.reason}"


class Source:
    def __init__(self, path: Path, encoding: str = "") -> None:
        self.path, self.name = path, path.name
        self.suffix = Path(path.name.lower().removesuffix(".gz")).suffix
        self.encoding = encoding or "UTF-8"
        try:
            "".encode(self.encoding)
        except (LookupError, ValueError) as error:
            raise UserError(f"--encoding {encoding} is not known. Try cp1252 or utf-16.") from error
        if path.exists() and not path.is_file():
            raise UserError(f"{path} is not a file.")
        self.size = lines = 0
        with self.bytes() as stream:
            self.magic = stream.read(4)
            stream.seek(0)
            while path.stat().st_size <= MAX_BYTES and (chunk := stream.read(CHUNK)):
                self.size += len(chunk)
                lines += max(chunk.count(b"\n"), chunk.count(b"\r"))
                if self.size > MAX_BYTES or lines > MAX_LINES:
                    break
        if max(self.size, path.stat().st_size) > MAX_BYTES:
            raise self.error(f"holds more than the limit of {MAX_BYTES // 10**6} MB. Split it.")
        if lines > MAX_LINES:
            raise self.error(f"has more than the limit of {MAX_LINES:,} lines. Split it.")
        if not self.size:
            raise self.error("is empty.")

    def error(self, predicate: str) -> UserError:
        return UserError(f"{self.name} {predicate}")

    @contextmanager
    def bytes(self) -> Iterator[IO[bytes]]:
        try:
            with self.path.open("rb") as file:
                yield (
                    cast(IO[bytes], gzip.GzipFile(fileobj=file)) if file.peek(2)[:2] == b"\x1f\x8b" else file
                )
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise self.error(f"is a damaged or cut-off gzip file ({error}).") from error
        except OSError as error:
            raise UserError(f"Cannot read {self.path}: {error.strerror}.") from error

    @contextmanager
    def text(self) -> Iterator[IO[str]]:
        encoding = "utf-8-sig" if codecs.lookup(self.encoding).name == "utf-8" else self.encoding
        try:
            with self.bytes() as stream:
                yield io.TextIOWrapper(stream, encoding)
        except UnicodeError as error:
            raise self.error(
                f"is not {self.encoding} text. Name its encoding with --encoding, such as cp1252 or utf-16."
            ) from error

    def lines(self) -> Iterator[tuple[int, str]]:
        with self.text() as text:
            for number, line in enumerate(iter(lambda: text.readline(MAX_ROW + 1), ""), 1):
                if len(line) > MAX_ROW:
                    raise self.error(f"is past the limit of {MAX_ROW:,} characters a row at line {number}.")
                yield number, line
