"""`predictor ibus`: the input method of a Linux desktop."""

import signal
from contextlib import ExitStack
from functools import cache
from importlib.util import find_spec

import click

from ..errors import PredictorError, missing_extra
from ..input.loading import load_predictors
from ..predictor import Predictor


@click.command()
@click.option("--xml", is_flag=True, help="Print the component file that tells IBus of the engine.")
def ibus(xml: bool) -> None:
    """Run the IBus engine. ibus-daemon starts this, once you have run `predictor install ibus`.

    It learns from what you pick, into the store that the demo uses.
    """
    if xml:
        from ..editors.ibus.component import component_xml

        click.echo(component_xml(), nl=False)
        return
    if find_spec("jeepney") is None:
        raise missing_extra("the IBus engine", "ibus")
    from ..editors.ibus.service import serve

    # Not before the first field has the focus: GNOME waits only four seconds for an engine.
    @cache
    def load() -> tuple[list[Predictor], str]:
        errors: list[PredictorError] = []
        predictors = load_predictors(None, [], True, errors.append)
        return [*map(loaded.enter_context, predictors)], "; ".join(map(str, errors))

    with ExitStack() as loaded:
        serve(load)
        # A daemon that ends also signals its engines, which would cut the last save short.
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
