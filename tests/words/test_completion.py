import random

import pytest
from pages import texts

from predictor import Predictor, train

MAIL = (
    "Thanks for the update. I will send the revised schedule to Anna in London on Monday, "
    "and we can discuss whether the budget still covers it. Let me know if that doesn't work."
)


def own(tmp_path, lines, unit="word", order=3):
    train(lines, order, unit, output=tmp_path / "own.trie")
    return Predictor.load(tmp_path / "own.trie")


@pytest.mark.parametrize(
    ("text", "word", "replaces"),
    [
        ("Thank you very m", "much", 1),
        ("Thank you very ", "much", 0),
        ("and many Thank", "Thanks", 5),
        ("Th", "Thanks", 2),
        ("TH", "THANKS", 2),
        ("so i", "I", 1),
        ("I live in lond", "London", 4),
        ("Fine. tha", "That", 3),
        ("It is fine\ntha", "That", 3),
        ("I dont", "don't", 4),
        ("I don’", "don’t", 4),
        ("we'l", "We'll", 4),
        ("at the cafe", "café", 4),
        ("at the cafe\u0301", "café", 5),
        ("I did not recieve", "receive", 7),
        ("it is on teh", "the", 3),
        ("我用 the comp", "company", 4),
    ],
)
def test_a_word_is_offered(en, text, word, replaces):
    assert (word, replaces) in [(s.text, s.replaces) for s in en.complete(text, 20)]


def test_context_decides_the_first_word(en):
    assert en.complete("Thank you very m", 1)[0].text == "much"
    assert en.complete("See you tomorrow m", 1)[0].text == "morning"


@pytest.mark.parametrize(
    "before",
    ["Use one, e.g.", "It takes approx.", "Acme Inc.", "Acme Ltd.", "the sales dept.", "the govt."],
)
def test_an_abbreviation_does_not_open_a_sentence(en, before):
    assert "the" in texts(en.complete(f"{before} th"))


@pytest.mark.parametrize(
    "before",
    [
        "Me too.",
        "Not anymore.",
        "Get the app.",
        "In the cloud.",
        "For info.",
        "In the USA.",
        "Ask Sam.",
        "Ask Zorb.",
        "At 5 pm.",
        "So do I.",
    ],
)
def test_a_sentence_opens_after_any_other_full_stop(en, before):
    assert "The" in texts(en.complete(f"{before} th"))


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("teh", "the"),
        ("recieve", "receive"),
        ("adn", "and"),
        ("taht", "that"),
        ("wiht", "with"),
        ("becuase", "because"),
        ("does'nt", "doesn't"),
    ],
)
def test_a_slip_in_a_common_word_offers_it_first(en, typed, meant):
    for before in ("", "it is on ", "we can "):
        for k in (1, 5):
            assert en.complete(before + typed, k)[0].text.lower() == meant


def test_an_english_apostrophe_is_no_elision(en):
    assert "ma'and" not in texts(en.complete("yes ma'a"))
    assert all(word.startswith("don'") for word in texts(en.complete("I don'")))


def test_a_slip_leaves_room_for_exact_matches(en):
    assert "Tehran" in texts(en.complete("it is on teh"))
    assert en.complete("I feel anx", 1)[0].text.startswith("anx")


def test_a_word_on_offer_stays_while_the_letters_match(en):
    checked = 0
    for end in (at for at in range(len(MAIL)) if at == 0 or MAIL[at - 1] == " "):
        for word in texts(en.complete(MAIL[:end], 3)):
            for letters in range(1, len(word) + 1):
                assert word in texts(en.complete(MAIL[:end] + word[:letters], 3))
                checked += 1
    assert checked > 200


def test_only_words_are_offered_best_first_and_once(en):
    rng = random.Random(1)
    for _ in range(200):
        shown = en.complete(MAIL[: rng.randrange(len(MAIL))], 8)
        assert all(s.text[0].isalnum() for s in shown)
        assert [s.prob for s in shown] == sorted((s.prob for s in shown), reverse=True)
        assert len({s.text.lower() for s in shown}) == len(shown)


def test_no_word_is_glued_to_a_comma(en):
    assert en.complete("Thanks,") == []


def test_typos_of_the_corpus_are_not_in_the_vocabulary(en):
    assert not {"teh", "recieve", "dont", "definately", "thier", "taht", "adn"} & set(
        en.model.vocabulary
    )


