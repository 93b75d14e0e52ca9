import ast
import datetime
import re

import numpy as np
import openpyxl
import pandas as pd
import pytest

import knnlab as kl
from knnlab.tables import limits

CLEAN = "town,size,count,kind\nMontréal,1.5,10,NA\nSt. Jean,-0.25,7,None\nBrôme,,3,old\n"
EXPECTED = pd.DataFrame(
    {
        "town": ["Montréal", "St. Jean", "Brôme"],
        "size": [1.5, -0.25, np.nan],
        "count": [10, 7, 3],
        "kind": ["NA", "None", "old"],
    }
)
EUROPEAN = CLEAN.replace(",", ";").replace("1.5", "1,5").replace("0.25", "0,25")
FORMS = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "semicolons and decimal commas": EUROPEAN,
    "quoted decimal commas": CLEAN.replace("1.5", '"1,5"').replace("-0.25", '"-0,25"'),
    "spaces after commas": CLEAN.replace(",", ", "),
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "title": "Survey of towns\n\n" + CLEAN,
    "title with a comma": "Towns, 2024\n" + CLEAN,
    "padded title": "Survey, spring;;;\n;;;\n" + EUROPEAN,
    "Excel's separator line": "sep=;\n" + EUROPEAN,
    "empty rows": "\n" + CLEAN.replace("\n", "\n\n,,,\n"),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "missing as a word": CLEAN.replace(",,", ",n/a,"),
}


@pytest.fixture
def read(tmp_path):
    def save_and_read(content, encoding="utf-8", given=None, **options):
        (tmp_path / "table.CSV").write_bytes(content.encode(encoding))
        return kl.read_table(tmp_path / "table.CSV", encoding=given, **options)

    return save_and_read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("form", FORMS)
def test_ordinary_forms_give_the_same_table(form, encoding, read):
    pd.testing.assert_frame_equal(read(FORMS[form], encoding), EXPECTED)


