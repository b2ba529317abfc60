"""Loads the reranker's model when it is first needed, or in the background."""

import os
import threading
import warnings
from typing import TYPE_CHECKING

from ..errors import missing_extra
from .folder import CHECKSUM, checksum, default_folder

if TYPE_CHECKING:
    from .bert import Bert

_DELAY_SECONDS = 0.3  # so that the first screen does not wait for NumPy to be imported
_lock = threading.Lock()  # held while loading. A fork waits, or its child would get half a model

if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release
    )


class LazyModel:
    """A `MaskedModel`. If its files are missing or damaged it warns once, and knows no text."""

    def __init__(self) -> None:
        self._bert: Bert | None = None
        self._is_tried = False
        self._loader: threading.Timer | None = None

    @property
    def serves(self) -> bool:
        """False while it is loading in the background, and once loading has failed."""
        is_loading = self._loader and self._loader.is_alive()  # never in a forked child
        return not (is_loading or self._is_tried) or self._bert is not None

    def load_in_background(self) -> None:
        self._loader = threading.Timer(_DELAY_SECONDS, self.load)
        self._loader.start()

    def close(self) -> None:
        if self._loader:
            self._loader.cancel()

    def knows(self, text: str) -> bool:
        return (bert := self.load()) is not None and bert.knows(text)

    def fill(self, before: str, options: tuple[str, ...], after: str) -> tuple[float, ...]:
        assert self._bert
        return self._bert.fill(before, options, after)

    def load(self) -> "Bert | None":
        if not self._is_tried:
            with _lock:
                if not self._is_tried:
                    self._bert, self._is_tried = _open(), True
        return self._bert


def _open() -> "Bert | None":
    folder = default_folder()
    remedy = "run `predictor install reranker`, or `predictor config rerank false`"
    try:
        if (folder / CHECKSUM).read_text("latin-1") == checksum(folder):
            from .bert import Bert

            return Bert(folder)
        cause = f"the reranker in {folder} is damaged; {remedy}"
    except ImportError:
        cause = str(missing_extra("the reranker", "rerank"))
    except Exception as error:  # ONNX Runtime's errors have no common class
        reason = getattr(error, "strerror", None) or type(error).__name__
        cause = f"cannot load the reranker from {folder}: {reason}; {remedy}"
    warnings.warn(f"{cause}. Pinyin goes on without it", stacklevel=2)
    return None
