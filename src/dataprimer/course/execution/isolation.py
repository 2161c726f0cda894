"""Planning a run of one exercise on its own, so that no other exercise's names can spoil it.

A notebook first runs from top to bottom, as the student ran it. An exercise that fails there gets
a new kernel, which holds the set-up, its own cells, and the other cells that define a helper
which it uses. Each exercise's cells have their own globals, and so do the checks.
"""

from __future__ import annotations

import ast
import builtins
import re
from collections.abc import Iterable
from dataclasses import replace

from dataprimer.course.execution.cell_names import as_python, names_in
from dataprimer.course.execution.restore import Step
from dataprimer.course.execution.scopes import GIVEN, call
from dataprimer.course.source import Assignment

IMPORTS = {ast.Import, ast.ImportFrom}
#: Code that can turn warnings into errors, and code that changes any setting of the process.
STRICTNESS = re.compile(r"[\w.]*\b(seterr|simplefilter|filterwarnings)\(")
SETTING = re.compile(
    rf"{STRICTNESS.pattern}|[\w.]*\b(set_config\(|set_option\(|options\.[\w.]+ *=)"
)


def could_be_spoiled(steps: list[Step], assignment: Assignment, number: int) -> bool:
    """False if the student only filled in functions, and the set-up holds no data to change."""
    for step in steps:
        names = names_in(step.code)
        if _is_set_up(step) and names.statements - IMPORTS:
            return True
        if step.is_students and step.exercise <= number:
            is_plain = step.role in {"answer", "blank"} and names.statements <= {ast.FunctionDef}
            is_asked = names.defined <= _asked_for(assignment, step.exercise)
            if not (is_plain and is_asked) or SETTING.search(step.code):
                return True
    return False


def steps_alone(steps: list[Step], assignment: Assignment, number: int) -> list[Step]:
    set_up = [step for step in steps if _is_set_up(step)]
    own = _own_steps(steps, assignment, number)
    others = [s for s in steps if s.role not in {"check", "copy"} and s not in set_up + own]
    helpers = _Helpers(others, _defined(set_up), number)
    asked = _asked_for(assignment, number)
    used = asked.union(*(names_in(step.code).used for step in own if step.is_students))
    borrowed = helpers.lend(used - _defined(own))

    plan = list(set_up)
    for position, needs in sorted(helpers.needed.items()):
        plan += [_enter(str(others[position].exercise), needs), _without(SETTING, others[position])]
    plan.append(_enter(str(number), borrowed))
    given: dict[str, str] = {}
    for step in own:
        if step.is_students:
            plan += [_enter(str(number), given), _without(STRICTNESS, step)]
            given = {}
        else:
            plan += [_enter(GIVEN, dict.fromkeys(asked, str(number))), step]
            given |= dict.fromkeys(names_in(step.code).defined, GIVEN)
    return plan


def _own_steps(steps: list[Step], assignment: Assignment, number: int) -> list[Step]:
    """The exercise's cells, ending with its check."""
    own = [step for step in steps if step.exercise == number]
    if not assignment.exercises[number - 1].is_personal:  # where a copy would be a second guess
        own = [step for step in own if step.role != "copy"]
    end = [step.role for step in own].index("check")
    above, below = own[:end], own[end + 1 :]
    if any(step.role == "blank" for step in above):  # any answer is in a cell that they added
        above.sort(key=lambda step: step.role == "own")
        above += [s for s in below if names_in(s.code).defined & _asked_for(assignment, number)]
    return [*above, own[end]]


def _without(unwanted: re.Pattern[str], step: Step) -> Step:
    """A student's cell, less its top-level statements that start with a pattern."""
    code = step.code
    if step.is_students and unwanted.search(code) and names_in(code).statements:
        python = as_python(code)
        for statement in ast.parse(python).body:
            if unwanted.match(text := ast.get_source_segment(python, statement) or ""):
                code = code.replace(text, "pass")
    return replace(step, code=code)


class _Helpers:
    """Finds the cells that define some names, and the cells that those need in turn."""

    def __init__(self, steps: list[Step], set_up_names: set[str], number: int) -> None:
        self._number = number
        self._steps = steps
        self._set_up_names = set_up_names
        #: For each cell's position, what it borrows.
        self.needed: dict[int, dict[str, str]] = {}

    def lend(self, names: Iterable[str], cell: Step | None = None) -> dict[str, str]:
        """The scope to take each name from, for the exercise itself or for a helper's `cell`."""
        borrower = cell.exercise if cell else self._number
        last = borrower if cell else borrower - 1
        lenders = {}
        for name in names:
            for position in self._defining(name, borrower, last):
                step = self._steps[position]
                lenders[name] = str(step.exercise)
                if position not in self.needed:
                    self.needed[position] = {}
                    self.needed[position] = self.lend(names_in(step.code).used, step)
        return lenders

    def _defining(self, name: str, borrower: int, last: int) -> list[int]:
        """The cells of the one exercise that the borrower is most likely to mean.

        Exercises are done in any order, so it may be after the `last` that has already run.
        """
        if hasattr(builtins, name):
            return []
        reach = {i: step for i, step in enumerate(self._steps) if step.exercise <= last}
        if name in self._set_up_names:
            reach = {i: step for i, step in reach.items() if step.exercise == borrower}
        found = {i: step for i, step in reach.items() if name in names_in(step.code).defined}
        found = found or {i: s for i, s in reach.items() if names_in(s.code).imports_everything}
        if not found and name not in self._set_up_names:
            found = {i: s for i, s in enumerate(self._steps) if name in names_in(s.code).defined}
        if not found:
            return []
        lender = max(
            found.values(),
            key=lambda s: (s.exercise == borrower, not s.exercise, s.is_students, s.exercise),
        )
        return [i for i, step in found.items() if step.exercise == lender.exercise]


def _asked_for(assignment: Assignment, number: int) -> frozenset[str]:
    exercise = assignment.exercises[number - 1]
    if not number or exercise.is_written:
        return frozenset()
    return names_in(exercise.text("answer")).defined


def _is_set_up(step: Step) -> bool:
    return not step.exercise and not step.is_students


def _defined(steps: list[Step]) -> set[str]:
    return {name for step in steps for name in names_in(step.code).defined}


def _enter(scope: str, borrowed: dict[str, str]) -> Step:
    return Step(0, "scope", call("enter", scope, borrowed))
