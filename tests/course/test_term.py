import argparse
import csv
import itertools
import json
import random
import subprocess
import sys
import time
from fractions import Fraction

import pytest

from dataprimer.course.commands import term as term_command
from dataprimer.course.intake.doubts import NO_MATCH
from dataprimer.course.results import RESULTS_FILE, Question, Results, Row, Score
from dataprimer.course.roster import Student
from dataprimer.course.source import CourseError
from dataprimer.course.term.table import Scheme, term_table


def row(name, points, identifier="", **fields):
    return Row(name, identifier, "work.ipynb", scores=[Score(points, answer="x")], **fields)


def chapter(*rows, out_of=10, slug="", platform=""):
    return Results(slug, [Question(1, "", out_of, True, "")], list(rows), slug, platform)


def table(*chapters, **options):
    header, rows = term_table(dict(zip("abcdefghijklm", chapters, strict=False)), **options)
    return [dict(zip(header, each, strict=True)) for each in rows]


def marks(lines):
    return [(line["a %"], line["b %"], line["status"]) for line in lines]


def test_chapters_weigh_the_same_whatever_their_points():
    chapters = chapter(row("Ana", 5)), chapter(row("Ana", 30), out_of=30), chapter(row("Ana", 1))
    assert table(*chapters)[0]["term %"] == 53.33
    assert table(*chapters, weights={"b": 2})[0]["term %"] == 65
    [line] = table(*chapters, best=1, always=["c"])
    assert (line["term %"], line["dropped"], line["status"]) == (55, "a", "graded")


def test_the_best_n_are_the_best_of_every_possible_choice():
    generator = random.Random(0)
    for _ in range(300):
        weights = {name: generator.choice([1, 1, 2, 10]) for name in "abcdef"}
        shares = {name: Fraction(generator.randint(0, 10), 10) for name in weights}
        always, best = list("ab"[: generator.randint(0, 2)]), generator.randint(1, 4)
        means = {
            frozenset(kept): sum(weights[n] * shares[n] for n in [*kept, *always])
            / sum(weights[n] for n in [*kept, *always])
            for kept in itertools.combinations(weights.keys() - always, best)
        }
        mean, dropped = Scheme(weights, weights, best, always).apply(shares)
        assert mean == max(means.values()) == means[frozenset(weights.keys() - dropped - {*always})]


@pytest.mark.parametrize(
    "rows",
    [[row("Ana", None)], [row("Ana", 1), row("Ana", 2)], [Row("Ana", file="x", status="error")]],
)
def test_a_waiting_total_is_not_a_zero(rows):
    [line] = table(chapter(row("Ana", 9)), chapter(*rows), best=1)
    assert (line["term %"], line["b %"], line["status"]) == (None, None, "waiting")
    assert line["reason"].startswith("b waits for")
    assert table(chapter(row("Ana", 10)), chapter(*rows), best=1)[0]["term %"] == 100


def test_nothing_handed_in_is_zero():
    first = chapter(row("Ana", 8), row("Ben", 6))
    missing = Row("Ben", status="missing")
    for second in chapter(row("Ana", 4)), chapter(row("Ana", 4), missing):
        assert marks(table(first, second)) == [(80, 40, "graded"), (60, 0, "graded")]


@pytest.mark.parametrize("ben", [[], [Row("Ben", status="missing")], [Row("Ben", file="x.pdf")]])
@pytest.mark.parametrize("sign", [{"is_unclaimed": True}, {"reasons": [NO_MATCH]}])
def test_a_zero_waits_while_a_file_is_unclaimed(ben, sign):
    first = chapter(row("Ana", 8), row("Ben", 6))
    second = chapter(row("Ana", 4), *ben, row("Untitled", 9, **sign))
    assert marks(table(first, second)) == [(80, 40, "graded"), (60, None, "waiting")]


def test_a_chapters_doubt_carries_over():
    assert table(chapter(Row("Ana", file="x", status="unreadable")))[0]["status"] == "review"


@pytest.mark.parametrize("ids", [("", ""), ("7", "8"), ("2", "1"), ("1", "2")])
@pytest.mark.parametrize("name", ["silvaana", "SILVA, Ána"])
def test_students_are_joined_whatever_the_platform_calls_them(name, ids):
    first = chapter(row("Ana Silva", 1, "1"), row("Ben Li", 2, "2"))
    second = chapter(row(name, 3, ids[0]), row("liben", 4, ids[1]))
    assert marks(table(first, second)) == [(10, 30, "graded"), (20, 40, "graded")]


