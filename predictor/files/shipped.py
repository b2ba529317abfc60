"""Where the data that comes with the package is."""

from importlib import import_module
from pathlib import Path


def data_folder() -> Path:
    return Path(import_module("predictor.data").__path__[0])
