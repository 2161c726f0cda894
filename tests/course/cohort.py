"""A class of students for one chapter's personal exercise.

`methods/SLUG.py` lists `SOUND` ways to find the truth and `NAIVE` ones that the chapter warns of.
Each takes the student's data and returns the answer cell's names. They are kept out of the
sources, which the book and the package publish.
"""

import runpy
from pathlib import Path

import numpy as np

from dataprimer.course.personal.planting import plant_case
from dataprimer.course.source import load_assignment, planted_names
from tests.course.answers import run_checks, set_up


class Cohort:
    def __init__(self, slug, seeds):
        assignment = load_assignment(slug)
        (self.exercise,) = (each for each in assignment.exercises if each.is_personal)
        self.methods = runpy.run_path(str(Path(__file__).parent / "methods" / f"{slug}.py"))
        self.cases = [plant_case(self.exercise, Path(), seed) for seed in seeds]
        self._given = set_up(assignment)
        self._data = [self._run(case.data) for case in self.cases]
        self.right = []
        for case, data in zip(self.cases, self._data, strict=True):
            before = data | {"truth": case.truth}
            after = self._run(self.exercise.text("answer"), before)
            self.right.append({name: after[name] for name in after.keys() - before.keys()})

    def _run(self, code, names=None):
        names = self._given | (names or {})
        exec(code, names)
        return names

    def solve(self, method):
        names = planted_names(self.exercise.text("plant"))
        fresh = (self._run(case.data) for case in self.cases)
        return [method(*(data[name] for name in names)) for data in fresh]

    def passes(self, student, answer):
        names = self._data[student] | answer | {"truth": self.cases[student].truth}
        return run_checks(self.exercise, names)[0] is None

    def share_passing(self, answers):
        return np.mean([self.passes(*pair) for pair in enumerate(answers)])

    def shares_copied(self, authors=20):
        """For some students' right answers, the share of classmates for whom they pass too."""
        students = range(len(self.cases))
        return [
            np.mean([self.passes(other, answer) for other in students if other != author])
            for author, answer in enumerate(self.right[:authors])
        ]
