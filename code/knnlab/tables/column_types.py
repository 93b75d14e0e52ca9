"""Decide whether a column holds numbers or text, from its own cells."""

import re
from collections.abc import Collection, Mapping

import numpy as np
import pandas as pd

from knnlab.tables.numbers import MARKS, Cell, as_numbers

MISSING = ("", "na", "n/a", "#n/a", "nan", "null", "?", "-", ".")
# As a number, such a code would lose its leading zeros or its last digits.
DIGIT_CODE = re.compile(r"0[0-9]+|[0-9]{16,}")
# "PC 17599", "A/5 21171" and "b52", but not "about 5" or "3 cm".
LETTER_CODE = re.compile(
    r"[A-Z][A-Z./ -]*[0-9].*|[A-Za-z]+[-_]?[0-9]\S*|[0-9]+[A-Z-]+[0-9]+[A-Z]\S*"
)
# Left as text, a column of prices, percentages or accountants' negatives would become categories.
DECORATED = re.compile(r"[-+]?[$€£¥] ?-?[\d.,]+|[-+]?[\d.,]+ ?[$€£¥%]|\([\d.,]+\)|[\d.,]+-")
WHOLE = re.compile(r"[-+−]?[0-9]{1,15}")


class Column:
    """A column's cells, each read with both decimal marks. Each distinct cell is read once."""

    def __init__(
        self, name: str, cells: pd.Series, missing: Collection[Cell], as_text: bool
    ) -> None:
        self.name, self.cells = name, cells
        self.codes, distinct = cells.factorize()
        self.distinct = distinct.to_numpy(dtype=object)
        self.readings = {mark: as_numbers(self.distinct, mark) for mark in MARKS}
        dot, comma = (~np.isnan(self.readings[mark]) for mark in MARKS)
        self.absent = self._among(missing, is_number=dot | comma)
        self.numeric = (dot | comma) & ~self.absent
        self.words = ~(self.numeric | self.absent)
        self.unclear = self.numeric & dot & comma & (self.readings["."] != self.readings[","])
        # A value such as 1,5 or 0.25 can be read only one way.
        only = {".": dot & ~comma, ",": comma & ~dot}
        self.proven_marks = {mark for mark in MARKS if (only[mark] & self.numeric).any()}
        self.is_text = as_text or self._looks_like_text()

    def _among(self, missing: Collection[Cell], is_number: np.ndarray) -> np.ndarray:
        words = {*MISSING, *(str(word).strip().casefold() for word in missing)}
        found = np.zeros(len(self.distinct), bool)
        found[~is_number] = [cell.casefold() in words for cell in self.distinct[~is_number]]
        for mark in MARKS:  # So that -999 also finds -999.0.
            found |= np.isin(self.readings[mark], as_numbers(missing, mark))
        return found

    def _looks_like_text(self) -> bool:
        counts = np.bincount(self.codes)
        words, word_counts = self.distinct[self.words], counts[self.words]
        decorated = sum(n for word, n in zip(words, word_counts) if DECORATED.fullmatch(word))
        numberlike = counts[self.numeric].sum() + decorated
        if not numberlike or word_counts.sum() - decorated > numberlike:
            return True
        numbers = self.distinct[self.numeric]
        if any(map(DIGIT_CODE.fullmatch, [cell for cell in numbers if isinstance(cell, str)])):
            return True
        codes = sum(n for word, n in zip(words, word_counts) if LETTER_CODE.fullmatch(word))
        return 2 * codes > word_counts.sum() and all(str(cell).isdigit() for cell in numbers)

    def numbers(self, mark: str) -> np.ndarray:
        """Each row's number, or NaN. `mark` settles the cells that can be read both ways."""
        (other,) = set(MARKS) - {mark}
        values = np.where(np.isnan(self.readings[mark]), self.readings[other], self.readings[mark])
        return np.where(self.numeric, values, np.nan)[self.codes]

    def values(self, mark: str) -> np.ndarray:
        """Return the column as numbers or as text, and never half of each."""
        if self.is_text:
            return np.array([str(cell) or np.nan for cell in self.distinct], object)[self.codes]
        is_whole = self.numeric.all() and all(WHOLE.fullmatch(str(c)) for c in self.distinct)
        return self.numbers(mark).astype(int if is_whole else float)


def decimal_marks(
    columns: list[Column], decimal: str | Mapping[str, str] | None, dot_is_usual: bool
) -> dict[str, str]:
    """Return each column's decimal mark, or ask about those whose numbers fit both."""
    given = decimal if isinstance(decimal, Mapping) else {c.name: decimal for c in columns}
    if wrong := set(given.values()) - {*MARKS, None}:
        raise ValueError(f'decimal must be "." or ",", not {wrong.pop()!r}.')
    in_file = set().union(*(column.proven_marks for column in columns if not column.is_text))
    usual = in_file or ({"."} if dot_is_usual else set())
    marks, unclear = {}, {}
    for column in columns:
        doubtful = [] if column.is_text else column.distinct[column.unclear]
        written = {mark for mark in MARKS if any(mark in cell for cell in doubtful)}
        if len(column.proven_marks) == 1:
            (marks[column.name],) = column.proven_marks
        elif mark := given.get(column.name):
            marks[column.name] = mark
        # Other columns may confirm that a mark is a decimal point, but never that it is not.
        elif not written or (len(written) == 1 and written == usual):
            marks[column.name] = min(written, default=".")
        else:
            unclear[column.name] = doubtful[0]
    if unclear:
        raise ValueError(_unclear_marks(unclear, decimal))
    return marks


def _unclear_marks(unclear: dict[str, str], decimal: str | Mapping[str, str] | None) -> str:
    name, cell = next(iter(unclear.items()))
    as_dot, as_comma = (f"{as_numbers([cell], mark)[0]:.15g}" for mark in MARKS)
    message = (
        f"The decimal mark is unclear: see {cell} in column {name!r}. "
        f'Pass decimal="." if that is {as_dot}, or decimal="," if it is {as_comma}.'
    )
    if len(unclear) > 1 or decimal:
        message += f" To give each of {list(unclear)} its own mark, pass a dict by column name."
    return message


def refuse_words(column: Column, missing: Collection[Cell], text: Collection[str]) -> None:
    """Stop at a word among numbers. The advice repeats the options that were already given."""
    if column.is_text or not column.words.any():
        return
    row = column.words[column.codes].argmax()
    # A cell with a digit, such as "3 cm", holds a value. A spreadsheet's "#DIV/0!" does not.
    gaps = [word for word in column.distinct[column.words] if re.fullmatch(r"#.*|\D+", word)]
    advice = "Save it as a plain number, or pass "
    if column.cells.iloc[row] in gaps[:8]:
        advice = f'Pass missing={[*missing, *gaps[:8]]} if that means "no value", or '
    raise ValueError(
        f"Column {column.name!r} is mostly numbers, but line {column.cells.index[row]} has "
        f"{column.cells.iloc[row]!r}. {advice}text={[*text, column.name]} to keep it as text."
    )
