"""The state of typing in one field, and the actions that keys can be bound to."""

import re
from collections.abc import Callable
from string import ascii_letters

from ..pinyin.composition import Composition, Pick
from ..predictor import Predictor
from ..suggestion import Suggestion
from ..text.commit import Commit
from ..text.hanzi import HANZI, is_hanzi
from ..user.facts import MAX_ENTRY
from . import punctuation
from .addresses import KeyRun, is_in_address, joins_address, joins_pinyin
from .detection import Guess, guess
from .field import Field
from .languages import Languages, Mode
from .mending import Mending
from .menu import Fit, Menu
from .predictions import ghost_at, predict

_LETTERS = frozenset(ascii_letters)
_WORDS = 5  # on offer at once; reading more would take longer than typing the word
_KEYS_PER_HANZI = 3  # about the length of a pinyin syllable
_WORD_LENGTHS = range(2, 5)  # of a candidate whose first or last character can be taken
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
        self.is_address = False  # whether the composition's keys are an address or the like
        self._run = KeyRun()
        self._pressed = ""  # once there are picks: the composition's keys, with their digits
        self._is_full_width = languages.settings.punctuation == "full"
        self.set_mode(mode)

    def refresh(self, edited: bool = True) -> None:
        """Drop what was on offer. A ghost comes only after an edit, or → could not just move."""
        self._menu: Menu | None = None
        self.mending: Mending | None = None
        self._as_typed: Suggestion | None = None  # an address, if the menu offers one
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
            size = self.languages.settings.page_size
            self._menu = Menu(self._suggestions, size, self._fit, self.composing)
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
        """Whether the key goes into the composition, or starts one."""
        if (composition := self.composition) is None:
            head = self._run.head(self.field.own) if self.mode is Mode.AUTO else ""
            if is_in_address(head) and self.field.before.endswith(head):
                return False
            return key in _LETTERS and self.mode is not Mode.ENGLISH
        if key in _LETTERS or key == "'":
            return True
        if len(key) > 1 or not self.composing:
            return False
        if self.mending or self.menu.was_browsed:  # whoever is choosing means digits to pick
            return key in composition.alphabet
        if self._as_typed and self.menu.chosen is self._as_typed:
            return joins_address(self._as_typed.text, key)
        is_double = bool(self.languages.settings.double_pinyin)
        return key in composition.alphabet or joins_pinyin(composition, key, is_double)

    def spell(self, key: str) -> None:
        if self.composition is None:
            self._compose()
            self.composing = self.mode is Mode.CHINESE
        elif key not in _LETTERS and self._as_typed and self.menu.chosen is self._as_typed:
            self._hold(self._as_typed.text)
        if not self.composing:
            self.field.type(key, self.languages.english)
        assert self.composition
        self.composition.type(key)
        self._pressed += key
        self._keys_changed()

    def edit(self, change: Callable[[Composition], object]) -> None:
        assert self.composition
        change(self.composition)
        self._pressed = ""
        self._keys_changed()

    def move_in_keys(self, offset: int) -> None:
        assert self.composition
        self.composition.move(offset)
        self._just_picked = False
        if self.mending:
            self.refresh()

    def mend(self, offset: int | None) -> None:
        """Move the focus by so many words, or with None, to the next doubtful one."""
        assert self.composition
        mending = self.mending or Mending(self.composition)
        if mending.sentence.words and not self.is_address:
            mending.move(offset)
            self.refresh()
            self.mending = mending

    def backspace(self) -> None:
        if not self.composing:
            self.field.erase(1)
        self.edit(Composition.undo if self._just_picked else Composition.backspace)

    def undo_pick(self) -> None:
        """With no pick left to take back, drop all the keys."""
        assert self.composition
        if self.composition.picked or self.composition.pins:
            self.edit(Composition.undo)
        else:
            self.cancel()

    def cancel(self) -> None:
        self.composition, self._guess = None, None
        self.composing = self.is_address = False
        self.refresh()

    def keep_letters(self) -> None:
        if self.composition:
            self._show_keys(in_preedit=False)
            self.cancel()

    def keep_as_typed(self) -> None:
        """The letters, and if they may end an address, the keys of all of it."""
        if self.menu.entries and self._as_typed:
            self._restore(self._as_typed.text)
        else:
            self.keep_letters()

    def dismiss(self) -> None:
        """Keep the letters, and offer nothing until the next edit."""
        self.keep_letters()
        self.refresh(edited=False)
        self._menu = Menu(lambda k: [], 1, None, False)

    def convert(self, mark: str = "") -> None:
        """Take the highlighted candidate, and the first for whatever that leaves."""
        while self.composing:
            self.take(mark=mark)

    def type(self, key: str) -> None:
        """A character that spells nothing. Pinyin before it is converted first."""
        field, run = self.field, self._run
        if self.composition and not self.composing:
            keys = self.composition.keys
            run.add_letters(keys, keys, field.own - len(keys), key)
        self.convert(key)
        predictor, supplied, place = self.predictor, self.supplied, field.own
        is_chinese = self.mode is Mode.CHINESE or (
            self.mode is Mode.AUTO and punctuation.follows_chinese(field.before)
        )
        is_wide = is_chinese and self._is_full_width
        text = punctuation.full_width(key, field.before) if is_wide else key
        if supplied == " ":
            self._drop_spare_space(key)
        elif supplied and (mark := punctuation.narrowed(key, field.before)):
            field.erase(1)
            text = mark + key
        field.type(text, predictor)
        self.cancel()
        self.supplied = "" if text.endswith(key) else text
        if self.mode is not Mode.ENGLISH:
            run.add(key, place, field.own)
            is_changed = not field.before.endswith(run.keys)
            if run.opens_address() and (is_changed or self.mode is Mode.CHINESE):
                self._hold(run.keys)
            elif is_changed and run.is_code():
                self._restore(run.keys)

    def end_line(self) -> None:
        self._drop_spare_space("\n")
        self.refresh()

    def take_number(self, number: int, digit: str = "") -> None:
        if 1 <= number <= len(page := self.menu.page()):
            self.menu.highlight = page[number - 1]
            self.take(digit)

    def take(self, digit: str = "", mark: str = "") -> None:
        """Take the highlighted suggestion. A digit picked it, or a mark follows it, or neither."""
        if (chosen := self.menu.chosen) is None:  # all were dropped
            self.keep_letters()
        elif self.mending:
            word = self.mending.word(chosen)
            self.edit(lambda composition: composition.pin(word))
            self._just_picked = True
        elif chosen is self._as_typed:
            self._restore(chosen.text)
            if not mark:
                self._run.restart("", 0)
        elif self.composition and not self._is_english(chosen):
            self._settle(self.composition.pick(chosen), digit, mark)
        else:
            predictor = self.languages.english if self._guess else self.predictor
            self._accept(chosen, predictor)
            if predictor.model.spaced and self.field.after[:1] in "\r\n":
                self.field.type(" ", predictor)
                self.keys_saved += 1
                self.supplied = " "

    def offers_word(self) -> bool:
        text = chosen.text if (chosen := self.menu.chosen) and not self.mending else ""
        return len(text) in _WORD_LENGTHS and is_hanzi(text)

    def take_character(self, index: int) -> None:
        """One character of the highlighted word, for all of that word's keys."""
        assert self.composition and self.menu.chosen
        pick = self.composition.pick(self.menu.chosen)
        reading = (pick.reading[index],) if pick.reading else ()
        self._settle(Pick(pick.text[index], pick.keys, reading, False, (), pick.is_extra))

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

    def switch_width(self) -> None:
        self._is_full_width = not self._is_full_width
        self.notice = "Punctuation: ，。" if self._is_full_width else "Punctuation: ,."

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
        if self.mending:
            return self.mending.rivals(k)
        if self.composing:
            return self._candidates(k)
        predictor = self.predictor
        if not self._may_predict() or (predictor.model.spaced and field.after[:1].isalnum()):
            return []  # only half of the word would be replaced
        size = self.languages.settings.page_size
        size = min(size, _WORDS) if predictor.model.spaced else size
        if self._guess:
            return self._guess.ranked(size)
        return predict(predictor, field.before, size, field.document(predictor))

    def _candidates(self, k: int) -> list[Suggestion]:
        """With the keys as typed, where they may be an address."""
        composition = self.composition
        assert composition
        found = self._guess.ranked(k) if self._guess else composition.candidates(k)
        keys, head = composition.keys, "" if composition.picked else self._run.head(self.field.own)
        rank = self._run.rank(head, keys, found[0].text) if head else None
        if self.is_address:
            found, rank = [each for each in found[:1] if not each.text.isascii()], 0
        if rank is None:
            return found
        self._as_typed = typed = self._as_typed or Suggestion(head + keys, len(head + keys), 1.0)
        return [*found[:rank], typed, *(each for each in found[rank:] if each.text != typed.text)]

    def _compose(self) -> None:
        chinese, field = self.languages.chinese, self.field
        assert chinese
        self.composition, self._pressed = chinese.compose(field.before, field.document(chinese)), ""

    def _settle(self, pick: Pick, digit: str = "", mark: str = "") -> None:
        composition, field = self.composition, self.field
        assert composition
        self._show_keys(in_preedit=True)
        if not composition.picked:
            self._pressed = composition.keys
        self._pressed += digit
        self.is_address = False
        if commit := composition.settle(pick):
            if self._pressed and (digit or mark):
                self._run.add_letters(self._pressed, commit.text, field.own, mark)
            field.commit(commit, self.predictor)
        self._keys_changed()
        self._just_picked = self.composing

    def _retract_run(self) -> None:
        """Take back the text that the run of keys gave, and drop the composition."""
        if not self.is_address:
            self.field.retract(self.field.own - self._run.start)
        self._run.restart("", 0)
        self.cancel()

    def _restore(self, keys: str) -> None:
        self._retract_run()
        self.field.commit(Commit(keys), None)
        self._run.restart(keys, self.field.own)

    def _hold(self, keys: str) -> None:
        """Put the run in the preedit, where more of the address can follow."""
        if not self.is_address:
            self._retract_run()
            self._compose()
            assert self.composition
            self.composition.type(keys)
            self.composing = self.is_address = True

    def _keys_changed(self) -> None:
        composition, field = self.composition, self.field
        if not (composition and composition.keys):
            return self.cancel()
        self._guess = None
        self.is_address = self.is_address and not composition.keys.isalpha()
        if self.mode is Mode.AUTO and not (
            composition.picked
            or composition.pins
            or not composition.keys.replace("'", "").isalpha()
        ):
            chinese, english = self.languages.chinese, self.languages.english
            assert chinese
            before = field.before if self.composing else field.before[: -len(composition.keys)]
            self._guess = guess(chinese, english, before, composition, field.document(english))
            head, keys = (
                self._run.head(field.own - len(field.before) + len(before)),
                composition.keys,
            )
            ends_address = not before.endswith(head) and self._run.rank(head, keys, keys) == 0
            self._show_keys(in_preedit=self._guess.is_pinyin or ends_address)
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
