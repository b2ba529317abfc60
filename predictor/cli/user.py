"""`predictor user`: the words, shortcuts and blocks in the user's store."""

import sys
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

import click

from ..files.printable import printable
from ..predictor import Predictor
from ..settings import Settings
from ..text.hanzi import HANZI_RUN
from ..user.store.tables import default_user_store
from .common import PATH, encoding_option, json_option, show, show_json, show_table

store_option = click.option(
    "--user",
    "store",
    type=PATH,
    default=default_user_store,
    show_default="the store that the demo and editors share",
    help="The file that keeps what is learned.",
)


@click.group()
def user() -> None:
    """See and change what was learned from you."""


@user.command("list")
@click.option("--all", "everything", is_flag=True, help="Also every ordinary word you wrote.")
@store_option
@json_option
def list_(everything: bool, store: Path, as_json: bool) -> None:
    """Show your words, shortcuts and blocks."""
    with _open(store) as predictor:
        entries = predictor.entries(everything)
    if as_json:
        show_json([asdict(entry) for entry in entries])
    elif entries:
        rows = [(e.kind, f"{e.uses:g}" if e.uses else "", e.keys, e.text) for e in entries]
        show_table([("kind", "uses", "keys", "text"), *rows], "<>")


@user.command()
@click.argument("text")
@click.argument("reading", nargs=-1)
@click.option("--shortcut", metavar="KEYS", help="Letters that expand to the text.")
@store_option
def add(text: str, reading: tuple[str, ...], shortcut: str | None, store: Path) -> None:
    """Add a word for good, with its pinyin if that is unusual; or a shortcut to a phrase."""
    with _open(store, text) as predictor:
        predictor.add(text, reading, shortcut)


def _text_command(method: Callable[[Predictor, str], None], summary: str) -> None:
    @user.command(method.__name__, help=summary)
    @click.argument("text")
    @store_option
    def command(text: str, store: Path) -> None:
        with _open(store, text) as predictor:
            method(predictor, text)


_text_command(Predictor.forget, "Unlearn a word, phrase or shortcut, and remove it from the disk.")
_text_command(Predictor.block, "Never suggest a word, whether it is built in or learned.")
_text_command(Predictor.unblock, "Allow a blocked word again.")


@user.command()
@click.argument("file", type=PATH, required=False)
@click.option("-o", "--output", type=PATH, help="The same as FILE.")
@store_option
def export(file: Path | None, output: Path | None, store: Path) -> None:
    """Write everything as plain text, to FILE or to standard output."""
    if file and output:
        raise click.UsageError("name one file to write, not two")
    with _open(store) as predictor:
        predictor.export_user(file or output or "-")


@user.command("import")
@click.argument("file", type=PATH)
@encoding_option
@store_option
@json_option
def import_(file: Path, encoding: str | None, store: Path, as_json: bool) -> None:
    """Merge in an export, another input method's dictionary, or a list of words."""
    report = None
    try:
        with _open_chinese(store) as predictor:
            report = predictor.import_user(file, encoding)
    except (KeyboardInterrupt, SystemExit) as interruption:
        outcome = "the whole file was imported" if report else "nothing was imported"
        print("Interrupted:", *getattr(interruption, "__notes__", [outcome]), file=sys.stderr)
        raise
    if as_json:
        skipped = [{"line": number, "reason": reason} for number, reason in report.skipped]
        show_json({"imported": report.imported, "known": report.known, "skipped": skipped})
    else:
        for number, reason in report.skipped:
            print(printable(f"{file}, line {number}: skipped: {reason}"), file=sys.stderr)
        known = f" ({report.known:,} already in the model)" if report.known else ""
        show(f"imported {report.imported:,}{known}, skipped {len(report.skipped):,}")
    if report.skipped and not report.imported:
        raise click.ClickException(f"no line of {printable(str(file))} is a word or its pinyin")


@user.command()
@click.option("-y", "--yes", is_flag=True, help="Do not ask first.")
@store_option
def clear(yes: bool, store: Path) -> None:
    """Remove all that was learned, added or blocked."""
    if not yes and sys.stdin.isatty():
        click.confirm(printable(f"Remove everything in {store}?"), abort=True, err=True)
    with _open(store) as predictor:
        predictor.clear()


def _open(store: Path, text: str = "") -> Predictor:
    """One store serves both languages; the text decides which model reads it."""
    return _open_chinese(store) if HANZI_RUN.search(text) else Predictor.load("en", user=store)


def _open_chinese(store: Path) -> Predictor:
    return Predictor.load("zh", user=store, settings=Settings.load())
