"""Runs stages 1 and 2 on the training text, for the trainer and for key grams."""

import shutil
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import gettempdir, mkdtemp

import numpy as np

from ..errors import PredictorError, TextFileError
from ..files.atomic import StrPath
from .executors import Executor
from .inputs import Input
from .numbering import Numberer, Numbering
from .progress import Meter, bar
from .tokenizing import tokenize

_SHARE_BYTES = 1 << 24


@dataclass(frozen=True)
class CodedShare:
    codes: Path  # 32-bit local codes
    ids: Path  # the id of each code

    def __len__(self) -> int:
        return self.codes.stat().st_size // 4

    def spans(self, size: int) -> list[range]:
        total = len(self)
        return [range(start, min(start + size, total)) for start in range(0, total, size)]


@contextmanager
def spill_folder(parent: StrPath | None) -> Iterator[Path]:
    with spilling(parent):
        folder = Path(mkdtemp(prefix="predictor-", dir=parent))
        try:
            yield folder.resolve()
        finally:
            with suppress(OSError):  # renamed first, or a cluster's workers could still add files
                folder = folder.rename(f"{folder}.closed")
            shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def spilling(parent: StrPath | None) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise PredictorError(
            f"cannot write the model or its temporary files: {error.strerror or error}; "
            f"make room for it and in {parent or gettempdir()}, or name another --temp-dir"
        ) from error


def encode(
    shares: list[list[Input]],
    unit: str,
    spill: Path,
    executor: Executor,
    skip: Callable[[str, TextFileError], None],
    min_count: int = 1,
    allowed: Collection[str] | None = None,
) -> tuple[Numbering, list[CodedShare]]:
    """A file from a folder may prove bad midway. Then the rest are read again without it.

    Checking every file beforehand would slow down the usual case, in which all are sound.
    """
    coded = [CodedShare(spill / f"codes{n}", spill / f"ids{n}.npy") for n in range(len(shares))]
    numberer = Numberer(unit)
    meter, size = Meter(spill / "meter"), sum(each.size for share in shares for each in share)
    meter.path.unlink(missing_ok=True)
    tasks = [(share, unit, out.codes, meter) for share, out in zip(shares, coded, strict=True)]
    failed: dict[str, TextFileError] = {}
    with bar("reading", size, "B", meter.total, executor.progress):
        for share, result in zip(coded, executor.results(tokenize, tasks), strict=True):
            failed |= result.failed
            np.save(share.ids, numberer.add(result))
    if failed:
        for name, error in failed.items():
            skip(name, error)
        del numberer
        rest = [[each for each in share if each.file.name not in failed] for share in shares]
        return encode([*filter(None, rest)], unit, spill, executor, skip, min_count, allowed)
    numbering = numberer.finish(min_count, allowed)
    for share in coded:
        np.save(share.ids, numberer.translation(np.load(share.ids)))
    return numbering, coded


def shares(files: list[Input]) -> list[list[Input]]:
    """Large files are cut and small ones gathered, so that the shares are about equal."""
    total = sum(file.likely_text_size for file in files)
    size = min(_SHARE_BYTES, max(total // 8, _SHARE_BYTES // 8))
    shares: list[list[Input]] = [[]]
    filled = 0
    for file in files:
        for piece in file.pieces(size):
            if filled and filled + piece.likely_text_size > size:
                shares.append([])
                filled = 0
            shares[-1].append(piece)
            filled += piece.likely_text_size
    return shares
