"""Planning a run of one exercise on its own, so that no other exercise's names can spoil it.

A notebook first runs from top to bottom, as the student ran it. An exercise that fails there gets
a new kernel, which holds the set-up, its own cells, and the earlier cells that define a helper
which it uses. Each exercise's cells have their own globals, and so do the checks.
"""

from __future__ import annotations

import ast
import builtins
from collections.abc import Iterable

from dataprimer.course.execution.cell_names import names_in
from dataprimer.course.execution.restore import Step
from dataprimer.course.execution.scopes import GIVEN
from dataprimer.course.source import Assignment

IMPORTS = {ast.Import, ast.ImportFrom}


def could_be_spoiled(steps: list[Step], assignment: Assignment, number: int) -> bool:
    """False if the student only filled in functions, and the set-up holds no data to change."""
    for step in steps:
        names = names_in(step.code)
        if _is_set_up(step) and names.statements - IMPORTS:
            return True
        if step.is_students and step.exercise <= number:
            is_plain = names.statements <= {ast.FunctionDef}
            if not is_plain or names.defined - _asked_for(assignment, step.exercise):
                return True
    return False


def steps_alone(steps: list[Step], assignment: Assignment, number: int) -> list[Step]:
    set_up = [step for step in steps if _is_set_up(step)]
    own = [step for step in steps if step.exercise == number]
    own = own[: [step.role for step in own].index("check") + 1]
    earlier = [s for s in steps if s.exercise < number and s.role != "check" and s not in set_up]
    helpers = _Helpers(earlier, _defined(set_up))
    asked = _asked_for(assignment, number)
    used = asked.union(*(names_in(step.code).used for step in own if step.is_students))
    borrowed = helpers.lend(used - _defined(own), number)

    plan = list(set_up)
    for position, needs in sorted(helpers.needed.items()):
        plan += [_enter(str(earlier[position].exercise), needs), earlier[position]]
    plan.append(_enter(str(number), borrowed))
    given: dict[str, str] = {}
    for step in own:
        if step.is_students:
            plan += [_enter(str(number), given), step]
            given = {}
        else:
            plan += [_enter(GIVEN, dict.fromkeys(asked, str(number))), step]
            given |= dict.fromkeys(names_in(step.code).defined, GIVEN)
    return plan


class _Helpers:
    """Finds the earlier cells that define some names, and the cells that those need in turn."""

    def __init__(self, steps: list[Step], set_up_names: set[str]) -> None:
        self._steps = steps
        self._set_up_names = set_up_names
        #: For each cell's position, what it borrows.
        self.needed: dict[int, dict[str, str]] = {}

    def lend(self, names: Iterable[str], borrower: int) -> dict[str, str]:
        lenders = {}
        for name in names:
            for position in self._defining(name, borrower):
                step = self._steps[position]
                lenders[name] = str(step.exercise)
                if position not in self.needed:
                    self.needed[position] = {}
                    self.needed[position] = self.lend(names_in(step.code).used, step.exercise)
        return lenders

    def _defining(self, name: str, borrower: int) -> list[int]:
        """The cells of the one exercise that the borrower is most likely to mean."""
        if hasattr(builtins, name):
            return []
        reach = {i: step for i, step in enumerate(self._steps) if step.exercise <= borrower}
        if name in self._set_up_names:
            reach = {i: step for i, step in reach.items() if step.exercise == borrower}
        found = {i: step for i, step in reach.items() if name in names_in(step.code).defined}
        found = found or {i: s for i, s in reach.items() if names_in(s.code).imports_everything}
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
    module = "__import__('dataprimer.course.execution.scopes').course.execution.scopes"
    return Step(0, "scope", f"{module}.enter({scope!r}, {borrowed!r})")
