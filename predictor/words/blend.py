"""The one rule for ranking words: linear interpolation of the static models and the cache."""

from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import NamedTuple, Protocol

from ..ngram.distribution import Accept, BackoffDistribution, Distribution, Ranked
from ..ngram.model import Model
from ..ngram.vocabulary import EOS_ID, UNK_ID, Token

_MAX_DEPTH = 256  # tokens read from each part, beyond which the ranking is taken as it is


class WordCache(Protocol):
    def following(self, context: list[Token], keys: str) -> Distribution:
        """As `Model.following`."""

    def shortcuts(self, keys: str) -> dict[str, int]:
        """Each text that exactly these keys expand to, and its position from 1."""


class Blend(NamedTuple):
    """`models` have one unit, and weights that sum to 1. The first is the main one."""

    models: Sequence[tuple[Model, float]]
    cache: WordCache | None = None
    rescore: Callable[[BackoffDistribution], Distribution] | None = None  # of the main model's

    @property
    def main(self) -> Model:
        return self.models[0][0]

    @property
    def highest_order(self) -> Model:
        """The model that needs the most context."""
        return max([model for model, _ in self.models], key=attrgetter("order"))

    def best(self, context: list[Token], keys: str, k: int, accept: Accept) -> Ranked:
        """The likeliest tokens whose spelling starts with `keys`."""
        static = [(model.following(context, keys), weight) for model, weight in self.models]
        parts: list[tuple[Distribution, float]] = [*static]
        if self.rescore:
            parts[0] = self.rescore(static[0][0]), static[0][1]
        if self.cache:
            parts.append((self.cache.following(context, keys), 1.0))
        return parts[0][0].best(k, accept) if len(parts) == 1 else _mixed(parts, k, accept)

    def ending(self, context: list[Token], marks: str = "") -> float:
        """The probability that the line ends here, or that one of the marks follows."""
        total = 0.0
        for model, weight in self.models:
            logprob = model.state(model.key(context)).logprob
            ids = {EOS_ID, *map(model.vocabulary.id, marks)} - {UNK_ID}
            total += weight * sum([10 ** logprob(token_id) for token_id in ids])
        return total


def _mixed(parts: list[tuple[Distribution, float]], k: int, accept: Accept) -> Ranked:
    """Fagin's threshold algorithm: read each part's best until no unread token can matter."""
    depth, mass = k, sum([weight * part.mass for part, weight in parts])
    while True:
        lists = [part.best(depth, accept) for part, _ in parts]
        probs = {token: 0.0 for best in lists for _, token in best}
        threshold = 0.0
        for (part, weight), best in zip(parts, lists, strict=True):
            read = {token: prob for prob, token in best}
            has_more = len(best) == depth
            threshold += weight * best[-1][0] if has_more else 0
            for token in probs if has_more else read:
                probs[token] += weight * (read.get(token) or part.prob(token))
        ranked = sorted([(-prob, token) for token, prob in probs.items() if prob])[:k]
        if not threshold or -ranked[-1][0] >= threshold or depth > _MAX_DEPTH:
            return [(min(-prob / mass, 1.0), token) for prob, token in ranked]
        depth *= 4
