"""`predictor grams`."""

import re
from itertools import pairwise
from pathlib import Path
from typing import Any

import click
import numpy as np

from ..arrays.sorting import run_starts
from ..files.printable import printable
from ..text.units import UNITS
from ..training.grams import key_grams
from . import common
from .training import exclude_option, field_option

# How a cell starts that a spreadsheet would take for a formula, or unquote. A leading apostrophe
# gets one more, so that taking one off always gives the gram back.
_NOT_PLAIN = re.compile(r"""^(?=[^\S\n]*[-=+@＝＋－＠"]|')""", re.MULTILINE)


@click.command()
@click.argument("files", nargs=-1, required=True, type=common.PATH)
@click.option("-n", default=2, help="How many tokens the window holds.")
@click.option("--unit", type=click.Choice(UNITS), default="char", help="What a token is.")
@click.option("--threshold", "--min-count", default=1, help="The least count that is kept.")
@click.option("--vectors", type=common.PATH, help="Save the counts by document in this .npz file.")
@click.option("--per-file", is_flag=True, help="A document is a whole file, not a line.")
@common.encoding_option
@exclude_option
@field_option
@common.json_option
def grams(files: tuple[Path, ...], vectors: Path | None, as_json: bool, **options: Any) -> None:
    """List a text's frequent n-grams with their counts, commonest first.

    With --vectors, each document becomes a sparse vector, with a column for each line printed.
    """
    found = key_grams(files, **options)
    if vectors:
        found.save_vectors(vectors)
    if as_json:
        counts = found.counts.tolist()
        common.show_json({"grams": found.grams, "counts": counts, "documents": found.documents})
        return
    shown = _escaped if options["unit"] == "byte" else printable
    # Millions of grams share a few counts, so each count's lines are made at once.
    for start, stop in pairwise([*np.flatnonzero(run_starts([found.counts])), len(found.grams)]):
        prefix, alike = f"{found.counts[start]}\t", found.grams[start:stop]
        if shown(joined := "".join(alike)) != joined:
            alike = list(map(shown, alike))
        print(prefix + _NOT_PLAIN.sub("'", "\n".join(alike)).replace("\n", f"\n{prefix}"))


def _escaped(gram: str) -> str:
    return gram.encode("unicode_escape").decode()
