"""Where the reranker's files are, and whether they are whole."""

from dataclasses import replace
from pathlib import Path

from ..settings import Settings

GRAPH, WEIGHTS, VOCABULARY, CHECKSUM = "bert.onnx", "bert.weights", "vocabulary.txt", "checksum"
_BLOCK = 1 << 20


def default_folder() -> Path:
    from platformdirs import user_data_path

    return user_data_path("predictor", appauthor=False) / "reranker"


def if_installed(settings: Settings) -> Settings:
    """Where the settings leave it open, front ends and commands rerank once it is installed."""
    if settings.rerank is not None:
        return settings
    return replace(settings, rerank=default_folder().is_dir())


def checksum(folder: Path) -> str:
    """Damaged weights would load, and rank wrongly without a word."""
    from zlib_ng import zlib_ng

    total = 0
    for name in (GRAPH, WEIGHTS, VOCABULARY):
        with (folder / name).open("rb") as file:
            while block := file.read(_BLOCK):
                total = zlib_ng.crc32(block, total)
    return f"{total:08x}"
