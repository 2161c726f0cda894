"""Grading a class: running each file that counts, and numbering the rows of the gradebook."""

from __future__ import annotations

import copy
import hashlib
import itertools
import json
import unicodedata
from multiprocessing.pool import ThreadPool

from tqdm import tqdm

from dataprimer.course.execution.restore import Template, Work
from dataprimer.course.execution.running import Limits
from dataprimer.course.execution.scoring import grade_work
from dataprimer.course.intake.attempts import Attempt, list_attempts
from dataprimer.course.intake.submissions import Submission
from dataprimer.course.personal.verdicts import Verdict, choose_datasets
from dataprimer.course.reporting.similarity import flag_similar
from dataprimer.course.results import FIRST_ENTRY, Question, Results, Row, Score
from dataprimer.course.roster import Student
from dataprimer.course.source import Assignment, CourseError


def grade_class(
    assignment: Assignment,
    submissions: list[Submission],
    *,
    roster: list[Student] | None = None,
    secret: bytes | None = None,
    had_copies: bool | None = False,
    limits: Limits,
    n_jobs: int = 1,
    progress: bool = False,
) -> Results:
    template = Template(assignment)
    attempts = list_attempts(submissions, roster, template)
    runnable = [attempt for attempt in attempts if attempt.is_runnable]
    verdicts = choose_datasets(assignment, runnable, roster, secret, had_copies=had_copies)
    _try_solution(template, limits)
    works = [
        template.restore(attempt.submission.cells if attempt.submission else [], verdict.cases)
        for attempt, verdict in zip(runnable, verdicts, strict=True)
    ]
    answered = [work for work in works if work.answers] or works
    # A class that was given the hand-out before it had a personal exercise is not marked on it.
    n_set = max((work.n_exercises for work in answered), default=len(assignment.exercises))

    def grade(job: tuple[Attempt, Work, Verdict]) -> None:
        attempt, work, verdict = job
        found = grade_work(assignment, Row(""), work, limits)
        if work.n_exercises < n_set:
            found.flag(f"This older hand-out has no exercise {n_set}.")
        else:
            _apply_verdict(found, verdict, assignment)
        for row in attempt.rows:
            _fill_in(row, found, n_set)
            row.digest = _digest(sorted(work.answers.items()))

    with ThreadPool(n_jobs) as pool:  # the work is done in the kernels, so threads are enough
        graded = pool.imap_unordered(grade, zip(runnable, works, verdicts, strict=True))
        list(tqdm(graded, total=len(runnable), leave=False, disable=not progress))
    _number_entries(attempts, assignment.slug)
    questions = [
        Question(e.number, e.title, e.points, e.is_written, e.text("rubric"), e.task)
        for e in assignment.exercises[:n_set]
    ]
    rows = [row for attempt in attempts for row in attempt.rows]
    rows.sort(key=lambda row: unicodedata.normalize("NFKD", row.student.casefold()))
    platform = next((each.platform for each in submissions if each.platform), "")
    results = Results(assignment.title, questions, rows, assignment.slug, platform)
    flag_similar(results, assignment)
    return results


def _try_solution(template: Template, limits: Limits) -> None:
    """A broken installation or tight limits would otherwise give the whole class zero."""
    work = template.restore(template.solution())
    row = grade_work(template.assignment, Row("solution"), work, limits)
    problems = row.reasons or [score.message for score in row.scores if score.points == 0]
    if problems:
        advice = "Raise --timeout or --memory, or mend the installation."
        if "FileNotFoundError" in problems[0]:
            advice = "List each data file in a cell of the source that is tagged 'files'."
        raise CourseError(
            f"Nothing was graded, because the model solution fails here: {problems[0]} {advice}"
        )


def _apply_verdict(row: Row, verdict: Verdict, assignment: Assignment) -> None:
    for position, score in enumerate(row.scores):
        if assignment.exercises[position].is_personal and score.answer:
            if verdict.doubt and verdict.doubt not in row.reasons:
                row.flag(verdict.doubt)
            if not verdict.can_be_marked:
                row.scores[position] = Score(None, answer=score.answer)


def _fill_in(row: Row, found: Row, n_exercises: int) -> None:
    row.scores = copy.deepcopy(found.scores[:n_exercises])
    row.reasons += found.reasons
    row.notices += found.notices
    if row.counts and found.status != "graded":
        row.status = found.status


def _number_entries(attempts: list[Attempt], slug: str) -> None:
    """An entry follows from whose work it is and what it says, and not from who else is there."""
    taken = set()
    for attempt in attempts:
        first, file = attempt.rows[0], attempt.submission
        owner = (file.student, file.student_id) if file else (first.student, first.student_id)
        digest = first.digest or (file.digest if file else "")
        for clash in itertools.count():
            code = int(_digest([slug, owner, digest, clash, first.file * bool(clash)]), 16)
            if (entry := FIRST_ENTRY + code % (9 * FIRST_ENTRY)) not in taken:
                break
        taken.add(entry)
        for row in attempt.rows:
            row.entry, row.digest = entry, digest


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:16]
