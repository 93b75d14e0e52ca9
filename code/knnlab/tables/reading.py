"""Read a table as people really save it, or say why it cannot be read safely."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from knnlab.tables import headers, limits
from knnlab.tables.column_types import Column, decimal_marks, refuse_words
from knnlab.tables.numbers import Rows
from knnlab.tables.stray_rows import stray_rows


def read_table(
    path: str | Path,
    *,
    sep: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    header: int | None = None,
    names: Sequence[str] | None = None,
    skip: int | Collection[int] = (),
    keep: int | Collection[int] = (),
    decimal: str | Mapping[str, str] | None = None,
    text: str | Collection[str] = (),
    missing: str | float | Collection[str | float] = (),
) -> pd.DataFrame:
    """Read a CSV, TSV or xlsx file into a DataFrame.

    A column becomes numbers only if every value in it is a number or missing. Other columns
    stay text, as written: dates, codes such as 007, and labels such as "NA". Empty cells
    become NaN. Where a file can be read in two ways, the error names the option to pass:

    - `sep`: the character between cells, or `""` for a single column.
    - `encoding`: such as `"cp1250"`. UTF-8, UTF-16 and most Windows-1252 files need none.
    - `sheet`: a worksheet's name.
    - `header`: the line of the column names, counted from 1.
    - `names`: the column names, for a file that has none. With `header`, they replace it.
    - `skip`: lines that are not examples, such as units, totals and notes.
    - `keep`: lines that only look like those.
    - `decimal`: `"."` or `","`, or a dict of them by column, for numbers such as 1.234.
    - `text`: columns to keep as text.
    - `missing`: what means "no value" among numbers, such as -999, besides NA and its kin.

    The limits are 50 MB (100 MB unzipped, for a workbook) and 20 million cells.
    """
    path = Path(path).expanduser()
    skip, keep, text, missing = map(_as_list, (skip, keep, text, missing))
    rows, dot_is_usual = _rows(path, sep, encoding, sheet)
    skipped = set(skip)
    rows = {
        line: row for line, row in rows.items() if line not in skipped and row.count("") < len(row)
    }
    if len(rows) < (1 if names else 2):
        raise ValueError(f"{path.name} needs a row of column names and at least one row of data.")
    cells = _cells_by_name(rows, header, names and _as_list(names))
    if unknown := {*text, *(decimal if isinstance(decimal, Mapping) else ())} - set(cells):
        raise ValueError(f"There is no column {unknown}. The columns are {list(cells)}.")
    columns = [Column(name, cells[name], missing, name in text) for name in cells]
    marks = decimal_marks(columns, decimal, dot_is_usual)
    _refuse_stray_rows(columns, marks, skip, keep, may_be_title=not (header or names))
    for column in columns:
        refuse_words(column, missing, text)
    return pd.DataFrame({column.name: column.values(marks[column.name]) for column in columns})


def _as_list(option: Any) -> list:
    return (
        list(option) if isinstance(option, Iterable) and not isinstance(option, str) else [option]
    )


def _rows(
    path: Path, sep: str | None, encoding: str | None, sheet: str | None
) -> tuple[Rows, bool]:
    """Return the file's rows, and whether its kind of file usually has decimal points."""
    if not path.is_file():
        raise FileNotFoundError(
            f"There is no file {str(path)!r}. Put it beside the notebook, or upload it in Colab, "
            "and check its name."
        )
    limits.refuse_size(path.name, path.stat().st_size, limits.LARGEST_FILE_MB)
    if path.suffix.lower() in (".xls", ".ods", ".numbers"):
        raise ValueError(f"{path.name} is not CSV, TSV or xlsx. Save it as one of those.")
    # Imported here, since a search or a plot should not wait for their libraries.
    if path.suffix.lower() == ".xlsx":
        from knnlab.tables.workbooks import workbook_rows

        return workbook_rows(path, sheet), True
    from knnlab.tables.text_files import text_rows

    rows, sep = text_rows(path, sep, encoding)
    return rows, sep in (",", " ")


def _cells_by_name(rows: Rows, header: int | None, names: Sequence | None) -> dict[str, pd.Series]:
    if names and header is None:
        body = headers.below_titles(rows, len(names))
        return headers.named_columns(body, names, f"the {len(names)} names")
    if header is None:
        header = headers.first_full_line(rows)
        headers.refuse_example_as_header(rows, header)
    if header not in rows or header == max(rows):
        raise ValueError(f"Line {header} cannot be the header: it is empty, or no data follows.")
    body = {line: cells for line, cells in rows.items() if line > header}
    source = f"the {len(names)} names" if names else f"the header on line {header}"
    return headers.named_columns(body, names or rows[header], source)


def _refuse_stray_rows(
    columns: list[Column], marks: dict[str, str], skip: list, keep: list, may_be_title: bool
) -> None:
    lines = columns[0].cells.index
    strays = {int(lines[row]): kind for row, kind in stray_rows(columns, marks).items()}
    strays = {line: kind for line, kind in strays.items() if line not in keep}
    if not strays:
        return
    line, kind = next(iter(strays.items()))
    others = f", and {len(strays) - 1} more lines are no examples either" if len(strays) > 1 else ""
    message = (
        f"Line {line} looks like {kind}, not an example{others}. Pass skip={[*skip, *strays]} "
        f"to leave such lines out, or keep={[*keep, *strays]} if they are examples."
    )
    if may_be_title and kind == "units or names":
        message += f" If it holds the names, under a title, pass header={line}."
    raise ValueError(message)
