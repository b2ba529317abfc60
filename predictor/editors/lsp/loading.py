"""Loads what the server types with, going on without whatever is missing or broken."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ...errors import PredictorError
from ...ngram.catalog import SHIPPED, locate
from ...ngram.ensemble import Extra
from ...ngram.model import Model
from ...predictor import Predictor
from ...settings import Settings
from ...user.store.tables import default_user_store
from .offers import Typist


@dataclass(frozen=True)
class Options:
    model: str | None = None  # both shipped models, if none is named
    extra: Sequence[Extra] = ()
    learn: bool = True


def load_typist(options: Options, complain: Callable[[str], None]) -> Typist:
    try:
        settings = Settings.load()
    except PredictorError as error:
        complain(f"{error}. The default settings are in use")
        settings = Settings()
    extras = {options.model: [*options.extra]} if options.model else _share_out(options, complain)
    store = default_user_store() if options.learn else None
    by_pinyin: dict[bool, Predictor] = {}
    for model, extra in extras.items():
        try:
            predictor = Predictor.load(model, extra, store, settings)
            if predictor.types_pinyin:
                predictor.compose()  # opens the lexicon now, and not at the first key
            by_pinyin[predictor.types_pinyin] = predictor
        except PredictorError as error:
            complain(str(error))
    return Typist(by_pinyin.get(True), by_pinyin.get(False))


def _share_out(options: Options, complain: Callable[[str], None]) -> dict[str, list[Extra]]:
    """Character models join the Chinese one, and all others the English."""
    extras: dict[str, list[Extra]] = {model: [] for model in SHIPPED}
    for extra in options.extra:
        try:
            unit = Model.load(locate(extra[0] if isinstance(extra, tuple) else extra).main).unit
            extras["zh" if unit == "char" else "en"].append(extra)
        except PredictorError as error:
            complain(str(error))
    return extras
