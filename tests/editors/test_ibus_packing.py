from jeepney import DBusAddress, HeaderFields, new_method_call, new_method_return, new_signal
from keystrokes import keys_of

from predictor.editors.ibus.engine import Engine
from predictor.editors.ibus.packing import key_reply, packed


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


def test_a_keys_reply_has_the_same_bytes_as_jeepneys():
    call = new_method_call(DBusAddress("/engine", "a.b", "a.b"), "ProcessKeyEvent")
    call.header.fields[HeaderFields.sender] = "org.freedesktop.DBus"
    for serial, handled in enumerate([True, False, True, False], 1):
        call.header.serial = 300 * serial
        reply = new_method_return(call, "b", (handled,))
        assert key_reply(call, handled, serial) == reply.serialise(serial=serial)
