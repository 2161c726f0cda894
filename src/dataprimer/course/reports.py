"""Writing the gradebook, each student's feedback, and the page for marking written answers."""

from __future__ import annotations

import hashlib
import re
from pathlib import Path

from jinja2 import Environment, PackageLoader

from dataprimer.course.results import Results, Row
from dataprimer.course.tables import write_table

TEMPLATES = Environment(
    loader=PackageLoader("dataprimer.course"), autoescape=True, trim_blocks=True, lstrip_blocks=True
)


def feedback_path(row: Row) -> str:
    """Where a row's feedback is, within the grades folder."""
    name = re.sub(r"\W+", "-", row.student).strip("-")[:40] or "student"
    if row.group:  # its members share an entry, and may share a name
        who = ascii((row.student, row.student_id)).encode()
        name += f"-{hashlib.sha256(who).hexdigest()[:6]}"
    return f"feedback/{row.entry:03}-{name}.html"


def write_reports(results: Results, folder: Path) -> None:
    (folder / "feedback").mkdir(parents=True)
    table = []
    for row in results.rows:
        feedback = feedback_path(row)
        _write_page(folder / feedback, "feedback.html", results=results, row=row)
        points = [score.points for score in row.scores] or [None] * len(results.questions)
        who = [row.entry, row.student, row.student_id, row.status]
        totals = [row.total, results.points, row.unmarked]
        details = ["yes" if row.late else "", " ".join(row.reasons), row.file, feedback]
        table.append([*who, *totals, *points, *details, row.group, " ".join(row.similar)])
    header = ["entry", "student", "id", "status", "total", "out of", "unmarked"]
    header += [f"exercise {question.number}" for question in results.questions]
    header += ["late", "reason", "file", "feedback", "group", "similar"]
    write_table(folder / "gradebook.csv", header, table)


def write_marking_page(results: Results, path: Path) -> None:
    _write_page(path, "marking.html", results=results)


def _write_page(path: Path, template: str, **values: object) -> None:
    with path.open("x", encoding="utf-8", errors="replace") as file:
        file.write(TEMPLATES.get_template(template).render(**values))
