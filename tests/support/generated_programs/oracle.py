"""Judge what a checker says about a generated program, by plain Python and `np.polyfit`.

Only the public fields of the checker's `diagnosis` are read. Each `_check_` function yields a text
for each failure that it finds. `original` and `patched` are plain executions of the program,
without and with the checker's fix.
"""

import contextlib
import difflib
import math
import re
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from support.generated_programs.execution import Execution, execute_text, write_checker_input
from support.generated_programs.faults import Fault
from support.generated_programs.generator import GeneratedProgram, InputFormat
from support.generated_programs.settings import measure_distance
from support.generated_programs.source import Role
from support.generated_programs.styles import STYLES
from support.generated_programs.surroundings import Surrounding

# The largest `measure_distance` of a converged run. Stochastic steps never come to rest.
MAX_BATCH_DISTANCE = 0.02
MAX_STOCHASTIC_DISTANCE = 0.05
# A number in a message has at least three significant digits.
MESSAGE_TOLERANCE = 0.005
FIELD_TOLERANCE = 1e-6
# Beyond this size a run has diverged, and the step at which it was last measured is arbitrary.
MAX_COMPARABLE_PARAMETER = 1e100

NUMBER_PATTERN = r"[-−]?\d+(?:,\d{3})*(?:\.\d+)?(?:e[-−+]?\d+)?"
PARAMETERS_PATTERN = re.compile(rf"\bw = ({NUMBER_PATTERN})(?:,| and) b = ({NUMBER_PATTERN})")
# Blank lines, comments and notebook magics, in whatever form the checker gives them back.
NON_CODE_PATTERN = re.compile(r"\s*($|#|%|get_ipython\()")


@dataclass(frozen=True)
class Evaluation:
    """How well a checker did on one program.

    Attributes:
        failures: Each untrue statement, harmful patch or changed file, as "kind: details".
        is_inconclusive: The checker said that it could not tell.
        is_fixable: The program has a fault, and nothing keeps the checker from running it.
        is_fixed_at_broken_line: The patch is sound, and edits the broken line.
        verdict: The fields that must not depend on the machine's load.
    """

    failures: list[str]
    is_inconclusive: bool
    is_fixable: bool
    is_fixed_at_broken_line: bool
    verdict: tuple
    message: str


def evaluate_program(program: GeneratedProgram, diagnose: Callable) -> Evaluation:
    """Call `diagnose` on `program`, in a directory of its own, and judge the result."""
    with tempfile.TemporaryDirectory() as name, contextlib.chdir(name):
        directory = Path(name)
        checker_input = write_checker_input(program, directory)
        files_before = _read_directory(directory)
        diagnosis = diagnose(checker_input)
        files_after = _read_directory(directory)

    original = execute_text(program, program.text)
    patched = None
    edited_lines: set[int] = set()
    patch_failures = []
    if diagnosis.fixed is not None:
        patched_lines = _list_code_lines(diagnosis.fixed)
        patched = execute_text(program, "\n".join(patched_lines.values()))
        edited_lines = _find_edited_lines(program, list(patched_lines.values()))
        patch_failures += _check_edited_lines(program, diagnosis, edited_lines)
        patch_failures += _check_patched_run(program, original, patched)

    changed_files = sorted({name for name, _ in files_before.items() ^ files_after.items()})
    failures = [
        *_check_verdict(program, diagnosis, original),
        *_check_line(program, diagnosis),
        *_check_data_fields(diagnosis, original),
        *_check_parameter_fields(program, diagnosis, original),
        *_check_message_numbers(diagnosis, original, patched),
        *patch_failures,
        *(f"file: {name} was changed" for name in changed_files),
    ]
    has_missing_data_import = Surrounding.MISSING_DATA_IMPORT in program.surroundings
    return Evaluation(
        failures=failures,
        is_inconclusive=_is_inconclusive(diagnosis),
        is_fixable=program.fault is not None and not has_missing_data_import,
        is_fixed_at_broken_line=program.broken_line in edited_lines and not patch_failures,
        verdict=(diagnosis.ok, tuple(diagnosis.mistakes), diagnosis.line, diagnosis.fixed),
        message=diagnosis.message,
    )


def verify_program(program: GeneratedProgram) -> list[str]:
    """Return what is untrue in the generator's own claims about `program`. No checker is run."""
    correct = execute_text(program, program.correct_text)
    if correct.error:
        return [f"the correct program raised {correct.error!r}"]
    # Half of what a patch is allowed, so that no correct program is a borderline case.
    if (distance := _measure_run(correct)) > _get_max_distance(program) / 2:
        return [f"the correct program ends {distance:.3g} from the best fit"]
    if program.fault is None:
        return []

    broken = execute_text(program, program.text)
    if broken.output == correct.output:
        return ["the broken program prints what the correct one does"]
    must_miss_best_fit = program.fault in (Fault.RATE_TOO_HIGH, Fault.TOO_FEW_STEPS)
    if must_miss_best_fit and _measure_run(broken) <= _get_max_distance(program):
        return ["the broken program converges"]
    return []


