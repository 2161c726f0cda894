"""Marks and feedback on their way back to each platform."""

import csv
import io
import random
import re
import zipfile

import nbformat
import pytest

from dataprimer.course.cli import main
from dataprimer.course.intake.choices import apply_choices
from dataprimer.course.platforms.model import read_number
from dataprimer.course.reporting.rendering import render
from dataprimer.course.reporting.reports import feedback_path
from dataprimer.course.results import Row
from dataprimer.course.returning.feedback_notebook import as_notebook
from dataprimer.course.returning.upload import write_feedback_zip, write_upload
from dataprimer.course.roster import read_roster
from dataprimer.course.source import CourseError
from tests.course.exports import (
    BLACKBOARD,
    BLACKBOARD_EXPORT,
    CANVAS,
    CANVAS_EXPORT,
    CLASSES,
    MOODLE,
    MOODLE_EXPORT,
    ONE,
    THREE,
    graded,
    summary,
    zipped,
)
from tests.course.sample import read_csv, source_text, write_files

UPLOADS = {
    "Canvas": """\
Student,ID,SIS User ID,SIS Login ID,Section,Week 2: Sums (71)
    Points Possible,,,,,14
"Silva, Ana",101,S1,asilva,A,6
"Li, Wei",102,S2,wli,A,4
"Li, Wei",103,S3,wli2,B,2
"Ng, Zoë",104,S4,zng,B,0
""",
    "Moodle": """\
Identifier,Full name,Email address,Status,Grade,Maximum grade,Grade can be changed,\
Last modified (submission),Online text,Last modified (grade)
Participant 77,Ana Silva,ana@x.edu,Submitted,6,14.00,Yes,"Monday, 4 May 2026","'=1+1, so
this, that",-
Participant 78,Wei Li,wei@x.edu,Submitted,4,14.00,Yes,"Monday, 4 May 2026",,-
Participant 79,Wei Li,wei2@x.edu,Submitted,2,14.00,Yes,"Monday, 4 May 2026",,-
Participant 80,Zoë Ng,zoe@x.edu,No submission,0,14.00,Yes,-,,-
""",
    "Blackboard": """\
Last Name,First Name,Username,Student ID,Last Access,Availability,HW_2 [Total Pts: 14 Score] |2
Silva,Ana,asilva,S1,,Yes,6
Li,Wei,w_li,S2,,Yes,4
Li,Wei,wei_li,S3,,Yes,2
Ng,Zoë,zng,,,Yes,0
""",
    "Brightspace": """\
OrgDefinedId,Username,Sums Points Grade <Numeric MaxPoints:14 Weight:5>,End-of-Line Indicator
#001,#asilva,6,#
#002,#wli,4,#
#003,#wli2,2,#
#004,#zng,0,#
""",
    "Gradescope": """\
First Name,Last Name,SID,Email,Sections,Total Score,Max Points
Ana,Silva,001,ana@x.edu,,6,14.0
Wei,Li,002,wei@x.edu,,4,14.0
Wei,Li,003,wei2@x.edu,,2,14.0
Zoë,Ng,004,zoe@x.edu,,0,14.0
""",
}
ANAS_PAGE = {
    "Canvas": "silvaana_101_9001_feedback.ipynb",
    "Moodle": "Ana Silva_77_assignsubmission_file_/feedback.html",
    "Blackboard": "Ana Silva (asilva)/feedback.html",
    "Brightspace": "501-88 - Ana Silva - Sep 30, 2026 120 PM/feedback.html",
    "Gradescope": "Ana Silva (001)/feedback.html",
}
TEAMS = """\
Identifier,Full name,Status,Group,Grade,Maximum grade,Last modified (grade)
Participant 1,Ana Silva,,Owls,,7.00,-
Participant 2,Bo_Ek,,Owls,,7.00,-
Participant 3,Cy Oz,,Bats,,7.00,-
"""


def upload(folder, results, export, **options):
    write_files(folder, {"export.csv": export})
    said = "\n".join(write_upload(results, folder / "export.csv", folder, **options))
    return (folder / "upload.csv").read_text(encoding="utf-8-sig"), said


