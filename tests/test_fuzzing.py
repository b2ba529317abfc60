from contextlib import closing
from itertools import islice

import pytest
from fuzzing import arpa, dictionaries, fuzz, headers, settings


@pytest.mark.parametrize(
    ("target", "cases"), [(dictionaries, 100), (arpa, 500), (headers, 500), (settings, 500)]
)
def test_any_input_gives_a_result_or_an_error(tmp_path, target, cases):
    with closing(fuzz(target, tmp_path)) as outcomes:
        assert {*islice(outcomes, cases)} == {True, False}
