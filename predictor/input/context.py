"""`InputContext`: what every front end talks to."""

from dataclasses import dataclass, field

from ..files.printable import without_surrogates
from ..pinyin.sentence import DOUBTFUL, Sentence
from ..predictor import Predictor
from ..suggestion import Suggestion
from .field import Learning
from .keymap import Keymap
from .languages import Languages, Mode
from .menu import Fit
from .session import Session

_NAMES = {"\n": "enter", "\r": "enter", "\t": "tab"}


@dataclass(frozen=True, slots=True)
class Update:
    """What a front end must do and show after a key."""

    handled: bool  # if not, make the edit, and then do what the key usually does
    erase: int  # characters to delete before the cursor
    commit: str  # text to insert after that
    preedit: str
    candidates: tuple[Suggestion, ...]  # the page on show: pinyin candidates, or predictions
    ghost: str | None
    mode: Mode
    highlight: int = 0  # in `candidates`
    has_previous: bool = False  # page
    has_next: bool = False
    preedit_cursor: int = 0
    picked: int = 0  # characters at the start of the preedit that are converted already
    notice: str | None = None  # a message for the user
    digits_pick: bool = False  # if not, they are text, and Alt with a digit picks
    focus: range | None = None  # the word of the preedit that is being mended
    _sentence: Sentence | None = field(default=None, repr=False, compare=False)

    @property
    def labels(self) -> list[str]:
        """The key that takes each candidate."""
        prefix = "" if self.digits_pick else "Alt-"
        return [f"{prefix}{number}" for number in range(1, len(self.candidates) + 1)]

    @property
    def marks(self) -> list[tuple[str, range]]:
        """While mending: the preedit's "doubtful" words, and then the one with the "focus"."""
        if not self.focus:
            return []
        return [*(("doubtful", word) for word in self.doubtful), ("focus", self.focus)]

    @property
    def doubtful(self) -> list[range]:
        """Words that may be wrong: in the preedit while mending, else in the first candidate."""
        if not self._sentence or (not self.focus and self.candidates[0].prob > 1 - DOUBTFUL):
            return []
        if not self.focus:
            return self._sentence.doubtful_in(self.candidates[0].text)
        found = self._sentence.doubtful()
        return [range(self.picked + word.start, self.picked + word.stop) for word in found]


class InputContext:
    """The input method of one text field. Use each from one thread at a time.

    It starts in the language of the first predictor, unless given a `mode`. Without `predict` it
    offers only pinyin candidates; without `eager` it predicts only straight after a key, and not
    at the start of a line. `fit(candidates, composing)` says how many there is room for.
    Where typed text may be a password, let it `learn` only "picks", or "nothing".
    """

    def __init__(
        self,
        *predictors: Predictor,
        mode: str | None = None,
        predict: bool = True,
        eager: bool = True,
        fit: Fit | None = None,
        learn: Learning = "all",
    ) -> None:
        languages = Languages(predictors)
        first = Mode.CHINESE if predictors[0].types_pinyin else Mode.ENGLISH
        self.keymap = Keymap(languages.settings)
        predict = predict and languages.settings.predictions is not False
        self._session = Session(languages, Mode(mode or first), predict, eager, fit)
        self._session.field.learning = learn

    @property
    def mode(self) -> Mode:
        return self._session.mode

    @property
    def predictor(self) -> Predictor:
        """The predictor of the language at the cursor."""
        return self._session.predictor

    @property
    def text_before(self) -> str:
        """What the context takes to precede the cursor. Of a long text, it is only the end."""
        return self._session.field.before

    @property
    def is_full_width(self) -> bool:
        """Whether Chinese mode types ，。 and not their ASCII forms."""
        return self._session.is_full_width

    @is_full_width.setter
    def is_full_width(self, value: bool) -> None:
        self._session.is_full_width = value

    @property
    def keys_saved(self) -> int:
        """Keys that predictions and ghost text spared the user. A hanzi counts as three."""
        return max(0, self._session.keys_saved)

    def opinions(self) -> tuple[float, float] | None:
        """The highlighted candidate's probability before and after reranking, if it has both."""
        session = self._session
        composition, chosen = session.composition, session.menu.chosen
        return composition.opinions(chosen) if composition and chosen else None

    def press(self, key: str, more: bool = False) -> Update:
        """A character, or a key's name. With `more` keys waiting, pinyin's page is left empty."""
        session = self._session
        if session.spells(key):
            session.spell(key)
            if more and session.composing and session.composition:
                return self._unseen(session.composition.picked + session.composition.keys)
            return self._update(key)
        key = _NAMES.get(key) or without_surrogates(key)
        if binding := self.keymap.binding_for(session, key):
            binding.action(session)
            if not binding.passes:
                return self._update(key)
        edit = session.field.take_edit()
        session.assume(key)
        return self._view(False, *edit)

    def takes(self, key: str) -> bool:
        """Whether the key would do anything here, for front ends that must know beforehand."""
        return self.keymap.binding_for(self._session, key) is not None

    def set_text_before(self, text: str, after: str | None = None) -> Update:
        """Call on focus, or when the cursor jumps. The text ranks, and is never learned.

        If it is not what the context expected, pinyin in progress is dropped. With the text
        `after` the cursor too, the context can tell a deletion from a jump, and unlearns it.
        """
        self._session.follow(text, after)
        return self.view()

    def set_mode(self, mode: str) -> Update:
        self._session.set_mode(Mode(mode))
        return self.view()

    def finish(self, pause: bool = False) -> Update:
        """Call when the text is sent or left: keeps pending letters, and learns the last word.

        At a `pause`, such as a save, that word is left, since it may yet become an address.
        """
        self._session.keep_letters()
        self._session.refresh(edited=False)
        if not pause:
            self._session.field.finish()
        return self.view()

    def view(self) -> Update:
        """What is on show now."""
        return self._update(None)

    def _update(self, key: str | None) -> Update:
        erase, commit = self._session.field.take_edit()
        # A character that types itself is left to the editor, which may indent, wrap or abbreviate.
        if not erase and len(commit) == 1 and commit == key:
            return self._view(False, 0, "")
        return self._view(True, erase, commit)

    def _unseen(self, preedit: str) -> Update:
        edit, mode = self._session.field.take_edit(), self._session.mode
        return Update(True, *edit, preedit, (), None, mode, preedit_cursor=len(preedit))

    def _view(self, handled: bool, erase: int, commit: str) -> Update:
        session = self._session
        menu, ghost, composition = session.menu, session.ghost, session.composition
        page = menu.page()
        preedit, cursor, picked, focus, sentence = "", 0, 0, None, None
        if composition and (mending := session.mending):
            preedit, picked = composition.picked + mending.sentence.text, len(composition.picked)
            focus = range(picked + mending.focus.start, picked + mending.focus.stop)
            cursor, sentence = focus.stop, mending.sentence
        elif composition and session.run.is_held:
            preedit, cursor = composition.keys, composition.cursor
        elif composition and session.composing:
            preedit, picked = composition.preedit, len(composition.picked)
            sentence = composition.sentence() if page else None
            at_end = composition.cursor == len(composition.keys)
            cursor = len(preedit) if at_end else composition.preedit_cursor
        notice, session.notice = session.notice, None
        return Update(
            handled,
            erase,
            commit,
            preedit,
            tuple(menu.entries[page.start : page.stop]),
            ghost.text[ghost.replaces :] if ghost else None,
            session.mode,
            menu.highlight - page.start,
            page.start > 0,
            page.stop < len(menu.entries),
            cursor,
            picked,
            notice,
            session.composing and not session.spells("1"),
            focus,
            sentence,
        )
