import csv
import html
import re

import pytest

from dataprimer.course.reporting.class_report import class_report
from dataprimer.course.reporting.reports import feedback_path, write_marking_page, write_reports
from dataprimer.course.results import Question, Results, Row, Score

QUESTIONS = [
    Question(1, "Double", 2, False, ""),
    Question(2, "Square", 4, False, ""),
    Question(3, "Why", 4, True, "- 4 points: mentions signs.", "Why take $x^2$?"),
]


def student(name, first=2, second=4, written=None, *, answer="They cancel.", mistake="", **fields):
    scores = [
        Score(first, "Every check passed.", "x + x"),
        Score(second, "It should be 9.", "x ^ 2", mistake=mistake),
        Score(written, answer=answer, is_by_hand=written is not None),
    ]
    return Row(name, file="work.ipynb", scores=scores, **fields)


def words(path):
    page = path.read_text(encoding="utf-8").partition("<body>")[2]
    return " ".join(html.unescape(re.sub("<[^>]*>", "", page)).split())


def feedback(folder, row, *others):
    write_reports(Results("Sums", QUESTIONS, [row, *others]), folder)
    return words(folder / feedback_path(row))


def report(*rows):
    return class_report(Results("Sums", QUESTIONS, list(rows)))


def test_feedback_paths_are_distinct_and_stay_in_their_folder():
    assert feedback_path(Row("Ana Silva", entry=1)) == "feedback/001-Ana-Silva.html"
    assert feedback_path(Row("../Ana", entry=12345678)) == "feedback/12345678-Ana.html"
    members = [("Ana", "a"), ("Ana", "A"), ("ANA", ""), ("Ana", ""), ("Ana?", "")]
    paths = {feedback_path(Row(*who, group="Owls", entry=12345678)).lower() for who in members}
    assert len(paths) == len(members)


def test_the_instructors_notes_reach_the_gradebook_and_not_the_student(tmp_path):
    row = student("Ana", group="Ana, Ben", entry=12345678, notices=["Check 1 was edited."])
    row.similar.append("Like Cy.")
    row.flag("Ask Cy.")
    page = feedback(tmp_path, row)
    assert "Check 1 was edited." in page and "6 of 10 points so far" in page
    assert not re.search("Cy|Ben|review|signs", page)
    with (tmp_path / "gradebook.csv").open(encoding="utf-8-sig") as file:
        [line] = csv.DictReader(file)
    assert list(line)[-6:] == ["late", "reason", "file", "feedback", "group", "similar"]
    assert [line["entry"], line["reason"], line["similar"]] == ["12345678", "Ask Cy.", "Like Cy."]


def test_the_rubric_comes_with_the_mark(tmp_path):
    assert "mentions signs" in feedback(tmp_path / "marked", student("Ana", written=0))
    blank = student("Ana")
    blank.scores[2] = Score(0.0, "Not attempted.")
    assert "mentions signs" not in feedback(tmp_path / "blank", blank)


def test_marks_by_hand_are_explained(tmp_path):
    row = student("Ana", given_total=9.5, comment="*Well* done.")
    row.scores[0] = Score(2, "Not attempted.", is_by_hand=True)
    row.scores[1].is_by_hand = True
    page = feedback(tmp_path, row)
    assert "9.5 of 10 points. Your instructor gave this total by hand" in page
    assert "What the automatic checks had foundIt should be 9." in page and "Well done." in page
    assert "Not attempted" not in page and "to be marked" not in page


@pytest.mark.parametrize(
    ("status", "expected"),
    [
        ("missing", "0 of 10 points. No file from you"),
        ("unreadable", "could not be opened"),
        ("wrong notebook", "not the hand-out"),
        ("error", "there is no mark yet"),
        ("superseded", "this file does not count"),
    ],
)
def test_a_file_that_was_not_run_is_explained_plainly(tmp_path, status, expected):
    page = feedback(tmp_path, Row("Ana", status=status, reasons=["Ask Cy."]))
    assert expected in page and status not in page and "Cy" not in page


def test_an_unreadable_file_can_have_marks(tmp_path):
    scores = [Score(0.0), Score(3, comment="From the PDF.", is_by_hand=True), Score(0.0)]
    page = feedback(tmp_path, Row("Ana", status="unreadable", scores=scores))
    assert "3 of 10 points" in page and "From the PDF." in page


