"""Assemble the public `Diagnosis` from the report on a program and the fix that was found."""

from dataclasses import replace
from pathlib import Path

from costcheck.analysis import InconclusiveReason, Outcome, ProgramReport
from costcheck.mistakes import MistakeId
from costcheck.repair import Repair
from costcheck.reporting.locations import list_changes
from costcheck.reporting.messages import format_message
from costcheck.results import Change, Diagnosis

_INCONCLUSIVE_IDS = (MistakeId.UNKNOWN.value,)


def format_inconclusive(cause: str) -> Diagnosis:
    """Return "I could not tell" for a program on which there is no report. `cause` is a clause."""
    return Diagnosis(False, _INCONCLUSIVE_IDS[0], f"I could not tell: {cause}.", _INCONCLUSIVE_IDS)


def format_diagnosis(report: ProgramReport, repair: Repair, directory: Path) -> Diagnosis:
    """Return the diagnosis. The files of its changes are relative to the program's `directory`."""
    mistake_ids = tuple(dict.fromkeys(finding.mistake.id.value for finding in report.findings))
    if report.outcome is Outcome.INCONCLUSIVE:
        mistake_ids = _INCONCLUSIVE_IDS
    diagnosis = Diagnosis(
        ok=report.outcome is Outcome.CORRECT,
        mistake=mistake_ids[0] if mistake_ids else None,
        message=format_message(report, repair),
        mistakes=mistake_ids,
        plots_skipped=report.execution.plot_call_count > 0,
    )
    diagnosis = _add_fix(diagnosis, report, repair, directory)
    return _add_missing_dependencies(_add_runs(diagnosis, report, repair), report)


def _add_fix(
    diagnosis: Diagnosis, report: ProgramReport, repair: Repair, directory: Path
) -> Diagnosis:
    """Return `diagnosis` with its faulty line and, if there is a fix, `changes` and `fixed`."""
    file_changes = list_changes(report, repair.final)
    locations = [repair.location, *(finding.location for finding in report.findings)]
    location = next(filter(None, locations), None)
    # A function has no main file, so the file of its fix or of its mistake takes that role.
    paths = [item.path for item in [*file_changes, location] if item]
    main_path = report.execution.main_path or next(iter(paths), "")
    line = location.line if location and location.path == main_path else None
    if not file_changes:
        return replace(diagnosis, line=line)

    changes = tuple(
        Change(None if path == main_path else _get_relative_name(path, directory), *change)
        for path, change in file_changes
    )
    fixed_path = main_path if main_path in paths[: len(file_changes)] else paths[0]
    line_changes = [change for path, change in file_changes if path == fixed_path]
    fixed = report.execution.sources[fixed_path].apply_changes(line_changes)
    return replace(diagnosis, line=line, changes=changes, fixed=fixed)


def _get_relative_name(path: str, directory: Path) -> str:
    """Return `path` relative to `directory`, or unchanged if it has no such form."""
    try:
        return str(Path(path).relative_to(directory, walk_up=True))
    except ValueError:  # It is on another drive, or is a notebook's cell.
        return path


def _add_runs(diagnosis: Diagnosis, report: ProgramReport, repair: Repair) -> Diagnosis:
    """Return `diagnosis` with the data and the steps of the program, before and after the fix."""
    if repair.final and (fixed_run := repair.final.verdict_run):
        x, y = fixed_run.rule.data.x, fixed_run.rule.data.y
        diagnosis = replace(diagnosis, x=x, y=y, fixed_x=x, fixed_run=fixed_run.descent)
    if run := report.verdict_run:
        x, y = run.rule.data.x, run.rule.data.y
        diagnosis = replace(diagnosis, x=x, y=y, rows=len(x))
        if not run.rule.has_array_parameters:
            w, b = run.path[-1].tolist()
            diagnosis = replace(diagnosis, w=w, b=b, run=run.descent)
    return diagnosis


def _add_missing_dependencies(diagnosis: Diagnosis, report: ProgramReport) -> Diagnosis:
    """Return `diagnosis` with the missing module or file that prevented a verdict, if any."""
    if report.inconclusive_reason not in (
        InconclusiveReason.SKIPPED_CODE,
        InconclusiveReason.FRAMEWORK,
    ):
        return diagnosis
    limitations = [skip.limitation for skip in report.execution.likeliest_causes]
    return replace(
        diagnosis,
        missing_module=next(filter(None, (item.missing_module for item in limitations)), None),
        missing_file=next(filter(None, (item.missing_file for item in limitations)), None),
    )
