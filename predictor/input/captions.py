"""Long candidates, shortened for a row so that what tells them apart still shows."""

from collections.abc import Sequence

from ..suggestion import Suggestion
from ..text.edits import difference

_LONG = 10  # characters
_AROUND = 2  # characters kept on either side of a difference


def captions(page: Sequence[Suggestion], room: int) -> list[str]:
    """The first text gets `room` characters. Any other long one is shown by how it differs."""
    first, *others = [suggestion.text for suggestion in page] or [""]
    rival = next((text for text in others if len(text) > _LONG), first)
    shown = [_shortened(first, rival, room, whole=True)]
    shown += [_shortened(text, first, min(room, _LONG), whole=False) for text in others]
    return shown[: len(page)]


def _shortened(text: str, other: str, room: int, whole: bool) -> str:
    """With `whole`, all the room is used, and the end is kept too: that is where one types."""
    if len(text) <= room:
        return text
    edit = difference(other, text)
    around = min(_AROUND, room // 4)
    start, longest = max(0, edit.start - around), max(room // 2 if whole else room - 2, 1)
    stop = min(edit.start + len(edit.inserted) + around, start + longest)
    if other.startswith(text) or (whole and len(text) - start < room):
        return "…" + text[len(text) - room + 1 :]
    piece = "…" * (start > 0) + text[start:stop] + "…" * (stop < len(text))
    return piece + text[max(stop, len(text) - room + len(piece)) :] * whole
