"""A window with a text field and a password field, for the system's Python: gtk3, gtk4 or qt5.

It prints a line of JSON whenever a field's text or its preedit changes, or it gets the focus.
"""

import json
import sys

state = {"focus": None, "preedit": "", "text": "", "password": ""}


def show(**changes):
    state.update(changes)
    print(json.dumps(state), flush=True)


def gtk(version):
    import gi

    gi.require_version("Gtk", f"{version}.0")
    from gi.repository import GLib, Gtk

    window, box = Gtk.Window(title="Notes"), Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
    window.set_default_size(720, -1)
    for name in ("text", "password"):
        entry = Gtk.Entry()
        if name == "password":
            entry.set_visibility(False)
            entry.set_input_purpose(Gtk.InputPurpose.PASSWORD)
        inner = entry.get_delegate() if version == 4 else entry
        entry.connect("changed", lambda entry, name=name: show(**{name: entry.get_text()}))
        inner.connect("preedit-changed", lambda _, text: show(preedit=text))
        inner.connect("notify::has-focus", lambda w, _, n=name: w.has_focus() and show(focus=n))
        (box.append if version == 4 else box.add)(entry)
    (window.set_child if version == 4 else window.add)(box)
    (window.present if version == 4 else window.show_all)()
    GLib.MainLoop().run()


def qt():
    from PyQt5.QtWidgets import QApplication, QLineEdit, QVBoxLayout, QWidget

    class Entry(QLineEdit):
        def inputMethodEvent(self, event):
            super().inputMethodEvent(event)
            show(preedit=event.preeditString())

    application, window = QApplication([]), QWidget(windowTitle="Notes")
    layout = QVBoxLayout(window)
    for name, echo in (("text", QLineEdit.Normal), ("password", QLineEdit.Password)):
        entry = Entry(objectName=name, echoMode=echo)
        entry.textChanged.connect(lambda text, name=name: show(**{name: text}))
        layout.addWidget(entry)
    application.focusChanged.connect(lambda _, new: new and show(focus=new.objectName()))
    window.show()
    application.exec()


if __name__ == "__main__":
    qt() if sys.argv[1] == "qt5" else gtk(int(sys.argv[1][-1]))
