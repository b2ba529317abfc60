"""Clauses to type in pinyin: from a test set's rows, or from running text."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from ..errors import PredictorError
from ..files.reading import read_lines
from ..predictor import Predictor
from ..text.hanzi import HANZI_RUN
from ..user.document import Document

_ROW = re.compile(r"([^\t]*)\t([a-zA-Z' ]+)\t([^\t]+)")
_RUNNING_CLAUSES = 2_000  # of one text, so that it does not outweigh a test set


class Clause(NamedTuple):
    context: str
    syllables: Sequence[str]
    text: str

    @property
    def keys(self) -> str:
        return "".join(self.syllables)


def parse_row(line: str) -> Clause | None:
    """A row is the text before the cursor, the syllables and the clause, between tabs."""
    row = _ROW.fullmatch(line.rstrip())
    return Clause(row[1], row[2].split(), row[3]) if row else None


def read_clauses(path: Path) -> list[Clause]:
    rows = [parse_row(line) for line in read_lines(path) if line.strip()]
    if None in rows:
        raise PredictorError(
            f"{path}, row {rows.index(None) + 1}: give a context, syllables and a clause, "
            "with tabs between them"
        )
    return [*filter(None, rows)]


def readable_clauses(predictor: Predictor, text: str, start: int = 0) -> Iterator[Clause]:
    """Each run of hanzi from `start` on, with the lexicon's readings."""
    for run in HANZI_RUN.finditer(text, start) if predictor.types_pinyin else ():
        if syllables := predictor.read(run[0]):
            yield Clause(text[: run.start()], syllables, run[0])


def running_clauses(predictor: Predictor, path: Path, document: Document) -> Iterator[Clause]:
    """As each is given, the document holds all the text before it."""
    text = "\n".join(read_lines(path))
    for clause in islice(readable_clauses(predictor, text), _RUNNING_CLAUSES):
        end = len(document.text)
        document.edit(end, end, clause.context[end:])
        yield clause
