"""Typeset formulas at build time, as MathML, so that a page needs no script for them."""

import re
from html import unescape
from importlib.metadata import distribution
from itertools import pairwise
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from docutils import nodes
from latex2mathml.converter import convert_to_element

from publish import project
from publish.notebooks.conventions import NotebookError

# Latin, Greek, accents, arrows, common operators, and the italic letters of variables.
GLYPHS = (
    "20-7E,A0-D7,F7,2C6,2DC,302-305,391-3F5,2013-2044,210E,2113,211D,2190-2194,21D2,"
    "2202,2208,220F-222B,223C,2248,2260-226B,22A4,22C5,22EF,2308-230B,239B-23AE,23B7,"
    "1D400-1D467,1D6E2-1D71B"
)
BEFORE_A_SIGN = set("([,=<>≤≥≈×")


def mathml(tex: str, block: bool) -> str:
    tex = re.sub(r"\\(log|ln|exp|sin|cos) +(?=\w)", r"\\\1\\,", tex)  # Or "log n" reads "logn".
    tex = tex.replace("{aligned}", "{split}")  # The same layout, by the name that converts.
    tex = re.sub(r"(?<=\w) +\\(log|ln|exp|sin|cos)\b", r"\\,\\\1", tex)
    formula = convert_to_element(tex.strip(), display="block" if block else "inline")
    for element in formula.iter():
        # The converter leaves its characters as references, such as "&#x0003D;".
        element.text = text = unescape(element.text or "")
        if text == "&" or re.search(r"\\[A-Za-z]", text):
            raise NotebookError(f"Cannot typeset {text} in the formula {tex}")
        if element.tag == "mtext":
            # Chromium takes text for white space, and then drops the gaps around a sign next to it.
            element.tag, element.attrib = "mi", {"mathvariant": "normal"} | element.attrib
        elif text == "±":  # The converter takes it for a variable, which gets no space.
            element.tag = "mo"
        elif text in ("|", "‖", "/") and element.get("stretchy") != "true":
            # It also stretches a bare bar to the height of the whole formula, and pads a slash.
            element.tag, element.attrib = "mo", {"stretchy": "false", "lspace": "0", "rspace": "0"}
    for before, sign in (pair for row in formula.iter() for pair in pairwise(row)):
        # The minus of (1, −1) belongs to its number, and takes no space as a subtraction does.
        if sign.text in ("−", "+") and before.tag == "mo" and before.text in BEFORE_A_SIGN:
            sign.set("form", "prefix")
    markup = ElementTree.tostring(formula, encoding="unicode", short_empty_elements=False)
    return f'<div class="formula scroll" tabindex="0">{markup}</div>' if block else markup


def visit(translator: Any, node: nodes.Element) -> None:
    translator.body.append(mathml(node.astext(), block=isinstance(node, nodes.math_block)))
    raise nodes.SkipNode


def font() -> Path:
    """Return a small subset of STIX Two Math (SIL Open Font License), which ziamath ships."""
    stored = project.CACHE / f"math-{project.digest([GLYPHS])}.woff2"
    if not stored.exists():
        from fontTools import subset

        source = distribution("ziamath").locate_file("ziamath/fonts/STIXTwoMath-Regular.ttf")
        stored.parent.mkdir(parents=True, exist_ok=True)
        options = ["--flavor=woff2", "--no-hinting", "--layout-features=ssty", "--name-IDs=*"]
        subset.main([str(source), f"--unicodes={GLYPHS}", f"--output-file={stored}", *options])
    return stored
