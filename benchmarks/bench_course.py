"""Time to grade a class, beside nbgrader. Another size: `python -m benchmarks.bench_course 4`."""

from __future__ import annotations

import csv
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader.api import Gradebook

from benchmarks.harness import Timing, measure
from dataprimer.course.notebooks import handout, nbgrader_source
from dataprimer.course.source import Assignment, load_assignment

CHAPTER = "bias-variance"


def run(students: int = 100) -> Iterator[Timing]:
    yield grade(students, "every answer right", slips=0)
    yield grade(students, "a quarter of answers wrong, and scratch cells", slips=0.25)


def answer(assignment: Assignment, slips: float, rng: random.Random) -> tuple[NotebookNode, int]:
    """A student's notebook, and the points that it should earn."""
    notebook, points = handout(assignment), 0
    for cell, solved in zip(notebook.cells, nbgrader_source(assignment).cells, strict=True):
        if cell.metadata.nbgrader.solution:
            exercise = assignment.exercises[cell.metadata.dataprimer.exercise - 1]
            cell.source = solved.source
            if exercise.texts("wrong") and not exercise.is_personal and rng.random() < slips:
                cell.source = rng.choice(exercise.texts("wrong"))
            elif not exercise.is_written:
                points += exercise.points
    if slips:
        notebook.cells.insert(4, nbformat.v4.new_code_cell("trial = np.arange(5)\ntrial.mean()"))
    return notebook, points


def grade(students: int, description: str, *, slips: float) -> Timing:
    """The whole command, with its defaults."""
    assignment, rng = load_assignment(CHAPTER), random.Random(0)
    notebooks, points = zip(*(answer(assignment, slips, rng) for _ in range(students)), strict=True)
    with tempfile.TemporaryDirectory() as scratch:

        def call(*command: str) -> None:
            line = [sys.executable, "-m", *command]
            subprocess.run(line, cwd=scratch, check=True, capture_output=True)

        for number, notebook in enumerate(notebooks):  # nbgrader's layout, which both can read
            folder = Path(scratch, "submitted", f"student{number}", CHAPTER)
            folder.mkdir(parents=True)
            nbformat.write(notebook, folder / f"{CHAPTER}.ipynb")
        call("dataprimer.course", "export", CHAPTER)
        call("nbgrader", "generate_assignment", CHAPTER)
        timing = measure(
            f"Grade {students} submissions of `{CHAPTER}`, {description}",
            lambda: call("dataprimer.course", "grade", CHAPTER, "submitted"),
            peer=("nbgrader autograde", lambda: call("nbgrader", "autograde", CHAPTER, "--force")),
            target=4,
        )
        with Gradebook(f"sqlite:///{scratch}/gradebook.db") as gradebook:
            peer_totals = [each.score for each in gradebook.assignment_submissions(CHAPTER)]
        with Path(scratch, f"grades-{CHAPTER}", "gradebook.csv").open(encoding="utf-8-sig") as file:
            totals = [float(row["total"]) for row in csv.DictReader(file)]
    assert sorted(totals) == sorted(peer_totals) == sorted(points)
    return timing


if __name__ == "__main__":
    print(*run(int(sys.argv[1])))
