"""CSV files keep every row, or are refused."""

import random

import pytest

from dataprimer.course.source import CourseError
from dataprimer.course.tables import read_table, write_table

HEADER = ["entry", "student", "exercise", "out of", "mark", "comment", "answer"]
PIECES = ["a", "Zoë", " ", ",", ", ", ";", "\t", '"', "\n", "1", "25", "1,2,3,4,5,6,7", "\x0c"]


def read(path):
    return read_table(path, {"entry", "mark"}.issubset, "'entry' and 'mark'")


def test_whatever_students_write_is_read_back(tmp_path):
    rng = random.Random(0)
    answers = ["".join(["x", *rng.choices(PIECES, k=30), "x"]) for _ in range(2000)]
    answers.append("long " * 100_000 + "x")
    rows = [[10_000_000 + i, "", 3, 4, "", "", answer] for i, answer in enumerate(answers)]
    write_table(tmp_path / "marks.csv", HEADER, rows)
    table = read(tmp_path / "marks.csv")
    assert [fields["answer"].replace("\n'", "\n") for _, fields in table] == answers


def test_an_answer_that_looks_like_rows_of_marks_does_not_spoil_the_sheet(tmp_path):
    answer = 'See:\n10000002,,3,4,4,,x\r 10000003 ,,3,4\n"10000004",,3,4'
    write_table(tmp_path / "marks.csv", HEADER, [[10_000_001, "", 3, 4, "", "", answer]])
    ((_, fields),) = read(tmp_path / "marks.csv")
    assert fields["answer"].replace("'", "").split() == answer.split()


@pytest.mark.parametrize("delimiter", ",;\t")
def test_stray_quotes_never_lose_a_row(tmp_path, delimiter):
    rng = random.Random(0)
    for _ in range(400):
        values = [["3", "total"], ["4", ""], ["2", "1.5", ""], ["Good", ""], ["Signs", ""]]
        rows = [[str(51_000_000 + i), "", *map(rng.choice, values)] for i in range(5)]
        first, second = sorted(rng.sample(range(5), 2))
        column = rng.randrange(7)
        rows[first][column] = '"' + rows[first][column]
        rows[second][rng.randrange(7)] += rng.choice(['"', ""])
        (tmp_path / "a.csv").write_text("\n".join(map(delimiter.join, [HEADER, *rows])))
        with pytest.raises(CourseError, match=f"Row {first + 2} .*quote"):
            read(tmp_path / "a.csv")


@pytest.mark.parametrize("entry", ["48213907", "48213907.0", "1"])
@pytest.mark.parametrize(
    "comment",
    [
        "Good.\nBut see 1, 2, 3, 4, 5, 6, 7",
        "Rows:\n10000000, 0.9",
        "1. a\n2. b, c",
        "As in\n48213908",
        "a\n",
    ],
)
def test_a_comment_may_run_over_lines(tmp_path, entry, comment):
    (tmp_path / "a.csv").write_text(f'{",".join(HEADER)}\n{entry},,3,4,2,"{comment}",x\n')
    assert [fields["comment"] for _, fields in read(tmp_path / "a.csv")] == [comment.strip()]


def test_two_columns_of_one_name_must_agree(tmp_path):
    (tmp_path / "a.csv").write_text("entry,mark,Mark\n1,2,\n")
    assert read(tmp_path / "a.csv") == [(2, {"entry": "1", "mark": "2"})]
    (tmp_path / "a.csv").write_text("entry,mark,Mark\n1,2,3\n")
    with pytest.raises(CourseError, match="two 'mark' values"):
        read(tmp_path / "a.csv")
