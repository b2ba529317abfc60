"""Keeps a line that may not fit in memory in a temporary file."""

import weakref
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from tempfile import TemporaryFile

from .textfile import BLOCK_BYTES

_PARTS_IN_MEMORY = 16  # about a million characters


class SpooledLine:
    def __init__(self, parts: Iterable[str]) -> None:
        self._file = TemporaryFile("w+", encoding="utf-8", newline="")  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._file.writelines(parts)

    def parts(self) -> Iterator[str]:
        """Its text from the start. Only one reading can be under way at a time."""
        self._file.seek(0)
        while part := self._file.read(BLOCK_BYTES):
            yield part

    def stripped(self) -> Iterator[str]:
        """The parts without the white space at the line's ends."""
        offset, stop = 0, 0
        for part in self.parts():
            stop = offset + len(kept) if (kept := part.rstrip()) else stop
            offset += len(part)
        begun = False
        for part in self.parts():
            kept, stop = part[: max(stop, 0)], stop - len(part)
            if kept := kept if begun else kept.lstrip():
                begun = True
                yield kept


def join_or_spool(parts: Iterator[str]) -> str | SpooledLine:
    first = [*islice(parts, _PARTS_IN_MEMORY)]
    return "".join(first) if len(first) < _PARTS_IN_MEMORY else SpooledLine(chain(first, parts))
