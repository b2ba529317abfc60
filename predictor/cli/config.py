"""`predictor config`: shows the settings, or changes one."""

import re
import warnings
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from ..errors import PredictorError
from ..files.atomic import replacing
from ..settings import Settings, read_values
from ..settings.checks import CHECKS, check_name, choice
from .common import config_option, json_option, show, show_json, show_table

_PURPOSES = {
    "fuzzy": "sounds to treat alike, such as z/zh,n/l",
    "double_pinyin": "a two-key layout, such as xiaohe",
    "traditional": "true for Taiwan's forms, hk for Hong Kong's",
    "page_size": "candidates on a page, 1 to 9",
    "paging_keys": "to the previous page, and to the next",
    "switch_keys": "between Chinese and English",
    "punctuation": "full or half width, in Chinese",
    "emoji": "emoji among the candidates",
    "predictions": "next words; auto leaves it to the front end",
    "rerank": "the neural reranker; auto uses it once it is installed",
}
_TRUTHS = {
    **dict.fromkeys(("true", "on", "yes", "1"), True),
    **dict.fromkeys(("false", "off", "no", "0"), False),
}
_AUTOMATIC = ("predictions", "rerank")
_NOTHING = ("", "none", "off", "false", "no")


# A value such as "- =" is not an option.
@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("key", required=False)
@click.argument("value", nargs=-1)
@config_option
@json_option
def config(key: str | None, value: tuple[str, ...], config: Path | None, as_json: bool) -> None:
    """Show the settings and their file, or KEY's value; or change it to VALUE.

    The value `default` takes a key out of the file.

    \b
    predictor config double_pinyin xiaohe
    predictor config fuzzy z/zh,n/l
    predictor config paging_keys ", ."
    predictor config fuzzy default
    """
    path = config or Settings.default_path()
    if path.exists() and not path.is_file():
        raise PredictorError(f"{path} is not a regular file; name a settings file")
    written = read_values(path) if path.exists() else {}
    text = " ".join(value).strip()
    if key in written and text.lower() == "default":  # also a key that is no setting
        del written[key]
        _write(path, key, None)
    elif key is not None:
        check_name(key := key.lower().replace("-", "_"))
        if value:
            new = None if text.lower() == "default" else CHECKS[key](key, _parse(key, text))
            _check_beside(written, key, new)
            _write(path, key, new)
            written = read_values(path) if path.exists() else {}
    values = asdict(Settings()) | written
    if key is None and as_json:
        show_json({"path": path, "settings": values})
    elif key is None:
        show_table([(name, _typed(name, values[name]), _PURPOSES[name]) for name in CHECKS])
        show(f"File: {path}{'' if path.exists() else ' (not yet written)'}")
    elif as_json:
        show_json(values.get(key))
    elif not value:
        show(_typed(key, values[key]))
    try:
        if written:
            Settings.load(path)
    except PredictorError as error:
        if not value:
            raise
        warnings.warn(f"the change is saved, but a fault remains in {error}", stacklevel=1)


def _parse(key: str, text: str) -> object:
    """A value as people type it in a shell. What makes no sense is left for the check to name."""
    word = text.lower()
    if key in ("fuzzy", "switch_keys", "paging_keys"):
        return [] if word in _NOTHING else _items(key, text)
    if key == "page_size":
        return int(word) if re.fullmatch(r"\d{1,9}", word) else text
    if key == "double_pinyin":
        return None if word in _NOTHING else text
    if key == "punctuation":
        return text
    words: dict[str, object] = {**_TRUTHS}
    if key in _AUTOMATIC:
        words["auto"] = None
    elif key == "traditional":
        words |= {"hk": "hk", "tw": True}
    return words[choice(key, text, words)]


def _items(key: str, text: str) -> list[Any]:
    import tomllib

    if text.startswith("[") and len(text) > len("[ ]"):
        with suppress(tomllib.TOMLDecodeError):
            return [*tomllib.loads(f"items = {text}")["items"]]
    if key == "paging_keys":  # a comma may be one of the keys
        if len(keys := text.split()) == 2:
            return [keys[0].removesuffix(",") or ",", keys[1]]
        if len(text) == 2:
            return [*text]
    elif text == "[]":
        return []
    return re.findall(r"[^\s,，、]+", text)


def _typed(key: str, value: object) -> str:
    """A value as this command would take it back."""
    if isinstance(value, list | tuple):
        return ("," if key == "fuzzy" else " ").join(map(str, value)) or "none"
    if value is None:
        return "auto" if key in _AUTOMATIC else "none"
    return str(value).lower() if isinstance(value, bool) else str(value)


def _check_beside(written: dict[str, Any], key: str, new: Any) -> None:
    """Refuses a new clash. Faults that the file already has must not stop it being mended."""
    sound: dict[str, Any] = {}
    for name in written.keys() & CHECKS.keys():
        with suppress(PredictorError):
            sound[name] = CHECKS[name](name, written[name])
    try:
        Settings(**sound)
    except PredictorError:
        return
    if new is not None:
        Settings(**sound | {key: new})


def _write(path: Path, key: str, value: Any) -> None:
    """None takes the key out. Comments, other lines and line ends stay; the encoding is UTF-8."""
    import tomlkit
    from tomlkit.items import Item

    from ..files.reading import read_lines

    old = path.read_bytes() if path.exists() else b""
    document = tomlkit.parse("".join([f"{line}\n" for line in read_lines(path)]) if old else "")
    if value is not None:
        document[key] = value
    elif key not in document:
        return
    elif isinstance(item := document.item(key), Item) and item.trivia.comment:
        # The user's comment outlives the value.
        place = [name and name.key for name, _ in document.body].index(key)
        document.body[place] = None, tomlkit.ws(f"{item.trivia.comment}\n")
    else:
        del document[key]
    path.resolve().parent.mkdir(parents=True, exist_ok=True)
    end = "\r\n" if b"\r\n" in old.replace(b"\0", b"") else "\n"  # UTF-16 has zeros between
    with replacing(path) as file:
        file.write(document.as_string().replace("\n", end).encode())
