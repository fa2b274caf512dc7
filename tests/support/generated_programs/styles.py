"""The ways in which learners arrange the same gradient descent, as writers of source code.

A `write_` method appends lines to the style's `source`, and a `format_` or `get_` method returns
source text. Their arguments are source text too. Each subclass overrides methods of `Style`.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

from support.generated_programs.faults import Fault
from support.generated_programs.formulas import Formulas
from support.generated_programs.names import Names
from support.generated_programs.source import INDENT, Role, SourceBuilder


@dataclass
class Style(ABC):
    """Writes a program's training code in three parts, between which its surroundings can go.

    Attributes:
        rate: The learning rate, as a variable's name or a literal.
        step_count: The number of steps, likewise.
        records_cost: The program appends its cost to a history.
    """

    prefers_lists: ClassVar[bool] = False
    is_stochastic: ClassVar[bool] = False
    # The settings are arguments of a call, where a learner may write the rate as a literal.
    passes_settings: ClassVar[bool] = False

    source: SourceBuilder
    names: Names
    formulas: Formulas
    rate: str
    step_count: str
    records_cost: bool

    def write_definitions(self) -> None:  # noqa: B027
        """Write the functions and classes, if the style has any."""

    def write_initialization(self) -> None:
        """Write the statements that start a new model at w = 0 and b = 0."""
        self.source.add(f"{self.names.w} = 0")
        self.source.add(f"{self.names.b} = 0")
        if self.records_cost:
            self.source.add(f"{self.names.history} = []")

    @abstractmethod
    def write_training(self) -> None:
        """Write the statements that continue to train the model."""

    def get_parameters(self) -> tuple[str, str]:
        """Return the expressions for w and b after the training."""
        return self.names.w, self.names.b

    def get_history(self) -> str:
        """Return the expression for the list of costs after the training."""
        return self.names.history

    @property
    def has_alternate_form(self) -> bool:
        """Whether to write the style's second form, which its docstring describes."""
        return self.formulas.conventions.has_alternate_form

    @property
    def settings_role(self) -> Role:
        """The role of the line that uses the settings, which holds them if they are literals."""
        return Role.SETTING if self.step_count.isdigit() else Role.NONE

    def write_example_count(self, x: str) -> None:
        """Write the statement that stores the length of `x`."""
        self.source.add(f"{self.names.example_count} = len({x})")

    def write_updates(self, w: str, b: str, rate: str) -> None:
        """Write the two statements that move `w` and `b` by `rate` times their derivatives."""
        self.source.add(self.formulas.format_update(w, rate, self.names.dj_dw, Role.W), Role.W)
        self.source.add(self.formulas.format_update(b, rate, self.names.dj_db, Role.B), Role.B)

    def write_errors(self, x: str, y: str) -> None:
        """Write the prediction and the error, for whole arrays or for one example."""
        names, formulas = self.names, self.formulas
        prediction = formulas.format_prediction(names.w, names.b, x)
        self.source.add(f"{names.prediction} = {prediction}", Role.UPDATE)
        error = formulas.format_error(names.prediction, y)
        self.source.add(f"{names.error} = {error}", Role.UPDATE)

    def write_vectorized_gradient(self, x: str, y: str) -> None:
        """Write both derivatives, from the array of errors."""
        names, formulas = self.names, self.formulas
        dj_dw = formulas.format_derivative(formulas.format_w_term(names.error, x, y), Role.W)
        dj_db = formulas.format_derivative(formulas.format_b_term(names.error, x), Role.B)
        self.source.add(f"{names.dj_dw} = {dj_dw}", Role.W)
        self.source.add(f"{names.dj_db} = {dj_db}", Role.B)

    def write_example_loop(self, x: str, y: str) -> None:
        """Write the loop that adds each example's terms to the two derivatives."""
        source, names, formulas = self.source, self.names, self.formulas
        with source.add_block(f"for i in {formulas.format_example_range()}:", Role.UPDATE):
            self.write_errors(f"{x}[i]", f"{y}[i]")
            w_term = formulas.format_w_term(names.error, f"{x}[i]", f"{y}[i]")
            b_term = formulas.format_b_term(names.error, f"{x}[i]")
            source.add(formulas.format_accumulation(names.dj_dw, w_term, Role.W), Role.W)
            source.add(formulas.format_accumulation(names.dj_db, b_term, Role.B), Role.B)

    def write_cost(self, total: str, history: str) -> None:
        """Write the cost from `total`, the sum of squared errors, and append it to `history`."""
        if self.records_cost:
            self.source.add(f"{self.names.cost} = {self.formulas.format_cost(total)}", Role.COST)
            self.source.add(f"{history}.append({self.names.cost})")

    def format_array_total(self) -> str:
        """Return the sum of squared errors, from the array of errors."""
        return f"np.sum({self.formulas.format_square(self.names.error)})"

    def format_list_total(self, x: str, y: str) -> str:
        """Return the sum of squared errors, without NumPy."""
        square = self.formulas.format_square(f"({self.names.w} * u + {self.names.b} - v)")
        return f"sum({square} for u, v in zip({x}, {y}))"


