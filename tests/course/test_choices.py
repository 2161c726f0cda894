"""Choosing between notebooks, and saying whose a file is."""

import pandas as pd
import pytest

from dataprimer.course.intake.choices import apply_choices, write_choices
from dataprimer.course.results import Question, Results, Row, Score
from dataprimer.course.source import CourseError
from tests.course.exports import CLASSES, ONE, THREE, TWO, graded, roster_in, summary
from tests.course.sample import read_csv, write_files

ROSTER = 'name,id\nAna Silva,1001\n"Ek, Bo",1002\nCy Oz,1003\n'
TWO_FILES = {"Ana Silva/a.ipynb": THREE, "Ana Silva/b.ipynb": ONE, "Cy Oz/a.ipynb": TWO}


def chosen(folder, files, answers, roster=ROSTER):
    """`answers` maps the end of a file's name to its `use` and `belongs to`."""
    results = graded(folder, files, roster)
    write_choices(results, folder / "choices.csv")
    lines = ["entry\tuse\tbelongs to"]
    for ending, (use, owners) in answers.items():
        (row,) = (row for row in read_csv(folder / "choices.csv") if row["file"].endswith(ending))
        lines.append(f"{row['entry']}\t{use}\t{owners}")
    (folder / "choices.csv").write_text("\n".join(lines), encoding="utf-8")
    apply_choices(results, folder / "choices.csv", roster_in(folder, roster) if roster else None)
    return results


@pytest.mark.parametrize("platform", ["Canvas", "Moodle", "Gradescope"])
def test_nothing_to_choose_means_no_file(tmp_path, platform):
    write_choices(graded(tmp_path, *CLASSES[platform]), tmp_path / "choices.csv")
    assert not (tmp_path / "choices.csv").exists()


@pytest.mark.parametrize("answers", [{"b.ipynb": ("Yes", "")}, {"a.ipynb": ("no", "")}])
def test_the_chosen_notebook_counts(tmp_path, answers):
    results = chosen(tmp_path, TWO_FILES, answers)
    assert summary(results)[0] == ("Ana Silva", "graded", 1)
    assert [each.total for each in results.standings()] == [1, 2, 0]


def test_an_earlier_attempt_can_be_chosen(tmp_path):
    files = {
        f"HW_ana_attempt_2026-05-0{n}-10-00-00_{n}.ipynb": t for n, t in [(1, THREE), (2, ONE)]
    }
    assert summary(chosen(tmp_path, files, {"1.ipynb": ("x", "")}, None)) == [("ana", "graded", 3)]


@pytest.mark.parametrize("owners", ["Ana Silva; Ek, Bo", "1001, 1002", "ana silva, Bo Ek (1002)"])
def test_a_groups_members_can_be_named(tmp_path, owners):
    results = chosen(tmp_path, {"Team 1.ipynb": THREE}, {"1.ipynb": ("", owners)})
    expected = [("Ana Silva", "graded", 3), ("Cy Oz", "missing", 0), ("Ek, Bo", "graded", 3)]
    assert summary(results) == expected
    assert {row.group for row in results.rows if row.file} == {"Team 1"}


def test_choosing_one_of_a_groups_attachments_settles_the_other(tmp_path):
    files = {"team1_7_9001_a.ipynb": THREE, "team1_7_9002_b.ipynb": ONE}
    results = chosen(tmp_path, files, {"b.ipynb": ("yes", "1001; 1003")})
    assert [total for _, _, total in summary(results)] == [1, 1, 0]


def test_without_a_roster_the_members_are_taken_as_written(tmp_path):
    results = chosen(tmp_path, {"Team 1.ipynb": THREE}, {"1.ipynb": ("", "Al Bo, Cy Oz")}, None)
    assert summary(results) == [("Al Bo", "graded", 3), ("Cy Oz", "graded", 3)]


@pytest.mark.parametrize("own, total", [(ONE, None), ("{", 3)], ids=["answered", "damaged"])
def test_a_claimed_file_does_not_silently_replace_other_work(tmp_path, own, total):
    files = {"Ana Silva.ipynb": own, "work.ipynb": THREE}
    results = chosen(tmp_path, files, {"work.ipynb": ("", "1001")})
    assert results.standings()[0].total == total


