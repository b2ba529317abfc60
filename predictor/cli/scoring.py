"""`predictor score`."""

import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from fractions import Fraction
from functools import reduce
from itertools import chain
from math import isclose, prod
from operator import add, itemgetter
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import Any

import click

from ..errors import PredictorError
from ..files.printable import printable
from ..files.reading import lines_joined_by, text_files
from ..files.spooling import SpooledLine, join_or_spool
from ..ngram.batching import Batch
from ..ngram.model import Factor, Model, perplexity
from ..training.progress import bar
from . import common
from .common import json_text, show, show_table, visible

# A line, which is alone in its batch if it is spooled, and its log10 probability.
Row = tuple[Any, float]

# A scoring thread needs the interpreter lock after each NumPy call, and by default waits 5 ms.
_SWITCH_SECONDS = 0.0002
_QUICK_BYTES = 1 << 20  # this much text needs neither a progress bar nor a temporary file
_LONGEST_FRACTION = 10**12  # beyond this denominator a decimal is easier to read


@click.command()
@click.argument("file", type=common.PATH, default="-")
@click.option("--model", "name", required=True, help="zh, en, a model file or a folder of them.")
@click.option("--explain", is_flag=True, help="Show each factor, with its ratio of counts.")
@common.encoding_option
@common.json_option
def score(file: Path, name: str, explain: bool, encoding: str | None, as_json: bool) -> None:
    """Print each sentence's log10 probability, then the perplexity.

    FILE has one sentence a line, and is standard input by default.
    """
    sys.setswitchinterval(_SWITCH_SECONDS)
    model, totals = common.load_model(name), _Totals()
    with _lines(file, encoding, explain) as lines:
        batches = map(totals.add, model.batches(lines))
        if as_json:
            _show_json(model, batches, totals, explain)
            return
        for rows in batches:
            _show_rows(model, rows, explain)
    show(
        f"perplexity {totals.perplexity():.4f} over {totals.tokens:,} tokens, "
        f"{totals.unknown:,} of them unknown"
    )


@dataclass
class _Totals:
    log10: float = 0.0
    tokens: int = 0
    unknown: int = 0

    def add(self, batch: Batch) -> list[Row]:
        """Counts the lines that are not blank, and returns them."""
        rows = [*zip(batch.sentences, batch.logprobs, strict=True)]
        if blank := batch.tokens.count(1):
            rows = [row for row, tokens in zip(rows, batch.tokens, strict=True) if tokens > 1]
        self.log10 = reduce(add, map(itemgetter(1), rows), self.log10)
        self.tokens += sum(batch.tokens) - blank
        self.unknown += sum(batch.unknown)
        return rows

    def perplexity(self) -> float:
        if not self.tokens:
            raise PredictorError("there is no text to score; give at least one sentence")
        return perplexity(self.log10, self.tokens)


@contextmanager
def _lines(
    file: Path, encoding: str | None, explain: bool
) -> Iterator[Iterator[str | SpooledLine]]:
    """The lines to score, under a progress bar unless results are scrolling past it."""
    read = 0

    def count(size: int) -> None:
        nonlocal read
        read += size

    with text_files([file], encoding) as files:
        size = sum(each.path.stat().st_size for each in files)
        wanted = size > _QUICK_BYTES and not sys.stdout.isatty()
        with bar("scoring", size, "B", lambda: read, wanted):
            yield lines_joined_by("".join if explain else join_or_spool, files, count)


def _show_rows(model: Model, rows: list[Row], explain: bool) -> None:
    if not explain and len(rows) > 1:
        lines = [f"{logprob:.4f}\t{printable(line.strip())}\n" for line, logprob in rows]
        sys.stdout.write("".join(lines))
        return
    for line, logprob in rows:
        sys.stdout.writelines(chain([f"{logprob:.4f}\t"], map(printable, _stripped(line)), "\n"))
        if explain:
            _explain(model, model.factors(line), 10**logprob)


def _show_json(model: Model, batches: Iterable[list[Row]], totals: _Totals, explain: bool) -> None:
    """The sentences wait in a file, so that a failure prints no half of a document."""
    with SpooledTemporaryFile(_QUICK_BYTES, "w+", encoding="utf-8") as sentences:
        for at, rows in enumerate(filter(None, batches)):
            sentences.write(", " if at else "")
            for part in _json_parts(model, rows, explain):
                sentences.write(part)
        document = {"sentences": [], **asdict(totals), "perplexity": totals.perplexity()}
        before, after = json_text(document).split("[]")
        sentences.seek(0)
        print(before, end="[")
        shutil.copyfileobj(sentences, sys.stdout)
        print("]", after, sep="")


def _json_parts(model: Model, rows: list[Row], explain: bool) -> Iterator[str]:
    def entry(line: str, logprob: float, text: str) -> dict[str, object]:
        factors = {"factors": list(map(_fields, model.factors(line)))} if explain else {}
        return {"text": text, "log10": logprob, "prob": 10**logprob, **factors}

    if not explain and len(rows) > 1:
        yield json_text([entry(line, logprob, line.strip()) for line, logprob in rows])[1:-1]
        return
    for at, (line, logprob) in enumerate(rows):
        before, after = json_text(entry(line, logprob, "")).split('""', 1)
        yield f'{", " if at else ""}{before}"'
        yield from (json_text(part)[1:-1] for part in _stripped(line))
        yield f'"{after}'


def _stripped(line: str | SpooledLine) -> Iterable[str]:
    return [line.strip()] if isinstance(line, str) else line.stripped()


def _fields(factor: Factor) -> dict[str, object]:
    names = ("token", "context", "order", "prob", "count", "context_count", "mle")
    return {name: getattr(factor, name) for name in names}


def _explain(model: Model, factors: list[Factor], prob: float) -> None:
    rows = []
    for factor in factors:
        given = f" | {model.join(map(visible, factor.context))}" if factor.context else ""
        ratio = "" if factor.mle is None else f"{factor.count}/{factor.context_count}"
        if _is_its_ratio(factor):
            value = f"= {ratio} = {factor.prob:.4g}"
        else:
            value = f"= {factor.prob:.4g}" + (ratio and f", smoothed from {ratio}")
        rows.append((f"  P({visible(factor.token)}{given})", value))
    product = f"= {prob:.4g}"
    if all(map(_is_its_ratio, factors)):
        exact = prod(Fraction(factor.count or 0, factor.context_count) for factor in factors)
        product = f"= {exact} {product}" if exact.denominator < _LONGEST_FRACTION else product
    show_table([*rows, ("  product", product)])


def _is_its_ratio(factor: Factor) -> bool:
    return factor.mle is not None and isclose(factor.prob, factor.mle, rel_tol=1e-5)
