"""The `Predictor`: models, the user's own data and the queries, behind one object."""

from collections.abc import Iterable, Sequence
from dataclasses import astuple
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Self

from .errors import PredictorError
from .files.atomic import StrPath
from .ngram.catalog import ModelSet, locate
from .ngram.ensemble import Ensemble, Extra
from .ngram.vocabulary import UNK_ID
from .pinyin.composition import Composition
from .pinyin.context import as_modelled, unopened
from .pinyin.engine import Engine
from .pinyin.models import PinyinModels
from .pinyin.predicting import SURE_REST, next_characters, with_rest_of_word
from .pinyin.script import Script, simplified
from .settings import Settings
from .suggestion import Suggestion
from .text.commit import Commit
from .text.filters import offensive
from .text.hanzi import is_hanzi
from .user.counting import FactCounter
from .user.document import Document
from .user.profile import Profile
from .words.blend import Blend
from .words.suggester import Suggester

if TYPE_CHECKING:
    from .rerank.loading import LazyModel
    from .search.box import SearchBox
    from .user.entries import EntryReader
    from .user.listing import Entry
    from .user.transfer.importing import ImportReport

_LOOK_BACK = 1_024  # characters before the cursor that any query reads
_WORD = 4  # characters; few Chinese words are longer


class Predictor:
    """Load one and share it between threads. `text` is always what precedes the cursor."""

    def __init__(
        self, files: ModelSet, extra: Iterable[Extra], user: StrPath | None, settings: Settings
    ) -> None:
        self._models = Ensemble(files, extra)
        self._arguments = files, self._models.extra, user, settings
        self.settings = settings
        self.model = self._models.for_tokens[0][0]  # the one behind `next`
        self.types_pinyin = self._models.knows_hanzi
        self._script = Script(settings.region if self.types_pinyin else None)
        self.pinyin = PinyinModels(self._models, self._script)
        words = [model for model, _ in self._models.for_words if model.spaced]
        pinyin = self.pinyin if self.model.unit == "char" else None
        self._counter = FactCounter(words, pinyin, bool(pinyin) and not self._models.has_lexicon)
        self.profile = Profile(None if user is None else Path(user).expanduser(), self._counter)
        self.reranker: LazyModel | None = None
        if settings.rerank and self.types_pinyin:
            from .rerank import loading

            self.reranker = loading.LazyModel()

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

    def next_words(
        self, text: str, k: int = 5, document: Document | None = None
    ) -> list[Suggestion]:
        """As `next`, but a hanzi that nearly always goes on one way brings the rest of its word."""
        if not self._models.has_lexicon or k <= 0:
            return self.next(text, k, document)
        plain, tail = self._suggester(text, document), self._script.modelled(text[-_WORD:])
        found = []
        for first in self._suggester(text, document, tokens=True).next(k):
            sure = plain.sure_texts(first.text, SURE_REST)
            word = with_rest_of_word(self.engine.scorer, tail, first.text, sure)
            is_fit = not any(
                words.within(tail + word) for words in (self.profile.blocked, offensive())
            )
            found.append(Suggestion(word if is_fit else first.text, 0, first.prob))
        return self._shown(text, found)

    def complete(self, text: str, k: int = 5, document: Document | None = None) -> list[Suggestion]:
        """Whole words: the one begun, or the next after a space."""
        if not self._models.for_words[0][0].spaced:
            return self._continuations(text, k, document)
        return self._suggester(text, document).complete(k) if k > 0 else []

    def phrases(self, text: str, k: int = 5, document: Document | None = None) -> list[Suggestion]:
        """The best continuations of several tokens, or the best of a model's list of queries."""
        if self._search_box:
            return self._search_box.phrases(text, k, self.profile.blocked)
        return self._continuations(text, k, document)

    def ghost(self, text: str, document: Document | None = None) -> Suggestion | None:
        """One continuation, if it is likely. It starts with the `replaces` characters as typed."""
        if self._search_box:
            return self._search_box.ghost(text, self.profile.blocked)
        ghost = self._suggester(text, document).ghost()
        return self._shown(text, [ghost])[0] if ghost else None

    def compose(self, text: str = "", document: Document | None = None) -> Composition:
        """Start typing pinyin. With `user`, what the composition finishes is learned."""
        if self.model.unit != "char":
            raise PredictorError(
                f'pinyin needs a character model, not one of unit {self.model.unit}; load "zh", '
                "or train with --unit char"
            )
        engine, profile, reranks = self.engine, self.profile, self.reranks
        return Composition(
            text,
            engine.speller.keys,
            lambda context, wide: engine.page(
                context, profile.cache(document), profile.blocked, reranks, wide
            ),
            profile.version,
            profile.learn,
        )

    @property
    def reranks(self) -> bool:
        """Whether a composition that starts now uses the reranker."""
        return self.reranker is not None and self.reranker.serves

    def read(self, hanzi: str) -> tuple[str, ...]:
        """The likeliest pinyin of a run of hanzi; empty if the lexicon lacks one of them."""
        return self.pinyin.lexicon.read(self._script.modelled(hanzi)) if is_hanzi(hanzi) else ()

    def document(self, text: str = "") -> Document:
        """A model of one open text, to pass to the queries and to tell of every edit."""
        return Document(text, self._counter)

    @property
    def learns(self) -> bool:
        return self.profile.learner is not None

    def learn(self, text: str, context: str = "") -> None:
        """Remember text that the user wrote after `context`. What looks secret is left out."""
        self.profile.learn(Commit(text, context, own=len(context)))

    def undo(self) -> None:
        """Take back the last `learn`, or what the last finished composition taught."""
        self.profile.undo()

    def add(
        self, text: str, reading: str | Sequence[str] | None = None, shortcut: str | None = None
    ) -> None:
        """Add a word for good, with its pinyin if that is unusual; or keys that expand to text."""
        if reading is not None and not isinstance(reading, str):
            reading = " ".join(reading) or None  # syllables, as `read` gives them
        self.profile.add(self._entry_reader().added(text, reading, shortcut))

    def forget(self, text: str, wait: bool = True) -> None:
        """Unlearn a word or phrase, and remove it from the files on disk."""
        for form in self._stored_forms(text):
            self.profile.forget(form, block=False, wait=wait)

    def block(self, text: str, wait: bool = True) -> None:
        """Forget a word, and never suggest it again until it is added or unblocked."""
        for form in self._stored_forms(text):
            self.profile.forget(form, block=True, wait=wait)

    def unblock(self, text: str) -> None:
        for form in self._stored_forms(text):
            self.profile.unblock(form)

    def entries(self, everything: bool = False) -> list["Entry"]:
        """The user's words, shortcuts and blocks; with `everything`, each word that was written."""
        from .user.listing import list_entries

        def is_common(word: str) -> bool:
            return self.model.vocabulary.id(word) != UNK_ID

        return self.profile.history().inspect(lambda s: list_entries(s, everything, is_common))

    def export_user(self, path: StrPath) -> None:
        """Write all that was learned, added or blocked to a private text file."""
        from .user.transfer.importing import export_file

        models = [model.path for model, _ in (*self._models.for_tokens, *self._models.for_words)]
        export_file(self.profile.history(), path, [*astuple(self._models.files), *models])

    def import_user(self, path: StrPath, encoding: str | None = None) -> "ImportReport":
        """Merge in an export, another input method's dictionary or a word list: all or nothing."""
        from .user.transfer.importing import import_file

        report = import_file(self.profile.history(), path, encoding, self._entry_reader())
        self.profile.reveal_forgotten()
        return report

    def clear(self) -> None:
        """Remove all that was learned, added or blocked."""
        self.profile.clear()

    def close(self) -> None:
        """What was learned is on disk once this returns."""
        if self.reranker:
            self.reranker.close()
        self.profile.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[object, ...]:
        """A pickle loads the same files again, as a worker process needs."""
        return Predictor, self._arguments

    @cached_property
    def engine(self) -> Engine:
        return Engine(self.pinyin, self.settings, self.pinyin.weights(), self.reranker)

    @cached_property
    def _search_box(self) -> "SearchBox | None":
        if not (model := self._models.for_words[0][0]).query_arrays:
            return None
        from .search.box import SearchBox

        return SearchBox(model)

    def _continuations(self, text: str, k: int, document: Document | None) -> list[Suggestion]:
        return self._shown(text, self._suggester(text, document).phrases(k)) if k > 0 else []

    def _entry_reader(self) -> "EntryReader":
        from .user.entries import EntryReader

        lexicon = self.pinyin.lexicon if self.types_pinyin else None
        return EntryReader(lexicon, bool(self.settings.traditional))

    def _stored_forms(self, text: str) -> set[str]:
        """A Traditional typist's 陳乾 is learned as 陈干, but added or imported as 陈乾."""
        forms = {self._script.modelled(text)}
        if self.settings.traditional and self.types_pinyin and is_hanzi(text):
            forms.add(simplified(text, self.pinyin.lexicon))
        return forms

    def _suggester(self, text: str, document: Document | None, tokens: bool = False) -> Suggester:
        tail, models = self._script.modelled(text[-_LOOK_BACK:]), self._models
        rescore, unfit = None, set()
        if models.has_lexicon:
            tail = as_modelled(tail)
            unfit = unopened(tail)
            rescore = partial(next_characters, self.engine.scorer, tail) if tokens else None
        weighted = models.for_tokens if tokens else models.for_words
        blend = Blend(weighted, self.profile.cache(document), rescore)
        return Suggester(blend, tail, self.profile.blocked, unfit)

    def _shown(self, text: str, suggestions: list[Suggestion]) -> list[Suggestion]:
        if not self._script.region:
            return suggestions
        before = self._script.modelled(text[-4:])  # 发 is 髮 after 头
        return [
            Suggestion(
                self._script.shown(before + s.text, self.pinyin.lexicon)[len(before) :],
                s.replaces,
                s.prob,
            )
            for s in suggestions
        ]
