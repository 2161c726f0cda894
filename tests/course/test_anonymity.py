import time

import pytest

from dataprimer.course.reporting.anonymity import anonymous, class_names
from dataprimer.course.results import Row


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("Ana Silva", "Ana Silva thinks so.", "@ thinks so."),
        ("Ana Silva", "It leaks. ana silva", "It leaks. @"),
        ("Ana Silva", "**SILVA, Ana**\nIt leaks.", "**@**\nIt leaks."),
        ("Ana Silva", "It leaks (A. Silva).", "It leaks (@)."),
        ("Ana Silva", "It leaks.\n\n- Ana", "It leaks.\n\n- @"),
        ("Ana Silva", "I, Ana, think so.", "I, @, think so."),
        ("Ana Silva", "Write to ana.silva@example.org.", "Write to @."),
        ("Silva, Ana Maria", "From Ana Silva: it leaks.", "From @: it leaks."),
        ("silvaana", "Ana Silva says that it leaks.", "@ says that it leaks."),
        ("asilva", "Ana Silva says that it leaks.", "@ says that it leaks."),
        ("Zoë O'Neil-Ng", "Zoe O’Neil Ng agrees.", "@ agrees."),
        ("王伟", "王伟\n有泄漏。", "@\n有泄漏。"),
        ("王小伟", "我是王小伟，有泄漏。", "我是@，有泄漏。"),
        ("Will Mark", "I will mark it.\nThanks, Will", "I will mark it.\nThanks, @"),
        ("Иван Петров", "Это утечка.\n\nС уважением, Иван", "Это утечка.\n\nС уважением, @"),
        ("Ana Silva", "It leaks. Viele Grüße, Ana", "It leaks. Viele Grüße, @"),
        ("Max Best", "It leaks.\nMax\n(Tuesday lab)", "It leaks.\n@\n(Tuesday lab)"),
        ("José Cruz", "Answer (José):\nIt leaks.", "Answer (@):\nIt leaks."),
        ("Ana Silva", "Hi, Ana here. It leaks.", "Hi, @ here. It leaks."),
        ("Ana Silva", "Hello! This is Ana. It leaks.", "Hello! This is @. It leaks."),
        ("Ana Ruiz", "**Ana's answer:** it leaks.", "**@'s answer:** it leaks."),
        ("Ana Silva", "Ana: it leaks.", "@: it leaks."),
        ("Li Wei", "Name: Li\nLi et al. agree.", "Name: @\nLi et al. agree."),
    ],
)
def test_a_signature_is_hidden(name, text, expected):
    assert anonymous(text, [Row(name)]) == expected.replace("@", "(name hidden)")


@pytest.mark.parametrize(
    "name", ["Mark", "Will Mark", "Mark Li", "Max Best", "Will", "5", "?", "suresh"]
)
def test_ordinary_words_and_numbers_stay(name):
    text = (
        "Will it work? I will mark 5 rows, like a Markov chain. Mark the 5 best. Divide by max.\n"
        "5\nI am sure. \u0301 A mark of 0.5 will do, as Li et al. say of Group A.\nIt gives 5"
    )
    assert anonymous(text, [Row(name, "5", group="Group A")]) == text


@pytest.mark.parametrize(
    ("identifier", "text", "expected"),
    [
        ("5", "5 folds. Student ID: 5", "5 folds. Student ID: #"),
        ("5", "5 folds. Ana Silva (5)", "5 folds. (name hidden) (#)"),
        ("s1234567", "S1234567 says 0.1234567", "# says 0.1234567"),
        ("20231234", "20231234, not 0.20231234", "#, not 0.20231234"),
        ("100000", "Use 100000 rows.", "Use 100000 rows."),
    ],
)
def test_an_id_is_hidden_where_it_is_an_id(identifier, text, expected):
    assert anonymous(text, [Row("Ana Silva", identifier)]) == expected.replace("#", "(id hidden)")


def test_every_member_of_a_group_is_hidden():
    rows = [Row(name, group="Night Owls") for name in ["Ana Silva", "Ben Li"]]
    hidden = anonymous("Night Owls\nIt leaks.\nBy Ana and Ben", rows)
    assert hidden == "(name hidden)\nIt leaks.\nBy (name hidden) and (name hidden)"


@pytest.mark.parametrize("piece", ["a", "a.", "a@", "will ", "Will Mark ", "id ", "A ", " ", "-"])
def test_a_long_answer_stays_quick(piece):
    start = time.process_time()
    rows = [Row("Will Mark", "5")]
    assert anonymous(piece * 20_000, rows, class_names(rows))
    assert time.process_time() - start < 3


@pytest.mark.parametrize(
    "text", ["Max: 0.9", "This is Max pooling.", "Mark here the rows.", "Use kappa (Cohen) here."]
)
def test_an_opening_that_is_no_signature_stays(text):
    assert anonymous(text, [Row("Max Mark Cohen")]) == text


def test_only_the_full_names_of_classmates_are_hidden():
    names = ["Nair, Priya Devi", "José de la Cruz", "Will Mark", "Wilson", "Li Wei"]
    classmates = class_names(map(Row, names))
    ordinary = "We will mark it. Will, Mark and Wilson agree. De La Salle.\nPriya"
    text = f"With Priya Nair, Jose de la Cruz and Wei Li. {ordinary}"
    expected = f"With @, @ and @. {ordinary}".replace("@", "(name hidden)")
    assert anonymous(text, [Row("Ana Silva")], classmates) == expected
