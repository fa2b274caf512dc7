"""The type of a catalog entry, and the correct formula from which each entry deviates.

A cost, a gradient or a step is computed in stages. Each example gives an error, each error gives a
term, the terms are summed, a factor turns the sum into a mean, and a step subtracts the learning
rate times that mean. A `Mistake` lists wrong variants of one or more stages. Variants of different
stages combine, so a pair of mistakes needs no entry of its own.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Flag, StrEnum, auto
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from costcheck.mistakes.ids import MistakeId
from costcheck.mistakes.sample import Sample
from costscape.validation import FloatArray


class Quantity(StrEnum):
    """What a formula computes."""

    COST = "cost"
    DJ_DW = "dj_dw"
    DJ_DB = "dj_db"


class Context(Flag):
    """The kinds of code in which a mistake can be found: one for each check, and `diagnose`'s."""

    NONE = 0
    COST = auto()
    GRADIENT = auto()
    STEP = auto()
    PROGRAM = auto()
    ANY_FUNCTION = COST | GRADIENT | STEP


class ParameterUpdate(NamedTuple):
    """The values before and after a step. `value` is w and `other` is b, or the reverse."""

    value: FloatArray
    other: FloatArray
    new_value: FloatArray
    new_other: FloatArray


type ErrorFormula = Callable[[Sample], FloatArray]
type TermFormula = Callable[[FloatArray, Sample], FloatArray]
type WeightFormula = Callable[[FloatArray, int], ArrayLike]
type FactorFormula = Callable[[int], float]
type GradientPointFormula = Callable[[ParameterUpdate], tuple[FloatArray, FloatArray]]
type DecrementFormula = Callable[[ParameterUpdate], FloatArray]


@dataclass(frozen=True, eq=False, kw_only=True)
class FormulaStages:
    """Variants of each stage of the calculation. An empty stage is as in `REFERENCE_FORMULA`.

    Attributes:
        errors: Each example's error, from the sample.
        cost_terms: Each example's term of J, from the errors and the sample.
        dj_dw_terms: Each example's term of dj_dw, from the same.
        dj_db_terms: Each example's term of dj_db, from the same.
        weights: Each example's weight in the sum, from the examples' indices and m.
        cost_factors: The cost as a multiple of J, from m.
        gradient_factors: The gradient as a multiple of the gradient of J, from m.
        gradient_points: The (value, other) parameter pair at which a step evaluates the gradient.
        decrements: The expression that equals the learning rate times the gradient.
    """

    errors: Sequence[ErrorFormula] = ()
    cost_terms: Sequence[TermFormula] = ()
    dj_dw_terms: Sequence[TermFormula] = ()
    dj_db_terms: Sequence[TermFormula] = ()
    weights: Sequence[WeightFormula] = ()
    cost_factors: Sequence[FactorFormula] = ()
    gradient_factors: Sequence[FactorFormula] = ()
    gradient_points: Sequence[GradientPointFormula] = ()
    decrements: Sequence[DecrementFormula] = ()


REFERENCE_FORMULA = FormulaStages(
    errors=[lambda sample: sample.w * sample.x + sample.b - sample.y],
    cost_terms=[lambda error, sample: error * error / 2],
    dj_dw_terms=[lambda error, sample: error * sample.x],
    dj_db_terms=[lambda error, sample: error],
    weights=[lambda index, m: np.ones_like(index)],
    cost_factors=[lambda m: 1],
    gradient_factors=[lambda m: 1],
    gradient_points=[lambda update: (update.value, update.other)],
    decrements=[lambda update: update.value - update.new_value],
)


@dataclass(frozen=True, eq=False)
class Mistake(FormulaStages):
    """One entry of the catalog. Entries compare by identity, since several can share an id.

    Attributes:
        id: The public name.
        summary: What is wrong, as a predicate that follows a subject such as "the step for w".
            It is a template for `format_summary`.
        explanation: Why that is wrong, in whole sentences.
        hint: Where to look. It is shown when there is no fix to show.
        detected_in: Where dedicated code detects the mistake, if it has no formula.
        accepts_any_factor: The sum is so wrong that no constant factor is right or wrong with it.
        is_valid_variant: It differs from J, but a whole program may choose it and be correct.
        has_other_uses: A correct program may compute this value too, though not as its cost.
    """

    id: MistakeId
    summary: str
    explanation: str = ""
    hint: str = ""
    detected_in: Context = Context.NONE
    accepts_any_factor: bool = False
    is_valid_variant: bool = False
    has_other_uses: bool = False

    @property
    def contexts(self) -> Context:
        """Every kind of code in which this mistake can be found."""
        contexts = self.detected_in
        if self.errors or self.weights:
            contexts |= Context.ANY_FUNCTION | Context.PROGRAM
        if self.cost_terms or self.cost_factors:
            contexts |= Context.COST | Context.PROGRAM
        if self.dj_dw_terms or self.dj_db_terms or self.gradient_factors:
            contexts |= Context.GRADIENT | Context.STEP | Context.PROGRAM
        if self.gradient_points or self.decrements:
            contexts |= Context.STEP | Context.PROGRAM
        return contexts

    def format_summary(self, parameter: str | None = None, detail: str = "") -> str:
        """Return `summary` with its fields {name}, {other} and {detail} filled in.

        Args:
            parameter: "w" or "b" if only that parameter has the mistake. Any other value means
                that both have it.
            detail: What is particular to this case, such as the text of an exception.
        """
        if parameter == "w":
            name, other = "w", "b"
        elif parameter == "b":
            name, other = "b", "w"
        else:
            name, other = "w and b", "w or b"
        return self.summary.format(name=name, other=other, detail=detail)


# The mistakes that one formula contains. The correct formula has the empty tuple.
type MistakeSet = tuple[Mistake, ...]


def has_only_valid_variants(mistakes: MistakeSet) -> bool:
    """Return whether a program may choose all of `mistakes`, such as the MSE, and be correct."""
    return all(mistake.is_valid_variant for mistake in mistakes)
