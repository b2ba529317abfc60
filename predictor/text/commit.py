"""Text that a user has finished: the unit of learning."""

from dataclasses import dataclass

CONTEXT = 1_000  # characters before a commit that may show it to be secret


@dataclass(frozen=True, slots=True)
class Commit:
    text: str
    before: str = ""  # what precedes it in its field
    own: int = 0  # how many characters at the end of `before` the user wrote there
    picked: bool = False  # taken from a menu, and not merely typed
    # If it was converted from pinyin: each character's syllable, or "" for a key that was kept.
    reading: tuple[str, ...] | None = None
    corrected: bool = False  # whether the user preferred it to the first candidate
    mended: tuple[range, ...] = ()  # the words of it that the user chose within a sentence
    is_private: bool = False  # such as an amount in hanzi; nothing of it is learned
