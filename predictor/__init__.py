"""An input-method autocomplete engine: pinyin, words and phrases from n-gram tries."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import ModelFileError, PredictorError, TextFileError
from .input.context import InputContext, Update
from .ngram.model import Factor, Model
from .ngram.vocabulary import BOS, EOS, UNK
from .pinyin.composition import Composition
from .predictor import Predictor
from .settings import Settings
from .suggestion import Suggestion
from .user.document import Document

if TYPE_CHECKING:
    from .training.arpa.reader import import_arpa
    from .training.arpa.writer import export_arpa
    from .training.grams import key_grams
    from .training.shaping.mixing import fit_weights, mix
    from .training.shaping.pruning import prune
    from .training.trainer import train
    from .user.listing import Entry
    from .user.store.tables import default_user_store
    from .user.transfer.importing import ImportReport

# These import NumPy or SQLite, which a first suggestion should not have to wait for.
_ON_FIRST_USE = {
    "Entry": ".user.listing",
    "ImportReport": ".user.transfer.importing",
    "default_user_store": ".user.store.tables",
    "export_arpa": ".training.arpa.writer",
    "fit_weights": ".training.shaping.mixing",
    "import_arpa": ".training.arpa.reader",
    "key_grams": ".training.grams",
    "mix": ".training.shaping.mixing",
    "prune": ".training.shaping.pruning",
    "train": ".training.trainer",
}

__all__ = [
    "BOS",
    "EOS",
    "UNK",
    "Composition",
    "Document",
    "Entry",
    "Factor",
    "ImportReport",
    "InputContext",
    "Model",
    "ModelFileError",
    "Predictor",
    "PredictorError",
    "Settings",
    "Suggestion",
    "TextFileError",
    "Update",
    "default_user_store",
    "export_arpa",
    "fit_weights",
    "import_arpa",
    "key_grams",
    "mix",
    "prune",
    "train",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _ON_FIRST_USE:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_ON_FIRST_USE[name], __name__), name)
