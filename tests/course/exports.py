"""Made-up exports of one class from each platform, and a way to grade them without a kernel."""

import io
import zipfile

from dataprimer.course.execution.restore import Template
from dataprimer.course.intake.attempts import list_attempts
from dataprimer.course.intake.submissions import find_submissions
from dataprimer.course.results import FIRST_ENTRY, Question, Results, Score
from dataprimer.course.roster import read_roster
from tests.course.sample import ASSIGNMENT, HANDOUT, submission, write_files

#: Worth 3, 2, 1 and 0 points out of 7.
THREE, TWO = submission(), submission({"1-answer": "double = abs"})
ONE = submission({"2-answer": "square = abs"})
BLANK = submission({cell["id"]: cell["source"] for cell in HANDOUT["cells"]})
TEMPLATE = Template(ASSIGNMENT)

# In each, Ana earns 3 points, one Wei Li 2 and the other 1, and Zoë hands in nothing.
CANVAS = {
    "silvaana_101_9001_sums.ipynb": THREE,
    "silvaana_101_9002_sums-1.ipynb": BLANK,
    "liwei_LATE_102_9003_sums.ipynb": TWO,
    "liwei_103_9004_sums.ipynb": ONE,
    "studenttest_999_9005_sums.ipynb": THREE,
}
CANVAS_EXPORT = """\
Student,ID,SIS User ID,SIS Login ID,Section,Sums quiz (70),Week 2: Sums (71),Current Score
,,,,,Manual Posting,,
    Points Possible,,,,,5.00,14.00,(read only)
"Silva, Ana",101,S1,asilva,A,4.00,,80.00
"Li, Wei",102,S2,wli,A,3.00,,60.00
"Li, Wei",103,S3,wli2,B,,,
"Ng, Zoë",104,S4,zng,B,5.00,,100.00
"Student, Test",999,,f00d,A and B,,,
"""
MOODLE = {
    "Ana Silva_77_assignsubmission_file/sums.ipynb": THREE,
    "Ana Silva_77_assignsubmission_onlinetext/onlinetext.html": "<p>Here it is</p>",
    "Wei Li_78_assignsubmission_file/sums.ipynb": TWO,
    "Wei Li_79_assignsubmission_file/sums.ipynb": ONE,
}
MOODLE_EXPORT = """\ufeff\
Identifier,"Full name","Email address",Status,Grade,"Maximum grade","Grade can be changed",\
"Last modified (submission)","Online text","Last modified (grade)","Feedback comments"
"Participant 77","Ana Silva",ana@x.edu,Submitted,,14.00,Yes,"Monday, 4 May 2026","=1+1, so
this, that",-,"- good"
"Participant 78","Wei Li",wei@x.edu,Submitted,,14.00,Yes,"Monday, 4 May 2026",,-,
"Participant 79","Wei Li",wei2@x.edu,Submitted,,14.00,Yes,"Monday, 4 May 2026",,-,
"Participant 80","Zoë Ng",zoe@x.edu,"No submission",,14.00,Yes,-,,-,
"""
BLACKBOARD = {
    "HW_2_asilva_attempt_2026-05-03-09-00-00_sums.ipynb": ONE,
    "HW_2_asilva_attempt_2026-05-04-10-00-00_sums.ipynb": THREE,
    "HW_2_asilva_attempt_2026-05-04-10-00-00.txt": "Name: Ana Silva (asilva)\nAssignment: HW_2\n",
    "HW_2_w_li_attempt_2026-05-04-10-00-00_sums.ipynb": TWO,
    "HW_2_w_li_attempt_2026-05-04-10-00-00.txt": "Name: Wei Li (w_li)\r\nAssignment: HW_2\r\n",
    "HW_2_wei_li_attempt_2026-05-04-11-00-00_sums.ipynb": ONE,
    "HW_2_wei_li_attempt_2026-05-04-11-00-00.txt": "Name: Wei Li (wei_li)\nAssignment: HW_2\n",
}
BLACKBOARD_EXPORT = """\
"Last Name"\t"First Name"\t"Username"\t"Student ID"\t"Last Access"\t"Availability"\t\
"Total [Total Pts: up to 1,014 Score] |1"\t"HW_2 [Total Pts: 14 Score] |2"
"Silva"\t"Ana"\t"asilva"\t"S1"\t""\t"Yes"\t"4.00"\t"Needs Grading"
"Li"\t"Wei"\t"w_li"\t"S2"\t""\t"Yes"\t"3.00"\t"Needs Grading"
"Li"\t"Wei"\t"wei_li"\t"S3"\t""\t"Yes"\t""\t"Needs Grading"
"Ng"\t"Zoë"\t"zng"\t""\t""\t"Yes"\t"5.00"\t""
"Bo_PreviewUser"\t"Al"\t"abo_previewuser"\t""\t""\t"Yes"\t""\t""
""".encode("utf-16")
BRIGHTSPACE = {
    "index.html": "<html></html>",
    "501-88 - Ana Silva - Sep 30, 2026 1205 PM/sums.ipynb": ONE,
    "501-88 - Ana Silva - Sep 30, 2026 120 PM/sums.ipynb": THREE,
    "502-88 - wli Wei Li - Sep 24, 2026 926 PM/sums.ipynb": TWO,
    "503-88 - wli2 Wei Li - 24 September 2026 926 PM - my - sums.ipynb": ONE,
}
BRIGHTSPACE_EXPORT = """\
OrgDefinedId,Username,Last Name,First Name,Email,Sums Points Grade <Numeric MaxPoints:14 Weight:5>,\
Quiz Points Grade <Numeric MaxPoints:5>,End-of-Line Indicator
#001,#asilva,Silva,Ana,ana@x.edu,,4,#
#002,#wli,Li,Wei,wei@x.edu,,3,#
#003,#wli2,Li,Wei,wei2@x.edu,,,#
#004,#zng,Ng,Zoë,zoe@x.edu,,5,#
"""


