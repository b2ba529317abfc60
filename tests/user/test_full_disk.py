"""A store on a disk that is really full: a small tmpfs, or a limit on the size of files."""

import shutil
import subprocess
import sys

import pytest
from stores import finish, python

from predictor import Predictor

_NAMESPACE = ["unshare", "--user", "--map-root-user", "--mount"]
_START = """
import os, resource, shutil, subprocess, warnings
from contextlib import suppress
warnings.simplefilter("ignore")
kind, original, disk, elsewhere = sys.argv[1:]
if kind == "tmpfs":
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=2m", "none", disk], check=True)
store = shutil.copy(original, disk)
unlimited = resource.getrlimit(resource.RLIMIT_FSIZE)

def fill():
    if kind == "limit":
        return resource.setrlimit(resource.RLIMIT_FSIZE, (0, unlimited[1]))
    with suppress(OSError), open(f"{disk}/filler", "ab", buffering=0) as filler:
        while True:
            filler.write(bytes(4096))

def make_room():
    resource.setrlimit(resource.RLIMIT_FSIZE, unlimited)
    if kind == "tmpfs":
        os.remove(f"{disk}/filler")

def user(*arguments):
    command = [sys.executable, "-B", "-m", "predictor", "user", *arguments, "--user", store]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout

def offers(predictor, word):
    return word in [suggestion.text for suggestion in predictor.complete(f"ask {word[:4]}")]
"""


@pytest.fixture(params=["tmpfs", "limit"])
def run(request, store, tmp_path):
    pytest.importorskip("resource")
    (disk := tmp_path / "disk").mkdir()
    prefix = _NAMESPACE if request.param == "tmpfs" else []
    mount = [*prefix, "mount", "-t", "tmpfs", "none", disk]
    if prefix and (not shutil.which("unshare") or subprocess.run(mount, check=False).returncode):
        pytest.skip(f"cannot mount a tmpfs in a namespace on this {sys.platform} system")
    with Predictor.load("en", user=store) as en:
        en.add("Zorblax")
        en.block("much")
    arguments = request.param, store, disk, tmp_path / "export.txt"
    return lambda code: finish(python(_START + code, *arguments, prefix=prefix))


@pytest.mark.parametrize(
    "before",
    [
        "",
        "editor = Predictor.load('en', user=store); editor.add('Frobnic')",
        "if not os.fork(): Predictor.load('en', user=store).add('Frobnic'); os._exit(0)\nos.wait()",
    ],
    ids=["closed", "open", "with the log of a killed process"],
)
def test_the_commands_list_export_and_clear(run, before):
    run(f"""{before}
fill()
for text in user("list"), user("export"):
    assert "Zorblax" in text and "much" in text
    assert ("Frobnic" in text) == {bool(before)}
if kind == "tmpfs":
    user("export", elsewhere)
    assert "Zorblax" in open(elsewhere).read()
user("clear", "--yes")
fill()
assert user("list") == ""
while "editor" in dir() and offers(editor, "Zorblax"):
    time.sleep(0.01)
make_room()
user("add", "Quuxley")
assert "Zorblax" not in user("list") and "Quuxley" in user("list")
""")


_ORDERS = pytest.mark.parametrize(
    "opening",
    [
        "fill(); en = Predictor.load('en', user=store)",
        "en = Predictor.load('en', user=store); fill()",
    ],
    ids=["closed", "open"],
)


@_ORDERS
def test_words_stay_in_suggestions_and_learning_is_saved_once_there_is_room(run, opening):
    run(f"""{opening}
en.learn("Quuxley Quuxley Quuxley")
assert "Zorblax" in [entry.text for entry in en.entries()]
assert offers(en, "Zorblax") and offers(en, "Quuxley") and not offers(en, "much")
try:
    en.add("Frobnic")
    sys.exit("a word was added to a full disk")
except PredictorError as error:
    assert "disk has room" in str(error), error
make_room()
en.close()
assert "Zorblax" in user("list") and "Quuxley" in user("list")
""")


@_ORDERS
def test_clear_also_drops_what_could_not_be_saved(run, opening):
    run(f"""{opening}
en.learn("Quuxley Quuxley Quuxley")
en.clear()
assert not offers(en, "Zorblax") and not offers(en, "Quuxley") and offers(en, "much")
make_room()
en.close()
assert user("list") == ""
""")