def returned(folder, results, export=None):
    """Whose page each file in the zip is."""
    pages = {feedback_path(row): f"<main>{row.student}</main>" for row in results.rows}
    write_files(folder, pages)
    write_files(folder, {"export.csv": export} if export else {})
    write_feedback_zip(results, folder, folder / "export.csv")
    with zipfile.ZipFile(folder / "feedback.zip") as archive:
        return {
            name: re.search(r">([^<]+)</", archive.read(name).decode())[1]
            for name in archive.namelist()
        }


@pytest.mark.parametrize("platform", CLASSES)
def test_from_download_to_upload(tmp_path, monkeypatch, platform):
    files, export = CLASSES[platform]
    inputs = {"sums.ipynb": source_text(), "in.zip": zipped(files), "class.csv": export}
    monkeypatch.chdir(write_files(tmp_path, inputs))
    assert main(["grade", "sums.ipynb", "in.zip", "--roster", "class.csv", "--jobs=2"]) == 0
    assert main(["mark", "grades-sums"]) == 0
    final = tmp_path / "grades-sums" / "final"
    assert "review" not in {row["status"] for row in read_csv(final / "gradebook.csv")}
    assert (final / "upload.csv").read_text(encoding="utf-8-sig") == UPLOADS[platform]
    with zipfile.ZipFile(final / "feedback.zip") as archive:
        assert len(archive.namelist()) == 3
        page = archive.read(ANAS_PAGE[platform]).decode()
    assert "Silva" in page
    assert "Wei" not in page
    if platform == "Canvas":
        nbformat.validate(nbformat.reads(page, as_version=4))


@pytest.mark.parametrize("platform", CLASSES)
def test_the_export_may_come_after_grading(tmp_path, platform):
    files, export = CLASSES[platform]
    text, said = upload(tmp_path, graded(tmp_path, files), export)
    *marked, absent = UPLOADS[platform].splitlines()
    assert text.splitlines() == [*marked, re.sub(r",0(?=,|$)", ",", absent)]
    assert "no result here" in said
    assert "scaled to 14" in said


@pytest.mark.parametrize("platform", CLASSES)
def test_format_1_has_only_names_ids_and_files(tmp_path, platform):
    files, export = CLASSES[platform]
    results = graded(tmp_path, files, export)
    results.platform = ""
    for row in results.rows:
        row.origin = {}
    assert (
        upload(tmp_path, results, export, column="HW_2" * (platform == "Blackboard"))[0]
        == (UPLOADS[platform])
    )
    assert ANAS_PAGE[platform] in returned(tmp_path, results, export)


@pytest.mark.parametrize(
    "files, export, name, kept",
    [
        (CANVAS | {"silvaana_101_9009_b.ipynb": ONE}, CANVAS_EXPORT, "Silva, Ana", ""),
        (CANVAS | {"work.ipynb": ONE}, CANVAS_EXPORT, "Ng, Zoë", ""),
        (CANVAS, CANVAS_EXPORT.replace("5.00,,100", "5.00,EX,100"), "Ng, Zoë", "EX"),
        (CANVAS, CANVAS_EXPORT.replace("5.00,,100", "5.00,9.00,100"), "Ng, Zoë", "9.00"),
    ],
    ids=["choice", "unclaimed", "excused", "marked already"],
)
def test_what_is_not_settled_keeps_its_value_and_is_listed(tmp_path, files, export, name, kept):
    text, said = upload(tmp_path, graded(tmp_path, files, export), export, column="week 2 sums")
    lines = UPLOADS["Canvas"].splitlines()
    assert text.splitlines() == [line[:-1] + kept if name in line else line for line in lines]
    assert f"No new mark: {name}" in said


