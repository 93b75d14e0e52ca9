"""Write code, tables and formulas so that they suit a phone and a keyboard."""

import re
from html import escape
from importlib.metadata import version
from pathlib import Path
from typing import Any

from docutils import nodes
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments.lexers import get_lexer_by_name
from pygments.token import STANDARD_TYPES, Operator, Punctuation
from sphinx.writers.html5 import HTML5Translator

from publish import project
from publish.site.formulas import mathml

LONGEST_WHOLE_NAME = 14  # In characters. A longer one may wrap, to fit a table on a phone.
ALLOWANCE = re.compile(r"\(\d+ minutes[^()]*\)$")
RECIPE = project.digest([Path(__file__).read_bytes(), version("pygments")])

# For Markdown inside HTML of our own, which Sphinx does not read.
markdown = MarkdownIt("commonmark", {"typographer": True}).enable(["table", "smartquotes"])
dollarmath_plugin(markdown, renderer=lambda tex, options: mathml(tex, options["display_mode"]))


def code_html(source: str, language: str = "python") -> str:
    """Highlight code. Each line knows its indentation, so that it can wrap from there."""
    inputs = [source, language, RECIPE]
    return project.remembered(
        "code", inputs, lambda: _highlight(source, language).encode()
    ).decode()


def _highlight(source: str, language: str) -> str:
    lines = [""]
    for kind, text in get_lexer_by_name(language).get_tokens(source):
        first, *others = (_token_html(kind, part) for part in text.split("\n"))
        lines[-1] += first
        lines += others
    shown = "".join(map(line_html, lines[:-1]))  # Pygments ends the last line too.
    return f'<div class="highlight"><pre tabindex="0">{shown}</pre></div>'


def _token_html(kind: Any, text: str) -> str:
    style, piece = STANDARD_TYPES.get(kind, ""), escape(text, quote=False)
    if (kind, text) == (Operator, "."):
        return f"<wbr>{piece}"
    if (kind, text) == (Punctuation, "("):
        return f"{piece}<wbr>"
    is_plain = style in ("", "n", "o", "p", "w") or not text.strip()
    return piece if is_plain else f'<span class="{style}">{piece}</span>'


def line_html(html: str) -> str:
    html = html.replace("(<wbr>)", "()").replace("<wbr>." * 3, "...")
    text = re.sub(r"<.*?>", "", html)
    indent = len(text) - len(text.lstrip(" "))
    style = f' style="--indent:{indent}ch"' if indent else ""
    return f'<span class="line"{style}>{html}\n</span>'


class Translator(HTML5Translator):
    def visit_literal_block(self, node: nodes.Element) -> None:
        language = {"default": "python", "none": "text"}.get(node["language"], node["language"])
        code = code_html(node.astext(), language)
        self.body.append(f'<div class="highlight-{escape(language)}">{code}</div>')
        raise nodes.SkipNode

    def starttag(self, node: Any, tagname: str, *others: Any, **attributes: Any) -> str:
        if tagname == "table":  # A keyboard can scroll only what it can focus.
            attributes["tabindex"] = "0"
        return super().starttag(node, tagname, *others, **attributes)


def join_formulas_to_punctuation(app: Any, tree: nodes.document, page: str) -> None:
    """Or a line could break between a formula and its comma."""
    for formula in list(tree.findall(nodes.math)):
        after = formula.next_node(descend=False, siblings=True)
        if isinstance(after, nodes.Text) and (marks := re.match(r"[.,;:?)]+", after)):
            unbroken = nodes.inline("", "", formula.deepcopy(), nodes.Text(marks[0]))
            unbroken["classes"].append("unbroken")
            formula.parent.replace(after, nodes.Text(after[marks.end() :]))
            formula.parent.replace(formula, unbroken)


def keep_short_names_whole(app: Any, tree: nodes.document, page: str) -> None:
    """Or a line could break inside `(4, 2)`, or in a link to lecture 3."""
    for name in tree.findall(lambda node: isinstance(node, nodes.literal | nodes.reference)):
        if " " in name.astext() and len(name.astext()) <= LONGEST_WHOLE_NAME:
            name["classes"].append("unbroken")  # type: ignore[index]


def set_apart_task_allowances(app: Any, tree: nodes.document, page: str) -> None:
    """A lab's heading ends with its minutes and points, which go on a smaller line."""
    for title in tree.findall(nodes.title):
        last = title[-1] if title.children else None  # A heading may be empty.
        if isinstance(last, nodes.Text) and (found := ALLOWANCE.search(last)):
            allowance = nodes.inline("", found[0], classes=["allowance"])
            title.replace(last, [nodes.Text(last[: found.start()]), allowance])
