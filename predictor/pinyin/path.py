"""A sentence so far, as the decoder builds it word by word."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..ngram.vocabulary import UNK_ID, code
from .lexicon import Match, Sounds
from .spellings import Kind
from .syllables import Reading


class Span(NamedTuple):
    """Sounds that may be a word, or the start of one. Latin words and kept keys have none."""

    cuts: tuple[int, ...]  # where each sound's keys start
    sounds: Sounds
    cost: float
    match: Match | None
    slip: float = 0.0  # the cost of one in the keys, which then have a single cut
    is_guess: bool = False  # whether the word is no homophone of what was typed, or is made up
    is_common_latin: bool = False
    is_own: bool = False  # whether the word comes from the user's history, document or model
    pinned: str = ""  # the text as it is shown, if the user chose it


NO_SPAN = Span((), (), 0.0, None)


class Word(NamedTuple):
    """A piece of a conversion, as the typist sees it."""

    start: int  # in the keys
    stop: int
    text: str
    modelled: str  # the text in Simplified characters
    reading: Reading  # with "" for each character that has no syllable
    letters: tuple[tuple[int, str], ...] = ()  # each character, after where its keys start

    @classmethod
    def joined(cls, words: "list[Word]") -> "Word":
        return cls(
            words[0].start,
            words[-1].stop,
            "".join([word.text for word in words]),
            "".join([word.modelled for word in words]),
            sum([word.reading for word in words], ()),
        )

    def moved(self, offset: int) -> "Word":
        return self._replace(start=self.start + offset, stop=self.stop + offset, letters=())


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
    features: Sequence[float] = ()  # of the last word
    topics: tuple[int, ...] = ()  # the vectors of the last few content words, newest first
    entry: int = -1  # the word's second reading, if that was used
    reading: Reading = ()  # of a word that is not the lexicon's
    rivals: tuple[Rival, ...] = ()  # worse sentences that no later word can make better

    @property
    def last_word(self) -> str:
        assert self.previous
        return self.text[len(self.previous.text) :]

    def letters(self) -> tuple[tuple[int, str], ...]:
        """Each character of the last word, after where its keys start."""
        text, cuts = self.last_word, self.span.cuts
        return tuple(zip(cuts, text if len(cuts) == len(text) else [text], strict=False))

    def steps(self) -> list["Path"]:
        """The path after each of its words."""
        steps, path = [], self
        while path.previous:
            steps.append(path)
            path = path.previous
        return steps[::-1]

    def syllable_starts(self) -> tuple[list[int], dict[int, str]]:
        """Where in the keys each syllable starts, and each run of other keys; and by its start,
        the right spelling of each word with a slip.
        """
        starts: list[int] = []
        mended, before = {}, NO_SPAN
        for step in self.steps():
            span = step.span
            if span.sounds or before.sounds or span.pinned or before.pinned:
                starts += span.cuts
            if span.slip:
                mended[span.cuts[0]] = " ".join([sound.spelled[:-1] for sound in span.sounds])
            before = span
        return starts, mended

    def spelled_out(self) -> list[bool]:
        """For each character, whether its whole syllable was typed, and without a slip."""
        spelled: list[bool] = []
        for step in self.steps():
            spelled += [s.kind is Kind.WHOLE and not step.span.slip for s in step.span.sounds]
            spelled += [True] * (len(step.text) - len(spelled))
        return spelled

    def as_unknown(self) -> "Path":
        """Let the word model go on as after an unknown word, not after its characters."""
        assert self.previous
        self.word_id, self.word_key = UNK_ID, code(UNK_ID) + self.previous.word_key[:-1]
        return self


def steps_of(path: Path, rival: Rival | None) -> list[Path]:
    steps = path.steps()
    if rival:
        return rival.path.steps() + [step for step in steps if len(step.text) > rival.length]
    return steps
