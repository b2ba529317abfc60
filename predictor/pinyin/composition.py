"""One text field's pinyin in progress: the keys, the cursor in them, and the picks so far."""

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from ..errors import PredictorError
from ..suggestion import Suggestion
from ..text.commit import CONTEXT, Commit
from .candidates import Candidate
from .page import Page
from .path import Word
from .sentence import Sentence
from .syllables import Reading

MAX_KEYS = 1_000  # keys past this many are kept as typed
_SENTENCES = 2  # on a page; to find more, the search must be wider
_RIVAL_KEYS = 48  # from a word's start; more than any word takes
_SLIP_COST = 3.5  # about what the decoder charges for a slip, or a stray key


class Pick(NamedTuple):
    text: str
    keys: str
    reading: Reading
    corrected: bool  # whether it was not the first candidate
    mended: tuple[range, ...] = ()  # the pinned words in the text
    is_extra: bool = False


def commit_of(picks: Sequence[Pick], before: str) -> Commit:
    starts = accumulate([len(pick.text) for pick in picks], initial=0)
    return Commit(
        "".join([pick.text for pick in picks]),
        before,
        picked=True,
        reading=sum((pick.reading for pick in picks), ()),
        corrected=any(pick.corrected for pick in picks),
        mended=tuple(
            range(start + word.start, start + word.stop)
            for pick, start in zip(picks, starts, strict=False)
            for word in pick.mended
        ),
        is_private=any(pick.is_extra for pick in picks),
    )


