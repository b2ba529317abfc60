"""Failures use a hub of our own on loopback. CI installs the real model before the tests."""

import json
import os
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from commands import PREDICTOR, fail, succeed

for library in ("huggingface_hub", "onnx", "onnxruntime", "safetensors"):
    pytest.importorskip(library, reason='needs the reranker: pip install ".[rerank]"')


class Refusing(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.send_error(404)

    def log_message(self, *_):
        pass


def test_a_failed_download_says_why_and_leaves_nothing(data_folder, tmp_path):
    with HTTPServer(("127.0.0.1", 0), Refusing) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        settings = {
            "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}",
            "HF_HOME": str(tmp_path / "hub"),
            "no_proxy": "127.0.0.1",
        }
        command = [*PREDICTOR, "install", "reranker"]
        result = subprocess.run(command, env=os.environ | settings, capture_output=True, text=True)
        hub.shutdown()
    size, *_, message = result.stderr.splitlines()
    assert (result.returncode, [*data_folder.iterdir()]) == (1, [])
    assert "412 MB" in size
    assert "404" in message and "--from FOLDER" in message


@pytest.mark.parametrize(
    ("files", "complaint"),
    [
        ({"pytorch_model.bin": ""}, "has no model.safetensors"),
        ({"model.safetensors": "cut short"}, "cannot be used"),
        ({"model.safetensors": "", "config.json": "[]"}, "cannot be used"),
    ],
)
def test_a_bad_folder_is_refused_and_the_old_copy_stays(data_folder, tmp_path, files, complaint):
    (data_folder / "reranker").mkdir()
    (data_folder / "reranker/old").touch()
    config = json.dumps({"model_type": "bert", "vocab_size": 1})
    for name, text in ({"config.json": config, "vocab.txt": "[UNK]\n"} | files).items():
        (tmp_path / name).write_text(text)
    assert complaint in fail("install", "reranker", "--from", tmp_path)
    assert [path.name for path in data_folder.rglob("*")] == ["reranker", "old"]


def test_uninstall_leaves_no_trace(data_folder):
    for name in ("reranker", ".reranker-killed"):
        (data_folder / name).mkdir()
    assert "Removed" in succeed("uninstall", "reranker")
    assert [*data_folder.iterdir()] == []
    assert "not installed" in succeed("uninstall", "reranker")


def test_uninstall_removes_a_link_but_not_the_shared_copy(data_folder, tmp_path):
    (shared := tmp_path / "shared").mkdir()
    (data_folder / "reranker").symlink_to(shared)
    assert "Removed" in succeed("uninstall", "reranker")
    assert ([*data_folder.iterdir()], shared.is_dir()) == ([], True)