@pytest.mark.parametrize(
    "files, export, expected",
    [
        (
            CANVAS,
            'Student,ID,Section\n"Silva, Ana",101,A\n"Student, Test",999,A\n',
            'Student,ID,Section,Sums\n    Points Possible,,,7\n"Silva, Ana",101,A,3\n',
        ),
        (
            MOODLE,
            "Identifier,Full name,Grade,Last modified (grade)\nParticipant 77,Ana Silva,,-\n",
            "Identifier,Full name,Grade,Last modified (grade)\nParticipant 77,Ana Silva,3,-\n",
        ),
        (
            {"Participant_77_assignsubmission_file/a.ipynb": THREE},
            "Identifier,Grade,Last modified (grade)\nParticipant 77,,-\n",
            "Identifier,Grade,Last modified (grade)\nParticipant 77,3,-\n",
        ),
        (
            BLACKBOARD,
            "Last Name,First Name,Username,Student ID\nSilva,Ana,asilva,S1\n",
            "Last Name,First Name,Username,Student ID,Sums\nSilva,Ana,asilva,S1,3\n",
        ),
    ],
    ids=["Canvas", "Moodle", "blind", "Blackboard"],
)
def test_an_export_needs_only_the_columns_that_its_importer_does(tmp_path, files, export, expected):
    assert upload(tmp_path, graded(tmp_path, files, export), export)[0] == expected


@pytest.mark.parametrize("platform", ["Canvas", "Moodle"])
def test_the_order_of_an_exports_columns_does_not_matter(tmp_path, platform):
    files, export = CLASSES[platform]
    table = list(csv.reader(io.StringIO(export.lstrip("\ufeff").replace("so\n", "so "))))
    rng = random.Random(0)
    for _ in range(10):
        order, text = rng.sample(range(len(table[0])), len(table[0])), io.StringIO()
        csv.writer(text).writerows([row[i] for i in order] for row in table)
        (tmp_path / "upload.csv").unlink(missing_ok=True)
        written, _ = upload(tmp_path, graded(tmp_path, files, text.getvalue()), text.getvalue())
        if platform == "Canvas":
            assert written == UPLOADS["Canvas"]
        else:
            rows = read_csv(tmp_path / "upload.csv")
            grades = {row["Identifier"][-2:]: row["Grade"] for row in rows}
            assert grades == {"77": "6", "78": "4", "79": "2", "80": "0"}
            assert {"Last modified (grade)", "Feedback comments"} & {*rows[0]} == {
                "Last modified (grade)"
            }


def test_a_list_that_only_looks_like_canvas_matches_by_name_and_gets_no_upload(tmp_path):
    files = {"silvaana_101_9001_a.ipynb": THREE, "ekbo_102_9002_a.ipynb": ONE}
    roster = "Student,ID,Section\nAna Silva,1,A\nBo Ek,2,A\n"
    results = graded(tmp_path, files, roster)
    assert summary(results) == [("Ana Silva", "graded", 3), ("Bo Ek", "graded", 1)]
    with pytest.raises(CourseError, match="not Canvas's"):
        upload(tmp_path, results, roster)


@pytest.mark.parametrize("title", ["Sums exam", "Sums 2", "Products"])
def test_another_assignments_column_is_never_filled(tmp_path, title):
    export = CANVAS_EXPORT.replace("Week 2: Sums", title)
    text, _ = upload(tmp_path, graded(tmp_path, CANVAS, export), export)
    assert [line.rpartition(",")[2] for line in text.splitlines()] == ["Sums", *"73210"]


