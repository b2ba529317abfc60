"""A package that Emacs activates at the start. The user's init file is untouched."""

import os
from pathlib import Path

from . import stamped
from .literals import quoted, server_command, set_up

_FILES = ("predictor-pkg.el", "predictor-autoloads.el")
_HEADER = ";; -*- lexical-binding: t; coding: utf-8 -*-\n"
_DESCRIPTION = '(define-package "predictor" "0" "Type pinyin and complete words")\n'
_AUTOLOADS = """\
(defvar predictor-command '({command}))
(autoload 'predictor-mode {set_up} "Type pinyin and complete words." t)
"""


def install() -> str:
    autoloads = _AUTOLOADS.format(set_up=set_up("emacs.el"), command=" ".join(server_command()))
    first, second = _paths(_folders()[0])
    stamped.write({first: _HEADER + _DESCRIPTION, second: _HEADER + autoloads}, ";;")
    return (
        f"Wrote {first.parent}.\n"
        "Start Emacs, open a file and run M-x predictor-mode. Before Emacs 29, install Eglot.\n"
        f"If you have turned package.el off, add to your init file: (load {quoted(second)} t t)"
    )


def uninstall() -> str:
    return stamped.remove([path for folder in _folders() for path in _paths(folder)])


def _folders() -> list[Path]:
    """Both that Emacs may use, with its choice first. A new ~/.emacs.d would hide the other."""
    home = Path.home()
    old = home / ".emacs.d"
    new = Path(os.environ.get("XDG_CONFIG_HOME") or home / ".config") / "emacs"
    is_new = new.exists() and not (old.exists() or (home / ".emacs").exists())
    return [new, old] if is_new else [old, new]


def _paths(folder: Path) -> list[Path]:
    return [folder / "elpa/predictor-0" / name for name in _FILES]
