"""Reading class lists, and looking students up in them."""

import pytest

from dataprimer.course.roster import RosterIndex, Student
from dataprimer.course.source import CourseError
from tests.course.exports import CANVAS_EXPORT, CLASSES, roster_in


@pytest.mark.parametrize(
    "text",
    [
        "name,id\nZoë Ng,007\n",
        "\ufeffClass list;\r\n\r\n Name ;ID\r\nZoë Ng;007\r\n;\r\n",
        "First name\tLast name\tID number\nZoë\tNg\t007\n",
        "Identifier,Full name,Status\nParticipant 007,Zoë Ng,Submitted\n",
        "Student,ID,SIS User ID\n    Points Possible,,\nZoë Ng,007,x\n",
        "LastName,FirstName,ID,SIS Login ID,Section\n    Points Possible,,,,\nNg,Zoë,007,z,A\n",
        "Name,Surname,ID\nZoë,Ng,007\n",
        "Name,Surname,ID\nZoë Ng,Ng,007\n",
        "Forename,Surname,Student number\nZoë,Ng,007\n",
        "Family name,Given names,Student no.,Tutor name\nNg,Zoë,007,Al\n",
        "Last,First,NetID\nNg,Zoë,007\n",
        "Name;Vorname;Matrikelnummer\nNg;Zoë;007\n",
        "Nom;Prénom;ID\nNg;Zoë;007\n",
        "Student,Name\n007.0,Zoë Ng\n",
        'name , id\n"Zoë Ng" , "007" \n',
        ",ID,Vollständiger Name,Status\n0,Teilnehmer/in007,Zoë Ng,-\n",
        "name,id\nZoë Ng,007\nTotal: 1 student,\n",
        "name,id,username\nZoë Ng,n/a,007\n",
        "Nombre,Apellido(s),Número de ID\nZoë,Ng,007\n",
        'Student,ID,Section\nZoë Ng,007,A\n"Student, Test",9,A\n',
        "Student,Name\n007,Zoë Ng\n",
        "name,id,group\nZoë Ng,007,A\nZoë Ng,007,B\n",
        "name\tid\nZoë Ng\t007\n".encode("utf-16"),
        "ID;Vollständiger Name;Status;Bewertung;Bestwertung;Zuletzt geändert (Bewertung)\n"
        "Teilnehmer/in007;Zoë Ng;Abgegeben;;10,00;-\n",
        "Tunniste,Koko nimi,Tila,Arviointi,Maksimi,Muutettu (arviointi)\n"
        'Osallistuja007,Zoë Ng,-,,"10,00",-\n',
        "Achternaam,Roepnaam,Gebruikersnaam,Taak [Totaal: 5 Score] |12\nNg,Zoë,007,\n",
    ],
)
def test_rosters_as_people_export_them(tmp_path, text):
    assert roster_in(tmp_path, text) == [Student("Zoë Ng", "007")]


@pytest.mark.parametrize("platform", CLASSES)
def test_each_platforms_export_lists_the_class_and_nobody_else(tmp_path, platform):
    roster = roster_in(tmp_path, CLASSES[platform][1])
    assert [each.platform for each in roster] == [platform] * 4
    assert RosterIndex(roster).find("Zoe Ng") == roster[3]
    assert not any(each.groups for each in roster)


@pytest.mark.parametrize(
    "content, message",
    [
        ("name\nZoë".encode("cp1252"), "CSV UTF-8"),
        ("Zoë\nBo\n", "header row"),
        ("\n", "header row"),
        ("name,id\nNg, Zoë,7\n", "Row 2"),
        ("name\n", "no students"),
        ("name\nWei Li\nWei Li\n", "Wei Li 2 times"),
        ("name,id\nAda,1.2E+11\nAlan,1.2E+11\n", "Row 3.*Ada has too"),
        ("Known as,Surname\nAda,Lovelace\n", "half of each name"),
        ("Name,Second name\nAda,Lovelace\n", "'Second name' may hold part"),
        ("name,id,notes\nAda,1,\n,,late\n", "Row 3.*no name or id"),
        ('name,id\n"Ada,1\nAlan,2\n', "Row 2.*quote"),
        ('name,id\nBo,3\n"Ada,1\nAlan",2\n', "Row 3.*quote"),
        ('id,name\n1,"Ada\n2,Alan"\n', "Row 2.*quote"),
        ('name,id,notes\nAda,s11,"late\nAlan,s12"\n', "Row 2.*quote"),
        ('name,id\nAda",1\n', "Row 2.*quote"),
        ('name,id,notes\nAda,1,"late\nAlan,2,ill"\n', "Row 2.*quote"),
    ],
)
def test_a_bad_roster_names_the_fix(tmp_path, content, message):
    with pytest.raises(CourseError, match=message):
        roster_in(tmp_path, content)


def test_a_letter_with_a_stroke_counts_as_accented():
    student = Student("Łukasz Sørensen")
    assert RosterIndex([student]).find("sorensenlukasz") == student


def test_middle_and_preferred_names_are_kept_and_optional(tmp_path):
    text = "First name,Middle name,Last name,Preferred first name\nAugusta,Ada,King,Gus\n"
    (student,) = roster_in(tmp_path, text)
    assert student.name == "Augusta Ada King"
    assert {RosterIndex([student]).find(name) for name in ["kingaugusta", "Gus King"]} == {student}


def test_groups_come_from_a_second_file(tmp_path):
    header = "name,canvas_user_id,user_id,login_id,sections,group_name,canvas_group_id,group_id\n"
    rows = '"Li, Wei",103,S3,wli2,B,Owls,7,\nAna Silva,101,S1,asilva,A,Owls,7,\n'
    roster = roster_in(tmp_path, CANVAS_EXPORT, header + rows)
    assert [each.groups for each in roster] == [("Owls",), (), ("Owls",), ()]
    with pytest.raises(CourseError, match=r"Row 2.*Wei Li is not one student"):
        roster_in(tmp_path, CANVAS_EXPORT, "name,team\nWei Li,Owls\n")
    with pytest.raises(CourseError, match="'group' column"):
        roster_in(tmp_path, CANVAS_EXPORT, "name,table\nAna Silva,Owls\n")


def test_roster_matching_never_guesses():
    jose, wei, li = Student("José O'Neil", "1"), Student("Wei Li", "2"), Student("Li Wei", "3")
    index = RosterIndex([jose, wei, li, Student("राम"), Student("रमा")])
    assert index.find("oneiljose", "99") == index.find("01_Jose ONeil", "") == jose
    assert index.find("José Luis O'Neil", "1") == jose
    assert index.find("liwei", "3") == li
    assert index.find("2", "") == wei
    assert index.find("राम", "") == Student("राम")
    for name, identifier in [
        ("liwei", ""),
        ("oneiljose", "2"),
        ("Owls", "1"),
        ("Team Wei Li", "2"),
    ]:
        assert index.find(name, identifier) is None
