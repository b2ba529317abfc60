"""Reads users' text files, however they were saved: any encoding, line ends or compression."""

import codecs
import io
import shutil
import stat
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryDirectory
from typing import Any, BinaryIO, TextIO

from xopen import xopen

from ..errors import BinaryFileError, PredictorError, TextFileError
from .atomic import StrPath

_BLOCK_BYTES = 1 << 16
_SEARCHED_BYTES = 1 << 24  # for the first byte that is not ASCII; takes a few milliseconds
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
# Python lists these as text encodings, but they are ways of escaping.
_ESCAPES = ("unicode-escape", "raw-unicode-escape", "utf-7", "idna", "punycode")
# Hardly any file is in these, and they tie with Windows-1252 or Shift-JIS on ordinary text.
_NOT_GUESSED = (
    *("utf-7", "hz-gb-2312", "hp-roman8", "mac-latin2", "mac-iceland", "mac-turkish", "mac-greek"),
    *("iso8859-3", "iso8859-4", "iso8859-10", "iso8859-14", "iso8859-16", "shift_jis_2004"),
)
# When a guess is sure: its confidence, and its lead over the best guess that gives another text.
# Chosen on 9,000 words, lists and short texts in 17 languages.
_SURE = (0.15, 0.02)
_SURE_IF_WESTERN = (0.0, 0.01)  # a few accents among ASCII never earn much confidence
_SURE_IF_SHORT, _SHORT_BYTES = (0.6, 0.02), 24
# The lead, on the words that are not ASCII, that settles a tie; and the lag that casts doubt.
_WORDS_LEAD, _WORDS_LAG = 0.02, 0.005
_FEWEST_WORD_BYTES = 3  # on fewer, chardet gives its default
_C1_CONTROLS = frozenset(map(chr, range(0x80, 0xA0)))


@dataclass(frozen=True)
class TextFile:
    """A file of known encoding."""

    path: Path
    name: str
    encoding: str
    compressed: bool = False
    in_folder: bool = False  # if so, it is skipped when it cannot be read

    @contextmanager
    def open(
        self, on_read: Callable[[int], None] | None = None, start: int = 0, stop: int | None = None
    ) -> Iterator[TextIO]:
        """Decodes strictly, with every kind of line end read as LF.

        `on_read` is told the size of each block that is taken from the disk. `start` and `stop`
        are byte offsets, for plain UTF-8 only.
        """
        with _open_bytes(self.path, self.name, start, stop, on_read) as stream:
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
            _open_bytes(self.path, self.name) as stream,
            io.TextIOWrapper(stream, self.encoding, "predictor.mark") as text,
        ):
            try:
                while block := text.read(_BLOCK_BYTES):
                    before, mark, _ = block.partition("\ud800")
                    line += before.count("\n")
                    if mark:
                        break
            except UnicodeError:  # UTF-16 without its byte order mark
                pass
        return line


