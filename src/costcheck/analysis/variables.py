"""Classify the numeric variables of a loop, and list the pairs that may be w and b.

w and b are the slope and the intercept that gradient descent updates. The classes come from the
Jacobian of one iteration: how a change to each variable before it affects each variable after it.
"""

import dis
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations, compress
from types import CodeType

import numpy as np

from costcheck.analysis.learning_rates import Constant
from costcheck.analysis.replay import LoopReplayer, Parameters
from costcheck.mistakes import is_close
from costcheck.naming import Role, guess_role
from costcheck.references import CODE_CACHE_SIZE, NUMBER_TYPES, VariableReference
from costcheck.user_code import walk_code_objects
from costscape.validation import FloatArray

MAX_PERTURBED_COUNT = 12  # how many variables the Jacobian covers, at one replay for each
MAX_PAIRED_COUNT = 4  # how many of the likeliest variables are tried as w and b
JACOBIAN_TOLERANCE = 1e-14


@dataclass(frozen=True)
class LoopVariables:
    """The numbers that a loop has at its start, by how its first iterations treat them.

    The Jacobian's diagonal classifies a variable: 1 is an accumulator, 0 is a temporary, and any
    other value makes it recurrent, which is a candidate for w or b.

    Attributes:
        changing: Those whose values change.
        constant: Those whose values do not, with those that start at 0 first.
        integer_elements: The elements of integer arrays, whose updates may be truncated.
        recurrent: Those whose change depends on their own value.
        influential: The changing ones on which another variable depends.
        carried: The changing ones that outlast an iteration and are not counters.
        only_counts: Whether every variable that keeps changing is a counter.
        has_feedback: Whether a step depends on the earlier ones, unlike a term of a sum.
        is_symmetric: Whether the first two recurrent variables affect each other equally, as they
            do under the gradient of any function.
        gives_nan: Whether some variable is nan after an iteration, whatever is changed.
    """

    changing: list[VariableReference]
    constant: list[VariableReference]
    integer_elements: list[VariableReference]
    recurrent: list[VariableReference]
    influential: list[VariableReference]
    carried: list[VariableReference]
    only_counts: bool
    has_feedback: bool
    is_symmetric: bool
    gives_nan: bool

    def has_parameter_vector(self) -> bool:
        """Return whether one array holds over two recurrent numbers, as with several features."""
        elements = (reference for reference in self.recurrent if reference.is_array_element)
        counts = Counter((id(reference.root), reference.keys[:-1]) for reference in elements)
        return any(count > 2 for count in counts.values())

    def has_single_parameter(self) -> bool:
        """Return whether only one number is carried from step to step, as when there is no b."""
        return len({*self.recurrent, *self.influential, *self.carried}) == 1

    def list_changing_pairs(self) -> list[Parameters]:
        """Return the ordered pairs that may be w and b, likeliest first."""
        ranked = list(dict.fromkeys(self.recurrent + self.influential + self.changing))
        pairs = list(combinations(ranked[:MAX_PAIRED_COUNT], 2))
        if len(self.recurrent) == len(self.carried) == 1:  # The other may never be updated.
            pairs += [(self.recurrent[0], other) for other in self.constant[:MAX_PAIRED_COUNT]]
        return _order_by_name(pairs)

    def list_constant_pairs(self) -> list[Parameters]:
        """Return the ordered pairs that may be a w and a b which are never updated."""
        return _order_by_name(list(combinations(self.constant[:MAX_PAIRED_COUNT], 2)))


