"""Finding submissions, and reading whose they are from their names."""

import pytest

from dataprimer.course.intake.submissions import find_submissions
from dataprimer.course.source import CourseError
from tests.course.exports import BLACKBOARD, CANVAS, CLASSES, MOODLE, THREE, zipped
from tests.course.sample import submission, write_files


def people(folder, files, **options):
    found = find_submissions(write_files(folder, files), "sums", **options)
    return sorted((each.student, each.student_id) for each in found)


@pytest.mark.parametrize(
    "file, expected",
    [
        ("silvaana_101_9001_sums-2.ipynb", ("silvaana", "101", False)),
        ("silvaana_LATE_101_9001_my_2_333_try.ipynb", ("silvaana", "101", True)),
        ("Zoë Ng_77_assignsubmission_file_/sums.ipynb", ("Zoë Ng", "77", False)),
        ("Zoë Ng_77_assignsubmission_file_a_1_2345_b.ipynb", ("Zoë Ng", "77", False)),
        ("Week 1_zng_attempt_2027-01-02-10-00-00_sums.ipynb", ("zng", "zng", False)),
        ("silvaana_2001_9001_sums.ipynb", ("silvaana", "2001", False)),
        ("LATE_anon_Ab3x9_9001_sums.ipynb", ("anon_Ab3x9", "Ab3x9", True)),
        ("Participant_77_assignsubmission_file/sums.ipynb", ("Participant 77", "77", False)),
        (". Ng_77_assignsubmission_file/sums.ipynb", (". Ng", "77", False)),
        ("5-8 - Zoë Ng - Sep 4, 2026 926 PM - a - b.ipynb", ("Zoë Ng", "5", False)),
        ("Ada Lovelace (1001).ipynb", ("Ada Lovelace", "1001", False)),
        ("Ada Lovelace (1001) (1).ipynb", ("Ada Lovelace", "1001", False)),
        ("report_2026_001_final.ipynb", ("report_2026_001_final", "", False)),
        ("report_2026_101_final.ipynb", ("report_2026_101_final", "", False)),
        ("Zoe\u0308 Ng/sums/sums.ipynb", ("Zoë Ng", "", False)),
        ("J. R. Ng - sums.IPYNB", ("J. R. Ng", "", False)),
        ("sums_00123.ipynb.txt", ("00123", "", False)),
        ("sums (1).ipynb", ("sums (1)", "", False)),
    ],
)
def test_names_come_from_file_names(tmp_path, file, expected):
    (found,) = find_submissions(write_files(tmp_path, {file: submission()}), "sums")
    assert (found.student, found.student_id, found.late) == expected
    assert found.cells


@pytest.mark.parametrize("target", ["class.zip", "."])
def test_zip_files_are_read_in_place(tmp_path, target):
    files = {
        "week 1/Ana.ipynb": submission(),
        "week 1/Bo.zip": zipped({"../../work/sums.ipynb": submission()}),
        "__MACOSX/week 1/._Ana.ipynb": "",
        "week 1/.ipynb_checkpoints/Ana-checkpoint.ipynb": submission(),
    }
    write_files(tmp_path, {"class.zip": zipped(files)})
    found = find_submissions(tmp_path / target, "sums")
    assert [(each.student, bool(each.cells)) for each in found] == [("Ana", True), ("Bo", True)]
    assert [path.name for path in tmp_path.iterdir()] == ["class.zip"]


