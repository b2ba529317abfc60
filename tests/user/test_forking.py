"""A predictor that is carried across a fork. Each test forks a process of its own."""

import os

import pytest
from stores import finish, listed, python

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")

_START = """
import multiprocessing, os, threading, warnings
warnings.simplefilter("ignore", DeprecationWarning)  # of forking a process that has threads
en = Predictor.load("en", user=sys.argv[1])

def fork(work, end=os._exit):
    if not (child := os.fork()):
        work()
        end(0)
    assert os.waitpid(child, 0)[1] == 0

def in_process(work):
    child = multiprocessing.get_context("fork").Process(target=work)
    child.start()
    child.join()
    assert child.exitcode == 0
"""


def uses_after(code, store):
    assert finish(python(code, store)) == ("", "")
    return {text: entry.uses for text, entry in listed(store).items()}


@pytest.mark.parametrize("start", ["fork(work)", "fork(work, sys.exit)", "in_process(work)"])
def test_parent_and_child_each_save_their_own_learning_once(store, start):
    code = f"""
def work():
    assert en.complete("ask Zanz")[0].text == "Zanzibar"
    en.undo()
    en.learn("Quixote")
en.learn("Zanzibar")
{start}
assert en.complete("ask Quixo")[0].text == "Quixote"
en.learn("Frankfurt")
"""
    assert uses_after(_START + code, store) == {"Zanzibar": 1, "Quixote": 1, "Frankfurt": 1}


def test_a_worker_saves_to_a_store_that_it_opened_itself(store):
    code = """
import multiprocessing
def work():
    Predictor.load("en", user=sys.argv[1]).learn("Quixote")
multiprocessing.get_context("fork").Process(target=work).start()
"""
    assert uses_after(code, store) == {"Quixote": 1}


def test_a_child_goes_on_saving_after_its_parent_has_closed_the_store(store):
    code = """
child_is_done, parent_is_done = os.pipe(), os.pipe()
if not os.fork():
    en.learn("Quixote")
    os.write(child_is_done[1], b".")
    os.read(parent_is_done[0], 1)
    en.learn("Quixote")
    os._exit(0)
os.read(child_is_done[0], 1)
en.close()
os.write(parent_is_done[1], b".")
os.wait()
"""
    assert uses_after(_START + code, store) == {"Quixote": 2}


def test_forking_among_busy_threads_neither_hangs_nor_miscounts(store):
    code = """
def learn():
    for turn in range(300):
        en.learn("Zanzibar")
        en.complete("ask Zanz")
        if turn % 30 == 0:
            en.forget("nothing", wait=False)
def work():
    en.learn("Quixote")
    en.close()
threads = [threading.Thread(target=learn) for _ in range(2)]
en.learn("Frankfurt"), en.complete("ask Zanz"), en.forget("Frankfurt")
for thread in threads:
    thread.start()
for _ in range(20):
    fork(work)
for thread in threads:
    thread.join()
"""
    assert uses_after(_START + code, store) == {"Zanzibar": 600, "Quixote": 20}
