"""Everything that is known about one execution of a learner's program, as frozen data.

A run is one run of gradient descent, and a finding is one mistake in one part of the code.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto

from costcheck.analysis.convergence import ConvergenceAnalysis
from costcheck.analysis.functions import FunctionReport
from costcheck.analysis.loops import LoopAnalysis, Trace
from costcheck.mistakes import MistakeSet
from costcheck.results import Finding
from costcheck.sandbox import ExecutionResult

type Execution = ExecutionResult[LoopAnalysis]


class Outcome(Enum):
    """The verdict, which a message calls "Correct", "Not yet" or "I could not tell"."""

    CORRECT = auto()
    MISTAKE = auto()
    INCONCLUSIVE = auto()


class InconclusiveReason(Enum):
    """Why the verdict is "I could not tell"."""

    FRAMEWORK = auto()
    SKIPPED_CODE = auto()
    TIMEOUT = auto()
    UNEXPLAINED_LOOP = auto()
    UNCHECKED_FUNCTION = auto()
    NO_DESCENT = auto()


@dataclass(frozen=True)
class Evidence:
    """What was measured in one execution, before any verdict.

    Attributes:
        execution: The execution itself.
        runs: Its runs of gradient descent, in order.
        verdict_run: The run that the verdict is about, if there is one.
        unexplained_loops: The possible descents that follow no known rule, outermost first.
        correct_costs: The departures from J, such as the MSE's, of each correct cost variable.
        functions: The results of checking the program's functions.
        findings: The mistakes, in the order in which to report them.
    """

    execution: Execution
    runs: list[ConvergenceAnalysis]
    verdict_run: ConvergenceAnalysis | None
    unexplained_loops: list[Trace]
    correct_costs: Mapping[str, MistakeSet]
    functions: FunctionReport
    findings: list[Finding]


@dataclass(frozen=True)
class ProgramReport(Evidence):
    """The evidence with its verdict.

    Attributes:
        outcome: The verdict.
        inconclusive_reason: Why it is `INCONCLUSIVE`, or None if it is not.
        framework: The name of a machine learning framework that the program imports, if any.
        has_unseeded_random_numbers: Whether the sandbox's seed chose the program's random numbers.
        uncovered_functions: The learner's functions about which the verdict says nothing.
    """

    outcome: Outcome
    inconclusive_reason: InconclusiveReason | None
    framework: str | None
    has_unseeded_random_numbers: bool
    uncovered_functions: list[str]
