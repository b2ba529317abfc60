"""The bulk readers against the plain Python that they stand in for."""

import random
from contextlib import suppress

import numpy as np

from predictor.arrays import fields
from predictor.arrays.fields import FieldIds, Fields


def test_ids_are_those_of_a_dictionary_however_the_cache_collides(monkeypatch):
    monkeypatch.setattr(fields, "_SLOT_BITS", 6)
    rng, ids, expected = random.Random(0), FieldIds({}, 0), {}
    for _ in range(30):
        text = bytes(rng.choices(b"a\0\xff \t\r\x1c", [90, 3, 1, 5, 1, 1, 1], k=5000))
        plain = [expected.setdefault(field, len(expected)) for field in text.split()]
        assert ids(Fields.split(text)).tolist() == plain


def test_floats_are_exactly_those_of_float():
    rng = random.Random(0)
    texts = [f"{rng.uniform(-12, 2):.{rng.randrange(11)}f}" for _ in range(3000)]
    texts += ["".join(rng.choices("-.0189e:/é", k=rng.randint(1, 5))) for _ in range(9000)]
    expected = np.full(len(texts), np.nan)
    for at, text in enumerate(texts):
        with suppress(ValueError):
            expected[at] = float(text)
    np.testing.assert_array_equal(Fields.split(" ".join(texts).encode()).floats(), expected)
