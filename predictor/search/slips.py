"""The keys that start one slip away from what was typed: a Damerau-Levenshtein distance of 1."""

from collections.abc import Iterator

from .index import Index

# Hanzi start here. They are picked and not pressed, and thousands could stand in for each.
_FIRST_HANZI = "\u3400"
_LEAST_TYPED = 3  # characters; fewer are one slip away from nearly anything


def doubtful_places(typed: str, matched: bool, later_words: Index) -> range:
    """Where a slip may be. In a line that `matched` as it is, the finished words are trusted."""
    if len(typed.rstrip()) < _LEAST_TYPED:
        return range(0)
    last_word = typed.rfind(" ") + 1
    stop = len(typed) if len(typed) - last_word >= _LEAST_TYPED else last_word
    if matched:
        return range(last_word, stop)
    # All that follows a slip is right. So if no query has the words from some space on, the slip
    # is among them, or it swapped that space with the character before.
    space = len(typed)
    while (space := typed.rfind(" ", 0, space)) > 0:
        rest = typed[space + 1 :]
        if rest[:1].isalnum() and not later_words.find(rest, later_words.all):
            return range(space - 1, stop)
    return range(stop)


def corrected_spans(index: Index, typed: str, places: range) -> Iterator[range]:
    """Walks down the typed text, and at each of `places` tries only characters that occur there."""
    span = index.all
    for at in places:
        before, pressed, after = typed[:at], typed[at], typed[at + 1 :]
        if not (span := index.find(before, span)):
            return
        if pressed < _FIRST_HANZI:
            yield index.find(before + after, span)  # an extra character
            if after:
                yield index.find(before + after[0] + pressed + after[1:], span)  # two swapped
                for meant, branch in index.branches(before, span, _FIRST_HANZI):
                    yield index.find(before + meant + after, branch)  # a wrong one
                    yield index.find(before + meant + pressed + after, branch)  # one left out
