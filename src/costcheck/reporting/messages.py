"""Write the message of a diagnosis: each mistake once, then the line, the fix and the reason.

Throughout, `report` holds the verdict on the learner's program, and `repair` holds the fix, with a
report on the patched program. The texts are read by first-week students, and are ASCII so that any
terminal can print them.
"""

from collections.abc import Iterator

from costcheck.analysis import ConvergenceStatus, InconclusiveReason, Outcome, ProgramReport
from costcheck.function_checks import FunctionKind, get_advice
from costcheck.mistakes import MistakeId, MistakeSet
from costcheck.repair import Repair
from costcheck.reporting import runs
from costcheck.reporting.locations import (
    describe_location,
    list_changes,
    quote_changes,
    quote_line,
)
from costcheck.results import Finding, FindingScope, format_findings

MAX_LISTED_NAME_COUNT = 5
_STEP_SUBJECTS = {
    FindingScope.ALL: "the step",
    FindingScope.W: "the step for w",
    FindingScope.B: "the step for b",
}
_COST_VARIANT_NAMES = {
    MistakeId.MISSING_HALF: "the mean squared error (MSE)",
    MistakeId.MISSING_MEAN: "a sum of squared errors",
    MistakeId.SQUARE_ROOT: "a square root of the squared errors",
}

type Lines = Iterator[str]


def format_message(report: ProgramReport, repair: Repair) -> str:
    """Return the complete message for the verdict of `report`, with the fix in `repair`."""
    if report.outcome is Outcome.MISTAKE:
        lines = _describe_mistakes(report, repair)
    elif report.outcome is Outcome.CORRECT:
        lines = _describe_correct(report)
    else:
        lines = _describe_inconclusive(report, repair)
    return "\n".join(lines)


def describe_timeout(seconds: float) -> str:
    """Return the clause that says that the program was stopped after `seconds`."""
    unit = "second" if seconds == 1 else "seconds"
    return f"the program was still running after {seconds:g} {unit}, so I stopped it"


def _describe_mistakes(report: ProgramReport, repair: Repair) -> Lines:
    """Yield the lines of a "Not yet" message."""
    findings, run = report.findings, report.verdict_run
    is_update_correct = run and run.rule.is_correct and findings[0].scope not in _STEP_SUBJECTS
    prefix = "the update is right, but " if is_update_correct else ""
    yield f"Not yet: {prefix}{format_findings(findings, _get_subject)}."

    has_run_finding = any(finding.scope is FindingScope.RUN for finding in findings)
    if run and has_run_finding:
        yield from runs.describe_rate_limit(run)
        yield runs.describe_result(run)
    if repair.final:
        yield from _describe_fix(report, repair, has_run_finding)
    else:
        locations = [repair.location, *(finding.location for finding in findings)]
        yield from dict.fromkeys(
            quote_line(report, location) for location in filter(None, locations)
        )
    yield from _explain_findings(report, has_fix=repair.final is not None)

    final_run = (repair.corrected or report).verdict_run
    if repair.advice and final_run:
        yield from runs.describe_advice(final_run, repair.advice)
    if run:
        if has_run_finding and not repair.final:
            yield from runs.describe_other_runs(report, run)
        yield from runs.describe_data(run)
    yield from _describe_caveats(report)


def _get_subject(finding: Finding) -> str:
    """Return the words, such as "the step for w", for the part of a program that has `finding`."""
    if finding.mistake.id is MistakeId.RATE_TOO_HIGH:
        return "the learning rate"
    if finding.scope is FindingScope.COST:
        return f"the cost, `{finding.symbol}`,"
    if finding.symbol and finding.scope is not FindingScope.ALL:
        return f"the part of `{finding.symbol}` for {finding.scope}"
    if finding.symbol:
        return f"`{finding.symbol}`"
    return _STEP_SUBJECTS.get(finding.scope, f"the {finding.scope}")


def _explain_findings(report: ProgramReport, has_fix: bool) -> Lines:
    """Yield why each finding is a mistake and, if there is no fix, the evidence and a hint."""
    sentences: list[str] = []
    for finding in report.findings:
        if finding.scope is FindingScope.PROGRAM or not has_fix:
            sentences += finding.notes
        sentences.append(get_advice(finding, include_hint=not has_fix))
        if not (has_fix or finding.symbol) and finding.loop and finding.scope in _STEP_SUBJECTS:
            sentences.append(f"The loop starts at {describe_location(report, finding.loop)}.")
    yield from filter(None, dict.fromkeys(sentences))


def _describe_fix(report: ProgramReport, repair: Repair, has_run_finding: bool) -> Lines:
    """Yield the changed lines, and what the program did when it was run with them."""
    final = repair.final
    assert final
    changes = list_changes(report, final)
    corrected_lines = {change.location for change in list_changes(report, repair.corrected)}
    corrections = [change for change in changes if change.location in corrected_lines]
    adjustments = [change for change in changes if change.location not in corrected_lines]
    yield from quote_changes(report, corrections)
    corrected_run = repair.corrected.verdict_run if repair.corrected else None
    if corrected_run and adjustments and not has_run_finding:
        is_unconverged = corrected_run.status is ConvergenceStatus.NOT_CONVERGED
        problem = "it stops too soon" if is_unconverged else "its learning rate is too high"
        yield f"That makes the update right, but then {problem}. So also change:"
    yield from quote_changes(report, adjustments)
    subject = "those changes" if len(changes) > 1 else "that change"
    yield f"With {subject} {_describe_outcome(final)}"
    if final.verdict_run:
        yield from runs.describe_other_runs(final, final.verdict_run)
    if remaining := [item for item in final.findings if item.scope is not FindingScope.RUN]:
        yield f"I found no fix for the rest: {format_findings(remaining, _get_subject)}."


