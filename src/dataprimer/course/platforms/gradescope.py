"""Gradescope: `submission_N/` beside a file that names the submitters, and its list of grades."""

from __future__ import annotations

import yaml

from dataprimer.course.platforms.model import Column, Folder, Form, Label, read_number
from dataprimer.course.source import CourseError
from dataprimer.course.tables import Sheet

NAME = "Gradescope"
METADATA = "submission_metadata.yml"
MAXIMUM = " - Max Points"
# This loader reads every value as text, so the id 007 stays as it is.
LOADER = yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader


def read_labels(folder: Folder) -> dict[str, Label | None]:
    if METADATA not in folder:
        return {}
    try:
        with folder[METADATA][0].open() as file:
            submissions = yaml.load(file, LOADER)
        labels = {name: _label(name, submissions[name]) for name in folder if name in submissions}
    except (yaml.YAMLError, KeyError, TypeError, AttributeError):
        raise CourseError(f"{METADATA} is damaged. Export the submissions again.") from None
    return {**labels, METADATA: None}


def _label(name: str, submission: dict) -> Label:
    people = []
    for person in map(_plain_keys, _plain_keys(submission)["submitters"]):
        ids = [person[key] for key in ["sid", "email"] if person.get(key)] or [""]
        people.append(Label(person["name"], ids[0], NAME, other_ids=tuple(ids[1:])))
    if len(people) == 1:
        return people[0]
    group = ", ".join(person.name for person in people) or name
    return Label(group, name, NAME, is_group=True, members=tuple(people))


def _plain_keys(fields: dict) -> dict:
    """Ruby writes a colon before each key."""
    return {key.removeprefix(":"): value for key, value in fields.items()}


def read_class(export: Sheet) -> Sheet | None:
    if not ({"sid", "email"} <= {*export.keys} and (columns := _columns(export))):
        return None
    return export.select(range(min(column.index or 0 for column in columns)))


def read_form(export: Sheet, title: str, points: float) -> Form:
    columns = _columns(export)
    is_one_assignment = "maxpoints" in export.keys
    return Form(
        before=list(range(min(column.index or 0 for column in columns))),
        columns=columns,
        new_column=Column(None, title, title, points),
        advice="We know of no way to import marks into Gradescope, so this is for your records.",
        after=[export.keys.index("maxpoints")] if is_one_assignment else [],
        is_one_assignment=is_one_assignment,
    )


def _columns(export: Sheet) -> list[Column]:
    """In the export of one assignment or of them all, a maximum follows each score."""
    columns = []
    for i, title in enumerate(export.header[:-1]):
        if export.header[i + 1] == title + MAXIMUM or export.keys[i + 1] == "maxpoints":
            maximum = next(filter(None, export.column(i + 1)), "")
            columns.append(Column(i, title, title, read_number(maximum)))
    return columns
