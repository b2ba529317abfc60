"""What is known of a hypothesis. Its score is the sum of weights times these features."""

from pathlib import Path
from typing import NamedTuple

from ..errors import ModelFileError


class Features(NamedTuple):
    """Of one word; a sentence adds up its words'. Every probability is a log10.

    Weights have the same form. The lexicon's words have only the first group, in this order.
    """

    word: float = 0  # its probability in the word model
    characters: float = 0  # and in the character model
    unseen: float = 0  # 1 if the word model never saw it after the word before
    affinity: float = 0  # of the two words' classes, in that case
    recent_characters: float = 0  # its characters that stand just before the cursor, by rarity
    recent_pairs: float = 0  # how many of its pairs of characters stand there
    nearest_topic: float = 0  # its greatest likeness to one of the last few content words
    topic: float = 0  # and the sum of its likenesses to them
    topical: float = 0  # 1 if it has any
    reading: float = 0  # the probability that it is read so
    keys: float = 0  # that it is spelled so: with initials, fuzzily or unfinished
    slip: float = 0  # that a slip gives these keys
    slips: float = 0  # 1 if there is a slip
    misreading: float = 0  # 1 if it makes, with the word before, a word that is never read so
    spelling: float = 0  # its probability in the character model, with no context
    frequency: float = 0  # in the word lists
    unigram: float = 0  # in the word model, with no context
    rarity: float = 0  # how far that is below one in a million
    first_character: float = 0  # that character's probability, with no context
    words: float = 0  # 1
    unknown: float = 0  # how many of its characters the character model lacks

    ending: float = 0  # the probability that a clause ends after the last word
    character_ending: float = 0  # and after the last characters, in the character model

    latin: float = 0  # its probability as a Latin word here
    latin_words: float = 0  # 1
    latin_letters: float = 0
    latin_pinyin: float = 0  # 1 if its letters are good pinyin too
    latin_after: float = 0  # 1 if the sentence before the cursor holds this word

    name: float = 0  # its probability among personal names
    name_context: float = 0  # that of an unknown word here
    name_characters: float = 0  # in the character model, less their probability with no context
    names: float = 0  # 1

    cached: float = 0  # its probability in the cache model
    cached_context: float = 0  # how much better its first word fits here than anywhere
    cached_terms: float = 0  # 1
    cached_characters: float = 0
    picks: float = 0  # what the user's picks make its score

    extra: float = 0  # its probability in the user's own model

    # Of a whole sentence. The rerank stage has weights of its own, for these and all the above.
    ngrams: float = 0  # its score by all of the above
    masked: float = 0  # the probability of its contested characters in the masked language model
    masked_prior: float = 0  # and in the character model, with no context
    judged: float = 0  # how many of its differences from the best the model judged
    skipped: float = 0  # and how many it had no time for


# Where fitting starts, and for a set with no weights of its own, such as release 0.1.0 built.
DEFAULT_WEIGHTS = Features(
    word=0.66,
    characters=0.51,
    unseen=-0.33,
    affinity=0.98,
    nearest_topic=0.8,
    topic=0.5,
    topical=-0.15,
    reading=1,
    keys=1,
    slip=1,
    slips=-2,
    misreading=-3,
    spelling=-0.25,
    words=-0.89,
    unknown=-2,
    ending=0.65,
    latin=1,
    latin_words=-0.5,
    latin_pinyin=-1.2,
    name=1,
    name_context=0.5,
    names=-2,
    cached=1,
    cached_context=0.66,
    picks=1,
    extra=1,
)
DEFAULT_RERANK_WEIGHTS = Features(ngrams=0.75, masked=0.55)


class Weights(NamedTuple):
    decoding: Features = DEFAULT_WEIGHTS
    reranking: Features = DEFAULT_RERANK_WEIGHTS


def read_weights(path: Path | None) -> Weights:
    """A line is a feature's name, its weight, and perhaps its weight in the rerank stage."""
    if path is None:
        return Weights()
    try:
        rows = [line.split() for line in path.read_text("utf-8-sig").splitlines()]
        rows = [row for row in rows if row and not row[0].startswith("#")]
        return Weights(
            DEFAULT_WEIGHTS._replace(**{row[0]: float(row[1]) for row in rows}),
            DEFAULT_RERANK_WEIGHTS._replace(**{row[0]: float(row[2]) for row in rows if row[2:]}),
        )
    except (OSError, ValueError, IndexError, TypeError) as error:
        raise ModelFileError(
            f"{path} is not a list of features and weights ({error}); copy or build it again"
        ) from error
