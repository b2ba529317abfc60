from jeepney import DBusAddress, new_signal
from keystrokes import keys_of

from predictor.editors.ibus.engine import Engine
from predictor.editors.ibus.packing import packed


def test_it_gives_the_same_bytes_as_jeepney(zh):
    engine = Engine(lambda: ([zh], ""))
    engine.focus_in()
    for key in keys_of("weixiao=<escape>P0 jintiantianqi<c-left><enter>,baidu.com <switch>"):
        engine.press(key)
    engine.set_capabilities(255)
    for key in keys_of("<switch>baidu.com "):
        engine.press(key)
    assert {"DeleteSurroundingText", "ForwardKeyEvent"} < {name for name, _, _ in engine.signals}
    address = DBusAddress("/engine", interface="org.freedesktop.IBus.Engine")
    for serial, signal in enumerate(engine.signals, 1):
        message = new_signal(address, signal.name, signal.signature or None, signal.body)
        assert packed("/engine", signal, serial) == message.serialise(serial=serial)
