"""Skips a test where the editor that it drives is missing."""

import re
import shutil
import subprocess

import pytest


def needs_neovim():
    version = shutil.which("nvim") and subprocess.check_output(["nvim", "-v"], text=True)
    if not version or [*map(int, re.findall(r"\d+", version)[:2])] < [0, 12]:
        pytest.skip("needs Neovim 0.12 or later on the PATH, such as conda-forge's nvim")


def needs_emacs():
    probe = ["emacs", "--batch", "--eval", "(require 'eglot)"]
    if not shutil.which("emacs") or subprocess.run(probe, capture_output=True).returncode:
        pytest.skip("needs Emacs with Eglot: Emacs 29, or Debian's emacs-nox and elpa-eglot")
