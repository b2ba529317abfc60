"""Where the data that comes with the package is."""

from pathlib import Path


def data_folder() -> Path:
    import predictor.data

    return Path(predictor.data.__file__).parent
