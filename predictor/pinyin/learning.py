"""What Chinese text teaches, and how the decoder uses what was learned."""

import math
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from ..text.hanzi import HANZI_RUN, is_hanzi
from ..user.facts import (
    PICK,
    TERM,
    Fact,
    Lesson,
    Memory,
    reading_fact,
    sequence_facts,
    total_fact,
)
from .lexicon import MAX_SYLLABLES, Lexicon, Reading, Sounds
from .path import Path, Span
from .scoring import Scorer
from .spellings import Kind

# Only the uses that the models did not expect say anything about the user. A term with so many
# among N words gets the probability SHARE × surplus / (N + PRIOR_WORDS), beside the models' own.
# Tuned with `eval --learn`, against the loss on unrelated text.
SHARE = 0.03
DISCOUNT = 0.75  # of the first use, which may be chance or a mistake
EXPECTED = 5.0  # times the uses that the word model predicts
PRIOR_WORDS = 1_000
MAX_WORDS = 100_000  # so that a long history does not drown a new name
MAX_PROB = 0.002  # about that of a common word
_NAME_LENGTH = 4  # unknown names fall apart into single characters
_BEAM_PATHS = 2
_TERMS_PER_SPAN = 4


def study(lexicon: Lexicon, text: str, readings: dict[str, Reading] | None = None) -> Lesson:
    """Words, neighbouring words and possible names, by reading; and each next character."""
    lesson: Lesson = Counter()
    for run in HANZI_RUN.findall(text):
        lesson.update(sequence_facts(run))
        if not (reading := (readings or {}).get(run) or lexicon.read(run)):
            continue
        cuts = [0]
        for word, _ in lexicon.segment(run):
            cuts.append(cuts[-1] + len(word))
        terms = {(0, len(run))}
        for at, start in enumerate(cuts):
            terms.update((start, stop) for stop in cuts[at + 1 : at + 3])
            terms.update(
                (start, stop) for stop in cuts[at + 3 : at + 5] if stop - start <= _NAME_LENGTH
            )
        for start, stop in terms:
            if stop - start <= MAX_SYLLABLES:
                lesson[reading_fact(TERM, run[start:stop], reading[start:stop])] += 1
        lesson[total_fact(TERM)] += len(cuts) - 1
    return lesson


def pick_facts(text: str, reading: Reading) -> list[Fact]:
    fits = is_hanzi(text) and len(text) == len(reading) <= MAX_SYLLABLES
    return [reading_fact(PICK, text, reading)] if fits else []


def recall(
    memory: Memory, kind: str, lexicon: Lexicon, sounds: Sounds
) -> Iterator[tuple[float, str, Reading]]:
    """The uses, text and reading of what the memory has for these sounds, the most used first."""
    letters, start, exact = "".join([sound.letter for sound in sounds]), "", True
    for sound in sounds:
        start += sound.spelled
        if not (exact := len(sound.syllables) == 1):
            break
    for uses, detail, text in memory.find(f"{kind} {letters}", start):
        reading = tuple(detail.split("'")[:-1])
        if exact or lexicon.fits(reading, sounds):
            yield uses, text, reading


def advise(scorer: Scorer, memory: Memory, span: Span, beam: list[Path]) -> list[Path]:
    """Offer the decoder the terms that a document or the history holds."""
    sounds, paths = span.sounds, []
    if len(sounds) == 1 and sounds[0].kind is not Kind.WHOLE:
        return []
    for uses, text, reading in islice(
        recall(memory, TERM, scorer.lexicon, sounds), _TERMS_PER_SPAN
    ):
        term, words = scorer.term(text), memory.total(TERM)
        surplus = uses - DISCOUNT * min(uses, 1) - EXPECTED * words * term.prob
        if surplus <= 0:
            continue
        prob = min(SHARE * surplus / (min(words, MAX_WORDS) + PRIOR_WORDS), MAX_PROB)
        cost = span.cost - math.log10(prob) + _fuzziness(scorer.lexicon, reading, sounds)
        for path in beam[:_BEAM_PATHS]:
            lift = scorer.lift(path, term)
            paths.append(scorer.extend(path, span, text, reading, cost - lift))
    return paths


def _fuzziness(lexicon: Lexicon, reading: Reading, sounds: Sounds) -> float:
    pairs = zip(reading, sounds, strict=True)
    return sum([sound.costs[lexicon.numbers[syllable]] for syllable, sound in pairs if sound.costs])
