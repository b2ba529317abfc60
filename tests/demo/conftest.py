from contextlib import ExitStack
from pathlib import Path

import pytest
from keyboard_driver import keyboard
from predictor.demo.app import Demo
from tmux import own_folders

from predictor import Predictor


@pytest.fixture(autouse=True)
def _own_folders(tmp_path, monkeypatch):
    for name, folder in own_folders(tmp_path).items():
        monkeypatch.setenv(name, folder)


@pytest.fixture
def demo():
    """Starts the demo on a pipe, and gives its keyboard."""
    with ExitStack() as stack:

        def start(*models, text="", columns=80, rows=24, **options):
            board = stack.enter_context(keyboard(columns, rows))
            loaded = {Path(m).name: Predictor.load(m, **options) for m in models or ("zh", "en")}
            board.demo = Demo(loaded, text, save=lambda text: "Saved.")
            stack.callback(board.demo.close)
            board.start(board.demo.app)
            return board

        yield start