def _describe_outcome(report: ProgramReport) -> str:
    """Return the end of "With that change ...", for the `report` on the patched program."""
    run = report.verdict_run
    if run is None:
        return "it passes the same tests."
    parameters = runs.format_parameters(run, *run.path[-1])
    if run.status is ConvergenceStatus.AT_MINIMUM:
        return f"it reaches the best line, {parameters}."
    if run.has_converged:
        return f"it ends close to the best line, at {parameters}."
    details = " ".join([*runs.describe_rate_limit(run), runs.describe_result(run)])
    return f"the update is right, but the run does not reach the best line. {details}"


def _describe_correct(report: ProgramReport) -> Lines:
    """Yield the lines of a "Correct" message, ending with what was not checked."""
    if run := report.verdict_run:
        verb = "reaches" if run.status is ConvergenceStatus.AT_MINIMUM else "ends close to"
        subject = "the run" if all(other.has_converged for other in report.runs) else "its best run"
        yield f"Correct: the update is right, and on this data {subject} {verb} the best line."
        yield runs.describe_result(run)
        yield from runs.describe_other_runs(report, run)
        yield from runs.describe_variant(run)
        yield from runs.describe_data(run)
    else:
        yield "Correct: the functions that I could test are right. I saw no gradient descent run."
    yield from _describe_correct_parts(report)
    yield from _describe_caveats(report)
    names = [f"`{name}`" for name in report.uncovered_functions[:MAX_LISTED_NAME_COUNT]]
    if run and not (report.correct_costs or report.functions.correct):
        names.append("any cost that it prints")
    if run:
        names.append("what the program does with w and b afterwards")
    if names:
        yield f"I did not check {runs.join_words(names, 'or')}."


def _describe_correct_parts(report: ProgramReport) -> Lines:
    """Yield a sentence for each correct function or, if there is none, for a correct cost."""
    if report.correct_costs and not report.functions.correct:
        name, variant = min(report.correct_costs.items(), key=lambda item: len(item[1]))
        yield f"Its cost, `{name}`, is right: it is {_get_cost_name(variant)}."
    yield from _describe_correct_functions(report)


def _describe_correct_functions(report: ProgramReport) -> Lines:
    """Yield a sentence for each function that passed its check."""
    for name, kind in report.functions.correct.items():
        verb = "takes" if kind is FunctionKind.STEP else "computes"
        yield f"`{name}` {verb} a correct {kind.value}."


def _get_cost_name(variant: MistakeSet) -> str:
    """Return the name of the cost that differs from J by `variant`, which may be empty."""
    return _COST_VARIANT_NAMES[variant[0].id] if variant else "J"


def _describe_caveats(report: ProgramReport) -> Lines:
    """Yield a sentence for code that was not run or not understood, and for a fixed seed."""
    execution = report.execution
    if report.runs and report.unexplained_loops:
        trace = report.unexplained_loops[0]
        location = describe_location(report, trace.location)
        if any(run.trace.location == trace.location for run in report.runs):
            yield f"Another run of the loop at {location} follows no rule that I know."
        else:
            yield f"I did not check the loop at {location}, which follows no rule that I know."
    yield from _describe_seed(report)
    if skips := execution.relevant_skips or execution.skips:
        skip = skips[0]
        location = describe_location(report, skip.location)
        yield f"I could not run {location}: {skip.limitation.description}."
    if execution.has_timed_out:
        yield f"It did not reach its end: {describe_timeout(execution.time_limit)}."


def _describe_seed(report: ProgramReport) -> Lines:
    """Yield a sentence if the message has numbers that depend on the checker's random seed."""
    if report.runs and report.has_unseeded_random_numbers:
        yield "I gave its random numbers a fixed seed, so your own run will give other numbers."


def _describe_inconclusive(report: ProgramReport, repair: Repair) -> Lines:
    """Yield the lines of an "I could not tell" message."""
    yield from _describe_reason(report)
    if repair.final:
        yield "If you meant plain gradient descent, try this:"
        yield from _describe_fix(report, repair, has_run_finding=False)
    elif run := report.verdict_run:
        yield f"In what I could run, the update is right. {runs.describe_result(run)}"
    yield from _describe_seed(repair.final or report)
    yield from _describe_correct_functions(report)


def _describe_reason(report: ProgramReport) -> Lines:
    """Yield why there is no verdict, and the line that is the cause if it is known."""
    execution = report.execution
    match report.inconclusive_reason:
        case InconclusiveReason.FRAMEWORK:
            yield f"I could not tell: I do not read loops that use {report.framework}."
        case InconclusiveReason.SKIPPED_CODE:
            skip = execution.likeliest_causes[0]
            # The first line that met this limitation is the cause of the later ones.
            first = next(
                (item for item in execution.skips if item.limitation == skip.limitation), skip
            )
            yield f"I could not tell: {skip.limitation.description}."
            yield quote_line(report, first.location)
        case InconclusiveReason.TIMEOUT:
            yield f"I could not tell: {describe_timeout(execution.time_limit)}."
            if execution.error_stack:
                yield quote_line(report, execution.error_stack[-1])
        case InconclusiveReason.UNEXPLAINED_LOOP:
            yield "I could not tell: this loop follows no rule that I know."
            yield quote_line(report, report.unexplained_loops[0].location)
            yield "I check plain gradient descent on a line, with one input and no penalty."
        case InconclusiveReason.UNCHECKED_FUNCTION:
            name = report.functions.unchecked[0]
            yield f"I could not tell: I saw no gradient descent run, and I could not test `{name}`."
        case _:
            yield "I could not tell: I found no gradient descent on a line in what the program ran."
