"""A `Predictor` behind prompt_toolkit's own two interfaces for suggestions."""

from collections.abc import Iterator
from dataclasses import dataclass

from prompt_toolkit import auto_suggest
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document as BufferDocument

from ...files.printable import printable
from ...input.predictions import ghost_at, predict
from ...predictor import Predictor
from ...user.document import Document


@dataclass
class PredictorCompleter(Completer):
    """Words, or next characters, in prompt_toolkit's completion menu."""

    predictor: Predictor
    k: int = 5
    document: Document | None = None

    def get_completions(self, document: BufferDocument, _: CompleteEvent) -> Iterator[Completion]:
        for found in predict(self.predictor, document.text_before_cursor, self.k, self.document):
            yield Completion(
                found.text, -found.replaces, printable(found.text), percent(found.prob)
            )


@dataclass
class PredictorAutoSuggest(auto_suggest.AutoSuggest):
    """Ghost text at the end of a line, when a continuation is likely."""

    predictor: Predictor
    document: Document | None = None

    def get_suggestion(
        self, buffer: Buffer, document: BufferDocument
    ) -> auto_suggest.Suggestion | None:
        before, after = document.text_before_cursor, document.current_char
        ghost = ghost_at(self.predictor, before, after, self.document)
        return auto_suggest.Suggestion(ghost.text[ghost.replaces :]) if ghost else None


def percent(prob: float) -> str:
    """A probability in at most five cells."""
    if 0 < prob < 0.001:
        return "<0.1%"
    return f"{prob:.1%}" if 0 < prob < 0.0095 else f"{prob:.0%}"
