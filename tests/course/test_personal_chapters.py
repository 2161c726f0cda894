"""Each chapter's personal exercise, over many students. PERSONAL_SEEDS=1000 tries more of them.

`methods/SLUG.py` lists `SOUND` ways to find the truth and `NAIVE` ones that the chapter warns of.
Each takes the student's data and returns the answer cell's names. They are kept out of the
sources, which the book and the package publish.
"""

import os
import runpy
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from dataprimer.course.personal.planting import plant_case
from dataprimer.course.source import chapter_sources, load_assignment, planted_names
from tests.course.answers import run_checks, set_up

STUDENTS = int(os.environ.get("PERSONAL_SEEDS", 60))
pytestmark = pytest.mark.parametrize("slug", chapter_sources())


class Cohort:
    def __init__(self, slug):
        assignment = load_assignment(slug)
        (self.exercise,) = (each for each in assignment.exercises if each.is_personal)
        self.methods = runpy.run_path(str(Path(__file__).parent / "methods" / f"{slug}.py"))
        self.cases = [plant_case(self.exercise, Path(), seed) for seed in range(STUDENTS)]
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


cohort_of = cache(Cohort)


def test_sound_methods_find_the_truth_and_naive_ones_do_not(slug):
    cohort = cohort_of(slug)
    assert cohort.share_passing(cohort.right) == 1
    assert len(cohort.methods["SOUND"]) >= 2
    for method in cohort.methods["SOUND"]:
        assert cohort.share_passing(cohort.solve(method)) >= 0.98, method.__name__
    assert cohort.methods["NAIVE"]
    for method in cohort.methods["NAIVE"]:
        assert cohort.share_passing(cohort.solve(method)) <= 0.25, method.__name__


def test_a_copied_answer_scores_about_chance(slug):
    cohort = cohort_of(slug)
    copied = [
        np.mean([cohort.passes(other, answer) for other in range(STUDENTS) if other != author])
        for author, answer in enumerate(cohort.right[:20])
    ]
    assert np.mean(copied) <= 0.1
    assert max(copied) <= 0.25


def test_the_data_is_small_repeatable_and_all_that_the_student_gets(slug):
    cohort = cohort_of(slug)
    assert plant_case(cohort.exercise, Path(), 1) == cohort.cases[1]
    assert len({case.data for case in cohort.cases}) == STUDENTS
    assert max(len(case.data) for case in cohort.cases) < 120_000
    assert "truth" not in cohort.exercise.text("check")
    assert "truth" in cohort.exercise.text("answer"), "The source must not hold a method."
    assert not cohort.exercise.texts("alternative")
