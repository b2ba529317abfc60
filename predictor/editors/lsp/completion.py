"""Plain completion, for editors that put every key in the text and then ask what fits."""

import re
from string import ascii_letters
from typing import NamedTuple

from ...input.detection import guess
from ...input.field import Field
from ...input.languages import Languages, Mode
from ...input.predictions import predict
from ...pinyin.composition import MAX_KEYS, Composition, Pick, commit_of
from ...predictor import Predictor
from ...suggestion import Suggestion
from ...text.commit import CONTEXT, Commit
from .text import Text

_WORD = re.compile(r"[\w-]*")  # as Helix and blink.cmp see one, hanzi included
_LONGEST_WORD = 200  # characters, besides the pinyin


class Offer(NamedTuple):
    text: str
    replaced: str  # the text before the cursor that it stands in for
    start: int  # the offset of `replaced`
    before: str  # the text before `replaced`
    predictor: Predictor
    pick: Pick | None = None  # if it converts pinyin

    @property
    def rest(self) -> str:
        """The keys that it leaves for later picks, which follow it into the text."""
        return self.replaced[len(self.pick.keys) :] if self.pick else ""


def filter_text(offer: Offer, text: Text, offset: int) -> str:
    """Editors drop an item that does not match, and sort by how well the others do.

    Neovim and VS Code look at its start for what the item replaces. Helix and blink.cmp look
    anywhere in it for the whole word at the cursor. So 你好shijie has `shijie你好shijie`. All items
    match alike, which leaves the order to `sortText`.
    """
    match = _WORD.match(text.read(offer.start - _LONGEST_WORD, offset)[::-1])
    word = match[0][::-1] if match and match.end() > len(offer.replaced) else ""
    return offer.replaced + word or offer.text


def spelling_keys(languages: Languages) -> str:
    """The keys that can be part of pinyin. A double pinyin may add the semicolon."""
    alphabet = languages.chinese.compose().alphabet if languages.chinese else ()
    return "".join(dict.fromkeys([*ascii_letters, "'", *sorted(alphabet)]))


class Completer:
    """Completes in one open text. It learns accepted offers, and not the text around them."""

    def __init__(self, languages: Languages, text: Text) -> None:
        self._languages, self._text, self._field = languages, text, Field()
        self._keys = spelling_keys(languages)
        self.settled = 0  # letters before this offset are not pinyin to convert
        self._composition: tuple[str, Composition] | None = None  # with the text before it
        self._partial: list[Offer] = []  # the picks so far of some pinyin

    def offers(self, offset: int, mode: Mode, k: int) -> list[Offer]:
        field, languages = self._field, self._languages
        self._follow(offset)
        keys = self._keys_at(offset) if mode is not Mode.ENGLISH else ""
        if not keys or not (chinese := languages.chinese):
            if languages.settings.predictions is False:
                return []
            predictor = languages.after(field.before, mode)
            found = predict(predictor, field.before, k, field.document(predictor))
            return [self._offer(offset, s, predictor) for s in found if not s.text.isspace()]
        before = field.before[: -len(keys)][-CONTEXT:]
        pinyin, english = self._compose(chinese, before, keys), languages.english
        words: list[Suggestion] = []
        if mode is Mode.AUTO and not self._picks_before(offset - len(keys), before):
            guessed = guess(chinese, english, before, pinyin, field.document(english))
            found, words = guessed.ranked(k), guessed.words
        else:
            found = pinyin.candidates(k)
        return [
            self._offer(offset, s, english)
            if s in words
            else Offer(s.text, keys, offset - len(keys), before, chinese, pinyin.pick(s))
            for s in found
        ]

    def ghost(self, offset: int, mode: Mode) -> Offer | None:
        field, languages = self._field, self._languages
        self._follow(offset)
        predictor = languages.after(field.before, mode)
        if mode is not Mode.ENGLISH and self._keys_at(offset):
            if not (first := self.offers(offset, mode, 1)) or first[0].pick:
                return None
            predictor = first[0].predictor
        is_in_word = predictor.model.spaced and field.after[:1].isalnum()
        if is_in_word or languages.settings.predictions is False:
            return None
        ghost = predictor.ghost(field.before, field.document(predictor))
        return self._offer(offset, ghost, predictor) if ghost else None

    def accept(self, offer: Offer) -> None:
        """Learn from an offer, whether or not the edit that inserts it has arrived yet."""
        commit = Commit(offer.text, offer.before, picked=True)
        if offer.pick:
            offers = [*self._picks_before(offer.start, offer.before), offer]
            self._partial = offers if offer.rest else []
            if offer.rest:
                return
            commit = commit_of([each.pick for each in offers if each.pick], offers[0].before)
        end = offer.start + len(offer.text)
        if learner := offer.predictor.profile.learner:
            self._field.journal.learn(learner, commit)
        if self._text.read(offer.start, end) == offer.text:
            self.settled = end
            self._follow(end)
            self._field.journal.review(self._field.before + self._field.after[: len(offer.text)])

    def edited(self, start: int, end: int) -> None:
        """The text between these offsets is new."""
        if start < self.settled:
            self.settled = 0
        if self._field.journal:  # an accepted word may have been deleted, or have run on
            self._follow(end)

    def _follow(self, offset: int) -> None:
        if not self._field.holds(*(around := self._text.around(offset))):
            self._field.follow(*around)

    def _keys_at(self, offset: int) -> str:
        tail, unsettled = self._field.before[-MAX_KEYS - CONTEXT :], offset - self.settled
        if 0 <= unsettled < len(tail):
            tail = tail[len(tail) - unsettled :]
        return tail[len(tail.rstrip(self._keys)) :].lstrip("';")

    def _picks_before(self, start: int, before: str) -> list[Offer]:
        last = self._partial[-1] if self._partial else None
        adjoins = last and last.start + len(last.text) == start and before.endswith(last.text)
        return self._partial if adjoins else []

    def _compose(self, chinese: Predictor, before: str, keys: str) -> Composition:
        """Go on with the last composition where it fits, so that a key costs only its own work."""
        document = self._field.document(chinese)
        if not self._composition or self._composition[0] != before:
            self._composition = before, chinese.compose(before, document)
        pinyin = self._composition[1]
        if pinyin.keys != keys:
            pinyin.edit(0, len(pinyin.keys), keys)
        return pinyin

    def _offer(self, offset: int, suggestion: Suggestion, predictor: Predictor) -> Offer:
        before = self._field.before[-2 * CONTEXT :]
        cut = len(before) - suggestion.replaces
        start = offset - suggestion.replaces
        return Offer(suggestion.text, before[cut:], start, before[:cut], predictor)