class Finder:
    """Finds the text files behind paths. A bad file in a folder is skipped with a warning."""

    def __init__(
        self, scratch: Path, encoding: str | None = None, exclude: Iterable[str] = ()
    ) -> None:
        self._scratch = scratch  # where pipes are copied to
        self._encoding = _codec(encoding) if encoding else None
        self._exclude = [exclude] if isinstance(exclude, str) else list(exclude)
        self.inputs: list[Path] = []  # as named or found, but for a folder's binary files
        self.skipped: dict[str, str] = {}  # the reason for each name

    def find(self, path: StrPath, *, prefer_utf8: bool = False) -> Iterator[TextFile]:
        """With `prefer_utf8`, as in a folder, the encoding named is only for what is not UTF-8."""
        path = Path(path)
        name = str(path)
        if self._excluded(path):
            return
        self.inputs.append(path)
        if name == "-":
            name = "standard input"
            if sys.stdin is None:
                raise TextFileError(f"{name} is closed; pipe some text in, or name a file")
            path = self._copy(sys.stdin.buffer)
        else:
            with _reading(name):
                mode = path.stat().st_mode
            if stat.S_ISDIR(mode):
                yield from self._walk(path)
                return
            if not stat.S_ISREG(mode):
                with path.open("rb") as pipe:
                    path = self._copy(pipe)
        yield _identify(path, name, self._encoding, prefer_utf8)

    def skip(self, name: str, error: TextFileError) -> None:
        reason = str(error).removeprefix(name).lstrip(",: ")
        self.skipped[name] = "it is a binary file" if isinstance(error, BinaryFileError) else reason
        warnings.warn(f"skipped {name}: {self.skipped[name]}", stacklevel=2)

    def _walk(self, folder: Path) -> Iterator[TextFile]:
        pending = self._members(folder)  # a stack, since folders may nest deeper than calls can
        while pending:
            name = str(path := pending.pop())
            try:
                with _reading(name):
                    mode = path.stat().st_mode
                if stat.S_ISREG(mode):
                    file = _identify(path, name, self._encoding, prefer_utf8=True, in_folder=True)
                    self.inputs.append(path)
                    yield file
                elif stat.S_ISDIR(mode) and not path.is_symlink():
                    pending += self._members(path)
            except TextFileError as error:
                if not isinstance(error, BinaryFileError):  # which may be last time's output
                    self.inputs.append(path)
                self.skip(name, error)

    def _members(self, folder: Path) -> list[Path]:
        with _reading(str(folder)):
            paths = sorted(folder.iterdir(), reverse=True)
        return [path for path in paths if not (path.name.startswith(".") or self._excluded(path))]

    def _excluded(self, path: Path) -> bool:
        """A glob matches the end of a path. `Path.match` takes `**` for a single folder."""
        return any(
            path.absolute().match(glob)
            or ("/**/" in glob and fnmatch(str(path.absolute()), "*/" + glob.replace("**/", "*")))
            for glob in self._exclude
            if Path(glob).parts
        )

    def _copy(self, stream: BinaryIO) -> Path:
        with NamedTemporaryFile(dir=self._scratch, delete=False) as copy:
            shutil.copyfileobj(stream, copy)
        return Path(copy.name)


@contextmanager
def text_files(paths: Iterable[StrPath], encoding: str | None = None) -> Iterator[list[TextFile]]:
    """The files named, and the files in the folders named that can be read to their end."""
    with TemporaryDirectory(prefix="predictor-") as scratch:
        finder, files = Finder(Path(scratch), encoding), []
        for file in [file for path in paths for file in finder.find(path)]:
            try:
                if file.in_folder:
                    with file.open() as text:
                        while text.read(_BLOCK_BYTES):
                            pass
                files.append(file)
            except TextFileError as error:
                finder.skip(file.name, error)
        yield files


def read_lines(path: StrPath, encoding: str | None = None) -> Iterator[str]:
    """Every line of a file, a folder or standard input (`-`), without its line end."""
    with text_files([path], encoding) as files:
        yield from lines_of(files)


def lines_of(files: Iterable[TextFile]) -> Iterator[str]:
    for file in files:
        with file.open() as text:
            for line in text:
                yield line.removesuffix("\n")


def _codec(encoding: str) -> str:
    try:
        "".encode(encoding)
        if (name := codecs.lookup(encoding).name) not in _ESCAPES:
            return name
    except (LookupError, ValueError):
        pass
    raise PredictorError(f"unknown encoding {encoding!r}; try utf-8 or gb18030")


def _identify(
    path: Path, name: str, named: str | None, prefer_utf8: bool, in_folder: bool = False
) -> TextFile:
    with _open_bytes(path, name) as stream:
        compressed = not isinstance(getattr(stream, "raw", None), _Span)

        def file(encoding: str) -> TextFile:
            return TextFile(path, name, encoding, compressed, in_folder)

        sample = stream.read(_BLOCK_BYTES)
        for mark, encoding in _BYTE_ORDER_MARKS.items():
            if sample.startswith(mark):
                return file(encoding)
        # ISO-2022 is written in ASCII bytes, so it would pass for UTF-8.
        if named and (not prefer_utf8 or (named.startswith("iso2022") and sample.isascii())):
            return file(named)
        # ASCII says nothing of the encoding. Unpacking a file twice would slow training down.
        left = sys.maxsize if named else 0 if compressed else _SEARCHED_BYTES
        while left > 0 and sample and sample.isascii() and b"\0" not in sample:
            sample, left = stream.read(_BLOCK_BYTES), left - _BLOCK_BYTES
        if not sample.isascii():
            sample += stream.read(_BLOCK_BYTES)
    try:
        codecs.getincrementaldecoder("utf-8")().decode(sample)
        if b"\0" not in sample:
            return file("utf-8")
    except UnicodeError:
        pass
    if not (guess := _guess(sample, name, named)):
        raise file("utf-8").invalid()
    return file(guess)


