"""`predictor mix` and `predictor prune`."""

from time import perf_counter
from typing import Any

import click

from ..training.shaping import mixing, pruning
from . import common
from .info import summarise


@click.command()
@click.argument("models", nargs=-1, required=True)
@common.output_option
@click.option(
    "--weights",
    metavar="0.7,0.3",
    callback=common.comma_separated(float, "0.7,0.3"),
    help="One for each model.  [default: equal]",
)
@click.option("--held-out", type=common.PATH, help="Fit the weights on this text.")
@common.compact_option
@common.keep_counts_option
@common.encoding_option
@common.json_option
def mix(models: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Interpolate models of one unit into one model."""
    started = perf_counter()
    mixed = mixing.mix([common.load_model(name) for name in models], **options)
    summarise(mixed, options["output"], perf_counter() - started, as_json)


@click.command()
@click.argument("model")
@common.output_option
@click.option("--size", required=True, metavar="SIZE", help="The most it may take, such as 20M.")
@common.compact_option
@common.keep_counts_option
@common.json_option
def prune(model: str, as_json: bool, **options: Any) -> None:
    """Shrink a model to a size, dropping the n-grams that matter least."""
    started = perf_counter()
    pruned = pruning.prune(common.load_model(model), **options)
    summarise(pruned, options["output"], perf_counter() - started, as_json)
