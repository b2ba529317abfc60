"""A typist's options, and the TOML file that the demo and the language server read them from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from .errors import PredictorError
from .files.atomic import StrPath
from .files.shipped import data_folder

FUZZY_PAIRS = ("z/zh", "c/ch", "s/sh", "n/l", "f/h", "an/ang", "en/eng", "in/ing")


@dataclass(frozen=True)
class Settings:
    fuzzy: Sequence[str] = ()  # pairs of sounds to treat alike, such as "z/zh"
    double_pinyin: str | None = None  # "xiaohe", "ziranma" or "microsoft"
    traditional: bool | str = False  # True for Taiwan's standard forms, or "hk" for Hong Kong's

    def __post_init__(self) -> None:
        known = (*FUZZY_PAIRS, *("/".join(pair.split("/")[::-1]) for pair in FUZZY_PAIRS))
        if not isinstance(self.fuzzy, list | tuple):
            raise PredictorError('fuzzy must be a list, such as ["z/zh", "n/l"]')
        for pair in self.fuzzy:
            if pair not in known:
                raise PredictorError(
                    f"unknown fuzzy pair {pair!r}; choose from {', '.join(FUZZY_PAIRS)}"
                )
        if not isinstance(self.traditional, bool) and self.region not in ("tw", "hk"):
            raise PredictorError('traditional must be true or false, or "hk" for Hong Kong')
        object.__setattr__(self, "fuzzy", tuple(self.fuzzy))
        self.scheme()

    @property
    def region(self) -> str | None:
        """Whose Traditional characters are wanted, if any."""
        if isinstance(self.traditional, bool):
            return "tw" if self.traditional else None
        return str(self.traditional).lower()

    def scheme(self) -> Mapping[str, Any] | None:
        """The key layout of the chosen double pinyin."""
        if self.double_pinyin is None:
            return None
        import tomllib

        schemes = tomllib.loads((data_folder() / "double-pinyin.toml").read_text("utf-8"))
        if (name := str(self.double_pinyin).lower()) not in schemes:
            raise PredictorError(
                f"unknown double_pinyin {self.double_pinyin!r}; choose from {', '.join(schemes)}"
            )
        return dict(schemes[name])

    @staticmethod
    def default_path() -> Path:
        from platformdirs import user_config_path

        return user_config_path("predictor", appauthor=False) / "config.toml"

    @classmethod
    def load(cls, path: StrPath | None = None) -> "Settings":
        """Read a settings file; by default the user's, which need not exist."""
        if path is None:
            return cls.load(default) if (default := cls.default_path()).exists() else cls()
        import tomllib

        from .files.reading import read_lines

        text = "\n".join(read_lines(path))
        try:
            values = tomllib.loads(text)
            names = [field.name for field in fields(cls)]
            if unknown := sorted(values.keys() - names):
                raise PredictorError(f"unknown key {unknown[0]!r}; the keys are {', '.join(names)}")
            return cls(**values)
        except tomllib.TOMLDecodeError as error:
            raise PredictorError(f"{path} is not valid TOML: {error}; mend that line") from error
        except PredictorError as error:
            raise PredictorError(f"{path}: {error}") from error
