import random
import time
from dataclasses import replace
from itertools import combinations

import pytest

from dataprimer.course.reporting.similarity import flag_similar
from dataprimer.course.results import Question, Results, Row, Score
from dataprimer.course.source import load_assignment
from tests.course import styles
from tests.course.held_out import HELD_OUT

CODE, DEBUG, PROSE, PERSONAL = ("splits", 4), ("splits", 5), ("splits", 6), ("splits", 7)
COPIED = styles.UNUSUAL[CODE][0]


def exercise(key):
    return load_assignment(key[0]).exercises[key[1] - 1]


def compare(key, answers, *fields):
    """One row for each answer. `fields` are for the first rows."""
    only = replace(exercise(key), number=1)
    rows = [Row(f"Student {i}", scores=[Score(1.0, answer=a)]) for i, a in enumerate(answers)]
    rows[: len(fields)] = [replace(row, **own) for row, own in zip(rows, fields, strict=False)]
    results = Results("Title", [Question(1, "", 1, only.is_written, "")], rows)
    flag_similar(results, replace(load_assignment(key[0]), exercises=(only,)))
    assert all(row.scores[0].points == 1 for row in rows)
    return rows


def flagged(rows):
    return [position for position, row in enumerate(rows) if row.status == "review"]


def others(key, count=10):
    generator = random.Random(0)
    return [styles.independent_code(key, generator) for _ in range(count)]


@pytest.mark.parametrize("key", [CODE, DEBUG, PERSONAL])
def test_a_disguised_copy_of_code_is_flagged_on_both_rows(key):
    code = styles.UNUSUAL[key][0]
    rows = compare(key, [code, styles.disguised_code(code, random.Random(0)), *others(key)])
    assert flagged(rows)[:2] == [0, 1]
    assert rows[0].similar == ["Exercise 1 is nearly the same as the work of Student 1."]
    assert rows[1].reasons == ["Exercise 1 is nearly the same as the work of Student 0."]


def test_broken_code_and_padding_do_not_hide_a_copy():
    padded = f"%time 1\nx = (\n{COPIED}\n{styles.UNUSUAL[DEBUG][0]}"
    assert flagged(compare(CODE, [COPIED, padded])) == [0, 1]


@pytest.mark.parametrize("key", styles.WRITTEN)
def test_independent_prose_is_left_alone_and_a_reworded_copy_is_not(key):
    answers = styles.WRITTEN[key]
    assert not any(row.similar for row in compare(key, answers))
    copy = ". ".join(answers[0].upper().replace("WOULD", "will").split(". ")[::-1])
    assert flagged(compare(key, [*answers, copy])) == [0, 8]


def test_independent_code_is_seldom_flagged():
    generator = random.Random(0)
    classes = [
        compare(key, [styles.independent_code(key, generator) for _ in range(size)])
        for key in styles.RECIPES
        for size in [5, 12, 30, 100]
    ]
    assert sum(len(flagged(rows)) for rows in classes) < 0.01 * sum(map(len, classes))


def test_what_the_source_foresees_is_no_evidence():
    debug = exercise(DEBUG)
    for shared in [debug.text("starter"), debug.text("answer"), *debug.texts("wrong"), ""]:
        assert not flagged(compare(DEBUG, [shared, shared, *others(DEBUG)]))


def test_the_model_answer_is_noted_only_if_it_is_long():
    rows = compare(PROSE, [exercise(PROSE).text("answer")] * 2 + styles.WRITTEN[PROSE])
    assert rows[0].similar == ["Exercise 1 is nearly the same as the model answer."]
    assert not flagged(rows) and not rows[2].similar
    short = ("splits", 2)
    assert not compare(short, [exercise(short).text("answer")])[0].similar


def test_what_most_of_a_large_class_shares_is_only_noted():
    rows = compare(CODE, [COPIED] * 9 + others(CODE, 3))
    assert rows[0].similar == ["Exercise 1 is nearly the same as most of the class's work."]
    assert not flagged(rows)


@pytest.mark.parametrize(
    "fields",
    [{"entry": 12345678}, {"group": "Owls"}, {"student": "Ana"}, {"status": "superseded"}],
)
def test_own_work_is_not_a_copy(fields):
    rows = compare(CODE, [COPIED, COPIED, *others(CODE, 1)], fields, fields)
    assert not any(row.similar for row in rows)


def test_namesakes_are_two_students():
    namesakes = [{"student": "Ana", "student_id": number} for number in "12"]
    assert flagged(compare(CODE, [COPIED, COPIED], *namesakes)) == [0, 1]


def test_equal_final_values_of_a_personal_exercise_mean_nothing():
    values = f"rows = {list(range(-40, 40))}\nkinds = { {f'c{i}': [i, True] for i in range(40)} }"
    assert not any(row.similar for row in compare(PERSONAL, [values, values]))


@pytest.mark.parametrize("n_copies", [900, 2000])
@pytest.mark.parametrize("n_changed", [0, 3])
def test_a_large_class_takes_seconds_and_notes_stay_short(n_copies, n_changed):
    generator = random.Random(0)
    words = [f"word{i}" for i in range(500)]
    shared = generator.choices(words, k=100)
    answers = [shared + generator.choices(words, k=n_changed) for _ in range(n_copies)]
    answers += [generator.choices(words, k=100) for _ in range(2000 - n_copies)]
    start = time.process_time()
    rows = compare(PROSE, map(" ".join, answers))
    assert time.process_time() - start < 10
    assert [bool(row.similar) for row in rows] == [i < n_copies for i in range(2000)]
    assert len(flagged(rows)) == (900 if n_copies == 900 else 0)
    assert max(len(" ".join(row.similar)) for row in rows) < 100


@pytest.mark.parametrize("key", [CODE, PROSE])
@pytest.mark.parametrize(("ring", "size"), [(2, 2), (2, 3), (3, 3), (3, 4), (6, 10), (8, 10)])
def test_a_ring_is_flagged_even_if_it_is_most_of_a_small_class(key, ring, size):
    copied, *honest = styles.WRITTEN[key] if key == PROSE else [COPIED, *others(key)]
    assert flagged(compare(key, [copied] * ring + honest[: size - ring])) == list(range(ring))


@pytest.mark.parametrize("key", HELD_OUT)
def test_no_two_honest_answers_are_flagged_as_a_class_of_two(key):
    assert not any(flagged(compare(key, pair)) for pair in combinations(HELD_OUT[key], 2))