@pytest.mark.parametrize("name", ["cars.csv", "towns.csv"])
def test_a_clean_file_reads_as_in_pandas(name):
    path = kl.datasets.path(name)
    pd.testing.assert_frame_equal(kl.read_table(path), pd.read_csv(path))


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("a,b\n007,x\n12,y\n", {}, ["007", "12"]),
        ("a,b\n12345678901234567890,x\n1,y\n", {}, ["12345678901234567890", "1"]),
        ("a,b\n01/02/2024,x\n03/04/2024,y\n", {}, ["01/02/2024", "03/04/2024"]),
        ('a,b\n"1,234.5",x\n"2,000",y\n', {}, [1234.5, 2000]),
        ("a;b\n1.234,5;x\n2 000;y\n", {}, [1234.5, 2000]),
        ("a,b\n1.234,x\n2.345,y\n", {}, [1.234, 2.345]),
        ("a;b\n1,234;x\n2,345;y\n", {"decimal": ","}, [1.234, 2.345]),
        ("a;b\n1,234;0,5\n2,345;1\n", {}, [1.234, 2.345]),
        ("a,b\n1e3,x\n−2,y\n", {}, [1000, -2]),
        ('a,b\n"one,\n""two""",x\nit\'s,y\n', {}, ['one,\n"two"', "it's"]),
        ("a,b\n1,x\n2,y\nmany,z\n", {"text": ["a"]}, ["1", "2", "many"]),
        ("a,2020\nx,1\ny,2\n", {"header": 1}, ["x", "y"]),
        (",a\n0,5\n1,6\n", {}, [5, 6]),
        ("a\nNew York\nSan Jose\n", {}, ["New York", "San Jose"]),
        ("Title\na,b\n1,x\n2,y\n", {}, [1, 2]),
        ("a;b\n1,5;2.5\n2,5;3.5\n", {}, [1.5, 2.5]),
        ("id,a\n1,Action|Comedy|War\n", {}, ["Action|Comedy|War"]),
        ("id,a\n1,x|y\n2,u|v\n3,w|z\n", {}, ["x|y", "u|v", "w|z"]),
        ("a b l\n1.5 2 x\n", {}, [1.5]),
        ("Title\n  l   a\n  x   1,5 \n  y  12,5\n", {}, [1.5, 12.5]),
        ("a\n12 Main St\n5 Oak Ave\n", {}, ["12 Main St", "5 Oak Ave"]),
        ("Towns, 2024\nb;a\nx;1,5\ny;2,5\n", {}, [1.5, 2.5]),
        ("a,n\ngood,5\npoor,2\naverage,4\n", {}, ["good", "poor", "average"]),
        ("a,n\naverage,5\npoor,1\naverage,3\n", {}, ["average", "poor", "average"]),
        ("a,b\n100,x\n200,y\n300,z\n", {}, [100, 200, 300]),
        ("a,b\n0,x\n1,y\n2,z\n3,w\n", {}, [0, 1, 2, 3]),
        ("a,b\n1138,x\nPC 1759,y\n3734,z\n", {}, ["1138", "PC 1759", "3734"]),
        ("a,b\n1138,x\nA/5 21,y\n3734,z\n", {}, ["1138", "A/5 21", "3734"]),
        ("a,b,c,d\n1,,,\n2,,,\n3,,,x\n", {}, [1, 2, 3]),
    ],
)
def test_values_keep_their_meaning(text, options, expected, read):
    assert read(text, **options)["a"].tolist() == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "at least one row"),
        ("a,b\n", "at least one row"),
        ("a;b\n1,234;x\n2,345;y\n", "decimal mark is unclear: see 1,234"),
        ("a;b\n1.234;x\n2.345;y\n", "decimal mark is unclear"),
        ("a,b\n1,x\n2,y\n3 cm,z\n", "'a' is mostly numbers, but line 4 has '3 cm'"),
        ("a,b\n1,x\n2,y\nNone,z\n", "line 4 has 'None'"),
        ("a,b\n1,x\n2,y,extra\n3,z\n4,w\n", "Line 3 has 3 fields"),
        ("a,b\n1,x\n2,y\n3\n", "Line 4 has 1 field"),
        ("a,b\nx,y\na,b\nz,w\n", "Line 3 repeats the header"),
        ('a,b\n1,"x\n2,y\n3,z\n', "Line 2.*quotation mark"),
        ("1.5,2,x\n3.5,4,y\n", "should name the columns"),
        ("a,,c\nx,y,z\nu,v,w\n", "Name every column"),
        ("a,b\n$5.00,x\n$7.50,y\n", "line 2 has '.5.00'. Save it as a plain number"),
        ("a,b\n(5),x\n(6),y\n7,z\n", "plain number"),
        ("a,b\nx,1\ny,2\nTotal,3\n", "Line 4 looks like sums"),
        ("a,a\n1,2\n", "Two columns are named 'a'"),
        ("\0\1\2\0\0\3" * 9, "not text"),
    ],
)
def test_an_unclear_file_gets_a_message(text, message, read):
    with pytest.raises(ValueError, match=message):
        read(text)


def test_a_workbook(tmp_path):
    path, workbook = tmp_path / "towns.XLSX", openpyxl.Workbook()
    rows = EXPECTED.astype(object).where(EXPECTED.notna(), None).to_numpy().tolist()
    for row in [["Survey"], [], list(EXPECTED), rows[0], [], *rows[1:]]:
        workbook.active.append(row)
    dates = workbook.create_sheet("dates")
    workbook.save(path)
    pd.testing.assert_frame_equal(kl.read_table(path), EXPECTED)

    dates.append(["day", "n"])
    dates.append([datetime.date(2024, 2, 1), 1.234])
    workbook.save(path)
    with pytest.raises(ValueError, match="Choose one with sheet="):
        kl.read_table(path)
    assert kl.read_table(path, sheet="dates").iloc[0].tolist() == ["2024-02-01", 1.234]


def test_size_limits(tmp_path, monkeypatch):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(60_000_000)
    with pytest.raises(ValueError, match="60 MB, and the limit is 50 MB"):
        kl.read_table(tmp_path / "big.csv")
    EXPECTED.to_excel(tmp_path / "small.xlsx")
    monkeypatch.setattr(limits, "LARGEST_UNZIPPED_MB", 0.001)
    with pytest.raises(ValueError, match="Unzipped"):
        kl.read_table(tmp_path / "small.xlsx")


