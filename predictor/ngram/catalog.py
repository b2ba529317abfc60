"""Finds the files behind a model's name: "zh", "en", a model file, or a folder of them."""

import os
from dataclasses import dataclass
from pathlib import Path

from ..errors import ModelFileError
from ..files.atomic import StrPath
from ..files.shipped import data_folder
from .container import Container

SHIPPED = ("zh", "en")
WEIGHTS = "weights.tsv"


@dataclass(frozen=True)
class ModelSet:
    """At most one model of characters, one of words, and the lexicon that reads those words."""

    characters: Path | None = None
    words: Path | None = None
    lexicon: Path | None = None
    weights: Path | None = None  # of the decoder's features

    @property
    def main(self) -> Path:
        """The model that stands for the set where only one can."""
        main = self.characters or self.words
        assert main is not None
        return main

    @property
    def files(self) -> list[Path]:
        """The models, without the lexicon."""
        return [path for path in (self.characters, self.words) if path]


def locate(source: StrPath) -> ModelSet:
    """A `str` that names a shipped set means that set; write "./zh" for a folder of that name."""
    if isinstance(source, str) and source in SHIPPED:
        source = data_folder() / source
    path = Path(os.path.expanduser(source))  # noqa: PTH111 (Path's raises for an unknown user)
    if not os.path.lexists(path):
        raise ModelFileError(
            f"there is no model at {source}; name {' or '.join(SHIPPED)}, a model file, "
            "or a folder of them"
        )
    if not path.is_dir():
        return ModelSet(**{_role(path): path})
    found: dict[str, Path] = {}
    for file in sorted([*path.glob("[!.]*.trie"), *path.glob("[!.]*.lexicon")]):
        role = "lexicon" if file.suffix == ".lexicon" else _role(file)
        if found.setdefault(role, file) != file:
            raise ModelFileError(
                f"{found[role]} and {file} both hold {role}; name one of them, "
                "or combine them with `predictor mix`"
            )
    if not found.keys() - {"lexicon"}:
        raise ModelFileError(f"{source} holds no .trie file; make one with `predictor train`")
    return ModelSet(**found, weights=path / WEIGHTS if (path / WEIGHTS).exists() else None)


def _role(path: Path) -> str:
    return "characters" if Container.open(path).header.get("unit") in ("char", "byte") else "words"
