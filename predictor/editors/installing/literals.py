"""Where this installation is, in string literals that both Lua and Emacs Lisp read."""

import json
import sys
from importlib.resources import files
from importlib.util import find_spec

from ...errors import missing_extra


def quoted(text: object) -> str:
    return json.dumps(str(text), ensure_ascii=False)


def server_command() -> list[str]:
    """It needs no PATH. With -P, a `predictor.py` in the editor's folder is not run instead."""
    if not find_spec("pygls"):
        raise missing_extra("an editor", "lsp")
    return [*map(quoted, [sys.executable, "-P", "-m", "predictor", "lsp"])]


def set_up(name: str) -> str:
    """It is loaded from the package, so that an upgrade changes it along with the server."""
    return quoted(files("predictor.demo") / name)
