"""`predictor info`, and the summary that ends each command which writes a model."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..ngram.catalog import locate
from ..ngram.container import FORMAT_VERSION
from ..ngram.model import Model
from .common import json_option, show_json, show_table

if TYPE_CHECKING:
    from ..training.inputs import FileReport


@click.command()
@click.argument("model")
@json_option
def info(model: str, as_json: bool) -> None:
    """Show what a model holds, with its sources and licence.

    MODEL is zh, en, a model file or a folder of them.
    """
    found = locate(model)
    models = [_facts(Model.load(path), path) for path in found.files]
    if as_json:
        show_json({"models": models, "lexicon": found.lexicon})
        return
    sections = [_rows(facts) for facts in models]
    if found.lexicon:
        sections.append([("lexicon", found.lexicon), ("size", _size(found.lexicon.stat().st_size))])
    show_table([row for rows in sections for row in [("", ""), *rows]][1:])


def summarise(
    model: Model, path: Path, seconds: float, as_json: bool, files: "FileReport | None" = None
) -> None:
    facts = _facts(model, path)
    rows = _rows(facts)
    if files:
        read, skipped = len(files.read), len(files.skipped)
        facts |= {"files_read": read, "files_skipped": skipped}
        facts |= {"counted_lists": files.counted, "skipped": files.skipped}
        rows.append(("files", f"{read:,} read, {skipped:,} skipped"))
        rows += [("", f"read {name} as a counted list") for name in files.counted]
        rows += [("", f"skipped {name}") for name in files.skipped]
    if as_json:
        show_json(facts | {"seconds": round(seconds, 3)})
    else:
        show_table([*rows, ("time", f"{seconds:.1f} s")])


def _facts(model: Model, path: Path) -> dict[str, Any]:
    return {
        "path": path,
        "format": FORMAT_VERSION,
        "order": model.order,
        "unit": model.unit,
        "smoothing": model.smoothing,
        "compact": model.compact,
        "counted_order": model.counted_order,
        "tokens": model.total_tokens,
        "ngrams": model.ngrams,
        "queries": model.query_count,
        "bytes": model.size,
        "about": model.about,
    }


def _rows(facts: dict[str, Any]) -> list[tuple[str, object]]:
    kind = "{unit} {order}-gram, {smoothing}".format_map(facts) + ", compact" * facts["compact"]
    counts = {0: "none", 1: "unigrams", facts["order"]: "all"}.get(facts["counted_order"], "some")
    rows: list[tuple[str, object]] = [("file", facts["path"]), ("model", kind), ("counts", counts)]
    if facts["tokens"]:
        rows.append(("tokens", f"{facts['tokens']:,}"))
    rows += [(f"{order}-grams", f"{size:,}") for order, size in enumerate(facts["ngrams"], 1)]
    if facts["queries"] is not None:
        rows.append(("queries", f"{facts['queries']:,} stored; phrases come only from these"))
    rows.append(("size", _size(facts["bytes"])))
    for name, value in facts["about"].items():
        if isinstance(value, dict):
            value = ", ".join(f"{key} {item}" for key, item in value.items())
        items = value if isinstance(value, list) else [value]
        rows += [("" if index else name, item) for index, item in enumerate(items)]
    return rows


def _size(size: int) -> str:
    return f"{size / 1e6:,.1f} MB" if size >= 1e6 else f"{size:,} bytes"
