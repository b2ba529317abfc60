"""VS Code as code-server, with the packed extension, in headless Chromium."""

import json
import os
import re
import shlex
import shutil
import signal
import subprocess
from contextlib import contextmanager, suppress
from itertools import groupby
from pathlib import Path
from urllib.parse import urlencode

import pytest
from commands import PREDICTOR, wait_until
from keystrokes import keys_of
from lsp_client import private_environment

playwright = pytest.importorskip("playwright.sync_api", reason="needs `pip install playwright`")
expect = playwright.expect

EXTENSION = Path(__file__).parents[1] / "demo/vscode"
PATIENCE_MS = 30_000
START_MS = 120_000
MODES = {"auto": "中/英", "chinese": "中", "english": "英"}
SETTINGS = {
    "workbench.startupEditor": "none",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "chat.disableAIFeatures": True,
    "editor.cursorBlinking": "solid",
    "workbench.reduceMotion": "on",
    "editor.minimap.enabled": False,
    "files.autoSave": "off",
    "files.hotExit": "off",
    "git.enabled": False,
}
KEYS = {
    **{name: name.title() for name in ("enter", "tab", "backspace", "delete", "escape")},
    **{name: f"Arrow{name.title()}" for name in ("left", "right", "up", "down")},
    **{"home": "Home", "end": "End", "pageup": "PageUp", "pagedown": "PageDown"},
    **{"s-tab": "Shift+Tab", "c-right": "Control+ArrowRight", "c-w": "Control+Backspace"},
    **{"switch": "Control+Alt+Space", "f9": "Control+Alt+.", "m-1": "Alt+1", "c-z": "Control+z"},
}
# An extension that takes `type` as Vim does, but only in a folder that holds a file named rival.
RIVAL = {
    "name": "rival",
    "publisher": "test",
    "version": "1.0.0",
    "engines": {"vscode": "^1.91.0"},
    "main": "main.js",
    "activationEvents": ["workspaceContains:rival"],
}
RIVAL_CODE = """
const { commands } = require("vscode");
exports.activate = () => {
  commands.registerCommand("type", (args) => commands.executeCommand("default:type", args));
};
"""
TEXT = """[...document.querySelectorAll(".editor-instance .view-line")]
  .sort((a, b) => a.offsetTop - b.offsetTop)
  .map(line => line.textContent.replaceAll("\\u00a0", " ")).join("\\n")"""
INLINE = """[...document.querySelectorAll(".editor-instance .view-line span")]
  .map(span => getComputedStyle(span, "::after").content).filter(text => text != "none")
  .map(text => JSON.parse(text).replaceAll("\\u00a0", " ")).join("")"""


class Window:
    def __init__(self, page):
        self.page = page
        self.status = page.locator('[id="ngram-predictor.predictor.mode"]')
        self.hints = page.locator(".parameter-hints-widget.visible")

    def open(self, name):
        self.page.get_by_role("treeitem", name=name).dblclick()
        self.page.locator(f'.monaco-editor.focused[data-uri$="/{name}"]').wait_for()

    def command(self, title):
        self.page.keyboard.press("F1")
        self.page.locator(".quick-input-box input").fill(f">{title}")
        self.page.locator(".quick-input-list .label-name", has_text=title).first.click()

    def set_mode(self, mode):
        while (label := self.status.inner_text().strip()) != MODES[mode]:
            self.status.click()
            expect(self.status).not_to_have_text(label)
            self.page.locator(".editor-instance .monaco-editor.focused").wait_for()

    def type(self, script):
        """With no pause, except before the keys that are ours only while something is on show."""
        keys = keys_of(script) if isinstance(script, str) else script
        for is_text, run in groupby(keys, lambda key: len(key) == 1):
            if is_text:
                self.page.keyboard.type("".join(run))
                continue
            for key in run:
                if key in ("escape", "m-1"):
                    self.hints.wait_for()
                self.page.keyboard.press(KEYS[key])

    def clear(self):
        if not self.text().endswith("§"):
            self.type("§")  # it ends any pinyin, and shows that no key is still on its way
            self._wait(f"{TEXT}.includes(text)", "§")
        self.page.keyboard.press("Control+a")
        self.type("<backspace>")
        self.wait_for("")

    def text(self):
        return self.page.evaluate(TEXT)

    def inline(self, pattern):
        """The preedit or the ghost text, once it matches."""
        self._wait(f"new RegExp(text).test({INLINE})", pattern)
        return self.page.evaluate(INLINE)

    def wait_for(self, text):
        with suppress(playwright.TimeoutError):  # the assertion shows the text
            self._wait(f"{TEXT} == text", text)
        assert self.text() == text, self.text()

    def message(self, text):
        return self.page.locator(".notification-list-item", has_text=text).first

    def _wait(self, condition, text):
        self.page.wait_for_function(f"text => {condition}", arg=text, polling=10)


