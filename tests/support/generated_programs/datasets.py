"""The training sets of generated programs, and the statements that define them there.

Each `build_` function draws from `generator`, and uses the variable names in `names`. `as_list`
asks for Python lists in place of arrays where possible. Every x lies within a few units of 0, so
that gradient descent converges in tens of milliseconds.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random

import numpy as np
from support.generated_programs.names import Names

DATA_FILE_NAME = "measurements.csv"


@dataclass(frozen=True)
class Dataset:
    """The training data, and the code that leaves it in the variables `names.x` and `names.y`.

    Attributes:
        new_input: An expression for one unseen input, on the scale of the training inputs.
        short_step_count: The step count for `TOO_FEW_STEPS`, if the data calls for a certain one.
    """

    x: np.ndarray
    y: np.ndarray
    statements: list[str]
    imports: list[str] = field(default_factory=list)
    files: dict[str, str] = field(default_factory=dict)
    new_input: str = "7"
    short_step_count: int | None = None


def _format_column(values: list[float], as_list: bool) -> str:
    """Return the source text of `values`, as a list or as a NumPy array."""
    return str(values) if as_list else f"np.array({values})"


def _build_literal_dataset(x, y, names: Names, as_list: bool, **options) -> Dataset:
    """Return a data set whose `x` and `y` are typed out. `options` are fields of `Dataset`."""
    statements = [
        f"{names.x} = {_format_column(x, as_list)}",
        f"{names.y} = {_format_column(y, as_list)}",
    ]
    return Dataset(np.array(x, dtype=float), np.array(y, dtype=float), statements, **options)


def _draw_line(generator: Random) -> tuple[float, float]:
    """Return a true slope and intercept."""
    return generator.choice([-3, -1.5, 0.8, 2, 2.5, 4]), generator.choice([-4, 1, 3, 5, 10])


def _draw_noisy_points(generator: Random, row_count: int, noise: float = 0.5):
    """Return lists of x and y, rounded as a person would type them."""
    slope, intercept = _draw_line(generator)
    x = [tenths / 10 for tenths in generator.sample(range(2, 50), row_count)]
    y = [round(slope * value + intercept + generator.gauss(0, noise), 1) for value in x]
    return x, y


def build_noisy(generator: Random, names: Names, as_list: bool) -> Dataset:
    """Return 6 to 12 points near a line."""
    x, y = _draw_noisy_points(generator, generator.randint(6, 12))
    return _build_literal_dataset(x, y, names, as_list)


def build_exact(generator: Random, names: Names, as_list: bool) -> Dataset:
    """Return a few integer points that lie exactly on a line."""
    first = generator.choice([-2, 0, 1])
    x = list(range(first, first + generator.randint(4, 6)))
    slope, intercept = generator.choice([-2, 2, 3]), generator.choice([-1, 1, 5])
    return _build_literal_dataset(x, [slope * value + intercept for value in x], names, as_list)


def build_y_equal_to_x(generator: Random, names: Names, as_list: bool) -> Dataset:
    """Return data whose x and y are equal, so that their values cannot tell them apart."""
    x = list(range(1, generator.randint(5, 6)))
    return _build_literal_dataset(x, x, names, as_list)


def build_step_count_in_data(generator: Random, names: Names, as_list: bool) -> Dataset:
    """Return integers among which is 10, the step count of the faulty program."""
    y = generator.choice([[2, 4, 6, 8, 10], [10, 13, 15, 19, 21], [4, 7, 10, 13, 16]])
    return _build_literal_dataset([1, 2, 3, 4, 5], y, names, as_list, short_step_count=10)


def build_mostly_noise(generator: Random, names: Names, as_list: bool) -> Dataset:
    """Return data whose best line explains a tenth to a third of the variance of y."""
    while True:
        x, y = _draw_noisy_points(generator, 14, noise=6)
        if 0.1 < np.corrcoef(x, y)[0, 1] ** 2 < 1 / 3:
            return _build_literal_dataset(x, y, names, as_list)


def build_y_computed_from_x(generator: Random, names: Names, as_list: bool) -> Dataset:
    """Return data whose y the program computes from x, with seeded noise if it uses NumPy."""
    slope, intercept = _draw_line(generator)
    if as_list:
        statements = [
            f"{names.x} = [k / 2 for k in range(8)]",
            f"{names.y} = [{intercept} + {slope} * value for value in {names.x}]",
        ]
        x = np.arange(8) / 2
        return Dataset(x, intercept + slope * x, statements)

    seed, row_count = generator.randint(0, 99), generator.choice([20, 30])
    statements = [
        f"np.random.seed({seed})",
        f"{names.x} = 2 * np.random.rand({row_count})",
        f"{names.y} = {intercept} + {slope} * {names.x} + 0.3 * np.random.randn({row_count})",
    ]
    state = np.random.RandomState(seed)
    x = 2 * state.rand(row_count)
    return Dataset(x, intercept + slope * x + 0.3 * state.randn(row_count), statements)


def build_scaled(generator: Random, names: Names, as_list: bool) -> Dataset:
    """Return house prices whose x is standardized, or scaled to run from 0 to 1."""
    areas = generator.sample(range(600, 3200, 50), generator.randint(6, 9))
    prices = [round(40 + 0.15 * area + generator.gauss(0, 20)) for area in areas]
    if generator.random() < 0.6:
        shift, divisor = np.mean(areas), np.std(areas)
        constants = ["shift = area.mean()", "scale = area.std()"]
    else:
        shift, divisor = min(areas), np.ptp(areas)
        constants = ["shift = area.min()", "scale = area.max() - area.min()"]
    statements = [
        f"area = np.array({areas})",
        f"{names.y} = {_format_column(prices, as_list)}",
        *constants,
        f"{names.x} = (area - shift) / scale",
    ]
    x = (np.array(areas) - shift) / divisor
    return Dataset(x, np.array(prices, dtype=float), statements, new_input="(1800 - shift) / scale")


def build_split(generator: Random, names: Names, as_list: bool) -> Dataset:
    """Return the first 12 of 15 points, which the program splits into training and test sets."""
    x, y = _draw_noisy_points(generator, 15)
    statements = [
        f"all_inputs = {_format_column(x, as_list)}",
        f"all_targets = {_format_column(y, as_list)}",
        "split = int(0.8 * len(all_inputs))",
        f"{names.x}, x_test = all_inputs[:split], all_inputs[split:]",
        f"{names.y}, y_test = all_targets[:split], all_targets[split:]",
    ]
    return Dataset(np.array(x[:12]), np.array(y[:12]), statements, new_input="x_test[0]")


def build_from_file(generator: Random, names: Names, as_list: bool) -> Dataset:
    """Return data that the program reads with csv, NumPy or pandas. Its first column is unused."""
    x, y = _draw_noisy_points(generator, generator.randint(8, 14))
    rows = [f"{index + 1},{x[index]},{y[index]}\n" for index in range(len(x))]
    if as_list:
        imports = ["import csv"]
        statements = [
            f'with open("{DATA_FILE_NAME}") as file:',
            "    rows = list(csv.DictReader(file))",
            f'{names.x} = [float(row["dose"]) for row in rows]',
            f'{names.y} = [float(row["response"]) for row in rows]',
        ]
    elif generator.random() < 0.5:
        imports = []
        statements = [
            f'data = np.loadtxt("{DATA_FILE_NAME}", delimiter=",", skiprows=1)',
            f"{names.x} = data[:, 1]",
            f"{names.y} = data[:, 2]",
        ]
    else:
        imports = ["import pandas as pd"]
        statements = [
            f'data = pd.read_csv("{DATA_FILE_NAME}")',
            f'{names.x} = data["dose"].values',
            f'{names.y} = data["response"].values',
        ]
    files = {DATA_FILE_NAME: "id,dose,response\n" + "".join(rows)}
    return Dataset(np.array(x), np.array(y), statements, imports, files)


DATASET_BUILDERS: dict[str, Callable[[Random, Names, bool], Dataset]] = {
    "noisy": build_noisy,
    "exact": build_exact,
    "y_equal_to_x": build_y_equal_to_x,
    "y_computed_from_x": build_y_computed_from_x,
    "step_count_in_data": build_step_count_in_data,
    "mostly_noise": build_mostly_noise,
    "scaled": build_scaled,
    "split": build_split,
    "from_file": build_from_file,
}
