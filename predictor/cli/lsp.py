"""`predictor lsp`: the language server."""

import sys
from functools import partial
from importlib.util import find_spec

import click

from ..errors import missing_extra
from ..input.loading import load_predictors
from ..ngram.ensemble import Extra
from . import common


@click.command()
@click.option("--model", help="Serve this model alone, in place of both zh and en.")
@common.extra_option
@click.option("--no-learn", is_flag=True, help="Neither read nor change your learned words.")
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)  # some clients add it
def lsp(model: str | None, extra: list[Extra], no_learn: bool) -> None:
    """Run the language server on standard input and output. Your editor starts this.

    It learns from what you type and pick, into the store that the demo uses.
    """
    if find_spec("pygls") is None:
        raise missing_extra("the language server", "lsp")
    from ..editors.lsp.server import serve

    if not serve(
        partial(load_predictors, model, extra, not no_learn), sys.stdin.buffer, sys.stdout.buffer
    ):
        sys.exit(1)  # as the protocol asks, when exit comes without shutdown
