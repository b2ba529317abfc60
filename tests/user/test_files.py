"""The store's files, among real processes, locks, kills and damage."""

import os
import random
import shutil
import sqlite3
import stat
import time
from contextlib import closing
from itertools import product
from pathlib import Path, PureWindowsPath

import pytest
from commands import wait_until
from pages import texts
from stores import finish, listed, on_disk, page, python, tell

from predictor import Predictor, PredictorError
from predictor.user.facts import word_fact
from predictor.user.store.files import uri
from predictor.user.store.history import History

NAMES = ["Zor" + "".join(letters) for letters in product("bdfgklmnpr", "aeiou", "bdfgklmnpr", "ao")]
_LEARNER = """
Predictor.load("en")
print("ready"); input()
with Predictor.load("en", user=sys.argv[1]) as en:
    en.learn(f"{sys.argv[2]} " * 3)
"""


def at_once(processes):
    for process in processes:
        assert process.stdout.readline() == "ready\n"
    for process in processes:
        tell(process)


def fill(store):
    with Predictor.load("en", user=store) as en:
        for name in NAMES[:300]:
            en.learn(f"ask {name} {name} {name}")
        en.block("much")


def halve(store):
    fill(store)
    os.truncate(store, store.stat().st_size // 2)


def garble(store):
    store.write_bytes(random.Random(1).randbytes(9_000))


def garble_inside(store):
    """The first pages are sound, so that this shows only when the facts are read."""
    fill(store)
    whole = store.read_bytes()
    store.write_bytes(whole[: 3 * 4_096].ljust(len(whole), b"\xff"))


def set_aside(store):
    return [*store.parent.glob("user.db.damaged-??????")]


def test_two_processes_pick_at_once_and_each_sees_the_others(store):
    code = """
own, other = sys.argv[2:]
with Predictor.load("zh", user=sys.argv[1]) as zh:
    def page(keys):
        composition = zh.compose()
        composition.type(keys)
        return composition, [c.text for c in composition.candidates(10)]
    keys = {"李翀": "lichong", "王翀": "wangchong"}
    print("ready"); input()
    zh.learn(own)
    for _ in range(499):
        composition, texts = page(keys[own])
        composition.select(texts.index(own))
        time.sleep(0.001)
    while other not in page(keys[other])[1]:
        time.sleep(0.01)
"""
    processes = [python(code, store, "李翀", "王翀"), python(code, store, "王翀", "李翀")]
    at_once(processes)
    assert [finish(process) for process in processes] == [("", "")] * 2
    with Predictor.load("zh", user=store) as zh:
        assert {entry.text: entry.uses for entry in zh.entries()} == {"李翀": 500, "王翀": 500}


@pytest.mark.parametrize("damage", [None, halve, garble, garble_inside])
def test_several_processes_start_at_once(store, damage):
    if damage:
        damage(store)
    processes = [python(_LEARNER, store, name) for name in NAMES[:4]]
    at_once(processes)
    complaints = "".join(finish(process)[1] for process in processes)
    assert complaints.count("was damaged") == len(set_aside(store)) == bool(damage)
    assert "cannot" not in complaints
    assert sorted(listed(store)) == NAMES[:4]


@pytest.mark.parametrize("damage", [halve, garble, garble_inside])
def test_a_damaged_store_is_set_aside_once_and_only_clear_deletes_it(store, damage):
    damage(store)
    damaged = store.read_bytes()
    with (
        pytest.warns(UserWarning, match="damaged") as warned,
        Predictor.load("en", user=store) as en,
    ):
        assert en.complete("ask Zor")
        en.learn("Quixote")
    assert [warning.category for warning in warned].count(UserWarning) == 1
    assert finish(python(_LEARNER, store, "Zanzibar"))[1] == ""
    assert sorted(listed(store)) == ["Quixote", "Zanzibar"]
    with Predictor.load("en", user=store) as en:
        with pytest.warns(UserWarning, match="may still hold"):
            en.forget("Quixote")
        assert [file.read_bytes() for file in set_aside(store)] == [damaged]
        en.clear()
    assert sorted(file.name for file in store.parent.iterdir()) == ["user.db", "user.db-lock"]


def test_clear_works_on_damage_that_nothing_has_met_yet(store):
    garble_inside(store)
    with pytest.warns(UserWarning, match="damaged"), Predictor.load("en", user=store) as en:
        en.clear()
    assert (listed(store), set_aside(store)) == ({}, [])


def test_a_store_that_is_deleted_under_an_editor_starts_afresh(en, store):
    en.add("Zanzibar")
    shutil.rmtree(store.parent)
    en.learn("Quixote")
    en.close()
    assert [*listed(store)] == ["Quixote"]


@pytest.mark.parametrize("delay", [0.0, 0.13, 0.26])
def test_a_killed_writer_leaves_a_whole_store(store, delay):
    code = """
en = Predictor.load("en", user=sys.argv[1])
for name in sys.argv[2:]:
    en.learn(f"ask {name} {name} {name}")
    print(time.monotonic())
    time.sleep(0.004)
input()
"""
    writer = python(code, store, *NAMES)
    times = [float(writer.stdout.readline())]
    while times[-1] < times[0] + 1.2 + delay:
        times.append(float(writer.stdout.readline()))
    writer.kill()
    writer.communicate()
    entries = listed(store)
    assert {n for n, at in zip(NAMES, times, strict=False) if at < times[-1] - 1} <= entries.keys()
    assert entries["ask"].uses == len(entries) - 1  # no lesson was saved in part


def test_a_kill_in_the_middle_of_a_transaction_loses_only_that(store):
    code = """
from predictor.user.facts import word_fact
from predictor.user.store.history import History
from pathlib import Path
def change(store):
    store.merge((word_fact(f"lost{n}"), (1, 0)) for n in range(100_000))  # more than SQLite caches
    print("writing"); input()
History(Path(sys.argv[1])).edit(change)
"""
    fill(store)
    before = listed(store)
    writer = python(code, store)
    assert writer.stdout.readline() == "writing\n"
    writer.kill()
    writer.communicate()
    assert on_disk(store, "lost5")
    assert listed(store) == before
    with closing(sqlite3.connect(store)) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


@pytest.mark.parametrize("lock", ["SELECT 1", "PRAGMA locking_mode = EXCLUSIVE"])
def test_keys_do_not_wait_for_a_lock_and_nothing_is_lost(store, lock):
    """The lock is held until the keys are answered, so a key that waited would fail to save."""
    code = """
import sqlite3
db = sqlite3.connect(sys.argv[1], isolation_level=None)
db.execute(sys.argv[2]); db.execute("BEGIN EXCLUSIVE")
print("locked"); input()
"""
    fill(store)
    holder = python(code, store, lock)
    assert holder.stdout.readline() == "locked\n"
    with Predictor.load("zh", user=store) as zh:
        zh.block("某词", wait=False)
        for _ in range(20):  # long enough for the saver to be stuck too
            zh.learn("李翀")
            assert "李翀" in page(zh, "lichong")
            time.sleep(0.02)
        assert "某词" not in page(zh, "mouci")
        finish(holder)
    entries = listed(store)
    assert (entries["李翀"].uses, entries["某词"].kind) == (20, "blocked")


@pytest.fixture
def unprivileged():
    """Root ignores permissions, unless it gives up the capabilities that allow that."""
    if os.name != "posix" or (os.geteuid() == 0 and not shutil.which("setpriv")):
        pytest.skip("needs POSIX permissions that bind this user, or setpriv")
    dropped = "-dac_override,-dac_read_search,-fowner"
    return ["setpriv", f"--bounding-set={dropped}", f"--inh-caps={dropped}"] * (os.geteuid() == 0)


@pytest.mark.parametrize("protected", ["file", "folder", "both"])
def test_a_read_only_store_is_still_used_and_warns_once(store, unprivileged, protected):
    code = """
with Predictor.load("en", user=sys.argv[1]) as en:
    for _ in range(3):
        en.learn("Quixote")
        time.sleep(0.2)
    for text in ("ask Zorbab", "ask Quixo", "Thank you very m"):
        print(en.complete(text)[0].text)
    print(len(en.entries()) > 200)
    try:
        en.forget("Zorbaba")
    except PredictorError as error:
        print(error)
"""
    fill(store)
    before = {file: file.read_bytes() for file in store.parent.iterdir()}
    store.chmod(0o600 if protected == "folder" else 0o400)
    store.parent.chmod(0o700 if protected == "file" else 0o500)
    out, err = finish(python(code, store, prefix=unprivileged))
    store.parent.chmod(0o700)
    saved, unsaved, unblocked, listing, complaint = out.splitlines()
    assert (saved, unsaved, listing) == ("Zorbaba", "Quixote", "True")
    assert unblocked != "much"
    assert "cannot save" in complaint
    assert err.count("cannot save") == 1
    assert {file: file.read_bytes() for file in store.parent.iterdir()} == before


def test_a_folder_that_cannot_be_made_costs_one_warning(store):
    store.write_text("a file, where a folder should be")
    with (
        pytest.warns(UserWarning, match="cannot save") as warned,
        Predictor.load("en", user=store / "user.db") as en,
    ):
        en.learn("Zanzibar")
        assert texts(en.complete("ask Zanz"))[0] == "Zanzibar"
    assert [warning.category for warning in warned].count(UserWarning) == 1


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
@pytest.mark.parametrize("empty_file", [False, True])
def test_a_new_store_is_private(tmp_path, empty_file):
    store = tmp_path / "100% new?" / "user.db"
    if empty_file:
        store.parent.mkdir(0o700)
        store.touch(0o644)
    with Predictor.load("en", user=store) as en:
        en.learn("Zanzibar")
        wait_until(lambda: "Zanzibar" in listed(store))
        assert {stat.S_IMODE(file.stat().st_mode) for file in store.parent.iterdir()} == {0o600}
    assert stat.S_IMODE(store.parent.stat().st_mode) == 0o700


@pytest.mark.parametrize(
    ("change", "message"),
    [("user_version = 2", "newer release"), ("application_id = 7", "another program's")],
)
def test_a_database_that_is_not_ours_to_change_is_left_alone(store, change, message):
    fill(store)
    with closing(sqlite3.connect(store)) as db:
        db.execute(f"PRAGMA {change}")
    before = store.read_bytes()
    with pytest.raises(PredictorError, match=message):
        Predictor.load("en", user=store)
    assert store.read_bytes() == before


def test_an_edit_that_is_interrupted_leaves_nothing(store):
    def rows():
        yield from ((word_fact(f"lost{n}"), (1, 0)) for n in range(25_000))
        raise KeyboardInterrupt

    with closing(History(store)) as history:
        with pytest.raises(KeyboardInterrupt):
            history.edit(lambda open_store: open_store.merge(rows()))
        history.learn({word_fact("Zanzibar"): 1}, {})
    assert [*listed(store)] == ["Zanzibar"]


def test_characters_beyond_the_basic_plane_are_stored_whole(en, store):
    en.add("𰻝 😊", shortcut="bb")
    assert [*listed(store)] == ["𰻝 😊"]


@pytest.mark.skipif(os.name == "nt", reason="would look for the server")
def test_a_unc_path_reaches_sqlite_unchanged(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = PureWindowsPath("//server/share/100% 我的?/user.db")
    with closing(sqlite3.connect(uri(path, "mode=rwc"), uri=True)) as db:
        db.execute("CREATE TABLE anything (at_all)")
    assert (tmp_path / str(path)).exists()


def test_a_damaged_store_that_windows_will_not_rename_is_said_to_be_open(store, monkeypatch):
    def refuse(*_):
        error = PermissionError(13, "The file is being used by another process")
        error.winerror = 32
        raise error

    garble(store)
    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", refuse)
        with (
            Predictor.load("en", user=store) as en,
            pytest.raises(PredictorError, match=r"damaged.* has it open; close the editors"),
        ):
            en.add("Zanzibar")
    with pytest.warns(UserWarning, match="kept as"):
        assert listed(store) == {}


def test_a_folder_is_not_a_store(tmp_path):
    with pytest.raises(PredictorError, match="not a file"):
        Predictor.load("en", user=tmp_path)
