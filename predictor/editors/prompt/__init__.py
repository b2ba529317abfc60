"""Parts for prompt_toolkit programs: a completer, ghost text, and a whole input method."""

from ...files.printable import printable
from .adapters import PredictorAutoSuggest, PredictorCompleter, percent
from .cells import cells, clipped
from .method import InputMethod
from .session import attach

__all__ = [
    "InputMethod",
    "PredictorAutoSuggest",
    "PredictorCompleter",
    "attach",
    "cells",
    "clipped",
    "percent",
    "printable",
]
