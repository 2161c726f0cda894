"""CSV files that people open and save in spreadsheets."""

from __future__ import annotations

import codecs
import csv
import io
import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from dataprimer.course.source import CourseError

ROWS_ABOVE_HEADER = 100
LONG_NUMBER = 6  # digits
ID = re.compile(r"[^\W\d]*\d+")
#: A line of an answer that would pass for a row of marks inside a stray quote.
LIKE_A_ROW = re.compile(rf'([\r\n])(?=[^\S\r\n]*"*\d{{{LONG_NUMBER},}}(\.0)?"*[^\S\r\n]*[,;\t])')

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

    def without(self, indices: Collection[int]) -> Sheet:
        return self.select([i for i in range(len(self.header)) if i not in indices])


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
    for number, row, written in _records(lines, delimiter, path):
        cells = [cell.strip() for cell in row]
        if number == top:
            header = cells
        elif number > top and any(cells) and cells != header:
            if _swallows_rows(row, written, delimiter, len(header)):
                raise CourseError(
                    f'Row {number} of {path} has a quote (") that runs over lines that look like '
                    "more rows. Remove a stray quote, or else put the value on one line."
                )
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
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    # Only a strict reader sees a stray quote, but it also objects to spaces after a closing one.
    tight = (re.sub(rf'" +(?={delimiter}|$)', '"', line) for line in lines)
    strict = csv.reader(tight, delimiter=delimiter, skipinitialspace=True, strict=True)
    number = start = 0
    try:
        for number, (_, row) in enumerate(zip(strict, reader, strict=True), start=1):
            yield number, row, lines[start : reader.line_num]
            start = reader.line_num
    except csv.Error:
        raise CourseError(
            f'Row {number + 1} of {path} has a quote (") that is not closed at the end of its '
            'value. Close it or remove it. Inside a quoted value, write a quote twice ("").'
        ) from None


def _swallows_rows(row: list[str], written: list[str], delimiter: str, width: int) -> bool:
    """Two stray quotes are valid CSV: one long value, whose lines start as this row does."""
    opened = next((i for i, cell in enumerate(row) if "\n" in cell), None)
    if opened is None:
        return False
    if opened == 0:
        return "\n" in row[0].strip() or delimiter in row[0]
    before = [cell.strip() for cell in row[:opened]]
    lines = [[value.strip().strip('"') for value in line.split(delimiter)] for line in written[1:]]
    if (digits := _digits(before[0])) >= LONG_NUMBER:  # an entry or a student number
        inside = [line.split(delimiter) for cell in row for line in cell.split("\n")[1:]]
        # A comment may end with an entry, but then no blank name and exercise follow it.
        like_rows = inside + [
            values for values in lines if not any(values[1:2]) and any(values[2:3])
        ]
        if any(len(values) > 2 and _digits(values[0].strip()) == digits for values in like_rows):
            return True
    return any(_starts_alike(before, values, width) for values in lines)


def _starts_alike(cells: list[str], values: list[str], width: int) -> bool:
    if (
        len(values) < len(cells)
        or not values[0]
        or bool(_digits(cells[0])) != bool(_digits(values[0]))
    ):
        return False
    pairs = [pair for pair in zip(cells, values, strict=False) if all(pair)]
    numbers = sum(bool(_digits(value)) for _, value in pairs)
    has_id = any(len(a) == len(b) > 2 and ID.fullmatch(a) and ID.fullmatch(b) for a, b in pairs[1:])
    is_row = len(values) == width or numbers >= 2 or has_id
    return is_row and all(_are_alike(*pair) for pair in pairs)


def _are_alike(first: str, second: str) -> bool:
    if _digits(first) and _digits(second):
        return abs(_digits(first) - _digits(second)) <= 2
    return any(map(str.isdecimal, first)) == any(map(str.isdecimal, second))


def _digits(text: str) -> int:
    """The length of a whole number, and 0 for anything else."""
    whole = text.removesuffix(".0")
    return len(whole) if whole.isdecimal() else 0
