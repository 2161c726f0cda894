"""A mark follows its student and the answer that earned it."""

import os
import shutil
from pathlib import Path

import pytest

from dataprimer.course import grading
from dataprimer.course.cli import main
from dataprimer.course.execution import scoring
from dataprimer.course.execution.running import Outcome
from tests.course.sample import add_marks, read_csv, source_text, submission, write_files

CLASS = {
    "beebo_1_9001_sums.ipynb": submission({"3-answer": "Bo's reason."}),
    "liwei_2_9002_sums.ipynb": submission({"3-answer": "One reason."}),
    "liwei_3_9003_sums.ipynb": submission({"3-answer": "Another reason."}),
}
LATE = {"aalate_LATE_4_9004_sums.ipynb": submission({"3-answer": "A late reason."})}


@pytest.fixture(autouse=True)
def course(tmp_path, monkeypatch):
    """Every check passes without a kernel, so each student starts from 3 points."""

    def pass_all(steps, *arguments):
        return [Outcome(step.grading.get("points", 0)) for step in steps]

    monkeypatch.setattr(scoring, "run_steps", pass_all)
    monkeypatch.setattr(grading, "_try_solution", lambda *arguments: None)
    monkeypatch.chdir(write_files(tmp_path, {"sums.ipynb": source_text()}))
    write_files(tmp_path / "in", CLASS)


def grade(out, *options, source="in"):
    assert main(["grade", "sums.ipynb", source, "-o", out, *options]) == 0
    return book(out)


def book(folder):
    rows = read_csv(Path(folder, "gradebook.csv"))
    return {row["id"] or row["student"]: row for row in rows if row["status"] != "superseded"}


def marked(folder):
    shutil.rmtree(f"{folder}/final", ignore_errors=True)
    assert main(["mark", folder]) == 0
    return book(f"{folder}/final")


def totals(rows):
    return {key: row["total"] for key, row in rows.items()}


def mark_first_grading():
    rows = grade("first")
    lines = [f"{rows['2']['entry']},,3,,4,Good.", f"{rows['3']['entry']},,2,,0,- Too slow."]
    add_marks(Path("first"), *lines)
    return lines


@pytest.mark.parametrize("pastes", [False, True])
@pytest.mark.parametrize("out", ["second", "elsewhere/second"])
def test_a_late_arrival_moves_no_mark(out, pastes):
    lines = mark_first_grading()
    write_files(Path("in"), LATE)
    grade(out)
    add_marks(Path(out), *lines * pastes)
    rows = marked(out)
    assert totals(rows) == {"4": "3", "1": "3", "2": "7", "3": "1"}
    assert {row["status"] for row in rows.values()} == {"graded"}
    pages = {key: Path(out, "final", row["feedback"]).read_text() for key, row in rows.items()}
    assert [key for key, page in pages.items() if "Too slow." in page] == ["3"]


def test_pasted_rows_need_no_earlier_folder():
    lines = mark_first_grading()
    shutil.rmtree("first")
    write_files(Path("in"), LATE)
    grade("second")
    add_marks(Path("second"), *lines)
    assert totals(marked("second")) == {"4": "3", "1": "3", "2": "7", "3": "1"}


@pytest.mark.parametrize("pastes", [False, True])
def test_only_a_changed_answer_loses_its_mark(pastes):
    lines = mark_first_grading()
    for name in list(CLASS)[1:]:
        Path("in", name).unlink()
    again = {"liwei_2_9010_new.ipynb": "A new reason.", "liwei_3_9011_new.ipynb": "A better one."}
    write_files(Path("in"), {name: submission({"3-answer": t}) for name, t in again.items()})
    entry = grade("second")["2"]["entry"]
    add_marks(Path("second"), *lines * pastes)
    rows = marked("second")
    assert (rows["2"]["status"], rows["2"]["exercise 3"]) == ("review", "")
    assert "Exercise 3 has changed" in rows["2"]["reason"]
    assert (rows["3"]["status"], rows["3"]["exercise 2"]) == ("graded", "0")
    notes = [row["note"] for row in read_csv(Path("second/marks.csv")) if row["note"]]
    assert notes == ["This has changed since it was marked. It had: 4 Good."]
    add_marks(Path("second"), f"{entry},,3,,2")
    assert marked("second")["2"]["total"] == "5"


