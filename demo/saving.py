"""The file that the demo edits. It is saved in the form in which it was found."""

import os
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from predictor import PredictorError
from predictor.files.atomic import permissions_of, replacing
from predictor.files.reading import text_files


@dataclass
class EditedFile:
    path: Path
    text: str = ""  # as last read or saved
    encoding: str = "utf-8"
    newline: str = os.linesep
    _on_disk: bytes | None = None

    @classmethod
    def open(cls, path: Path, encoding: str | None = None) -> "EditedFile":
        if str(path) == "-" or (path.exists() and not path.is_file()):
            raise PredictorError(f"{path} is not a regular file; name a text file, or none")
        if not path.exists():
            if not path.parent.is_dir():
                raise PredictorError(f"there is no folder {path.parent}; make it first")
            return cls(path)
        with text_files([path], encoding) as (file,):
            if file.compressed:
                raise PredictorError(f"{path} is compressed; unpack it to edit it")
            with file.open() as stream:
                text, seen = stream.read(), stream.newlines
        newline = seen if isinstance(seen, str) else os.linesep
        return cls(path, text, file.encoding, newline, path.read_bytes())

    def save(self, text: str) -> str:
        """Gives a sentence on what was done."""
        found = self._read_again()
        if text == self.text and (found is not None or not text):
            return f"Nothing to save in {self.path}."
        if found not in (None, self._on_disk):
            raise PredictorError(f"another program has changed {self.path}, so it was not saved")
        if found is not None and not os.access(self.path, os.W_OK):
            raise PredictorError(f"{self.path} is read-only, so it was not saved")
        data, encoding = self._encoded(text)
        done = f"Saved {self.path}."
        if found is None:
            self._create(self.path, data)
        else:
            # Would more change than was edited? Mixed line ends do, and so does the encoding.
            if self._encoded(self.text) != (found, encoding):
                original = self._create_beside("orig", found)
                ends = self.newline.replace("\r", "CR").replace("\n", "LF")
                done = (
                    f"Saved {self.path} as {encoding.upper()} with {ends} line ends. "
                    f"The original is {original}."
                )
            self._overwrite(data)
        self.text, self.encoding, self._on_disk = text, encoding, data
        return done

    def save_aside(self, text: str) -> str:
        """Keep the text without touching a file that is there."""
        if not self.path.exists() or (text == self.text and self._read_again() == self._on_disk):
            return self.save(text)
        aside = self._create_beside("unsaved", self._encoded(text)[0])
        return f"Left {self.path} as it was. Your text is in {aside}."

    def _read_again(self) -> bytes | None:
        try:
            return self.path.read_bytes() if self.path.exists() else None
        except OSError as error:
            raise PredictorError(f"cannot read {self.path} again: {error.strerror}") from error

    def _encoded(self, text: str) -> tuple[bytes, str]:
        """In the file's encoding if that holds the text exactly, else in UTF-8."""
        text = text.replace("\n", self.newline)
        with suppress(UnicodeError):
            if (data := text.encode(self.encoding)).decode(self.encoding) == text:
                return data, self.encoding
        return text.encode(errors="replace"), "utf-8"

    def _overwrite(self, data: bytes) -> None:
        """In place, which alone keeps the owner, mode and links. A copy guards against a crash."""
        copy = self._create_beside("unsaved", data)
        try:
            with self.path.open("r+b") as file:
                file.write(data)
                file.truncate()
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise PredictorError(
                f"cannot write {self.path}: {error.strerror}; your text is in {copy}"
            ) from error
        copy.unlink()

    def _create_beside(self, suffix: str, data: bytes) -> Path:
        names = (Path(f"{self.path}.{suffix}{number or ''}") for number in count())
        self._create(path := next(name for name in names if not os.path.lexists(name)), data)
        return path

    def _create(self, path: Path, data: bytes) -> None:
        with replacing(path, permissions_of([self.path])) as file:
            file.write(data)
