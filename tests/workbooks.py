"""The least XLSX and ODS files that hold some cells."""

from datetime import date
from xml.sax.saxutils import escape

from poolquiz.export.archive import zipped

_OFFICE = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_OFFICE}/spreadsheetml/2006/main"'
_LINK = f"{_OFFICE}/officeDocument/2006/relationships"
_STYLES = (
    f'<styleSheet {_MAIN}><numFmts><numFmt numFmtId="164" formatCode="00000"/></numFmts>'
    '<cellStyleXfs><xf numFmtId="0"/></cellStyleXfs>'
    '<cellXfs><xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="164"/></cellXfs></styleSheet>'
)


class Padded(int):
    """A number in the format 00000."""


def _xlsx_cell(place, value):
    if isinstance(value, str):
        return f'<c r="{place}" t="inlineStr"><is><t>{escape(value)}</t></is></c>'
    if isinstance(value, date):
        return f'<c r="{place}" s="1"><v>{(value - date(1899, 12, 30)).days}</v></c>'
    return f'<c r="{place}" s="{2 * isinstance(value, Padded)}"><v>{value}</v></c>'


def _links(*targets, kind):
    links = "".join(
        f'<Relationship Id="r{n}" Type="{_LINK}/{kind}" Target="{target}"/>'
        for n, target in enumerate(targets)
    )
    return f'<Relationships xmlns="{_OFFICE}/package/2006/relationships">{links}</Relationships>'


def xlsx(*tables, extra=""):
    """`extra` is XML to put after the rows of each sheet."""
    paths = [f"worksheets/sheet{n}.xml" for n in range(len(tables))]
    tabs = "".join(f'<sheet name="S{n}" sheetId="{n}" r:id="r{n}"/>' for n in range(len(tables)))
    book = f'<workbook {_MAIN} xmlns:r="{_LINK}"><sheets>{tabs}</sheets></workbook>'
    files = {
        "_rels/.rels": _links("xl/workbook.xml", kind="officeDocument"),
        "xl/_rels/workbook.xml.rels": _links(*paths, kind="worksheet"),
        "xl/workbook.xml": book,
        "xl/styles.xml": _STYLES,
    }
    for path, table in zip(paths, tables, strict=True):
        rows = "".join(
            f'<row r="{n}">'
            + "".join(_xlsx_cell(f"{chr(65 + c)}{n}", value) for c, value in enumerate(row))
            + "</row>"
            for n, row in enumerate(table, start=1)
        )
        files[f"xl/{path}"] = f"<worksheet {_MAIN}><sheetData>{rows}{extra}</sheetData></worksheet>"
    return zipped((name, text.encode()) for name, text in files.items())


def _ods_cell(value):
    shown = f"{value:05}" if isinstance(value, Padded) else escape(str(value))
    if isinstance(value, str):
        kind = '"string"'
    elif isinstance(value, date):
        kind = f'"date" office:date-value="{value}"'
    else:
        kind = f'"float" office:value="{value}"'
    return f"<table:table-cell office:value-type={kind}><text:p>{shown}</text:p></table:table-cell>"


def ods(*tables, extra=""):
    def row_of(row):
        cells = "".join(map(_ods_cell, row)) or "<table:table-cell/>"
        return f"<table:table-row>{cells}</table:table-row>"

    sheets = "".join(
        f'<table:table table:name="S{n}">{"".join(map(row_of, table))}{extra}</table:table>'
        for n, table in enumerate(tables)
    )
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    content = (
        f"<office:document-content {spaces}><office:body><office:spreadsheet>{sheets}"
        "</office:spreadsheet></office:body></office:document-content>"
    )
    return zipped(
        [
            ("mimetype", b"application/vnd.oasis.opendocument.spreadsheet"),
            ("META-INF/manifest.xml", b"<manifest/>"),
            ("content.xml", content.encode()),
        ]
    )
