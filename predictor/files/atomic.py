"""Writing a file so that nothing is lost or exposed, and readers see the old one or the new one."""

import os
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from ..errors import PredictorError

StrPath = str | os.PathLike[str]

PUBLIC, PRIVATE = 0o666, 0o600  # permissions, before the umask
_STORED = (stat.S_IFREG, stat.S_IFDIR)


@contextmanager
def replacing(path: StrPath, permissions: int = PUBLIC) -> Iterator[BinaryIO]:
    """Write beside `path`, then rename: writing over a mapped file would crash its readers."""
    target = Path(os.path.realpath(path))
    temporary = target.parent / f".{target.name[:50]}.{os.urandom(4).hex()}.tmp"
    try:
        if os.fspath(path) == "-" or (target.exists() and not target.is_file()):
            raise PredictorError(f"cannot write {path}: it is not a regular file; name a file")
        permissions &= permissions_of([target])  # a private file stays private
        file = open(temporary, "x+b", opener=lambda name, flags: os.open(name, flags, permissions))  # noqa: SIM115
        try:
            with file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            _rename(temporary, target)
        finally:
            temporary.unlink(missing_ok=True)
    except OSError as error:
        raise PredictorError(
            f"cannot write {path}: {error.strerror or error}; "
            "check that the folder exists, is writable and has room"
        ) from error


def permissions_of(inputs: Iterable[StrPath]) -> int:
    """Permissions for an output that only those who can read all these inputs may read."""
    paths, permissions = [*inputs], PUBLIC
    if any(map(_is_piped, paths)):
        return PRIVATE  # nothing shows where piped text came from
    for status in _statuses(paths):
        if not status.st_mode & stat.S_IROTH:
            # A new file belongs to our own group, which may have other members than the input's.
            shared = status.st_mode & stat.S_IRGRP and status.st_gid == os.getegid()
            permissions &= PRIVATE | (stat.S_IRGRP | status.st_mode & stat.S_IWGRP if shared else 0)
    return permissions


def _is_piped(path: StrPath) -> bool:
    with suppress(OSError, ValueError):  # whoever opens it says what is wrong
        return os.fspath(path) == "-" or stat.S_IFMT(Path(path).stat().st_mode) not in _STORED
    return False


def check_not_input(output: StrPath | None, inputs: Iterable[StrPath | None]) -> None:
    """Refuse an output that is also an input, so that a mistyped `-o` cannot destroy it."""
    if output is None or os.fspath(output) == "-":
        return
    for written in _statuses([output]):
        if any(os.path.samestat(written, read) for read in _statuses(inputs)):
            raise PredictorError(f"{output} is also the input; write to another file")


def _statuses(paths: Iterable[StrPath | None]) -> Iterator[os.stat_result]:
    """The status of each file or folder. `-` stands for the file behind standard input, if any."""
    for path in filter(None, paths):
        with suppress(OSError, ValueError, AttributeError):  # whoever opens it says what is wrong
            status = os.fstat(sys.stdin.fileno()) if os.fspath(path) == "-" else Path(path).stat()
            if stat.S_IFMT(status.st_mode) in _STORED:
                yield status


def _rename(temporary: Path, target: Path) -> None:
    try:
        temporary.replace(target)
    except PermissionError as error:  # we could write beside it, so the folder is not to blame
        raise PredictorError(
            f"cannot replace {target}: another user owns it, or on Windows a program has it open; "
            "close that program, or write to another file"
        ) from error