def test_a_file_can_be_moved_to_its_real_owner(tmp_path):
    files = {"Ana Silva/a.ipynb": THREE, "Ana Silva/b.ipynb": ONE, "Bo Ek/a.ipynb": TWO}
    results = chosen(tmp_path, files, {"b.ipynb": ("no", "Cy Oz")})
    assert summary(results)[:2] == [("Ana Silva", "graded", 3), ("Cy Oz", "graded", 1)]


def test_a_student_all_of_whose_files_are_refused_is_missing(tmp_path):
    results = chosen(tmp_path, TWO_FILES, {"a.ipynb": ("no", ""), "b.ipynb": ("no", "")})
    assert summary(results)[0] == ("Ana Silva", "missing", 0)


def test_a_file_under_one_members_name_can_be_shared(tmp_path):
    roster = "name,group\nAna Silva,1\nBo Ek,1\nCy Oz,1\n"
    results = chosen(tmp_path, {"Ana Silva.ipynb": THREE}, {".ipynb": ("", "Bo Ek")}, roster)
    assert [total for _, _, total in summary(results)] == [3, 3, 0]


@pytest.mark.parametrize(
    "answers, message",
    [
        ({"a.ipynb": ("yes", ""), "b.ipynb": ("yes", "")}, "Row 3.*second 'yes' for Ana"),
        ({"a.ipynb": ("maybe", "")}, "yes, no or empty"),
        ({"a.ipynb": ("", "Anna Silver")}, "not one student"),
    ],
)
def test_a_bad_choice_is_refused(tmp_path, answers, message):
    with pytest.raises(CourseError, match=message):
        chosen(tmp_path, TWO_FILES, answers)


@pytest.mark.parametrize("new, uses", [("Cy Oz/z.ipynb", ["yes"]), ("Ana Silva/c.ipynb", [])])
def test_a_choice_is_carried_over_until_the_student_hands_in_more(tmp_path, new, uses):
    chosen(tmp_path, TWO_FILES, {"a.ipynb": ("", ""), "b.ipynb": ("yes", "")})
    again = graded(tmp_path, TWO_FILES | {new: TWO.replace("abs", "abs ")}, ROSTER)
    write_choices(again, tmp_path / "new.csv", [tmp_path / "choices.csv"])
    assert [row["use"] for row in read_csv(tmp_path / "new.csv") if row["use"]] == uses


def test_each_file_takes_its_choice_from_the_latest_grading_that_had_it(tmp_path):
    both = TWO_FILES | {"Cy Oz/b.ipynb": ONE}
    results = graded(tmp_path, both, ROSTER)
    entry = {row.file: row.entry for row in results.rows}
    sheets = []
    for name, student, pick in [("new", "Ana", "b"), ("other", "Cy", "a"), ("old", "Ana", "a")]:
        rows = [row for row in results.rows if row.student.startswith(student)]
        sheet = f"entry,use\n{entry[f'{rows[0].student}/{pick}.ipynb']},yes\n"
        folder = write_files(tmp_path / name, {"choices.csv": sheet})
        Results("Sums", results.questions, rows).save(folder)
        sheets.append(folder / "choices.csv")
    write_choices(results, tmp_path / "choices.csv", sheets)
    used = {row["file"] for row in read_csv(tmp_path / "choices.csv") if row["use"]}
    assert used == {"Ana Silva/b.ipynb", "Cy Oz/a.ipynb"}


def test_choices_survive_a_round_trip_through_pandas(tmp_path):
    results, path = graded(tmp_path, TWO_FILES | {"work.ipynb": TWO}, ROSTER), tmp_path / "c.csv"
    write_choices(results, path)
    sheet = pd.read_csv(path)
    sheet.loc[sheet.file == "work.ipynb", "belongs to"] = 1002
    sheet.loc[sheet.file == "Ana Silva/b.ipynb", "use"] = 1
    sheet.to_csv(path, sep=";")
    apply_choices(results, path, roster_in(tmp_path, ROSTER))
    assert [total for _, _, total in summary(results)] == [1, 2, 2]


def test_a_format_1_row_that_was_never_run_does_not_become_a_zero(tmp_path):
    rows = [Row("ana", file="a", status="superseded"), Row("ana", file="b", scores=[Score(1.0)])]
    results = Results("Sums", [Question(1, "", 1, False, "")], rows)
    (tmp_path / "choices.csv").write_text("entry,use\n1,yes\n")
    apply_choices(results, tmp_path / "choices.csv", None)
    assert summary(results) == [("ana", "review", None)]
