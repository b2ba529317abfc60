"""A field's predictors, and which of them is in use."""

from collections.abc import Sequence
from enum import StrEnum

from ..errors import PredictorError
from ..predictor import Predictor
from .clues import prior


class Mode(StrEnum):
    AUTO = "auto"  # letters are whichever is likelier
    CHINESE = "chinese"  # letters are pinyin
    ENGLISH = "english"  # letters are themselves

    @classmethod
    def _missing_(cls, value: object) -> "Mode":
        raise PredictorError(f"unknown mode {value!r}; choose from {', '.join(cls)}")


class Languages:
    """`chinese` takes pinyin. `english` is any model that does not, or else the Chinese one."""

    def __init__(self, predictors: Sequence[Predictor]) -> None:
        by_kind = {predictor.types_pinyin: predictor for predictor in predictors}
        if not by_kind or len(by_kind) < len(predictors):
            raise PredictorError("give one predictor; or two, of which just one takes pinyin")
        self.chinese = by_kind.get(True)
        self.english = by_kind.get(False) or by_kind[True]
        self.settings = (self.chinese or self.english).settings

    def effective(self, mode: Mode) -> Mode:
        """The nearest mode that these predictors can serve. `auto` needs both languages."""
        if self.chinese is None:
            return Mode.ENGLISH
        return Mode.CHINESE if mode is Mode.AUTO and self.english is self.chinese else mode

    def after(self, text: str, mode: Mode) -> Predictor:
        """The predictor for the language that a text is in so far."""
        if self.chinese and (mode is Mode.CHINESE or (mode is Mode.AUTO and prior(text) > 0)):
            return self.chinese
        return self.english