def test_a_roster_can_be_added_later():
    mark_first_grading()
    write_files(Path(), {"roster.csv": "name,id\nBo Bee,1\nWei Li,2\nWei Li,3\nAl Away,5\n"})
    rows = grade("second", "--roster", "roster.csv")
    assert totals(rows) == {"5": "0", "1": "3", "2": "7", "3": "1"}


def test_a_deleted_mark_stays_deleted_and_a_later_edit_is_seen():
    mark_first_grading()
    rows = grade("second")
    kept = Path("second/marks.csv").read_text(encoding="utf-8").splitlines()
    Path("second/marks.csv").write_text("\n".join(x for x in kept if "slow" not in x), "utf-8")
    os.utime("first/dataprimer-results.json")  # as copying the folders might
    assert totals(grade("third")) == {"1": "3", "2": "7", "3": "3"}
    add_marks(Path("first"), f"{rows['1']['entry']},,3,,1")
    assert grade("fourth")["1"]["total"] == "4"


def test_grading_one_file_in_between_loses_nothing():
    mark_first_grading()
    write_files(Path("late"), LATE)
    add_marks(Path("between"), f"{grade('between', source='late')['4']['entry']},,3,,2")
    write_files(Path("in"), LATE)
    assert totals(grade("second")) == {"4": "5", "1": "3", "2": "7", "3": "1"}


def test_a_namesake_never_inherits_a_mark(capsys):
    mark_first_grading()
    Path("in/liwei_2_9002_sums.ipynb").rename("in/liwei_8_9020_sums.ipynb")
    Path("in/liwei_3_9003_sums.ipynb").unlink()
    rows = grade("second", "--previous", "first")
    assert totals(rows) == {"1": "3", "8": "3"}
    assert capsys.readouterr().out.count("Not carried over") == 2


def test_a_bad_earlier_sheet_is_named_and_can_be_left_out(capsys):
    add_marks(Path("first"), f"{grade('first')['1']['entry']},,3,,9")
    assert main(["grade", "sums.ipynb", "in", "-o", "second"]) == 1
    assert "from 0 to 4" in capsys.readouterr().err
    assert grade("second", "--fresh")["1"]["total"] == "3"


def test_work_that_could_not_run_can_be_marked():
    write_files(Path("in"), {"badal_6_9006_sums.ipynb": "{", "pdfpat_7_9007_sums.pdf": "%PDF"})
    rows = grade("first")
    add_marks(Path("first"), f"{rows['6']['entry']},,3,,2.5", ",pdfpat,Total,,6,Read on paper.")
    for rows in marked("first"), grade("second"):
        assert (rows["6"]["total"], rows["7"]["total"]) == ("2.5", "6")
    assert "Read on paper." in Path("second", rows["7"]["feedback"]).read_text()


def test_the_sheet_shows_no_names():
    write_files(Path("in"), {"Zora Quill.ipynb": submission({"3-answer": "Signs.\n\nZora Quill"})})
    grade("first")
    for name in "marks.csv", "written-answers.html":
        text = Path("first", name).read_text(encoding="utf-8")
        assert "Signs." in text
        assert not any(student in text for student in ["Quill", "liwei", "beebo"])


@pytest.mark.parametrize(
    "line, message",
    [
        ("{entry},,3,,5", "from 0 to 4"),
        ("{entry},,3,,nan", "from 0 to 4"),
        ("{entry},,total,,8", "from 0 to 7"),
        ("{entry},,4,,1", "from 1 to 3"),
        ("2,,3,,1", "no entry '2'"),
        (",liwei,3,,1", "not one student"),
        ("{entry},liwei,3,,1", "not one student"),
        ("{entry},,3,,1\n{entry},,3,,2", "same answer"),
        ('{entry},,3,,1,"Good\n{entry},,2,,1,Fine', "quote"),
    ],
)
def test_a_doubtful_mark_is_refused(capsys, line, message):
    add_marks(Path("first"), line.format(entry=grade("first")["1"]["entry"]))
    assert main(["mark", "first"]) == 1
    assert message in capsys.readouterr().err
    assert not Path("first/final").exists()
