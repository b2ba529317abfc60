"""The models behind pinyin. They are opened on first use, so that English never waits for them."""

from functools import cached_property

from ..ngram.catalog import locate
from ..ngram.ensemble import Ensemble, Weighted
from ..ngram.model import Model
from .features import Weights, read_weights
from .lexicon import Lexicon
from .script import Script

_SOLE_MODEL_WEIGHT = 0.9  # of a character model that came without words and readings


class PinyinModels:
    """A character model that has no lexicon borrows the shipped set's, and joins it as an extra."""

    def __init__(self, ensemble: Ensemble, script: Script) -> None:
        self._ensemble, self.script = ensemble, script
        self._files = ensemble.files if ensemble.has_lexicon else locate("zh")

    @cached_property
    def lexicon(self) -> Lexicon:
        assert self._files.words and self._files.lexicon
        return Lexicon(self._files.lexicon, Model.load(self._files.words))

    def weights(self) -> Weights:
        return read_weights(self._files.weights)

    def characters(self) -> tuple[Model, Weighted]:
        """The model that the lexicon was built with, and the user's own."""
        models = self._ensemble.for_tokens
        if self._ensemble.has_lexicon:
            return models[0][0], models[1:]
        return Model.load(self._files.main), [(m, w * _SOLE_MODEL_WEIGHT) for m, w in models]
