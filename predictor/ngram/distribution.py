"""The next token's probabilities, in the one form that static models and the cache both give."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from .state import State
from .vocabulary import UNK_ID, Vocabulary

Ranked = list[tuple[float, str]]  # probability and token, best first
Accept = Callable[[str], bool]


class BackoffDistribution(NamedTuple):
    state: State
    vocabulary: Vocabulary
    ids: range  # the tokens that start with the keys typed so far
    mass: float = 1.0  # the sum over all tokens, also those outside `ids`

    def best(self, k: int, accept: Accept) -> Ranked:
        text = self.vocabulary.text
        best = self.state.best(k, self.ids, lambda index: accept(text(index))) if self.ids else ()
        return [(10**-cost, text(index)) for cost, index in best]

    def prob(self, token: str) -> float:
        index = self.vocabulary.id(token)
        return 0.0 if index == UNK_ID else 10 ** self.state.logprob(index)


class ListedDistribution(NamedTuple):
    probs: Mapping[str, float]
    mass: float

    def best(self, k: int, accept: Accept) -> Ranked:
        """All of them, however small k is."""
        return sorted(
            [(p, token) for token, p in self.probs.items() if accept(token)], reverse=True
        )

    def prob(self, token: str) -> float:
        return self.probs.get(token, 0.0)


class RescoredDistribution(NamedTuple):
    """A model's distribution, with new probabilities for some tokens."""

    rescored: ListedDistribution
    plain: BackoffDistribution
    mass: float = 1.0

    def best(self, k: int, accept: Accept) -> Ranked:
        probs = self.rescored.probs
        others = self.plain.best(k, lambda token: token not in probs and accept(token))
        return sorted(self.rescored.best(k, accept) + others, reverse=True)[:k]

    def prob(self, token: str) -> float:
        return self.rescored.prob(token) or self.plain.prob(token)


Distribution = BackoffDistribution | ListedDistribution | RescoredDistribution
