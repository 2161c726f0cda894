"""Rebuilding a submission: the student's work inside a fresh copy of the given cells and checks."""

from __future__ import annotations

import ast
import contextlib
import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from nbformat import NotebookNode
from nbgrader.utils import compute_checksum

from dataprimer.course.execution.cell_names import names_in
from dataprimer.course.intake.submissions import SubmittedCell
from dataprimer.course.notebooks import (
    BEGIN_HIDDEN,
    handout,
    nbgrader_source,
    practice_cases,
    visible_check,
)
from dataprimer.course.personal.planting import Case
from dataprimer.course.source import Assignment

#: Lines that would change the instructor's environment, or that need the student's.
SKIPPED_LINE = re.compile(
    r"^([ \t]*)(?:(?:[%!].*?\b)?(?:pip3?|conda|mamba) +(?:-\S+ +)*(?:un)?install"
    r"|%(?:matplotlib|(?:re)?load_ext|autoreload|pdb))\b.*$",
    re.MULTILINE,
)
#: The lines around an exercise's checks, which differ between releases and kinds of copy.
CHECK_FRAME = re.compile(r"with check\.exercise\(.*|check\.passed\(\d+\)|pass|.* = unpack\(.*")
DATA_LINE = re.compile(r"# Data \d+: .*|# Made for .*|.* import unpack|.* = unpack\(.*")
FRESH_CHECKS = "__import__('importlib').reload(__import__('dataprimer.course').course.check)\n"


@dataclass(frozen=True)
class Step:
    """A cell to run. `role` is "given", "check", "scope", or one of these for a student's cell:

    - "answer", or "blank" if the answer cell is as it was handed out;
    - "copy" for a second version of the answer cell, below its check;
    - "own" for a cell that they added.
    """

    exercise: int
    role: str
    code: str
    grading: dict = field(default_factory=dict)
    hidden: str = ""

    @property
    def is_students(self) -> bool:
        return self.role in {"answer", "blank", "copy", "own"}


