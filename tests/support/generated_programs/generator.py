"""Compose a program from a seed.

All random choices go into a `_Recipe`. Writing the recipe without a fault gives the correct
program, writing it with one gives the broken program, and the line that differs is the broken line.
"""

import math
from contextlib import nullcontext
from dataclasses import dataclass, replace
from enum import StrEnum, auto
from random import Random

import numpy as np
from support.generated_programs.datasets import DATASET_BUILDERS, Dataset
from support.generated_programs.faults import ACCEPTABLE_IDS, Fault
from support.generated_programs.formulas import Conventions, Formulas, choose_conventions
from support.generated_programs.names import Names, choose_names
from support.generated_programs.settings import Settings, choose_settings
from support.generated_programs.source import Role, SourceBuilder, SourceLine
from support.generated_programs.styles import STYLES, DesignMatrix, Style
from support.generated_programs.surroundings import (
    SAVED_MODEL_FILES,
    STAGE_COUNT,
    Surrounding,
    choose_surroundings,
    write_preprocessing,
    write_reporting,
    write_runs,
)

CORRECT_PROGRAM_FRACTION = 0.3
# Common faults, and those that few styles can have, are drawn more often. The rest have weight 1.
FAULT_WEIGHTS = {
    Fault.RATE_TOO_HIGH: 2,
    Fault.TOO_FEW_STEPS: 2,
    Fault.REVERSED_ERROR: 1.5,
    Fault.SEQUENTIAL_UPDATE: 10,
    Fault.RETURN_IN_LOOP: 6,
    Fault.FLAT_TARGETS: 3,
    Fault.SWAPPED_GRADIENTS: 3,
    Fault.TOTAL_NOT_RESET: 3,
    Fault.OVERWRITTEN_TOTAL: 2,
}


class InputFormat(StrEnum):
    """How the program is given to the checker."""

    TEXT = auto()
    SCRIPT = auto()
    NOTEBOOK = auto()


@dataclass(frozen=True)
class GeneratedProgram:
    """A program and the truth about it.

    Attributes:
        lines: The program to check, with its fault if it has one.
        broken_line: The number of the faulty line in `text`, from 1, or None.
        files: The other files in the program's directory, by name.
        expressions: Python expressions for w, b, x and y, to evaluate after the program has run.
    """

    seed: int
    style: str
    data: str
    surroundings: frozenset[Surrounding]
    input_format: InputFormat
    fault: Fault | None
    lines: tuple[SourceLine, ...]
    correct_text: str
    broken_line: int | None
    files: dict[str, str]
    expressions: dict[str, str]

    @property
    def text(self) -> str:
        """The source text of the program, with its fault if it has one."""
        return _join_lines(self.lines)

    @property
    def acceptable_ids(self) -> set[str]:
        """The mistake ids that truly describe the fault, or none for a correct program."""
        return ACCEPTABLE_IDS[self.fault] if self.fault else set()

    def describe_axes(self) -> str:
        """Return one line that gives the style, data, surroundings, format and fault."""
        surroundings = "+".join(sorted(self.surroundings)) or "none"
        return (
            f"style={self.style} data={self.data} surroundings={surroundings} "
            f"format={self.input_format} fault={self.fault or 'none'}"
        )


@dataclass(frozen=True)
class _Recipe:
    """Every random choice for one program, except its fault."""

    style_class: type[Style]
    names: Names
    conventions: Conventions
    dataset: Dataset
    settings: Settings
    surroundings: frozenset[Surrounding]
    faulty_role: Role
    records_cost: bool
    has_literal_settings: bool
    has_main_guard: bool


def generate_program(seed: int) -> GeneratedProgram:
    """Return the program for `seed`. The same seed always gives the same program."""
    generator = Random(seed)
    style_name = generator.choice(list(STYLES))
    data_name = generator.choice(list(DATASET_BUILDERS))
    input_format = generator.choices(list(InputFormat), weights=[2, 2, 1])[0]
    recipe = _choose_recipe(generator, STYLES[style_name], data_name)
    fault = _choose_fault(generator, recipe)

    style = _write_program(recipe, fault)
    lines = style.source.get_lines()
    correct_lines = _write_program(recipe, None).source.get_lines()
    w, b = style.get_parameters()
    has_saved_model = Surrounding.SAVED_MODEL in recipe.surroundings
    return GeneratedProgram(
        seed=seed,
        style=style_name,
        data=data_name,
        surroundings=recipe.surroundings,
        input_format=input_format,
        fault=fault,
        lines=lines,
        correct_text=_join_lines(correct_lines),
        broken_line=_find_only_difference(correct_lines, lines),
        files=recipe.dataset.files | (SAVED_MODEL_FILES if has_saved_model else {}),
        expressions={"w": w, "b": b, "x": recipe.names.x, "y": recipe.names.y},
    )


