"""Search for a fix: run the learner's program with each candidate patch until one is valid.

A fix has up to two parts. The first corrects the mistakes in the code, and the second adjusts the
learning rate or the step count. A patch that was not run is never shown.
"""

from dataclasses import dataclass
from itertools import islice

from costcheck.analysis import InconclusiveReason, ProgramAnalyzer, ProgramReport, Sources
from costcheck.instrumentation import read_cpu_time
from costcheck.mistakes import MISTAKES_BY_ID, MistakeId
from costcheck.repair.generation import generate_patches
from costcheck.repair.patches import Patch, apply_patch, locate_patch
from costcheck.repair.planning import Advice, advise_standardizing
from costcheck.repair.settings import SettingsEditor
from costcheck.repair.targets import TargetSelector
from costcheck.repair.validation import PatchValidator, validate_settings
from costcheck.results import Finding, FindingScope, SourceLocation

# The search is bounded by counts, so that a busy machine finds the same fix as an idle one.
MAX_PATCH_COUNT = 300
MAX_SUGGESTION_PATCH_COUNT = 150
MAX_SETTINGS_PATCH_COUNT = 8
_UNFIXABLE_MISTAKES = frozenset({MistakeId.NEVER_ENDS, MistakeId.MISSING_VALUE})


@dataclass(frozen=True)
class Repair:
    """What the search found. It never changes the verdict.

    Attributes:
        corrected: The report with the mistakes in the code patched, or None if none was.
        tuned: The report with the learning rate or the step count patched as well, or None.
        location: The faulty line, if it is known.
        advice: What standardizing x would give, if that is the better way to converge.
    """

    corrected: ProgramReport | None = None
    tuned: ProgramReport | None = None
    location: SourceLocation | None = None
    advice: Advice | None = None

    @property
    def final(self) -> ProgramReport | None:
        """The report on the program with the whole fix, or None if there is no fix."""
        return self.tuned or self.corrected


def find_repair(analyzer: ProgramAnalyzer, report: ProgramReport) -> Repair:
    """Return a fix for the findings of `report`: its mistakes first, and then its settings."""
    search = _Search(analyzer, report)
    if report.inconclusive_reason is InconclusiveReason.UNEXPLAINED_LOOP:
        return Repair(corrected=search.suggest_plain_descent(report))

    corrected = search.correct_mistakes(report)
    current = corrected or report
    run = current.verdict_run
    if not (run and any(finding.scope is FindingScope.RUN for finding in current.findings)):
        return Repair(corrected, location=search.first_location)
    editor = SettingsEditor(current, run)
    tuned = search.tune_settings(current, editor)
    location = search.first_location
    if not location and report.findings[0].mistake.id is MistakeId.RATE_TOO_HIGH:
        location = editor.locate_learning_rate()
    return Repair(corrected, tuned, location, advise_standardizing(run))


class _Search:
    """The state of one search.

    Attributes:
        first_location: The line of the first patch that was accepted, if any.
    """

    def __init__(self, analyzer: ProgramAnalyzer, report: ProgramReport) -> None:
        self._analyzer = analyzer
        self._remaining_patch_count = MAX_PATCH_COUNT
        # This is only a backstop, for a program so slow that the counts would take minutes.
        self._deadline = read_cpu_time() + report.execution.time_limit
        self.first_location: SourceLocation | None = None

    def correct_mistakes(self, report: ProgramReport) -> ProgramReport | None:
        """Return the report with as many mistakes patched as possible, or None for no fix."""
        current = report
        while improved := self._correct_one_mistake(current):
            current = improved
        is_update_correct = all(run.rule.is_correct for run in current.runs)
        if current is report or not is_update_correct:  # A partial fix is not shown.
            self.first_location = None
            return None
        return current

    def suggest_plain_descent(self, report: ProgramReport) -> ProgramReport | None:
        """Return the report with a patch that makes an unexplained loop converge as a descent."""
        trace = report.unexplained_loops[0]
        if not trace.analysis or trace.analysis.has_other_model:
            return None
        self._remaining_patch_count = MAX_SUGGESTION_PATCH_COUNT
        hypothesis = Finding(MISTAKES_BY_ID[MistakeId.WRONG_GRADIENT], loop=trace.location)
        patched = self._find_patch(report, hypothesis)
        run = patched and patched.verdict_run
        return patched if run and run.has_converged else None

    def tune_settings(self, report: ProgramReport, editor: SettingsEditor) -> ProgramReport | None:
        """Return the report with settings that make its run converge, or None."""
        patches = dict.fromkeys(patch for patch in editor.generate_patches() if patch)
        for patch in islice(patches, MAX_SETTINGS_PATCH_COUNT):
            remaining_seconds = self._deadline - read_cpu_time()
            if remaining_seconds <= 0:
                break
            sources = apply_patch(patch, report.execution.sources)
            patched = self._analyzer.analyze(
                remaining_seconds, sources, patched_loop=editor.run.trace.location
            )
            if validate_settings(report, patched):
                self._record_location(patch, report.execution.sources)
                return patched
        return None

    def _correct_one_mistake(self, report: ProgramReport) -> ProgramReport | None:
        """Return the report with one finding of `report` patched, or None if none can be."""
        for finding in report.findings:
            if _is_fixable(report, finding) and (patched := self._find_patch(report, finding)):
                return patched
        return None

    def _find_patch(self, report: ProgramReport, finding: Finding) -> ProgramReport | None:
        """Return the report on the first patch that removes `finding`, or None."""
        sources = report.execution.sources
        tried_texts = {_get_texts(sources)}
        selector = TargetSelector(report, finding)
        validator = PatchValidator(self._analyzer, report, finding, selector.has_negation())
        for patch in generate_patches(report, finding, selector.list_targets()):
            if self._remaining_patch_count <= 0 or read_cpu_time() > self._deadline:
                break
            patched_sources = apply_patch(patch, sources)
            if _get_texts(patched_sources) in tried_texts or not _has_valid_syntax(
                patched_sources, patch
            ):
                continue
            tried_texts.add(_get_texts(patched_sources))
            self._remaining_patch_count -= 1
            if patched := validator.validate_patch(patched_sources):
                self._record_location(patch, sources)
                return patched
        return None

    def _record_location(self, patch: Patch, sources: Sources) -> None:
        """Remember the line of `patch` in `sources`, if it is the first valid patch."""
        self.first_location = self.first_location or locate_patch(patch, sources)


def _is_fixable(report: ProgramReport, finding: Finding) -> bool:
    """Return whether a patch for `finding` is worth searching for.

    For an exception, that is so only if it may have prevented a descent, in a loop or a call.
    """
    if finding.mistake.id is MistakeId.RAISED and not finding.symbol:
        execution = report.execution
        is_in_loop = any(trace.error for trace in execution.traces)
        return not report.runs and (is_in_loop or len(execution.error_stack) > 1)
    return finding.scope is not FindingScope.RUN and finding.mistake.id not in _UNFIXABLE_MISTAKES


def _get_texts(sources: Sources) -> tuple[str, ...]:
    """Return the Python text of each of `sources`, as a key that identifies the program."""
    return tuple(source.python_text for source in sources.values())


def _has_valid_syntax(sources: Sources, patch: Patch) -> bool:
    """Return whether the file of `sources` that `patch` has edited is valid Python."""
    try:
        return bool(sources[patch[0].path].syntax_tree)
    except SyntaxError:
        return False
