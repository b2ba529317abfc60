"""What all the compositions of one predictor share."""

from functools import partial
from string import ascii_letters

from ..garbage import collect_less_often
from ..settings import Settings
from ..text.filters import WordList
from .cached import CacheSource, TermCache, static_probs
from .candidates import Presenter
from .decoder import WIDE, CandidateSource, Decoder, FindWords, Sources
from .extra_model import ExtraModelSource
from .extras import Extras
from .features import Weights
from .latin import LatinSource
from .models import PinyinModels
from .names import NameSource
from .page import Page
from .path import Path
from .ranking import Ranker
from .reranking import MaskedModel, Reranker
from .scoring import Scorer
from .slips import SlipSource
from .spellings import Speller

_REACH = 32  # characters; no model's context, and no blocked word that matters, is longer


class Engine:
    def __init__(
        self,
        models: PinyinModels,
        settings: Settings,
        weights: Weights,
        masked: MaskedModel | None = None,
    ) -> None:
        collect_less_often()
        lexicon, self._script, scheme = models.lexicon, models.script, settings.scheme()
        characters, extras = models.characters()
        self.scorer = scorer = Scorer(lexicon, characters, weights.decoding)
        scorer.keeps_features = masked is not None
        self.speller = Speller(lexicon.syllables, lexicon.rare_syllables, settings.fuzzy, scheme)
        self._extras = Extras(settings)
        self._models = [ExtraModelSource(scorer, *weighted) for weighted in extras]
        self._reranker = Reranker(masked, characters, weights.reranking) if masked else None
        self._static_prob = static_probs(scorer)
        self._names = NameSource(scorer)
        self._slips = None if scheme else SlipSource(scorer, self.speller)

    def page(
        self,
        context: str,
        cache: TermCache | None,
        blocked: WordList,
        reranks: bool = False,
        wide: bool = False,
    ) -> Page:
        context, scorer = self._script.modelled(context[-_REACH:]), self.scorer
        latin = LatinSource(scorer, cache, context)
        finders: list[FindWords] = [latin.find]
        sources: list[CandidateSource] = [latin.extend, self._names.extend]
        if self._slips:
            finders.append(self._slips.find)
            sources.append(self._slips.extend)
        sources += [partial(model.extend, context) for model in self._models]
        has_longer = None
        if cache:  # last, as a pick counts against the best of all the others
            cached = CacheSource(scorer, cache, self._static_prob)
            sources.append(cached.extend)
            has_longer = cached.has_longer

        def is_blocked(path: Path) -> bool:
            tail = path.text[-_REACH:]
            return bool(blocked.hanzi.search(tail)) or blocked.has_word(
                tail[len(tail.rstrip(ascii_letters)) :]
            )

        veto = is_blocked if blocked else None
        decoder = Decoder(
            scorer, self.speller, context, Sources(sources, finders, has_longer, veto)
        )
        presenter = Presenter(scorer.lexicon, self._script, cache, blocked, context)
        if reranks or wide:
            decoder.full_effort = WIDE
        ranker = Ranker(decoder, self._reranker if reranks else None, context)
        return Page(decoder, ranker, presenter, cache, self._extras)
