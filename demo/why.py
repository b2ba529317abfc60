"""Why the highlighted suggestion is offered: its context at each order, with the counts."""

from prompt_toolkit.formatted_text import StyleAndTextTuples

from predictor import BOS, Model
from predictor.editors.prompt import InputMethod
from predictor.editors.prompt.adapters import percent
from predictor.editors.prompt.cells import cells, clipped
from predictor.files.printable import printable

_HEADINGS = ["n", "context", "count", "of", "MLE", "P"]
_CONTEXT = _HEADINGS.index("context")


def explanation(method: InputMethod, width: int) -> list[StyleAndTextTuples]:
    model, before = method.context.predictor.model, method.buffer.document.text_before_cursor
    if (chosen := method.chosen) is None or not chosen.text:
        return [[("class:dim", "Nothing is on offer here.")]]
    if method.composing:  # a candidate has many characters; take the one that is being typed
        focus = method.update.focus
        before += (
            method.composing[: focus.start if focus else method.update.picked] + chosen.text[:-1]
        )
        text = chosen.text[-1]
    else:
        before, text = before[: len(before) - chosen.replaces], chosen.text
    history = model.history(before)
    token = model.first_token(text, history)
    matched = model.explain(token, history).order

    table, styles = [_HEADINGS], ["class:dim"]
    for order in range(len(history) + 1, 0, -1):
        context = history[len(history) - order + 1 :]
        words = model.join(["^" if word is BOS else printable(str(word)) for word in context])
        counts = ["–"] * 3
        if order <= model.counted_order:
            count, total = model.count([*context, token]), model.count(context)
            counts = [_short(count), _short(total), percent(count / total) if total else "–"]
        table.append([str(order), words or "(none)", *counts, percent(model.prob(token, context))])
        styles.append("class:matched" if order == matched else "")

    title: StyleAndTextTuples = [
        ("class:heading", f"Why {clipped(printable(str(token)), width // 2)}"),
        ("class:dim", f"  matched at order {matched}"),
    ]
    rows: list[StyleAndTextTuples] = [
        [row] for row in zip(styles, _aligned(table, width), strict=True)
    ]
    if opinions := method.context.opinions():
        alone, reranked = map(percent, opinions)
        both = f"The whole candidate: n-grams {alone}, with the reranker {reranked}"
        rows.append([("", both if len(both) <= width else f"n-grams {alone}, reranker {reranked}")])
    return [title, *rows, [("class:dim", _footnote(model))]]


def _footnote(model: Model) -> str:
    if model.counted_order < model.order:
        return f"This model keeps {'only unigram' if model.counted_order else 'no'} counts."
    return "P is the model's; 0 is unseen or pruned."


def _short(count: int) -> str:
    if count < 100_000:
        return f"{count:,}"
    return f"{count / 1e3:.0f}k" if count < 999_500 else f"{count / 1e6:.3g}M"


def _aligned(table: list[list[str]], width: int) -> list[str]:
    """Columns of numbers, and the context in the room that they leave."""
    gap = "   " if width >= 60 else " "
    widths = [max(map(cells, column)) for column in zip(*table, strict=True)]
    excess = sum(widths) + len(gap) * (len(widths) - 1) - width
    widths[_CONTEXT] = max(2, widths[_CONTEXT] - max(0, excess))
    return [gap.join(map(_padded, row, widths)) for row in table]


def _padded(text: str, width: int) -> str:
    text = clipped(text, width)
    return " " * (width - cells(text)) + text