def _check_verdict(program: GeneratedProgram, diagnosis, original: Execution) -> Iterator[str]:
    """Yield a failure if the verdict or the named mistakes disagree with the program's fault."""
    if diagnosis.ok:
        if program.fault:
            yield "verdict: a wrong program was called Correct"
        elif Surrounding.MISSING_DATA_IMPORT in program.surroundings:
            yield "verdict: a program that could not be run was called Correct"
    elif _is_inconclusive(diagnosis):
        return
    elif program.fault is None:
        yield f"verdict: a correct program was accused of {diagnosis.mistake}"
    elif diagnosis.mistake not in program.acceptable_ids and not _is_only_error(
        diagnosis, original
    ):
        yield f"verdict: {diagnosis.mistake} was named, not {sorted(program.acceptable_ids)}"
    elif extra_ids := set(diagnosis.mistakes) - program.acceptable_ids - _get_error_ids(original):
        yield f"verdict: {sorted(extra_ids)} was named as well"


def _is_only_error(diagnosis, original: Execution) -> bool:
    """Return whether the checker reported the exception that the program really raises."""
    return diagnosis.mistake in _get_error_ids(original)


def _get_error_ids(execution: Execution) -> set[str]:
    """Return {"raised"} if `execution` ended with an exception, or else an empty set."""
    return {"raised"} if execution.error else set()


def _check_line(program: GeneratedProgram, diagnosis) -> Iterator[str]:
    """Yield a failure if `diagnosis.line` is given, and is not the broken line."""
    if diagnosis.line is None or diagnosis.mistake == "raised":
        return
    if program.broken_line is None:
        if diagnosis.ok or _is_inconclusive(diagnosis):
            yield f"line: .line is {diagnosis.line} in a correct program"
        return

    broken_text = program.lines[program.broken_line - 1].text.strip()
    if program.input_format is not InputFormat.NOTEBOOK:
        is_true = diagnosis.line == program.broken_line
    elif diagnosis.changes:
        # A notebook's lines are numbered in the checker's own conversion, so compare their text.
        changes = {change.line: change.before.strip() for change in diagnosis.changes}
        is_true = changes.get(diagnosis.line) == broken_text
    else:
        is_true = broken_text in diagnosis.message
    if not is_true:
        yield f"line: .line is {diagnosis.line}, not that of `{broken_text}`"


def _check_data_fields(diagnosis, original: Execution) -> Iterator[str]:
    """Yield a failure for each of `rows`, `x` and `y` that is not the program's own."""
    if diagnosis.rows not in (None, len(original.x)):
        yield f"number: .rows is {diagnosis.rows}, not {len(original.x)}"
    for name, expected in (("x", original.x), ("y", original.y)):
        actual = getattr(diagnosis, name)
        if actual is not None and not _is_same_column(actual, expected):
            yield f"number: .{name} is not the program's {name}"


def _check_parameter_fields(
    program: GeneratedProgram, diagnosis, original: Execution
) -> Iterator[str]:
    """Yield a failure if the diagnosis's `w` and `b` are not those of one of the program's runs."""
    if diagnosis.w is None or diagnosis.b is None or not _is_comparable(original):
        return
    candidates = [original.parameters]
    if Surrounding.RATE_SWEEP in program.surroundings:
        candidates += original.intermediate_parameters
    if program.fault in (Fault.SWAPPED_PARAMETERS, Fault.SWAPPED_GRADIENTS):
        candidates += [(b, w) for w, b in candidates]
    stated = (diagnosis.w, diagnosis.b)
    if not any(_is_same_pair(stated, candidate, FIELD_TOLERANCE) for candidate in candidates):
        yield f"number: (.w, .b) is {stated}, but the program ends at {original.parameters}"


def _check_message_numbers(
    diagnosis, original: Execution, patched: Execution | None
) -> Iterator[str]:
    """Yield a failure for each "w = …, b = …" that is neither a run's nor a best fit's."""
    x, y = original.x, original.y
    candidates = [np.polyfit(x, y, 1), np.polyfit((x - x.mean()) / x.std(), y, 1)]
    for execution in filter(None, (original, patched)):
        candidates += [execution.parameters, *execution.intermediate_parameters]
    if diagnosis.mistake in ("swapped-parameters", "swapped-order"):
        candidates += [(b, w) for w, b in candidates]

    for match in PARAMETERS_PATTERN.finditer(diagnosis.message):
        stated = tuple(_parse_number(text) for text in match.groups())
        if any(_is_same_pair(stated, candidate, MESSAGE_TOLERANCE) for candidate in candidates):
            continue
        # A program that overflowed, or whose w is an array, left no values to compare with.
        if _is_comparable(original):
            yield f'number: the message says "{match[0]}", which no run has'


