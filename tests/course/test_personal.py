"""Personal copies: making them from a roster, and marking each against its own truth."""

import json
import re
import shutil
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest
from nbclient import NotebookClient

from dataprimer.course.cli import main
from dataprimer.course.packing import pack, unpack
from tests.course.sample import CELLS, answered, read_csv, source_text, write_files

PLANT = """def plant(rng):
    numbers = rng.integers(10**9, size=5)
    return numbers, int(numbers.max())

numbers, truth = plant(__import__("numpy").random.default_rng(0))"""
SOURCE = source_text(
    [
        *CELLS[:2],
        ("markdown", None, "## Exercise 1: Yours\n\n*Core, personal, 5 points, 2 minutes*"),
        ("code", "plant", PLANT),
        ("code", "starter", "largest = None"),
        ("code", "answer", "largest = truth"),
        ("code", "check", "check.that(largest is not None, 'Give a number.')"),
        ("code", "hidden", "check.that(largest == truth, 'Look again.')"),
    ]
)
ROSTER = 'name,id\nAna Silva,1\nWei Li,2\nWei Li,3\n"Bo ""B/B"" Ng",4\n'
ANA, WEI, OTHER_WEI, BO = "Ana Silva (1)", "Wei Li (2)", "Wei Li (3)", "Bo -B-B- Ng (4)"


@pytest.fixture(autouse=True)
def course(tmp_path, monkeypatch):
    monkeypatch.chdir(write_files(tmp_path, {"own.ipynb": SOURCE, "roster.csv": ROSTER}))
    assert main(["handout", "own.ipynb", "--roster", "roster.csv"]) == 0


def copy_of(name):
    return Path("handouts/own", f"{name}.ipynb").read_text(encoding="utf-8")


def truth_in(text):
    return int(unpack(re.search(r'\[numbers\] = unpack\(\\"(.*?)\\"', text)[1])[0].max())


def solved(text, answer=None):
    return answered(json.loads(text), {"1-answer": f"largest = {answer or truth_in(text)}"})


def grade(files, *options):
    write_files(Path("in"), {f"{name}.ipynb": text for name, text in files.items()})
    assert main(["grade", "own.ipynb", "in", "-o", "out", *options]) == 0
    rows = read_csv(Path("out/gradebook.csv"))
    return {
        Path(row["file"]).stem: (row["status"], row["exercise 1"]) for row in rows if row["file"]
    }


def test_a_copy_holds_its_data_and_no_secret():
    texts = [copy_of(name) for name in (ANA, WEI, OTHER_WEI, BO)]
    assert len(set(map(truth_in, texts))) == 4
    secret = Path("dataprimer-secret.txt").read_text().strip()
    for text in texts:
        nbformat.validate(json.loads(text))
        assert not any(each in text for each in [secret, "truth", "plant", str(truth_in(text))])
    assert main(["handout", "own.ipynb", "--roster", "roster.csv"]) == 0
    assert main(["handout", "own.ipynb", "--roster", "roster.csv", "--secret=new", "-o=b"]) == 0
    assert truth_in(Path(f"b/own/{ANA}.ipynb").read_text()) != truth_in(texts[0])


@pytest.mark.parametrize("options", [[], ["--roster", "roster.csv"]])
def test_only_a_students_own_truth_earns_the_points(options):
    ana = copy_of(ANA)
    files = {
        ANA: solved(ana),
        WEI: solved(copy_of(WEI), "numbers.max()"),
        OTHER_WEI: solved(copy_of(OTHER_WEI), truth_in(ana)),
    }
    expected = {ANA: ("graded", "5"), WEI: ("graded", "5"), OTHER_WEI: ("graded", "0")}
    assert grade(files, *options) == expected
    secret = Path("dataprimer-secret.txt").read_bytes().strip()
    assert not any(secret in path.read_bytes() for path in Path("out").rglob("*.*"))


@pytest.mark.parametrize("options", [[], ["--roster", "roster.csv"]])
def test_a_borrowed_or_practice_notebook_earns_nothing(options):
    assert main(["handout", "own.ipynb"]) == 0
    wei = solved(copy_of(WEI))
    files = {WEI: wei, OTHER_WEI: wei, ANA: wei, BO: solved(Path("handouts/own.ipynb").read_text())}
    assert grade(files, *options) == dict.fromkeys(files, ("review", "0")) | {WEI: ("review", "5")}


