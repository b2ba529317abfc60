"""A candidate source for personal names: a surname, and a given name of one or two characters."""

from ..ngram.vocabulary import UNK_ID
from .decoder import Site
from .features import Features
from .lexicon import Sounds
from .path import Path, Span
from .scoring import Scorer
from .syllables import Reading

_NAMES = 3
_LEAST_COST = 1.8  # for each character; about that of the commonest names
_ABOVE_FLOOR = 2.7  # an unlisted name that is far behind would only clutter the page


class NameSource:
    def __init__(self, scorer: Scorer) -> None:
        self._scorer, self._tables = scorer, scorer.lexicon.tables

    def extend(self, site: Site) -> list[Path]:
        decoder, scorer, paths = site.decoder, self._scorer, []
        weights, positions = scorer.weights, decoder.positions
        runs: list[tuple[tuple[int, ...], Sounds]] = []
        for last in site.edges:
            if last.sound and not last.cost:
                for middle in positions[last.start].edges:
                    if middle.sound and not middle.cost:
                        runs.append(
                            pair := ((middle.start, last.start), (middle.sound, last.sound))
                        )
                        for start, sound, cost in positions[middle.start].edges:
                            if sound and not cost:
                                runs.append(((start, *pair[0]), (sound, *pair[1])))
        for cuts, sounds in runs:
            path = decoder.columns[cuts[0]].beam[0]
            affordable = (path.score + weights.names - site.floor - _ABOVE_FLOOR) / weights.name
            if affordable < _LEAST_COST * len(sounds):
                continue
            for cost, text, reading in self._names(sounds):
                if cost < affordable:
                    features = Features(
                        name=-cost,
                        name_context=scorer.words.state(path.word_key).logprob(UNK_ID),
                        name_characters=scorer.character_gain(path, text),
                        names=1,
                    )
                    span = Span(cuts, sounds, 0.0, None, is_guess=True)
                    paths.append(scorer.extend(path, span, text, reading, features).as_unknown())
        return paths

    def _names(self, sounds: Sounds) -> list[tuple[float, str, Reading]]:
        lexicon = self._scorer.lexicon
        reading = tuple([lexicon.syllables[sound.likeliest] for sound in sounds])
        names = [
            (surname_cost + cost, surname + given, reading)
            for surname, surname_cost in self._tables["surnames"].texts(reading[0])
            for given, cost in self._tables["given_names"].texts("'".join(reading[1:]))
        ]
        return sorted(names)[:_NAMES]
