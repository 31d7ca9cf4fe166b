"""How `calibrate` reads workbooks, and how it is told which column is which."""

import re
import shlex
import zipfile
from dataclasses import dataclass

import numpy as np
import pytest
import xlsxwriter
from odf import office, table, text
from odf.opendocument import OpenDocumentSpreadsheet
from support import cli

HEADER = ["Slip (%)", "Sinkage (mm)", "Drawbar pull (N)"]
ROWS = [[5, 21, 4], [20, 25, 41.5], [60, 31, 84.1234567890123]]
EXPECTED = {
    "slip": [0.05, 0.2, 0.6],
    "sinkage": [0.021, 0.025, 0.031],
    "drawbar": [4, 41.5, 84.1234567890123],
}


@dataclass
class Cell:
    value: object
    formula: str = ""
    is_percent: bool = False
    comment: str = ""
    span: int = 1  # The cells that it covers are None in its row.


def cells_of(row):
    return [cell if isinstance(cell, Cell) else Cell(cell) for cell in row]


def write_xlsx(path, sheets):
    with xlsxwriter.Workbook(path) as book:
        percent = book.add_format({"num_format": "0%"})
        rounded = book.add_format({"num_format": "0.0"})
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for i, row in enumerate(rows):
                for j, cell in enumerate(cells_of(row)):
                    style = percent if cell.is_percent else rounded
                    if cell.span > 1:
                        sheet.merge_range(i, j, i, j + cell.span - 1, cell.value)
                    elif cell.formula:
                        sheet.write_formula(i, j, cell.formula, style, cell.value)
                    elif cell.value is not None:
                        sheet.write(i, j, cell.value, style)
                    if cell.comment:
                        sheet.write_comment(i, j, cell.comment)


def ods_cell(cell):
    if cell.value is None:
        return table.TableCell()
    keys = {"formula": "of:" + cell.formula} if cell.formula else {}
    if isinstance(cell.value, str):
        out = table.TableCell(valuetype="string", numbercolumnsspanned=cell.span, **keys)
        shown = cell.value
    else:
        kind = "percentage" if cell.is_percent else "float"
        out = table.TableCell(valuetype=kind, value=cell.value, **keys)
        shown = format(cell.value, ".0%" if cell.is_percent else ".1f")
    if cell.comment:
        comment = office.Annotation()
        comment.addElement(text.P(text=cell.comment))
        out.addElement(comment)
    out.addElement(text.P(text=shown))
    return out


def write_ods(path, sheets):
    book = OpenDocumentSpreadsheet()
    for name, rows in sheets.items():
        sheet = table.Table(name=name)
        for row in rows:
            line, cells = table.TableRow(), cells_of(row or [None])
            while cells:
                line.addElement(ods_cell(cells[0]))
                if cells[0].span > 1:  # LibreOffice writes a run of covered cells as one.
                    line.addElement(table.CoveredTableCell(numbercolumnsrepeated=cells[0].span - 1))
                del cells[: cells[0].span]
            sheet.addElement(line)
        book.spreadsheet.addElement(sheet)
    book.save(path)


@pytest.fixture(params=[write_xlsx, write_ods], ids=["xlsx", "ods"])
def workbook(request, tmp_path):
    def write(sheets):
        path = tmp_path / request.param.__name__.replace("write_", "lab.")
        request.param(str(path), sheets)
        return path

    return write


def calibrate(measured, *flags, start="load: 200"):
    (measured.parent / "start.yaml").write_text(start)
    fit = ["--fit", "cohesion", "--tidy", measured.parent / "tidy.csv"]
    return cli("calibrate", *flags, measured.parent / "start.yaml", measured, *fit)


def assert_reads(measured, *flags, expected=EXPECTED):
    done = calibrate(measured, *flags)
    assert done.returncode == 0, done.stderr
    tidy = np.genfromtxt(measured.parent / "tidy.csv", delimiter=",", names=True)
    for name, values in expected.items():
        assert tidy[name] == pytest.approx(values, rel=1e-15, abs=0), name
    return done


def error_of(measured, *flags, **keys):
    done = calibrate(measured, *flags, **keys)
    assert done.returncode == 1, done.stderr
    return done.stderr


