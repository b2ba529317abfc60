"""Files that can be taken away again without a trace, and never with the user's work in them.

A file's last line is a stamp: a checksum of the rest, and how many folders were made for it.
"""

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from itertools import takewhile
from pathlib import Path
from zlib import crc32

from ...errors import PredictorError
from ...files.atomic import replacing

_NOTE = b"`predictor uninstall` removes this file, unless you edit it."
_STAMPED = re.compile(rb"(?s)(.*\n)\S+ %b \(([0-9a-f]{8}) ([0-9]+)\)\n" % re.escape(_NOTE))


def write(files: Mapping[Path, str], comment: str) -> None:
    """Write them all, or none if one of the user's is in the way."""
    for path in files:
        if os.path.lexists(path) and _folders_made(path) is None:
            raise PredictorError(f"{path} is yours, or you have edited it; move it, and try again")
    for path, text in files.items():
        missing = takewhile(lambda folder: not os.path.lexists(folder), path.parents)
        made, body = _folders_made(path) or len([*missing]), text.encode(errors="surrogateescape")
        with suppress(OSError):  # `replacing` says what is wrong
            path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as file:
            file.write(b"%b%b %b (%08x %d)\n" % (body, comment.encode(), _NOTE, crc32(body), made))


def remove(paths: list[Path]) -> str:
    """Undo `write`, and say what was done."""
    lines = []
    for path in filter(os.path.lexists, reversed(paths)):
        if (made := _folders_made(path)) is None:
            lines.append(f"Left {path}: it is yours, or you have edited it.")
            continue
        try:
            path.unlink()
        except OSError as error:
            raise PredictorError(f"cannot remove {path}: {error.strerror}") from error
        with suppress(OSError):  # something else has been put there since
            for folder in path.parents[:made]:
                folder.rmdir()
        lines.append(f"Removed {path}.")
    return "\n".join(lines) or "It is not installed."


def _folders_made(path: Path) -> int | None:
    """None unless the file is just as we wrote it."""
    with suppress(OSError):
        is_plain = path.is_file() and not path.is_symlink()
        match = _STAMPED.fullmatch(path.read_bytes()) if is_plain else None
        if match and int(match[2], 16) == crc32(match[1]):
            return int(match[3])
    return None
