"""Markdown teaches its prose, and records teach one field."""

import gzip
import json
from pathlib import Path

import pytest
from commands import fail, succeed

from predictor import TextFileError, train

LINES = ["天气很好", 'She said "yes", twice']
ROWS = '1,天气很好\n2,"She said ""yes"", twice"\n'
RECORDS = {
    "chat.json": json.dumps({"name": "x", "messages": [{"id": 1, "text": t} for t in LINES]}),
    "parts.json": json.dumps([{"text": [LINES[0], {"text": LINES[1]}]}, {"text": None}]),
    "lines.json": "\n".join(json.dumps({"text": line}) for line in LINES),
    "half-an-emoji.json": json.dumps({"text": "\r\n".join(LINES) + "\ud83d"}),
    "chat.jsonl.gz": "\n\n".join(json.dumps({"text": line}) for line in LINES),
    "log.csv": "id,text\n" + ROWS,
    "TITLED.CSV": "\ufeffMy log\n\nID, Text \n" + ROWS + ",\nID, Text \n",
    "semicolons.csv": 'sep=;\nid;text\n1;天气很好\n2;She said "yes", twice\n',
    "one-column.csv": "text\n" + "\n".join(LINES),
    "log.tsv": "text\tid\n" + "".join(f"{line}\t5\n" for line in LINES),
}
MARKDOWN = """\
# A *title*

See [the guide](https://example.org/guide) and
run `make`. ![a picture](a.png) <https://example.org> https://example.org/bare

今天天气
很好

```python
import os
```

    indented = code

$$
x^2 + y^2
$$

$5 or 6$ ftp://example.org/prices

<!-- a comment -->

- [x] Tea &amp; cake

| One | Two |
|---|---|

[guide]: https://example.org
"""
PROSE = [
    "A title",
    "See the guide and run make.",
    "今天天气很好",
    "$5 or 6$",
    "Tea & cake",
    "One",
    "Two",
]


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, text):
    Path(name).write_bytes(gzip.compress(text.encode()) if name.endswith("gz") else text.encode())
    return Path(name)


def trained(sources, **options):
    train(sources, output=".model", **options)
    return Path(".model").read_bytes()


@pytest.mark.parametrize("name", RECORDS)
def test_records_teach_their_field(name):
    path = write(name, RECORDS[name])
    assert trained(path, field="text") == trained(Path(), field="text") == trained(LINES)
    assert "1\t天气\n" in succeed("grams", name, "--field", "text")


@pytest.mark.parametrize("name", ["chat.json", "chat.jsonl.gz", "log.csv"])
def test_records_without_a_field(name):
    path = write(name, RECORDS[name])
    assert "--field" in fail("train", name, "-o", ".model")
    with pytest.raises(TextFileError, match=r"'body'; .*one of: .*text"):
        train(path, field="body")
    with pytest.warns(UserWarning, match="skipped .*--field"):
        assert trained([Path(), "prose"]) == trained(["prose"])


@pytest.mark.parametrize("unit", ["token", "byte"])
@pytest.mark.parametrize("name", ["a.json", "a.csv", "a.md"])
def test_token_and_byte_take_a_named_file_as_it_is(name, unit):
    assert trained(write(name, MARKDOWN), unit=unit) == trained(MARKDOWN.split("\n"), unit=unit)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.jsonl", '{"text": "a"}\n{"text": \n', "line 2: not valid JSON"),
        ("a.json", "[" * 100_000, "too deeply"),
        ("a.csv", "id,text\n1,a\n2,b, unquoted\n", "line 3: more cells"),
        ("a.csv", 'id,text\n1,"never closed\n2,b\n', "line 3: .*quotes"),
    ],
    ids=["cut off", "deep", "unquoted comma", "open quote"],
)
def test_damaged_records_are_not_misread(name, text, message):
    with pytest.raises(TextFileError, match=message):
        train(write(name, text), field="text")


@pytest.mark.parametrize("front", ["", "---\ntags: [a, b]\n---\n", "+++\ndraft = true\n+++\n"])
def test_markdown_teaches_its_prose(front):
    assert trained(write("note.md", front + MARKDOWN)) == trained(Path()) == trained(PROSE)
