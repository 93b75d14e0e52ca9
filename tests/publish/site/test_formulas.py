from xml.etree import ElementTree

import pytest

from publish.notebooks.conventions import NotebookError
from publish.site.formulas import mathml


def test_an_unknown_tex_command_stops_the_build():
    with pytest.raises(NotebookError, match="nosuch"):
        mathml(r"\nosuch{x}", block=False)


def test_a_formula_keeps_its_characters_and_its_bars_do_not_stretch():
    formula = ElementTree.fromstring(mathml(r"|a| < \gamma \text{ km}", block=False))
    assert "".join(formula.itertext()) == "|a|<γ\N{NO-BREAK SPACE}km"
    assert [bar.get("stretchy") for bar in formula.iter() if bar.text == "|"] == ["false"] * 2


def test_a_numbers_sign_is_not_spaced_as_a_subtraction():
    formula = ElementTree.fromstring(mathml(r"(a) - 2 = (1, -1) - \exp(-2)", block=False))
    forms = [sign.get("form") for sign in formula.iter() if sign.text == "−"]
    assert forms == [None, "prefix", None, "prefix"]
