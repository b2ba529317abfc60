"""A character model that the user trained, as a candidate source."""

import math
from collections.abc import Sequence
from functools import lru_cache

from ..ngram.model import Model
from ..ngram.vocabulary import UNK_ID
from .decoder import Site
from .features import Features
from .lexicon import Match
from .path import Path, Span
from .scoring import Scorer
from .syllables import Reading

_PER_PATH = 3
_CANDIDATES = 40  # characters of one sound that are scored
# A small text makes each of its characters look common. Where it has not seen one after this
# context, it speaks with this much less confidence (log10).
_UNSUPPORTED = -1.5


class ExtraModelSource:
    """Its share of each character's probability is added to what the shipped models give."""

    def __init__(self, scorer: Scorer, model: Model, weight: float) -> None:
        self._scorer, self._model, self._weight = scorer, model, math.log10(weight)
        self._known = lru_cache(1 << 10)(self._known_characters)

    def extend(self, context: str, site: Site) -> list[Path]:
        beams = [(span, site.decoder.columns[span.cuts[0]].beam) for span in site.spans]
        return [path for span, beam in beams for path in self._extend(context, span, beam)]

    def _extend(self, context: str, span: Span, beam: Sequence[Path]) -> list[Path]:
        if len(span.sounds) > 1 or span.match is None:
            return []
        model, paths, span = self._model, [], span._replace(is_own=True)
        for path in beam[:_PER_PATH]:
            state = model.state(model.key(model.history(context + path.text[-model.order :])))
            options = []
            for token_id, frequency, cost, text, reading in self._known(span.match):
                # Kneser-Ney's unigrams count contexts; with no context to go by, frequency counts.
                unsupported = state.matched(token_id) == 1
                logprob = frequency + _UNSUPPORTED if unsupported else state.logprob(token_id)
                options.append((cost - logprob - self._weight, text, reading))
            paths += [
                self._scorer.extend(
                    path, span, text, reading, Features(keys=-span.cost, extra=-cost)
                )
                for cost, text, reading in sorted(options)[:_PER_PATH]
            ]
        return paths

    def _known_characters(self, match: Match) -> list[tuple[int, float, float, str, Reading]]:
        """Those of a match's characters that the model has, the commonest in it first."""
        model, lexicon, known = self._model, self._scorer.lexicon, []
        for _, cost, word_id, entry in lexicon.everything(match):
            text = lexicon.words.vocabulary.text(word_id)
            if (token_id := model.vocabulary.id(text)) != UNK_ID:
                frequency = -model.unigrams.costs[token_id]
                if model.counted_order:
                    frequency = math.log10(
                        max(model.unigrams.count(token_id), 1) / model.total_tokens
                    )
                known.append((token_id, frequency, cost, text, lexicon.reading(word_id, entry)))
        return sorted(known, key=lambda entry: entry[2] - entry[1])[:_CANDIDATES]
