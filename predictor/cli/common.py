"""Options and output that the commands share."""

import json
import math
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import click

from ..files.printable import UNPRINTABLE, printable
from ..ngram.catalog import locate
from ..ngram.model import Model

PATH = click.Path(path_type=Path, readable=False)  # the library's own messages say more

json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
encoding_option = click.option(
    "--encoding", metavar="NAME", help="The text's encoding, where it cannot be detected."
)
config_option = click.option(
    "--config", type=PATH, help="A settings file to use in place of your own."
)
output_option = click.option("-o", "--output", type=PATH, required=True, help="The file to write.")
compact_option = click.option(
    "--compact", is_flag=True, help="Store 8-bit probabilities, and only the unigrams' counts."
)
keep_counts_option = click.option(
    "--keep-counts", is_flag=True, help="Keep all the counts in a compact model."
)


def comma_separated(kind: type, example: str) -> Callable[[Any, Any, str | None], list[Any] | None]:
    """An option's callback that reads a list of numbers."""

    def parse(_context: Any, _option: Any, text: str | None) -> list[Any] | None:
        try:
            return None if text is None else [kind(item) for item in text.split(",")]
        except ValueError:
            raise click.BadParameter(f"write it like {example}") from None

    return parse


def _weighted(_context: Any, _option: Any, entries: tuple[str, ...]) -> list[Any]:
    matches = [(entry, re.fullmatch(r"(.+):(\d*\.?\d+)", entry)) for entry in entries]
    return [(match[1], float(match[2])) if match else entry for entry, match in matches]


extra_option = click.option(
    "--extra",
    metavar="MODEL[:WEIGHT]",
    multiple=True,
    callback=_weighted,
    help="Mix in a model of your own, with weight 0.2 unless given.",
)


def load_model(name: str) -> Model:
    """The one model that `zh`, `en`, a file or a folder stands for."""
    return Model.load(locate(name).main)


def show(*fields: object) -> None:
    """Print one line of untrusted text, with tabs between its fields."""
    print("\t".join([printable(str(field)) for field in fields]))


def show_json(value: object) -> None:
    print(json_text(value))


def json_text(value: object) -> str:
    """One line of JSON. It has no infinity, so the log of a zero probability is null."""
    text = json.dumps(_finite(value), ensure_ascii=False, default=str)
    return UNPRINTABLE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def show_table(rows: Iterable[Sequence[object]], align: str = "") -> None:
    """Print untrusted cells in columns. `align` has < or > for each column; < is the default."""
    cells = [[printable(str(cell)) for cell in row] for row in rows]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        padded = []
        for cell, width, side in zip(row, widths, align.ljust(len(row)), strict=False):
            gap = " " * (width - _width(cell))
            padded.append(gap + cell if side == ">" else cell + gap)
        print("  ".join(padded).rstrip())


def visible(token: object) -> str:
    """A token as a table shows it, where a bare space would be lost."""
    return str(token).replace(" ", "␣")


def _width(text: str) -> int:
    wide = sum(unicodedata.east_asian_width(character) in "WF" for character in text)
    return len(text) + wide - sum(map(bool, map(unicodedata.combining, text)))


def _finite(value: object) -> object:
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
