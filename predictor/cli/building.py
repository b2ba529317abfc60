"""`predictor build`."""

from contextlib import nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from ..building.sets import build_sets
from ..files.shipped import data_folder
from ..ngram.catalog import SHIPPED
from . import common


@click.command()
@click.argument("corpus", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("-o", "--output", type=common.PATH, required=True, help="The folder to write into.")
@click.option("--recipe", type=common.PATH, help="By default, the one behind the shipped models.")
@click.option("--only", type=click.Choice(SHIPPED), multiple=True, help="Build just this set.")
@click.option("--cache", type=common.PATH, help="Keep each step's result here, for the next run.")
def build(
    corpus: Path, output: Path, recipe: Path | None, only: tuple[str, ...], cache: Path | None
) -> None:
    """Build model sets like the shipped ones from a CORPUS folder and a recipe."""
    with nullcontext(cache) if cache else TemporaryDirectory(prefix="predictor-") as folder:
        Path(folder).mkdir(0o700, parents=True, exist_ok=True)
        recipe = recipe or data_folder() / "recipe.toml"
        build_sets(
            recipe, corpus, output, Path(folder), only, lambda step: click.echo(step, err=True)
        )
