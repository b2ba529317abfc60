import random
from collections import Counter

import numpy as np
import pytest

from predictor import Predictor, train
from predictor.search.range_minimum import RangeMinimum
from predictor.training.queries.indexing import sparse_table

LETTERS = "abcя"


@pytest.mark.parametrize("size", [0, 1, 15, 16, 17, 64, 1000])
def test_a_slice_comes_out_sorted(size):
    rng = random.Random(size)
    values = [rng.randrange(300) for _ in range(size)]
    arrays = {name: a.tolist() for name, a in sparse_table(np.array(values, int)).items()}
    minimum = RangeMinimum(values, **arrays)
    for _ in range(200):
        start, stop = sorted(rng.choices(range(size + 1), k=2))
        assert list(minimum.ascending(range(start, stop))) == sorted(values[start:stop])


def corrections(typed, places):
    for at in places:
        before, rest = typed[:at], typed[at:]
        yield before + rest[1:]
        yield before + rest[1:2] + rest[0] + rest[2:]
        for letter in LETTERS + " ":
            yield from (before + letter + rest, before + letter + rest[1:])


def expected(counts, typed):
    ranked = sorted(counts, key=lambda query: (-counts[query], query))
    found = [query for query in ranked if query.startswith(typed)]
    found += [query for query in ranked if " " + typed in query]
    if len(typed.strip()) >= 3:
        last_word = typed.split(" ")[-1]
        start = len(typed) - len(last_word)
        places = range(start if found else 0, len(typed) if len(last_word) >= 3 else start)
        meant = tuple(corrections(typed, places))
        found += [query for query in ranked if query.startswith(meant)]
    return list(dict.fromkeys(found))


@pytest.mark.parametrize("seed", range(4))
def test_the_offers_are_those_of_a_search_through_every_query(tmp_path, seed):
    rng = random.Random(seed)

    def query():
        lengths = rng.choices(range(1, 6), k=rng.randint(1, 3))
        return " ".join("".join(rng.choices(LETTERS, k=length)) for length in lengths)

    counts = Counter({query(): rng.randint(1, 40) for _ in range(5 * 6**seed)})
    train(counts.elements(), 2, "token", output=tmp_path / "queries.trie")
    box = Predictor.load(tmp_path / "queries.trie")
    for _ in range(300):
        typed, k = query()[: rng.randint(0, 9)], rng.choice([1, 10, 5000])
        found = [typed[: len(typed) - s.replaces] + s.text for s in box.phrases(typed, k)]
        assert found == expected(counts, typed)[:k], typed
