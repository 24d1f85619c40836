"""Office files and scans for the tests, written and read by libraries that the node does not use."""

import argparse
import datetime
import json
import subprocess
from pathlib import Path

import docx
import openpyxl
import xlwt
from odf import opendocument, table, text
from PIL import Image

DAY = datetime.date(2026, 3, 4)
HEADINGS = ["Date", "Number", "Supplier", "Total", "Currency"]


def write_xlsx(path: Path) -> None:
    """With a stray key in the sheet's last cell, and a sheet that is only a chart."""
    book = openpyxl.Workbook()
    book.active.append(["Nothing but a note about kumquats"])
    sheet = book.create_sheet("Bills")
    for row in (["Purchases"], [], HEADINGS, [46085, "X-1", "Mill", 1234.5, "EUR"]):
        sheet.append(row)
    sheet["A4"].number_format = "mm-dd-yy"
    sheet.append(["Total", None, None, 1234.5])
    sheet["XFD1048576"] = "x"
    book.create_chartsheet("Chart").add_chart(openpyxl.chart.BarChart())
    book.save(path)


def write_xls(path: Path) -> None:
    book = xlwt.Workbook()
    sheet = book.add_sheet("Bills")
    for column, heading in enumerate(HEADINGS):
        sheet.write(0, column, heading)
    sheet.write(1, 0, DAY, xlwt.easyxf(num_format_str="DD/MM/YYYY"))
    for column, value in enumerate(["X-1", "Mill", 1234.5, "EUR"], 1):
        sheet.write(1, column, value)
    book.save(path)


def write_ods(path: Path) -> None:
    def words(value: str) -> table.TableCell:
        cell = table.TableCell(valuetype="string")
        cell.addElement(text.P(text=value))
        return cell

    day = table.TableCell(valuetype="date", datevalue=DAY)
    total = table.TableCell(valuetype="float", value=1234.5)
    sheet = table.Table(name="Bills")
    for cells in (map(words, HEADINGS), [day, words("X-1"), words("Mill"), total, words("EUR")]):
        row = table.TableRow()
        for cell in cells:
            row.addElement(cell)
        sheet.addElement(row)
    book = opendocument.OpenDocumentSpreadsheet()
    book.spreadsheet.addElement(sheet)
    book.save(path)


def write_docx(path: Path) -> None:
    paper = docx.Document()
    paper.add_heading("Invoice")
    paper.add_paragraph("Invoice no: X-").add_run("1").bold = True
    paper.add_paragraph("Date: 4 March 2026")
    label, value = paper.add_table(1, 2).rows[0].cells
    label.text, value.text = "Total", "1,234.50 EUR"
    paper.save(str(path))


def scan(source: Path, path: Path, degrees: float) -> None:
    """A picture of the PDF's first page, turned by `degrees`, in the format that `path` names."""
    subprocess.run(["pdftoppm", "-r", "200", "-gray", "-singlefile", source, path], check=True)
    drawn = path.with_name(f"{path.name}.pgm")
    Image.open(drawn).rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor=255).save(
        path
    )
    drawn.unlink()


def cells_of(path: Path) -> list[list[tuple[str, str]]]:
    rows = openpyxl.load_workbook(path).active.rows
    return [[(cell.data_type, str(cell.value)) for cell in row] for row in rows]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=["invoice", "scan", "cells"])
    parser.add_argument("path", type=Path, help="its ending says which format")
    parser.add_argument("source", type=Path, nargs="?", help="the PDF to scan")
    parser.add_argument("--turn", type=float, default=0.3, help="a scan's angle, in degrees")
    options = parser.parse_args()
    if options.job == "invoice":
        writers = {".xlsx": write_xlsx, ".xls": write_xls, ".ods": write_ods, ".docx": write_docx}
        writers[options.path.suffix](options.path)
    elif options.job == "scan":
        scan(options.source, options.path, options.turn)
    else:
        print(json.dumps(cells_of(options.path)))


if __name__ == "__main__":
    main()
