"""Files stored in format 1 must grade the same for ever."""

from poolquiz import grade, load_quiz, read_manifest
from tests.grading.classes import FORMAT_1, read_csv


def test_a_stored_response_gets_the_marks_worked_by_hand(run):
    graded = grade(run, FORMAT_1 / "response.json")
    assert [(p.id, p.result, p.marks, p.mistakes) for p in graded.grades[2].parts] == [
        ("1a", "wrong", 0, ("rounds_up",)),  # 5×5 in steps of 2 gives 2×2, not 3×3
        ("1b", "followed", 1, ()),  # 3×3 windows would leave no cell unread
        ("1c", "followed", 2, ()),  # and these are their maxima
        ("2a", "partly", 1, ("magnitude",)),  # −8 for max(−5, −8, −1, −8)
        ("2b", "right", 2, ()),  # 18/4 and −22/4
        ("3a", "partly", 1, ()),  # 10×14, with the width left out
        ("3b", "blank", 0, ()),
    ]
    assert (run / "instructor/grades.csv").read_text("utf-8-sig").splitlines() == [
        "code,id,name,score,out_of,1a,1b,1c,2a,2b,3a,3b",
        'S4P55A,00123,"Quill, Ada",,11,,,,,,,',
        'G3PQ99,00124,"Fenwick, Bram",,11,,,,,,,',
        'B8PYCQ,00125,"Lindqvåg, Åsa",7,11,0,1,2,1,2,1,0',
    ]
    gradebook = read_csv(run / "instructor/canvas-grades.csv")
    assert [row["Pooling check J8AXCA"] for row in gradebook] == ["11", "", "", "7"]


def test_stored_submissions_are_graded_again_without_their_files(run):
    (run / "instructor/submissions.json").write_bytes((FORMAT_1 / "submissions.json").read_bytes())
    assert [grade.score for grade in grade(run).grades] == [None, None, 7]


def test_the_stored_quiz_file_still_says_what_the_manifest_holds(run):
    assert load_quiz(FORMAT_1 / "quiz.toml") == read_manifest(run).quiz
