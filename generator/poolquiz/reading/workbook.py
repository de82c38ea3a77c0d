"""XLSX and ODS workbooks as rows of text."""

import datetime
import re
import zlib
from decimal import Decimal
from io import BytesIO
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetVisibleEnum

from poolquiz.reading.leading_zeros import with_zeros_kept
from poolquiz.reading.table import DateCell, Table
from poolquiz.reading.text import LARGEST_INPUT
from poolquiz_solutions.errors import InputError

MOST_CELLS = 10_000_000  # from A1 to the last filled row and column, all of which take memory
_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Z]{1,3})(\d{1,9})[^<>]*(?<!/)>""")


def read_workbook(name: str, content: bytes) -> list[Table]:
    try:
        if content.startswith(b"PK"):
            archive = ZipFile(BytesIO(content))
            _check_size(name, archive)
            content = with_zeros_kept(archive) or content
        book = CalamineWorkbook.from_filelike(BytesIO(content))
        tables = []
        for about in book.sheets_metadata:
            if about.visible == SheetVisibleEnum.Visible:
                sheet = book.get_sheet_by_name(about.name)
                last_row, last_column = sheet.end or (0, 0)
                _check_cells(name, last_row + 1, last_column + 1)
                rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
                tables.append([list(map(_text, row)) for row in rows])
    except InputError:
        raise
    except (CalamineError, BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise InputError(f"{name} is not a workbook that can be read: {error}") from error
    return tables


def _check_size(name: str, archive: ZipFile) -> None:
    if sum(entry.file_size for entry in archive.infolist()) > LARGEST_INPUT:
        raise InputError(f"{name} unpacks to more than the limit of {LARGEST_INPUT // 10**6} MB")
    for entry in archive.infolist():
        if entry.filename.endswith(".xml") and (cells := _FILLED_CELL.findall(archive.read(entry))):
            letters = max({column for column, _ in cells}, key=lambda text: (len(text), text))
            width = sum((letter - 64) * 26**place for place, letter in enumerate(letters[::-1]))
            _check_cells(name, max(int(row) for _, row in cells), width)


def _check_cells(name: str, rows: int, columns: int) -> None:
    if rows * columns > MOST_CELLS:
        raise InputError(
            f"{name} has cells as far out as row {rows:,} and column {columns:,}; "
            f"the limit is {MOST_CELLS:,} cells"
        )


def _text(value: object) -> str:
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, float):  # spreadsheets show 15 digits; the rest is binary noise
        return f"{Decimal(f'{value:.15g}'):f}"
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return DateCell(value)
    return value.value if isinstance(value, CellError) else str(value)
