"""The state of typing in one field, and the actions that keys can be bound to."""

from collections.abc import Callable
from string import ascii_letters

from ..pinyin.composition import Composition, Pick
from ..pinyin.extras import NUMBER
from ..predictor import Predictor
from ..suggestion import Suggestion
from ..text.commit import Commit
from ..text.hanzi import is_hanzi, keys_to_type
from ..user.facts import MAX_ENTRY
from . import punctuation
from .addresses import joins_address, joins_pinyin
from .clues import is_chinese_sentence, prior
from .field import Field
from .key_run import KeyRun
from .languages import Languages, Mode
from .letters import Letters
from .mending import Mending
from .menu import Fit, Menu
from .predictions import first_word, ghost_at, predict

_LETTERS = frozenset(ascii_letters)
_WORDS = 5  # on offer at once; reading more would take longer than typing the word
_WORD_LENGTHS = range(2, 5)  # of a candidate whose first or last character can be taken
_LINE = 200  # characters in which a line's start is looked for
_WHITE_SPACE = {"enter": "\n", "c-j": "\n", "tab": "\t"}


class Session:
    """It works out what is on offer when first asked, and `refresh` drops that again."""

    def __init__(
        self, languages: Languages, mode: Mode, predicts: bool, eager: bool, fit: Fit | None
    ) -> None:
        self.languages, self._predicts, self._eager, self._fit = languages, predicts, eager, fit
        self._pinyin_mode = Mode.CHINESE  # the mode that `switch` goes back to
        self.field = Field()
        self.run = KeyRun(self.field)
        self._letters = Letters(languages, self.field, self.run)
        self.keys_saved = 0
        self.notice: str | None = None
        self.is_full_width = languages.settings.punctuation == "full"
        self.set_mode(mode)

    def refresh(self, edited: bool = True) -> None:
        """Drop what was on offer. A ghost comes only after an edit, or → could not just move."""
        self._menu: Menu | None = None
        self.mending: Mending | None = None
        self.run.offer = None
        self._ghost: Suggestion | None = None
        self._edited = self._ghost_is_due = edited
        self._just_picked = False
        self.supplied = ""  # the space or mark before the cursor, if it was not typed as such

    @property
    def composition(self) -> Composition | None:
        return self._letters.composition

    @property
    def composing(self) -> bool:
        """Whether the composition's keys are in the preedit."""
        return self._letters.in_preedit

    @property
    def predictor(self) -> Predictor:
        if self._letters.guess and not self.composing:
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
            if self.mode is Mode.AUTO and self.run.is_written_address():
                return False
            return key in _LETTERS and self.mode is not Mode.ENGLISH
        if key in _LETTERS or key == "'":
            return True
        if len(key) > 1:
            return False
        if not self.composing:  # K8s or v300 may yet turn out to be Chinese
            keys = composition.keys
            is_code = (key.isdigit() or keys.isupper()) and joins_pinyin(composition, key, False)
            return is_code and prior(self.field.before.removesuffix(keys)) > 0
        if self.mending or self.menu.was_browsed:  # whoever is choosing means digits to pick
            return key in composition.alphabet
        if address := self._chosen_address():
            return joins_address(address, key)
        is_double = bool(self.languages.settings.double_pinyin)
        return key in composition.alphabet or joins_pinyin(composition, key, is_double)

    def spell(self, key: str) -> None:
        if self.composing and key not in _LETTERS and (address := self._chosen_address()):
            self._letters.hold(address)
        self._letters.type(key, self.mode)
        self.refresh()

    def edit(self, change: Callable[[Composition], object]) -> None:
        assert self.composition
        change(self.composition)
        self.run.edit()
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
        if self._chosen_address() or NUMBER.fullmatch(self.composition.keys):
            return
        mending = self.mending or Mending(self.composition)
        if mending.sentence.words:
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
        self._letters.drop()
        self.refresh()

    def keep_letters(self) -> None:
        if self.composition:
            self._letters.keep()
            self.refresh()

    def keep_as_typed(self) -> None:
        """The letters, and if they may end an address, the keys of all of it.

        Whoever has mended a word wants the sentence, and not its letters.
        """
        if self.composition and self.composition.pins:
            self.convert()
        elif self.menu.entries and self.run.offer:
            self._restore(self.run.offer.text)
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
        run = self.run
        if self.composition and not self.composing:
            run.add_english(self.composition.keys, key)
        self.convert(key)
        place = self.field.own
        self._punctuate(key)
        if self.mode is not Mode.ENGLISH:
            run.add_key(key, place)
            if run.opens_address() and (self._is_in_chinese() or not run.is_as_typed()):
                self._letters.hold(run.keys)
                self.refresh()
            elif run.is_code() and not run.is_as_typed():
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
        elif chosen is self.run.offer:
            self._restore(chosen.text)
            if not mark:
                self.run.end()
        elif self.composition and not self._letters.is_english(chosen):
            self._settle(self.composition.pick(chosen), digit, mark)
        else:
            predictor = self.languages.english if self._letters.guess else self.predictor
            is_spaced = predictor.model.spaced and self.field.after[:1] in "\r\n"
            if digit and self.composition:  # it may be of an address: li3@qq.com
                self.run.pick(self.composition, digit)
                self.run.add_conversion(chosen.text + " " * is_spaced, mark)
            self._accept(chosen, predictor)
            if is_spaced:
                self._supply_space(predictor)

    def take_with_space(self) -> None:
        """Outside a Chinese sentence, the Space that ends an address also parts two words."""
        self.take()
        last = self.field.before[-1:]
        if not self.composing and last.isascii() and last.strip() and not self._is_in_chinese():
            self.type(" ")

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
        is_spaced = whole and added.endswith(" ") and self.predictor.model.spaced
        added = (added[:-1] if is_spaced else added) if whole else first_word(added)
        self._drop_spare_space(added[0])
        self._accept(Suggestion(begun + added, len(begun), ghost.prob), self.predictor)
        if is_spaced:
            self._supply_space(self.predictor)

    def forget(self) -> None:
        """Unlearn the highlighted suggestion, and take it off this menu.

        It is not blocked: one slip on 的 would hide every sentence that has it.
        """
        if chosen := self.menu.chosen:
            if chosen.text.strip() and chosen.text.isprintable():
                predictor = (
                    self.languages.english if self._letters.is_english(chosen) else self.predictor
                )
                predictor.forget(chosen.text[:MAX_ENTRY], wait=False)
                self.notice = f"Forgot {chosen.text}. Hide it: predictor user block"
            self.menu.drop(chosen.text)
            self._ghost, self._ghost_is_due = None, False

    def switch(self) -> None:
        self.set_mode(self._pinyin_mode if self.mode is Mode.ENGLISH else Mode.ENGLISH)

    def switch_width(self) -> None:
        self.is_full_width = not self.is_full_width
        self.notice = "Punctuation: ，。" if self.is_full_width else "Punctuation: ,."

    def set_mode(self, mode: Mode) -> None:
        self.keep_letters()
        self.mode = self.languages.effective(mode)
        if self.mode is not Mode.ENGLISH:
            self._pinyin_mode = self.mode
        self.refresh(edited=False)

    def _is_in_chinese(self) -> bool:
        return self.mode is Mode.CHINESE or is_chinese_sentence(self.field.before)

    def _may_predict(self) -> bool:
        return self._predicts and (self._eager or (self._edited and self.is_after_text))

    def _suggestions(self, k: int) -> list[Suggestion]:
        field = self.field
        if self.mending:
            return self.mending.rivals(k)
        if self.composing:
            return self._letters.candidates(k)
        predictor = self.predictor
        if not self._may_predict() or (predictor.model.spaced and field.after[:1].isalnum()):
            return []  # only half of the word would be replaced
        size = self.languages.settings.page_size
        size = min(size, _WORDS) if predictor.model.spaced else size
        if self._letters.guess:
            return self._letters.guess.ranked(size)
        return predict(predictor, field.before, size, field.document(predictor))

    def _punctuate(self, key: str) -> None:
        """Write the character, as wide as its place calls for."""
        field, predictor = self.field, self.predictor
        is_chinese = self.mode is Mode.CHINESE or (
            self.mode is Mode.AUTO and punctuation.is_chinese(key, field.before)
        )
        is_wide = is_chinese and self.is_full_width
        text = punctuation.full_width(key, field.before) if is_wide else key
        if self.supplied == " ":
            self._drop_spare_space(key)
        elif self.supplied and (mark := punctuation.narrowed(key, field.before)):
            field.erase(1)
            text = mark + key
        field.type(text, predictor)
        self.cancel()
        self.supplied = "" if text.endswith(key) else text

    def _settle(self, pick: Pick, digit: str = "", mark: str = "") -> None:
        self._letters.settle(pick, digit, mark)
        self._keys_changed()
        self._just_picked = self.composing

    def _keys_changed(self) -> None:
        self._letters.review(self.mode)
        self.refresh()

    def _chosen_address(self) -> str:
        chosen = self.menu.chosen
        return chosen.text if chosen and chosen is self.run.offer else ""

    def _restore(self, keys: str) -> None:
        self.run.restore(keys)
        self.cancel()

    def _accept(self, chosen: Suggestion, predictor: Predictor) -> None:
        self.keep_letters()
        self.field.erase(chosen.replaces)
        self.field.commit(Commit(chosen.text, picked=True), predictor)
        self.keys_saved += max(0, keys_to_type(chosen.text) - chosen.replaces - 1)
        self.refresh()

    def _supply_space(self, predictor: Predictor) -> None:
        self.field.type(" ", predictor)
        self.keys_saved += 1
        self.supplied = " "

    def _drop_spare_space(self, following: str) -> None:
        """A comma or the like takes the place of the space that came with an accepted word."""
        if self.supplied == " " and following in punctuation.TAKE_NO_SPACE:
            self.field.erase(1)
            self.keys_saved -= 1
