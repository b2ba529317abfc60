"""What all the compositions of one predictor share."""

from collections.abc import Sequence
from functools import partial

from ..ngram.model import Model
from ..settings import Settings
from ..text.filters import blocked_list
from ..text.hanzi import HANZI_RUN
from ..user.document import Document
from ..user.facts import Lesson
from ..user.teacher import Teacher
from . import learning
from .candidates import Presenter
from .composition import Composition, Pick
from .decoder import Advisor, Decoder
from .extra_model import OwnModel
from .lexicon import Lexicon
from .page import Page
from .path import Path
from .scoring import Scorer
from .script import Script
from .spellings import Speller

_REACH = 32  # characters; no model's context, and no blocked word that matters, is longer


class Engine:
    def __init__(
        self,
        lexicon: Lexicon,
        characters: Model,
        own_models: Sequence[tuple[Model, float]],
        settings: Settings,
        script: Script,
    ) -> None:
        self.lexicon, self._script = lexicon, script
        self.scorer = Scorer(lexicon, characters)
        self._speller = Speller(lexicon.syllables, settings.fuzzy, settings.scheme())
        self._own_models = [OwnModel(self.scorer, *weighted) for weighted in own_models]

    def compose(self, context: str, teacher: Teacher, document: Document | None) -> Composition:
        open_page = partial(self._open_page, teacher, document)
        return Composition(
            context, open_page, partial(self._commit, teacher), teacher.edition, self._speller.keys
        )

    def _open_page(self, teacher: Teacher, document: Document | None, context: str) -> Page:
        context = self._script.modelled(context[-_REACH:])
        memories = teacher.memories(document)
        advisors: list[Advisor] = [partial(model.advise, context) for model in self._own_models]
        advisors += [partial(learning.advise, self.scorer, memory) for memory in memories if memory]
        blocked = blocked_list(teacher.blocked)

        def is_blocked(path: Path) -> bool:
            return blocked.hanzi.search(path.text[-_REACH:]) is not None

        decoder = Decoder(
            self.scorer, self._speller, context, advisors, is_blocked if blocked else None
        )
        return Page(decoder, Presenter(self.lexicon, self._script, blocked, context), *memories)

    def _commit(self, teacher: Teacher, context: str, picks: list[Pick]) -> None:
        text = "".join([pick.text for pick in picks])
        reading = sum((pick.reading for pick in picks), ())
        runs = HANZI_RUN.finditer(text) if len(reading) == len(text) else ()
        readings = {run[0]: reading[slice(*run.span())] for run in runs}

        def study(safe_text: str, _before: str) -> Lesson:
            lesson = learning.study(self.lexicon, safe_text, readings)
            if safe_text == text and any(pick.telling for pick in picks):
                lesson.update(learning.pick_facts(text, reading))
            return lesson

        teacher.learn(text, context, study)
