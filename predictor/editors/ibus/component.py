"""The file that tells ibus-daemon of the engine, and how to start it."""

import shlex
import sys
from importlib.metadata import version
from xml.etree import ElementTree

ENGINE = "predictor"
BUS_NAME = "org.freedesktop.IBus.Predictor"


def component_xml() -> str:
    # -P, because the daemon starts it in a folder that may hold anything.
    command = shlex.join([sys.executable, "-P", "-m", "predictor", "ibus"])
    shared = {"description": "Pinyin and English, from n-gram models", "license": "MIT"}
    component = _element(
        "component", name=BUS_NAME, exec=command, version=version("ngram-predictor"), **shared
    )
    engine = _element(
        "engine",
        name=ENGINE,
        longname="Predictor",
        language="zh_CN",
        layout="default",  # keeps the user's own
        symbol="中",
        icon_prop_key="InputMode",
        **shared,
    )
    ElementTree.SubElement(component, "engines").append(engine)
    ElementTree.indent(component)
    return ElementTree.tostring(component, "unicode") + "\n"


def _element(tag: str, /, **children: str) -> ElementTree.Element:
    element = ElementTree.Element(tag)
    for name, text in children.items():
        ElementTree.SubElement(element, name).text = text
    return element
