import numpy as np
import pytest

from predictor.arrays.hashing import HashTable


@pytest.mark.parametrize("size", [0, 1, 2, 100, 20_000])
def test_it_finds_what_a_dictionary_does(size):
    wanted = np.unique(np.random.default_rng(size).integers(0, 1 << 50, 2 * size + 5))
    keys = wanted[::-2][:size].copy()
    positions = {key: at for at, key in enumerate(keys.tolist())}
    assert HashTable(keys).find(wanted).tolist() == [positions.get(k, -1) for k in wanted.tolist()]


def test_a_repeated_key_is_refused():
    with pytest.raises(ValueError, match="twice"):
        HashTable(np.array([7, 8, 7]))
