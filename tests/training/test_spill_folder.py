import os
from contextlib import suppress

from predictor.training.corpus import spill_folder


def test_a_worker_that_is_still_writing_cannot_keep_the_folder_from_being_deleted(
    tmp_path, monkeypatch
):
    rmdir = os.rmdir

    def write_late(*arguments, **options):
        with suppress(FileNotFoundError):
            (spill / "late").touch()
        rmdir(*arguments, **options)

    with spill_folder(tmp_path) as spill:
        monkeypatch.setattr(os, "rmdir", write_late)
    assert not [*tmp_path.glob("predictor-*")]
