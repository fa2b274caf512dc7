"""The surroundings axis: what a program does before, around and after its training."""

from enum import StrEnum, auto
from random import Random

from support.generated_programs.datasets import Dataset
from support.generated_programs.styles import Style

STAGE_COUNT = 4
MODEL_FILE_NAME = "model.json"
# A program's directory already has this file, so that overwriting it can be detected.
SAVED_MODEL_FILES = {MODEL_FILE_NAME: '{"slope": 0.5, "intercept": 0.5}\n'}
# The checker never gets this module. The oracle does, to learn what the program would have done.
MISSING_MODULE_FILES = {
    "course_helpers.py": (
        "def remove_outliers(x, y):\n    return x, y\n\n\ndef plot_line(x, y, w, b):\n    pass\n"
    )
}
# A program with several runs or stages appends the (w, b) of each to this list.
RESULTS_NAME = "results"


class Surrounding(StrEnum):
    """One thing that a generated program may do besides a single run of gradient descent."""

    HISTORY_PLOT = auto()
    PREDICTION = auto()
    SAVED_MODEL = auto()
    RATE_SWEEP = auto()
    STAGES = auto()
    PANDAS_CLEANING = auto()  # calls that real pandas has, and that the page's pandas lacks
    MISSING_DATA_IMPORT = auto()  # a missing module through which the training data passes
    MISSING_PLOT_IMPORT = auto()  # a missing module that is used only after the training


PROBABILITIES = {
    Surrounding.HISTORY_PLOT: 0.25,
    Surrounding.PREDICTION: 0.35,
    Surrounding.SAVED_MODEL: 0.15,
    Surrounding.RATE_SWEEP: 0.12,
    Surrounding.STAGES: 0.12,
    Surrounding.PANDAS_CLEANING: 0.08,
    Surrounding.MISSING_DATA_IMPORT: 0.04,
    Surrounding.MISSING_PLOT_IMPORT: 0.04,
}


def choose_surroundings(generator: Random) -> frozenset[Surrounding]:
    """Return any number of surroundings, each chosen independently of the others."""
    chosen = {key for key, probability in PROBABILITIES.items() if generator.random() < probability}
    if Surrounding.RATE_SWEEP in chosen:
        chosen.discard(Surrounding.STAGES)
    return frozenset(chosen)


def write_preprocessing(style: Style, surroundings: frozenset[Surrounding]) -> None:
    """Write the statements between the data and the training. They leave the values unchanged."""
    source, x, y = style.source, style.names.x, style.names.y
    if Surrounding.PANDAS_CLEANING in surroundings:
        conversion = "tolist" if style.prefers_lists else "to_numpy"
        source.add_import("import pandas as pd")
        source.add(f'df = pd.DataFrame({{"input": {x}, "output": {y}}})')
        source.add("df.dropna(inplace=True)")
        source.add("df = df.drop_duplicates()")
        source.add(f'{x} = df["input"].{conversion}()')
        source.add(f'{y} = df["output"].{conversion}()')
    if Surrounding.MISSING_DATA_IMPORT in surroundings:
        source.add_import("from course_helpers import remove_outliers")
        source.add(f"{x}, {y} = remove_outliers({x}, {y})")


def write_runs(style: Style, surroundings: frozenset[Surrounding], rate: float) -> None:
    """Write one run, one run in stages, or a sweep of learning rates that ends with `rate`."""
    source = style.source
    w, b = style.get_parameters()
    if Surrounding.RATE_SWEEP in surroundings:
        source.add(f"{RESULTS_NAME} = []")
        with source.add_block(f"for {style.rate} in [{rate / 100:g}, {rate / 10:g}, {rate:g}]:"):
            style.write_initialization()
            style.write_training()
            source.add(f"{RESULTS_NAME}.append(({w}, {b}))")
    elif Surrounding.STAGES in surroundings:
        style.write_initialization()
        source.add(f"{RESULTS_NAME} = []")
        with source.add_block(f"for stage in range({STAGE_COUNT}):"):
            style.write_training()
            source.add(f"{RESULTS_NAME}.append(({w}, {b}))")
    else:
        style.write_initialization()
        style.write_training()


def write_reporting(style: Style, surroundings: frozenset[Surrounding], dataset: Dataset) -> None:
    """Write the statements that use the trained model."""
    source, names = style.source, style.names
    w, b = style.get_parameters()
    source.add(f'print("slope:", {w}, "intercept:", {b})')
    if style.records_cost:
        source.add(f'print("final {names.cost}:", {style.get_history()}[-1])')
    if Surrounding.PREDICTION in surroundings:
        source.add(f"new_input = {dataset.new_input}")
        source.add(f'print("predicted:", {w} * new_input + {b})')
    if Surrounding.SAVED_MODEL in surroundings:
        source.add_import("import json")
        with source.add_block(f'with open("{MODEL_FILE_NAME}", "w") as file:'):
            source.add(f'json.dump({{"slope": str({w}), "intercept": str({b})}}, file)')
    if Surrounding.HISTORY_PLOT in surroundings:
        source.add_import("import matplotlib.pyplot as plt")
        source.add(f"plt.plot({style.get_history()})")
        source.add('plt.xlabel("iteration")')
        source.add("plt.show()")
    if Surrounding.MISSING_PLOT_IMPORT in surroundings:
        source.add_import("from course_helpers import plot_line")
        source.add(f"plot_line({names.x}, {names.y}, {w}, {b})")
