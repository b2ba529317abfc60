"""The letters that are being composed, and where they stand."""

from ..pinyin.composition import Composition, Pick
from ..predictor import Predictor
from ..suggestion import Suggestion
from .detection import Guess, guess
from .field import Field
from .key_run import KeyRun
from .languages import Languages, Mode


class Letters:
    """In automatic mode, letters that look English stand in the text while their composition
    goes on unseen. When they come to look like pinyin, they move into the preedit.
    """

    def __init__(self, languages: Languages, field: Field, run: KeyRun) -> None:
        self._languages, self._field, self._run = languages, field, run
        self.composition: Composition | None = None
        self.in_preedit = False
        self.guess: Guess | None = None  # at their language, in automatic mode

    def candidates(self, k: int) -> list[Suggestion]:
        assert self.composition
        found = self.guess.ranked(k) if self.guess else self.composition.candidates(k)
        return self._run.among(found, self.composition)

    def is_english(self, suggestion: Suggestion) -> bool:
        return self.guess is not None and suggestion in self.guess.words

    def type(self, key: str, mode: Mode) -> None:
        composition = self.composition or self._begin(in_preedit=mode is Mode.CHINESE)
        if not self.in_preedit:
            self._field.type(key, self._languages.english)
        composition.type(key)
        self._run.spell(key)
        self.review(mode)

    def settle(self, pick: Pick, digit: str, mark: str) -> None:
        assert self.composition
        self._show(in_preedit=True)
        self._run.pick(self.composition, digit)
        if commit := self.composition.settle(pick):
            if digit or mark:
                self._run.add_conversion(commit.text, mark)
            self._field.commit(commit, self._chinese)

    def review(self, mode: Mode) -> None:
        """Call when the keys have changed: none may be left, or their language may be another."""
        composition, self.guess = self.composition, None
        if not (composition and composition.keys):
            self.drop()
            return
        self._run.is_held &= not (composition.keys.isalpha() or composition.pins)
        is_open = mode is Mode.AUTO and not (composition.picked or composition.pins)
        if is_open and not self._run.is_held:
            self._guess_language(composition)

    def hold(self, address: str) -> None:
        """Put an address in the preedit, where more of it can follow."""
        if not self._run.is_held:
            self._run.retract()
            self.drop()
            self._begin(in_preedit=True).type(address)
            self._run.is_held = True

    def keep(self) -> None:
        """Leave them in the text as they are."""
        self._show(in_preedit=False)
        self.drop()

    def drop(self) -> None:
        self.composition, self.in_preedit, self.guess = None, False, None
        self._run.release()

    @property
    def _chinese(self) -> Predictor:
        assert self._languages.chinese
        return self._languages.chinese

    def _begin(self, in_preedit: bool) -> Composition:
        chinese, field, self.in_preedit = self._chinese, self._field, in_preedit
        self.composition = chinese.compose(field.before, field.document(chinese))
        return self.composition

    def _guess_language(self, composition: Composition) -> None:
        english, field, keys = self._languages.english, self._field, composition.keys
        pending = 0 if self.in_preedit else len(keys)
        before = field.before[: len(field.before) - pending]
        self.guess = guess(self._chinese, english, before, composition, field.document(english))
        self._show(in_preedit=self.guess.is_pinyin or self._run.is_completed_by(keys, pending))

    def _show(self, in_preedit: bool) -> None:
        """Move the keys between the preedit and the text."""
        composition = self.composition
        assert composition
        if in_preedit and not self.in_preedit:
            self._field.erase(len(composition.keys))
        elif self.in_preedit and not in_preedit:
            composition.move(len(composition.keys))
            predictor = self._languages.english if self.guess else self._chinese
            self._field.type(composition.picked + composition.keys, predictor)
        self.in_preedit = in_preedit
