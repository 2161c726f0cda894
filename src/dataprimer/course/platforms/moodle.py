"""Moodle: `NAME_NUMBER_assignsubmission_file/`, and an assignment's grading worksheet.

The number is a participant's, in this assignment only, or a group's. Nothing says which.
"""

from __future__ import annotations

import re

from dataprimer.course.platforms.model import Column, Folder, Form, Label, read_number
from dataprimer.course.tables import Sheet, column_key

NAME = "Moodle"
FOLDER = re.compile(r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_(?P<kind>[a-z]*)")
IDENTIFIER = re.compile(r"(?P<word>\D+?)\s*(?P<id>\d+)")
# Headers and these words follow the site's language. The order of the columns does not.
PARTICIPANT = {"participant", "participante", "partecipante", "teilnehmerin", "deelnemer"}
STATUS = {"status", "statut", "estado", "estat", "stato"}


def read_labels(folder: Folder) -> dict[str, Label | None]:
    matches = {name: match for name in folder if (match := FOLDER.match(name))}
    names = {match["name"] for match in matches.values()}
    share_a_name = len(names) == 1 and len({match["id"] for match in matches.values()}) > 2
    labels: dict[str, Label | None] = {}
    for name, match in matches.items():
        is_anonymous = share_a_name or column_key(match["name"]) in PARTICIPANT
        labels[name] = Label(
            f"{match['name']} {match['id']}" if is_anonymous else match["name"],
            match["id"] or "",
            NAME,
            is_group=not match["id"],  # those who are in no group make up a default one
            is_anonymous=is_anonymous,
            note="" if match["kind"] == "file" else "Text was handed in, not a notebook.",
        )
    return labels


def feedback_folder(name: str, participant: str) -> str:
    """The importer takes the second word between underscores as a participant's number."""
    return f"{name.replace('_', ' ')}_{participant}_assignsubmission_file_"


def read_class(export: Sheet) -> Sheet | None:
    if len(export.header) < 2 or not export.rows:
        return None
    matches = [match for cell in export.column(0) if (match := IDENTIFIER.fullmatch(cell))]
    said = {column_key(match["word"]) for match in matches}
    if len(matches) < len(export.rows) or len(said) > 1:
        return None
    maximum = _maximum_column(export)
    if not (said <= PARTICIPANT or (maximum and _last_modified_column(export))):
        return None
    details = range(2, maximum - 1 if maximum else len(export.header))
    is_blind = export.keys[1] in STATUS or len(set(export.column(1))) * 2 < len(export.rows)
    people = export.select([0, 0 if is_blind else 1, *details])
    for row, match in zip(people.rows.values(), matches, strict=True):
        row[0] = match["id"]
    return Sheet(["id", "full name", *people.header[2:]], people.rows)


def read_form(export: Sheet, title: str, points: float) -> Form:
    advice = "In the Moodle assignment, choose 'Upload grading worksheet'."
    maximum, last = _maximum_column(export), _last_modified_column(export)
    if not (maximum and last):
        problem = (
            "It needs the columns 'Grade', 'Maximum grade' and 'Last modified (grade)'. Grade the "
            "assignment in points, not on a scale, and download its worksheet again."
        )
        return Form([], [], None, advice, problem=problem)
    written, header = export.column(maximum)[0], export.header[maximum - 1]
    return Form(
        before=list(range(maximum - 1)),
        columns=[Column(maximum - 1, header, header, read_number(written))],
        new_column=None,
        advice=advice,
        after=list(range(maximum, last + 1)),  # not the comments, which would be written back
        decimal_point="," if re.search(r",\d\d?$", written) else ".",
        is_one_assignment=True,
    )


def _maximum_column(export: Sheet) -> int | None:
    """It follows the grade, and holds the same number in every row."""
    if "maximumgrade" in export.keys:
        return export.keys.index("maximumgrade")
    for i in reversed(range(3, _last_modified_column(export) or 0)):
        values = set(export.column(i))
        are_grades = all(not cell or read_number(cell) is not None for cell in export.column(i - 1))
        if are_grades and len(values) == 1 and re.fullmatch(r"\d+[.,]\d+", values.pop()):
            return i
    return None


def _last_modified_column(export: Sheet) -> int | None:
    """The last header that ends in brackets is that of "Last modified (grade)"."""
    found = [i for i, title in enumerate(export.header) if re.search(r"[(（]\D+[)）]$", title)]
    return max((i for i in found if not any(map(read_number, export.column(i)))), default=None)
