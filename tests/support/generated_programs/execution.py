"""Run a generated program under plain Python, and write it to disk for the checker."""

import contextlib
import io
import json
import math
import re
import sys
import tempfile
import warnings
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

import matplotlib.pyplot as plt
import numpy as np
from support.generated_programs.generator import GeneratedProgram, InputFormat
from support.generated_programs.surroundings import MISSING_MODULE_FILES, RESULTS_NAME


@dataclass(frozen=True)
class Execution:
    """What a program did.

    Attributes:
        parameters: Its final (w, b). Either is nan if it is undefined or is not a single number.
        intermediate_parameters: The (w, b) after each run of a sweep, or each stage.
        x: Its training inputs, when it ended.
        y: Its training targets.
        output: What it printed.
        error: The exception that ended it, or None.
    """

    parameters: tuple[float, float]
    intermediate_parameters: list[tuple[float, float]]
    x: np.ndarray
    y: np.ndarray
    output: str
    error: Exception | None


def execute_text(program: GeneratedProgram, text: str) -> Execution:
    """Run `text`, a version of `program`, in this process and in a temporary directory."""
    namespace = {"__name__": "__main__"}
    output = io.StringIO()
    error = None
    with (
        tempfile.TemporaryDirectory() as directory,
        contextlib.chdir(directory),
        contextlib.redirect_stdout(output),
        warnings.catch_warnings(action="ignore"),
        mock.patch.object(sys, "path", [directory, *sys.path]),
    ):
        write_files(Path(directory), program.files | MISSING_MODULE_FILES)
        plt.switch_backend("agg")
        try:
            exec(compile(text, "<generated program>", "exec"), namespace)
        except Exception as raised:
            error = raised
        plt.close("all")
    # A checker that runs in this process must still find the module missing.
    for file_name in MISSING_MODULE_FILES:
        sys.modules.pop(Path(file_name).stem, None)

    values = {key: _evaluate(source, namespace) for key, source in program.expressions.items()}
    return Execution(
        parameters=(_to_scalar(values["w"]), _to_scalar(values["b"])),
        intermediate_parameters=[
            (_to_scalar(w), _to_scalar(b)) for w, b in namespace.get(RESULTS_NAME, [])
        ],
        x=np.ravel(values["x"]).astype(float),
        y=np.ravel(values["y"]).astype(float),
        output=output.getvalue(),
        error=error,
    )


def write_files(directory: Path, files: dict[str, str]) -> None:
    """Write each text of `files` into `directory`, under its key as the file name."""
    for name, text in files.items():
        (directory / name).write_text(text, encoding="utf-8")


def write_checker_input(program: GeneratedProgram, directory: Path) -> str | Path:
    """Write the program's files into `directory`, and return the argument for `diagnose`."""
    write_files(directory, program.files)
    if program.input_format is InputFormat.TEXT:
        return program.text
    if program.input_format is InputFormat.SCRIPT:
        write_files(directory, {"homework.py": program.text})
        return directory / "homework.py"
    write_files(directory, {"homework.ipynb": _format_notebook(program.text)})
    return directory / "homework.ipynb"


def _format_notebook(text: str) -> str:
    """Return a notebook with a title, a magic, and a cell for each top-level paragraph."""
    cells = [{"cell_type": "markdown", "metadata": {}, "source": ["# Linear regression"]}]
    for paragraph in ["%matplotlib inline", *re.split(r"\n\n(?=\S)", text.rstrip())]:
        cells.append(
            {
                "cell_type": "code",
                "metadata": {},
                "execution_count": None,
                "outputs": [],
                "source": paragraph.splitlines(keepends=True),
            }
        )
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4})


def _evaluate(expression: str, namespace: dict) -> object:
    """Return the value of `expression`, or nan if the program ended before it was defined."""
    try:
        return eval(expression, namespace)
    except (NameError, AttributeError, IndexError):
        return math.nan


def _to_scalar(value: object) -> float:
    """Return `value` as a float, or nan if it is not a single number."""
    try:
        return float(np.asarray(value, dtype=float).item())
    except (ValueError, OverflowError):
        return math.nan
