"""A search box in the terminal: `python -m predictor.demo.search_box [queries.tsv]`.

Without a file it uses a few made-up queries. Try `ne`, `pyhton`, `york`, `beijing` or `bjtq`.
"""

import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document

from predictor import Predictor, PredictorError, train
from predictor.files.printable import printable

SAMPLE = {
    "new york times": 90,
    "python tutorial": 80,
    "北京天气": 70,
    "iPhone 15 Pro": 60,
    "new zealand": 30,
    "python list comprehension": 25,
    "北京地铁": 20,
    "café near me": 15,
    "news": 10,
}


@dataclass
class QueryCompleter(Completer):
    box: Predictor

    def get_completions(self, document: Document, _: CompleteEvent) -> Iterator[Completion]:
        typed = document.text_before_cursor
        for found in self.box.phrases(typed, 10):
            query = typed[: len(typed) - found.replaces] + found.text
            yield Completion(found.text, -found.replaces, printable(query))


def main(files: list[str]) -> None:
    sample = [query for query, count in SAMPLE.items() for _ in range(count)]
    with TemporaryDirectory() as folder:
        model = Path(folder) / "queries.trie"
        train([*map(Path, files)] or sample, unit="token", queries=True, output=model)
        session = PromptSession[str]("Search: ", completer=QueryCompleter(Predictor.load(model)))
        print("Tab picks a query, Enter accepts it and Ctrl-D leaves.")
        with suppress(EOFError, KeyboardInterrupt):
            while True:
                print("You searched for:", printable(session.prompt()))


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except PredictorError as error:
        sys.exit(str(error))
