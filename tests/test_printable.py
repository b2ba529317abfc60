from predictor.files.printable import printable


def test_commands_become_visible_and_text_stays():
    assert printable("\x1b[2J\n\x9b\udcff\u202e") == "␛[2J␊���"
    assert printable("天气\u3000café 👩‍👧") == "天气\u3000café 👩‍👧"
