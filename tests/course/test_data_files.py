"""A teacher's exercise that ships data files."""

import json
from pathlib import Path

import pytest

from dataprimer.course.cli import main
from tests.course.sample import CELLS, DOUBLE, answered, read_csv, source_text, write_files

DATA = {"data/three.txt": "3", "data/fifty.txt": "50", "notes.txt": "private"}


def write_source(files="Keep these beside the notebook:\n\n- `data`, with one number"):
    cells = [
        CELLS[0],
        ("markdown", "files", files),
        ("markdown", "hidden-files", "- `data/fifty.txt`"),
        ("code", None, "three = int(open('data/three.txt').read())"),
        *CELLS[2:6],
        ("code", "hidden", "check.close(double(int(open('data/fifty.txt').read())), 100, 'It')"),
    ]
    write_files(Path("private"), DATA | {"quiz.ipynb": source_text(cells)})


@pytest.fixture(autouse=True)
def course(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_students_get_the_listed_files_and_grading_gets_the_hidden_ones_too():
    write_source()
    assert main(["handout", "private/quiz.ipynb"]) == 0
    given = {path.as_posix() for path in Path("handouts").rglob("*.*")}
    assert given == {"handouts/quiz.ipynb", "handouts/data/three.txt"}
    text = Path("handouts/quiz.ipynb").read_text()
    assert "fifty" not in text
    vandal = f"{DOUBLE}\nopen('data/fifty.txt', 'w').write('1')"
    answers = {"Al.ipynb": vandal, "Bo.ipynb": DOUBLE}
    write_files(
        Path("in"), {n: answered(json.loads(text), {"1-answer": a}) for n, a in answers.items()}
    )
    assert main(["grade", "private/quiz.ipynb", "in", "--jobs=1"]) == 0
    assert [row["total"] for row in read_csv(Path("grades-quiz/gradebook.csv"))] == ["0", "1"]
    assert Path("private/data/fifty.txt").read_text() == "50"
    assert main(["export", "private/quiz.ipynb"]) == 1


@pytest.mark.parametrize(
    "files, message",
    [
        ("- `data/four.txt`", "is not in"),
        ("- `../private/notes.txt`", "source's own folder"),
        ("- `.`", "source's own folder"),
        ("data/three.txt", "one file or folder to a line"),
        ("- `data/three.txt`, `notes.txt`", "one file or folder to a line"),
    ],
)
def test_a_doubtful_list_is_refused(capsys, files, message):
    write_source(files)
    assert main(["handout", "private/quiz.ipynb"]) == 1
    assert message in capsys.readouterr().err
    assert not Path("handouts").exists()