def test_an_obscenity_is_never_volunteered_and_can_be_typed(en):
    for text in ("what the ", "what the f", "what the fuc", "what the fcuk"):
        shown = texts(en.complete(text, 50) + en.phrases(text, 10))
        assert not any("fuck" in suggestion.lower() for suggestion in shown)
    assert "fuck" in texts(en.complete("what the fuck"))
    assert "assume" in texts(en.complete("I ass"))


def test_german(tmp_path):
    german = own(tmp_path, ["Die Straße ist schön.", "Wir gehen über die Straße."])
    assert texts(german.complete("Wir gehen ub", 1)) == ["über"]
    assert texts(german.complete("über die stras", 1)) == ["Straße"]


def test_russian(tmp_path):
    russian = own(tmp_path, ["Большое спасибо за помощь.", "Спасибо, ещё увидимся."])
    assert texts(russian.complete("Большое сп", 1)) == ["спасибо"]
    assert texts(russian.complete("СП", 1)) == ["СПАСИБО"]
    assert texts(russian.complete("за пмоощь", 1)) == ["помощь"]
    assert texts(russian.complete("спасибо, еще", 1)) == ["ещё"]


def test_the_end_of_a_huge_text_is_like_the_end_of_a_line(en):
    assert en.complete("word " * 2_000_000 + MAIL[:60]) == en.complete(MAIL[:60])


@pytest.mark.parametrize(
    "text", ["", " ", "\n", "\ud800", "a\ud800b", "\0\0\0", "x" * 5000, "'", "İ"]
)
def test_odd_text_raises_nothing(en, zh, text):
    for predictor in (en, zh):
        for query in (predictor.next, predictor.complete, predictor.phrases):
            assert len(query(text, 3)) <= 3
            assert query(text, 0) == []
        ghost = predictor.ghost(text)
        assert ghost is None or ghost.text


@pytest.mark.parametrize("text", ['He said "hello"', "I love 😀", "(so)", "the dogs' and foo_"])
def test_nothing_is_offered_where_no_word_can_start(en, text):
    assert en.complete(text) == []


@pytest.mark.parametrize("text", ['He said "', "so (", "well-", '"'])
def test_a_word_can_start_after_an_opening_mark(en, text):
    assert en.complete(text)


def test_context_counts_in_capitals_too(en):
    assert texts(en.complete("THANK YOU VERY MU", 1)) == ["MUCH"]


def test_a_repeated_term_of_the_document_comes_first(en):
    once = "We saw a quokka. "
    assert "quokka" in texts(en.complete("the qu", 3, en.document(once))[1:])
    assert texts(en.complete("the qu", 1, en.document(once + "The quokka ran."))) == ["quokka"]


def test_a_block_is_exact_and_may_span_tokens():
    en = Predictor.load("en")
    for entry in ("e-mail", "let"):
        en.block(entry)
    assert "mail" not in texts(en.complete("send an e-m"))
    assert "let's" in texts(en.complete("so le"))


def test_korean_and_whole_tokens_are_learned(tmp_path):
    for unit, word in [("word", "안녕하세요"), ("token", "kubectl-apply")]:
        predictor = own(tmp_path, ["a b"], unit)
        assert texts(predictor.complete(word[:2], 1, predictor.document(f"a {word} b"))) == [word]


def test_a_plural_possessive_is_no_slip(en):
    assert "parent's" not in texts(en.complete("at my parents'"))


def test_a_typed_accent_is_kept_where_some_word_has_it(tmp_path):
    german = own(tmp_path, ["Sie wurde müde."] * 5 + ["Sie würde gehen."])
    assert texts(german.complete("Sie wür", 2)) == ["würde", "wurde"]
    assert texts(german.complete("Sie wur", 2)) == ["wurde", "würde"]


def test_a_capital_within_a_word_is_kept(en):
    assert all(text.startswith("LaTe") for text in texts(en.complete("I use LaTe")))


def test_only_an_elided_word_takes_any_word_after_it(tmp_path):
    french = own(tmp_path, ["Aujourd'hui l'homme a l'heure.", "Un homme, une heure et l'eau."])
    assert texts(french.complete("Aujourd'h")) == ["Aujourd'hui"]
