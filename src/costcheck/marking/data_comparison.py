"""Find out whether a student's gradient descent used the assignment's data, or other data."""

from pathlib import Path

import numpy as np

from costcheck.analysis import LoopAnalysis
from costcheck.columns import find_columns
from costcheck.marking.assignment import Check
from costcheck.results import Diagnosis
from costcheck.sandbox import Sandbox, ScriptProgram, execute_program
from costcheck.source import PASTED_PROGRAM_PATH, load_source
from costscape.validation import FloatArray

_TOLERANCE = 1e-4  # It allows for data that was converted to float32.
_DATA_NAME = "_assignment_data"


def load_assignment_columns(
    check: Check, directory: Path, temporary_directory: Path, seconds: float
) -> list[FloatArray]:
    """Run the lecturer's code alone, and return the columns that `check` passes to the answer."""
    values = "".join(f"{expression}, " for expression in check.data_expressions)
    source = load_source(PASTED_PROGRAM_PATH, f"{check.setup_code}\n{_DATA_NAME} = ({values})")
    program = ScriptProgram(source, directory, temporary_directory)
    sandbox = Sandbox[LoopAnalysis](program, temporary_directory)
    with execute_program(sandbox, lambda _sample: None, seconds) as execution:
        data = execution.namespace.get(_DATA_NAME)
        if not isinstance(data, tuple):  # The lecturer's code needs one of the student's answers.
            return []
        named_values = list(zip(check.data_expressions, data, strict=True))
        return [column.values for column in find_columns(named_values)]


def has_used_other_data(diagnosis: Diagnosis, columns: list[FloatArray]) -> bool:
    """Return whether the run's x or y is none of `columns`, in any order and at any scale."""
    used_columns = [values for values in (diagnosis.x, diagnosis.y) if values is not None]
    if len(columns) < len(used_columns):  # The check does not pass all the data.
        return False
    return not all(any(_is_rescaled(used, column) for column in columns) for used in used_columns)


def _is_rescaled(values: FloatArray, original: FloatArray) -> bool:
    """Return whether `values` are those of `original` after any reordering, shift and scaling."""
    if len(values) != len(original):
        return False
    return np.allclose(
        _normalize_column(values), _normalize_column(original), atol=_TOLERANCE, equal_nan=True
    )


def _normalize_column(values: FloatArray) -> FloatArray:
    """Return `values` in ascending order, mapped to the range from 0 to 1."""
    normalized: FloatArray = (np.sort(values) - values.min()) / (np.ptp(values) or 1)
    return normalized
