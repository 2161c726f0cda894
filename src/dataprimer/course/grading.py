"""Grading a class: deciding which files count, running them, and giving each row its reason."""

from __future__ import annotations

import unicodedata
from multiprocessing.pool import ThreadPool

from tqdm import tqdm

from dataprimer.course.attempts import list_attempts
from dataprimer.course.restore import Template, Work
from dataprimer.course.results import Question, Results, Row, Score
from dataprimer.course.roster import Student
from dataprimer.course.running import Limits, Outcome, run_steps
from dataprimer.course.source import Assignment, CourseError, Exercise
from dataprimer.course.submissions import Submission


def grade_class(
    assignment: Assignment,
    submissions: list[Submission],
    *,
    roster: list[Student] | None = None,
    limits: Limits,
    n_jobs: int = 1,
    progress: bool = False,
) -> Results:
    template = Template(assignment)
    _try_solution(template, limits)
    attempts = list_attempts(submissions, roster, template)
    rows = [row for attempt in attempts for row in attempt.rows]
    jobs = [
        (row, template.restore(attempt.submission.cells))
        for attempt in attempts
        if attempt.submission and attempt.is_runnable
        for row in attempt.rows
    ]
    with ThreadPool(n_jobs) as pool:  # the work is done in the kernels, so threads are enough
        graded = pool.imap_unordered(lambda job: grade_work(assignment, *job, limits), jobs)
        list(tqdm(graded, total=len(jobs), leave=False, disable=not progress))
    questions = [
        Question(each.number, each.title, each.points, each.is_written, each.text("rubric"))
        for each in assignment.exercises
    ]
    rows.sort(key=lambda row: unicodedata.normalize("NFKD", row.student.casefold()))
    return Results(assignment.title, questions, rows)


def grade_work(assignment: Assignment, row: Row, work: Work, limits: Limits) -> Row:
    """Run one student's work and fill in their row."""
    try:
        outcomes = run_steps(work.steps, limits)
    except Exception as error:  # one kernel that fails must not lose the rest of the class
        row.status = "error"
        row.reasons.append(f"The grader failed ({error!r}). Grade this file again.")
        return row
    for note in work.notes:
        row.flag(note)
    stops: dict[int, str] = {}
    for step, outcome in zip(work.steps, outcomes, strict=True):
        if outcome.stopped or (outcome.error and step.role == "given" and not step.exercise):
            place = f"Exercise {step.exercise}" if step.exercise else "The set-up"
            problem = outcome.error if outcome.stopped else f"failed with {outcome.error}"
            stops.setdefault(step.exercise, f"{place} {problem}.")
        elif outcome.error and not step.exercise:
            row.reasons.append(f"A cell added to the set-up failed with {outcome.error[:200]}")
    for reason in stops.values():
        row.flag(reason)
    row.scores = [_score(exercise, work, outcomes) for exercise in assignment.exercises]
    if not work.answers:
        row.reasons.append("No exercise was attempted.")
    return row


def _score(exercise: Exercise, work: Work, outcomes: list[Outcome]) -> Score:
    answer = work.answers.get(exercise.number, "")
    if exercise.is_written:
        return Score(None, answer=answer) if answer else Score(0.0, "Not attempted.")
    ran = [
        (step, outcome)
        for step, outcome in zip(work.steps, outcomes, strict=True)
        if step.exercise == exercise.number
    ]
    verdict = next(outcome for step, outcome in ran if step.role == "check")
    if verdict.points:
        return Score(verdict.points, "Every check passed.", answer)
    if not answer:
        return Score(0.0, "Not attempted.")
    failures = [outcome for step, outcome in ran if outcome.error and step.role != "given"]
    if len(failures) > 1 and failures[-1] is verdict and verdict.error.startswith("NameError"):
        failures.pop()  # the earlier failure is why the name is missing
    messages = (_explain(failure, answer) for failure in failures)
    return Score(0.0, "\n".join(dict.fromkeys(messages)), answer)


def _explain(failure: Outcome, answer: str) -> str:
    if failure.stopped:
        return f"Your code {failure.error}."
    written = {line.strip() for line in answer.splitlines()}
    theirs = [line for line in failure.lines if line.strip() in written]
    return failure.error + (f"\nIt came from your line: {theirs[-1]}" if theirs else "")


def _try_solution(template: Template, limits: Limits) -> None:
    """A broken installation or tight limits would otherwise give the whole class zero."""
    work = template.restore(template.solution())
    row = grade_work(template.assignment, Row("solution"), work, limits)
    problems = row.reasons or [score.message for score in row.scores if score.points == 0]
    if problems:
        raise CourseError(
            f"Nothing was graded, because the model solution fails here: {problems[0]} "
            "Raise --timeout or --memory, or mend the installation."
        )
