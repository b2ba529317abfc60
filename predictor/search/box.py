"""`phrases` and `ghost` for a model that holds a list of queries."""

from itertools import chain, islice

from ..ngram.model import Model
from ..suggestion import Suggestion
from ..text import units
from ..text.filters import WordList, keeping_accents
from .filtering import is_allowed
from .keys import MAX_QUERY, search_key
from .queries import QueryList

_MOST_PASSED_OVER = 2_000  # repeated or filtered matches; bounds the time of one call
_REORDERED = 50  # matches, among which those with the typed accents come first
_SURE = 0.6  # the share of the matching counts that a ghost's query must have


class SearchBox:
    def __init__(self, model: Model) -> None:
        self._unit, self._spaced = model.unit, model.spaced
        with model.parsing():
            self._list = QueryList(model.query_arrays)

    def phrases(self, text: str, k: int, blocked: WordList) -> list[Suggestion]:
        if k < 1 or (line := _last_line(text)) is None:
            return []
        queries, begun, prob = self._list, self._begun(line), 1.0
        found: list[Suggestion] = []
        seen: set[int] = set()
        ranks = queries.matches(search_key(line))
        if not line.isascii() and (keeps := keeping_accents(line)):  # мой дом before мои документы
            first = sorted(islice(ranks, _REORDERED), key=lambda at: not keeps(queries.query(at)))
            ranks = chain(first, ranks)
        for looked_at, rank in enumerate(ranks):
            if len(found) + _MOST_PASSED_OVER < looked_at:
                break
            if rank in seen:
                continue
            seen.add(rank)
            query = queries.query(rank)
            replaces = begun if query.startswith(line) else len(line)
            if (rest := query[len(line) - replaces :]) and is_allowed(query, line, blocked):
                prob = min(prob, queries.counts[rank] / queries.total)
                found.append(Suggestion(rest, replaces, prob))
                if len(found) == k:
                    break
        return found

    def ghost(self, text: str, blocked: WordList) -> Suggestion | None:
        """Ghost text only adds, so the query must go on from the line letter for letter."""
        if (line := _last_line(text)) is None:
            return None
        rank, share = self._list.commonest(search_key(line)) or (0, 0.0)
        if share < _SURE:
            return None
        query, begun = self._list.query(rank), self._begun(line)
        if query == line or not query.startswith(line) or not is_allowed(query, line, blocked):
            return None
        return Suggestion(query[len(line) - begun :], begun, share)

    def _begun(self, line: str) -> int:
        """The length of the word being typed, which a word model's suggestions include."""
        tokens = units.split(line, self._unit) if self._spaced else []
        return len(tokens[-1]) if tokens and line.endswith(tokens[-1]) else 0


def _last_line(text: str) -> str | None:
    """None if it is longer than any query."""
    line = text[-MAX_QUERY - 1 :].rpartition("\n")[2].rpartition("\r")[2]
    return line.lstrip() if len(line) <= MAX_QUERY else None
