"""Turns the decoder's paths into what a typist may be shown."""

from collections.abc import Iterator
from itertools import chain
from operator import attrgetter, itemgetter
from typing import NamedTuple

from ..ngram.vocabulary import UNK_ID
from ..suggestion import Suggestion
from ..text.filters import WordList, offensive
from .cached import TermCache
from .decoder import Column
from .lexicon import Lexicon
from .path import Path, Rival, Word, steps_of
from .script import Script
from .spellings import Kind


class Candidate(NamedTuple):
    suggestion: Suggestion
    path: Path
    rival: Rival | None = None
    is_extra: bool = False  # an emoji, a date or a numeral, which is never learned


class Presenter:
    def __init__(
        self,
        lexicon: Lexicon,
        script: Script,
        cache: TermCache | None,
        blocked: WordList,
        context: str,
    ) -> None:
        self._before = context[-2:]  # an obscenity may be put together from two picks
        self._lexicon, self.script, self._cache, self.blocked = lexicon, script, cache, blocked
        self._find_blocked = blocked.hanzi.search if blocked else None
        self._offensive = offensive().hanzi

    def allows(self, text: str, path: Path) -> bool:
        """An obscenity is shown only to someone who spelled it out."""
        if not text or (self._find_blocked and self._find_blocked(text)):
            return False
        if not self._offensive.search(text := self._before + text):
            return True
        spelled = [True] * len(self._before) + path.spelled_out()
        return all(all(spelled[slice(*hit.span())]) for hit in self._offensive.finditer(text))

    def shown(self, text: str, path: Path, rival: Rival | None = None) -> str:
        """In the typist's script, converted along the decoder's cuts."""
        if not self.script.region:
            return text
        return "".join([self._shown_word(step, text) for step in steps_of(path, rival)])

    def words(self, path: Path, rival: Rival | None, keys: int) -> list[Word]:
        """Those of a sentence that covers so many keys."""
        steps, words = steps_of(path, rival), []
        stops = [*(step.span.cuts[0] for step in steps[1:]), keys]
        for step, stop in zip(steps, stops, strict=False):
            text, cuts = step.last_word, step.span.cuts
            reading = step.reading
            if step.span.sounds and not reading:
                reading = self._lexicon.reading(step.word_id, step.entry)
            reading += ("",) * (len(text) - len(reading))
            shown = self._shown_word(step, path.text)
            words.append(Word(cuts[0], stop, shown, text, reading, step.letters()))
        return words

    def first_words(self, root: Path, column: Column, end: int) -> Iterator[Candidate]:
        """Those that the decoder scored in context, then all the rest by how common they are."""
        scored = [path for path in column.first_words if not path.span.is_guess]
        scored.sort(key=attrgetter("score"), reverse=True)
        top = scored[0].score if scored else 0.0
        total = sum([10 ** (path.score - top) for path in scored]) or 1.0
        prob, seen, has_variants = 1.0, set(), self.script.region
        for path in chain(scored, self._unscored(root, column)):
            if (text := path.text) not in seen and self.allows(text, path):
                seen.add(text)
                prob = min(prob, 10 ** min(path.score - top, 0) / total)
                yield Candidate(Suggestion(self.shown(text, path), end, prob), path)
                for variant in (
                    self.script.variants(text) if has_variants and len(text) == 1 else ()
                ):
                    yield Candidate(Suggestion(variant, end, prob), path)

    def rare_characters(self, root: Path, column: Column, end: int) -> Iterator[Candidate]:
        """Those that the models do not have with this reading. They are shown as they are."""
        for span in column.first_spans:
            if len(span.sounds) == 1 and span.sounds[0].kind is Kind.WHOLE:
                syllable = self._lexicon.syllables[span.sounds[0].likeliest]
                for text, _ in self._lexicon.tables["rare"].texts(syllable):
                    path = Path(0, text, "", "", UNK_ID, root, span, reading=(syllable,))
                    if self.allows(text, path):
                        yield Candidate(Suggestion(text, end, 0.0), path)

    def _shown_word(self, step: Path, sentence: str) -> str:
        word = step.last_word
        if step.span.pinned or not self.script.region:
            return step.span.pinned or word
        # Picking 麵 on its own says nothing about 面 in a sentence.
        if self._cache and (len(word) > 1 or word == sentence) and (own := self._cache.form(word)):
            return own
        if not step.reading:
            return self.script.word(word)
        if step.span.is_guess:
            return self.script.name(word)
        return self.script.shown(word, self._lexicon)

    def _unscored(self, root: Path, column: Column) -> Iterator[Path]:
        """The commonest come first, because they are at hand: few people page past them."""
        text = self._lexicon.words.vocabulary.text
        spans = [(span, span.match) for span in column.first_spans if span.match]
        for words in (attrgetter("commonest"), self._lexicon.everything):
            ranked = [
                (span.cost + prior, word_id, entry, span)
                for span, match in spans
                for prior, _, word_id, entry in words(match)
            ]
            ranked.sort(key=itemgetter(0))
            for cost, word_id, entry, span in ranked:
                yield Path(-cost, text(word_id), "", "", word_id, root, span, entry=entry)