def offered(flag, message):
    """Each use of the flag in a message, as a shell would split it."""
    uses = re.findall(rf"""{flag} (?:"[^"]*"|'[^']*'|[^\s,;])+""", message)
    return [shlex.split(use) for use in uses]


def test_a_labs_sheet_gives_the_rows_of_a_clean_table(workbook):
    rows = [
        [],
        [None, Cell("Bin 2, dry\u00a0sand", span=3), None, None],
        [],
        [None, Cell("Notes", span=3), None, None, "Slip", None, Cell("Sinkage", comment="Laser")],
        [None, None, None, None, "%", None, "mm", "N"],
        [None, Cell("first", span=3), None, None, 5, None, "21", Cell(4, "=2*2")],
        [],
        [],
        [Cell("#DIV/0!", "=1/0"), None, None, None, 20, None, 25, "41,5"],
        [Cell("", '=""'), "x", None, None, 60, None, 31, 84.1234567890123],
        [None, "Mean", None, None, None, None, 25.7],
    ]
    rows[3].append("Drawbar\u00a0pull")
    done = assert_reads(workbook({"About": [["Tested in May"]], "Run 2": rows, "Empty": []}))
    for part in ['sheet "Run 2", row 11: ', '"Notes"', "column A"]:
        assert part in done.stderr
    assert "About" in done.stdout


def test_cells_formatted_as_percentages_are_not_divided_twice(workbook):
    rows = [[Cell(slip / 100, is_percent=True), *rest] for slip, *rest in ROWS]
    path = workbook({"A": [HEADER, *rows]})
    [flag] = offered("--column", assert_reads(path).stderr)
    assert_reads(path, *flag, expected={"slip": [0.0005, 0.002, 0.006]})


@pytest.mark.parametrize("cell", [Cell("#DIV/0!", "=1/0"), "1,250"], ids=["error", "ambiguous"])
def test_a_bad_cell_is_refused_by_sheet_and_row(workbook, cell):
    path = workbook({"Run 2": [[], [], HEADER, *ROWS, [], [], [80, 33, cell]]})
    assert 'sheet "Run 2", row 9: Drawbar pull (N)' in error_of(path)


def test_several_sheets_of_measurements_need_a_choice(workbook):
    path = workbook({"Wet": [HEADER, [10, 40, 2]], "Blank": [HEADER], "Dry, 2": [HEADER, *ROWS]})
    wet, dry = offered("--sheet", error_of(path))
    assert wet == ["--sheet", "Wet"]
    assert_reads(path, *dry)
    assert "Dry, 2" in error_of(path, "--sheet", "Damp")


def test_a_damaged_or_huge_workbook_is_refused(workbook):
    path = workbook({"A": [HEADER, *ROWS]})
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    [sheet] = {"content.xml", "xl/worksheets/sheet1.xml"} & set(parts)
    path.write_bytes(path.read_bytes()[:-200])
    assert f"{path}: " in error_of(path)
    # The first leaves two whole rows, which must not pass for the table.
    for xml in (parts[sheet].split(b"84.123")[0], parts[sheet] + b" " * (33 << 20)):
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for name, content in (parts | {sheet: xml}).items():
                archive.writestr(name, content)
        assert f"{path}: " in error_of(path)


def test_the_flags_that_an_error_offers_can_be_typed_as_they_are(tmp_path):
    path = tmp_path / "lab.csv"
    rows = [";".join(map(str, row)) for row in ROWS]
    path.write_text("\n".join(['s [%];z_mm;Cell 2", left = $F [N]', *rows]))
    flags = [word for flag in offered("--column", error_of(path)) for word in flag]
    assert len(flags) == 4
    done = assert_reads(path, *flags, expected={"slip": EXPECTED["slip"]})
    assert "$F" in done.stderr
    assert_reads(path, *flags, *offered("--column", done.stderr)[0])


def test_a_rovers_sheet_takes_the_same_flags(workbook):
    path = workbook({"Dune": [["Tilt", "s"], [5, 0.2], [75, 0.3]]})
    flags = ["--column", "slope=Tilt", "--column", "slip=B"]
    assert "row 3: the slope is 75" in error_of(path, *flags, start="rovers: [{preset: cart}]")
