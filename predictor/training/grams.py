"""Key grams: the frequent n-grams of a text, and each document's counts of them."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ..arrays.sorting import Array, run_starts, sort_order
from ..errors import PredictorError
from ..files.atomic import StrPath, check_not_input, permissions_of, replacing
from ..files.reading import Finder
from ..ngram.vocabulary import BOS_ID, EOS_ID, FIRST_TEXT_ID
from ..text import units
from . import corpus
from .executors import Executor
from .inputs import Source, gather
from .windows import read_windows

MAX_WINDOW = 32
MAX_TOKENS = 1 << 30  # all the windows are sorted in memory


@dataclass(frozen=True)
class KeyGrams:
    """The commonest gram first. The counts by document are a compressed sparse column matrix."""

    grams: list[str]
    counts: Array
    documents: int
    matrix: dict[str, Any]  # its data, indices and indptr, as SciPy names them
    files: list[Path]  # which an output must not replace
    permissions: int  # those of the most private one

    def save_vectors(self, path: StrPath) -> None:
        """For `scipy.sparse.load_npz`: a row for each document and a column for each gram."""
        shape = (self.documents, len(self.grams))
        check_not_input(path, self.files)
        with replacing(path, self.permissions) as file:
            np.savez(file, format="csc", shape=shape, **self.matrix)


def key_grams(
    sources: Source | Iterable[Source],
    n: int = 2,
    unit: str = "char",
    threshold: int = 1,
    *,
    per_file: bool = False,
    encoding: str | None = None,
    exclude: Iterable[str] = (),
    field: str | None = None,
) -> KeyGrams:
    """The n-grams seen `threshold` times or more. A document is a line, or else a whole file."""
    units.check_unit(unit)
    if not 1 <= n <= MAX_WINDOW:
        raise PredictorError(f"the window is {n} tokens; choose from 1 to {MAX_WINDOW}")
    with corpus.spill_folder(None) as spill:
        finder = Finder(spill, encoding, exclude)
        files = gather(sources, finder, spill, unit, False, field)
        groups = [[file] for file in files] if per_file else [files]
        numbering, shares = corpus.encode(groups, unit, spill, Executor(), finder.skip, threshold)
        if numbering.counts.sum() > MAX_TOKENS:
            raise PredictorError(f"grams takes at most {MAX_TOKENS:,} tokens; give it less text")
        columns, owners = _sorted_windows(shares, n, per_file)
    new_gram = run_starts(columns)
    starts = _positions(new_gram)
    counts = np.diff(starts)
    kept = np.flatnonzero(counts >= threshold)
    kept = kept[sort_order([counts.max(initial=0) - counts[kept]])]
    columns = [column[starts[kept]] for column in columns]
    matrix = _by_document(new_gram, owners, kept)
    documents = len(shares) if per_file else int(numbering.counts[EOS_ID])
    grams, paths = _spell(columns, numbering.tokens, unit), finder.inputs
    return KeyGrams(grams, counts[kept], documents, matrix, paths, permissions_of(paths))


def _sorted_windows(
    shares: list[corpus.CodedShare], n: int, per_file: bool
) -> tuple[list[Array], Array]:
    """The tokens of each window that lies within a line, and its document."""
    windows = np.hstack([read_windows(s.codes, np.load(s.ids), 0, len(s), n) for s in shares])[::-1]
    if per_file:
        owners = np.repeat(np.arange(len(shares), dtype=np.int32), list(map(len, shares)))
    else:
        owners = np.cumsum(windows[-1] == EOS_ID, dtype=np.int32)
    whole = (windows[0] != BOS_ID) & (windows[-1] != EOS_ID)
    columns, owners = [column[whole] for column in windows], owners[whole]
    del windows
    order = sort_order(columns)  # stable, so each gram's documents come in order
    return [column[order] for column in columns], owners[order]


def _by_document(new_gram: Array, owners: Array, kept: Array) -> dict[str, Array]:
    """A compressed sparse matrix with a column for each kept gram."""
    cells = _positions(new_gram | run_starts([owners]))
    first_cells = _positions(new_gram[cells[:-1]])
    sizes = np.diff(first_cells)[kept]
    indptr = np.pad(np.cumsum(sizes, dtype=np.int32), (1, 0))
    chosen = np.repeat(first_cells[kept] - indptr[:-1], sizes)
    chosen += np.arange(len(chosen), dtype=np.int32)
    return {"data": np.diff(cells)[chosen], "indices": owners[cells[chosen]], "indptr": indptr}


def _positions(starts: Array) -> Array:
    """Where each run starts, and where the last one ends."""
    return np.flatnonzero(np.append(starts, True)).astype(np.int32)


def _spell(columns: list[Array], tokens: list[str], unit: str) -> list[str]:
    tokens = [" "] * FIRST_TEXT_ID + tokens
    if unit in units.SPACED_UNITS:
        words = np.array(tokens, object)
        rows = zip(*(words[column].tolist() for column in columns), strict=True)
        return list(map(" ".join, rows))
    points = np.array(list(map(ord, tokens)), "<u4")
    lines = np.stack([*(points[c] for c in columns), np.full(len(columns[0]), 10, "<u4")], axis=1)
    return lines.tobytes().decode("utf-32-le").split("\n")[:-1]
