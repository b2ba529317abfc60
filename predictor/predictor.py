"""The `Predictor`: models, the user's own data and the queries, behind one object."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import astuple
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from .errors import PredictorError
from .files.atomic import StrPath
from .ngram.catalog import ModelSet, locate
from .ngram.ensemble import Ensemble, Extra
from .ngram.vocabulary import UNK_ID
from .pinyin import learning as pinyin_learning
from .pinyin.composition import Composition
from .pinyin.context import as_trained, first_characters, unopened
from .pinyin.engine import Engine
from .pinyin.script import Script, simplified, traditional
from .settings import Settings
from .suggestion import Suggestion
from .text.filters import blocked_list
from .text.hanzi import HANZI_RUN, is_hanzi
from .text.units import SPACED_UNITS
from .user.document import Document
from .user.facts import Lesson
from .user.teacher import Teacher
from .words import learning as word_learning
from .words.blend import Blend
from .words.suggester import Suggester

if TYPE_CHECKING:
    from .user.entries import Language
    from .user.listing import Entry
    from .user.transfer.importing import ImportReport

_LOOK_BACK = 1_024  # characters before the cursor that any query reads


class Predictor:
    """Load one and share it between threads. `text` is always what precedes the cursor."""

    def __init__(
        self, files: ModelSet, extra: Iterable[Extra], user: StrPath | None, settings: Settings
    ) -> None:
        self._files, self._models = files, Ensemble(files, extra)
        self._arguments = files, self._models.extra, user, settings
        self.settings = settings
        self.model = self._models.for_tokens[0][0]  # the one behind `next`
        self.types_pinyin = self._models.knows_hanzi
        self._script = traditional() if settings.traditional and self.types_pinyin else Script()
        self._teacher = Teacher(None if user is None else Path(user).expanduser(), self._study)

    @classmethod
    def load(
        cls,
        model: StrPath = "zh",
        extra: Iterable[Extra] | None = None,
        user: StrPath | None = None,
        settings: Settings | None = None,
    ) -> Self:
        """Load "zh", "en", a model file or a folder of them. Without `user`, nothing is stored."""
        return cls(locate(model), extra or (), user, settings or Settings())

    def next(self, text: str, k: int = 5, document: Document | None = None) -> list[Suggestion]:
        """The likeliest next tokens: characters wherever there is a character model."""
        return (
            self._shown(text, self._suggester(text, document, tokens=True).next(k)) if k > 0 else []
        )

    def complete(self, text: str, k: int = 5, document: Document | None = None) -> list[Suggestion]:
        """Whole words: the one begun, or the next after a space."""
        if self._models.for_words[0][0].unit not in SPACED_UNITS:
            return self.phrases(text, k, document)
        return self._suggester(text, document).complete(k) if k > 0 else []

    def phrases(self, text: str, k: int = 5, document: Document | None = None) -> list[Suggestion]:
        """The best continuations of several tokens, as a search box offers them."""
        return self._shown(text, self._suggester(text, document).phrases(k)) if k > 0 else []

    def ghost(self, text: str, document: Document | None = None) -> Suggestion | None:
        """One continuation, if it is likely. It starts with the `replaces` characters as typed."""
        ghost = self._suggester(text, document).ghost()
        return self._shown(text, [ghost])[0] if ghost else None

    def compose(self, text: str = "", document: Document | None = None) -> Composition:
        """Start typing pinyin. With `user`, what the composition finishes is learned."""
        if self.model.unit != "char":
            raise PredictorError(
                f'pinyin needs a character model, not one of unit {self.model.unit}; load "zh", '
                "or train with --unit char"
            )
        return self._engine.compose(text, self._teacher, document)

    def read(self, hanzi: str) -> tuple[str, ...]:
        """The likeliest pinyin of a run of hanzi; empty if the lexicon lacks one of them."""
        return self._engine.lexicon.read(self._script.modelled(hanzi)) if is_hanzi(hanzi) else ()

    def document(self, text: str = "") -> Document:
        """A model of one open text, to pass to the queries and to tell of every edit."""
        return self._teacher.document(text)

    @property
    def learns(self) -> bool:
        return self._teacher.history is not None

    def learn(self, text: str, context: str = "") -> None:
        """Remember text that the user wrote after `context`. What looks secret is left out."""
        self._teacher.learn(text, context, self._study_typed, converted=False)

    def undo(self) -> None:
        """Take back the last `learn`, or what the last finished composition taught."""
        self._teacher.undo()

    def add(
        self, text: str, reading: str | Sequence[str] | None = None, shortcut: str | None = None
    ) -> None:
        """Add a word for good, with its pinyin if that is unusual; or keys that expand to text."""
        if reading is not None and not isinstance(reading, str):
            reading = " ".join(reading) or None  # syllables, as `read` gives them
        facts = self._language().added(text, reading, shortcut)
        self._teacher.pin(facts, facts[0].text)

    def forget(self, text: str, wait: bool = True) -> None:
        """Unlearn a word or phrase, and remove it from the files on disk."""
        for form in self._stored_forms(text):
            self._teacher.forget(form, block=False, wait=wait)

    def block(self, text: str, wait: bool = True) -> None:
        """Forget a word, and never suggest it again until it is added or unblocked."""
        for form in self._stored_forms(text):
            self._teacher.forget(form, block=True, wait=wait)

    def unblock(self, text: str) -> None:
        for form in self._stored_forms(text):
            self._teacher.unblock(form)

    def entries(self, everything: bool = False) -> list["Entry"]:
        """The user's words, shortcuts and blocks; with `everything`, each word that was written."""
        from .user.listing import list_entries

        def is_common(word: str) -> bool:
            return self.model.vocabulary.id(word) != UNK_ID

        return self._teacher.keeping().inspect(lambda s: list_entries(s, everything, is_common))

    def export_user(self, path: StrPath) -> None:
        """Write all that was learned, added or blocked to a private text file."""
        from .user.transfer.importing import export_file

        models = [model.path for model, _ in (*self._models.for_tokens, *self._models.for_words)]
        export_file(self._teacher.keeping(), path, [*astuple(self._files), *models])

    def import_user(self, path: StrPath, encoding: str | None = None) -> "ImportReport":
        """Merge in an export, another input method's dictionary or a word list: all or nothing."""
        from .user.transfer.importing import import_file

        report = import_file(self._teacher.keeping(), path, encoding, self._language())
        self._teacher.welcome_back()
        return report

    def clear(self) -> None:
        """Remove all that was learned, added or blocked."""
        self._teacher.clear()

    def close(self) -> None:
        """What was learned is on disk once this returns."""
        self._teacher.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[object, ...]:
        """A pickle loads the same files again, as a worker process needs."""
        return Predictor, self._arguments

    @cached_property
    def _engine(self) -> Engine:
        return Engine(*self._models.for_pinyin(), self.settings, self._script)

    def _language(self) -> "Language":
        from .user.entries import Language

        lexicon = self._engine.lexicon if self.types_pinyin else None
        return Language(lexicon, self.settings.traditional)

    def _stored_forms(self, text: str) -> set[str]:
        """A Traditional typist's 陳乾 is learned as 陈干, but added or imported as 陈乾."""
        forms = {self._script.modelled(text)}
        if self.settings.traditional and self.types_pinyin and is_hanzi(text):
            forms.add(simplified(text, self._engine.lexicon))
        return forms

    def _suggester(self, text: str, document: Document | None, tokens: bool = False) -> Suggester:
        tail, models = self._script.modelled(text[-_LOOK_BACK:]), self._models
        hints, unfit = None, set()
        if models.has_lexicon:
            tail = as_trained(tail)
            unfit = unopened(tail)
            hints = first_characters(self._engine.lexicon, tail) if tokens else None
        history, draft = self._teacher.memories(document)
        memories = [memory for memory in (history, draft) if memory]
        blend = Blend(
            models.for_tokens if tokens else models.for_words, memories, draft, hints=hints
        )
        return Suggester(blend, tail, blocked_list(self._teacher.blocked), unfit)

    def _shown(self, text: str, suggestions: list[Suggestion]) -> list[Suggestion]:
        if not self.settings.traditional:
            return suggestions
        before = self._script.modelled(text[-4:])  # 发 is 髮 after 头
        return [
            Suggestion(self._script.shown(before + s.text)[len(before) :], s.replaces, s.prob)
            for s in suggestions
        ]

    def _study(self, text: str, before: str) -> Lesson:
        lesson: Lesson = Counter()
        if (words := self._models.for_words[0][0]).unit in SPACED_UNITS:
            lesson = word_learning.study(words, text, before)
        if self.model.unit == "char" and HANZI_RUN.search(text):
            lesson.update(pinyin_learning.study(self._engine.lexicon, self._script.modelled(text)))
        return lesson

    def _study_typed(self, text: str, before: str) -> Lesson:
        """A word learned on its own counts as picked."""
        lesson = self._study(text, before)
        if lesson and self.model.unit == "char" and is_hanzi(text := self._script.modelled(text)):
            lesson.update(pinyin_learning.pick_facts(text, self._engine.lexicon.read(text)))
        return lesson
