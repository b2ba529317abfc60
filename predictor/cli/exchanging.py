"""`predictor import` and `predictor export`."""

import sys
from pathlib import Path
from time import perf_counter
from typing import Any

import click

from ..text.units import UNITS
from ..training.arpa.reader import import_arpa
from ..training.arpa.writer import arpa_text, export_arpa
from . import common
from .info import summarise


@click.command("import")
@click.argument("path", metavar="FILE", type=common.PATH)
@common.output_option
@click.option("--unit", type=click.Choice(UNITS), help="[default: as exported by us, else token]")
@click.option("--unknown", metavar="TOKEN", help="The file's unknown token, if not <unk>.")
@common.compact_option
@common.encoding_option
@common.json_option
def import_(as_json: bool, **options: Any) -> None:
    """Compile an ARPA file, compressed or not, into a model."""
    started = perf_counter()
    summarise(import_arpa(**options), options["output"], perf_counter() - started, as_json)


@click.command()
@click.argument("model")
@common.output_option
def export(model: str, output: Path) -> None:
    """Write a model as an ARPA file.

    It is compressed if its name ends in .gz, .bz2 or .xz; - is standard output.
    """
    if str(output) == "-":
        sys.stdout.buffer.writelines(arpa_text(common.load_model(model)))
    else:
        export_arpa(common.load_model(model), output)
