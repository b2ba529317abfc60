"""Refuses values in a model's header that would load, and only fail in some later query."""

import math
from collections.abc import Mapping
from typing import Any

_UNSIGNED = "BHIQ"
_TYPES = {"costs": "Bfd", "backoffs": "Bfd", "bases": "i", "text": "B"}  # others are unsigned


def check_header(header: Mapping[str, Any]) -> None:
    """Call within `Container.parsing`, which words the error."""
    layouts = [header["vocabulary"], header["unigrams"], *header.get("queries", {}).values()]
    for shard in header["shards"]:
        layouts.append(shard["arrays"])
        steps_fit = 0 < float(shard["step"]) <= 1 and 0 < float(shard["backoff_step"]) <= 1
        if not (steps_fit and float(shard["backoff_base"]) < math.inf):
            raise ValueError("a scale is out of range")
    if not -math.inf < float(header["unseen_weight"]) <= 0:
        raise ValueError("the weight of an absent context is out of range")
    for layout in layouts:
        for name, (type_code, _, _) in layout.items():
            if type_code not in [*_TYPES.get(name, _UNSIGNED)]:
                raise ValueError(f"section {name} has the wrong type")
