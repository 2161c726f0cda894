"""Running one notebook, and turning what happened into points and explanations."""

from __future__ import annotations

from dataprimer.course.datafiles import grading_files
from dataprimer.course.execution.isolation import could_be_spoiled, steps_alone
from dataprimer.course.execution.restore import Step, Work
from dataprimer.course.execution.running import Limits, Outcome, run_steps
from dataprimer.course.results import Row, Score
from dataprimer.course.source import Assignment, Exercise

Run = list[tuple[Step, Outcome]]


def grade_work(assignment: Assignment, row: Row, work: Work, limits: Limits) -> Row:
    """Run one student's work and fill in their row."""
    try:
        runs = _run_exercises(assignment, work, limits)
    except Exception as error:  # one kernel that fails must not lose the rest of the class
        row.status = "error" if row.counts else row.status
        row.reasons.append(f"The grader failed ({error!r}). Grade this file again.")
        return row
    for note in work.notes:
        row.flag(note)
        row.notices.append(note)
    for number, run in runs.items():
        if stop := next(filter(None, (_stop(*ran) for ran in run)), ""):
            row.flag(f"Exercise {number} {stop}." if number else f"The set-up {stop}.")
        elif number in work.answers and (missing := _missing_package(runs, number)):
            row.flag(f"Exercise {number} may need a package that is not installed here. {missing}")
    for step, outcome in runs[0]:
        if outcome.error and step.is_students:
            problem = outcome.error if outcome.stopped else f"failed with {outcome.error[:200]}"
            row.notices.append(f"A cell added to the set-up {problem.rstrip('.')}.")
            row.reasons += [] if outcome.stopped else row.notices[-1:]
    row.scores = [
        _score(each, work.answers.get(each.number, ""), runs[each.number])
        for each in assignment.exercises
    ]
    if not work.answers:
        row.reasons.append("No exercise was attempted.")
    return row


def _run_exercises(assignment: Assignment, work: Work, limits: Limits) -> dict[int, Run]:
    """What happened in the set-up, which is number 0, and in each exercise."""

    def run(steps: list[Step]) -> dict[int, Run]:
        runs: dict[int, Run] = {number: [] for number in range(len(assignment.exercises) + 1)}
        for step, outcome in zip(steps, run_steps(steps, limits, files), strict=True):
            runs[step.exercise].append((step, outcome))
        return runs

    files = grading_files(assignment)
    runs = run(work.steps)
    for number in work.answers:
        verdict = _verdict(runs[number])
        if verdict is None or verdict.points or any(each.is_slow for _, each in runs[number]):
            continue
        lacks_name = any(each.mistake == "NameError" for _, each in runs[number])
        if lacks_name or could_be_spoiled(work.steps, assignment, number):
            alone = run(steps_alone(work.steps, assignment, number))[number]
            runs[number] = max(alone, runs[number], key=_progress)
    return runs


def _verdict(run: Run) -> Outcome | None:
    return next((outcome for step, outcome in run if step.role == "check"), None)


def _progress(run: Run) -> tuple[float, bool, bool]:
    """A run that got as far as a check's advice explains more than one that broke sooner."""
    verdict = _verdict(run) or Outcome()
    return verdict.points, verdict.is_advice, verdict.mistake != "NameError"


def _stop(step: Step, outcome: Outcome) -> str:
    if outcome.stopped:
        return outcome.error
    if outcome.error and step.role == "given" and not step.exercise:
        return f"failed with {outcome.error}"
    return ""


def _missing_package(runs: dict[int, Run], number: int) -> str:
    """The answer may well have worked on the student's machine."""
    verdict = _verdict(runs[number])
    if verdict is None or verdict.points or verdict.is_advice:
        return ""
    suspects = runs.values() if verdict.mistake == "NameError" else [runs[number]]
    outcomes = (outcome for run in suspects for _, outcome in run)
    return next((each.error for each in outcomes if each.mistake == "ModuleNotFoundError"), "")


def _score(exercise: Exercise, answer: str, run: Run) -> Score:
    verdict = _verdict(run)
    if verdict and verdict.points:
        return Score(verdict.points, "Every check passed.", answer)
    if not answer:
        return Score(0.0, "Not attempted.")
    if exercise.is_written:
        return Score(None, answer=answer)
    failures = [outcome for step, outcome in run if outcome.error and step.role != "given"]
    if len(failures) > 1 and failures[-1] is verdict and verdict.mistake == "NameError":
        failures.pop()  # the earlier failure is why the name is missing
    message = "\n".join(dict.fromkeys(_explain(failure, answer) for failure in failures))
    cause = verdict if verdict in failures else next(reversed(failures), None)
    return Score(0.0, message, answer, mistake=cause.mistake if cause else "")


def _explain(failure: Outcome, answer: str) -> str:
    if failure.stopped:
        return f"Your code {failure.error}."
    if failure.error == "NotImplementedError":
        return "The answer still holds `raise NotImplementedError()`."
    written = {line.strip() for line in answer.splitlines()}
    theirs = [line for line in failure.lines if line.strip() in written]
    return failure.error + (f"\nIt came from your line: {theirs[-1]}" if theirs else "")
