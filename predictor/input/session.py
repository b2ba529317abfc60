"""The state of typing in one field, and the actions that keys can be bound to."""

import re
from string import ascii_letters

from ..pinyin.composition import Composition
from ..predictor import Predictor
from ..suggestion import Suggestion
from ..text.commit import Commit
from ..text.hanzi import HANZI, is_hanzi
from ..user.facts import MAX_ENTRY
from . import punctuation
from .detection import Guess, guess
from .field import Field
from .languages import Languages, Mode
from .menu import PAGE, Fit, Menu
from .predictions import ghost_at, predict

_LETTERS = frozenset(ascii_letters)
_WORDS = 5  # on offer at once; reading more would take longer than typing the word
_KEYS_PER_HANZI = 3  # about the length of a pinyin syllable
_LINE = 200  # characters in which a line's start is looked for
_WHITE_SPACE = {"enter": "\n", "c-j": "\n", "tab": "\t"}
_FIRST_WORD = re.compile(rf"\s*(?:[{HANZI}]|[\w'’]+|.)")


class Session:
    """In automatic mode, letters that look English stand in the text while their composition
    goes on unseen. When they come to look like pinyin, they move into the preedit.
    """

    def __init__(
        self, languages: Languages, mode: Mode, predicts: bool, eager: bool, fit: Fit | None
    ) -> None:
        self.languages, self._predicts, self._eager, self._fit = languages, predicts, eager, fit
        self._pinyin_mode = Mode.CHINESE  # the mode that `switch` goes back to
        self.field = Field()
        self.composition: Composition | None = None
        self.composing = False  # whether the composition's keys are in the preedit
        self.keys_saved = 0
        self.notice: str | None = None
        self._guess: Guess | None = None
        self._has_stray_digit = False
        self.set_mode(mode)

    def refresh(self, edited: bool = True) -> None:
        """Drop what was on offer. A ghost comes only after an edit, or → could not just move."""
        self._menu: Menu | None = None
        self._ghost: Suggestion | None = None
        self._edited = self._ghost_is_due = edited
        self._just_picked = False
        self.supplied = ""  # the space or mark before the cursor, if it was not typed as such

    @property
    def predictor(self) -> Predictor:
        if self._guess and not self.composing:
            return self.languages.english
        mode = Mode.CHINESE if self.composing else self.mode
        return self.languages.after(self.field.before, mode)

    @property
    def menu(self) -> Menu:
        if self._menu is None:
            self._menu = Menu(self._suggestions, self._fit, self.composing)
        return self._menu

    @property
    def ghost(self) -> Suggestion | None:
        if self._ghost_is_due and not self.composing and self._may_predict():
            field, predictor, self._ghost_is_due = self.field, self.predictor, False
            self._ghost = ghost_at(predictor, field.before, field.after, field.document(predictor))
        return self._ghost

    @property
    def is_after_text(self) -> bool:
        return bool(self.field.before[-_LINE:].rpartition("\n")[2].strip())

    def follow(self, before: str, after: str | None) -> None:
        if not self.field.holds(before, after):
            self.cancel()
            self.refresh(edited=self.field.follow(before, after) and self._eager)

    def assume(self, key: str) -> None:
        """Keep in step with a front end that does what the key usually does."""
        field, predictor = self.field, self.predictor
        self.cancel()
        if key in _WHITE_SPACE:
            field.type(_WHITE_SPACE[key], predictor)
        elif key == "backspace":
            field.erase(1)
        elif key == "left":
            self.follow(field.before[:-1], field.before[-1:] + field.after)
        elif key == "right":
            self.follow(field.before + field.after[:1], field.after[1:])
        else:
            self.dismiss()
        field.take_edit()  # the front end makes this edit by itself

    def spells(self, key: str) -> bool:
        if self.composition is None:
            return key in _LETTERS and self.mode is not Mode.ENGLISH
        alphabet = self.composition.alphabet if self.composing else ()
        return key in _LETTERS or key == "'" or key in alphabet

    def spell(self, key: str) -> None:
        if self.composition is None:
            chinese = self.languages.chinese
            assert chinese
            self.composition = chinese.compose(self.field.before, self.field.document(chinese))
            self.composing, self._has_stray_digit = self.mode is Mode.CHINESE, False
        if not self.composing:
            self.field.type(key, self.languages.english)
        self.composition.type(key)
        self._keys_changed()

    def delete(self) -> None:
        assert self.composition
        self.composition.delete()
        self._keys_changed()

    def move_in_keys(self, offset: int) -> None:
        assert self.composition
        self.composition.move(offset)
        self._just_picked = False

    def backspace(self) -> None:
        assert self.composition
        if not self.composing:
            self.field.erase(1)
        (self.composition.undo if self._just_picked else self.composition.backspace)()
        self._keys_changed()

    def undo_pick(self) -> None:
        """With no pick left to take back, drop all the keys."""
        assert self.composition
        if self.composition.undo():
            self._keys_changed()
        else:
            self.cancel()

    def cancel(self) -> None:
        self.composition, self.composing, self._guess = None, False, None
        self.refresh()

    def keep_letters(self) -> None:
        if self.composition:
            self._show_keys(in_preedit=False)
            self.cancel()

    def dismiss(self) -> None:
        """Keep the letters, and offer nothing until the next edit."""
        self.keep_letters()
        self.refresh(edited=False)
        self._menu = Menu(lambda k: [], None, False)

    def type(self, key: str) -> None:
        """A character that spells nothing. Pinyin before it is converted first."""
        while self.composing:
            self.take()
        field, predictor, supplied = self.field, self.predictor, self.supplied
        is_chinese = self.mode is Mode.CHINESE or (
            self.mode is Mode.AUTO and punctuation.follows_chinese(field.before)
        )
        text = punctuation.full_width(key, field.before) if is_chinese else key
        if supplied == " ":
            self._drop_spare_space(key)
        elif supplied and (mark := punctuation.within_number(key, field.before)):
            field.erase(1)
            text = mark + key
        field.type(text, predictor)
        self.cancel()
        self.supplied = "" if text.endswith(key) else text

    def end_line(self) -> None:
        self._drop_spare_space("\n")
        self.refresh()

    def take(self, number: int | None = None) -> None:
        """Take the suggestion that the page shows under a number, or else the highlighted one."""
        if number is not None and not self.menu.point_at(number):
            self._has_stray_digit = True  # as in woaini2024, where the other digits pick
            return
        if (chosen := self.menu.chosen) is None:  # all were dropped
            self.keep_letters()
        elif self.composition and not self._is_english(chosen):
            self._show_keys(in_preedit=True)
            if commit := self.composition.settle(self.composition.pick(chosen)):
                self.field.commit(commit, None if self._has_stray_digit else self.predictor)
            self._keys_changed()
            self._just_picked = self.composing
        else:
            predictor = self.languages.english if self._guess else self.predictor
            self._accept(chosen, predictor)
            if predictor.model.spaced and self.field.after[:1] in "\r\n":
                self.field.type(" ", predictor)
                self.keys_saved += 1
                self.supplied = " "

    def take_ghost(self, whole: bool) -> None:
        ghost = self.ghost
        assert ghost
        begun, added = ghost.text[: ghost.replaces], ghost.text[ghost.replaces :]
        if not whole and (word := _FIRST_WORD.match(added)):
            added = word[0]
        self._drop_spare_space(added[0])
        self._accept(Suggestion(begun + added, len(begun), ghost.prob), self.predictor)

    def forget(self) -> None:
        """Unlearn the highlighted suggestion, and take it off this menu.

        It is not blocked: one slip on 的 would hide every sentence that has it.
        """
        if chosen := self.menu.chosen:
            if chosen.text.strip() and chosen.text.isprintable():
                predictor = self.languages.english if self._is_english(chosen) else self.predictor
                predictor.forget(chosen.text[:MAX_ENTRY], wait=False)
                self.notice = f"Forgot {chosen.text}. Hide it: predictor user block"
            self.menu.drop(chosen.text)
            self._ghost, self._ghost_is_due = None, False

    def switch(self) -> None:
        self.set_mode(self._pinyin_mode if self.mode is Mode.ENGLISH else Mode.ENGLISH)

    def set_mode(self, mode: Mode) -> None:
        self.keep_letters()
        self.mode = self.languages.effective(mode)
        if self.mode is not Mode.ENGLISH:
            self._pinyin_mode = self.mode
        self.refresh(edited=False)

    def _is_english(self, suggestion: Suggestion) -> bool:
        return self._guess is not None and suggestion in self._guess.words

    def _may_predict(self) -> bool:
        return self._predicts and (self._eager or (self._edited and self.is_after_text))

    def _suggestions(self, k: int) -> list[Suggestion]:
        field = self.field
        if self.composing:
            assert self.composition
            return self._guess.ranked(k) if self._guess else self.composition.candidates(k)
        predictor = self.predictor
        if not self._may_predict() or (predictor.model.spaced and field.after[:1].isalnum()):
            return []  # only half of the word would be replaced
        if self._guess:
            return self._guess.ranked(_WORDS)
        size = _WORDS if predictor.model.spaced else PAGE
        return predict(predictor, field.before, size, field.document(predictor))

    def _keys_changed(self) -> None:
        composition, field = self.composition, self.field
        if not (composition and composition.keys):
            return self.cancel()
        self._guess = None
        if self.mode is Mode.AUTO and not composition.picked:
            chinese, english = self.languages.chinese, self.languages.english
            assert chinese
            before = field.before if self.composing else field.before[: -len(composition.keys)]
            self._guess = guess(chinese, english, before, composition, field.document(english))
            self._show_keys(in_preedit=self._guess.is_pinyin)
        return self.refresh()

    def _show_keys(self, in_preedit: bool) -> None:
        """Move the composition's keys between the preedit and the text."""
        composition = self.composition
        assert composition
        if in_preedit and not self.composing:
            self.field.erase(len(composition.keys))
        elif self.composing and not in_preedit:
            composition.move(len(composition.keys))
            predictor = self.languages.english if self._guess else self.predictor
            self.field.type(composition.picked + composition.keys, predictor)
        self.composing = in_preedit

    def _accept(self, chosen: Suggestion, predictor: Predictor) -> None:
        self.keep_letters()
        self.field.erase(chosen.replaces)
        self.field.commit(Commit(chosen.text, picked=True), predictor)
        keys = sum([_KEYS_PER_HANZI if is_hanzi(character) else 1 for character in chosen.text])
        self.keys_saved += max(0, keys - chosen.replaces - 1)
        self.refresh()

    def _drop_spare_space(self, following: str) -> None:
        """A comma or the like takes the place of the space that came with an accepted word."""
        if self.supplied == " " and following in punctuation.TAKE_NO_SPACE:
            self.field.erase(1)
            self.keys_saved -= 1