class BareLoop(Style):
    """NumPy at the top level. The alternate form has no variables for the derivatives."""

    def write_training(self) -> None:
        names = self.names
        self.write_example_count(names.x)
        with self.source.add_block(f"for i in range({self.step_count}):", self.settings_role):
            self.write_errors(names.x, names.y)
            self.write_cost(self.format_array_total(), names.history)
            if self.has_alternate_form:
                self._write_inline_updates()
            else:
                self.write_vectorized_gradient(names.x, names.y)
                self.write_updates(names.w, names.b, self.rate)

    def _write_inline_updates(self) -> None:
        """Write both updates, each with its derivative in the same line."""
        names, formulas = self.names, self.formulas
        w_terms = formulas.format_w_term(names.error, names.x, names.y)
        dj_dw = formulas.format_derivative(w_terms, Role.W)
        self.source.add(formulas.format_update(names.w, self.rate, dj_dw, Role.W), Role.W)

        new_errors = formulas.format_error(f"{names.w} * {names.x} + {names.b}", names.y)
        errors = formulas.select(names.error, {Fault.SEQUENTIAL_UPDATE: new_errors})
        dj_db = formulas.format_derivative(formulas.format_b_term(errors, names.x), Role.B)
        self.source.add(formulas.format_update(names.b, self.rate, dj_db, Role.B), Role.B)


class NestedLoops(Style):
    """Plain Python at the top level. The alternate form counts its steps in a while loop."""

    prefers_lists = True

    def write_training(self) -> None:
        source, names = self.source, self.names
        self.write_example_count(names.x)
        source.add(f"{names.dj_dw} = {names.dj_db} = 0")
        if self.has_alternate_form:
            source.add("step = 0")
            with source.add_block(f"while step < {self.step_count}:", self.settings_role):
                self._write_step()
                source.add("step += 1")
        else:
            with source.add_block(f"for step in range({self.step_count}):", self.settings_role):
                self._write_step()

    def _write_step(self) -> None:
        """Write one step: reset the totals, loop over the examples, and update w and b."""
        source, names, formulas = self.source, self.names, self.formulas
        reset = formulas.select(
            f"{names.dj_dw}, {names.dj_db} = 0, 0", {Fault.TOTAL_NOT_RESET: f"{names.dj_dw} = 0"}
        )
        source.add(reset, Role.UPDATE)
        self.write_example_loop(names.x, names.y)
        dj_dw = formulas.format_average(names.dj_dw, Role.W)
        dj_db = formulas.format_average(names.dj_db, Role.B)
        source.add(formulas.format_update(names.w, self.rate, dj_dw, Role.W), Role.W)
        source.add(formulas.format_update(names.b, self.rate, dj_db, Role.B), Role.B)
        self.write_cost(self.format_list_total(names.x, names.y), names.history)


class Stochastic(Style):
    """An update after every example. The alternate form shuffles the examples in each epoch."""

    prefers_lists = True
    is_stochastic = True

    def write_training(self) -> None:
        source, names = self.source, self.names
        self.write_example_count(names.x)
        if self.has_alternate_form:
            source.add_import("import random")
            source.add("random.seed(1)")
            source.add(f"order = list(range({names.example_count}))")
        with source.add_block(f"for epoch in range({self.step_count}):", self.settings_role):
            if self.has_alternate_form:
                source.add("random.shuffle(order)")
                with source.add_block("for i in order:"):
                    self._write_step(f"{names.x}[i]", f"{names.y}[i]")
            else:
                with source.add_block(f"for xi, yi in zip({names.x}, {names.y}):"):
                    self._write_step("xi", "yi")
            self.write_cost(self.format_list_total(names.x, names.y), names.history)

    def _write_step(self, x: str, y: str) -> None:
        """Write the update for the one example `x`, `y`."""
        names, formulas = self.names, self.formulas
        self.write_errors(x, y)
        dj_dw = formulas.format_coefficient(formulas.format_w_term(names.error, x, y))
        dj_db = formulas.format_coefficient(formulas.format_b_term(names.error, x))
        self.source.add(f"{names.dj_dw} = {dj_dw}", Role.W)
        self.source.add(f"{names.dj_db} = {dj_db}", Role.B)
        self.write_updates(names.w, names.b, self.rate)


