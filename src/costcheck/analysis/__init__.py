"""Execute a program, work out what its loops and functions compute, and decide the verdict."""

from costcheck.analysis.convergence import ConvergenceAnalysis, ConvergenceStatus
from costcheck.analysis.functions import examine_in_sandbox
from costcheck.analysis.loops import LoopAnalysis, LoopHint
from costcheck.analysis.program import Focus, ProgramAnalyzer, Sources
from costcheck.analysis.report import InconclusiveReason, Outcome, ProgramReport
from costcheck.analysis.update_rule import UpdateRule

__all__ = [
    "ConvergenceAnalysis",
    "ConvergenceStatus",
    "Focus",
    "InconclusiveReason",
    "LoopAnalysis",
    "LoopHint",
    "Outcome",
    "ProgramAnalyzer",
    "ProgramReport",
    "Sources",
    "UpdateRule",
    "examine_in_sandbox",
]
