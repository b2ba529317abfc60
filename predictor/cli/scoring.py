"""`predictor score`."""

from fractions import Fraction
from math import isclose, prod
from pathlib import Path
from typing import Any

import click

from ..errors import PredictorError
from ..files.reading import read_lines
from ..ngram.model import Factor, Model, perplexity
from . import common
from .common import show, show_json, show_table, visible

_LONGEST_FRACTION = 10**12  # beyond this denominator a decimal is easier to read


@click.command()
@click.argument("file", type=common.PATH, default="-")
@click.option("--model", "name", required=True, help="zh, en, a model file or a folder of them.")
@click.option("--explain", is_flag=True, help="Show each factor, with its ratio of counts.")
@common.encoding_option
@common.json_option
def score(file: Path, name: str, explain: bool, encoding: str | None, as_json: bool) -> None:
    """Print each sentence's log10 probability, then the perplexity.

    FILE has one sentence a line, and is standard input by default.
    """
    model = common.load_model(name)
    sentences: list[dict[str, Any]] = []
    total, tokens, unknown = 0.0, 0, 0
    for line in read_lines(file, encoding):
        if (measure := model.measure(line)).tokens == 1:
            continue
        logprob, text = measure.logprob, line.strip()
        total, tokens, unknown = total + logprob, tokens + measure.tokens, unknown + measure.unknown
        if as_json:
            factors = {"factors": list(map(_fields, model.factors(line)))} if explain else {}
            sentences.append({"text": text, "log10": logprob, "prob": 10**logprob, **factors})
        else:
            show(f"{logprob:.4f}", text)
            if explain:
                _explain(model, model.factors(line), 10**logprob)
    if not tokens:
        raise PredictorError("there is no text to score; give at least one sentence")
    measured = perplexity(total, tokens)
    if as_json:
        totals = {"log10": total, "tokens": tokens, "unknown": unknown, "perplexity": measured}
        show_json({"sentences": sentences, **totals})
    else:
        show(f"perplexity {measured:.4f} over {tokens:,} tokens, {unknown:,} of them unknown")


def _fields(factor: Factor) -> dict[str, object]:
    names = ("token", "context", "order", "prob", "count", "context_count", "mle")
    return {name: getattr(factor, name) for name in names}


def _explain(model: Model, factors: list[Factor], prob: float) -> None:
    rows = []
    for factor in factors:
        given = f" | {model.join(map(visible, factor.context))}" if factor.context else ""
        ratio = "" if factor.mle is None else f"{factor.count}/{factor.context_count}"
        if _is_its_ratio(factor):
            value = f"= {ratio} = {factor.prob:.4g}"
        else:
            value = f"= {factor.prob:.4g}" + (ratio and f", smoothed from {ratio}")
        rows.append((f"  P({visible(factor.token)}{given})", value))
    product = f"= {prob:.4g}"
    if all(map(_is_its_ratio, factors)):
        exact = prod(Fraction(factor.count or 0, factor.context_count) for factor in factors)
        product = f"= {exact} {product}" if exact.denominator < _LONGEST_FRACTION else product
    show_table([*rows, ("  product", product)])


def _is_its_ratio(factor: Factor) -> bool:
    return factor.mle is not None and isclose(factor.prob, factor.mle, rel_tol=1e-5)
