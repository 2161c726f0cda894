"""A mark follows its student and the answer that earned it."""

import os
import random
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


def test_a_dropped_mark_stays_in_review_until_it_is_settled():
    write_files(Path(), {"roster.csv": "name,id\nBo Bee,1\nWei Li,2\nWei Li,3\nAa Late,4\n"})
    grade("first", "--roster=roster.csv")
    add_marks(Path("first"), ",Aa Late,total,,5")
    write_files(Path("in"), LATE)
    for out in "second", "third":
        assert grade(out, "--roster=roster.csv")["4"]["status"] == "review"
    add_marks(Path("third"), ",Aa Late,total,,6")
    for rows in marked("third"), grade("fourth", "--roster=roster.csv"):
        assert (rows["4"]["status"], rows["4"]["total"]) == ("graded", "6")


def test_the_same_answer_does_not_lose_its_points_quietly(monkeypatch):
    mark_first_grading()
    monkeypatch.setattr(scoring, "run_steps", lambda steps, *rest: [Outcome()] * len(steps))
    rows = grade("second")
    assert {row["status"] for row in rows.values()} == {"review"}
    assert [rows[key]["reason"].count("fails now") for key in "123"] == [2, 2, 1]


def choose(folder, file, use="", owners=""):
    (entry,) = {r["entry"] for r in read_csv(Path(folder, "gradebook.csv")) if file in r["file"]}
    write_files(Path(folder), {"choices.csv": f"entry,use,belongs to\n{entry},{use},{owners}\n"})
    return entry


def test_a_mark_for_a_member_named_in_the_choices_is_carried():
    write_files(Path(), {"roster.csv": "name,id\nAna Silva,1\nBo Bee,2\n"})
    write_files(Path("teams"), {"The Owls.ipynb": submission({"3-answer": "Signs."})})
    grade("first", "--roster=roster.csv", source="teams")
    entry = choose("first", "Owls", owners="Ana Silva; Bo Bee")
    add_marks(Path("first"), f"{entry},,3,,4", f"{entry},Bo Bee,total,,2")
    for rows in marked("first"), grade("second", "--roster=roster.csv", source="teams"):
        assert totals(rows) == {"1": "7", "2": "2"}


def test_an_earlier_attempt_that_is_chosen_can_be_marked():
    name = "HW_asilva_attempt_2026-05-0{}-09-00-00_sums.ipynb".format
    write_files(Path("tries"), {name(n): submission({"3-answer": f"Try {n}."}) for n in (1, 2)})
    grade("first", source="tries")
    add_marks(Path("first"), ",,,,,,,My own note")
    entry = choose("first", "05-01", use="yes")
    marked("first"), marked("first")
    sheet = read_csv(Path("first/marks.csv"))
    assert [row["answer"] or row["note"] for row in sheet] == ["Try 2.", "My own note", "Try 1."]
    assert "Try 1." in Path("first/written-answers.html").read_text(encoding="utf-8")
    add_marks(Path("first"), f"{entry},,3,,4")
    for rows in marked("first"), grade("second", source="tries"):
        assert totals(rows) == {"asilva": "7"}


def test_another_section_with_the_same_ids_is_left_alone(capsys):
    for section, name in ("a", "Ana Silva"), ("b", "Bo Bee"):
        write_files(Path(section), {f"{name} (1).ipynb": submission({"3-answer": "Signs."})})
        assert totals(grade(f"grades-{section}", source=section)) == {"1": "3"}
        add_marks(Path(f"grades-{section}"), ",1,3,,4")
    assert "carried" not in capsys.readouterr().out


@pytest.mark.parametrize("seed", range(4))
def test_any_history_gives_each_answer_its_own_latest_mark(seed):
    rng = random.Random(seed)
    names = dict(enumerate(["Wei Li", "Wei Li", "Ana Silva", "Bo Bee", "Cy Dee", "Di Eh"], 1))
    rows = "".join(f"{name},{number}\n" for number, name in names.items())
    write_files(Path(), {"roster.csv": f"name,id\n{rows}"})
    texts = {2: [f"square = {n}" for n in "ab"], 3: ["Signs.", "Size.", "Slope."]}
    work = {number: {2: texts[2][0], 3: texts[3][0]} for number in names}
    given = {}  # by student, exercise and what was marked

    def place(number, exercise):
        return number, exercise, work[number].get(exercise) or tuple(work[number].values())

    for turn in range(6):
        for number in rng.sample(list(names), 2):
            exercise = rng.choice([2, 3])
            work[number][exercise] = rng.choice(texts[exercise])
        present = rng.sample(list(names), rng.choice([5, 6]))
        for number in present:
            stem = "".join(reversed(names[number].lower().split()))
            file = f"{stem}_{number}_{rng.choice([9000, 9100]) + number}_sums.ipynb"
            answers = {f"{exercise}-answer": text for exercise, text in work[number].items()}
            write_files(Path(f"in{turn}"), {file: submission(answers)})
        out = f"grades{turn}"
        rows = grade(out, *["--roster=roster.csv"] * rng.randrange(2), source=f"in{turn}")
        lines = []
        for number in present:
            row = rows[str(number)]
            second, third, total = (given.get(place(number, n)) for n in (2, 3, "total"))
            second = 2 if second is None else second
            assert (row["exercise 2"], row["exercise 3"]) == (str(second), str(third or ""))
            assert row["total"] == str(total or 1 + second + (third or 0))
            assert "earlier grading" not in row["reason"]
            for exercise, marks in (2, [0, 1]), (3, [1, 2, 3, 4]), ("total", [5, 6]):
                if rng.random() < 0.4:
                    given[place(number, exercise)] = rng.choice([None, *marks])
                if (mark := given.get(place(number, exercise))) is not None:
                    lines.append(f"{row['entry']},{exercise},{mark}\n")
        rng.shuffle(lines)
        write_files(Path(out), {"marks.csv": "entry,exercise,mark\n" + "".join(lines)})
