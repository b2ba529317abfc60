"""The facts that a commit shows."""

from collections import Counter
from itertools import groupby

from ..ngram.model import Model
from ..pinyin.lexicon import MAX_SYLLABLES, Lexicon
from ..pinyin.models import PinyinModels
from ..pinyin.syllables import Reading
from ..text import units
from ..text.commit import Commit
from ..text.filters import plain
from ..text.hanzi import HANZI_RUN, find_unspaced, is_hanzi
from ..text.unicode import is_letter, is_word_part
from ..words.cursor import MAX_WORD
from ..words.letters import tied
from .facts import (
    FORM,
    MASK,
    PICK,
    TERM,
    WORD,
    Fact,
    after,
    reading_fact,
    sequence_facts,
    total_fact,
    word_fact,
)

_NAME_LENGTH = 4  # an unknown name falls apart into single characters, up to this many
_NEIGHBOURS = 2  # characters
_WORD_CONTEXT = 200  # characters that hold the two tokens before a word


class FactCounter:
    """Counts words with the word models, if there are any, and hanzi with the pinyin models.

    With `letters`, it also counts the characters of every other script.
    """

    def __init__(self, words: list[Model], pinyin: PinyinModels | None, letters: bool) -> None:
        self._words, self._pinyin, self._letters = words, pinyin, letters

    def knows(self, word: str) -> bool:
        """Whether a model has the word. It may lack accents that the model has, but add none."""
        if any(model.vocabulary.knows(word) for model in self._words):
            return True
        keys, typed = units.spelling(word), word.casefold()
        forms = [m.vocabulary.text(i) for m in self._words for i in m.vocabulary.spelled(keys)]
        return any(typed in (form.casefold(), plain(form), keys) for form in forms)

    def all_facts(self, commit: Commit) -> Counter[Fact]:
        letters = self.letter_facts(commit)
        totals = [total_fact(fact.topic) for fact in letters]
        return Counter(self.word_facts(commit) + self.hanzi_facts(commit) + letters + totals)

    def word_facts(self, commit: Commit) -> list[Fact]:
        """Each word, alone and after the two tokens before it. A line starts as a sentence does."""
        if not self._words or commit.reading is not None:
            return []
        facts, before = [], commit.before[-_WORD_CONTEXT:].rpartition("\n")[2]
        for line in commit.text.splitlines():
            tokens = self._tokens(before + line)
            # A word that the context began is counted whole.
            goes_on = bool(before and line) and is_word_part(before[-1]) and is_word_part(line[0])
            first = len(self._tokens(before)) - goes_on
            for at in range(first, len(tokens)):
                if tokens[at][0].isalpha() and len(tokens[at]) < MAX_WORD:
                    facts += [word_fact(tokens[at]), total_fact(WORD)]
                    facts += sequence_facts(tokens[max(0, at - 2) : at + 1], min(at, 2))
            before = ""
        return facts

    def letter_facts(self, commit: Commit) -> list[Fact]:
        """Each letter after the one and two before it, without totals. Runs of hanzi are left out.

        A fact counts once in a run of letters, so that hahaha does not pass for three uses.
        """
        if not self._letters:
            return []
        before = units.normalise(commit.before[-_WORD_CONTEXT:], "char")[-_NEIGHBOURS:]
        text = before + units.normalise(commit.text, "char")
        facts: list[Fact] = []
        for are_letters, group in groupby(range(len(text)), lambda at: is_letter(text[at])):
            run = [*group] if are_letters else []
            facts += {
                Fact(after([*map(tied, text[start:at])]), units.spelling(text[at]), text[at])
                for at in run
                for start in range(max(run[0], at - _NEIGHBOURS), at)
                if at >= len(before) and not is_hanzi(text[start : at + 1])
            }
        return facts

    def hanzi_facts(self, commit: Commit) -> list[Fact]:
        """Each next character; and words, neighbouring words and possible names, by reading."""
        if not self._pinyin:
            return []
        facts, text = [], self._pinyin.script.modelled(commit.text)
        for run in HANZI_RUN.finditer(text):
            lexicon = self._pinyin.lexicon
            facts += sequence_facts(run[0])
            typed = _typed_reading(commit, text)[slice(*run.span())]
            if reading := typed if typed and all(typed) else lexicon.read(run[0]):
                facts += _term_facts(lexicon, run[0], reading)
        return facts

    def pick_facts(self, commit: Commit) -> list[Fact]:
        """That a text as short as a word was chosen for its reading, and in Traditional, how."""
        if not self._pinyin or not is_hanzi(commit.text) or len(commit.text) > MAX_SYLLABLES:
            return []
        text = self._pinyin.script.modelled(commit.text)
        reading = self._pinyin.lexicon.read(text) if commit.reading is None else commit.reading
        if len(reading) != len(text):
            return []
        forms = [Fact(FORM, text, commit.text)] if self._pinyin.script.region else []
        return [reading_fact(PICK, text, reading), *forms]

    def mending_facts(self, commit: Commit) -> list[Fact]:
        """A mended word counts as picked, and as written again between its neighbours."""
        facts: list[Fact] = []
        for word in commit.mended:
            around = range(max(0, word.start - _NEIGHBOURS), word.stop + _NEIGHBOURS)
            facts += self.hanzi_facts(_part(commit, around))
            if len(word) < len(commit.text):  # else the commit is that pick itself
                facts += self.pick_facts(_part(commit, word))
        return facts

    def _tokens(self, line: str) -> list[str]:
        model = self._words[0]
        tokens = units.split(units.normalise(line, model.unit), model.unit)
        if model.unit == "word":  # neither a sentence's capital nor shouting belongs to a word
            tokens = [*model.folded(tokens, shouted=True)]
        return [".", *(MASK if MASK in t or find_unspaced(t) else t for t in tokens)]


def _part(commit: Commit, span: range) -> Commit:
    reading = (commit.reading or ())[span.start : span.stop]
    return Commit(commit.text[span.start : span.stop], reading=reading)


def _typed_reading(commit: Commit, text: str) -> Reading:
    return commit.reading if commit.reading and len(commit.reading) == len(text) else ()


def _term_facts(lexicon: Lexicon, hanzi: str, reading: Reading) -> list[Fact]:
    cuts = [0]
    for word, _ in lexicon.segment(hanzi):
        cuts.append(cuts[-1] + len(word))
    spans = {(0, len(hanzi))}
    for at, start in enumerate(cuts):
        spans.update((start, stop) for stop in cuts[at + 1 : at + 3])
        spans.update((start, s) for s in cuts[at + 3 : at + 5] if s - start <= _NAME_LENGTH)
    terms = [
        reading_fact(TERM, hanzi[start:stop], reading[start:stop])
        for start, stop in spans
        if stop - start <= MAX_SYLLABLES
    ]
    return terms + [total_fact(TERM)] * (len(cuts) - 1)