@pytest.mark.parametrize("word", ["≥65", "€", "CO₂", "−7.75x", "é", "東京", "Łódź", "µg"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("rows_before", [0, 3000])
def test_unicode_is_read_as_written(word, encoding, rows_before, read):
    text = "age,label\n" + "41,other\n" * rows_before + f"70,{word}\n30,other\n"
    assert read(text, encoding)["label"].iloc[-2] == word


def offered(error):
    """Each option that a message spells out, as keyword arguments."""
    pattern = r"(\w+)=(\[[^\]]*\]|\"[^\"]*\"|'[^']*'|\d+)"
    found = re.findall(pattern, str(error))
    return [{name: ast.literal_eval(value)} for name, value in found if value != "[...]"]


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1250", "Łódź Kraków Plzeň Győr Gdańsk Košice Wrocław Poznań Žilina"),
        ("mac-roman", "Málaga Zürich Montréal São Genève café José Müller Peña"),
        ("cp1251", "Москва Київ да Иван"),
        ("cp1252", "Montréal São € crème °C Ærø Peña Straße £ m² Genève it’s naïve Coruña"),
    ],
)
def test_an_old_encoding_is_read_as_written_or_the_message_shows_which(encoding, words, read):
    for word in words.split():
        text = f"city,n\n{word},1\nParis,2\n"
        try:
            assert read(text, encoding)["city"][0] == word
        except ValueError as error:
            assert re.search(rf"encoding=.{encoding}. for '\w*{re.escape(word[:-1])}", str(error))
            assert read(text, encoding, given=encoding)["city"][0] == word


NUMBERS = "name,kind,a,b\nw,x,12,1.5\nx,y,7,2.25\ny,x,30,4\nz,y,11,0.25\n"
TWO_COLUMNS = "a,b\n12,1.5\n7,2.25\n30,4\n11,0.25\n"


@pytest.mark.parametrize(
    ("text", "cause", "option"),
    [
        (NUMBERS + ",,60,8\n", "Line 6.*sums", "skip"),
        (NUMBERS + "Summe,,60,8\n", "Line 6.*sums", "skip"),
        (NUMBERS + ",合計,60,\n", "Line 6.*sums", "skip"),
        (NUMBERS + "Moyenne,x,15,2\n", "Line 6.*sums", "skip"),
        (NUMBERS + "Total,,60,8\nMean,,15,2\n\nSource: a survey,,,\n", "Line 6.*sums", "skip"),
        (NUMBERS + "Total,,60,8\nSource: a survey\n", "Line 6.*sums", "skip"),
        (NUMBERS + "Source: a survey,,,\n", "Line 6.*note", "skip"),
        (NUMBERS + "Source: a survey\n", "Line 6.*note", "skip"),
        (NUMBERS.replace("b\n", "b\nAll,,60,8\n"), "Line 2.*sums", "skip"),
        (NUMBERS.replace("2.25\n", "2.25\nsub,,19,3.75\n") + "sub,,41,4.25\n", "Line 4", "skip"),
        (TWO_COLUMNS + "60,8\n", "Line 6.*sums", "skip"),
        (TWO_COLUMNS + "Totale,8\n", "Line 6.*sums", "skip"),
        (NUMBERS.replace("b\n", "b\n,,cm,kg\n"), "Line 2.*units", "skip"),
        (TWO_COLUMNS.replace("b\n", "b\n(cm),m2\n"), "Line 2.*units", "skip"),
        (NUMBERS.replace("b\n", "b\n,,-,-\n"), "Line 2.*units", "skip"),
        ("Survey, spring\n" + TWO_COLUMNS, "title", "header"),
        ("Towns, 2024\n" + TWO_COLUMNS, "title", "header"),
    ],
)
def test_a_line_that_is_no_example_is_named_and_the_advice_mends_it(text, cause, option, read):
    with pytest.raises(ValueError, match=cause) as error:
        read(text)
    assert "missing=" not in str(error.value)
    advice = [found for found in offered(error.value) if option in found][-1]
    table = read(text, **advice)
    assert table[["a", "b"]].to_numpy().tolist() == [[12, 1.5], [7, 2.25], [30, 4], [11, 0.25]]


@pytest.mark.parametrize(
    ("text", "option", "expected"),
    [
        ("price;a\n12,5;48.137\n3,25;52.520\n", "decimal", [48.137, 52.52]),
        ('b,a\n0.5,"1,250"\n1.5,"2,000"\n', "decimal", [1250, 2000]),
        ("a,b\n1,x\nunknown,x\nNA,y\n4,y\n9,x\n", "missing", [1, np.nan, np.nan, 4, 9]),
        ("a,b\nunknown,x\n1,x\nlost,y\n4,y\n9,x\n", "missing", [np.nan, 1, np.nan, 4, 9]),
        ("a,b\n1,x\n2,y\n3 cm,z\n", "text", ["1", "2", "3 cm"]),
        ("a,b\n1,x\n2,y\n3,Total\n", "keep", [1, 2, 3]),
        ("a b\nNew York\nSan Jose\n", "sep", ["New", "San"]),
        ("a,b;c\nx,y;z\n", "sep", ["x"]),
        ("a\n1,5\n2,5\n3,5\n", "sep", [1.5, 2.5, 3.5]),
        ("a,b\na,x\nc,y\n", "header", ["a", "c"]),
    ],
)
def test_one_step_of_advice_leads_to_the_right_table(text, option, expected, read):
    with pytest.raises(ValueError) as error:
        read(text)
    advice = next(found for found in offered(error.value) if option in found)
    np.testing.assert_array_equal(read(text, **advice)["a"].tolist(), expected)


