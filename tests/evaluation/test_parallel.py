"""A long input is shared between processes, with the results of one."""

import os
from contextlib import closing
from itertools import count, islice

import pytest
from commands import as_json, succeed

from predictor import Predictor
from predictor.evaluation import parallel

LINES = ["今天天气很好，我们去公园散步。", "明天可能会下雨。", "你吃饭了吗？"] * 15


@pytest.fixture
def hurry(monkeypatch):
    """After a call, even a few items go to two workers."""

    def apply():
        monkeypatch.setattr(parallel, "_TRIAL_SECONDS", 1e-9)
        monkeypatch.setattr(parallel, "_WORKER_SECONDS", 1e-9)
        monkeypatch.setattr(parallel, "_TASK_SECONDS", 1e-9)
        monkeypatch.setattr(parallel, "_cores", lambda: 2)

    return apply


def process_ids(predictor, items):
    return parallel.map_in_order(lambda _, item: os.getpid(), predictor, items)


def test_a_short_input_starts_no_process():
    assert {*process_ids(Predictor.load("en"), range(3))} == {os.getpid()}


def test_a_predictor_that_learns_stays_in_its_process(hurry, tmp_path):
    hurry()
    with Predictor.load("en", user=tmp_path / "user.db") as en:
        assert {*process_ids(en, range(100))} == {os.getpid()}


def test_workers_read_only_a_little_ahead(hurry):
    hurry()
    items = count()
    with closing(process_ids(Predictor.load("en"), items)) as results:
        assert [*islice(results, 50)][-1] != os.getpid()
    assert next(items) < 100


def test_the_commands_print_what_one_process_would(hurry, tmp_path):
    (text := tmp_path / "text.txt").write_text("\n".join(LINES), "utf-8")
    keys = "nihao\n\nzhong guo\nwomenqugongyuan\nbjdx\n" * 10

    def run():
        [figures] = as_json("eval", text, "--model", "zh")
        untimed = {name: value for name, value in figures.items() if not name.endswith("_us")}
        return untimed, succeed("convert", "-", "-k", 3, "--json", stdin=keys)

    alone = run()
    hurry()
    assert run() == alone
