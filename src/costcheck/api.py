"""`diagnose`: execute a program, decide the verdict, search for a fix, and put it into words."""

import inspect
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from costcheck.analysis import LoopAnalysis, Outcome, ProgramAnalyzer
from costcheck.function_checks import describe_exception
from costcheck.mistakes import Context, document_mistakes
from costcheck.references import find_reachable_variables
from costcheck.repair import Repair, find_repair
from costcheck.reporting import describe_timeout, format_diagnosis, format_inconclusive
from costcheck.results import Diagnosis
from costcheck.sandbox import (
    FunctionProgram,
    Program,
    Sandbox,
    ScriptProgram,
    has_source,
    run_in_subprocess,
)
from costcheck.source import PASTED_PROGRAM_PATH, SourceFile, load_source, read_program
from costscape.validation import validate_scalar

_FILE_NAME = re.compile(r"[^\n=()#]+\.(py|ipynb)", re.IGNORECASE)


@document_mistakes(Context.PROGRAM)
def diagnose(
    code: str | os.PathLike[str] | Callable[[], object], *, seconds: float = 15
) -> Diagnosis:
    """Run a program that fits a line by gradient descent, say what is wrong, and show a fix.

    A text or a file runs in a new process, as `__main__`, in a temporary copy of its directory. A
    function runs in this process, and whatever it changes is restored. Writing to other files and
    starting processes are refused. That protects your files from an ordinary program, but it is
    not a security boundary, so give it only code that you trust. What the program prints is not
    shown, its plots are skipped, and its random numbers are seeded. In a terminal,
    `python -m costscape FILE` prints the same diagnosis.

    The body of each loop is replayed from a few chosen values of w and b, which shows its update
    rule. The MSE, a sum, scaled x, momentum and stochastic updates are choices, not mistakes. If a
    loop runs several times, a mistake in any of its first 25 runs counts, and otherwise the best
    run on each data set does. If no descent runs, the program's functions go to the three checks,
    and a class is asked to `fit` a small training set.

    `mistake` is `"unknown"`, which accuses the program of nothing, when there are several features,
    when the rule is not one that it knows, or when code that could affect the training could not be
    run. A fix is shown only if the whole program was run with it, and it never changes the data.

    It knows {mistakes}.

    Args:
        code: Source text, the `Path` of a `.py` or `.ipynb` file, or a function of no arguments.
        seconds: The CPU time after which the program is stopped.
    """
    if not validate_scalar(seconds, "seconds") > 0:
        raise ValueError(f"seconds is {seconds!r}. Give a positive number.")
    if isinstance(code, str) and _FILE_NAME.fullmatch(code.strip()):
        code = Path(code.strip())
        if not code.is_file():
            return format_inconclusive("that is only the name of a file. Give me the code in it")

    if isinstance(code, os.PathLike):
        path = Path(code).resolve()
        return diagnose_source(load_source(str(path), read_program(path)), path.parent, seconds)
    if isinstance(code, str):
        return diagnose_source(load_source(PASTED_PROGRAM_PATH, code), Path.cwd(), seconds)
    return _diagnose_function(code, seconds)


def diagnose_source(source: SourceFile, directory: Path, seconds: float) -> Diagnosis:
    """Return the diagnosis of the script `source`, which runs in a copy of `directory`."""
    return run_job(partial(_generate_script_diagnoses, source, directory, seconds), seconds)


def run_job[Result](job: Callable[[Path], Iterable[Result]], seconds: float) -> Result | Diagnosis:
    """Return the last result of `job`, or "I could not tell" if its process ends before any.

    Args:
        job: A picklable generator function. It runs in a new process, and receives the path of an
            empty temporary directory.
        seconds: The CPU time that the checked program may use.
    """
    with TemporaryDirectory(prefix="costcheck-", ignore_cleanup_errors=True) as name:
        temporary_directory = Path(name).resolve()
        if sys.platform == "emscripten":  # The page restores a clean Python after each job.
            return list(job(temporary_directory))[-1]
        try:
            result = run_in_subprocess(
                partial(job, temporary_directory), temporary_directory, seconds
            )
        except TimeoutError:
            return format_inconclusive(describe_timeout(seconds))
    return format_inconclusive("the program ended Python itself") if result is None else result


def _generate_script_diagnoses(
    source: SourceFile, directory: Path, seconds: float, temporary_directory: Path
) -> Iterator[Diagnosis]:
    """Yield the results of `generate_diagnoses` for the script `source` in `directory`."""
    create_program = partial(ScriptProgram, source, directory, temporary_directory)
    return generate_diagnoses(create_program, directory, temporary_directory, seconds)


def generate_diagnoses(
    create_program: Callable[[], Program],
    directory: Path,
    temporary_directory: Path,
    seconds: float,
) -> Iterator[Diagnosis]:
    """Yield the diagnosis without a fix, and then with one.

    The verdict is final before the search for a fix starts, so a patch that takes all the time or
    memory can cost the fix, but never the verdict.
    """
    describe = partial(format_diagnosis, repair=Repair(), directory=directory)
    with np.errstate(all="ignore"):
        try:
            sandbox = Sandbox[LoopAnalysis](create_program(), temporary_directory)
            analyzer = ProgramAnalyzer(sandbox, describe)
            report = analyzer.analyze(seconds)
            diagnosis = describe(report)
        except Exception as error:
            yield format_inconclusive(
                f"the checker itself failed, with {describe_exception(error)}"
            )
            return
        yield diagnosis
        if report.outcome is not Outcome.CORRECT:
            with suppress(Exception):  # A failure of the search costs only the fix.
                yield format_diagnosis(report, find_repair(analyzer, report), directory)


def _diagnose_function(function: object, seconds: float) -> Diagnosis:
    """Return the diagnosis of `function`, which runs in this process.

    Raises TypeError unless `function` can be called with no arguments.
    """
    if not callable(function):
        raise TypeError(
            f"diagnose was given {type(function).__name__}. Give it a program's text, a Path, or a "
            "function's name with no brackets after it."
        )
    try:
        inspect.signature(function).bind()
    except TypeError:
        raise TypeError("Give a function of no arguments, such as lambda: train(x, y).") from None
    values = (value for _, value in find_reachable_variables(function))
    if not any(inspect.isfunction(value) and has_source(value) for value in values):
        return format_inconclusive("Python kept no source for that function. Give me its text")
    with TemporaryDirectory(prefix="costcheck-") as name:
        create_program = partial(FunctionProgram, function)
        diagnoses = generate_diagnoses(create_program, Path.cwd(), Path(name).resolve(), seconds)
        return list(diagnoses)[-1]
