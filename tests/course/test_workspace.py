"""The copy of the book that `make lab` opens."""

import json
import re

from scripts.make_workspace import fill
from tests.course.sample import HANDOUT, source_text, write_files


def test_each_chapters_link_opens_a_blank_handout(tmp_path):
    fill(tmp_path)
    links = {
        link
        for chapter in tmp_path.glob("*.ipynb")
        for link in re.findall(r"\]\((exercises/.*?)\)", chapter.read_text(encoding="utf-8"))
    }
    assert len(links) >= 13
    for link in links:
        text = (tmp_path / link).read_text(encoding="utf-8")
        assert "raise NotImplementedError" in text
        assert "SOLUTION" not in text


def test_a_readers_work_is_kept_and_the_rest_follows_the_book(tmp_path, capsys):
    files = {"a.ipynb": "old", "b.ipynb": "old", "exercises/sums.ipynb": source_text()}
    book, mine = write_files(tmp_path / "book", files), tmp_path / "mine"
    fill(mine, book)
    assert (
        json.loads((mine / "exercises/sums.ipynb").read_text())["cells"][0]["id"]
        == HANDOUT["cells"][0]["id"]
    )
    write_files(mine, {"a.ipynb": "my edit", "exercises/sums.ipynb": "my answers"})
    write_files(book, {"a.ipynb": "new", "b.ipynb": "new"})
    fill(mine, book)
    assert [(mine / name).read_text() for name in files] == ["my edit", "new", "my answers"]
    assert capsys.readouterr().out.count("Kept your") == 1


def test_an_answered_handout_is_kept_quietly_while_the_book_is_the_same(tmp_path, capsys):
    fill(tmp_path)
    write_files(tmp_path, {"exercises/splits.ipynb": "my answers"})
    fill(tmp_path)
    assert (tmp_path / "exercises/splits.ipynb").read_text() == "my answers"
    assert not capsys.readouterr().out