class Composition:
    """Made by `Predictor.compose`. Use each from one thread at a time."""

    def __init__(
        self,
        context: str,
        alphabet: frozenset[str],
        open_page: Callable[[str, bool], Page],  # given the context, and whether to search widely
        version: Callable[[], object],  # a page is void once this changes
        learn: Callable[[Commit], None],
    ) -> None:
        self.alphabet = alphabet  # the keys that spell syllables
        self._context = context[-CONTEXT:]
        self._open_page, self._version, self._learn = open_page, version, learn
        self._picks: list[Pick] = []
        self._pins: list[Word] = []  # in the order that they were made
        self._keys, self._cursor, self._sentences = "", 0, _SENTENCES
        self._page: Page | None = None
        self._page_version: object = None
        self._shown: dict[str, Candidate] = {}  # for these keys, in order; picks come from here

    @property
    def keys(self) -> str:
        """The keys that no pick has settled yet."""
        return self._keys

    @property
    def cursor(self) -> int:
        """The cursor's place in `keys`."""
        return self._cursor

    @property
    def picked(self) -> str:
        return "".join([pick.text for pick in self._picks])

    @property
    def pins(self) -> Sequence[Word]:
        return self._pins

    @property
    def preedit(self) -> str:
        """What was picked, then the other keys split into syllables: 今天tian qi."""
        return self.picked + self._split(self._keys)

    @property
    def preedit_cursor(self) -> int:
        return len(self.picked + self._split(self._keys[: self._cursor]))

    @property
    def likeliest(self) -> Suggestion:
        """The first candidate by the n-grams alone, which never waits for the reranker."""
        return self._unreranked().suggestion

    @property
    def spelling_cost(self) -> float:
        """−log10 P(the keys | `likeliest`): what its initials and slips cost."""
        return sum(
            [
                step.span.cost + _SLIP_COST * (step.span.slip > 0 or not step.span.sounds)
                for step in self._unreranked().path.steps()
            ]
        )

    def type(self, keys: str) -> None:
        self.edit(self._cursor, self._cursor, keys)

    def backspace(self) -> None:
        """Delete the key before the cursor; where there is none, take back the last pick."""
        if self._cursor:
            self.edit(self._cursor - 1, self._cursor, "")
        else:
            self.undo()

    def delete(self) -> None:
        self.edit(self._cursor, self._cursor + 1, "")

    def delete_syllable(self) -> None:
        """The one before the cursor. A Latin word or a pinned one counts as a syllable."""
        if not self._cursor:
            return self.backspace()
        stop = len(self._keys[: self._cursor].rstrip("'"))
        starts, _ = self._candidates(1)[0].path.syllable_starts()
        return self.edit(max([0, *(at for at in starts if at < stop)]), self._cursor, "")

    def edit(self, start: int, stop: int, keys: str) -> None:
        if self._pins:
            self._move_pins(start, stop, len(keys))
        self._keys = self._keys[:start] + keys + self._keys[stop:]
        self._cursor, self._shown = start + len(keys), {}
        if not self._keys:
            self.undo()

    def move(self, offset: int) -> None:
        """Move the cursor by so many keys, to the left if negative. It stops at the ends."""
        self._cursor = min(max(self._cursor + offset, 0), len(self._keys))

    def undo(self) -> bool:
        """Take back the last pin or pick, if there is one."""
        if self._pins:
            self._pins.pop()
            self._restart(self._keys, self._cursor)
            return True
        if not self._picks:
            return False
        keys = self._picks.pop().keys
        self._restart(keys + self._keys, len(keys) + self._cursor)
        return True

    def clear(self) -> None:
        self._picks, self._pins = [], []
        self._restart("", 0)

    def candidates(self, k: int = 10, sentences: int = _SENTENCES) -> list[Suggestion]:
        """The first k candidates. A larger k gives the same ones and more, which is paging.

        `replaces` is the number of keys, from the first, that a candidate settles. `prob` is its
        chance among the candidates that settle the same keys.
        """
        if self._page_version != self._version():
            self._page, self._shown = None, {}
        if sentences != self._sentences:
            self._sentences, self._page, self._shown = sentences, None, {}
        return [candidate.suggestion for candidate in self._candidates(k)]

    def select(self, index: int) -> str | None:
        """Pick a candidate. Gives None while keys remain; then the text, and starts afresh."""
        candidates = self._candidates(index + 1)
        if not 0 <= index < len(candidates):
            raise PredictorError(f"there is no candidate {index}; pick one that candidates() gave")
        if commit := self.settle(self.pick(candidates[index].suggestion)):
            self._learn(commit)
        return commit.text if commit else None

    def pick(self, shown: Suggestion) -> Pick:
        """What picking a candidate would mean. Nothing changes until it is given to `settle`."""
        assert self._page
        rest = self._keys[shown.replaces :].lstrip("'")
        _, path, rival, is_extra = self._shown[shown.text]
        words = self._page.presenter.words(path, rival, shown.replaces)
        ends = accumulate([len(word.text) for word in words])
        mended = tuple(
            range(end - len(word.text), end)
            for word, end in zip(words, ends, strict=True)
            if word.start in self._page.decoder.pins
        )
        return Pick(
            shown.text,
            self._keys[: len(self._keys) - len(rest)],
            sum([word.reading for word in words], ()),
            bool(mended) or shown.text != next(iter(self._shown)),
            mended,
            is_extra,
        )

    def sentence(self) -> Sentence:
        """The best conversion of the keys, word by word."""
        self._candidates(1)
        assert self._page
        return Sentence(self._page, self._page.decoder.last_column(), len(self._page.decoder.keys))

    def words_at(self, word: Word, before: str, after: str) -> Iterator[Word]:
        """All the words that start where this one does, given the sentence's text around it."""
        page = self._open_page(self._context + self.picked + before, False)
        page.decoder.set_keys(self._keys[word.start : min(word.start + _RIVAL_KEYS, MAX_KEYS)])
        found = page.first_words(len(self._keys[word.start : word.stop].rstrip("'")))
        return page.ranker.rivals(word, ((w.moved(word.start), p) for w, p in found), after)

    def opinions(self, shown: Suggestion) -> tuple[float, float] | None:
        """A sentence's probability before and after reranking, if it was reranked."""
        candidate = self._shown.get(shown.text)
        if not (candidate and self._page and self._page.ranker.reranker):
            return None
        for each in self._page.ranker.ranked(self._page.decoder.last_column(), 0):
            if each.path is candidate.path and each.rival is candidate.rival:
                return each.ngram_prob, each.prob
        return None

    def pin(self, word: Word) -> None:
        """Keep this word for its keys, and convert the others anew around it."""
        self._move_pins(word.start, word.stop, word.stop - word.start)
        self._pins.append(word)
        self._restart(self._keys, len(self._keys))

    def settle(self, pick: Pick) -> Commit | None:
        """Like `select`, but it leaves the learning of the commit to the caller."""
        self._picks.append(pick)
        self._move_pins(0, len(pick.keys), 0)
        self._restart(rest := self._keys[len(pick.keys) :], len(rest))
        if rest:
            return None
        commit, self._picks = commit_of(self._picks, self._context), []
        self._context = (self._context + commit.text)[-CONTEXT:]
        return commit

    def _move_pins(self, start: int, stop: int, length: int) -> None:
        """The keys from `start` to `stop` are replaced by so many, and lose their pins."""
        self._pins = [
            pin if pin.stop <= start else pin.moved(start + length - stop)
            for pin in self._pins
            if pin.stop <= start or stop <= pin.start
        ]
        self._pins = [pin for pin in self._pins if pin.stop <= MAX_KEYS]

    def _restart(self, keys: str, cursor: int) -> None:
        self._keys, self._cursor, self._page, self._shown = keys, cursor, None, {}

    def _candidates(self, k: int) -> list[Candidate]:
        if k > len(self._shown):
            for candidate in self._decoded(k):
                self._shown.setdefault(candidate.suggestion.text, candidate)
        return [*self._shown.values()][: max(k, 0)]

    def _unreranked(self) -> Candidate:
        if self._page and not self._page.ranker.reranker:
            return self._candidates(1)[0]
        return self._decoded(1, reranks=False)[0]

    def _decoded(self, k: int, reranks: bool = True) -> list[Candidate]:
        if (page := self._page) is None:
            page = self._page = self._open_page(
                self._context + self.picked, self._sentences > _SENTENCES
            )
            self._page_version = self._version()
        keys = self._keys
        page.decoder.set_keys(keys[:MAX_KEYS], self._pins)
        candidates = page.candidates(k, self._sentences, reranks)
        if keys and not candidates:
            return [Candidate(Suggestion(keys, len(keys), 1.0), page.decoder.root)]
        if excess := keys[MAX_KEYS:]:
            for at, (suggestion, *_) in enumerate(candidates):
                if suggestion.replaces == MAX_KEYS:
                    whole = Suggestion(suggestion.text + excess, len(keys), suggestion.prob)
                    candidates[at] = candidates[at]._replace(suggestion=whole)
        return candidates

    def _split(self, keys: str) -> str:
        """With a space where the first candidate starts a syllable, and with its slips and pins.

        Someone who moves the cursor back into the keys is shown them as they are.
        """
        if not keys:
            return ""
        starts, shown = self._candidates(1)[0].path.syllable_starts()
        cuts = [at for at in starts if 0 < at < len(keys) and "'" not in keys[at - 1 : at + 1]]
        if self._cursor < len(self._keys) or "'" in keys:
            shown = {}
        if pins := self._pins:
            shown |= {pin.start: pin.text for pin in pins}
            cuts = sorted({*cuts, *(at for pin in pins for at in pin[:2] if 0 < at < len(keys))})
        pieces = pairwise([0, *cuts, len(keys)])
        return " ".join([shown.get(start) or keys[start:stop] for start, stop in pieces])
