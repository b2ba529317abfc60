"""`predictor train`."""

from pathlib import Path
from time import perf_counter
from typing import Any

import click

from ..ngram.model import MAX_ORDER
from ..text.units import UNITS
from ..training import trainer
from ..training.inputs import FileReport
from ..training.smoothing import METHODS
from . import common
from .info import summarise

exclude_option = click.option(
    "--exclude", metavar="GLOB", multiple=True, help="Files or folders to leave out; repeatable."
)
field_option = click.option(
    "--field", metavar="NAME", help="The key or column that holds the text in JSON, CSV and TSV."
)


@click.command()
@click.argument("files", nargs=-1, required=True, type=common.PATH)
@common.output_option
@click.option("--order", default=3, help=f"The longest n-gram, from 1 to {MAX_ORDER}.")
@click.option("--unit", type=click.Choice(UNITS), default="char", help="What a token is.")
@click.option("--smoothing", type=click.Choice(list(METHODS)), default="kneser-ney")
@click.option(
    "--min-count",
    default="1",
    metavar="1,1,2",
    callback=common.comma_separated(int, "1,1,2"),
    help="For each order, the least count that is kept; the last value repeats.",
)
@click.option("-k", default=1.0, help="What `laplace` adds to every count.")
@common.compact_option
@common.keep_counts_option
@click.option("--vocabulary", type=common.PATH, help="The only tokens to know, one a line.")
@click.option("--source", "sources", multiple=True, help="A credit for `info` to show; repeatable.")
@click.option("--licence", "--license", help="The model's licence, for `info` to show.")
@common.encoding_option
@exclude_option
@field_option
@click.option(
    "--counted/--no-counted",
    default=None,
    help="Whether lines end in a tab and a count.  [default: only in a two-column .tsv]",
)
@click.option(
    "--queries/--no-queries",
    default=None,
    help="Whether to store the lines for a search box.  [default: if short, and not sentences]",
)
@click.option("--memory", default="2G", metavar="SIZE", help="The memory to stay within.")
@click.option("--workers", type=int, help="How many processes work.  [default: one a core]")
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
@click.option("--temp-dir", type=common.PATH, help="Where spill files go.")
@common.json_option
def train(files: tuple[Path, ...], as_json: bool, **options: Any) -> None:
    """Train a model on text, with one sentence or paragraph a line.

    FILES are text files, compressed or not, folders of them, or - for standard input.
    """
    started = perf_counter()
    about = {name: value for name in ("sources", "licence") if (value := options.pop(name))}
    reports: list[FileReport] = []
    model = trainer.train(files, about=about, progress=True, report=reports.append, **options)
    summarise(model, options["output"], perf_counter() - started, as_json, *reports)