@pytest.mark.parametrize(
    "file, content, problem",
    [
        ("a.ipynb", "", "empty"),
        ("a.ipynb", submission()[:200], "damaged"),
        ("a.ipynb", b"\x89PNG\xff\xfe\xfd", "damaged"),
        ("a.ipynb", "[1]", "not a notebook"),
        ("a.ipynb", '{"cells": [{"source": 3}]}', "not a notebook"),
        ("a.zip", "text", "damaged"),
        ("a.pdf", "%PDF", "Not a notebook"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_an_unreadable_file_has_a_reason(tmp_path, file, content, problem):
    write_files(tmp_path, {file: content, "b.ipynb": b"\xef\xbb\xbf" + submission().encode()})
    bad, good = find_submissions(tmp_path, "sums")
    assert problem in bad.problem
    assert good.cells


@pytest.mark.parametrize("platform", CLASSES)
@pytest.mark.parametrize("form", ["folder", "wrapped", "zip"])
def test_an_export_has_no_phantom_students_however_it_is_stored(tmp_path, platform, form):
    files = CLASSES[platform][0]
    stored = {
        "folder": files,
        "wrapped": {f"cs_101_555_hw/download/{name}": content for name, content in files.items()},
        "zip": {"gradebook_CS_Sums_2026-05-04-10-00-00.zip": zipped(files)},
    }[form]
    late = {"Late Larry.ipynb": THREE}
    for extra in [{}, late]:
        found = find_submissions(write_files(tmp_path, stored | extra), "sums")
        assert len({(each.student, each.student_id) for each in found}) == 3 + len(extra)
        assert {each.platform for each in found} - {""} == {platform}
        assert all(each.cells and each.digest for each in found)


def test_a_page_or_receipt_gets_a_row_only_when_it_is_all_there_is(tmp_path):
    files = {
        "ngzoe_104_link.html": "<a>",
        "Bo Ek_5_assignsubmission_onlinetext/onlinetext.html": "<p>",
        "HW_cy_attempt_2026-05-04-10-00-00.txt": "Name: Cy Oz (cy)",
    }
    found = find_submissions(write_files(tmp_path, files), "sums")
    assert {each.student: each.problem for each in found} == {
        "ngzoe": "A link was handed in, not a notebook.",
        "Bo Ek": "Text was handed in, not a notebook.",
        "Cy Oz": "No file was attached.",
    }
    assert len({each.digest for each in found}) == 3


def test_usernames_with_underscores_stay_apart_without_receipts(tmp_path):
    files = {name: text for name, text in BLACKBOARD.items() if not name.endswith(".txt")}
    assert {id for _, id in people(tmp_path, files)} == {"asilva", "w_li", "wei_li"}


def test_a_file_in_a_students_folder_cannot_name_somebody_else(tmp_path):
    files = {"Ana/liwei_102_9003_sums.ipynb": THREE, "Bo/sums.ipynb": THREE}
    assert people(tmp_path / "plain", files) == [("Ana", ""), ("Bo", "")]
    inside = {f"Ana Silva_77_assignsubmission_file/{name}": THREE for name in CANVAS}
    assert set(people(tmp_path / "moodle", inside)) == {("Ana Silva", "77")}


def test_copies_of_shipped_data_are_nobodys_work(tmp_path):
    files = {
        "data/rows.csv": "1",
        "Ana/sums.ipynb": THREE,
        "Ana/rows.csv": "1",
        "Bo.zip": zipped({"sums.ipynb": THREE, "data/rows.csv": "1"}),
        "liwei_102_9003_sums.ipynb": THREE,
        "liwei_102_9004_rows-1.csv": "1",
    }
    found = people(tmp_path, files, data_files=["data/rows.csv"])
    assert found == [("Ana", ""), ("Bo", ""), ("liwei", "102")]


def test_overlapping_downloads_give_each_file_once(tmp_path):
    assert len(people(tmp_path, {"a.zip": zipped(MOODLE), "b.zip": zipped(MOODLE)})) == 3


def test_gradescopes_keys_may_lack_their_colons(tmp_path):
    metadata = "submission_1:\n  submitters:\n  - name: Ana\n    sid: 007\n"
    files = {"submission_1/a.ipynb": THREE, "submission_metadata.yml": metadata}
    assert people(tmp_path, files) == [("Ana", "007")]


@pytest.mark.parametrize("metadata", ["a: [", "submission_1: 3", ""])
def test_damaged_gradescope_metadata_is_refused(tmp_path, metadata):
    with pytest.raises(CourseError, match="damaged"):
        people(tmp_path, {"submission_1/a.ipynb": THREE, "submission_metadata.yml": metadata})