def test_each_unclear_column_can_have_its_own_mark(read):
    text = "a;b\n48.137;1.250\n52.520;2.000\n"
    with pytest.raises(ValueError, match=r"each of \['a', 'b'\]"):
        read(text)
    assert read(text, decimal={"a": ".", "b": ","}).iloc[0].tolist() == [48.137, 1250]


def test_a_file_with_no_header_loses_no_row(read):
    text = "red,yes\nblue,no\ngreen,yes\n"
    with pytest.raises(ValueError, match="'yes' comes again on line 3.*names="):
        read(text)
    assert read(text, names=["a", "b"])["a"].tolist() == ["red", "blue", "green"]
    assert read("Title\n1,2\n4,8\n", names=["a", "b"])["a"].tolist() == [1, 4]
    assert read("x,y\n1,2\n", header=1, names=["a", "b"])["a"].tolist() == [1]
    with pytest.raises(ValueError, match="unlike the 3 names"):
        read(text, names=["a", "b", "c"])


@pytest.mark.parametrize("missing", ["-999", -999, [-999], ["-999"], [-999.0]])
def test_a_number_can_mean_missing(missing, read):
    table = read("a,b\n9,x\n-999,y\n-999.0,z\nNA,w\n", missing=missing)
    np.testing.assert_array_equal(table["a"], [9, np.nan, np.nan, np.nan])


def test_ordinary_tables_are_seldom_taken_for_ones_with_a_summary(read):
    rng, refused = np.random.default_rng(0), 0
    for _ in range(300):
        shape = rng.integers(4, 60), rng.integers(1, 5)
        values = rng.choice([0, 30]) + rng.choice([1, 10, 300]) * rng.normal(size=shape)
        table = pd.DataFrame(values.round(rng.integers(3))).add_prefix("x")
        try:
            read(table.assign(label=rng.choice(list("abc"), len(table))).to_csv(index=False))
        except ValueError:
            refused += 1
    assert refused <= 3


@pytest.fixture
def read_sheet(tmp_path):
    def save_and_read(rows, merge=()):
        workbook = openpyxl.Workbook()
        for row in rows:
            workbook.active.append(row)
        for cells in merge:
            workbook.active.merge_cells(cells)
        workbook.save(tmp_path / "table.xlsx")
        return kl.read_table(tmp_path / "table.xlsx")

    return save_and_read


def test_a_stored_number_is_never_parsed_again(read_sheet):
    table = read_sheet([["a", "b"], [1.234, 0], [2.125, 0], ["3,5", 1]])
    assert table.to_dict("list") == {"a": [1.234, 2.125, 3.5], "b": [0, 0, 1]}


def test_a_merged_label_belongs_to_each_of_its_rows(read_sheet):
    rows = [
        ["Survey"],
        ["kind", "a", "b"],
        ["cat", 1, 5],
        [None, 4, 2],
        ["dog", 9, 8],
        [None, 3, 1],
    ]
    table = read_sheet(rows, merge=["A1:C1", "A3:A4", "A5:A6"])
    assert table["kind"].tolist() == ["cat", "cat", "dog", "dog"]


def test_a_formula_with_no_stored_value_is_named(read_sheet):
    with pytest.raises(ValueError, match="B2 has a formula with no stored value"):
        read_sheet([["a", "b"], [1, "=A2*2"]])


@pytest.mark.parametrize("missing", [None, [None, -999]])
def test_none_among_the_missing_values_is_no_number(missing, tmp_path):
    (path := tmp_path / "t.csv").write_text("name,size\na,1.5\nb,\nc,4\n", encoding="utf-8")
    assert kl.read_table(path, missing=missing)["size"].fillna(0).tolist() == [1.5, 0, 4]
