"""Analyze one loop of a learner's program, by replaying its first iterations.

The result says whether the loop is gradient descent on a line w * x + b. If so, it gives the data,
the update rule with its mistakes, the learning rates and the costs that the loop computes. A
`LoopSample` holds snapshots of those iterations, and a trace records one run of a loop.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import compress
from types import CodeType

import numpy as np

from costcheck.analysis.broken_rules import (
    infer_half_correct_rule,
    infer_stale_rule,
    infer_unapplied_rule,
    is_correct_at_origin,
)
from costcheck.analysis.intermediate_values import IntermediateValue, find_correct_values
from costcheck.analysis.learning_rates import Constant, identify_learning_rates
from costcheck.analysis.loop_costs import find_loop_costs
from costcheck.analysis.replay import LoopReplayer, Parameters
from costcheck.analysis.rule_inference import RuleSearch, infer_update_rule
from costcheck.analysis.training_data import TrainingData, list_candidates
from costcheck.analysis.update_rule import UpdateRule
from costcheck.analysis.variables import classify_variables, list_constants
from costcheck.columns import Column, find_columns
from costcheck.instrumentation import ExecutionTimeout, LoopSample, LoopTrace
from costcheck.instrumentation.monitor import SNAPSHOT_COUNT
from costcheck.mistakes import MistakeId, MistakeSet, has_only_valid_variants
from costcheck.naming import Role, guess_role
from costcheck.references import NamedValues, VariableReference, list_named_values

# A constant of the loop between these bounds may be a momentum.
MIN_MOMENTUM = 0.001
MAX_MOMENTUM = 0.999


@dataclass(frozen=True, eq=False)
class LoopAnalysis:
    """What the replays of one loop showed.

    Attributes:
        changing_variables: The numbers that the loop changes.
        columns: The columns of numbers that it can reach.
        called_functions: The learner's functions that an iteration calls.
        has_feedback: Whether a variable's change depends on its own value, as in every descent.
        has_other_model: Whether it may train another model than a line, such as one with more
            features or a penalty. This is also assumed if the replays timed out.
        gives_nan: Whether an iteration gives nan from any start.
        rule: Its update rule, or None if it follows none that is known.
        learning_rates: The learning rate of each parameter of `rule`, where it was identified.
        costs: The mistakes of each variable in which it computes a cost, by name.
        correct_values: The intermediate values that it computes correctly.
    """

    changing_variables: list[VariableReference] = field(default_factory=list)
    columns: list[Column] = field(default_factory=list)
    called_functions: frozenset[CodeType] = frozenset()
    has_feedback: bool = False
    has_other_model: bool = False
    gives_nan: bool = False
    rule: UpdateRule | None = None
    learning_rates: tuple[Constant | None, ...] = ()
    costs: Mapping[str, MistakeSet] = field(default_factory=dict)
    correct_values: frozenset[IntermediateValue] = frozenset()

    @property
    def parameters(self) -> Parameters:
        """The variables for w and b, or an empty tuple if the loop has no known rule."""
        return self.rule.parameters if self.rule else ()

    @property
    def is_stochastic(self) -> bool:
        """Whether each step uses only some of the examples."""
        return bool(self.rule and self.rule.batch_size)


type Trace = LoopTrace[LoopAnalysis]


@dataclass(frozen=True)
class LoopHint:
    """Narrows the analysis of a patched loop, which makes it several times quicker.

    Attributes:
        known_rule: The loop's rule before the patch. Only its data and its w and b are tried.
        include_mistakes: Whether to recognize a rule that still has mistakes.
        tolerance: The only tolerance to try, or None for all.
    """

    known_rule: UpdateRule | None = None
    include_mistakes: bool = True
    tolerance: float | None = None


def analyze_loop(
    sample: LoopSample[LoopAnalysis], hint: LoopHint | None = None
) -> LoopAnalysis | None:
    """Return the analysis of the loop in `sample`, or None if it only repeats whole descents."""
    try:
        if any(_is_complete_training(trace) for trace in sample.inner_traces):
            _add_epoch_costs(sample)
            return None
        return _LoopAnalyzer(sample, hint or LoopHint()).analyze()
    except ExecutionTimeout:  # The replays were too slow to rule out that the loop trains.
        return LoopAnalysis(has_feedback=True, has_other_model=True)


def _add_epoch_costs(sample: LoopSample[LoopAnalysis]) -> None:
    """If `sample` is a loop over epochs, give its stochastic descent the costs that it computes."""
    references = [reference for reference, _ in sample.snapshots[-1].variables]
    # Replaying costs several epochs, so it is done only for a loop that seems to have a cost.
    if not any(guess_role(reference.name) is Role.COST for reference in references):
        return
    for trace in sample.inner_traces:
        rule = trace.analysis.rule if trace.analysis else None
        is_epoch_loop = trace.epoch_count == len(sample.snapshots) == SNAPSHOT_COUNT
        if trace.analysis and rule and rule.batch_size and is_epoch_loop:
            replayer = LoopReplayer(sample.trace.body, sample.snapshots, sample.called_frames)
            trace.analysis = replace(trace.analysis, costs=find_loop_costs(replayer, rule))


def _is_complete_training(trace: Trace) -> bool:
    """Return whether the loop of `trace` is a whole training, and not a part of one step.

    That is so for a descent, for a loop of descents (which has no analysis), and for a recurrence
    that is too long to be a loop over the examples.
    """
    analysis = trace.analysis
    if analysis is None or analysis.rule:
        return True
    row_count = max((len(column.values) for column in analysis.columns), default=0)
    is_long = trace.iteration_count > row_count
    return analysis.has_feedback and (is_long or analysis.has_other_model)


class _LoopAnalyzer:
    """The steps of `analyze_loop`, and the measurements that they share."""

    def __init__(self, sample: LoopSample[LoopAnalysis], hint: LoopHint) -> None:
        self._sample = sample
        self._hint = hint
        self._replayer = LoopReplayer(sample.trace.body, sample.snapshots, sample.called_frames)
        self._variables = classify_variables(self._replayer, sample.target_names)
        self._constants = list_constants(self._replayer, self._variables)
        self._start_values = list_named_values(sample.snapshots[0].variables)
        self._columns = find_columns(self._start_values)

    def analyze(self) -> LoopAnalysis:
        """Return the analysis of the loop."""
        variables = self._variables
        rule, has_other_model = None, variables.has_parameter_vector()
        if not has_other_model:
            pairs = self._list_parameter_choices()
            data_choices = self._list_data_choices(pairs)
            rule = self._infer_rule(pairs, data_choices)
            has_other_model = (
                rule is None
                and variables.is_symmetric
                and any(is_correct_at_origin(self._replayer, pair, data_choices) for pair in pairs)
            )
        analysis = LoopAnalysis(
            changing_variables=variables.changing,
            columns=self._columns,
            called_functions=frozenset(self._replayer.called_frames),
            has_feedback=variables.has_feedback,
            has_other_model=has_other_model,
            gives_nan=variables.gives_nan,
        )
        return self._add_rule(analysis, self._resolve_swap(rule)) if rule else analysis

    def _resolve_swap(self, rule: UpdateRule) -> UpdateRule:
        """Return `rule`, or the equivalent rule in which the other variable is w.

        Two mistakes give the same numbers: `swapped-order` exchanges the two derivatives, and
        `swapped-parameters` predicts b * x + w. If `rule` has only one of these, and the names do
        not say which variable is w, the result has `swapped-order` if the loop calls a function
        and computes no cost that is valid for `swapped-parameters`. Otherwise it has the latter.
        """
        swap_ids = {MistakeId.SWAPPED_ORDER, MistakeId.SWAPPED_PARAMETERS}
        ids = {mistake.id for mistakes in rule.mistakes for mistake in mistakes}
        is_only_swap = len(ids) == 1 and ids <= swap_ids and all(rule.mistakes)
        roles = {guess_role(parameter.name) for parameter in rule.parameters}
        if not is_only_swap or Role.W in roles or Role.B in roles:
            return rule
        (other_id,) = swap_ids - ids
        other_rule = replace(
            rule,
            parameters=rule.parameters[::-1],
            mistakes=((), ()),
            effective_rates=rule.effective_rates[::-1],
        ).add_mistake(other_id)
        swapped_order_rule, swapped_parameters_rule = (
            (rule, other_rule) if MistakeId.SWAPPED_ORDER in ids else (other_rule, rule)
        )
        # A valid cost shows which variable the learner means as the slope.
        costs = find_loop_costs(self._replayer, swapped_parameters_rule).values()
        has_valid_cost = any(has_only_valid_variants(mistakes) for mistakes in costs)
        # Derivatives get out of order when a function returns them.
        return (
            swapped_order_rule
            if self._replayer.called_frames and not has_valid_cost
            else swapped_parameters_rule
        )

    def _list_parameter_choices(self) -> list[Parameters]:
        """Return the pairs of variables that may be w and b. A hint with a rule narrows them."""
        pairs = self._variables.list_changing_pairs()
        if not self._hint.known_rule:
            return pairs
        known_names = [parameter.name for parameter in self._hint.known_rule.parameters]
        return [
            pair for pair in pairs if [reference.name for reference in pair] == known_names
        ] or pairs

    def _list_data_choices(self, pairs: list[Parameters]) -> list[TrainingData]:
        """Return the candidates for x and y: existing columns, then those computed in the body."""
        if self._hint.known_rule:
            return [self._hint.known_rule.data]
        candidates = list_candidates(self._columns)
        parameters = pairs[0] if pairs else tuple(self._variables.recurrent[:1])
        response = self._replayer.measure_response(parameters) if parameters else None
        known_values = {column.values.tobytes() for column in self._columns}
        lengths = {len(column.values) for column in self._columns}
        new_columns = [
            column
            for column in (response.columns if response else [])
            if len(column.values) in lengths and column.values.tobytes() not in known_values
        ]
        return candidates + [
            data
            for data in list_candidates(self._columns + new_columns)
            if data.x_column in new_columns or data.y_column in new_columns
        ]

    def _infer_rule(
        self, pairs: list[Parameters], data_choices: list[TrainingData]
    ) -> UpdateRule | None:
        """Return the loop's rule, trying the kinds with the strongest evidence first."""
        variables = self._variables
        momenta = [value for value, _ in self._constants if MIN_MOMENTUM < value < MAX_MOMENTUM]
        search = RuleSearch(
            pairs,
            data_choices,
            momenta,
            self._hint.include_mistakes,
            variables.has_feedback,
            self._hint.tolerance,
        )
        rule = infer_update_rule(self._replayer, search)
        if rule is None and variables.has_single_parameter():
            slope_only: list[Parameters] = [(reference,) for reference in variables.recurrent]
            search = replace(search, parameter_choices=slope_only, include_mistakes=False)
            rule = infer_update_rule(self._replayer, search)
        if rule is None and self._hint.include_mistakes:
            rule = self._infer_broken_rule(pairs, data_choices)
        if rule is None:
            return None
        # A `no-update` rule is wrong if the program was seen to change that variable.
        unchanged_parameters = compress(rule.parameters, rule.list_mistaken(MistakeId.NO_UPDATE))
        is_contradicted = any(parameter in variables.changing for parameter in unchanged_parameters)
        return None if is_contradicted else rule

    def _infer_broken_rule(
        self, pairs: list[Parameters], data_choices: list[TrainingData]
    ) -> UpdateRule | None:
        """Return a rule for a loop whose step matches no formula of the catalog, or None.

        Three cases are recognized: the gradient is computed only once (stale), only one
        parameter's step is right (half correct), and the gradient is never subtracted (unapplied).
        """
        replayer, variables = self._replayer, self._variables
        # A loop with a stale gradient may not use the data at all.
        stale_choices = data_choices or list_candidates(find_columns(self._sample.caller_values))
        attempts = [(infer_stale_rule, pair, stale_choices) for pair in pairs]
        if variables.has_feedback:
            attempts += [(infer_half_correct_rule, pair, data_choices) for pair in pairs]
        elif data_choices and variables.only_counts and len(replayer.snapshots) > 1:
            constant_pairs = variables.list_constant_pairs()
            attempts += [(infer_unapplied_rule, pair, data_choices) for pair in constant_pairs]
        rules = (infer(replayer, pair, choices) for infer, pair, choices in attempts)
        return next((rule for rule in rules if rule), None)

    def _add_rule(self, analysis: LoopAnalysis, rule: UpdateRule) -> LoopAnalysis:
        """Return `analysis` with `rule`, and with what can be measured once the rule is known."""
        costs = {} if rule.batch_size else find_loop_costs(self._replayer, rule)
        response = self._replayer.measure_response(rule.parameters)
        correct_values = find_correct_values(response, rule.data) if response else frozenset()
        rule, learning_rates = identify_learning_rates(rule, self._constants)
        is_integer = [
            reference in self._variables.integer_elements for reference in rule.parameters
        ]
        rule = rule.add_mistake(MistakeId.WHOLE_NUMBERS, is_integer)
        named_values = self._start_values + self._sample.caller_values
        if rule.is_correct and _has_swapped_data(rule, named_values):
            swapped_data = TrainingData(rule.data.y_column, rule.data.x_column)
            rule = replace(rule, data=swapped_data).add_mistake(MistakeId.SWAPPED_DATA)
            costs, correct_values = {}, frozenset()
        return replace(
            analysis,
            rule=rule,
            learning_rates=learning_rates,
            costs=costs,
            correct_values=correct_values,
        )


def _has_swapped_data(rule: UpdateRule, values: NamedValues) -> bool:
    """Return whether the learner calls the rule's input "y", and calls its target "x".

    Predicting x from y is a correct descent by its numbers, so only the names can show this.
    """
    named_values = [(name, value) for name, value in values if guess_role(name) in (Role.X, Role.Y)]
    columns = find_columns(named_values)

    def is_named(column_values: np.ndarray, role: Role) -> bool:
        """Return whether a variable whose name suggests `role` holds `column_values`."""
        return any(
            column.has_role(role) and np.array_equal(column.values, column_values)
            for column in columns
        )

    x, y = rule.data.x, rule.data.y
    return not np.array_equal(x, y) and is_named(x, Role.Y) and is_named(y, Role.X)
