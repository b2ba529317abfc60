"""A sentence so far, as the decoder builds it word by word."""

from dataclasses import dataclass
from typing import NamedTuple

from .lexicon import Match, Sounds
from .spellings import Kind
from .syllables import Reading


class Span(NamedTuple):
    """Sounds that may be a word, or the start of one. Keys that are kept as typed have none."""

    cuts: tuple[int, ...]  # where each sound's keys start
    sounds: Sounds
    cost: float
    match: Match | None


NO_SPAN = Span((), (), 0.0, None)


class Rival(NamedTuple):
    """A worse start for a sentence, which was recombined with it."""

    gap: float  # in log10
    path: "Path"
    length: int  # of the start that it stands in for, in characters


@dataclass(slots=True, eq=False)
class Path:
    score: float
    text: str
    word_key: str
    character_key: str
    word_id: int  # of the last word
    previous: "Path | None" = None
    span: Span = NO_SPAN
    entry: int = -1  # the word's second reading, if that was used
    reading: Reading = ()  # of a word that is not the lexicon's
    rivals: tuple[Rival, ...] = ()  # worse sentences that no later word can make better

    def steps(self) -> list["Path"]:
        """The path after each of its words."""
        steps, path = [], self
        while path.previous:
            steps.append(path)
            path = path.previous
        return steps[::-1]

    def syllable_starts(self) -> list[int]:
        """Where in the keys each syllable starts, and each run of kept keys."""
        spans = [step.span for step in self.steps()]
        return [
            cut
            for before, span in zip([NO_SPAN, *spans], spans, strict=False)
            for cut in span.cuts
            if span.sounds or before.sounds
        ]

    def kinds(self) -> list[Kind]:
        """How each character was spelled."""
        kinds: list[Kind] = []
        for step in self.steps():
            kinds += [sound.kind for sound in step.span.sounds]
            kinds += [Kind.WHOLE] * (len(step.text) - len(kinds))
        return kinds