def gradescope(submissions):
    """From each submission's number to its notebook and its submitters' names and ids."""
    files, metadata = {}, "---\n"
    for number, (notebook, people) in submissions.items():
        files[f"assignment_5_export/submission_{number}/sums.ipynb"] = notebook
        metadata += f"submission_{number}:\n  :submitters:\n"
        metadata += "".join(f"  - :name: {name}\n    :sid: {sid}\n" for name, sid in people)
        metadata += "  :created_at: 2026-05-04 10:00:00.000000000 Z\n  :history: []\n"
    return files | {"assignment_5_export/submission_metadata.yml": metadata}


GRADESCOPE = gradescope(
    {
        11: (THREE, [("Ana Silva", "001")]),
        12: (TWO, [("Wei Li", "002")]),
        13: (ONE, [("Wei Li", "'003'")]),
    }
)
GRADESCOPE_EXPORT = """\
First Name,Last Name,SID,Email,Sections,Total Score,Max Points,Status,Submission ID
Ana,Silva,001,ana@x.edu,,,14.0,Ungraded,11
Wei,Li,002,wei@x.edu,,,14.0,Ungraded,12
Wei,Li,003,wei2@x.edu,,,14.0,Ungraded,13
Zoë,Ng,004,zoe@x.edu,,,14.0,Missing,
"""
CLASSES = {
    "Canvas": (CANVAS, CANVAS_EXPORT),
    "Moodle": (MOODLE, MOODLE_EXPORT),
    "Blackboard": (BLACKBOARD, BLACKBOARD_EXPORT),
    "Brightspace": (BRIGHTSPACE, BRIGHTSPACE_EXPORT),
    "Gradescope": (GRADESCOPE, GRADESCOPE_EXPORT),
}


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def roster_in(folder, text, groups=None):
    write_files(folder, {"roster.csv": text} | ({"groups.csv": groups} if groups else {}))
    return read_roster(folder / "roster.csv", folder / "groups.csv" if groups else None)


def graded(folder, files, roster=None, groups=None):
    """Results in which an answer is right if it was given and does not mention `abs`."""
    students = roster_in(folder, roster, groups) if roster else None
    found = find_submissions(write_files(folder, {"in.zip": zipped(files)}) / "in.zip", "sums")
    rows = []
    for entry, attempt in enumerate(list_attempts(found, students, TEMPLATE), start=FIRST_ENTRY):
        for row in attempt.rows:
            row.entry, row.digest = entry, "digest"
            if attempt.is_runnable:
                answers = TEMPLATE.restore(attempt.submission.cells).answers
                row.scores = [
                    Score(float(n * ("abs" not in answers.get(n, "abs")))) for n in (1, 2)
                ]
            rows.append(row)
    questions = [Question(n, "", points, False, "") for n, points in [(1, 1), (2, 2), (3, 4)]]
    return Results("Sums", questions, rows, "sums", found[0].platform)


def summary(results):
    return sorted(
        ((row.student, row.status, row.total) for row in results.rows if row.counts), key=str
    )
