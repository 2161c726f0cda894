"""`dataprimer grade` and `dataprimer mark`."""

from __future__ import annotations

import argparse
import shutil
import sys
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path

from dataprimer.course.datafiles import grading_files
from dataprimer.course.folders import (
    MARKING_PAGE,
    ROSTER_FILE,
    claim_folder,
    load_chosen,
    load_marked,
)
from dataprimer.course.intake.choices import CHOICES_FILE, write_choices
from dataprimer.course.intake.submissions import find_submissions
from dataprimer.course.marks import MARKS_FILE, extend_marks_sheet, write_marks_sheet
from dataprimer.course.personal.copies import SECRET_FILE, read_secret
from dataprimer.course.regrading.carrying import Carried, carry_marks
from dataprimer.course.regrading.earlier import Grading, find_gradings, read_gradings, sheet_code
from dataprimer.course.reporting.reports import write_marking_page, write_reports
from dataprimer.course.results import Results
from dataprimer.course.returning.upload import write_feedback_zip, write_upload
from dataprimer.course.roster import read_roster
from dataprimer.course.source import CourseError, load_assignment


def grade(arguments: argparse.Namespace) -> None:
    from dataprimer.course.execution.running import Limits
    from dataprimer.course.grading import grade_class  # slow to import, and `mark` runs no code

    assignment = load_assignment(arguments.chapter)
    if arguments.groups and not arguments.roster:
        raise CourseError("--groups needs a class list too. Add --roster.")
    roster = read_roster(arguments.roster, arguments.groups) if arguments.roster else None
    secret_file = arguments.secret or SECRET_FILE
    secret = read_secret(secret_file) if arguments.secret or secret_file.exists() else None
    submissions = find_submissions(
        arguments.submissions,
        assignment.slug,
        ignore=arguments.roster,
        data_files=grading_files(assignment),
    )
    out = claim_folder(arguments.out, Path(f"grades-{assignment.slug}"))
    nearby = find_gradings([Path(), out.parent], assignment, submissions)
    gradings = read_gradings([] if arguments.fresh else arguments.previous or nearby, assignment)
    copies = Path("handouts", assignment.slug)
    results = grade_class(
        assignment,
        submissions,
        roster=roster,
        secret=secret,
        had_copies=bool(arguments.secret) or (None if secret and copies.is_dir() else False),
        limits=Limits(arguments.timeout, arguments.memory),
        n_jobs=min(arguments.jobs, len(submissions)),
        progress=sys.stderr.isatty(),
    )
    results.graded_at = datetime.now(UTC).isoformat()
    results.seen_sheets = sorted({*map(sheet_code, nearby), *(each.sheet for each in gradings)})
    if arguments.roster:
        shutil.copyfile(arguments.roster, out / ROSTER_FILE)
    carried = _save_with_earlier_marks(results, gradings, out)
    results = load_marked(out)
    write_reports(results, out)
    write_marking_page(results, out / MARKING_PAGE)
    _summarise(results, out)
    _say_what_was_carried(carried, gradings)
    _say_what_is_next(results, out)


def mark(arguments: argparse.Namespace) -> None:
    results = load_marked(arguments.grades)
    out = claim_folder(arguments.out, arguments.grades / "final")
    kept = arguments.grades / ROSTER_FILE
    export = arguments.roster or (kept if kept.exists() else None)
    try:
        lines = write_upload(results, export, out, column=arguments.column) if export else []
    except CourseError as error:
        if arguments.roster or arguments.column:
            raise
        lines = [f"There is no upload.csv. {error}"]
    results.save(out)
    write_reports(results, out)
    lines += write_feedback_zip(results, out, export=export)
    lines += _offer_chosen_answers(results, arguments.grades, out)
    _summarise(results, out)
    _say(*lines)
    _say_what_is_next(results, arguments.grades)


def _offer_chosen_answers(results: Results, folder: Path, out: Path) -> list[str]:
    """A notebook that counts only since it was chosen may hold an answer that needs a mark."""
    set_aside = {row.entry for row in Results.load(folder).rows if not row.counts}
    chosen = [row for row in results.rows if row.entry in set_aside and row.unmarked]
    sheet = folder / MARKS_FILE
    if not (chosen and extend_marks_sheet(results, chosen, sheet, out / "earlier-marks.csv")):
        return []
    (folder / MARKING_PAGE).unlink(missing_ok=True)
    write_marking_page(results, folder / MARKING_PAGE)
    return [f"The answers in the notebooks that you chose were added to {sheet}. Open it afresh."]


def _save_with_earlier_marks(results: Results, gradings: list[Grading], out: Path) -> Carried:
    """The saved results hold no hand marks, so that deleting a row of the sheet undoes one."""
    previous = [grading.folder / CHOICES_FILE for grading in gradings]
    write_choices(results, out / CHOICES_FILE, previous)
    results.save(out)
    chosen = load_chosen(out)
    carried = carry_marks(gradings, chosen)
    carried.note_in(results)
    results.save(out)
    write_marks_sheet(chosen, out / MARKS_FILE, carried.marks.values())
    return carried


def _summarise(results: Results, out: Path) -> None:
    for row in results.rows:
        total = "-" if row.total is None else f"{row.total:g}"
        line = f"{total:>4}/{results.points}  {row.status:<14} {row.student}"
        if row.student_id:
            line += f" ({row.student_id})"
        _say(line + (f": {' '.join(row.reasons)}" if row.reasons else ""))
    statuses = Counter(row.status for row in results.rows)
    _say(
        "",
        f"{', '.join(f'{count} {status}' for status, count in statuses.items())}.",
        f"Gradebook:    {out / 'gradebook.csv'}",
        f"Feedback:     {out / 'feedback'}",
        f"Class report: {out / 'class-report.html'}",
    )


def _say_what_was_carried(carried: Carried, gradings: list[Grading]) -> None:
    changed = sum(bool(mark.note) for mark in carried.marks.values())
    if kept := len(carried.marks) - changed:
        folders = ", ".join(str(grading.folder) for grading in gradings if grading.marks)
        _say(f"Marks carried over from {folders}: {kept}.")
    if changed:
        _say(f"Marks not kept, because the answer has changed: {changed}.")
    _say(*(f"Not carried over, as nobody here matches: {each}." for each in carried.left_behind))


def _say_what_is_next(results: Results, folder: Path) -> None:
    steps = []
    if (folder / CHOICES_FILE).exists() and any(
        each.row.is_unclaimed or "choice" in each.waiting for each in results.standings()
    ):
        steps.append(f"Some files need your choice. Fill in {folder / CHOICES_FILE}.")
    if unmarked := sum(rows[0].unmarked for rows in results.by_entry().values()):
        steps.append(f"Answers to mark: {unmarked}. Fill in {folder / MARKS_FILE}.")
    if steps:
        _say(*steps, f'Then run: dataprimer mark "{folder}"')


def _say(*lines: str) -> None:
    """A file's name must not be able to steer the terminal."""
    for line in lines:
        print("".join(c if c.isprintable() else " " for c in line))
