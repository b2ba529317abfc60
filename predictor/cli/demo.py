"""`predictor demo`: type with live suggestions."""

import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click
from prompt_toolkit.output import DummyOutput, create_output

from ..demo.app import Demo
from ..demo.recovery import RecoveryLog, recover, recovery_folder
from ..demo.saving import EditedFile
from ..errors import PredictorError
from ..files.printable import printable
from ..input.loading import load_predictors
from ..ngram.catalog import SHIPPED
from ..ngram.ensemble import Extra
from .common import PATH, encoding_option, extra_option


@click.command()
@click.argument("file", type=PATH, required=False)
@click.option("--model", help="zh, en, a model file or a folder.  [default: zh and en]")
@extra_option
@click.option(
    "--no-learn",
    is_flag=True,
    help="Neither read nor add to what has been learned, and keep no recovery copy.",
)
@encoding_option
def demo(
    file: Path | None, model: str | None, extra: list[Extra], no_learn: bool, encoding: str | None
) -> None:
    """Type with live suggestions: pinyin, words and phrases.

    The text is saved to FILE, or printed. What you type is learned, on this machine only.
    Until it is saved, a private copy guards it against a crash. F1 lists the keys.
    """
    edited = EditedFile.open(file, encoding) if file else None
    on_screen = sys.stdout.isatty() or sys.stderr.isatty()
    output = create_output(always_prefer_tty=True) if on_screen else DummyOutput()
    with _warnings_held() as held:
        predictors = load_predictors(model, extra, not no_learn, _refuse)
        names = [Path(model).name or model] if model else SHIPPED
        recovery = None
        if not no_learn:
            recover(recovery_folder())
            recovery = RecoveryLog(recovery_folder(), file)
        editor = Demo(
            dict(zip(names, predictors, strict=True)),
            edited.text if edited else "",
            edited.save if edited else None,
            output,
            recovery,
        )

        def notify(message: Warning | str, *_: object, **__: object) -> None:
            held.append(str(message))
            editor.notify(str(message))

        warnings.showwarning = notify
        for message in [*held]:
            editor.notify(message)
        finished = False
        try:
            finished = editor.run()
        finally:  # on a signal or a fault too
            try:
                editor.method.finish()
                _hand_over(editor.sheet.text, edited, finished)
            finally:
                editor.close()
        if recovery:  # not after a signal or a fault, when nobody may have seen what was printed
            recovery.discard()


def _refuse(error: PredictorError) -> None:
    raise error


def _hand_over(text: str, edited: EditedFile | None, finished: bool) -> None:
    if edited is None:
        _print(text)
        return
    try:
        done = edited.save(text) if finished else edited.save_aside(text)
    except (PredictorError, OSError) as error:
        _print(text)
        raise PredictorError(f"{error}; the text was printed instead") from error
    click.echo(printable(done), err=True)


def _print(text: str) -> None:
    if sys.stdout.isatty():
        text = "\n".join(["\t".join(map(printable, line.split("\t"))) for line in text.split("\n")])
    if text:
        print(text.removesuffix("\n"), flush=True)


@contextmanager
def _warnings_held() -> Iterator[list[str]]:
    """Warnings would garble the screen, so they are collected, and printed at the end."""
    held: list[str] = []
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: held.append(str(message))
            yield held
    finally:
        for message in dict.fromkeys(held):
            warnings.warn(message, stacklevel=1)
