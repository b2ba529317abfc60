"""Parts for prompt_toolkit programs: a completer, ghost text, and a whole input method."""

from .adapters import PredictorAutoSuggest, PredictorCompleter
from .method import InputMethod
from .session import attach

__all__ = ["InputMethod", "PredictorAutoSuggest", "PredictorCompleter", "attach"]
