"""Marking one submission with nbgrader."""

import hmac
import json
import logging
import warnings
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook, new_output
from nbgrader.api import Gradebook
from nbgrader.converters import Autograde, GenerateAssignment, NbGraderException
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import Execute, SaveAutoGrades
from traitlets.config import Config

from csnlib.course.checks import ANSWERS_TYPE, QUESTIONS
from csnlib.course.submissions import Submission
from csnlib.course.worksheets import CHECK_POINTS, grade_id, solution_notebook

CRASHED = "The notebook killed or froze its kernel, so nothing could be marked."


@dataclass(frozen=True)
class Mark:
    question: str
    mark: float
    out_of: float
    feedback: str


def student_seed(secret: str, student: str) -> int:
    return int.from_bytes(hmac.digest(secret.encode(), student.encode(), "sha256")[:8])


def question_of(cell: NotebookNode) -> str | None:
    role, _, name = (grade_id(cell) or "").partition("-")
    return name if role == "check" and name in QUESTIONS else None


def mark(submission: Submission, secret: str, timeout: int) -> list[Mark]:
    """Run a submission in a course folder of its own, and mark each of its code questions."""
    assert submission.notebook is not None
    seed = student_seed(secret, submission.student)
    source = solution_notebook(submission.worksheet)
    hints: dict[str, str | None] = {}

    class ExecuteAndJudge(Execute):
        """The kernel only supplies answers, so patching the checks in it gains nothing."""

        def preprocess_cell(self, cell: NotebookNode, resources: dict, index: int) -> tuple:
            name = question_of(cell)
            if name:
                call = f"hand_in({name!r}, {name}, {seed})"
                cell.source = f"from csnlib.course.checks import hand_in\n{call}"
            cell, resources = super().preprocess_cell(cell, resources, index)
            if name:
                hints[name] = hint = _judge(cell.outputs, name, seed, timeout)
                failure = new_output("error", ename="Wrong", evalue=hint or "", traceback=[])
                cell.outputs = [failure] if hint else []
            return cell, resources

    config = Config()
    config.Execute.timeout = timeout
    config.Execute.extra_arguments = ["--log-level=ERROR"]
    config.Autograde.autograde_preprocessors = [ExecuteAndJudge, SaveAutoGrades]
    # nbgrader logs a traceback for a crash, which the feedback reports in a sentence.
    quiet = logging.Logger("nbgrader", logging.CRITICAL)
    names = [name for cell in source.cells if (name := question_of(cell))]
    with TemporaryDirectory() as root, warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="nbgrader")  # About its own use of SQLAlchemy.
        course = CourseDirectory(root=root, assignment_id="sheet")
        staged = _with_our_checks(submission.notebook, source)
        for folder, notebook in {"source/sheet": source, "submitted/one/sheet": staged}.items():
            Path(root, folder).mkdir(parents=True)
            nbformat.write(notebook, Path(root, folder, "sheet.ipynb"))
        GenerateAssignment(course, log=quiet).start()
        try:
            Autograde(course, config=config, log=quiet).start()
        except NbGraderException:
            return [Mark(name, 0, CHECK_POINTS, CRASHED) for name in names]
        with Gradebook(course.db_url) as book:
            grades = {
                name: book.find_grade(f"check-{name}", "sheet", "sheet", "one") for name in names
            }
            return [
                Mark(name, grade.score, grade.max_score, hints[name] or "Correct.")
                for name, grade in grades.items()
            ]


def _with_our_checks(submitted: NotebookNode, source: NotebookNode) -> NotebookNode:
    """The student's code, less the long experiments, with each check once; lost ones go last."""
    checks = {question_of(cell): cell for cell in source.cells if question_of(cell)}
    last = {question_of(cell): cell for cell in submitted.cells}
    cells = []
    for cell in submitted.cells:
        name = question_of(cell)
        if name in checks and cell is last[name]:
            cells.append(checks.pop(name))
        elif cell.cell_type == "code" and "explore" not in cell.metadata.get("tags", []):
            cells.append(new_code_cell(cell.source))
    return new_notebook(cells=[*cells, *checks.values()], metadata=source.metadata)


def _judge(outputs: list[NotebookNode], name: str, seed: int, timeout: int) -> str | None:
    for output in outputs:
        if output.output_type == "error" and output.ename in {
            "CellTimeoutError",
            "KeyboardInterrupt",
        }:
            return f"Stopped after {timeout} seconds."
        if output.output_type == "error" and output.ename == "NameError":
            return f"`{name}` is not defined. Does its cell run in a fresh kernel?"
        if output.output_type == "error":
            return f"The check could not run. {output.ename}: {output.evalue}"
    try:
        (answers,) = (
            out.data[ANSWERS_TYPE] for out in outputs if ANSWERS_TYPE in out.get("data", {})
        )
        return QUESTIONS[name].judge(json.loads(answers), seed)
    except (TypeError, ValueError, KeyError):
        return "The check received no answers that it could read."
