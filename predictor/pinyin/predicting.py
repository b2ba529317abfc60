"""What follows Chinese text: the next character, and the rest of its word.

The character model alone does badly between words, which is where a typist looks. So its likeliest
characters, those that the word model expects and those just written are ranked again by a
log-linear model. Together they keep the probability that the character model gave them.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import log10
from operator import mul
from typing import NamedTuple

from ..ngram.distribution import BackoffDistribution, ListedDistribution, RescoredDistribution
from ..ngram.vocabulary import FIRST_TEXT_ID, UNK_ID
from ..text.hanzi import HANZI_RUN, is_hanzi
from .context import COMMON_COST, RECENT
from .scoring import Scorer

_CHARACTERS, _WORDS = 20, 16  # taken from each model
_LAST = 3  # characters; these are seldom written again at once
_BY_CHARACTERS = 0.1  # the share of a character that no likely word begins with
_BEGUN = (2, 3)  # characters of a word that may stand before the cursor
_ENDINGS = 30  # of those, at most
SURE_REST = 0.6  # the least probability with which the rest of a word is offered


class NextFeatures(NamedTuple):
    """Of one character. Every probability is a log10."""

    characters: float  # its probability in the character model
    words: float  # that the next word begins with it
    unigram: float  # with no context
    recent: float  # how rare it is, if it stands a little before the cursor
    pair: float  # 1 if it has followed the last character there
    ending: float  # the probability that it goes on with a longer word, not as a logarithm
    seen: float  # 1 if the character model has seen it after the last two characters
    sure: float  # its probability in the character model, not as a logarithm


# As tests/bench/next_weights.py fits them.
WEIGHTS = NextFeatures(0.34, 0.4, 0.27, 0.53, 0.69, 0.69, 0.15, 0.54)


def next_characters(scorer: Scorer, text: str, plain: BackoffDistribution) -> RescoredDistribution:
    """`plain` is the character model's distribution after the text."""
    odds, mass = {}, 0.0
    for character, features in rivals(scorer, text, plain):
        odds[character] = 10 ** sum(map(mul, WEIGHTS, features))
        mass += features[-1]
    scale = mass / sum(odds.values()) if odds else 0
    probs = {character: share * scale for character, share in odds.items()}
    return RescoredDistribution(ListedDistribution(probs, mass), plain)


def rivals(
    scorer: Scorer, text: str, plain: BackoffDistribution
) -> Iterator[tuple[str, tuple[float, ...]]]:
    """Each hanzi that is ranked again, with its `NextFeatures`."""
    state, vocabulary, written = plain.state, plain.vocabulary, text[-RECENT:]
    starts, unlisted = _word_starts(scorer, text)
    endings: defaultdict[str, float] = defaultdict(float)
    for rest, prob in word_endings(scorer, text).items():
        endings[rest[0]] += prob
    earlier = written[:-_LAST]
    likeliest = "".join([vocabulary.text(at) for _, at in state.best(_CHARACTERS, plain.ids)])
    last, costs = text[-1:], state.unigrams.costs
    hanzi = "".join([*HANZI_RUN.findall(likeliest + earlier), *starts, *endings])
    for character in dict.fromkeys(hanzi):
        if (number := vocabulary.id(character)) != UNK_ID:
            logprob, cost = state.logprob(number), costs[number]
            prob, is_last = 10**logprob, character in written[-_LAST:]
            words = log10(starts.get(character, 0) + unlisted + _BY_CHARACTERS * prob)
            recent = cost - COMMON_COST if character in earlier and not is_last else 0
            pair, seen = last + character in written, state.matched(number) > 2
            yield character, (logprob, words, -cost, recent, pair, endings[character], seen, prob)


def word_endings(scorer: Scorer, text: str) -> dict[str, float]:
    """The rest of each longer word that the last few hanzi begin, with its probability."""
    vocabulary, costs = scorer.words.vocabulary, scorer.words.unigrams.costs
    endings: dict[str, float] = {}
    for begun in {text[-length:] for length in _BEGUN if len(text) >= length}:
        if is_hanzi(begun) and (longer := vocabulary.extending(begun, _ENDINGS)):
            probs = {word[len(begun) :]: 10 ** -costs[word_id] for word, word_id in longer}
            total = sum(probs.values()) + scorer.term(begun).prob
            endings |= {rest: prob / total + endings.get(rest, 0) for rest, prob in probs.items()}
    return endings


def with_rest_of_word(scorer: Scorer, text: str, first: str, sure: Sequence[str]) -> str:
    """`sure` are the ever longer texts that `first` nearly always goes on to, after the text."""
    for rest, prob in word_endings(scorer, text + first).items():
        if prob >= SURE_REST:
            return first + rest
    number, begun = scorer.words.vocabulary.id, text[-max(_BEGUN) :]
    starts = [begun[at:] for at in range(len(begun) + 1)]
    words = (each for each in reversed(sure) if any(number(s + each) != UNK_ID for s in starts))
    return next(words, first)


def _word_starts(scorer: Scorer, text: str) -> tuple[dict[str, float], float]:
    """The probabilities of the likeliest next words' first characters, and a guess for others."""
    lexicon, words = scorer.lexicon, scorer.words
    path = scorer.start(text)
    readable = range(FIRST_TEXT_ID, FIRST_TEXT_ID + len(lexicon.reading_costs))
    starts: dict[str, float] = {}
    cost = 0.0
    for cost, word_id in words.state(path.word_key).best(_WORDS, readable):
        first, fit = words.vocabulary.text(word_id)[0], scorer.fit(path, word_id)
        starts[first] = starts.get(first, 0.0) + 10 ** (fit - cost)
    return starts, 10**-cost / 2
