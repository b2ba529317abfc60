import random

import marisa_trie
import pytest

from predictor.arrays.marisa import code_points


@pytest.mark.parametrize("tries", [1, 2, 3])
@pytest.mark.parametrize("size", [0, 1, 30, 5000])
def test_it_reads_the_keys_that_marisa_does(size, tries):
    rng = random.Random(size)
    keys = ["".join(rng.choices("\x01\nabé天气𠀀", k=rng.randint(1, 7))) for _ in range(size)]
    trie = marisa_trie.Trie(keys, num_tries=tries)
    points = code_points(memoryview(trie.tobytes()), longest=28)
    expected = "".join(f"{trie.restore_key(index)}\0" for index in range(len(trie)))
    assert "".join(map(chr, points.tolist())) == expected