def test_the_marking_page_has_each_entry_once_in_order_without_names(tmp_path):
    signed = "Signs.\n\nAna Silva and Ben Li"
    rows = [
        student("Ana Silva", answer=signed, entry=30000000, group="Owls"),
        student("Ben Li", answer=signed, entry=30000000, group="Owls"),
        student("Cy Young", answer="Ana Silva helped me.", entry=20000000),
        student("Cy Young", entry=10000000, status="superseded"),
        Row("Di", status="missing"),
    ]
    write_marking_page(Results("Sums", QUESTIONS, rows), tmp_path / "page.html")
    page = words(tmp_path / "page.html")
    assert re.findall(r"Entry (\d{8})", page) == ["20000000", "30000000"]
    assert "Why take x2?" in page and "mentions signs" in page
    assert not re.search("Ana|Ben|Cy|Owls", page)


def test_the_spread_counts_each_student_once_and_says_who_is_left_out():
    found = report(
        *(student(f"S{mark}", 2, 4, mark) for mark in [0, 1, 2.5, 3, 4]),
        student("S0", 0, 0, 0, status="superseded"),
        *[student("Twice", 0, 0, 0)] * 2,
        student("Stranger", 0, 0, 0, is_unclaimed=True),
        student("Waiting"),
        Row("Absent", status="missing"),
        Row("Broken", file="work.pdf", status="unreadable"),
    )
    assert found.spread.quartiles == [7, 8.5, 9]
    assert [bar for bar in found.spread.bars if bar[1]] == [(n, 1) for n in range(6, 11)]
    assert list(found.left_out.values()) == [1] * 5
    hardest = found.exercises[0]
    assert (hardest.question.number, hardest.n_full, hardest.n_unmarked) == (3, 1, 1)


def test_unmarked_answers_are_not_zeros():
    blank = student("Cy", 0, 0)
    blank.scores[2] = Score(0.0, "Not attempted.")
    found = report(student("Ana"), student("Ben", 2, 0), blank)
    assert (found.spread.out_of, found.spread.quartiles[1]) == (6, 2)
    assert [each.question.number for each in found.exercises] == [2, 1, 3]
    written = found.exercises[2]
    assert (written.mean, written.n_attempted, written.n_students) == (None, 2, 3)


def test_mistakes_are_counted_without_a_students_own_values():
    mistakes = [f"Fold {n} has 2 rows." for n in (1, 2, -3.5)] + ["KeyError"] * 2
    mistakes += ["The name should be 'x', but yours is 'by. Ana Silva'."]
    rows = [student(f"S{i}", second=0, mistake=each) for i, each in enumerate(mistakes)]
    assert report(*rows, student("Excused", mistake="KeyError")).exercises[0].mistakes == [
        ("Fold … has 2 rows.", 3),
        ("The code raised KeyError.", 2),
        ("The name should be 'x'.", 1),
    ]


@pytest.mark.parametrize(
    ("message", "mistake"),
    [
        ("It should be 2, but yours is 6.5. That is the sum.\nIt came from", "That is the sum."),
        ("It should be [1], but yours is [1, ...]. Sort it. Then cut.", "Sort it. Then cut."),
        ("KeyError: 'Ana'\nIt came from your line: x", "The code raised KeyError."),
        ("Your code crashed Python.", "The code crashed Python."),
    ],
)
def test_format_1_has_its_mistakes_in_its_messages(message, mistake):
    row = student("Ana", second=0)
    row.scores[1].message = message
    assert report(row).exercises[0].mistakes == [(mistake, 1)]


@pytest.mark.parametrize("rows", [[], [Row("Ana", status="missing")], [student("Ana", written=1)]])
def test_the_smallest_classes_get_a_report_without_names(tmp_path, rows):
    write_reports(Results("Sums", QUESTIONS, rows), tmp_path)
    page = words(tmp_path / "class-report.html")
    assert "Ana" not in page
    assert ("median is 7 of 10" if rows and rows[0].scores else "no finished marks") in page


@pytest.mark.parametrize("answer", ["![](attachment:a.png)", '<IMG src="a.png">', "No picture!"])
def test_the_marker_is_told_of_a_picture_that_is_not_shown(tmp_path, answer):
    write_marking_page(Results("Sums", QUESTIONS, [student("Ana", answer=answer)]), tmp_path / "p")
    assert ("which is not shown" in words(tmp_path / "p")) == ("png" in answer)


def test_each_exercise_says_how_many_students_it_covers(tmp_path):
    rows = [student("Ana", written=4), student("Ben", 0, written=1), Row("Cy", given_total=5)]
    write_reports(Results("Sums", QUESTIONS, rows), tmp_path)
    page = words(tmp_path / "class-report.html")
    assert "For 3 students" in page
    assert "2 of 2 students attempted it, and 1 earned full marks. The mean is 2.5 of 4." in page


def test_a_message_shows_names_as_code_and_values_as_typed(tmp_path):
    row = student("Ana", second=0)
    row.scores[1].message = "`<x>` should be 9, but yours is '*<b>*'."
    assert "<x> should be 9, but yours is '*<b>*'." in feedback(tmp_path, row)
