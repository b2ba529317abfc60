"""Finds the text files behind paths, folders and pipes, and reads their lines."""

import shutil
import stat
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from fnmatch import fnmatch
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryDirectory
from typing import BinaryIO, TextIO, TypeVar

from ..errors import BinaryFileError, TextFileError
from .atomic import StrPath
from .encoding import codec_name
from .textfile import BLOCK_BYTES, OnRead, TextFile, identify, read_errors

T = TypeVar("T")


class Finder:
    """Finds the text files behind paths. A bad file in a folder is skipped with a warning."""

    def __init__(
        self, scratch: Path, encoding: str | None = None, exclude: Iterable[str] = ()
    ) -> None:
        self._scratch = scratch  # where pipes are copied to
        self._encoding = codec_name(encoding) if encoding else None
        self._exclude = [exclude] if isinstance(exclude, str) else list(exclude)
        self.inputs: list[Path] = []  # all but the binary files found in folders
        self.skipped: dict[str, str] = {}  # the reason for each name

    def find(self, path: StrPath, *, prefer_utf8: bool = False) -> Iterator[TextFile]:
        """With `prefer_utf8`, the named encoding applies only to files that are not UTF-8."""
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
            with read_errors(name):
                mode = path.stat().st_mode
            if stat.S_ISDIR(mode):
                yield from self._walk(path)
                return
            if not stat.S_ISREG(mode):
                with path.open("rb") as pipe:
                    path = self._copy(pipe)
        yield identify(TextFile(path, name), self._encoding, prefer_utf8)

    def skip(self, name: str, error: TextFileError) -> None:
        reason = str(error).removeprefix(name).lstrip(",: ")
        self.skipped[name] = "it is a binary file" if isinstance(error, BinaryFileError) else reason
        warnings.warn(f"skipped {name}: {self.skipped[name]}", stacklevel=2)

    def _walk(self, folder: Path) -> Iterator[TextFile]:
        pending = self._members(folder)  # a stack, since folders may nest deeper than calls can
        while pending:
            name = str(path := pending.pop())
            try:
                with read_errors(name):
                    mode = path.stat().st_mode
                if stat.S_ISREG(mode):
                    file = identify(TextFile(path, name, in_folder=True), self._encoding)
                    self.inputs.append(path)
                    yield file
                elif stat.S_ISDIR(mode) and not path.is_symlink():
                    pending += self._members(path)
                    self.inputs.append(path)  # a private folder makes its files private
            except TextFileError as error:
                if not isinstance(error, BinaryFileError):  # that may be an earlier run's output
                    self.inputs.append(path)
                self.skip(name, error)

    def _members(self, folder: Path) -> list[Path]:
        with read_errors(str(folder)):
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
                        while text.read(BLOCK_BYTES):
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
    return lines_joined_by("".join, files)


def lines_joined_by(
    join: Callable[[Iterator[str]], T], files: Iterable[TextFile], on_read: OnRead | None = None
) -> Iterator[str | T]:
    """Text is split a block at a time. `join` gets the parts of a line that outruns its block."""
    for file in files:
        with file.open(on_read) as text:
            while block := text.read(BLOCK_BYTES):
                *lines, begun = block.split("\n")
                yield from lines
                if begun:
                    yield join(_line_parts(begun, text))


def _line_parts(part: str, text: TextIO) -> Iterator[str]:
    while part:
        yield part.removesuffix("\n")
        part = "" if part.endswith("\n") else text.readline(BLOCK_BYTES)
