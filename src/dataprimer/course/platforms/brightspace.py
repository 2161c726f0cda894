"""Brightspace: `ID-ID - NAME - DATE/`, and the grade book's export.

The first id is the platform's own, and is not in the export.
"""

from __future__ import annotations

import re

from dataprimer.course.platforms.model import Column, Folder, Form, Label, read_number
from dataprimer.course.tables import Sheet

NAME = "Brightspace"
SEPARATOR = " - "
DATE = re.compile(
    r"(?P<day>.*\d{4}\S*),? (?P<hour>\d\d?)(?:[:_h.]| h )?(?P<minute>\d\d)"
    r"(\s?(?P<half>[AP])\.?M\.?)?",
    re.IGNORECASE,
)
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
ASSIGNMENT = re.compile(r"(?P<title>.*) Points Grade( <.*?(MaxPoints:(?P<maximum>[\d.,]+).*)?>)?")
KEYS = ("orgdefinedid", "username")
END_OF_LINE = "endoflineindicator"


def read_labels(folder: Folder) -> dict[str, Label | None]:
    return {name: label for name in folder if (label := _label(name))}


def _label(name: str) -> Label | None:
    pieces = re.split(r"( ?- )", name)  # the space before a dash is sometimes missing
    parts = pieces[::2]
    ids = re.fullmatch(r"(\d+)-\d+", parts[0])
    dates = [(i, date) for i, part in enumerate(parts) if i > 1 and (date := DATE.fullmatch(part))]
    if not (ids and dates):
        return None
    position, date = dates[0]
    # A group's name may be followed by that of the member who uploaded.
    who = SEPARATOR.join(parts[1 : max(position - 1, 2)])
    prefix = "".join([*pieces, "/"][: 2 * position + 2])
    return Label(who, ids[1], NAME, upload=_when(date), is_group=position > 2, prefix=prefix)


def _when(date: re.Match[str]) -> int | None:
    """Only an English date puts uploads in order. With any other, the instructor chooses."""
    month = re.search(rf"\b({'|'.join(MONTHS)})", date["day"].lower())
    numbers = sorted(map(int, re.findall(r"\d+", date["day"])))
    if not month or len(numbers) != 2:
        return None
    hour = int(date["hour"])
    if date["half"]:
        hour = hour % 12 + (12 if date["half"].upper() == "P" else 0)
    return int(f"{numbers[1]}{MONTHS.index(month[1]):02}{numbers[0]:02}{hour:02}{date['minute']}")


def read_class(export: Sheet) -> Sheet | None:
    keys = export.keys
    if END_OF_LINE not in keys or not set(KEYS) & {*keys}:
        return None
    grades = re.compile(r"\b(Grade|Symbol|Numerator|Denominator)\b|<")
    people = export.without([i for i, title in enumerate(export.header) if grades.search(title)])
    rows = {n: [cell.removeprefix("#") for cell in row] for n, row in people.rows.items()}
    return Sheet(people.header, rows)


def read_form(export: Sheet, title: str, points: float) -> Form:
    matches = enumerate(map(ASSIGNMENT.fullmatch, export.header))
    header = f"{title} Points Grade <Numeric MaxPoints:{points:g}>"
    return Form(
        before=[export.keys.index(key) for key in KEYS if key in export.keys],  # it wants no names
        columns=[
            Column(i, match[0], match["title"], read_number(match["maximum"] or ""))
            for i, match in matches
            if match
        ],
        new_column=Column(None, header, title, points),
        advice="In Brightspace, open Grades and choose Import.",
        after=[export.keys.index(END_OF_LINE)],
    )
