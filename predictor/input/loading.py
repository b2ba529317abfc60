"""Loads a front end's predictors: one model, or both shipped ones with the user's extras."""

from collections.abc import Callable, Sequence

from ..errors import PredictorError
from ..ngram.catalog import SHIPPED
from ..ngram.ensemble import Extra, language_of
from ..predictor import Predictor
from ..rerank.folder import if_installed
from ..settings import Settings


def load_predictors(
    model: str | None,
    extras: Sequence[Extra],
    learn: bool,
    complain: Callable[[PredictorError], None],
) -> list[Predictor]:
    """If `complain` returns, loading goes on without what was missing or broken."""
    store, settings, predictors = None, Settings(), []
    if learn:
        from ..user.store.tables import default_user_store  # SQLite takes a while to import

        store = default_user_store()
    try:
        settings = Settings.load()
    except PredictorError as error:
        complain(error)
    settings = if_installed(settings)
    by_model: dict[str, list[Extra]] = {name: [] for name in ([model] if model else SHIPPED)}
    for extra in extras:
        try:
            by_model[model or language_of(extra)].append(extra)
        except PredictorError as error:
            complain(error)
    for name, own in by_model.items():
        try:
            predictors.append(Predictor.load(name, own, store, settings))
        except PredictorError as error:
            complain(error)
    for predictor in predictors:
        if predictor.reranker:
            predictor.reranker.load_in_background()
    return predictors
