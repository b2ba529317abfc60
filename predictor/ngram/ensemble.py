"""The models of one predictor, with the user's extra ones, and the job that each does."""

from collections.abc import Iterable
from os import PathLike
from typing import Any

from ..errors import PredictorError
from ..files.atomic import StrPath
from ..text.hanzi import is_hanzi
from .catalog import ModelSet, locate
from .model import Model

Extra = StrPath | tuple[StrPath, float]
Weighted = list[tuple[Model, float]]  # of one unit, the main model first, the weights summing to 1

EXTRA_WEIGHT = 0.2


class Ensemble:
    def __init__(self, files: ModelSet, extra: Iterable[Extra]) -> None:
        self.files = files
        self.has_lexicon = bool(files.characters and files.words and files.lexicon)
        # Words that come with a lexicon are Chinese, and pinyin loads them when it needs them.
        mains = [Model.load(path) for path in ([files.main] if self.has_lexicon else files.files)]
        lone_pair = isinstance(extra, tuple) and extra and isinstance(extra[-1], int | float)
        entries: Any = [extra] if lone_pair or isinstance(extra, str | PathLike) else extra
        extras = [_load_extra(entry, mains) for entry in entries]
        self.extra = [(model.path, weight) for model, weight in extras]
        self.for_tokens = _weighted(mains[0], extras)
        self.for_words = _weighted(mains[-1], extras)
        self.knows_hanzi = mains[0].unit == "char" and _knows_hanzi(mains[0])


def language_of(extra: Extra) -> str:
    """The shipped set that an extra model joins."""
    path = extra[0] if isinstance(extra, tuple) else extra
    return "zh" if Model.load(locate(path).main).unit == "char" else "en"


def _weighted(main: Model, extras: Weighted) -> Weighted:
    fitting = [(model, weight) for model, weight in extras if model.unit == main.unit]
    rest = 1 - sum(weight for _, weight in fitting)
    if rest <= 0:
        raise PredictorError("the extra models' weights must add up to less than 1")
    return [(main, rest), *fitting]


def _load_extra(entry: Extra, mains: list[Model]) -> tuple[Model, float]:
    path, weight = entry if isinstance(entry, tuple | list) else (entry, EXTRA_WEIGHT)
    if not isinstance(weight, int | float) or not 0 < weight < 1:
        raise PredictorError(f"the weight of {path} is {weight}; choose one between 0 and 1")
    models = [Model.load(file) for file in locate(path).files]
    for model in models:
        if any(model.unit == main.unit for main in mains):
            return model, weight
    raise PredictorError(
        f"{path} is a {models[0].unit} model, which cannot be mixed into a {mains[0].unit} model; "
        f"train it with --unit {mains[0].unit}"
    )


def _knows_hanzi(model: Model) -> bool:
    """Whether hanzi are a fair part of its vocabulary, judging by a sample."""
    sample = model.text_ids[:: len(model.text_ids) // 32 + 1]
    return 4 * sum(is_hanzi(model.vocabulary.text(index)) for index in sample) > len(sample)