def _check_edited_lines(
    program: GeneratedProgram, diagnosis, edited_lines: set[int]
) -> Iterator[str]:
    """Yield a failure for each edited line that is unrelated to the fault, or not in `changes`."""
    if program.broken_line is None:
        yield "patch: a correct program was patched"
        return
    broken_role = program.lines[program.broken_line - 1].role
    for line_number in sorted(edited_lines):
        line = program.lines[line_number - 1]
        if line.role & broken_role is Role.NONE:
            yield f"patch: it edits `{line.text.strip()}`, which does not lead to the fault"

    reported_texts = {change.before.strip() for change in diagnosis.changes}
    for line_number in sorted(edited_lines):
        if (text := program.lines[line_number - 1].text.strip()) not in reported_texts:
            yield f"patch: .fixed edits `{text}`, but .changes does not show that"


def _check_patched_run(
    program: GeneratedProgram, original: Execution, patched: Execution
) -> Iterator[str]:
    """Yield a failure if the patched program raises, changes the data or misses the best fit."""
    if patched.error:
        yield f"patch: the patched program raises {patched.error!r}"
    elif not (_is_same_column(patched.x, original.x) and _is_same_column(patched.y, original.y)):
        yield "patch: it changes the training data"
    elif (distance := _measure_run(patched)) > _get_max_distance(program):
        yield f"patch: the patched program ends {distance:.3g} from the best fit"


def _find_edited_lines(program: GeneratedProgram, patched_lines: list[str]) -> set[int]:
    """Return the numbers of the lines that the patch replaces or deletes.

    A line that is only inserted is judged by what the patched program does.
    """
    original_lines = _list_code_lines(program.text)
    line_numbers = list(original_lines)
    matcher = difflib.SequenceMatcher(a=list(original_lines.values()), b=patched_lines)
    edited_lines = set()
    for operation, start, stop, _, _ in matcher.get_opcodes():
        if operation in ("replace", "delete"):
            edited_lines.update(line_numbers[start:stop])
    return edited_lines


def _list_code_lines(text: str) -> dict[int, str]:
    """Return the lines of `text` that hold Python code, by line number."""
    numbered_lines = enumerate(text.splitlines(), start=1)
    return {number: line for number, line in numbered_lines if not NON_CODE_PATTERN.match(line)}


def _read_directory(directory: Path) -> dict[str, bytes | None]:
    """Return the content of each file under `directory`, and None for each subdirectory."""
    return {
        str(path.relative_to(directory)): path.read_bytes() if path.is_file() else None
        for path in directory.rglob("*")
    }


def _is_inconclusive(diagnosis) -> bool:
    """Return whether the checker said that it could not tell."""
    return diagnosis.mistake == "unknown" and diagnosis.message.startswith("I could not tell")


def _is_comparable(execution: Execution) -> bool:
    """Return whether the run ended normally, with a w and a b of ordinary size."""
    is_bounded = all(abs(value) < MAX_COMPARABLE_PARAMETER for value in execution.parameters)
    return is_bounded and execution.error is None


def _is_same_column(actual, expected: np.ndarray) -> bool:
    """Return whether `actual`, in any shape, has the values of `expected`."""
    actual = np.ravel(actual)
    return actual.shape == expected.shape and np.allclose(actual, expected, rtol=1e-9)


def _is_same_pair(actual, expected, tolerance: float) -> bool:
    """Return whether two (w, b) pairs agree. A value far below its partner may be shown as 0."""
    negligible = tolerance / 5 * max(abs(value) for value in expected)
    return math.isfinite(negligible) and all(
        math.isclose(actual_value, expected_value, rel_tol=tolerance, abs_tol=negligible)
        for actual_value, expected_value in zip(actual, expected, strict=True)
    )


def _parse_number(text: str) -> float:
    """Return the number in `text`, which may have a minus sign and thousands separators."""
    return float(text.translate({ord("−"): "-", ord(","): None}))


def _measure_run(execution: Execution) -> float:
    """Return the distance of the final line of `execution` from the best fit."""
    return measure_distance(execution.x, execution.y, *execution.parameters)


def _get_max_distance(program: GeneratedProgram) -> float:
    """Return the distance from the best fit within which `program` counts as converged."""
    return MAX_STOCHASTIC_DISTANCE if STYLES[program.style].is_stochastic else MAX_BATCH_DISTANCE