@dataclass
class Work:
    """`answers` holds what the student wrote, for the exercises that they attempted.

    A hand-out of format 1 keeps the marks that it earned then: `n_exercises` leaves out the
    personal exercise, and its hidden checks share their variables with the answer.
    """

    n_exercises: int
    is_format_1: bool
    steps: list[Step] = field(default_factory=list)
    answers: dict[int, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


class Template:
    """An assignment's hand-out and its full checks, cell for cell."""

    def __init__(self, assignment: Assignment) -> None:
        self.assignment = assignment
        self._practice = practice_cases(assignment)
        self._blank = handout(assignment).cells
        self._solved = nbgrader_source(assignment).cells
        self._by_id = {cell.metadata.nbgrader.grade_id: i for i, cell in enumerate(self._blank)}
        # Some editors drop cell metadata, so headings and labels identify cells too.
        self._by_label = {
            _first_line(cell.source): i
            for i, cell in enumerate(self._blank)
            if cell.metadata.dataprimer.role != "given" or cell.source.startswith("## Exercise")
        }
        texts = [cell.source for cell in self._blank]
        self._by_text = {text: i for i, text in enumerate(texts) if texts.count(text) == 1}

    def solution(self) -> list[SubmittedCell]:
        """The hand-out with the model answers in it."""
        pairs = zip(self._blank, self._solved, strict=True)
        cells = (solved if blank.metadata.nbgrader.solution else blank for blank, solved in pairs)
        return [
            SubmittedCell(cell.cell_type == "code", cell.source, cell.metadata.nbgrader.grade_id)
            for cell in cells
        ]

    def recognises(self, cells: list[SubmittedCell]) -> bool:
        ids = {cell.grade_id for cell in cells if cell.grade_id}
        if ids:
            return not ids.isdisjoint(self._by_id)
        return any(_first_line(cell.text) in self._by_label for cell in cells)

    def restore(self, cells: list[SubmittedCell], cases: Mapping[int, Case] | None = None) -> Work:
        """Keep the student's own cells after the hand-out cell that they followed."""
        versions: list[list[SubmittedCell]] = [[] for _ in self._blank]
        added: list[list[SubmittedCell]] = [[] for _ in self._blank]
        copies: list[list[SubmittedCell]] = [[] for _ in self._blank]
        previous = 0
        for cell in cells:
            slot = self._slot(cell)
            # Copying or splitting a cell copies its id; an unlabelled second one is their own.
            is_reused = slot is not None and versions[slot] and self._slot_by_text(cell) != slot
            if slot is None or is_reused:
                added[previous].append(cell)
            elif slot < previous and self._is_answered(slot, versions[slot]):
                copies[slot].append(cell)
            else:
                versions[slot].append(cell)
                previous = slot
        is_format_1 = all("with check.exercise(" not in cell.text for cell in cells)
        work = Work(self._count_exercises(versions, is_format_1), is_format_1)
        for slot, blank in enumerate(self._blank):
            exercise = blank.metadata.dataprimer.exercise
            if exercise <= work.n_exercises:
                case = (cases or self._practice).get(exercise)
                self._restore_cell(work, slot, versions[slot], case)
            for cell in copies[slot]:
                if not _is_as_issued(cell, blank):
                    self._keep(work, exercise, "copy", cell)
            for cell in added[slot]:
                self._keep(work, exercise, "own", cell)
        return work

    def _is_answered(self, slot: int, versions: list[SubmittedCell]) -> bool:
        blank = self._blank[slot]
        is_code_answer = blank.metadata.dataprimer.role == "answer" and blank.cell_type == "code"
        return is_code_answer and not all(_is_as_issued(cell, blank) for cell in versions)

    def _count_exercises(self, versions: list[list[SubmittedCell]], is_format_1: bool) -> int:
        last = self.assignment.exercises[-1]
        is_present = any(
            found and blank.metadata.dataprimer.exercise == last.number
            for blank, found in zip(self._blank, versions, strict=True)
        )
        return last.number - (is_format_1 and last.is_personal and not is_present)

    def _slot(self, cell: SubmittedCell) -> int | None:
        return self._by_id.get(cell.grade_id, self._slot_by_text(cell))

    def _slot_by_text(self, cell: SubmittedCell) -> int | None:
        return self._by_label.get(_first_line(cell.text), self._by_text.get(cell.text))

    def _restore_cell(
        self, work: Work, slot: int, versions: list[SubmittedCell], case: Case | None
    ) -> None:
        blank, solved = self._blank[slot], self._solved[slot]
        exercise, role = blank.metadata.dataprimer.exercise, blank.metadata.dataprimer.role
        edited = [cell for cell in versions if not _is_as_issued(cell, blank)]
        if role == "answer":
            for cell in edited:
                self._keep(work, exercise, "answer", cell)
            if versions and not edited and blank.cell_type == "code":
                work.steps.append(Step(exercise, "blank", blank.source))
        elif role == "check":
            originals = (
                blank.source,
                solved.source,
                visible_check(self.assignment.exercises[exercise - 1]),
            )
            edited = [c for c in edited if _checks(c.text) not in map(_checks, originals)]
            if edited or not versions:
                change = "edited" if edited else "deleted"
                work.notes.append(f"Check {exercise} was {change}; the original was used.")
            grading = dict(solved.metadata.nbgrader)
            code = solved.source
            if case:
                code = code.replace(self._practice[exercise].truth_line, case.truth_line)
            hidden = ""
            if not (work.is_format_1 or _shares_names(self.assignment, exercise)):
                code, _, hidden = code.partition(f"{BEGIN_HIDDEN}\n")
            work.steps.append(Step(exercise, "check", FRESH_CHECKS + code, grading, hidden))
        elif role == "data" and case:
            work.steps.append(Step(exercise, "given", case.data))
            for cell in edited:
                typed = [line for line in _code_lines(cell.text) if not DATA_LINE.fullmatch(line)]
                self._keep(work, exercise, "own", SubmittedCell(True, "\n".join(typed)))
        elif blank.cell_type == "code":
            # An import added to a given cell survives, and the original has the last word.
            for cell in edited:
                self._keep(work, exercise, "own", cell)
            work.steps.append(Step(exercise, "given", blank.source))
        else:
            # Editors that ignore locks let a written answer be typed under its question.
            for cell in edited:
                typed = [line for line in _lines(cell.text) if line not in _lines(blank.source)]
                self._keep(work, exercise, "own", SubmittedCell(False, "\n".join(typed)))

    def _keep(self, work: Work, exercise: int, role: str, cell: SubmittedCell) -> None:
        if not cell.text.strip():
            return
        is_written = bool(exercise) and self.assignment.exercises[exercise - 1].is_written
        if cell.is_code and not (is_written and role == "answer"):
            work.steps.append(Step(exercise, role, SKIPPED_LINE.sub(r"\1pass", cell.text)))
        if exercise and (cell.is_code or is_written or role == "answer"):
            label, _, rest = cell.text.partition("\n")
            text = rest.strip("\n") if label in self._by_label else cell.text
            work.answers[exercise] = f"{work.answers.get(exercise, '')}\n\n{text}".strip("\n")


def _is_as_issued(cell: SubmittedCell, blank: NotebookNode) -> bool:
    """The checksum vouches for a cell whose wording has been revised since it was handed out."""
    if _lines(cell.text) == _lines(blank.source):
        return True
    return cell.checksum == compute_checksum(NotebookNode(blank, source=cell.text))


def _shares_names(assignment: Assignment, number: int) -> bool:
    """Whether the hidden check sets a global that one of the source's own functions reads."""
    exercise = assignment.exercises[number - 1]
    cells = assignment.preamble + exercise.cells
    readers = (c for c in cells if c.is_code and c.role in {"given", "answer", "check"})
    defined = names_in(exercise.text("hidden")).defined
    return any(defined & names_in(cell.text).used_later for cell in readers)


def _code_lines(text: str) -> list[str]:
    """The same however an editor's formatter has laid the code out."""
    with contextlib.suppress(SyntaxError, ValueError, RecursionError, MemoryError):
        text = ast.unparse(ast.parse(text))
    return _lines(text)


def _checks(text: str) -> list[str]:
    lines = (line.strip() for line in _code_lines(text))
    return [line for line in lines if not CHECK_FRAME.fullmatch(line)]


def _lines(text: str) -> list[str]:
    return [line.rstrip() for line in text.splitlines() if line.strip()]


def _first_line(text: str) -> str:
    return text.strip().partition("\n")[0].strip()