@pytest.mark.parametrize(
    "files, export, column, message",
    [
        (CANVAS, CANVAS_EXPORT.replace("Sums quiz", "Sums"), None, "Several columns"),
        (CANVAS, CANVAS_EXPORT.replace("4.00,,", "4.00,2.00,"), None, "already holds"),
        (CANVAS, CANVAS_EXPORT, "Summs", "No column is called"),
        (CANVAS, "name\nAna Silva\n", "Sums", "plain list"),
        (MOODLE, CANVAS_EXPORT.replace("Silva", "X").replace("Li", "Y"), None, "Nobody"),
        (MOODLE, MOODLE_EXPORT.replace("Participant ", "Participant 1"), None, "another assign"),
        (
            MOODLE,
            MOODLE_EXPORT.replace("Maximum grade", "Scale").replace("14.00", "A"),
            None,
            "scale",
        ),
        (BLACKBOARD, BLACKBOARD_EXPORT, "Total", "show points"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_an_upload_that_cannot_be_right_is_not_written(tmp_path, files, export, column, message):
    with pytest.raises(CourseError, match=message):
        upload(tmp_path, graded(tmp_path, files), export, column=column)
    assert not (tmp_path / "upload.csv").exists()


def test_a_worksheet_keeps_its_language_and_decimal_comma(tmp_path):
    export = (
        "ID;Vollständiger Name;Status;Bewertung;Bestwertung;Zuletzt geändert (Bewertung)\n"
        "Teilnehmer/in77;Ana Silva;-;;10,00;-\n"
    )
    text, _ = upload(tmp_path, graded(tmp_path, MOODLE, export), export)
    assert text.splitlines()[1] == 'Teilnehmer/in77,Ana Silva,-,"4,29","10,00",-'


def test_moodle_feedback_never_goes_under_a_groups_number(tmp_path):
    files = {"Owls_3_assignsubmission_file/a.ipynb": THREE}
    expected = {
        "Ana Silva_1_assignsubmission_file_/feedback.html": "Ana Silva",
        "Bo Ek_2_assignsubmission_file_/feedback.html": "Bo_Ek",
    }
    assert returned(tmp_path / "a", graded(tmp_path, files, TEAMS)) == expected
    assert returned(tmp_path / "b", graded(tmp_path, files)) == {"Owls (3)/feedback.html": "Owls"}
    assert returned(tmp_path / "c", graded(tmp_path, files), TEAMS).keys() == expected.keys()


def test_format_1s_marks_for_a_stranger_are_not_sent(tmp_path):
    results = graded(tmp_path, {"Owls_3_assignsubmission_file/a.ipynb": THREE})
    results.rows[0].student, results.rows[0].origin = "Cy Oz", {}
    results.rows.append(Row("Ana Silva", "1", status="missing"))
    assert upload(tmp_path, results, TEAMS)[0] == TEAMS


def test_format_1s_test_student_holds_nothing_back(tmp_path):
    results = graded(tmp_path, CANVAS, CANVAS_EXPORT)
    results.rows.append(Row("Student, Test", "999", "studenttest_999_9005_sums.ipynb"))
    assert upload(tmp_path, results, CANVAS_EXPORT)[0] == UPLOADS["Canvas"]


def test_unfinished_and_unclaimed_feedback_stays_out(tmp_path):
    files = {"Ana.ipynb": THREE, "Bo.ipynb": THREE, "work.ipynb": THREE}
    results = graded(tmp_path, files, "name\nAna\nBo\nCy\n")
    results.rows[1].scores[0].points = None
    assert returned(tmp_path, results) == {"Ana/feedback.html": "Ana"}


def test_a_file_that_was_moved_does_not_take_its_feedback_back_to_the_uploader(tmp_path):
    results = graded(tmp_path, CANVAS, CANVAS_EXPORT)
    entry = next(row.entry for row in results.rows if row.student_id == "102")
    write_files(tmp_path, {"choices.csv": f"entry,use,belongs to\n{entry},no,104\n"})
    apply_choices(results, tmp_path / "choices.csv", read_roster(tmp_path / "roster.csv"))
    assert sorted(returned(tmp_path, results).values()) == ["Li, Wei", "Silva, Ana"]


def test_a_groups_page_holds_nothing_that_is_for_one_member(tmp_path):
    files = {"owls_1_9001_a.ipynb": THREE, "bats_3_9002_a.ipynb": ONE}
    roster = "name,id,team\nAna,1,Owls\nBo,2,Owls\nCy,3,Bats\nDi,4,Bats\n"
    results = graded(tmp_path, files, roster)
    next(row for row in results.rows if row.student == "Ana").comment = "You did little."
    assert returned(tmp_path, results) == {"bats_3_9002_feedback.ipynb": "Cy"}


def test_a_feedback_notebook_keeps_formulas_and_leaves_other_text_as_text():
    prose = render(r"$\frac{a}{b}<1$ <b>")
    page = f"<title>Ana</title><main><pre>a\n\n$b$</pre>{prose}</main>"
    (cell,) = nbformat.reads(as_notebook(page), as_version=4).cells
    assert cell.cell_type == "markdown"
    assert re.findall(r"\$.*\$", cell.source) == [r"$\frac{a}{b}\lt 1$"]
    assert not re.search("Ana|\n|<b>|<math", cell.source)


def test_numbers_in_any_locale():
    written = ["7.5", "7,50", "1,000", "1.000,00", "1,000.25", "EX", ""]
    assert list(map(read_number, written)) == [7.5, 7.5, 1000, 1000, 1000.25, None, None]
