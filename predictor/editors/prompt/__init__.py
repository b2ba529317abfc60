"""Parts for prompt_toolkit programs: a completer, ghost text, and a whole input method."""

from ...files.printable import printable
from ...text.edits import Edit, difference
from .adapters import PredictorAutoSuggest, PredictorCompleter, percent
from .bindings import key_table
from .cells import cells, clipped
from .method import InputMethod
from .session import attach

__all__ = [
    "Edit",
    "InputMethod",
    "PredictorAutoSuggest",
    "PredictorCompleter",
    "attach",
    "cells",
    "clipped",
    "difference",
    "key_table",
    "percent",
    "printable",
]
