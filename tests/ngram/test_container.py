"""Any bytes give a model or a clear error."""

import copy
import random
from contextlib import suppress

import pytest
from fuzzing import holder_of, places, resealed
from oracle import hanzi, random_corpus

from predictor import Model, ModelFileError, PredictorError, export_arpa, train
from predictor.ngram import container
from predictor.ngram.container import Container

LINES = random_corpus(0, 300, hanzi(300))


@pytest.fixture
def path(tmp_path):
    train(LINES, output=tmp_path / "model.trie")
    return tmp_path / "model.trie"


def use(model):
    for line in LINES[:9]:
        model.factors(line)
        for _, token_id in model.state(model.key(line)).best(50, model.text_ids):
            model.vocabulary.text(token_id)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: b"", "is empty"),
        (lambda data: data[:5], "cut short"),
        (lambda data: data[:-1], "cut short"),
        (lambda data: data + b"\n", "damaged"),
        (lambda data: data[:99] + bytes([data[99] ^ 1]) + data[100:], "damaged"),
        (lambda data: b"\\data\\\nngram 1=3", "predictor import"),
    ],
)
def test_the_message_says_what_is_wrong(path, damage, message):
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(ModelFileError, match=message):
        Model.load(path)


def test_a_newer_format(tmp_path, monkeypatch):
    with monkeypatch.context() as future:
        future.setattr(container, "FORMAT_VERSION", container.FORMAT_VERSION + 1)
        train(["abc"]).save(tmp_path / "model.trie")
    with pytest.raises(ModelFileError, match=r"is of a newer format .* upgrade"):
        Model.load(tmp_path / "model.trie")


@pytest.mark.parametrize("name", ["absent", "."])
def test_no_file(tmp_path, name):
    with pytest.raises(ModelFileError, match="cannot open"):
        Model.load(tmp_path / name)


def test_every_changed_byte_and_every_cut_is_caught(path):
    data, rng = path.read_bytes(), random.Random(0)
    for at in [*range(64), *rng.sample(range(len(data)), 1000), len(data) - 1]:
        changed = data[:at] + bytes([data[at] ^ rng.randrange(1, 256)]) + data[at + 1 :]
        for damaged in (changed, data[:at], data[:at] + rng.randbytes(40)):
            with pytest.raises(ModelFileError):
                Container(damaged, "damaged")


@pytest.mark.parametrize("odd", [None, -1, 0, 8, 10**30, float("inf"), "d", "B", [], {}, ...])
def test_a_valid_checksum_over_an_impossible_header(path, odd):
    data, refused = path.read_bytes(), 0
    header = Container(data, "whole").header
    for place in places(header):
        holder, last = holder_of(forged := copy.deepcopy(header), place), place[-1]
        if odd is ...:
            del holder[last]
        else:
            holder[last] = odd
        try:
            use(Model.from_bytes(resealed(data, forged)))
        except PredictorError:
            refused += 1
    assert refused > 20


def test_a_valid_checksum_over_impossible_arrays(path):
    data, rng, refused = path.read_bytes(), random.Random(0), 0
    header = Container(data, "whole").header
    for name, (_, offset, size) in header["shards"][0]["arrays"].items():
        if name != "trie":  # marisa trusts its bytes, as docs/file-format.md warns
            forged = data[:offset] + rng.randbytes(size) + data[offset + size :]
            refused += 1
            with suppress(ModelFileError):
                export_arpa(Model.from_bytes(resealed(forged, header)), path.with_suffix(".arpa"))
                refused -= 1
    assert refused >= 3


@pytest.mark.parametrize(
    ("place", "value"),
    [
        (("unit",), "byte"),
        (("unseen_weight",), 999),
        (("shards", 0, "step"), "-999"),
        (("shards", 0, "backoff_step"), 2),
        (("shards", 0, "backoff_base"), "nan"),
        (("queries", "list", "sizes", 0), "?"),
    ],
)
def test_a_header_that_would_only_fail_in_a_query_is_refused(path, place, value):
    train(["北京 天气", "new york"], unit="word", queries=True).save(path)
    header = Container(data := path.read_bytes()).header
    holder_of(header, place)[place[-1]] = value
    with pytest.raises(ModelFileError, match="impossible"):
        Model.from_bytes(resealed(data, header))
