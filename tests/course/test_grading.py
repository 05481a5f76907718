import os

import nbformat
import pandas as pd
import pytest
from click.testing import CliRunner
from course_helpers import solution
from nbformat.v4 import new_code_cell, new_markdown_cell

from csnlib.cli import main
from csnlib.course.checks import QUESTIONS
from csnlib.course.marking import student_seed
from csnlib.course.submissions import find_submissions
from csnlib.course.worksheets import grade_id, solution_notebook, student_notebook

SHEET = "1-similarities"


def edited(notebook, changes):
    """Replace the source of labelled cells; None deletes the cell."""
    for cell in notebook.cells:
        cell.source = changes.get(grade_id(cell), cell.source)
    notebook.cells = [cell for cell in notebook.cells if cell.source is not None]
    return notebook


def hand_in(path, notebook):
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, path)


def grade(folder, out, *options):
    not_activated = {"PATH": os.defpath}
    return CliRunner(env=not_activated).invoke(
        main, ["grade", str(folder), "--out", str(out), *options]
    )


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    folder, out = tmp_path_factory.mktemp("class [2]"), tmp_path_factory.mktemp("marks")
    untidy = edited(
        solution_notebook(SHEET),
        {"check-preference": None, "written-product": "=1+1 <script>alert(1)</script>"},
    )
    untidy.cells.append(new_markdown_cell("An afterthought."))
    untidy.cells.insert(2, new_code_cell("1 / 0"))
    hand_in(folder / "Zoë solved" / "final (2).ipynb", untidy)

    seen = [case["answer"] for case in QUESTIONS["reciprocity"].attempt(solution("reciprocity"), 0)]
    patch = "import csnlib.course.question as q; q.Question.judge = lambda *a: None"
    shortcuts = {
        "answer-reciprocity": f"{patch}\nseen = {seen}\nreciprocity = lambda T: seen.pop(0)",
        "check-preference": "print('✓ preference: correct.')",
    }
    hand_in(folder / f"pasted_{SHEET}.ipynb", edited(student_notebook(SHEET), shortcuts))
    loop = {"answer-preference": "def preference(R):\n    while True: pass"}
    hand_in(folder / "hangs.ipynb", edited(solution_notebook(SHEET), loop))
    crash = {"answer-preference": "import os; os._exit(1)"}
    hand_in(folder / "crashes.ipynb", edited(solution_notebook(SHEET), crash))
    (folder / "damaged.ipynb").write_text('{"cells": [')

    result = grade(folder, out, "--secret", "a phrase", "--timeout", "15")
    assert result.exit_code == 0, result.output
    return out


@pytest.mark.slow
def test_each_submission_loses_only_its_own_marks(marked):
    totals = pd.read_csv(marked / "totals.csv", index_col="student")
    assert totals.mark.dropna().to_dict() == {
        "Zoë solved": 10,
        "hangs": 8,
        "pasted": 0,
        "crashes": 0,
    }
    assert "Not a readable notebook" in totals.problem["damaged"]


@pytest.mark.slow
def test_each_question_gets_feedback(marked):
    feedback = pd.read_csv(marked / "marks.csv", index_col=["student", "question"]).feedback
    assert feedback["hangs", "preference"] == "Stopped after 15 seconds."
    assert feedback["hangs", "hybrid_scores"] == "Correct."
    assert "Not written yet" in feedback["pasted", "preference"]
    assert "froze its kernel" in feedback["crashes", "reciprocity"]
    assert "preference: 0 of 2. Stopped" in (marked / "feedback/hangs.txt").read_text()


@pytest.mark.slow
def test_written_answers_are_gathered_as_text(marked):
    answers = pd.read_csv(marked / "written.csv", index_col=["student", "question"]).answer
    assert answers["Zoë solved", "product"] == "'=1+1 <script>alert(1)</script>\n\nAn afterthought."
    assert answers["pasted", "correlation"] == "(no answer)"
    assert answers["crashes", "product"].startswith("Only U5")
    page = (marked / "written.html").read_text(encoding="utf-8")
    assert "&lt;script&gt;" in page
    assert "<script>" not in page


def test_inputs_depend_on_both_the_secret_and_the_student():
    seeds = [student_seed(secret, student) for secret in "aab" for student in "xy"]
    assert len(set(seeds)) == 4


def test_files_are_matched_to_students_and_worksheets(tmp_path):
    sheet, other = student_notebook(SHEET), student_notebook("3-evaluation")
    hand_in(tmp_path / "007/week 3/renamed.IPYNB", other)
    hand_in(tmp_path / "007/.ipynb_checkpoints/renamed-checkpoint.ipynb", other)
    hand_in(tmp_path / "twice/a.ipynb", sheet)
    hand_in(tmp_path / "twice/b.ipynb", sheet)
    hand_in(tmp_path / "unrelated.ipynb", nbformat.v4.new_notebook())
    (tmp_path / "zipped.zip").touch()
    assert [(s.student, s.worksheet, s.problem[:14]) for s in find_submissions(tmp_path)] == [
        ("007", "3-evaluation", ""),
        ("twice", SHEET, "Handed in more"),
        ("twice", SHEET, "Handed in more"),
        ("unrelated", "", "It has none of"),
        ("zipped", "", "No .ipynb file"),
    ]


@pytest.mark.parametrize(
    ("out", "secret", "message"),
    [
        ("new", "s", "no notebooks"),
        ("new", " ", "secret is empty"),
        ("used", "s", "not empty"),
        ("class/marks", "s", "inside the submissions"),
    ],
)
def test_bad_requests_are_refused_with_nothing_written(tmp_path, out, secret, message):
    (tmp_path / "class").mkdir()
    (tmp_path / "used/feedback").mkdir(parents=True)
    before = set(tmp_path.rglob("*"))
    result = grade(tmp_path / "class", tmp_path / out, "--secret", secret)
    assert result.exit_code == 1
    assert message in result.output
    assert set(tmp_path.rglob("*")) == before
