"""The shipped predictors, and what may be absent: the reference data and the peers."""

import os
from datetime import datetime
from pathlib import Path
from types import SimpleNamespace

import pytest

from predictor import Predictor


@pytest.fixture(scope="session", autouse=True)
def _no_real_settings(tmp_path_factory):
    """Commands read the user's settings and reranker, in this process and in others."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CONFIG_HOME", str(tmp_path_factory.mktemp("config")))
        patch.setenv("XDG_DATA_HOME", str(tmp_path_factory.mktemp("data")))
        yield


@pytest.fixture(autouse=True)
def _still_clock(monkeypatch):
    """The page for `shijian` holds the time, and tests compare pages."""
    now = datetime.now()
    monkeypatch.setattr("predictor.pinyin.extras.datetime", SimpleNamespace(now=lambda: now))


@pytest.fixture(scope="session")
def shared():
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("needs the reference data, in a folder named shared beside the project")
    return folder


@pytest.fixture(scope="session")
def peers():
    folder = os.environ.get("PREDICTOR_PEERS")
    if not folder:
        pytest.skip("needs KenLM's programs: set PREDICTOR_PEERS to the folder that holds them")
    return Path(folder)


@pytest.fixture(scope="session")
def zh():
    return Predictor.load("zh")


@pytest.fixture(scope="session")
def en():
    return Predictor.load("en")
