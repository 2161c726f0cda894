"""CSV files that people open and save in spreadsheets."""

from __future__ import annotations

import codecs
import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from dataprimer.course.source import CourseError

ROWS_ABOVE_HEADER = 100
#: A line of an answer that would pass for a row of marks inside a stray quote.
LIKE_A_ROW = re.compile(r'([\r\n])(?=[^\S\r\n]*"*\d{6,}"*[^\S\r\n]*[,;\t])')

HeaderTest = Callable[[set[str]], bool]


@dataclass(frozen=True)
class Sheet:
    """`rows` maps the number that a spreadsheet shows to one cell for each column."""

    header: list[str]
    rows: dict[int, list[str]]

    @property
    def keys(self) -> list[str]:
        return [column_key(title) for title in self.header]

    def column(self, index: int) -> list[str]:
        return [row[index] for row in self.rows.values()]

    def select(self, indices: Sequence[int]) -> Sheet:
        rows = {number: [row[i] for i in indices] for number, row in self.rows.items()}
        return Sheet([self.header[i] for i in indices], rows)


def column_key(title: str) -> str:
    """Lower case, with no spaces, punctuation or accents."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", title.casefold()))


def write_table(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    # Excel needs the byte order mark to show accents.
    with path.open("x", encoding="utf-8-sig", errors="replace", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_ALL)
        writer.writerows([[spreadsheet_text(value) for value in row] for row in [header, *rows]])


def spreadsheet_text(value: object) -> str:
    """A leading apostrophe stops a spreadsheet from running text as a formula."""
    if isinstance(value, float):
        return f"{value:g}"
    text = LIKE_A_ROW.sub(r"\1'", "" if value is None else str(value))
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def read_table(path: Path, is_header: HeaderTest, needs: str) -> list[tuple[int, dict[str, str]]]:
    """Each row below the header, with its row number. Column names are lower case, unspaced."""
    sheet = read_sheet(path, is_header)
    keys = sheet.keys
    if not is_header(set(keys)):
        raise CourseError(f"{path} needs a header row with {needs}.")
    table = []
    for number, cells in sheet.rows.items():
        fields = dict.fromkeys(keys, "")
        for key, cell in zip(keys, cells, strict=True):
            if key and cell and fields[key] not in {"", cell}:
                raise CourseError(f"Row {number} of {path} has two '{key}' values. Keep one.")
            fields[key] = cell or fields[key]
        table.append((number, fields))
    return table


def read_sheet(path: Path, is_header: HeaderTest) -> Sheet:
    """The header is the first row that passes the test, or else the first that holds anything."""
    lines = io.StringIO(_read_text(path), newline=None).readlines()
    csv.field_size_limit(max(csv.field_size_limit(), sum(map(len, lines))))
    headers = {delimiter: _find_header(lines, delimiter, is_header) for delimiter in ",;\t"}
    delimiter = max(headers, key=lambda each: headers[each][:2])
    top = headers[delimiter][2]
    header: list[str] = []
    rows = {}
    for number, cells, written in _records(lines, delimiter, path):
        if number == top:
            header = cells
        elif number > top and any(cells) and cells != header:
            if _swallows_rows(cells, written, delimiter, len(header)):
                raise _quote_error(path, number)
            if any(cells[len(header) :]):
                raise CourseError(
                    f"Row {number} of {path} has more values than the header: "
                    f"{[cell[:40] for cell in cells]}. Put quotes around a value with a comma."
                )
            rows[number] = (cells + [""] * len(header))[: len(header)]
    return Sheet(header, rows)


def _read_text(path: Path) -> str:
    try:
        data = path.read_bytes()
        # Blackboard's ".xls" and Excel's "Unicode text" are tab-separated UTF-16.
        return data.decode("utf-16" if data.startswith(codecs.BOM_UTF16_LE) else "utf-8-sig")
    except UnicodeDecodeError:
        raise CourseError(f"{path} is not UTF-8 text. Save it as 'CSV UTF-8'.") from None
    except OSError as error:
        raise CourseError(f"{path} cannot be read: {error.strerror}.") from None


def _find_header(lines: list[str], delimiter: str, is_header: HeaderTest) -> tuple[bool, int, int]:
    """Whether a row passes the test, then the header's width and its row number."""
    rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    first = (False, 0, 0)
    for number, row in enumerate(islice(rows, ROWS_ABOVE_HEADER), start=1):
        keys = {column_key(cell) for cell in row}
        if is_header(keys):
            return True, len(row), number
        if any(keys) and not first[2]:
            first = (False, len(row), number)
    return first


def _records(
    lines: list[str], delimiter: str, path: Path
) -> Iterator[tuple[int, list[str], list[str]]]:
    """Each row's number, its cells, and the lines that it was written on."""
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    number = start = 0
    try:
        for number, row in enumerate(reader, start=1):
            yield number, [cell.strip() for cell in row], lines[start : reader.line_num]
            start = reader.line_num
    except csv.Error:
        raise _quote_error(path, number + 1) from None


def _quote_error(path: Path, number: int) -> CourseError:
    return CourseError(
        f'Row {number} of {path} has a quote (") that is not closed at the end of its value. '
        'Close it or remove it. Inside a quoted value, write a quote twice ("").'
    )


def _swallows_rows(cells: list[str], written: list[str], delimiter: str, width: int) -> bool:
    """Two stray quotes are valid CSV: one long value, whose lines start as this row does."""
    opened = next((i for i, cell in enumerate(cells) if "\n" in cell), None)
    if opened is None:
        return False
    for line in written[1:]:
        values = [value.strip().strip('"') for value in line.split(delimiter)]
        pairs = [pair for pair in zip(cells[:opened], values, strict=False) if all(pair)]
        if len(values) < opened or not values[0] or values[0].isdecimal() != cells[0].isdecimal():
            continue
        if not all(_are_alike(*pair) for pair in pairs):
            continue
        if len(values) == width or sum(value.isdecimal() for _, value in pairs) >= 2:
            return True
    return opened == 0


def _are_alike(first: str, second: str) -> bool:
    if first.isdecimal() and second.isdecimal():
        return abs(len(first) - len(second)) <= 2
    return any(map(str.isdecimal, first)) == any(map(str.isdecimal, second))
