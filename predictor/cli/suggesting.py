"""`predictor suggest` and `predictor convert`."""

from collections.abc import Iterable
from contextlib import closing
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

import click

from ..evaluation.parallel import map_in_order
from ..pinyin.script import Script
from ..predictor import Predictor
from ..rerank.folder import if_installed
from ..settings import Settings
from ..suggestion import Suggestion
from ..text.hanzi import is_hanzi
from . import common

model_option = click.option("--model", "name", help="zh, en, a model file or a folder of them.")


@click.command()
@click.argument("text")
@click.option("-k", type=click.IntRange(1), default=5, help="How many to list.")
@model_option
@common.extra_option
@click.option("--phrases", "kind", flag_value="phrases", help="Continue by several words.")
@click.option("--ghost", "kind", flag_value="ghost", help="One continuation, if it is likely.")
@click.option("--explain", is_flag=True, help="Add counts, MLE and the order that matched.")
@common.config_option
@common.json_option
def suggest(
    text: str,
    k: int,
    name: str | None,
    extra: list[Any],
    kind: str | None,
    explain: bool,
    config: Path | None,
    as_json: bool,
) -> None:
    """List what may follow TEXT: next characters, or whole words from a word model.

    Without --model, the text's last letter decides between zh and en.
    """
    text = "\n".join(_lines(text))
    last_letter = next((letter for letter in reversed(text) if letter.isalpha()), "中")
    name = name or ("zh" if is_hanzi(last_letter) else "en")
    predictor = Predictor.load(name, extra, settings=Settings.load(config))
    if kind == "ghost":
        suggestions = [ghost] if (ghost := predictor.ghost(text)) else []
    elif kind == "phrases":
        suggestions = predictor.phrases(text, k)
    elif predictor.model.spaced:
        suggestions = predictor.complete(text, k)
    else:
        suggestions = predictor.next(text, k)
    rows = [asdict(s) | (_reasons(predictor, text, s) if explain else {}) for s in suggestions]
    if as_json:
        common.show_json(rows)
    elif explain:
        columns = ["text", "prob", "order", "context", "count", "context_count", "mle"]
        cells = [[_cell(row[column]) for column in columns] for row in rows]
        common.show_table([[c.replace("_", " ") for c in columns], *cells], "<>><>>>")
    else:
        for row in rows:
            common.show(row["text"], _cell(row["prob"]))


@click.command()
@click.argument("keys", nargs=-1, required=True)
@click.option("--context", default="", help="The text before the cursor.")
@click.option("-k", type=click.IntRange(1), default=1, help="How many candidates to list.")
@model_option
@common.extra_option
@common.config_option
@common.json_option
def convert(
    keys: tuple[str, ...],
    context: str,
    k: int,
    name: str | None,
    extra: list[Any],
    config: Path | None,
    as_json: bool,
) -> None:
    """Turn pinyin KEYS into hanzi. With -, convert each line of standard input."""
    predictor = Predictor.load(name or "zh", extra, settings=if_installed(Settings.load(config)))
    converter = partial(_candidates, context, k)
    with closing(map_in_order(converter, predictor, _lines(" ".join(keys)))) as pages:
        for candidates in pages:
            if as_json:
                common.show_json([asdict(candidate) for candidate in candidates])
            else:
                for text in [candidate.text for candidate in candidates] or [""]:
                    common.show(text)


def _candidates(context: str, k: int, predictor: Predictor, line: str) -> list[Suggestion]:
    composition = predictor.compose(context)
    composition.type("'".join(line.split()))
    return composition.candidates(k)


def _lines(argument: str) -> Iterable[str]:
    if argument != "-":
        return [argument]
    from ..files.reading import read_lines

    return read_lines("-")


def _reasons(predictor: Predictor, text: str, suggestion: Suggestion) -> dict[str, object]:
    """What the main model knows of the suggestion's first token."""
    model, before = predictor.model, text[: len(text) - suggestion.replaces]
    script = Script(predictor.settings.region if predictor.types_pinyin else None)
    context = model.history(script.modelled(before))
    factor = model.explain(model.first_token(script.modelled(suggestion.text), context), context)
    return {
        "order": factor.order,
        "context": model.join(map(str, factor.context)),
        "count": factor.count,
        "context_count": factor.context_count,
        "mle": factor.mle,
    }


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.4g}"
    return "-" if value is None else common.visible(value) if value == " " else str(value)
