"""In source files, only comments and strings convert."""

import pytest
from keystrokes import keys_of
from lsp_client import URI, Client, labels

pytest.importorskip("pygls")

from predictor.editors.lsp.scopes import Scopes
from predictor.editors.lsp.text import Text

FUNCTION = 'def f(x):\n    """One.\n\n    Two.\n    """\n    return x  # three\n\n\n'


@pytest.mark.parametrize(
    ("language", "marked"),
    [
        ("python", "-x = -1  -# +a+\n-y-"),
        ("python", 'x = -"+a+"-, f"+{-y-}+ \\-"'),
        ("python", 'def f():\r\n    """+a\r\n\r\n+b+"""-\r\n    -pass'),
        ("python", 'x = "+'),
        ("javascript", "a(-'+b+'-, `+c${-d-}\n+`-) // +e"),
        ("javascript", 'a("b+'),
        ("typescriptreact", "-let a /* +b\n+ */-;\n/* c\n+"),
        ("c", '#include <-a.h>\n#define -B\n-int c; /* +d */ char *e = "+"-;'),
        ("rust", '/// +a\nfn -b<\'-c>() { "+" }'),
        ("c", 'f("+a %-d+ %-.-2-f+ %l-d+ 50%+ %%+"); // %+'),
        ("rust", 'f("+{-a-:-}+")'),
        ("python", 'x = "{-a-}+ %-'),
        ("go", "-a := `\n+`- // +"),
        ("lua", '-a = "+"-'),
        ("php", "<?php\n-$a = 1;\n-b(); // +c"),
        ("shellscript", '-echo "+a" -b # +c'),
        ("json", '{"a": "+b", "c": -1}'),
        *[(language, "+a = +b") for language in ("markdown", "plaintext", "gitcommit", "", "?")],
    ],
)
def test_prose_is_at_each_plus_and_code_at_each_minus(language, marked):
    scopes, offset = Scopes(Text(marked.replace("+", "").replace("-", ""), "utf-16"), language), 0
    for character in marked:
        if character in "+-":
            assert scopes.is_prose(offset) == (character == "+"), offset
        else:
            offset += 1


def test_an_edit_above_changes_what_follows():
    text = Text("a = 1\nb = 2\nc", "utf-16")
    scopes = Scopes(text, "python")
    assert not scopes.is_prose(len(text))
    text.replace(4, 5, '"""')
    scopes.edited(4)
    assert scopes.is_prose(len(text))


def test_the_work_does_not_grow_with_the_file(monkeypatch):
    def characters_read(functions):
        text, counts = Text(FUNCTION * functions, "utf-16"), []
        scopes, read = Scopes(text, "python"), text.read
        monkeypatch.setattr(text, "read", lambda a, b: counts.append(b - a) or read(a, b))
        assert not scopes.is_prose(len(text))
        assert scopes.is_prose(len(text) - FUNCTION[::-1].index("owT"))
        return counts

    assert (counts := characters_read(1_000)) == characters_read(20_000)
    assert counts[-2] < len(FUNCTION)


def open_python(client, line):
    item = {"uri": URI, "languageId": "python", "version": 0, "text": line}
    client.notify("textDocument/didOpen", {"textDocument": item})
    client.column = len(line)
    return client


def typed(client, script):
    line = ""
    open_python(client, line)
    for key in keys_of(script):
        update = client.request("predictor/key", client.place() | {"key": key})
        new = update["commit"] + ("" if update["handled"] else key)
        client.type(new, update["erase"])
        line = line[: len(line) - update["erase"]] + new
    return line


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    with Client(tmp_path_factory.mktemp("home"), "--no-learn") as client:
        yield client.initialize(mode="chinese")


@pytest.mark.parametrize(
    ("keys", "line"),
    [
        ("ma = re.match(pa, s)  # nihao,xi'an ", "ma = re.match(pa, s)  # 你好，西安"),
        ("f(\"nihao\", 'xiexie', ma)", "f(\"你好\", '谢谢', ma)"),
        ('"nihao\\nxiexie!"', '"你好\\n谢谢！"'),
        ("a<switch> # nihao <switch>nihao ", "a # nihao 你好"),
    ],
)
def test_keys_convert_only_in_comments_and_strings(client, keys, line):
    assert typed(client, keys) == line


def test_so_does_plain_completion(client):
    assert open_python(client, "x = nihao").complete() == client.ghosts() == []
    assert labels(open_python(client, "x  # nihao").complete())[0] == "你好"


def test_the_rule_can_be_turned_off(tmp_path):
    with Client(tmp_path, "--no-learn") as client:
        assert typed(client.initialize(everywhere=True), "nihao ") == "你好"
