"""Trying an answer against an exercise's checks, without a kernel."""

from dataprimer.course import check


def run_given(cells, names):
    for cell in cells:
        if cell.role == "answer":
            break
        if cell.is_code and cell.role in {"given", "plant"}:
            exec(cell.text, names)
    return names


def set_up(assignment):
    return run_given(assignment.preamble, {"__name__": "__main__"})


def run_checks(exercise, names):
    """The stage that rejects the answer in `names`, and its message."""
    for stage in "check", "hidden":
        try:
            exec(exercise.text(stage), names)
        except check.Failed as failure:
            return stage, str(failure)
    return None, ""


def first_failure(exercise, answer, given):
    names = run_given(exercise.cells, dict(given))
    exec(answer, names)
    return run_checks(exercise, names)
