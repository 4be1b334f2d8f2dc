"""The merged cells of an OpenDocument sheet, which the library that reads its values does not give."""

import zipfile
from pathlib import Path
from xml.etree import ElementTree

Area = tuple[tuple[int, int], tuple[int, int]]
"""The row and column of a top left cell and of a bottom right cell, from 0."""
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def ods_merges(path: Path, sheet: str) -> list[Area]:
    """The sheet's merged areas."""
    with zipfile.ZipFile(path) as archive:
        if b"-spanned" not in archive.read("content.xml"):
            return []
        areas: list[Area] = []
        is_wanted, row, column = False, 0, 0
        for event, element in ElementTree.iterparse(archive.open("content.xml"), ("start", "end")):
            tag = element.tag.removeprefix(_TABLE)
            if event == "start" and tag == "table":
                is_wanted, row = element.get(f"{_TABLE}name") == sheet, 0
            elif event == "end" and tag == "table-row":
                row, column = row + _count(element, "rows-repeated"), 0
                element.clear()
            elif event == "end" and tag in ("table-cell", "covered-table-cell"):
                height, width = _count(element, "rows-spanned"), _count(element, "columns-spanned")
                if is_wanted and height * width > 1:
                    areas.append(((row, column), (row + height - 1, column + width - 1)))
                column += _count(element, "columns-repeated")
    return areas


def _count(element: ElementTree.Element, what: str) -> int:
    text = element.get(f"{_TABLE}number-{what}", "")
    return int(text) if text.isdecimal() else 1
