"""Whose each file is, and which of a student's files counts."""

import itertools
import random

import pytest

from tests.course.exports import (
    BLANK,
    CANVAS_EXPORT,
    CLASSES,
    MOODLE,
    MOODLE_EXPORT,
    ONE,
    THREE,
    TWO,
    graded,
    gradescope,
    summary,
)

PLAIN = "name,id\nAna Silva,1001\nBo Ek,1002\nCy Oz,1003\n"
TEAMS = "name,id,team\nAna Silva,1001,Owls\nBo Ek,1002,Owls\nCy Oz,1003,Bats\n"
WORKSHEET = """\
Identifier,Full name,Status,Group,Grade,Maximum grade,Last modified (grade)
Participant 1,Ana Silva,,Owls,,7.00,-
Participant 2,Bo Ek,,Owls,,7.00,-
Participant 3,Cy Oz,,Bats,,7.00,-
"""
SHARED = [("Ana Silva", "graded", 3), ("Bo Ek", "graded", 3), ("Cy Oz", "missing", 0)]


@pytest.mark.parametrize("platform", CLASSES)
@pytest.mark.parametrize("has_roster", [True, False])
def test_a_clean_class_needs_no_review(tmp_path, platform, has_roster):
    files, export = CLASSES[platform]
    results = graded(tmp_path, files, export if has_roster else None)
    found = sorted((each.total, each.row.status) for each in results.standings())
    assert found == [(0, "missing")] * has_roster + [(1, "graded"), (2, "graded"), (3, "graded")]


@pytest.mark.parametrize(
    "second, statuses",
    [(ONE, ["review"] * 2), (THREE, ["graded", "superseded"]), (BLANK, ["graded", "superseded"])],
    ids=["different", "copy", "blank"],
)
def test_two_canvas_attachments_are_one_submission(tmp_path, second, statuses):
    files = {"silvaana_101_9001_a.ipynb": THREE, "silvaana_101_9002_b.ipynb": second}
    assert [row.status for row in graded(tmp_path, files).rows] == statuses


def test_a_damaged_resubmission_is_flagged_but_a_damaged_first_try_is_not(tmp_path):
    names = [f"HW_ana_attempt_2026-05-0{day}-10-00-00_sums.ipynb" for day in (1, 2)]
    (row,) = graded(tmp_path, dict(zip(names, [THREE, "{"], strict=True))).rows
    assert (row.status, len(row.notices)) == ("review", 1)
    (row,) = graded(tmp_path, dict(zip(names, ["{", THREE], strict=True))).rows
    assert row.status == "graded"


@pytest.mark.parametrize(
    "files, roster, groups",
    [
        ({"Owls_3_assignsubmission_file/a.ipynb": THREE}, WORKSHEET, None),
        (
            {
                f"Owls-{who}_assignsubmission_file_/a.ipynb": THREE
                for who in ["Ana Silva_1", "Bo Ek_2"]
            },
            WORKSHEET,
            None,
        ),
        ({"owls_1002_9001_a.ipynb": THREE}, PLAIN, TEAMS),
        ({"owls_55_9001_a.ipynb": THREE}, TEAMS, None),
        ({"HW_Owls_attempt_2026-05-01-10-00-00_a.ipynb": THREE}, TEAMS, None),
        ({"5-8 - Owls - Bo Ek - Sep 4, 2026 926 PM/a.ipynb": THREE}, TEAMS, None),
        (gradescope({1: (THREE, [("Ana Silva", 1001), ("Bo Ek", 1002)])}), PLAIN, None),
        (
            {"owls_1_9001_a.ipynb": THREE},
            "Student,ID,Sums (5),Team\nAna Silva,1,,Owls\nBo Ek,2,,Owls\nCy Oz,3,,Bats\n",
            None,
        ),
        ({"Team Owls.ipynb": THREE}, TEAMS, None),
        ({"Bo Ek.ipynb": THREE}, PLAIN, TEAMS),
    ],
    ids=lambda value: next(iter(value)) if isinstance(value, dict) else "",
)
def test_every_member_gets_the_groups_marks(tmp_path, files, roster, groups):
    results = graded(tmp_path, files, roster, groups)
    assert summary(results) == SHARED
    assert all(rows[0].group for rows in results.by_entry().values() if len(rows) > 1)


@pytest.mark.parametrize(
    "file, roster",
    [
        ("Owls_3_assignsubmission_file/a.ipynb", WORKSHEET.replace("Group", "Seat")),
        ("Team 1_9_assignsubmission_file/a.ipynb", PLAIN),
        ("Default group_assignsubmission_file/a.ipynb", PLAIN),
        ("owls_101_9001_a.ipynb", CANVAS_EXPORT),
        ("silvaanaandng_101_9001_a.ipynb", CANVAS_EXPORT),
    ],
    ids=lambda value: value[:12],
)
def test_a_group_of_unknown_members_gives_nobody_a_mark(tmp_path, file, roster):
    group, *students = graded(tmp_path, {file: THREE}, roster).rows
    assert (group.is_unclaimed, group.status) == (True, "review")
    assert {(row.status, row.total) for row in students} == {("review", None)}


def test_an_export_that_is_mostly_of_strangers_may_be_of_groups(tmp_path):
    files = dict.fromkeys(["owls_1_901_a.ipynb", "bats_2_902_a.ipynb", "ozcy_3_903_a.ipynb"], THREE)
    assert [total for _, _, total in summary(graded(tmp_path, files, PLAIN))[:3]] == [None, None, 3]


