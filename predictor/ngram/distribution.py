"""The next token's probabilities, in the one form that static models and the cache both give."""

from collections.abc import Callable, Mapping
from typing import NamedTuple, Protocol

from .state import State
from .vocabulary import UNK_ID, Vocabulary

Ranked = list[tuple[float, str]]  # probability and token, best first
Accept = Callable[[str], bool]


class Distribution(Protocol):
    """Of the tokens that start with the keys typed so far."""

    @property
    def mass(self) -> float:
        """The sum over all tokens, whatever they start with."""

    def best(self, k: int, accept: Accept) -> Ranked:
        """At least the k likeliest, if there are so many."""

    def prob(self, token: str) -> float: ...


class BackoffDistribution(NamedTuple):
    state: State
    vocabulary: Vocabulary
    ids: range
    mass: float = 1.0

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
        return sorted(
            [(p, token) for token, p in self.probs.items() if accept(token)], reverse=True
        )

    def prob(self, token: str) -> float:
        return self.probs.get(token, 0.0)
