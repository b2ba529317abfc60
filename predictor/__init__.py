"""An input-method autocomplete engine: pinyin, words and phrases from n-gram tries."""

import typing
from importlib import import_module

from .errors import ModelFileError as ModelFileError
from .errors import PredictorError as PredictorError
from .errors import TextFileError as TextFileError
from .ngram.model import Factor as Factor
from .ngram.model import Model as Model
from .ngram.vocabulary import BOS as BOS
from .ngram.vocabulary import EOS as EOS
from .ngram.vocabulary import UNK as UNK
from .pinyin.composition import Composition as Composition
from .predictor import Predictor as Predictor
from .settings import Settings as Settings
from .suggestion import Suggestion as Suggestion
from .user.document import Document as Document

if typing.TYPE_CHECKING:
    from .input.context import InputContext as InputContext
    from .input.context import Update as Update
    from .training.arpa.reader import import_arpa as import_arpa
    from .training.arpa.writer import export_arpa as export_arpa
    from .training.grams import key_grams as key_grams
    from .training.shaping.mixing import fit_weights as fit_weights
    from .training.shaping.mixing import mix as mix
    from .training.shaping.pruning import prune as prune
    from .training.trainer import train as train
    from .user.listing import Entry as Entry
    from .user.store.tables import default_user_store as default_user_store
    from .user.transfer.importing import ImportReport as ImportReport

# These import NumPy or SQLite, or compile patterns, which a first suggestion should not wait for.
_ON_FIRST_USE = {
    "Entry": ".user.listing",
    "ImportReport": ".user.transfer.importing",
    "InputContext": ".input.context",
    "Update": ".input.context",
    "default_user_store": ".user.store.tables",
    "export_arpa": ".training.arpa.writer",
    "fit_weights": ".training.shaping.mixing",
    "import_arpa": ".training.arpa.reader",
    "key_grams": ".training.grams",
    "mix": ".training.shaping.mixing",
    "prune": ".training.shaping.pruning",
    "train": ".training.trainer",
}

if not typing.TYPE_CHECKING:
    # What is imported at once is a class or a marker, and so starts with a capital.
    __all__ = [*(name for name in dir() if name[0].isupper()), *_ON_FIRST_USE]

    def __getattr__(name: str) -> object:
        if name not in _ON_FIRST_USE:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_ON_FIRST_USE[name], __name__), name)
