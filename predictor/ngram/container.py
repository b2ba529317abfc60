"""The container of model and lexicon files: a checksum, aligned arrays and a JSON header.

docs/file-format.md describes the bytes.
"""

import json
import mmap
import struct
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from zlib_ng.zlib_ng import crc32

from ..errors import ModelFileError
from ..files.atomic import StrPath

MAGIC = b"\x89NGRAM\r\n"
FORMAT_VERSION = 1
_PREFIX = struct.Struct("<8sIIQQ")  # magic, version, checksum, header offset, file size
_ALIGNMENT = 8
_REMEDY = "copy or train it again"
_MALFORMED = (ArithmeticError, AttributeError, LookupError, RuntimeError, TypeError, ValueError)

Array = Any  # a typed memoryview, or anything else that indexes and slices like one
Layout = dict[str, tuple[str, int, int]]  # name: (struct type code, offset, size in bytes)


class Section(NamedTuple):
    type_code: str
    data: bytes


def _checksum(body_checksum: int, version: int, header_offset: int, size: int) -> int:
    return crc32(_PREFIX.pack(MAGIC, version, 0, header_offset, size), body_checksum)


class Writer:
    """Streams arrays into a file. The header comes last, so nothing waits in memory."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._checksum = 0
        file.write(bytes(_PREFIX.size))

    def add(self, sections: Mapping[str, Section]) -> Layout:
        return {
            name: (type_code, self._append(data), len(data))
            for name, (type_code, data) in sections.items()
        }

    def finish(self, header: Mapping[str, Any]) -> None:
        offset = self._append(json.dumps(header, separators=(",", ":")).encode(), padding=b" ")
        size = self._file.tell()
        checksum = _checksum(self._checksum, FORMAT_VERSION, offset, size)
        self._file.seek(0)
        self._file.write(_PREFIX.pack(MAGIC, FORMAT_VERSION, checksum, offset, size))

    def _append(self, data: bytes, padding: bytes = b"\0") -> int:
        offset = self._file.tell()
        for piece in (data, padding * (-len(data) % _ALIGNMENT)):
            self._file.write(piece)
            self._checksum = crc32(piece, self._checksum)
        return offset


class Container:
    """A checked file. One damaged byte can crash marisa, so nothing is read before the checksum."""

    def __init__(self, data: bytes | mmap.mmap, path: StrPath | None = None) -> None:
        self.name = str(path or "the new model")
        self.path = Path(path).absolute() if path else None
        self.data = memoryview(data)
        header_offset = self._verify()
        with self.parsing():
            self.header: dict[str, Any] = dict(json.loads(bytes(self.data[header_offset:])))

    @classmethod
    def open(cls, path: StrPath) -> "Container":
        try:
            with Path(path).open("rb") as file:
                data = file.peek(1) and mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", None) or error
            raise ModelFileError(f"cannot open model {path}: {cause}; check the path") from error
        return cls(data, path)

    def arrays(self, layout: Layout) -> dict[str, Array]:
        arrays: dict[str, Array] = {}
        expected = None
        for name, (type_code, offset, size) in layout.items():
            inside = _PREFIX.size <= offset <= offset + size <= len(self.data)
            if not inside or offset % _ALIGNMENT or expected not in (None, offset):
                raise ValueError(f"section {name} is out of place")
            expected = offset + size + -size % _ALIGNMENT
            arrays[name] = self.data[offset : offset + size].cast(type_code)  # type: ignore[call-overload]
        return arrays

    @contextmanager
    def parsing(self) -> Iterator[None]:
        """Reports contents that passed the checksum and still make no sense."""
        try:
            yield
        except _MALFORMED as error:
            raise ModelFileError(
                f"{self.name} has impossible contents ({error}); {_REMEDY}"
            ) from error

    def _verify(self) -> int:
        name, data = self.name, self.data
        if not data:
            raise ModelFileError(f"{name} is empty; {_REMEDY}")
        if not MAGIC.startswith(data[: len(MAGIC)]):
            raise ModelFileError(
                f"{name} is not a model file, or its first bytes are damaged; "
                "make one with `predictor train`, or from ARPA with `predictor import`"
            )
        if len(data) < _PREFIX.size:
            raise ModelFileError(f"{name} is cut short; {_REMEDY}")
        _, version, checksum, header_offset, size = _PREFIX.unpack_from(data)
        intact = checksum == _checksum(
            crc32(data[_PREFIX.size :]), version, header_offset, len(data)
        )
        if version > FORMAT_VERSION:
            raise ModelFileError(
                f"{name} is {'' if intact else 'damaged, or '}of a newer format ({version}) than "
                f"this release reads ({FORMAT_VERSION}); upgrade predictor"
            )
        if len(data) < size and not intact:
            raise ModelFileError(f"{name} is cut short: {len(data):,} of {size:,} bytes; {_REMEDY}")
        if len(data) != size or not intact:
            raise ModelFileError(f"{name} is damaged: its checksum does not match; {_REMEDY}")
        return int(header_offset)
