"""Writing the gradebook, each student's feedback, the class report and the page for marking."""

from __future__ import annotations

import hashlib
import re
from collections import Counter
from pathlib import Path

from jinja2 import Environment, PackageLoader

from dataprimer.course.reporting.anonymity import anonymous, class_names
from dataprimer.course.reporting.class_report import class_report
from dataprimer.course.reporting.rendering import render, with_code
from dataprimer.course.results import Results, Row
from dataprimer.course.tables import write_table

TEMPLATES = Environment(
    loader=PackageLoader("dataprimer.course.reporting"),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.filters |= {
    "markdown": render,
    "with_code": with_code,
    "number": "{:g}".format,
    "percent": "{:.0%}".format,
}
TEMPLATES.tests["illustrated"] = re.compile(r"!\[[^\[\]]*\]\(|<img\b", re.IGNORECASE).search
#: What a student is told about a file that was not run, when there is no notice for them.
NOT_RUN = {
    "missing": "No file from you was among those that were downloaded for grading.",
    "unreadable": "Your file could not be opened as a notebook, so its code was not run.",
    "wrong notebook": "Your file was not the hand-out for these exercises, so it was not run.",
    "error": "Grading could not be finished for your file.",
    "superseded": "Another of your files was graded in place of this one.",
}


def feedback_path(row: Row) -> str:
    """Where a row's feedback is, within the grades folder."""
    name = re.sub(r"\W+", "-", row.student).strip("-")[:40] or "student"
    if row.group:  # its members share an entry, and may share a name
        who = ascii(row.person).encode()
        name += f"-{hashlib.sha256(who).hexdigest()[:6]}"
    return f"feedback/{row.entry:03}-{name}.html"


def write_reports(results: Results, folder: Path) -> None:
    (folder / "feedback").mkdir(parents=True)
    _write_gradebook(results, folder / "gradebook.csv")
    n_files = Counter(row.person for row in results.rows if row.counts)
    for row in results.rows:
        notices = list(row.notices if row.counts else [])
        if not notices and row.status in NOT_RUN:
            notices.append(NOT_RUN[row.status])
        if row.counts and n_files[row.person] > 1:
            notices.append("Several notebooks came under your name. Only one of them will count.")
        page = folder / feedback_path(row)
        _write_page(page, "feedback.html", results=results, row=row, notices=notices)
    report = class_report(results)
    _write_page(folder / "class-report.html", "class-report.html", results=results, report=report)


def write_marking_page(results: Results, path: Path) -> None:
    entries: dict[int, list[Row]] = {}
    for row in sorted(results.rows, key=lambda row: row.entry):
        if row.counts and row.scores:
            entries.setdefault(row.entry, []).append(row)
    classmates = class_names(results.rows)
    answers = {
        question: [
            (entry, anonymous(answer, rows, classmates))
            for entry, rows in entries.items()
            if (answer := rows[0].scores[question.number - 1].answer)
        ]
        for question in results.questions
        if question.is_written
    }
    _write_page(path, "marking.html", results=results, answers=answers)


def _write_gradebook(results: Results, path: Path) -> None:
    header = ["entry", "student", "id", "status", "total", "out of", "unmarked"]
    header += [f"exercise {question.number}" for question in results.questions]
    header += ["late", "reason", "file", "feedback", "group", "similar"]
    table = []
    for row in results.rows:
        who = [row.entry, row.student, row.student_id, row.status]
        totals = [row.total, results.points, row.unmarked]
        points = [score.points for score in row.scores] or [None] * len(results.questions)
        details = ["yes" if row.late else "", " ".join(row.reasons), row.file, feedback_path(row)]
        table.append([*who, *totals, *points, *details, row.group, " ".join(row.similar)])
    write_table(path, header, table)


def _write_page(path: Path, template: str, **values: object) -> None:
    with path.open("x", encoding="utf-8", errors="replace") as file:
        file.write(TEMPLATES.get_template(template).render(**values))