def test_a_name_is_only_text():
    write_files(Path(), {"roster.csv": "name\nBEGIN SOLUTION\n"})
    assert main(["handout", "own.ipynb", "--roster", "roster.csv"]) == 0
    assert grade({"BEGIN SOLUTION": solved(copy_of("BEGIN SOLUTION"))}) == {
        "BEGIN SOLUTION": ("graded", "5")
    }


def test_a_copy_that_cannot_be_checked_waits_for_a_mark():
    forged = solved(copy_of(WEI)).replace("Wei Li", "Ana Silva")
    assert grade({ANA: forged, BO: solved(copy_of(BO))}) == {
        ANA: ("review", ""),
        BO: ("graded", "5"),
    }


def test_a_changed_source_is_noticed():
    write_files(Path(), {"own.ipynb": SOURCE.replace("10**9", "10**8")})
    assert grade({ANA: solved(copy_of(ANA))}) == {ANA: ("review", "")}


def test_nobody_is_marked_without_the_right_secret(capsys):
    files = {name: solved(copy_of(name)) for name in (ANA, BO)}
    Path("dataprimer-secret.txt").unlink()
    assert grade(files) == dict.fromkeys(files, ("review", ""))
    write_files(Path(), {"other": "x" * 40, "short": "abc"})
    for secret, message in ("other", "another secret"), ("short", "could be guessed"):
        assert main(["grade", "own.ipynb", "in", "--secret", secret]) == 1
        assert message in capsys.readouterr().err


def test_the_secret_is_never_put_among_the_handouts():
    assert main(["handout", "own.ipynb", "--roster=roster.csv", "--secret=handouts/key"]) == 1
    assert not Path("handouts/key").exists()


def test_practice_checks_itself_and_a_personal_copy_does_not():
    assert main(["handout", "own.ipynb"]) == 0
    practice = Path("handouts/own.ipynb").read_text()
    for text, said in [
        (solved(practice), "the checks passed"),
        (solved(practice, 7), "Look again."),
        (solved(copy_of(ANA), 7), "the right form"),
    ]:
        assert said in NotebookClient(nbformat.reads(text, 4)).execute().cells[-1].outputs[0].text


@pytest.mark.parametrize("has_copies, status", [(True, "review"), (False, "graded")])
def test_a_lone_practice_notebook_is_in_doubt_if_copies_were_made(has_copies, status):
    assert main(["handout", "own.ipynb"]) == 0
    if not has_copies:
        shutil.rmtree("handouts/own")
    assert grade({"Ana": solved(Path("handouts/own.ipynb").read_text())}) == {"Ana": (status, "5")}


def test_a_practice_notebook_is_in_doubt_without_the_secret():
    assert main(["handout", "own.ipynb"]) == 0
    Path("dataprimer-secret.txt").unlink()
    files = {ANA: solved(copy_of(ANA)), BO: solved(Path("handouts/own.ipynb").read_text())}
    assert grade(files)[BO][0] == "review"


@pytest.mark.parametrize("options", [[], ["--roster", "now.csv"]])
@pytest.mark.parametrize("ids", [(71, 72, 73), (4, 1, 9)])
def test_ids_may_change_between_handing_out_and_grading(ids, options):
    people = list(zip(["Ana Silva", "Wei Li", "Wei Li"], ids, [ANA, WEI, OTHER_WEI], strict=True))
    rows = "".join(f"Participant {number},{name},\n" for name, number, _ in people)
    write_files(Path(), {"now.csv": f"Identifier,Full name,Grade\n{rows}"})
    files = {
        f"{name}_{number}_assignsubmission_file/work{number}": solved(copy_of(copy))
        for name, number, copy in people
    }
    assert list(grade(files, *options).values()) == [("graded", "5")] * 3


def test_packed_data_comes_back_as_it_went():
    table = pd.DataFrame(
        {
            "number": [0.1, np.nan],
            "count": np.array([1, 2], "int32"),
            "flag": [True, False],
            "text": ['é "x"\n', None],
            "day": pd.to_datetime(["2024-02-29", None]),
        }
    )
    back, images, plain = unpack(pack(table, np.ones((2, 3, 4), "uint8"), {"a": [np.int64(1)]}))
    pd.testing.assert_frame_equal(back, table)
    assert (images.shape, images.dtype, plain) == ((2, 3, 4), np.uint8, {"a": [1]})