def classify_variables(replayer: LoopReplayer, target_names: tuple[str, ...]) -> LoopVariables:
    """Return the classes of the loop's variables, other than its header's `target_names`."""
    start_values = {
        reference: value
        for reference, value in replayer.snapshots[0].variables
        if isinstance(value, NUMBER_TYPES) and reference.name.partition("[")[0] not in target_names
    }
    histories = dict(zip(start_values, replayer.read_history([*start_values]).T, strict=True))
    changing = [
        reference for reference, history in histories.items() if (history != history[0]).any()
    ]
    constant = [reference for reference in start_values if reference not in changing]
    constant.sort(key=lambda reference: start_values[reference] != 0)
    is_integral = {reference: not (history % 1).any() for reference, history in histories.items()}
    integer_elements = [
        reference
        for reference, value in start_values.items()
        if reference.is_array_element and isinstance(value, np.integer) and is_integral[reference]
    ]

    perturbed = list(dict.fromkeys(changing + integer_elements))[:MAX_PERTURBED_COUNT]
    jacobian = _estimate_jacobian(replayer, perturbed)
    diagonal = np.diag(jacobian)
    is_recurrent = (abs(diagonal - 1) > JACOBIAN_TOLERANCE) & (abs(diagonal) > JACOBIAN_TOLERANCE)
    is_changing = np.arange(len(perturbed)) < len(changing)
    is_influential = (jacobian - np.diag(diagonal)).any(axis=1) & is_changing
    persistent = compress(perturbed, (diagonal != 0) & is_changing)
    # How the first two recurrent variables affect each other, as a 2 by 2 matrix.
    coupling = jacobian[is_recurrent][:2, is_recurrent][:, :2]
    return LoopVariables(
        changing=changing,
        constant=constant,
        integer_elements=integer_elements,
        recurrent=list(compress(perturbed, is_recurrent)),
        influential=list(compress(perturbed, is_influential)),
        carried=[reference for reference in persistent if not is_integral[reference]],
        only_counts=all(
            np.isin(np.diff(histories[reference][1:]), (0, 1)).all() for reference in changing
        ),
        has_feedback=bool(is_recurrent.any() or diagonal[is_influential].any()),
        is_symmetric=len(coupling) == 2 and is_close(coupling, coupling.T),
        gives_nan=bool(perturbed) and bool(np.isnan(jacobian).all(axis=0).any()),
    )


def _estimate_jacobian(replayer: LoopReplayer, references: list[VariableReference]) -> FloatArray:
    """Return the Jacobian of the first iteration or, if that has no feedback, of the second.

    A stochastic step has no feedback on an example whose x is 0.
    """
    jacobian = np.zeros((len(references), len(references)))
    if not references:
        return jacobian
    for index in range(min(2, len(replayer.snapshots))):
        estimate = replayer.estimate_jacobian(references, index)
        if estimate is None:
            continue
        has_feedback = not np.isin(np.diag(estimate), (0, 1)).all()
        if has_feedback:
            return estimate
        if index == 0:
            jacobian = estimate
    return jacobian


def list_constants(replayer: LoopReplayer, variables: LoopVariables) -> list[Constant]:
    """Return the loop's settings: named rates, constants, arguments and numeric literals."""
    replayer.snapshots[0].restore()
    settings = [
        Constant(reference.get_number(), reference)
        for reference in variables.constant
        if _is_setting(reference)
    ]
    for code, frame in replayer.called_frames.items():
        for name in code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]:
            if isinstance(value := frame.f_locals.get(name), NUMBER_TYPES):
                settings.append(Constant(float(value), VariableReference.from_value(name, value)))
    # A learning rate that decays is not constant, so it is known by its name.
    changing = [Constant(reference.get_number(), reference) for reference in variables.changing]
    named_rates = [constant for constant in changing + settings if constant.is_named_as_rate()]

    functions = [replayer.body.__code__, *replayer.called_frames]
    codes = [code for function in functions for code in walk_code_objects(function)]
    literals = [value for code in codes for value in _list_literals(code)]
    return named_rates + settings + [Constant(abs(value)) for value in literals]


@lru_cache(maxsize=CODE_CACHE_SIZE)
def _list_literals(code: CodeType) -> list[float]:
    """Return the numeric literals in `code`. Since Python 3.14, `co_consts` lacks small ones."""
    instructions = dis.get_instructions(code)
    values = (
        item.argval for item in instructions if item.opname in ("LOAD_CONST", "LOAD_SMALL_INT")
    )
    return [value for value in values if type(value) in (int, float)]


def _is_setting(reference: VariableReference) -> bool:
    """Return False for an item of a sequence, and for a default value that a call may override."""
    is_sequence_item = reference.name.endswith("]") and not reference.name.endswith("']")
    is_default_value = isinstance(reference.root, list) and len(reference.keys) == 1
    return not (is_sequence_item or is_default_value)


def _order_by_name(pairs: list[tuple[VariableReference, VariableReference]]) -> list[Parameters]:
    """Return both (w, b) orders of each of `pairs`, with the one that the names suggest first."""

    def count_matching_roles(pair: Parameters) -> int:
        """Return how many of the two variables have a name that suggests their role in `pair`."""
        return (guess_role(pair[0].name) is Role.W) + (guess_role(pair[1].name) is Role.B)

    return [
        order
        for pair in pairs
        for order in sorted([pair, pair[::-1]], key=count_matching_roles, reverse=True)
    ]
