"""A grid typed as one text. A comma or a space can mean two things, and the key's size decides."""

import re
from itertools import chain
from typing import TypeAlias

from poolquiz.manifest import Part
from poolquiz.marking import as_rows, credit
from poolquiz.reading.numbers import Unreadable, read_number, tidy
from poolquiz_solutions.exact import Grid, Value, as_grid, cells

Boxes: TypeAlias = list[list[str]]

_GLUE = "\0"  # stands for the space inside a mixed number
_WRAPPER = re.compile(r"\s*[\w.]+\(\s*(\[.*\])[^\]]*\)\s*", re.DOTALL)  # tensor([...])
_TIGHT_COMMA = re.compile("[0-9],[0-9]")
_MIXED = re.compile("(?<![0-9./])([0-9]+) (?=[0-9]+/[0-9])")


def _lines(text: str) -> list[str]:
    if wrapped := _WRAPPER.fullmatch(text):
        text = wrapped[1]
    text = re.sub("(?<=[0-9])(?=[¼-¾⅐-⅞])", _GLUE, text.replace("\t", ", "))
    if len(re.findall(r"[\[({]", text)) > 1:  # brackets end the rows, so a line may break anywhere
        lines = re.split(r"[\])}]", text)
    else:
        lines = [line for line in re.sub(r"[\])}]", "", text).splitlines() if line.strip()]
    lines = [tidy(re.sub(r"[\[({]", " ", line)).strip(",;| ") for line in lines]
    lines = [line for line in lines if line]
    if len(lines) == 1:
        lines = re.split(";" if ";" in lines[0] else r"\|", lines[0])
    lines = [re.sub("[;|]", ", ", line).replace(f"{_GLUE} ", _GLUE) for line in lines]
    return [re.sub(" ?(/) ?|([-+]) ", r"\1\2", line).strip(", ") for line in lines if line.strip()]


def _split(line: str, decimal_commas: bool, mixed: bool) -> list[str]:
    line = _MIXED.sub(rf"\1{_GLUE}", line) if mixed else line
    separators = "(?: |(?<![0-9]),|,(?![0-9]))+" if decimal_commas else "[ ,]+"
    return [cell.replace(_GLUE, " ") for cell in re.split(separators, line)]


def _numbers(boxes: Boxes) -> Grid:
    """Empty if any cell is unreadable."""
    try:
        return as_grid(map(read_number, row) for row in boxes)
    except Unreadable:
        return ()


def _refolded(boxes: Boxes, like: Value) -> Boxes | None:
    """The cells in the rows of `like`, if they fit. A form's one-line box drops line breaks."""
    rows, flat = as_rows(like), list(chain(*boxes))
    width = len(rows[0])
    one_line = len(boxes) == 1 or (len(rows) == 1 and len(boxes) == len(flat))
    if list(map(len, boxes)) == list(map(len, rows)) or (
        one_line and len(flat) == len(rows) * width
    ):
        return [flat[start : start + width] for start in range(0, len(flat), width)]
    return None


def _may_hide_decimals(boxes: Boxes, part: Part) -> bool:
    """Whether taking only some commas as decimal marks would give the key's size."""
    rows = part.grid if len(boxes) > 1 else [cells(part.grid)]
    return (
        len(boxes) == len(rows)
        and all(len(rows[0]) <= len(row) <= 2 * len(rows[0]) for row in boxes)
        and any(value.denominator > 1 for value in cells(part.grid))
    )


def split_grid(text: str, part: Part) -> Boxes:
    lines = _lines(text)
    joined = ";".join(lines)
    commas = bool(_TIGHT_COMMA.search(joined)) and not re.search(r"\.[0-9]", joined)
    ways = [
        [_split(line, decimal_commas, mixed) for line in lines]
        for decimal_commas in (False, True)[: 1 + commas]
        for mixed in (False, True)[: 1 + bool(_MIXED.search(joined))]
    ]
    plainest = ways[0]
    if len(ways) > 1:
        ways = [way for n, way in enumerate(ways) if way not in ways[:n] and _numbers(way)]
    for known in (part.answer, *[wrong.answer for wrong in part.wrong]):
        for way in ways:
            boxes = _refolded(way, known)
            if boxes and (grid := _numbers(boxes)) and credit(grid, known, part.tolerance) == 1:
                return boxes
    fitting = [boxes for way in ways if (boxes := _refolded(way, part.answer))]
    spaced = commas and len(ways) > 1 and " " in joined
    if len(fitting) == 1 and not (spaced and len(lines) == 1 < len(part.grid)):
        return fitting[0]
    if fitting or spaced or (commas and _may_hide_decimals(plainest, part)):
        raise Unreadable("two_ways")
    return plainest