def _guess(sample: bytes, name: str, named: str | None) -> str | None:
    """The encoding named, or else chardet's choice if it is sure."""
    if b"\0" not in sample:  # else it is UTF-16 or binary, and has no lines
        # Lines of ASCII would make chardet confident of any encoding that fits English.
        sample = b"".join(line for line in sample.splitlines(True) if not line.isascii())
    guesses = _detect(sample)
    if not guesses:
        raise BinaryFileError(
            f"{name} is a binary file, not text; save it as plain text, or name its --encoding"
        )
    if named:
        return named
    as_utf8 = sample.decode(errors="replace")
    if "\ufffd" not in as_utf8 and guesses[0][1] in ("cp1252", "utf-8"):
        return "utf-8"  # with a stray NUL
    if 0 < 2 * as_utf8.count("\ufffd") <= sum(not character.isascii() for character in as_utf8):
        return None  # UTF-8 with stray bytes, which any other encoding would garble
    readings: dict[str, tuple[float, str]] = {}  # the best guess that gives each text
    for confidence, encoding, text in _readings(sample, guesses):
        readings.setdefault(text, (confidence, encoding))
        if len(readings) == 2:
            break
    if not readings:
        return None
    (confidence, encoding), (rival, _), *_ = [*readings.values(), (0.0, "")]
    least, lead = _SURE
    is_western = False
    if len(sample) <= _SHORT_BYTES:
        least, lead = _SURE_IF_SHORT
    elif is_western := sample.decode("cp1252", "replace") == next(iter(readings)):
        encoding, (least, lead) = "cp1252", _SURE_IF_WESTERN
    is_sure = confidence >= max(least, rival + lead)
    # English around a foreign name favours whatever encoding chardet knows English in. So ask
    # again about only the words that the encoding decides.
    words = b" ".join(word for word in sample.split() if not word.isascii())
    if b"\0" in sample or not words:
        return encoding if is_sure else None
    words_lead = _lead(words, encoding)
    settled = is_western and len(words) >= _FEWEST_WORD_BYTES and words_lead >= _WORDS_LEAD
    return encoding if settled or (is_sure and words_lead > -_WORDS_LAG) else None


def _detect(sample: bytes) -> list[tuple[float, str]]:
    """chardet's confidence in each encoding, best first; none for a binary file."""
    import chardet

    guesses = chardet.detect_all(
        sample, ignore_threshold=True, prefer_superset=True, exclude_encodings=_NOT_GUESSED
    )
    return [(g["confidence"], codecs.lookup(g["encoding"]).name) for g in guesses if g["encoding"]]


def _readings(sample: bytes, guesses: list[tuple[float, str]]) -> Iterator[tuple[float, str, str]]:
    """The guesses that give text without control characters, each with that text."""
    for confidence, encoding in guesses:
        if _C1_CONTROLS.isdisjoint(text := sample.decode(encoding, "replace")):
            yield confidence, encoding, text


def _lead(sample: bytes, encoding: str) -> float:
    """By how much chardet prefers this encoding's text to any other. Negative if it does not."""
    wanted = sample.decode(encoding, "replace")
    best: dict[bool, float] = {}
    for confidence, _, text in _readings(sample, _detect(sample)):
        best.setdefault(text == wanted, confidence)
        if len(best) == 2:
            break
    return best.get(True, 0.0) - best.get(False, 0.0)


class _Span(io.RawIOBase):
    """The next `size` bytes of a file, or all the rest."""

    def __init__(
        self, file: io.FileIO, size: int | None, on_read: Callable[[int], None] | None
    ) -> None:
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
    path: Path,
    name: str,
    start: int = 0,
    stop: int | None = None,
    on_read: Callable[[int], None] | None = None,
) -> Iterator[Any]:
    with _reading(name), io.FileIO(path) as file:
        file.seek(start)
        span = _Span(file, None if stop is None else stop - start, on_read)
        buffered = io.BufferedReader(span, _BLOCK_BYTES)
        with buffered if start else xopen(buffered, "rb", threads=0) as stream:
            yield stream


@contextmanager
def _reading(name: str) -> Iterator[None]:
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
