"""One ranking of the next token from several models and memories."""

from collections.abc import Callable, Mapping, Sequence
from operator import attrgetter
from typing import NamedTuple

from ..ngram.model import Model
from ..ngram.vocabulary import EOS_ID, UNK_ID, Token
from ..text.units import SPACED_UNITS
from ..user.facts import WORD, Memory, after

# What memory adds to a token's probability: SHARE × uses / (the topic's total + PRIOR), for a
# context of 0, 1 and 2 tokens. Tuned with `eval --learn`.
SHARES = (0.15, 0.3, 0.5)
PRIORS = (300, 10, 3)
_TERM_LETTERS = 2  # typed before a document's own terms may outrank common words
_RARE = 4.7  # −log10 P: once in 50,000 words
_TERM_USE = 0.55  # of the best probability, so that two uses outweigh it
_MAX_DEPTH = 256

Ranked = list[tuple[float, str]]  # probability and token, best first
Accept = Callable[[str], bool]


class Blend(NamedTuple):
    """`models` have one unit, and weights that sum to 1. The first is the main one."""

    models: Sequence[tuple[Model, float]]
    memories: Sequence[Memory] = ()
    document: Memory | None = None  # one of the memories
    begun: str = ""  # the word at the cursor, which a document has counted though it is unfinished
    hints: Mapping[str, float] | None = None  # added to the next token's probabilities

    @property
    def main(self) -> Model:
        return self.models[0][0]

    def best(self, context: list[Token], keys: str, k: int, accept: Accept) -> Ranked:
        """The likeliest tokens whose spelling starts with `keys`."""
        if len(self.models) == 1 and not self.memories and not self.hints:
            return _best(self.main, context, keys, k, accept)
        added, total = self._added(context, keys, accept)
        depth = k
        while True:
            favourites = [_best(model, context, keys, depth, accept) for model, _ in self.models]
            probs = self._mixed(context, added, favourites)
            ranked = sorted([(-prob, token) for token, prob in probs.items() if prob])[:k]
            if len(self.models) == 1 or depth > _MAX_DEPTH:
                break
            # No token that every model left out can have more than this.
            pairs = zip(self.models, favourites, strict=True)
            bound = sum([weight * best[-1][0] for (_, weight), best in pairs if len(best) == depth])
            if not bound or -ranked[-1][0] >= bound:
                break
            depth *= 4
        if self.document and len(keys) >= _TERM_LETTERS and ranked:
            ranked = self._with_terms(self.document, keys, probs, -ranked[0][0])[:k]
        return [(min(-prob / total, 1.0), token) for prob, token in ranked]

    def _mixed(
        self, context: list[Token], added: dict[str, float], favourites: list[Ranked]
    ) -> dict[str, float]:
        probs = {token: 0.0 for best in favourites for _, token in best} | added
        for (model, weight), best in zip(self.models, favourites, strict=True):
            known = {token: prob for prob, token in best}
            state, number = model.state(model.key(context)), model.vocabulary.id
            for token in probs:
                if token in known:
                    probs[token] += weight * known[token]
                elif (token_id := number(token)) != UNK_ID:
                    probs[token] += weight * 10 ** state.logprob(token_id)
        return probs

    def _with_terms(
        self, document: Memory, keys: str, probs: dict[str, float], top: float
    ) -> Ranked:
        """A rare word of the document comes near the top, and to the top once repeated."""
        main = self.main
        for uses, _, token in document.find(f"{WORD} {keys[0]}", keys):
            uses -= token.lower() == self.begun
            token_id = main.vocabulary.id(token)
            if token in probs and (token_id == UNK_ID or main.unigrams.costs[token_id] > _RARE):
                probs[token] += top * _TERM_USE * min(uses, 2)
        return sorted([(-prob, token) for token, prob in probs.items() if prob])

    @property
    def reader(self) -> Model:
        """The model that needs the most context."""
        return (
            self.main
            if len(self.models) == 1
            else max((m for m, _ in self.models), key=attrgetter("order"))
        )

    def ending(self, context: list[Token]) -> float:
        """The probability that the line ends here."""
        return sum(
            weight * 10 ** model.state(model.key(context)).logprob(EOS_ID)
            for model, weight in self.models
        )

    def _added(
        self, context: list[Token], keys: str, accept: Accept
    ) -> tuple[dict[str, float], float]:
        """What hints and memories add to each token, and the mass of it all with the models' 1."""
        added = dict(self.hints or {})
        mass = 1 + sum(added.values())
        for topic, counted, length in _topics(context, keys) if self.memories else ():
            for memory in self.memories:
                if not (total := memory.total(counted)):
                    continue
                worth = SHARES[length] / (total + PRIORS[length])
                mass += worth * total
                for uses, _, token in memory.find(topic, keys):
                    uses -= token.lower() == self.begun
                    if uses > 0:
                        added[token] = added.get(token, 0) + worth * uses
        return {token: prob for token, prob in added.items() if accept(token)}, mass


def _topics(context: list[Token], keys: str) -> list[tuple[str, str, int]]:
    """Each topic to ask a memory about, the one that has its total, and its context's length."""
    recent = [token if isinstance(token, str) else "." for token in context[-2:]]
    topics = [(f"{WORD} {keys[0]}", WORD, 0)] if keys else []
    for length in range(1, len(recent) + 1):
        topics.append((topic := after(recent[-length:]), topic, length))
    return topics


def _best(model: Model, context: list[Token], keys: str, k: int, accept: Accept) -> Ranked:
    vocabulary = model.vocabulary
    text = vocabulary.text
    ids = vocabulary.starting_with(keys) if keys and model.unit in SPACED_UNITS else model.text_ids
    if not ids:
        return []
    best = model.state(model.key(context)).best(k, ids, lambda token_id: accept(text(token_id)))
    return [(10**-cost, text(token_id)) for cost, token_id in best]