def test_namesakes_are_joined_only_by_an_id_that_lasts():
    def both(*ids, platform=""):
        rows = [row("Ana", 1, ids[0]), row("Ana", 2, ids[1]), row("Ben", 3, ids[2])]
        return chapter(*rows, platform=platform)

    joined = table(both("1", "2", "3"), both("2", "1", "3"))
    assert marks(joined) == [(10, 20, "graded"), (20, 10, "graded"), (30, 30, "graded")]
    apart = table(both("1", "2", "3", platform="Moodle"), both("2", "1", "9", platform="Moodle"))
    assert [line["status"] for line in apart] == ["review"] * 4 + ["graded"]
    assert all(0 in (line["a %"], line["b %"]) for line in apart[:4])


def worksheet(*people):
    rows = [row(name, points, id, origin={"email": email}) for name, points, id, email in people]
    return chapter(*rows, platform="Moodle")


@pytest.mark.parametrize("ids", ["456", "213"])
def test_an_email_address_joins_namesakes_and_a_changed_name(ids):
    first = worksheet(("Ana", 1, "1", "a@x"), ("Ana", 2, "2", "b@x"), ("Ben", 3, "3", "c@x"))
    a, b, c = ids
    lines = table(first, worksheet(("Ana", 4, a, "a@x"), ("Ana", 5, b, "b@x"), ("Bo", 6, c, "c@x")))
    assert marks(lines) == [(10, 40, "graded"), (20, 50, "graded"), (30, 60, "graded")]


def test_email_addresses_part_namesakes_unless_everybodys_has_changed():
    first = worksheet(("Ana", 1, "1", "a@x"), ("Ben", 3, "2", "c@x"))
    second = worksheet(("Ana", 2, "3", "b@x"), ("Ben", 3, "4", "c@x"))
    assert marks(table(first, second))[:2] == [(10, 0, "review"), (0, 20, "review")]
    second = worksheet(("Ana", 2, "3", "a@y"), ("Ben", 3, "4", "c@y"))
    assert marks(table(first, second)) == [(10, 20, "graded"), (30, 30, "graded")]


def test_a_shared_email_address_joins_nobody():
    both = worksheet(("Ana", 1, "", "none@x"), ("Ben", 3, "", "none@x"))
    assert marks(table(both, both)) == [(10, 10, "graded"), (30, 30, "graded")]


def test_a_blind_participant_is_not_the_one_with_that_number_in_another_chapter():
    blind = chapter(row("Participant 1", 5, "1", origin={"participant": "1"}), platform="Moodle")
    assert marks(table(blind, blind)) == [(50, 0, "review"), (0, 50, "review")]


def test_a_bare_username_is_the_student_who_has_it():
    first = chapter(row("Al Lee", 1, "a_lee"), row("Cy Lee", 2, "lee"))
    second = chapter(row("a_lee", 3, "a_lee"), row("lee", 4, "lee"))
    assert marks(table(first, second)) == [(10, 30, "graded"), (20, 40, "graded")]


def test_namesakes_who_never_meet_stay_apart():
    first = chapter(row("Ana", 1, "1"), row("Ben", 3, "3"))
    second = chapter(row("Ana", 2, "2"), row("Ben", 3, "3"))
    assert marks(table(first, second))[:2] == [(10, 0, "review"), (0, 20, "review")]


def test_a_name_and_its_reverse_are_two_students():
    both = chapter(row("Li Wei", 1), row("Wei Li", 2))
    assert marks(table(both, both)) == [(10, 10, "graded"), (20, 20, "graded")]


def test_one_student_under_two_names_is_in_doubt_until_a_roster_settles_it():
    chapters = chapter(row("Ana Silva", 1)), chapter(row("asilva", 2))
    assert marks(table(*chapters)) == [(10, 0, "review"), (0, 20, "review")]
    roster = [Student("Ana Silva", "asilva"), Student("Ben Li", "bli")]
    assert marks(table(*chapters, roster=roster)) == [(10, 20, "graded"), (0, 0, "missing")]


