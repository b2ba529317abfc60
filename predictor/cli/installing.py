"""`predictor install` and `predictor uninstall`.

Each part's module has `install` and `uninstall`, which say what they did and what is left to do.
"""

from importlib import import_module
from pathlib import Path

import click

from .common import PATH, show

_PARTS = {
    "reranker": "..rerank.installing",
    "ibus": "..editors.ibus.installing",
    "nvim": "..editors.installing.nvim",
    "emacs": "..editors.installing.emacs",
}

part_argument = click.argument("part", type=click.Choice([*_PARTS], case_sensitive=False))


@click.command()
@part_argument
@click.option("--from", "folder", type=PATH, help="A copy of the reranker's model, to use offline.")
def install(part: str, folder: Path | None) -> None:
    """Set up the neural reranker, or a front end, for this user."""
    if folder and part != "reranker":
        raise click.UsageError("--from is only for the reranker")
    _say(import_module(_PARTS[part], __package__).install(*[folder] * bool(folder)))


@click.command()
@part_argument
def uninstall(part: str) -> None:
    """Undo `predictor install`."""
    _say(import_module(_PARTS[part], __package__).uninstall())


def _say(message: str) -> None:
    for line in message.splitlines():
        show(line)
