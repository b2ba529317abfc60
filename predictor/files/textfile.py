"""Opens one text file, however it was saved: any encoding, line ends or compression."""

import codecs
import io
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, BinaryIO, TextIO

from xopen import xopen

from ..errors import TextFileError
from .encoding import guess_encoding

BLOCK_BYTES = 1 << 16
_SEARCHED_BYTES = 1 << 24  # for the first byte that is not ASCII; takes a few milliseconds
_SAMPLED_WORD_BYTES = 1 << 16
_LONGEST_LINE = 1 << 20  # a longer one is sampled in parts
_ASCII = bytes(range(0x80))
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
OnRead = Callable[[int], None]  # is told the size of each block taken from the disk


@dataclass(frozen=True)
class TextFile:
    """A file of known encoding."""

    path: Path
    name: str
    encoding: str = "utf-8"
    compressed: bool = False
    in_folder: bool = False  # if so, it is skipped when it cannot be read

    @contextmanager
    def open(
        self, on_read: OnRead | None = None, start: int = 0, stop: int | None = None
    ) -> Iterator[TextIO]:
        """Decodes strictly, with every line end read as LF. Byte offsets need plain UTF-8."""
        with _open_bytes(self, start, stop, on_read) as stream:
            try:
                with io.TextIOWrapper(stream, "utf-8" if start else self.encoding) as text:
                    yield text
            except UnicodeError as error:
                raise self.invalid() from error

    def invalid(self) -> TextFileError:
        return TextFileError(
            f"{self.name}, line {self._first_bad_line()}: not valid {self.encoding}; "
            "name the file's encoding with --encoding, or save it as UTF-8"
        )

    def _first_bad_line(self) -> int:
        codecs.register_error("predictor.mark", lambda error: ("\ud800", error.end))
        line = 1
        with (
            _open_bytes(self) as stream,
            io.TextIOWrapper(stream, self.encoding, "predictor.mark") as text,
            suppress(UnicodeError),  # UTF-16 without its byte order mark
        ):
            while block := text.read(BLOCK_BYTES):
                before, mark, _ = block.partition("\ud800")
                line += before.count("\n")
                if mark:
                    break
        return line


def identify(file: TextFile, named: str | None, prefer_utf8: bool = True) -> TextFile:
    """The file with its compression and encoding filled in. `named` is the user's --encoding."""
    with _open_bytes(file) as stream:
        file = replace(file, compressed=not isinstance(getattr(stream, "raw", None), _Span))
        sample = stream.read(BLOCK_BYTES)
        for mark, encoding in _BYTE_ORDER_MARKS.items():
            if sample.startswith(mark):
                return replace(file, encoding=encoding)
        # ISO-2022 is written in ASCII bytes, so it would pass for UTF-8.
        if named and (not prefer_utf8 or (named.startswith("iso2022") and sample.isascii())):
            return replace(file, encoding=named)
        # ASCII says nothing of the encoding. Unpacking a file twice would slow training down.
        left = sys.maxsize if named else 0 if file.compressed else _SEARCHED_BYTES
        while left > 0 and sample and sample.isascii() and b"\0" not in sample:
            sample, left = stream.read(BLOCK_BYTES), left - BLOCK_BYTES
        if not sample.isascii():
            sample += stream.read(BLOCK_BYTES)
        with suppress(UnicodeError):
            codecs.getincrementaldecoder("utf-8")().decode(sample)
            if b"\0" not in sample:
                return file
        guess = guess_encoding(sample, file.name, named)
        # A code page decodes almost any byte, so no later error would expose a wrong guess.
        if guess and not (named or guess.startswith("utf")):
            later = _later_words(sample, stream)
            guess = guess_encoding(sample, file.name, None, later) if later else guess
    if not guess:
        raise file.invalid()
    return replace(file, encoding=guess)


def _later_words(start: bytes, rest: BinaryIO) -> list[bytes]:
    """The distinct non-ASCII words that `start` lacks, last first, since chardet reads few.

    Past a bound, only a word with a new byte is taken, and such words are quick to find.
    """
    sampled, words = set(start.split()), dict[bytes, None]()
    known, room = _ASCII, _SAMPLED_WORD_BYTES
    block = start
    while block := block + rest.readline(_LONGEST_LINE):
        if block.translate(None, known):
            for word in dict.fromkeys(block.replace(b"\0", b" ").split()):
                if word not in words and word.translate(None, known):
                    words[word] = None
                    if (room := room - len(word) - 1) < 0:
                        known = bytes({*_ASCII, *b"".join(words)})
        block = rest.read(BLOCK_BYTES)
    return [word for word in reversed(words) if word not in sampled]


class _Span(io.RawIOBase):
    """The next `size` bytes of a file, or all the rest."""

    def __init__(self, file: io.FileIO, size: int | None, on_read: OnRead | None) -> None:
        self._file, self._left, self._on_read = file, size, on_read

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size = self._file.readinto(memoryview(buffer)[: self._left]) or 0
        if self._left is not None:
            self._left -= size
        if self._on_read:
            self._on_read(size)
        return size


@contextmanager
def _open_bytes(
    file: TextFile, start: int = 0, stop: int | None = None, on_read: OnRead | None = None
) -> Iterator[Any]:
    with read_errors(file.name), io.FileIO(file.path) as raw:
        raw.seek(start)
        span = _Span(raw, None if stop is None else stop - start, on_read)
        buffered = io.BufferedReader(span, BLOCK_BYTES)
        with buffered if start else xopen(buffered, "rb", threads=0) as stream:
            yield stream


@contextmanager
def read_errors(name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        # Each decompressor that xopen may choose has an error class of its own.
        damaged = type(error).__name__ in ("error", "IsalError", "LZMAError", "ZstdError")
        if not (damaged or isinstance(error, OSError | EOFError)):
            raise
        cause = getattr(error, "strerror", None) or error
        raise TextFileError(
            f"cannot read {name}: {cause}; check the path, and that the file is whole"
        ) from error
