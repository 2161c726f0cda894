"""A tiny assignment, and students' versions of its hand-out."""

import copy
import csv
import json

from nbformat import v4, writes

from dataprimer.course.notebooks import handout
from dataprimer.course.source import parse_assignment

DOUBLE, SQUARE = "def double(x):\n    return x + x", "def square(x):\n    return x**2"
CELLS = [
    ("markdown", None, "# Exercises: Sums"),
    ("code", None, "from dataprimer.course import check\n\nthree = 3"),
    ("markdown", None, "## Exercise 1: Double\n\n*Warm-up, implement, 1 point, 2 minutes*"),
    ("markdown", "hint", "Multiply."),
    (
        "code",
        "answer",
        "def double(x):\n    # BEGIN SOLUTION\n    return 2 * x\n    # END SOLUTION",
    ),
    ("code", "check", "check.close(double(three), 6, 'Twice 3', hint='Multiply by 2.')"),
    ("code", "hidden", "check.close(double(50), 100, 'Twice 50', hint='Use the argument.')"),
    ("markdown", None, "## Exercise 2: Square\n\n*Core, debug, 2 points, 2 minutes*"),
    ("code", "starter", "def square(x):\n    return x ^ 2"),
    ("code", "answer", "def square(x):\n    return x * x"),
    ("code", "check", "check.close(square(3), 9, 'The square of 3')"),
    ("code", "hidden", "check.close(square(-7), 49, 'The square of -7')"),
    ("markdown", None, "## Exercise 3: Why\n\n*Challenge, write, 4 points, 2 minutes*"),
    ("markdown", "answer", "Signs cancel."),
    ("markdown", "rubric", "- 4 points: mentions signs."),
]


def source_text(cells=CELLS):
    makers = {"markdown": v4.new_markdown_cell, "code": v4.new_code_cell}
    nodes = [makers[kind](text, metadata={"tags": [tag] * bool(tag)}) for kind, tag, text in cells]
    return writes(v4.new_notebook(cells=nodes))


ASSIGNMENT = parse_assignment("sums", source_text())
HANDOUT = json.loads(json.dumps(handout(ASSIGNMENT)))


def submission(changes=None, *, first=None, metadata=True):
    """A right answer, with `changes` from cell id to new text (None deletes) and a `first` cell."""
    texts = {"1-answer": DOUBLE, "2-answer": SQUARE} | (changes or {})
    notebook = copy.deepcopy(HANDOUT)
    for cell in notebook["cells"]:
        cell["source"] = texts.get(cell["id"], cell["source"])
        if not metadata:
            cell["metadata"] = {}
    notebook["cells"] = [cell for cell in notebook["cells"] if cell["source"] is not None]
    if first:
        notebook["cells"].insert(0, v4.new_code_cell(first))
    return json.dumps(notebook)


def write_files(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def add_marks(folder, *lines):
    with (folder / "marks.csv").open("a", encoding="utf-8", newline="") as file:
        file.writelines(f"{line}\r\n" for line in lines)


def answered(notebook, answers, *, after=None):
    """A hand-out with new text in some cells, and a code cell added `after` others, by id."""
    cells = []
    for cell in json.loads(json.dumps(notebook))["cells"]:
        cells.append(cell | {"source": answers.get(cell["id"], cell["source"])})
        if cell["id"] in (after or {}):
            cells.append(v4.new_code_cell(after[cell["id"]]))
    return json.dumps(notebook | {"cells": cells})
