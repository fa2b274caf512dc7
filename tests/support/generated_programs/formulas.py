"""The expressions that all styles share, each in its correct form or with the program's fault."""

from dataclasses import dataclass
from random import Random

from support.generated_programs.faults import Fault
from support.generated_programs.source import Role


@dataclass(frozen=True)
class Conventions:
    """Choices of notation that are all correct.

    Attributes:
        coefficient: What multiplies the mean of the terms: 1 for J, 2 for the MSE, and -2 for the
            MSE with each error written as the target minus the prediction.
        uses_mean: Vectorized code calls `np.mean`, and not `np.sum`.
        divides_last: `total / m` is written in place of `(1 / m) * total`.
        uses_augmented_assignment: `w -= ...` is written in place of `w = w - ...`.
        has_alternate_form: The style's second form is used. Each style says what that is.
    """

    coefficient: int
    uses_mean: bool
    divides_last: bool
    uses_augmented_assignment: bool
    has_alternate_form: bool


def choose_conventions(generator: Random) -> Conventions:
    """Return a random choice of notation."""
    return Conventions(
        coefficient=generator.choice([1, 1, 2, -2]),
        uses_mean=generator.random() < 0.3,
        divides_last=generator.random() < 0.5,
        uses_augmented_assignment=generator.random() < 0.5,
        has_alternate_form=generator.random() < 0.5,
    )


@dataclass(frozen=True)
class Formulas:
    """Formats expressions and statements. Every argument but a `Role` is source text.

    Attributes:
        fault: The fault to inject, or None for the correct program.
        faulty_role: `Role.W` or `Role.B`, for a fault that can be in either parameter's code.
        example_count: The name of the variable that holds the number of examples.
    """

    conventions: Conventions
    fault: Fault | None
    faulty_role: Role
    example_count: str

    def has_fault(self, fault: Fault, role: Role = Role.UPDATE) -> bool:
        """Return whether `fault` is to be injected into the code that has `role`."""
        return self.fault is fault and self.faulty_role in role

    def select(self, correct: str, faulty: dict[Fault, str], role: Role = Role.UPDATE) -> str:
        """Return the text that `faulty` has for the program's fault, or else `correct`."""
        for fault, text in faulty.items():
            if self.has_fault(fault, role):
                return text
        return correct

    def format_prediction(self, w: str, b: str, x: str) -> str:
        """Return the expression `w * x + b`."""
        return self.select(
            f"{w} * {x} + {b}",
            {
                Fault.MISSING_INTERCEPT: f"{w} * {x}",
                Fault.SUBTRACTED_INTERCEPT: f"{w} * {x} - {b}",
                Fault.SWAPPED_PARAMETERS: f"{b} * {x} + {w}",
            },
        )

    def format_error(self, prediction: str, y: str) -> str:
        """Return the difference of `prediction` and `y`, in the order that the conventions need."""
        is_target_first = self.conventions.coefficient < 0
        if self.has_fault(Fault.REVERSED_ERROR):
            is_target_first = not is_target_first
        if not is_target_first:
            return f"{prediction} - {y}"
        return f"{y} - ({prediction})" if " " in prediction else f"{y} - {prediction}"

    def format_w_term(self, error: str, x: str, y: str) -> str:
        """Return one example's term of the derivative for w."""
        faulty = {Fault.MISSING_X: error, Fault.TIMES_Y: f"{error} * {y}"}
        return self.select(f"{error} * {x}", faulty)

    def format_b_term(self, error: str, x: str) -> str:
        """Return one example's term of the derivative for b."""
        return self.select(error, {Fault.EXTRA_X: f"{error} * {x}"})

    def format_coefficient(self, expression: str) -> str:
        """Return `expression` times the conventions' coefficient."""
        coefficient = self.conventions.coefficient
        return expression if coefficient == 1 else f"{coefficient} * {expression}"

    def format_average(self, total: str, role: Role) -> str:
        """Return the derivative, given the sum of its terms."""
        if self.has_fault(Fault.MISSING_MEAN, role) and role is not Role.UPDATE:
            return self.format_coefficient(total)
        if self.conventions.divides_last:
            return f"{self.format_coefficient(total)} / {self.example_count}"
        return f"({self.conventions.coefficient} / {self.example_count}) * {total}"

    def format_derivative(self, terms: str, role: Role) -> str:
        """Return the derivative, given the array of its terms."""
        if self.has_fault(Fault.MISSING_SUM, role):
            return self.format_average(terms, role)
        if self.conventions.uses_mean and not self.has_fault(Fault.MISSING_MEAN, role):
            return self.format_coefficient(f"np.mean({terms})")
        return self.format_average(f"np.sum({terms})", role)

    def format_update(self, parameter: str, rate: str, derivative: str, role: Role) -> str:
        """Return the statement that moves `parameter` against `derivative`."""
        change = self.select(f"{rate} * {derivative}", {Fault.MISSING_RATE: derivative}, role)
        sign = self.select("-", {Fault.ADDED_GRADIENT: "+"}, role)
        if self.conventions.uses_augmented_assignment:
            operator = self.select(f"{sign}=", {Fault.REVERSED_OPERATOR: "=-"}, role)
            return f"{parameter} {operator} {change}"
        target = self.select(parameter, {Fault.DISCARDED_UPDATE: f"{parameter}_new"}, role)
        return f"{target} = {parameter} {sign} {change}"

    def format_example_range(self) -> str:
        """Return the `range` over the indices of the examples."""
        m = self.example_count
        return self.select(
            f"range({m})",
            {
                Fault.SKIPPED_FIRST_EXAMPLE: f"range(1, {m})",
                Fault.SKIPPED_LAST_EXAMPLE: f"range({m} - 1)",
            },
        )

    def format_accumulation(self, total: str, term: str, role: Role) -> str:
        """Return the statement that adds `term` to `total`."""
        return f"{total} {self.select('+=', {Fault.OVERWRITTEN_TOTAL: '='}, role)} {term}"

    def format_square(self, error: str) -> str:
        """Return the square of `error`."""
        return self.select(f"{error} ** 2", {Fault.COST_NOT_SQUARED: f"{error} * 2"})

    def format_cost(self, total: str) -> str:
        """Return J or the MSE, whichever the gradient belongs to, given the sum of squares."""
        m = self.example_count
        if self.conventions.coefficient != 1:
            return f"{total} / {m}"
        divisor = self.select(f"(2 * {m})", {Fault.COST_TIMES_M: f"2 * {m}"})
        if self.conventions.divides_last:
            return f"{total} / {divisor}"
        return f"1 / {divisor} * {total}"
