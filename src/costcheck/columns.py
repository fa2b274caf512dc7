"""Find the columns of numbers among a program's variables, and the pairs that may be x and y.

A column is any sequence of numbers: a list, an array, or a part of a table or a matrix.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, permutations
from typing import Protocol, cast

import numpy as np

from costcheck.naming import Role, guess_role
from costcheck.references import OpaqueValueError, convert_to_array
from costscape.validation import FloatArray

MAX_COLUMN_COUNT = 40  # in one table, and in all the values together

type _NamedValues = Iterable[tuple[str, object]]


class _DataFrame(Protocol):
    """The interface that the tables of pandas and polars share."""

    columns: Iterable[object]

    def __getitem__(self, key: object) -> object: ...


@dataclass(frozen=True, eq=False)
class Column:
    """A 1-D array, and every expression that has those values, in the order they were found."""

    values: FloatArray
    names: list[str]

    @cached_property
    def mean(self) -> float:
        """The mean of the values that are not nan."""
        return float(np.nanmean(self.values))

    def has_role(self, role: Role) -> bool:
        """Return whether any of the column's names suggests `role`."""
        return any(guess_role(name) is role for name in self.names)


def find_columns(named_values: _NamedValues) -> list[Column]:
    """Return each distinct column in `named_values` whose numbers are not all equal."""
    columns: dict[bytes, Column] = {}
    for name, value in named_values:
        with suppress(Exception, OpaqueValueError):  # The latter derives from BaseException.
            for column_name, values in _extract_columns(name, value):
                is_varying = np.fmin.reduce(values) < np.fmax.reduce(values)  # Both ignore nan.
                if is_varying and len(columns) < MAX_COLUMN_COUNT:
                    column = columns.setdefault(values.tobytes(), Column(values, []))
                    column.names.append(column_name)
    return list(columns.values())


def list_column_pairs(columns: list[Column]) -> list[tuple[Column, Column]]:
    """Return every pair of equally long columns. Those whose names suggest (x, y) come first."""
    pairs = [(x, y) for x, y in permutations(columns, 2) if len(x.values) == len(y.values)]
    return sorted(pairs, key=_count_matching_roles, reverse=True)


def _count_matching_roles(pair: tuple[Column, Column]) -> int:
    """Return how many columns of the (x, y) `pair` have a name that suggests their role."""
    x_column, y_column = pair
    return sum([x_column.has_role(Role.X), y_column.has_role(Role.Y)])


def _extract_columns(name: str, value: object) -> Iterator[tuple[str, FloatArray]]:
    """Yield `value` if it is one column, or else the columns inside it, each with its name."""
    parts = _split_container(name, value)
    if parts is None:
        if not isinstance(value, list | tuple | range) and not _is_array_like(value):
            return
        array = convert_to_array(value)
        if not array.dtype.names and array.squeeze().ndim == 1:
            yield name, array.squeeze().astype(float)
            return
        parts = _split_array(name, array)
    for part_name, part in islice(parts, MAX_COLUMN_COUNT):
        with suppress(ValueError, TypeError):  # a column of text
            yield from _extract_columns(part_name, part)


def _split_container(name: str, value: object) -> _NamedValues | None:
    """Return the named columns of a data frame or a list of records, or else None.

    A dictionary gives two columns: its keys, and its values.
    """
    if isinstance(value, dict):
        return [(f"list({name})", list(value)), (f"list({name}.values())", list(value.values()))]
    if _is_array_like(value) and hasattr(type(value), "columns"):
        table = cast(_DataFrame, value)
        return ((f"{name}[{key!r}]", table[key]) for key in table.columns)
    if isinstance(value, list) and value and _is_record(value[0]):
        rows = [row if isinstance(row, dict) else vars(row) for row in value]
        return ((f"{name}[:][{key!r}]", [row[key] for row in rows]) for key in rows[0])
    return None


def _split_array(name: str, array: np.ndarray) -> _NamedValues:
    """Return the fields of a structured array, or the slices along a 2-D array's shorter axis."""
    if array.dtype.names:
        return ((f"{name}[{field!r}]", array[field]) for field in array.dtype.names)
    array = array.squeeze()
    if array.ndim != 2:
        return []
    row_count, column_count = array.shape
    parts: list[tuple[str, object]] = []
    if column_count <= row_count:
        parts += [(f"{name}[:, {index}]", array[:, index]) for index in range(column_count)]
    if row_count <= column_count:
        parts += [(f"{name}[{index}]", array[index]) for index in range(row_count)]
    return parts


def _is_array_like(value: object) -> bool:
    """Return whether NumPy can convert `value` through its `__array__` method."""
    return hasattr(type(value), "__array__")


def _is_record(value: object) -> bool:
    """Return whether `value` is a dictionary or an object that may be one row of a table."""
    return isinstance(value, dict) or (hasattr(value, "__dict__") and not _is_array_like(value))