def _choose_recipe(generator: Random, style_class: type[Style], data_name: str) -> _Recipe:
    """Return a random recipe for the style `style_class` and the data set `data_name`."""
    names = choose_names(generator)
    conventions = choose_conventions(generator)
    if style_class is DesignMatrix:
        # With a negated gradient on one line, a sign fault could be blamed on either of two lines.
        conventions = replace(conventions, coefficient=abs(conventions.coefficient))
    dataset = DATASET_BUILDERS[data_name](generator, names, style_class.prefers_lists)
    surroundings = choose_surroundings(generator)
    settings = choose_settings(
        generator,
        dataset,
        gradient_factor=abs(conventions.coefficient),
        is_stochastic=style_class.is_stochastic,
        stage_count=STAGE_COUNT if Surrounding.STAGES in surroundings else 1,
    )
    return _Recipe(
        style_class=style_class,
        names=names,
        conventions=conventions,
        dataset=dataset,
        settings=settings,
        surroundings=surroundings,
        faulty_role=generator.choice([Role.W, Role.B]),
        records_cost=generator.random() < 0.5 or Surrounding.HISTORY_PLOT in surroundings,
        has_literal_settings=generator.random() < 0.35,
        has_main_guard=style_class.passes_settings and generator.random() < 0.3,
    )


def _choose_fault(generator: Random, recipe: _Recipe) -> Fault | None:
    """Return None, or one of the faults that change exactly one line of this recipe."""
    if generator.random() < CORRECT_PROGRAM_FRACTION:
        return None
    correct_lines = _write_program(recipe, None).source.get_lines()
    faults = [
        fault
        for fault in Fault
        if not _is_masked_by_data(recipe, fault)
        and _find_only_difference(correct_lines, _write_program(recipe, fault).source.get_lines())
    ]
    return generator.choices(faults, [FAULT_WEIGHTS.get(fault, 1) for fault in faults])[0]


def _is_masked_by_data(recipe: _Recipe, fault: Fault) -> bool:
    """Return whether `fault` gives the same values here as correct code or another fault does."""
    x, y = recipe.dataset.x, recipe.dataset.y
    if fault is Fault.SEQUENTIAL_UPDATE:
        # On centered x, the derivative for b does not depend on w.
        return math.isclose(x.mean(), 0, abs_tol=1e-9)
    if fault is Fault.TIMES_Y:
        # Where y is proportional to x, this only changes the learning rate of w.
        return np.linalg.matrix_rank([x, y]) == 1
    if fault in (Fault.MISSING_MEAN, Fault.MISSING_RATE):
        # With a learning rate of 1 / m, leaving out either factor gives the same step.
        return math.isclose(recipe.settings.rate * len(x), 1)
    return False


def _write_program(recipe: _Recipe, fault: Fault | None) -> Style:
    """Write the whole program, and return the style whose `source` holds it."""
    names, settings = recipe.names, recipe.settings
    rate = settings.excessive_rate if fault is Fault.RATE_TOO_HIGH else settings.rate
    step_count = settings.step_count
    if fault is Fault.TOO_FEW_STEPS and settings.short_step_count:
        step_count = settings.short_step_count

    is_sweep = Surrounding.RATE_SWEEP in recipe.surroundings
    has_literal_rate = (
        recipe.has_literal_settings and recipe.style_class.passes_settings and not is_sweep
    )
    source = SourceBuilder()
    style = recipe.style_class(
        source=source,
        names=names,
        formulas=Formulas(recipe.conventions, fault, recipe.faulty_role, names.example_count),
        rate=f"{rate:g}" if has_literal_rate else names.rate,
        step_count=str(step_count) if recipe.has_literal_settings else names.step_count,
        records_cost=recipe.records_cost,
    )

    style.write_definitions()
    main_guard = 'if __name__ == "__main__":'
    with source.add_block(main_guard) if recipe.has_main_guard else nullcontext():
        _write_data(source, recipe.dataset)
        write_preprocessing(style, recipe.surroundings)
        source.add_blank_line()
        if not (has_literal_rate or is_sweep):
            source.add(f"{names.rate} = {rate:g}", Role.SETTING)
        if not recipe.has_literal_settings:
            source.add(f"{names.step_count} = {step_count}", Role.SETTING)
        write_runs(style, recipe.surroundings, settings.rate)
        source.add_blank_line()
        write_reporting(style, recipe.surroundings, recipe.dataset)
    return style


def _write_data(source: SourceBuilder, dataset: Dataset) -> None:
    """Add the imports and the statements that define `dataset` to `source`."""
    for statement in dataset.imports:
        source.add_import(statement)
    for statement in dataset.statements:
        source.add(statement)


def _find_only_difference(
    correct_lines: tuple[SourceLine, ...], lines: tuple[SourceLine, ...]
) -> int | None:
    """Return the number of the line that differs, or None unless exactly one does."""
    if len(lines) != len(correct_lines):
        return None
    pairs = enumerate(zip(correct_lines, lines, strict=True), start=1)
    line_numbers = [number for number, (correct, line) in pairs if correct.text != line.text]
    return line_numbers[0] if len(line_numbers) == 1 else None


def _join_lines(lines: tuple[SourceLine, ...]) -> str:
    """Return `lines` as source text."""
    return "".join(f"{line.text}\n" for line in lines)