def test_anonymous_files_give_nobody_a_zero(tmp_path):
    _, *students = graded(tmp_path, {"anon_aB3_9001_a.ipynb": THREE}, CANVAS_EXPORT).rows
    assert {(row.status, row.total) for row in students} == {("review", None)}


@pytest.mark.parametrize(
    "file, roster",
    [
        ("ngzo_104_9001_a.ipynb", CANVAS_EXPORT),
        (
            "HW_12_attempt_2026-05-01-10-00-00_a.ipynb",
            "Last Name,First Name,Username,Student ID\nNg,Zoë,12,5\nEk,Bo,13,12\n",
        ),
        ("5-8 - Zoë Ng- Sep 4, 2026 926 PM - a.ipynb", CANVAS_EXPORT),
        ("5-8 - Zoë Ng - 4 sept. 2026 21 h 26/a.ipynb", CANVAS_EXPORT),
    ],
    ids=lambda value: value[:14],
)
def test_a_platforms_less_usual_spellings_find_their_student(tmp_path, file, roster):
    first = graded(tmp_path, {file: THREE}, roster).rows[0]
    assert (first.status, "Zoë" in first.student) == ("graded", True)


def test_tutorial_groups_share_no_marks(tmp_path):
    roster = "name,group\nAna Silva,1\nBo Ek,1\nCy Oz,1\n"
    results = graded(tmp_path, {"Ana Silva.ipynb": THREE, "Bo Ek.ipynb": ONE}, roster)
    assert [total for _, _, total in summary(results)] == [3, 1, 0]
    results = graded(tmp_path, {"Ana Silva.ipynb": THREE}, roster)
    assert [total for _, _, total in summary(results)] == [3, None, None]


def test_an_account_that_is_not_on_the_roster_does_not_take_a_namesakes_place(tmp_path):
    results = graded(tmp_path, {"silvaana_555_9001_a.ipynb": THREE}, CANVAS_EXPORT)
    assert results.rows[0].is_unclaimed
    files = {"silvaana_555_9001_a.ipynb": THREE, "silvaana_556_9002_a.ipynb": ONE}
    assert [row.is_unclaimed for row in graded(tmp_path, files, PLAIN).rows[:2]] == [True, True]


def test_ids_of_another_kind_are_ignored_even_where_they_coincide(tmp_path):
    files = {"Ana Silva_1002_assignsubmission_file/a.ipynb": THREE}
    files |= {"Bo Ek_1003_assignsubmission_file/a.ipynb": THREE}
    assert summary(graded(tmp_path, files, PLAIN)) == SHARED


@pytest.mark.parametrize("shows_names", [True, False])
def test_blind_marking_matches_by_number(tmp_path, shows_names):
    files = {f"Participant_{name.split('_', 1)[1]}": text for name, text in MOODLE.items()}
    blind = "Identifier,Status,Grade,Maximum grade,Last modified (grade)\n"
    blind += "".join(f"Participant {number},Submitted,,7.00,-\n" for number in range(77, 81))
    results = graded(tmp_path, files, MOODLE_EXPORT if shows_names else blind)
    totals = {row.student_id: row.total for row in results.rows if row.status == "graded"}
    assert totals == {"77": 3, "78": 2, "79": 1}


def test_personal_hand_outs_match_the_roster_that_made_them(tmp_path):
    roster = "name,id\nWei Li,1\nWei Li,2\nA/B: C,x/3\nAl Bo,\nBo Al,\nCy Oz,4\n"
    names = ["Wei Li (1)", "Wei Li (2)", "A-B- C (x-3)", "Al Bo", "Bo Al", "Cy Oz (1)"]
    results = graded(tmp_path, {f"{name}.ipynb": TWO for name in names}, roster)
    assert {row.status for row in results.rows} == {"graded"}
    assert {row.file: row.student_id for row in results.rows}["Wei Li (2).ipynb"] == "2"


@pytest.mark.parametrize("seed", range(30))
def test_no_graded_row_holds_another_persons_file(tmp_path, seed):
    rng = random.Random(seed)
    names = list(itertools.product(["Wei", "Li", "José", "Jose", "Ana"], ["Li", "Wei", "Ng"]))
    people = dict(zip(rng.sample(range(100, 125), 12), rng.choices(names, k=12), strict=True))
    form = rng.choice(
        [
            "{joined}_{id}_9{id}_a.ipynb",
            "{first} {last}_{id}_assignsubmission_file/a.ipynb",
            "HW_1_u_{id}_attempt_2026-05-01-10-00-00_a.ipynb",
            "{id}-8 - {first} {last} - Sep 4, 2026 926 PM/a.ipynb",
            "{first} {last} ({id}).ipynb",
        ]
    )
    owners = {
        form.format(id=id, first=first, last=last, joined=f"{last}{first}".lower()): str(id)
        for id, (first, last) in rng.sample(sorted(people.items()), 9)
    }
    roster = "name,id,username\n" + "".join(
        f"{a} {b},{id},u_{id}\n" for id, (a, b) in people.items()
    )
    rows = [row for row in graded(tmp_path, dict.fromkeys(owners, THREE), roster).rows if row.file]
    assert len(rows) == len(owners)
    assert all(row.is_unclaimed or row.student_id == owners[row.file] for row in rows)
    assert " - " in form or not any(row.is_unclaimed for row in rows)