class Functions(Style):
    """A function each for the cost, the gradient and the descent, as in a course's assignment.

    In the alternate form, the gradient loops over the examples.
    """

    passes_settings = True

    def write_definitions(self) -> None:
        arguments = f"x, y, {self.names.w}, {self.names.b}"
        if self.records_cost:
            self._write_cost_function(arguments)
        self._write_gradient_function(arguments)
        self._write_descent_function(arguments)

    def write_initialization(self) -> None:
        self.source.add(f"{self.names.w}, {self.names.b} = 0.0, 0.0")

    def write_training(self) -> None:
        names = self.names
        arguments = f"{names.x}, {names.y}, {names.w}, {names.b}, {self.rate}, {self.step_count}"
        call = f"{self._format_results()} = {names.training_function}({arguments})"
        self.source.add(call, self.settings_role)

    def _format_results(self) -> str:
        """Return the variables that the descent function returns."""
        parameters = f"{self.names.w}, {self.names.b}"
        return f"{parameters}, {self.names.history}" if self.records_cost else parameters

    def _write_cost_function(self, arguments: str) -> None:
        """Write the function of `arguments` that returns the cost."""
        source, names = self.source, self.names
        with source.add_block(f"def compute_{names.cost}({arguments}):"):
            self.write_example_count("x")
            source.add(f"{names.error} = {names.w} * x + {names.b} - y", Role.COST)
            source.add(f"return {self.formulas.format_cost(self.format_array_total())}", Role.COST)
        source.add_blank_line()

    def _write_gradient_function(self, arguments: str) -> None:
        """Write `compute_gradient`, a function of `arguments` that returns both derivatives."""
        source, names, formulas = self.source, self.names, self.formulas
        with source.add_block(f"def compute_gradient({arguments}):"):
            self.write_example_count("x")
            if self.has_alternate_form:
                source.add(f"{names.dj_dw} = 0", Role.W)
                source.add(f"{names.dj_db} = 0", Role.B)
                self.write_example_loop("x", "y")
                dj_dw = formulas.format_average(names.dj_dw, Role.W)
                dj_db = formulas.format_average(names.dj_db, Role.B)
                indent = formulas.select("", {Fault.RETURN_IN_LOOP: INDENT})
                source.add(f"{indent}return {dj_dw}, {dj_db}", Role.UPDATE)
            else:
                self.write_errors("x", "y")
                self.write_vectorized_gradient("x", "y")
                source.add(f"return {names.dj_dw}, {names.dj_db}", Role.UPDATE)
        source.add_blank_line()

    def _write_descent_function(self, arguments: str) -> None:
        """Write the training function, which takes `arguments`, a rate and a step count."""
        source, names = self.source, self.names
        derivatives = self.formulas.select(
            f"{names.dj_dw}, {names.dj_db}",
            {Fault.SWAPPED_GRADIENTS: f"{names.dj_db}, {names.dj_dw}"},
        )
        header = f"def {names.training_function}({arguments}, {names.rate}, {names.step_count}):"
        with source.add_block(header):
            if self.records_cost:
                source.add(f"{names.history} = []")
            with source.add_block(f"for _ in range({names.step_count}):"):
                source.add(f"{derivatives} = compute_gradient({arguments})", Role.UPDATE)
                self.write_updates(names.w, names.b, names.rate)
                if self.records_cost:
                    source.add(f"{names.history}.append(compute_{names.cost}({arguments}))")
            source.add(f"return {self._format_results()}")
        source.add_blank_line()


