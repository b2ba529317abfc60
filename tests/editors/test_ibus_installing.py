"""`predictor install ibus`, judged by what a real daemon then lists."""

import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest
from commands import PREDICTOR, fail, succeed
from ibus_daemon import Desktop, needs_ibus


def engines(desktop):
    (desktop.home / "address").unlink(missing_ok=True)
    (desktop.home / "ibus").unlink(missing_ok=True)
    desktop.start_ibus()
    names = {line.split()[0] for line in desktop.run("ibus", "list-engine").splitlines()}
    desktop.daemon.kill()
    desktop.daemon.wait()
    return names


def test_the_component_file():
    component = ElementTree.fromstring(succeed("ibus", "--xml"))
    assert component.findtext("engines/engine/name") == "predictor"
    assert component.findtext("exec").endswith("-m predictor ibus")


def test_without_a_daemon_it_says_so(tmp_path, monkeypatch):
    monkeypatch.setenv("IBUS_ADDRESS", f"unix:path={tmp_path}/none")
    assert "predictor install ibus" in fail("ibus")


def test_without_ibus_it_says_so(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "IBus is not installed" in fail("install", "ibus")


@needs_ibus
@pytest.mark.skipif(Path("/var/cache/ibus/bus/registry").exists(), reason="needs root here")
def test_the_daemon_lists_it_until_it_is_uninstalled():
    with Desktop() as desktop:
        others = engines(desktop)  # which also leaves a cache without it
        assert "ibus restart" in desktop.run(*PREDICTOR, "install", "ibus")
        assert engines(desktop) == others | {"predictor"}

        # After an upgrade the cache is made again, with the variable that was read at login.
        (desktop.home / ".cache/ibus/bus/registry").unlink()
        (file,) = desktop.home.glob(".config/environment.d/*")
        name, _, value = file.read_text().strip().partition("=")
        desktop.env[name] = value.strip('"')
        assert engines(desktop) == others | {"predictor"}

        desktop.run(*PREDICTOR, "uninstall", "ibus")
        assert not [*desktop.home.rglob("*predictor*")]
        assert not (desktop.home / ".cache/ibus").exists() and engines(desktop) == others
        assert "not installed" in desktop.run(*PREDICTOR, "uninstall", "ibus")


@needs_ibus
@pytest.mark.skipif(not shutil.which("gsettings"), reason="needs gsettings")
@pytest.mark.parametrize(
    ("name", "key", "before", "added"),
    [
        (
            "ubuntu:GNOME",
            "org.gnome.desktop.input-sources sources",
            "('xkb', 'us')",
            "('ibus', 'predictor')",
        ),
        ("XFCE", "org.freedesktop.ibus.general preload-engines", "'xkb:us::eng'", "'predictor'"),
    ],
)
def test_it_joins_the_input_sources_once_and_leaves_them(name, key, before, added):
    with Desktop() as desktop:
        key, desktop.env["XDG_CURRENT_DESKTOP"] = key.split(), name
        if key[0] not in desktop.run("gsettings", "list-schemas").split():
            pytest.skip(f"needs the settings schema {key[0]}")
        desktop.run("gsettings", "set", *key, f"[{before}]")
        for _ in range(2):
            desktop.run(*PREDICTOR, "install", "ibus")
        assert desktop.run("gsettings", "get", *key) == f"[{before}, {added}]\n"
        desktop.run(*PREDICTOR, "uninstall", "ibus")
        assert desktop.run("gsettings", "get", *key) == f"[{before}]\n"
