from predictor.demo.search_box import SAMPLE, QueryCompleter, main
from prompt_toolkit.application import create_app_session
from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.document import Document
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import DummyOutput

from predictor import Predictor, train


def test_the_menu_shows_whole_queries(tmp_path):
    train(list(SAMPLE), unit="token", output=tmp_path / "queries.trie")
    completer = QueryCompleter(Predictor.load(tmp_path / "queries.trie"))
    (found,) = completer.get_completions(Document("new y"), CompleteEvent())
    assert (found.display_text, found.text, found.start_position) == (
        "new york times",
        "york times",
        -1,
    )


def test_it_runs_until_the_input_ends(capsys):
    with create_pipe_input() as keys, create_app_session(keys, DummyOutput()):
        keys.send_text("news\r\x04")
        main([])
    assert "You searched for: news" in capsys.readouterr().out