class Estimator(Style):
    """A class with `fit` and `predict`, like scikit-learn's.

    In the alternate form, X is a matrix with one column, and w is an array with one item.
    """

    passes_settings = True

    def write_definitions(self) -> None:
        with self.source.add_block("class LinearRegression:"):
            self._write_constructor()
            self._write_predict_method()
            self._write_fit_method()

    def write_initialization(self) -> None:
        settings = f"{self.names.rate}={self.rate}, {self.names.step_count}={self.step_count}"
        self.source.add(f"model = LinearRegression({settings})", self.settings_role)

    def write_training(self) -> None:
        x = f"{self.names.x}.reshape(-1, 1)" if self.has_alternate_form else self.names.x
        self.source.add(f"model.fit({x}, {self.names.y})")

    def get_parameters(self) -> tuple[str, str]:
        index = "[0]" if self.has_alternate_form else ""
        return f"model.{self.names.w}{index}", f"model.{self.names.b}"

    def get_history(self) -> str:
        return f"model.{self.names.history}"

    def _write_constructor(self) -> None:
        """Write `__init__`, which stores the settings and starts at w = b = 0."""
        source, names = self.source, self.names
        # The defaults are never used, so a patch that edits them has found the wrong literal.
        with source.add_block(f"def __init__(self, {names.rate}=0.01, {names.step_count}=100):"):
            source.add(f"self.{names.rate} = {names.rate}")
            source.add(f"self.{names.step_count} = {names.step_count}")
            source.add(f"self.{names.w} = {'np.zeros(1)' if self.has_alternate_form else '0.0'}")
            source.add(f"self.{names.b} = 0.0")
            if self.records_cost:
                source.add(f"self.{names.history} = []")
        source.add_blank_line()

    def _write_predict_method(self) -> None:
        """Write `predict`, which returns the line's values."""
        w, b = f"self.{self.names.w}", f"self.{self.names.b}"
        if self.has_alternate_form:
            faulty = {Fault.MISSING_INTERCEPT: "", Fault.SUBTRACTED_INTERCEPT: f" - {b}"}
            prediction = f"np.dot(X, {w})" + self.formulas.select(f" + {b}", faulty)
        else:
            prediction = self.formulas.format_prediction(w, b, "X")
        with self.source.add_block("def predict(self, X):"):
            self.source.add(f"return {prediction}", Role.UPDATE)
        self.source.add_blank_line()

    def _write_fit_method(self) -> None:
        """Write `fit`, which holds the training loop."""
        source, names = self.source, self.names
        with source.add_block("def fit(self, X, y):"):
            source.add(f"{names.example_count} = X.shape[0]")
            with source.add_block(f"for _ in range(self.{names.step_count}):"):
                source.add(f"{names.prediction} = self.predict(X)", Role.UPDATE)
                error = self.formulas.format_error(names.prediction, "y")
                source.add(f"{names.error} = {error}", Role.UPDATE)
                self.write_cost(self.format_array_total(), f"self.{names.history}")
                if self.has_alternate_form:
                    self._write_matrix_gradient()
                else:
                    self.write_vectorized_gradient("X", "y")
                self.write_updates(f"self.{names.w}", f"self.{names.b}", f"self.{names.rate}")
            source.add("return self")
        source.add_blank_line()

    def _write_matrix_gradient(self) -> None:
        """Write both derivatives, for an X that is a matrix with one column."""
        names, formulas = self.names, self.formulas
        error_sum = f"np.sum({names.error})"
        w_total = formulas.select(f"np.dot(X.T, {names.error})", {Fault.MISSING_X: error_sum})
        self.source.add(f"{names.dj_dw} = {formulas.format_average(w_total, Role.W)}", Role.W)
        self.source.add(f"{names.dj_db} = {formulas.format_average(error_sum, Role.B)}", Role.B)


class DesignMatrix(Style):
    """A column of ones and a vector `theta`. In the alternate form, theta and y are columns."""

    def write_initialization(self) -> None:
        source, names = self.source, self.names
        self.write_example_count(names.x)
        source.add(f"X_b = np.c_[np.ones({names.example_count}), {names.x}]")
        if self.has_alternate_form:
            targets = self.formulas.select(
                f"{names.y}.reshape(-1, 1)", {Fault.FLAT_TARGETS: f"{names.y}.reshape(-1)"}
            )
            source.add(f"targets = {targets}", self._get_targets_role())
        source.add(f"theta = np.zeros({'(2, 1)' if self.has_alternate_form else 2})")
        if self.records_cost:
            source.add(f"{names.history} = []")

    def write_training(self) -> None:
        source, names, formulas = self.source, self.names, self.formulas
        y = "targets" if self.has_alternate_form else names.y
        with source.add_block(f"for i in range({self.step_count}):", self.settings_role):
            source.add(f"{names.prediction} = X_b @ theta", Role.UPDATE)
            source.add(f"{names.error} = {formulas.format_error(names.prediction, y)}", Role.UPDATE)
            self.write_cost(self.format_array_total(), names.history)
            gradient = formulas.format_average(f"X_b.T.dot({names.error})", Role.UPDATE)
            source.add(f"gradient = {gradient}", Role.UPDATE)
            update = formulas.format_update("theta", self.rate, "gradient", Role.UPDATE)
            source.add(update, Role.UPDATE)

    def get_parameters(self) -> tuple[str, str]:
        if self.has_alternate_form:
            return "theta[1, 0]", "theta[0, 0]"
        return "theta[1]", "theta[0]"

    def _get_targets_role(self) -> Role:
        """Return the role of the line that shapes y. Only a patch for its shape may edit it."""
        return Role.UPDATE if self.formulas.has_fault(Fault.FLAT_TARGETS) else Role.NONE


STYLES: dict[str, type[Style]] = {
    "bare_loop": BareLoop,
    "nested_loops": NestedLoops,
    "stochastic": Stochastic,
    "functions": Functions,
    "estimator": Estimator,
    "design_matrix": DesignMatrix,
}
