import pytest
from commands import as_json, succeed
from oracle import hanzi, random_corpus
from scipy.sparse import load_npz
from sklearn.feature_extraction.text import CountVectorizer

from predictor import key_grams

LINES = [" ".join(line.split()) or "a" for line in random_corpus(0, 300, "a b" + hanzi(5), 40)]
SPLITTERS = {
    "char": {"analyzer": "char"},
    "byte": {"analyzer": "char", "preprocessor": lambda line: line.encode().decode("latin-1")},
    "token": {"token_pattern": r"\S+"},
    "word": {"token_pattern": r"\w+"},
}


@pytest.mark.parametrize("unit", SPLITTERS)
@pytest.mark.parametrize(("n", "threshold"), [(1, 1), (2, 1), (3, 4), (7, 1)])
def test_agrees_with_scikit_learn(unit, n, threshold, tmp_path):
    vectorizer = CountVectorizer(ngram_range=(n, n), lowercase=False, **SPLITTERS[unit])
    theirs = vectorizer.fit_transform(LINES)
    totals = dict(zip(vectorizer.get_feature_names_out(), theirs.sum(axis=0).A1, strict=True))

    found = key_grams(LINES, n, unit, threshold)
    counts = dict(zip(found.grams, found.counts, strict=True))
    assert counts == {gram: count for gram, count in totals.items() if count >= threshold}
    assert list(found.counts) == sorted(found.counts, reverse=True)
    found.save_vectors(tmp_path / "vectors.npz")
    columns = [vectorizer.vocabulary_[gram] for gram in found.grams]
    assert (load_npz(tmp_path / "vectors.npz") != theirs[:, columns]).nnz == 0


def test_a_document_for_each_file(tmp_path):
    for name, text in {"1": "aba\nab", "2": "", "3": "ba"}.items():
        (tmp_path / name).write_text(text)
    found = key_grams(tmp_path, per_file=True)
    found.save_vectors(tmp_path / "vectors.npz")
    assert found.grams == ["ab", "ba"]
    assert load_npz(tmp_path / "vectors.npz").toarray().tolist() == [[2, 1], [0, 0], [0, 1]]


@pytest.mark.parametrize("gram", ["=cmd|calc!A1", "@SUM(1)", "+1", "-1", '"=1"', "'tis"])
def test_a_spreadsheet_reads_each_gram_as_text(gram):
    command = ["grams", "-", "-n", 1, "--unit", "token"]
    assert succeed(*command, stdin=f"{gram} {gram} a=b") == f"2\t'{gram}\n1\ta=b\n"
    assert as_json(*command, stdin=gram)["grams"] == [gram]


@pytest.mark.parametrize("unit", SPLITTERS)
def test_a_window_longer_than_every_line(unit):
    assert key_grams(["a b"], 9, unit).grams == []
