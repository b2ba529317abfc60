"""Reads other input methods' dictionaries, and plain lists of words: headers, then entries."""

import re
import warnings
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

from ...errors import BinaryFileError, PredictorError
from ...files.atomic import StrPath
from ...files.reading import read_lines
from .columns import Row, read_row

_RIME_COLUMNS = ("text", "code", "weight")
_BLOCK_LINES = 10_000
_TITLE_LINES = 10  # that someone may have put above a header
_YAML_START = re.compile(r"---\s*(#|$)|[a-z_]+:( |$)")
# Fcitx5's custom phrase is keys,position=text. Its quoted form has backslash escapes.
_PHRASE = re.compile(r"([a-zA-Z]+),(-?\d{1,9})=(.*)", re.DOTALL)
_QUOTED = re.compile(r'"((?:[^\\]|\\[\\"n])*)"', re.DOTALL)


@dataclass(frozen=True)
class Header:
    length: int = 0  # in lines, if it is more than comments
    columns: Sequence[str] = ()  # if there are none, each line's cells are told by what they hold
    has_shortcuts: bool = False  # the user chose each entry's keys
    has_uses: bool = False  # the weights count this user's own uses

    @property
    def lists_words(self) -> bool:
        """Whether a line that looks like a word, its reading and a weight is no more than that."""
        is_usual = tuple(self.columns) in ((), _RIME_COLUMNS)
        return is_usual and not (self.has_shortcuts or self.has_uses)

    def row(self, entry: str) -> Row:
        if phrase := _PHRASE.fullmatch(entry):
            return _phrase_row(phrase[1], int(phrase[2]), phrase[3])
        return read_row(entry, self.columns, verbatim=self.has_shortcuts)


class Lines:
    """Lines to go through more than once. As a list, they would take four times the memory."""

    def __init__(self, lines: Iterator[str]) -> None:
        blocks = iter(lambda: [*islice(lines, _BLOCK_LINES)], [])
        self._blocks = ["\n".join(block).encode(errors="surrogatepass") for block in blocks]

    def __iter__(self) -> Iterator[str]:
        blocks = (block.decode(errors="surrogatepass").split("\n") for block in self._blocks)
        return chain.from_iterable(blocks)


def dictionary_lines(path: StrPath, encoding: str | None) -> Lines:
    file = Path(path)
    if file.is_dir():
        raise PredictorError(f"{path} is a folder; import its dictionaries one by one")
    if file.suffix.lower() == ".scel":
        raise BinaryFileError(
            f"{path} is a Sogou cell dictionary, which is binary; convert it to text with "
            "Fcitx5's scel2org5 or with imewlconverter, and import that"
        )
    if file.suffix.lower() != ".zip":
        return Lines(read_lines(path, encoding))
    with TemporaryDirectory(prefix="predictor-") as scratch:
        try:
            with zipfile.ZipFile(file) as archive:
                inside = archive.extract("dictionary.txt", scratch)
        except (OSError, EOFError, KeyError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
            raise PredictorError(
                f"cannot read {path} as Gboard's export; unpack it, and import the text file inside"
            ) from error
        return Lines(read_lines(inside, encoding))


def entries(lines: Lines, start: int = 0) -> Iterator[tuple[int, str]]:
    """Each entry, with its line's number. A custom phrase with no text takes the lines below."""
    comments, first = True, 0
    gathered: list[str] = []  # the lines of such a phrase
    for number, line in enumerate(islice(lines, start, None), start + 1):
        if gathered:
            if not _PHRASE.match(line):
                gathered.append(line)
                continue
            yield first, "\n".join(gathered)
            gathered = []
        if "=" in line and (phrase := _PHRASE.fullmatch(line)) and not phrase[3].strip():
            first, gathered = number, [line]
        elif comments and line[:1] in '#";' and _is_comment(line):
            comments = line.rstrip() != "# no comment"  # Rime's way to allow a text like #1
        elif line.strip(" \t,;\u3000"):
            yield number, line if "\t" in line else line.strip()
    if gathered:
        yield first, "\n".join(gathered)


def read_header(lines: Lines, file_name: str) -> Header:
    number, first = next(entries(lines), (1, ""))
    if _YAML_START.match(first):
        return _yaml_header(lines)
    comments = "\n".join(filter(_is_comment, islice(lines, number + _TITLE_LINES)))
    if "# Gboard Dictionary" in comments:
        return Header(columns=("code", "text"), has_shortcuts=True)
    if "# Rime user dictionary" in comments:
        return Header(columns=_RIME_COLUMNS, has_uses=True)
    if re.search(r"# Rime table|db_type\s+tabledb", comments) or "custom_phrase" in file_name:
        return Header(columns=_RIME_COLUMNS, has_shortcuts=True)
    return Header()


def _is_comment(line: str) -> bool:
    return line.startswith(("#", '"#')) or (line.startswith(";") and "\t" not in line.rstrip())


def _yaml_header(lines: Lines) -> Header:
    end = next((at for at, line in enumerate(lines) if line.rstrip() == "..."), None)
    if end is None:
        raise PredictorError("this Rime dictionary's header has no end; put a line of ... after it")
    try:
        # Rime allows tabs as spacing. BaseLoader builds only strings, lists and dictionaries,
        # so a version such as 2024-13-01 is not refused as a date.
        settings = yaml.load("\n".join(islice(lines, end)).replace("\t", " "), yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        place = f", line {mark.line + 1}," if (mark := getattr(error, "problem_mark", None)) else ""
        raise PredictorError(f"this Rime dictionary's header{place} is not YAML; mend it") from None

    def listed(key: str) -> list[str]:
        value = settings.get(key) if isinstance(settings, dict) else None
        return [*map(str, value)] if isinstance(value, list) else []

    if tables := listed("import_tables"):
        warnings.warn(f"import the tables it names one by one: {', '.join(tables)}", stacklevel=2)
    return Header(end + 1, listed("columns") or _RIME_COLUMNS)


def _phrase_row(keys: str, position: int, text: str) -> Row:
    if position <= 0:
        raise PredictorError("this custom phrase is switched off")
    if quoted := _QUOTED.fullmatch(text):
        text = re.sub(r"\\(.)", lambda escape: escape[1].replace("n", "\n"), quoted[1])
    if text.lstrip().startswith("#") and "$" in text:
        raise PredictorError("this custom phrase is computed, and only fixed text can be imported")
    return Row(text, keys, position=position)
