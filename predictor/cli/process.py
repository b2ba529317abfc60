"""How every command treats its streams, its signals and its failures."""

import io
import signal
import sys
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import NoReturn

import click

from ..errors import PredictorError
from ..files.printable import printable
from ..garbage import collect_less_often

_ENDING_SIGNALS = [s for s in signal.Signals if s.name in ("SIGTERM", "SIGHUP")]
_SIGNALLED = 128  # shells report death by a signal as this plus its number


@contextmanager
def command_context() -> Iterator[None]:
    """Prints UTF-8, gives each warning or failure one line, and cleans up on a signal."""
    collect_less_often()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        with _unwinding_on_signals(), warnings.catch_warnings():
            warnings.showwarning = _show_warning
            yield
            sys.stdout.flush()
    except KeyboardInterrupt:
        sys.exit(_SIGNALLED + signal.SIGINT)
    except BrokenPipeError:
        raise  # click ends quietly on it
    except (PredictorError, OSError) as error:
        raise click.ClickException(printable(str(error))) from error
    except MemoryError as error:
        raise click.ClickException("out of memory; free some, or use smaller input") from error


@contextmanager
def _unwinding_on_signals() -> Iterator[None]:
    """By default these signals would kill us before spill and draft files are removed."""
    in_main_thread = threading.current_thread() is threading.main_thread()
    fatal = [s for s in _ENDING_SIGNALS if in_main_thread and signal.getsignal(s) == signal.SIG_DFL]
    for number in fatal:
        signal.signal(number, _exit)
    try:
        yield
    finally:
        for number in fatal:
            signal.signal(number, signal.SIG_DFL)


def _exit(number: int, frame: FrameType | None) -> NoReturn:
    sys.exit(_SIGNALLED + number)


def _show_warning(message: Warning | str, *_: object, **__: object) -> None:
    click.echo(f"Warning: {printable(str(message))}", err=True)
