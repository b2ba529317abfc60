import os

import pytest
from oracle import random_corpus

from predictor import Model, train
from predictor.files.atomic import replacing

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX")


@posix
def test_retraining_over_an_open_model_harms_neither(tmp_path):
    path, lines = tmp_path / "model.trie", random_corpus(0, 3000)
    old = train(lines, 6, output=path)
    train(["xyz"], output=path)
    assert old.perplexity(lines) == train(lines, 6).perplexity(lines)
    assert Model.load(path).count("xyz") == 1


def test_an_interrupted_write_leaves_the_old_file_alone(tmp_path):
    (path := tmp_path / "file").write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing(path) as file:
        file.write(b"new")
        raise KeyboardInterrupt
    assert [kept.read_text() for kept in tmp_path.iterdir()] == ["old"]


@posix
def test_a_link_stays_a_link_and_a_private_file_private(tmp_path):
    (path := tmp_path / "file").touch(0o600)
    (link := tmp_path / "link").symlink_to(path)
    with replacing(link) as file:
        file.write(b"new")
    assert link.is_symlink()
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("new", 0o600)
