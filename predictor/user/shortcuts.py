"""Where shortcuts stand among the candidates. The store keeps the position as a weight."""

from .facts import SHORTCUT, Memory
from .teacher import ADDED_USES

_LAST_POSITION = 100  # further down, rounded weights would no longer tell positions apart


def weight_at(position: int) -> float:
    """Positions count from 1, which is where an added shortcut stands."""
    return ADDED_USES / min(position, _LAST_POSITION)


def expansions(memory: Memory, keys: str) -> list[tuple[int, str]]:
    """The position and text of each shortcut with exactly these keys, in order."""
    found, position = [], 0
    for weight, detail, text in memory.find(SHORTCUT, keys):
        if detail == keys:
            position = max(position + 1, round(ADDED_USES / weight))
            found.append((position, text))
    return found
