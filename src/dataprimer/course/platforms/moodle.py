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
    identifier = _position(export, "identifier") or 0
    matches = [match for cell in export.column(identifier) if (match := IDENTIFIER.fullmatch(cell))]
    said = {column_key(match["word"]) for match in matches}
    if len(matches) < len(export.rows) or len(said) > 1:
        return None
    if not (said <= PARTICIPANT or (_maximum_column(export) and _last_modified_column(export))):
        return None
    name = _position(export, "fullname", "name")
    if name is None:
        is_repeated = len(set(export.column(1))) * 2 < len(export.rows)
        is_blind = identifier or is_repeated or export.keys[1] in {*STATUS, "grade"}
        name = identifier if is_blind else 1
    details = [i for i in range(len(export.header)) if i not in {identifier, name}]
    people = export.select([identifier, name, *details])
    for row, match in zip(people.rows.values(), matches, strict=True):
        row[0] = match["id"]
    return Sheet(["id", "full name", *people.header[2:]], people.rows)


def read_form(export: Sheet, title: str, points: float) -> Form:
    advice = "In the Moodle assignment, choose 'Upload grading worksheet'."
    maximum, last = _maximum_column(export), _last_modified_column(export)
    grade = _position(export, "grade") if "grade" in export.keys or not maximum else maximum - 1
    if grade is None or last is None or "scale" in export.keys:
        problem = (
            "It needs the columns 'Grade' and 'Last modified (grade)'. Grade the assignment in "
            "points, not on a scale, and download its worksheet again."
        )
        return Form([], [], None, advice, problem=problem)
    written, header = "" if maximum is None else export.column(maximum)[0], export.header[grade]
    # The comments come last. They stay out, as the importer would write them back.
    end = max(last, maximum or 0, _position(export, "identifier") or 0)
    kept = [i for i in range(end + 1) if export.keys[i] != "feedbackcomments"]
    return Form(
        before=[i for i in kept if i < grade],
        columns=[Column(grade, header, header, read_number(written))],
        new_column=None,
        advice=advice,
        after=[i for i in kept if i > grade],
        decimal_point="," if re.search(r",\d\d?$", written) else ".",
        is_one_assignment=True,
    )


def _position(export: Sheet, *keys: str) -> int | None:
    return next((export.keys.index(key) for key in keys if key in export.keys), None)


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
    if "lastmodifiedgrade" in export.keys:
        return export.keys.index("lastmodifiedgrade")
    found = [i for i, title in enumerate(export.header) if re.search(r"[(（]\D+[)）]$", title)]
    return max((i for i in found if not any(map(read_number, export.column(i)))), default=None)
