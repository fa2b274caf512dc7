"""Check one function that should compute a cost, a gradient or a step, by calling it.

- `cases` holds the inputs on which a function is tried, and the results that are expected.
- `signatures` lists each `CallingConvention` that may suit the function, with help from
  `environment`, which finds the data and parameters that it reads from outside.
- `invocation` calls the function by one convention.
- `classification` names the mistakes that explain wrong results.
- `examination` tries the conventions in turn, and keeps the most informative outcome.
- `checks` has the public functions, and `descriptions` and `exception_hints` their words.
"""

from costcheck.function_checks.cases import FunctionKind
from costcheck.function_checks.checks import (
    build_verdict,
    check_cost,
    check_gradient,
    check_step,
    get_advice,
)
from costcheck.function_checks.examination import (
    NONSPECIFIC_MISTAKES,
    Examination,
    examine_function,
)
from costcheck.function_checks.exception_hints import describe_exception, get_exception_hint

__all__ = [
    "NONSPECIFIC_MISTAKES",
    "Examination",
    "FunctionKind",
    "build_verdict",
    "check_cost",
    "check_gradient",
    "check_step",
    "describe_exception",
    "examine_function",
    "get_advice",
    "get_exception_hint",
]
