import gc
import os

import pytest

from predictor import Predictor, Settings
from predictor.rerank.folder import default_folder

INSTALLED = default_folder()  # before any fixture hides the user's folders
os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # these tests import ONNX Runtime before predictor does


@pytest.fixture
def data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "DATA"))
    (tmp_path / "DATA/predictor").mkdir(parents=True)
    return tmp_path / "DATA/predictor"


@pytest.fixture
def installed(data_folder):
    pytest.importorskip("onnxruntime", reason='needs the reranker: pip install ".[rerank]"')
    if not INSTALLED.is_dir():
        pytest.skip("needs the reranker's model: predictor install reranker")
    (data_folder / "reranker").symlink_to(INSTALLED)
    yield data_folder / "reranker"
    gc.collect()  # each test loads models of its own


@pytest.fixture
def reranking(installed):
    return Predictor.load("zh", settings=Settings(rerank=True))
