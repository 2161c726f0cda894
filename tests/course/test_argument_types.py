"""An answer that suits the visible check's arguments suits the hidden check's too."""

import ast
import functools
import inspect
import numbers

import numpy as np
import pandas as pd
import pytest

from dataprimer.course.source import chapter_sources, load_assignment
from tests.course.answers import run_given, set_up


def type_of(value):
    """What an answer could rely on: the container, its axes, and how its rows are labelled."""
    if isinstance(value, pd.Series | pd.DataFrame):
        is_plain = value.index.equals(pd.RangeIndex(len(value)))
        return type(value).__name__ + ("" if is_plain else " with its own index")
    if isinstance(value, np.ndarray):
        return f"{value.ndim}-d array"
    if isinstance(value, dict | list | tuple) and len(value):
        first = next(iter(value.values() if isinstance(value, dict) else value))
        inner = type_of(first)
        return f"{type(value).__name__} of {'items' if inner in {'number', 'str'} else inner}"
    if isinstance(value, numbers.Number):
        return "number"
    if isinstance(value, str):
        return "str"
    if hasattr(value, "fit"):
        return "estimator"
    return "function" if callable(value) else type(value).__name__


def recording(function, seen):
    @functools.wraps(function)
    def record(*args, **kwargs):
        for name, value in inspect.signature(function).bind(*args, **kwargs).arguments.items():
            seen.add((function.__name__, name, type_of(value)))
        return function(*args, **kwargs)

    return record


@pytest.mark.parametrize("slug", chapter_sources())
def test_hidden_checks_pass_the_types_that_visible_checks_do(slug):
    assignment = load_assignment(slug)
    given = set_up(assignment)
    surprises = []
    for exercise in assignment.exercises:
        if exercise.is_written or exercise.is_personal:
            continue
        names = run_given(exercise.cells, dict(given))
        exec(exercise.text("answer"), names)
        seen = set()
        for node in ast.parse(exercise.text("answer")).body:
            if isinstance(node, ast.FunctionDef):
                names[node.name] = recording(names[node.name], seen)
        exec(exercise.text("check"), names)
        assert seen
        # Code that copes with any index copes with the plain one.
        visible = seen | {(*at, kind.removesuffix(" with its own index")) for *at, kind in seen}
        exec(exercise.text("hidden"), names)
        surprises += [(exercise.number, *each) for each in seen - visible]
    assert surprises == []
