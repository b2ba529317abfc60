"""What all the compositions of one predictor share."""

from ..settings import Settings
from ..text.filters import WordList
from .cached import CacheSource, TermCache
from .candidates import Presenter
from .decoder import CandidateSource, Decoder
from .extra_model import ExtraModelSource
from .models import PinyinModels
from .page import Page
from .path import Path
from .scoring import Scorer
from .spellings import Speller

_REACH = 32  # characters; no model's context, and no blocked word that matters, is longer


class Engine:
    def __init__(self, models: PinyinModels, settings: Settings) -> None:
        self._lexicon, self._script = models.lexicon, models.script
        characters, extras = models.characters()
        self._scorer = Scorer(self._lexicon, characters)
        self.speller = Speller(self._lexicon.syllables, settings.fuzzy, settings.scheme())
        self._extras = [ExtraModelSource(self._scorer, *weighted) for weighted in extras]

    def page(self, context: str, cache: TermCache | None, blocked: WordList) -> Page:
        context = self._script.modelled(context[-_REACH:])
        sources: list[CandidateSource] = [extra.after(context) for extra in self._extras]
        if cache:
            sources.append(CacheSource(self._scorer, cache).extend)

        def is_blocked(path: Path) -> bool:
            return blocked.hanzi.search(path.text[-_REACH:]) is not None

        decoder = Decoder(
            self._scorer, self.speller, context, sources, is_blocked if blocked else None
        )
        return Page(decoder, Presenter(self._lexicon, self._script, blocked, context), cache)
