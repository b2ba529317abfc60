"""The rerank stage: a masked language model chooses where the decoder's best sentences differ.

Each stretch in which a rival differs from the best sentence is a gap, and costs one pass. The
result depends only on the sentences, so it is the same whichever keys' pages were asked for before.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from operator import attrgetter, mul, ne
from typing import NamedTuple, Protocol

from ..ngram.model import Model
from .features import Features

_MARGIN = 2.5  # log10; a sentence further behind hardly ever catches up
_BEFORE, _AFTER = 20, 12  # characters around a gap that the model sees
_END = "，"  # without a mark after the clause, the model expects its last character to be one
_LONGEST_GAP = 4
_OPTIONS = 6  # in a gap of several characters, where each costs tokens
_TOKENS = 140  # for all the passes of one key
_THREADS = 2  # two passes at once finish sooner than two threads on each
_PASS_TOKENS = 10  # what a pass costs by itself, in tokens


class MaskedModel(Protocol):
    def knows(self, text: str) -> bool: ...

    def fill(self, before: str, options: tuple[str, ...], after: str) -> tuple[float, ...]:
        """The log10 probability of each option in the gap. All are of one length."""


class Contender(NamedTuple):
    """One of the decoder's sentences."""

    score: float  # log10, less that of the best
    own: frozenset[int] = frozenset()  # the places of the user's own words


class Opinion(NamedTuple):
    """The features of the same names, less those of the decoder's best."""

    masked: float = 0
    masked_prior: float = 0
    judged: float = 0
    skipped: float = 0


class Verdict(NamedTuple):
    best: str  # the decoder's
    opinions: Mapping[tuple[int, str], Opinion]  # by where a rival differs, and what it has there

    def of(self, text: str) -> Opinion:
        """A longer text is judged by its start. What the model was not asked about counts as 0."""
        gaps = _differences(self.best, text[: len(self.best)])
        found = [self.opinions.get((gap.start, text[gap.start : gap.stop])) for gap in gaps]
        return Opinion(*map(sum, zip(*filter(None, found), strict=True)))


class _Question(NamedTuple):
    start: int
    rivals: dict[str, bool]  # whether each is the user's own
    before: str
    options: tuple[str, ...]
    after: str
    cost: int


class Reranker:
    def __init__(self, model: MaskedModel, characters: Model, weights: Features) -> None:
        self._model, self._characters, self._weights = model, characters, weights

    def knows(self, text: str) -> bool:
        return self._model.knows(text)

    def score(self, features: Features) -> float:
        return sum(map(mul, self._weights, features))  # type: ignore[no-any-return]

    def judge(self, context: str, contenders: Mapping[str, Contender]) -> Verdict:
        """Contenders come best first. The likeliest gaps are judged, as far as the tokens go."""
        from concurrent.futures import ThreadPoolExecutor  # the base install never waits for it

        best, tokens = next(iter(contenders)), _TOKENS
        opinions: dict[tuple[int, str], Opinion] = {}
        questions: list[_Question] = []
        for gap, rivals in self._gaps(best, contenders):
            before, after = (context + best[: gap.start])[-_BEFORE:], best[gap.stop :][:_AFTER]
            options = (best[gap.start : gap.stop], *rivals)[: _OPTIONS if len(gap) > 1 else None]
            cost = _PASS_TOKENS + len(before + after) + 2 * len(gap) * len(options) * (len(gap) > 1)
            if len((before + after).strip()) < 2:  # there is nothing to go by
                continue
            if cost > tokens and questions:
                skipped = [option for option, is_own in rivals.items() if not is_own]
                opinions |= {(gap.start, option): Opinion(skipped=1) for option in skipped}
            else:
                tokens -= cost
                questions.append(_Question(gap.start, rivals, before, options, after, cost))
        questions.sort(key=attrgetter("cost"), reverse=True)  # so that the threads end together
        with ThreadPoolExecutor(_THREADS) as threads:
            answers = threads.map(lambda q: self.compare(q.before, q.options, q.after), questions)
            for (start, rivals, _, options, *_), answer in zip(questions, answers, strict=True):
                for option, opinion in zip(options, answer, strict=True):
                    # The model has never read the user's names and terms.
                    if not (rivals.get(option) and opinion.masked < 0):
                        opinions[start, option] = opinion
        return Verdict(best, opinions)

    def compare(self, before: str, options: tuple[str, ...], after: str) -> list[Opinion]:
        """Each option against the first. One that the model does not know is level with it."""
        known = tuple(filter(self._model.knows, options))
        if len(known) < 2 or known[0] != options[0]:
            return [Opinion()] * len(options)
        masked = self._model.fill(before[-_BEFORE:], known, (after + _END)[:_AFTER])
        priors = [*map(self._prior, known)]
        found = {
            option: Opinion(logprob - masked[0], prior - priors[0], option != known[0])
            for option, logprob, prior in zip(known, masked, priors, strict=True)
        }
        return [found.get(option, Opinion()) for option in options]

    def _prior(self, text: str) -> float:
        costs, number = self._characters.unigrams.costs, self._characters.vocabulary.id
        return -sum([costs[number(character)] for character in text])

    def _gaps(
        self, best: str, contenders: Mapping[str, Contender]
    ) -> Iterable[tuple[range, dict[str, bool]]]:
        """The most contested first, each with its rivals and whether they are the user's own."""
        odds: defaultdict[range, float] = defaultdict(float)
        rivals: defaultdict[range, dict[str, bool]] = defaultdict(dict)
        for text, (score, own) in contenders.items():
            for gap in _differences(best, text) if score > -_MARGIN else ():
                option = text[gap.start : gap.stop]
                is_open = len(gap) <= _LONGEST_GAP and contenders[best].own.isdisjoint(gap)
                if is_open and self._model.knows(option + best[gap.start : gap.stop]):
                    odds[gap] += 10**score
                    rivals[gap].setdefault(option, not own.isdisjoint(gap))
        return sorted(rivals.items(), key=lambda item: -odds[item[0]])


def _differences(one: str, other: str) -> Iterator[range]:
    """None, for texts of different lengths: their characters cannot be paired."""
    start = 0
    for differs, run in groupby(map(ne, one, other) if len(one) == len(other) else ()):
        stop = start + len([*run])
        if differs:
            yield range(start, stop)
        start = stop
