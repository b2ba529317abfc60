"""A typist's options, and the TOML file that the commands and front ends read them from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import PredictorError
from ..files.atomic import StrPath
from .checks import CHECKS, check_name, schemes

_MAX_LINE = 1_000  # characters; tomllib's memory grows with the square of a dotted key's length


@dataclass(frozen=True)
class Settings:
    fuzzy: Sequence[str] = ()  # pairs of sounds to treat alike, such as "z/zh"
    double_pinyin: str | None = None  # a scheme of data/double-pinyin.toml, such as "xiaohe"
    traditional: bool | str = False  # True for Taiwan's standard forms, or "hk" for Hong Kong's
    page_size: int = 9
    paging_keys: Sequence[str] = ("-", "=")  # to the previous page, and to the next
    switch_keys: Sequence[str] = ("c-t", "c-space")  # between Chinese and English
    punctuation: str = "full"  # or "half"
    emoji: bool = True
    predictions: bool | None = None  # None leaves it to the front end
    rerank: bool | None = None  # None is off, but front ends turn it on once it is installed

    if not TYPE_CHECKING:  # a type checker should see the fields as the arguments

        def __new__(cls, /, *_, **values):
            for name in values:
                if name not in cls.__dataclass_fields__:
                    check_name(name)
            return super().__new__(cls)

    def __post_init__(self) -> None:
        for name, check in CHECKS.items():
            object.__setattr__(self, name, check(name, getattr(self, name)))
        finals = (self.scheme() or {}).get("finals", ())
        for key in self.paging_keys:
            if key in self.switch_keys:
                raise PredictorError(f"{key!r} is in both paging_keys and switch_keys; change one")
            if key == "'" or key in finals:
                raise PredictorError(
                    f"paging_keys cannot have {key!r}, which is part of "
                    f"{self.double_pinyin if key in finals else 'the'} pinyin; choose other keys"
                )

    @property
    def region(self) -> str | None:
        """Whose Traditional characters are wanted, if any."""
        if isinstance(self.traditional, bool):
            return "tw" if self.traditional else None
        return self.traditional

    def scheme(self) -> Mapping[str, Any] | None:
        """The key layout of the chosen double pinyin."""
        return dict(schemes()[self.double_pinyin]) if self.double_pinyin else None

    @staticmethod
    def default_path() -> Path:
        from platformdirs import user_config_path

        return user_config_path("predictor", appauthor=False) / "config.toml"

    @classmethod
    def load(cls, path: StrPath | None = None) -> "Settings":
        """Read a settings file; by default the user's, which need not exist."""
        if path is None:
            return cls.load(default) if (default := cls.default_path()).exists() else cls()
        values = read_values(path)
        try:
            for name in values:
                check_name(name)
            return cls(**values)
        except PredictorError as error:
            raise PredictorError(f"{path}: {error}") from error


def read_values(path: StrPath) -> dict[str, Any]:
    """What a settings file holds, unchecked."""
    import tomllib

    from ..files.reading import read_lines

    lines = [*read_lines(path)]
    for number, line in enumerate(lines, 1):
        if len(line) > _MAX_LINE and not line.lstrip().startswith("#"):
            raise PredictorError(f"{path}, line {number}, is too long for a setting; shorten it")
    try:
        values = tomllib.loads("\n".join(lines))
        repr(values)  # as a message about a value will
    except tomllib.TOMLDecodeError as error:
        raise PredictorError(f"{path} is not valid TOML: {error}; mend that line") from error
    except RecursionError:
        raise PredictorError(f"{path} is nested too deeply; write each as key = value") from None
    return values
