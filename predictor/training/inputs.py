"""Which files training reads, and as what: text, a counted list, Markdown or records."""

import os
import warnings
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from ..errors import PredictorError, TextFileError
from ..files.reading import Finder
from ..files.textfile import TextFile
from ..text import units
from .counted import heading_of, is_counted
from .formats import BY_SUFFIX

Source = str | os.PathLike[str]  # a sentence, or a file or folder of them
_COMPRESSION_RATIO = 3  # about what gzip and xz reach on prose
_COMPRESSED_SUFFIXES = (".gz", ".bz2", ".xz", ".zst")
_SENTENCES = "the sentences"
_HEADING_SHOWN = 80  # characters


@dataclass(frozen=True)
class Input:
    """A file and how to read it, or the lines of one that lie between two byte offsets."""

    file: TextFile
    format: str = "text"  # or "counted", or one of formats.BY_SUFFIX
    field: str = ""
    start: int = 0
    stop: int | None = None

    @property
    def size(self) -> int:
        return (self.file.path.stat().st_size if self.stop is None else self.stop) - self.start

    @property
    def likely_text_size(self) -> int:
        return self.size * (_COMPRESSION_RATIO if self.file.compressed else 1)

    def pieces(self, size: int) -> list["Input"]:
        """Runs of whole lines, about `size` bytes each. Only plain UTF-8 text can be read so."""
        plain = self.format == "text" and not self.file.compressed
        if (total := self.size) <= size or not (plain and self.file.encoding.startswith("utf-8")):
            return [self]
        cuts = [0]
        with self.file.path.open("rb") as file:
            for target in range(size, total, size):
                file.seek(target)
                if file.readline(size - 1).endswith(b"\n"):
                    cuts.append(file.tell())
        return [
            replace(self, start=start, stop=stop)
            for start, stop in zip(cuts, [*cuts[1:], total], strict=True)
        ]


@dataclass(frozen=True)
class FileReport:
    """What became of the files, by name."""

    read: list[str]
    counted: list[str]  # those of `read` that were counted lists
    skipped: dict[str, str]  # with the reason

    @classmethod
    def of(cls, inputs: list[Input], finder: Finder) -> "FileReport":
        read = [each for each in inputs if each.file.name not in finder.skipped]
        read = [each for each in read if each.file.name != _SENTENCES]
        counted = [each.file.name for each in read if each.format == "counted"]
        return cls([each.file.name for each in read], counted, finder.skipped)


def gather(
    sources: Source | Iterable[Source],
    finder: Finder,
    spill: Path,
    unit: str,
    counted: bool | None,
    field: str | None,
) -> list[Input]:
    if counted and field:
        raise PredictorError("a counted list has no fields; give --counted or --field, not both")
    inputs = []
    for file in _files(sources, finder, spill / "sentences"):
        try:
            format = _format(file, unit, counted, field)
            # Nothing tells a heading from a row whose count is a word, such as n/a.
            if format == "counted" and (heading := heading_of(file)):
                warnings.warn(
                    f"{file.name}: skipped the first line as a heading, since it has no count: "
                    f"{heading[:_HEADING_SHOWN]!r}",
                    stacklevel=2,
                )
            inputs.append(Input(replace(file, path=file.path.resolve()), format, field or ""))
        except TextFileError as error:
            if not file.in_folder:
                raise
            finder.skip(file.name, error)
    return inputs


def _files(sources: Source | Iterable[Source], finder: Finder, sentences: Path) -> list[TextFile]:
    files: list[TextFile] = []
    each: Iterable[object] = [sources]
    if isinstance(sources, Iterable) and not isinstance(sources, str | bytes):
        each = sources
    # The first line is blank, so that no sentence can look like a compressed file's magic number.
    with sentences.open("w", encoding="utf-8") as file:
        for source in each:
            if isinstance(source, os.PathLike):
                files += finder.find(source)
            elif not isinstance(source, str):
                raise PredictorError(
                    f"cannot train on a {type(source).__name__}; give sentences as str, "
                    "and files or folders as pathlib.Path"
                )
            else:
                try:
                    file.write("\n" + units.one_line(source))
                except UnicodeEncodeError as error:
                    raise PredictorError(
                        "a sentence holds a lone surrogate; decode its source strictly"
                    ) from error
    if sentences.stat().st_size:
        files.append(TextFile(sentences, _SENTENCES))
    return files


def _format(file: TextFile, unit: str, counted: bool | None, field: str | None) -> str:
    name = Path(file.name.lower())
    name = name.with_suffix("") if name.suffix in _COMPRESSED_SUFFIXES else name
    format = BY_SUFFIX.get(name.suffix, "text")
    if counted:
        return "counted"
    if field and format == "text" and not file.in_folder and file.name != _SENTENCES:
        warnings.warn(
            f"{file.name} is read as plain text; --field is for files named .json, .jsonl, "
            ".csv or .tsv",
            stacklevel=2,
        )
    if format == "text" or (field and format != "markdown"):
        return format
    if format == "tsv":
        if counted is None and not file.in_folder:
            if is_counted(file):
                return "counted"
            warnings.warn(
                f"{file.name} is read as plain text, since it is not two columns of text and whole "
                "counts; --field NAME picks one column, and --counted names the line at fault",
                stacklevel=2,
            )
        return "text"
    if unit in ("token", "byte") and not file.in_folder:
        return "text"
    if format != "markdown":
        raise TextFileError(
            f"{file.name}: it holds records, not prose; name the text's field with --field NAME"
        )
    return format