def test_a_changed_name_is_pointed_out_by_a_lasting_id():
    first = chapter(row("Ana Silva", 1, "1"), row("Ben", 3, "3"))
    second = chapter(row("Ana Costa", 2, "1"), row("Ben", 3, "3"))
    lines = table(first, second)
    assert marks(lines) == [(0, 20, "review"), (10, 0, "review"), (30, 30, "graded")]
    assert lines[0]["reason"].startswith("May be listed as Ana Silva (1) in a.")


def test_no_graded_row_mixes_two_students():
    generator = random.Random(0)
    names = ["Ana Silva", "Ana Silva", "Li Wei", "Wei Li", "Ben Ng", "Cy Young", "Di Ross"]
    for _ in range(300):
        chapters, earned = [], [[] for _ in names]
        for number in range(3):
            style = generator.choice(["roster", "canvas", "Moodle"])
            rows, has_emails = [], generator.random() < 0.5
            for who, name in enumerate(names):
                is_there = generator.random() < 0.8 or not number
                earned[who].append(10 * (who + 1) * is_there)
                if style == "canvas":
                    name = "".join(name.lower().split()[::-1])
                offset = {"roster": 0, "canvas": 50, "Moodle": 100 * (number + 1)}[style]
                origin = {"email": f"{who}@x"} if has_emails else {}
                rows += [row(name, who + 1, str(offset + who), origin=origin)] * is_there
            chapters.append(chapter(*rows, platform=style))
        lines = table(*chapters)
        found = [[line[f"{name} %"] for name in "abc"] for line in lines]
        assert sum(map(sum, found)) == sum(map(sum, earned))
        for line, shares in zip(lines, found, strict=True):
            assert len(set(shares) - {0}) == 1
            assert line["status"] == "review" or shares in earned


def test_a_large_term_takes_seconds():
    chapters = [
        chapter(*(row(f"Student N{i}", i % 10, str(i)) for i in range(2000) if (i + n) % 17))
        for n in range(13)
    ]
    start = time.process_time()
    lines = table(*chapters, best=10)
    assert time.process_time() - start < 15
    assert [line["status"] for line in lines] == ["graded"] * 2000


@pytest.mark.parametrize("command", ["list", "--help", "term --help"])
def test_listing_and_help_need_no_extra(command):
    extra = ["yaml", "jinja2", "markupsafe", "nbgrader", "nbformat", "markdown_it", "latex2mathml"]
    code = f"import sys; sys.modules.update(dict.fromkeys({extra})); "
    code += "from dataprimer.course.cli import main; sys.exit(main())"
    assert subprocess.check_output([sys.executable, "-c", code, *command.split()])


@pytest.fixture
def term(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder, slug, points in [("one", "splits", 5), ("again", "splits", 6), ("two", "audit", 8)]:
        (tmp_path / folder).mkdir()
        chapter(row("Ana", points), slug=slug).save(tmp_path / folder)

    def run(command):
        parser = argparse.ArgumentParser()
        term_command.add_arguments(parser)
        term_command.run(parser.parse_args(command.split()))

    return run


def test_the_command_reads_format_1_and_never_overwrites(term, tmp_path):
    saved = json.loads((tmp_path / "two" / RESULTS_FILE).read_text())
    old = tmp_path / "grades-audit-2" / "final"
    old.mkdir(parents=True)
    (old / RESULTS_FILE).write_text(
        json.dumps({k: saved[k] for k in ["title", "questions", "rows"]})
    )
    term("one two")
    term("one grades-audit-2/final --weight audit=1,5 splits=0.5")
    for name, expected in [("term.csv", "65"), ("term-2.csv", "72.5")]:
        with open(name, encoding="utf-8-sig") as file:
            assert [line["term %"] for line in csv.DictReader(file)] == [expected]
    with pytest.raises(CourseError, match="same chapter"):
        term("two grades-audit-2/final")
    with pytest.raises(CourseError, match="never overwritten"):
        term("one -o term.csv")


@pytest.mark.parametrize(
    ("command", "problem"),
    [
        ("one again", "one and again hold the same chapter"),
        ("one two --weight split=2", "Choose from: splits, audit"),
        ("one two --weight splits=0", "above 0"),
        ("one two --weight splits=1 --weight splits=2", "two weights"),
        ("one two --best 2 --always audit", "best 2 cannot be chosen"),
        ("one two --best 0", "best 0 cannot be chosen"),
    ],
)
def test_the_command_names_what_is_wrong(term, tmp_path, command, problem):
    with pytest.raises(CourseError, match=problem):
        term(command)
    assert not (tmp_path / "term.csv").exists()