class CodeServer:
    def __init__(self, home, url, browser):
        self.home, self._url, self._browser = home, url, browser

    @contextmanager
    def window(self, name, files):
        folder = self.home / name
        folder.mkdir()
        for file in files:
            (folder / file).touch()
        with self._browser.new_context(viewport={"width": 900, "height": 450}) as context:
            context.set_default_timeout(START_MS)
            window = Window(context.new_page())
            window.page.goto(f"{self._url}?{urlencode({'folder': folder})}")
            expect(window.status).to_have_text(MODES["auto"], timeout=START_MS)
            window.open(files[0])
            context.set_default_timeout(PATIENCE_MS)
            yield window


@contextmanager
def code_server(home):
    for program in ("code-server", "chromium", "npm"):
        if not shutil.which(program):
            pytest.skip(f"needs {program} on the PATH; see docs/vscode.md")
    if not (EXTENSION / "node_modules").is_dir():
        pytest.skip("needs the extension's tools: npm --prefix demo/vscode ci")
    for script in ("bundle", "archive"):
        subprocess.run(["npm", "run", "-s", script], cwd=EXTENSION, check=True)
    _set_up(home)
    environment = private_environment(home) | {"EXTENSIONS_GALLERY": "{}"}
    command = ["code-server", "--user-data-dir", home, "--extensions-dir", home / "extensions"]
    install = ["--install-extension", EXTENSION / "predictor.vsix"]
    subprocess.run([*command, *install], env=environment, check=True)
    command += ["--bind-addr", "127.0.0.1:0", "--auth", "none", "--disable-telemetry"]
    command += ["--disable-update-check", "--disable-workspace-trust", "--disable-proxy"]
    log = home / "code-server.log"
    with log.open("w") as output:
        process = subprocess.Popen(
            command, env=environment, stdout=output, stderr=output, start_new_session=True
        )
    try:
        url = wait_until(lambda: re.search(r"http://127\.0\.0\.1:\d+/", log.read_text()))[0]
        expect.set_options(timeout=PATIENCE_MS)
        with playwright.sync_playwright() as driver:
            browser = driver.chromium.launch(
                executable_path=shutil.which("chromium"),
                args=["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
                env=environment,
            )
            yield CodeServer(home, url, browser)
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def _set_up(home):
    """The server is started by a script, which a test can take away, and which notes its id."""
    launcher = home / "predictor"
    files = {
        launcher: f'#!/bin/sh\necho $$ >"$0.pid"\nexec {shlex.join(PREDICTOR)} "$@"\n',
        home / "User/settings.json": json.dumps(SETTINGS),
        home / "Machine/settings.json": json.dumps(
            {"predictor.command": [str(launcher), "lsp", "--no-learn"]}
        ),
        home / "extensions/test.rival-1.0.0/package.json": json.dumps(RIVAL),
        home / "extensions/test.rival-1.0.0/main.js": RIVAL_CODE,
    }
    for path, text in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    launcher.chmod(0o755)
