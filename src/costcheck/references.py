"""Find the values that a function can reach, with a reference by which each is read and set."""

import dis
import re
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import lru_cache, partial
from types import CodeType, FrameType, FunctionType, MethodType, ModuleType, SimpleNamespace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from costcheck.user_code import is_user_defined, walk_code_objects

MAX_PARAMETER_CONTAINER_SIZE = 4  # A list or an array of up to this many items may hold w or b.
# Larger dictionaries and deeper nests are taken to be data, and are not searched.
MAX_DICTIONARY_SIZE = 100
MAX_DEPTH = 6
CODE_CACHE_SIZE = 128

type NamedValues = list[tuple[str, object]]


class Opaque:
    """A base class for the checker's own objects, which are neither searched nor copied."""


class OpaqueValueError(BaseException):
    """An `Opaque` object was used as a value. A program's `except Exception` does not catch it."""


NUMBER_TYPES = (int, float, np.integer, np.floating)
ATOMIC_TYPES = (*NUMBER_TYPES, str, bytes, range, ModuleType, Opaque, type(None))


class AttributeKey(str):
    """A key that is read with `getattr`."""


class ArrayKey(NamedTuple):
    """A flat index into an array that had `size` elements, whatever its shape is now."""

    flat_index: int
    size: int


_CELL_CONTENTS = AttributeKey("cell_contents")


@dataclass(frozen=True, eq=False)
class VariableReference:
    """A path to a value, such as `self.theta[1]`, that stays valid when the value is replaced.

    Attributes:
        name: The path as the learner would write it.
        root: A module's namespace, a closure's cell, or a list that holds a fixed value.
        keys: The keys that lead from `root` to the value.
    """

    name: str
    root: object
    keys: tuple[Hashable, ...]

    @classmethod
    def from_value(cls, name: str, value: object) -> "VariableReference":
        """Return a reference to a `value` that is held in no variable."""
        return cls(name, [value], (0,))

    @property
    def identifiers(self) -> list[str]:
        """The variable, attribute and key names in `name`, without `self`."""
        return [word for word in re.findall(r"[^\W\d]\w*", self.name) if word != "self"]

    @property
    def is_array_element(self) -> bool:
        """Whether the value is one element of a NumPy array."""
        return isinstance(self.keys[-1], ArrayKey)

    def extend(self, label: str, key: Hashable) -> "VariableReference":
        """Return a reference to the item `key` of this value, with `label` added to the name."""
        return VariableReference(self.name + label, self.root, (*self.keys, key))

    def get_value(self) -> object:
        """Return the value that is at this path now."""
        value = self.root
        for key in self.keys:
            value = _get_item(value, key)
        return value

    def get_number(self) -> float:
        """Return the value as a float: its mean if it is an array, or nan if it is not numeric."""
        try:
            value = self.get_value()
            if isinstance(value, NUMBER_TYPES):
                return float(value)
            return float(convert_to_array(value, float).mean())
        except (Exception, OpaqueValueError):  # The value can be anything, or be missing.
            return np.nan

    def has_become_array(self) -> bool:
        """Return whether the value, which was one number, is now several."""
        return bool(np.isfinite(self.get_number())) and np.asarray(self.get_value()).size > 1

    def set_value(self, value: object) -> None:
        """Store `value` at this path."""
        _set_item(self.root, self.keys, value)


type Reachable = list[tuple[VariableReference, object]]


def find_reachable_variables(start: object) -> Reachable:
    """Return each reference and value that the learner's code in `start` can use, nearest first."""
    return _search_breadth_first([VariableReference.from_value("self", start)])


def list_frame_values(frames: Iterable[FrameType]) -> NamedValues:
    """Return the local variables of `frames` and their contents, without following functions."""
    roots = [
        VariableReference.from_value(name, value)
        for frame in frames
        for name, value in frame.f_locals.items()
        if not name.startswith(("__", "_loop_")) and not callable(value)
    ]
    return list_named_values(_search_breadth_first(roots))


def list_named_values(variables: Reachable) -> NamedValues:
    """Return `variables` with each reference replaced by its name."""
    return [(reference.name, value) for reference, value in variables]


def list_global_names(function: FunctionType) -> list[str]:
    """Return the names that `function`, or code nested in it, may use as globals."""
    codes = walk_code_objects(function.__code__)
    return list(dict.fromkeys(name for code in codes for name in _list_direct_global_names(code)))


@lru_cache(maxsize=CODE_CACHE_SIZE)
def _list_direct_global_names(code: CodeType) -> list[str]:
    """Return the globals in the instructions of `code`. `co_names` also holds attribute names."""
    instructions = dis.get_instructions(code)
    return [item.argval for item in instructions if item.opname.endswith(("_GLOBAL", "_NAME"))]


def convert_to_array(value: object, dtype: DTypeLike | None = None) -> np.ndarray:
    """Return a learner's `value` as an array.

    Raises:
        ValueError: `value` is a list that is nested too deeply. It may contain itself, and NumPy
            would then fill the memory while it looks for the shape.
    """
    item = value
    for _ in range(MAX_DEPTH):
        if not (isinstance(item, list | tuple) and item):
            return np.asarray(value, dtype)
        item = item[0]  # NumPy descends no deeper than the first item does.
    raise ValueError(f"value has {MAX_DEPTH} or more levels of nested lists")


def is_user_object(value: object) -> bool:
    """Return whether `value` is a `SimpleNamespace` or an instance of a learner's class."""
    if isinstance(value, ATOMIC_TYPES) or not hasattr(value, "__dict__"):
        return False
    return isinstance(value, SimpleNamespace) or is_user_defined(type(value))


def _get_item(container: Any, key: Hashable) -> object:
    """Return the attribute, array element or item `key` of `container`."""
    if isinstance(key, AttributeKey):
        return getattr(container, key)
    if not isinstance(key, ArrayKey):
        return container[key]
    array = np.asarray(container)
    if array.size == key.size:
        return array.flat[key.flat_index]
    return array.reshape(key.size, -1)[key.flat_index]  # Each element has become a row.


def _set_item(container: Any, keys: tuple[Any, ...], value: object) -> object:
    """Store `value` at `keys` inside `container`, and return the container.

    The container is a new one if it is a tuple, or an array that can hold only integers.
    """
    key, *inner_keys = keys
    if inner_keys:
        item = _get_item(container, key)
        value = _set_item(item, tuple(inner_keys), value)
        if value is item:
            return container
    if isinstance(container, tuple):
        items = list(container)
        items[key] = value
        return getattr(container, "_make", tuple)(items)
    if isinstance(key, ArrayKey):
        container = container if container.dtype.kind == "f" else container.astype(float)
        container.flat[key.flat_index] = value
    elif isinstance(key, AttributeKey):
        setattr(container, key, value)
    else:
        container[key] = value
    return container


def _search_breadth_first(pending: list[VariableReference]) -> Reachable:
    """Return each reference and value that can be reached from `pending`, breadth first."""
    reachable: dict[Hashable, tuple[VariableReference, object]] = {}
    expanded_ids = set()
    for reference in pending:  # The list grows as it is read.
        identity = (id(reference.root), reference.keys)
        if identity in reachable or len(reference.keys) > MAX_DEPTH:
            continue
        try:
            value = reference.get_value()
        except ValueError:  # a cell whose variable has no value yet
            continue
        reachable[identity] = (reference, value)
        if isinstance(value, dict | list | tuple | np.ndarray):
            pending += _list_items(reference, value)
        elif id(value) not in expanded_ids:
            expanded_ids.add(id(value))
            pending += _list_members(reference, value)
    return list(reachable.values())


def _list_items(
    reference: VariableReference,
    container: dict[Hashable, object] | list[object] | tuple[object, ...] | np.ndarray,
) -> list[VariableReference]:
    """Return references to those items of `container` that may be parameters or settings."""
    if isinstance(container, dict):
        keys = container if len(container) <= MAX_DICTIONARY_SIZE else {}
        return [reference.extend(f"[{key!r}]", key) for key in keys]

    if isinstance(container, np.ndarray):
        size = container.size
        if size > MAX_PARAMETER_CONTAINER_SIZE or container.dtype.kind not in "iuf":
            return []
        labels = [f"[{index}]" for index in range(size)] if size != 1 else [""]
        return [
            reference.extend(label, ArrayKey(index, size)) for index, label in enumerate(labels)
        ]

    if not container:
        return []
    # The last item is addressed by -1, since a list of all the steps so far keeps growing.
    last_item = reference.extend("[1]" if len(container) == 2 else "[-1]", -1)
    if len(container) > MAX_PARAMETER_CONTAINER_SIZE:
        return [last_item]
    earlier_items = [reference.extend(f"[{index}]", index) for index in range(len(container) - 1)]
    return [*earlier_items, last_item]


def _list_members(reference: VariableReference, value: object) -> list[VariableReference]:
    """Return references to what `value`, a function, module, class or object, can use."""
    if isinstance(value, FunctionType):
        return _list_function_variables(value)
    if isinstance(value, MethodType | staticmethod | classmethod | property | partial):
        names = ("__self__", "__func__", "fget", "func", "args", "keywords")
        return [VariableReference.from_value("self", getattr(value, name, None)) for name in names]
    if isinstance(value, ModuleType) and is_user_defined(value):
        namespace = vars(value)
        public_names = [name for name in namespace if not name.startswith("__")]
        return [VariableReference(name, namespace, (name,)) for name in public_names]
    if isinstance(value, type) and is_user_defined(value):
        members = [*vars(value).values(), *value.__bases__]
        members = [member for member in members if not isinstance(member, ATOMIC_TYPES)]
        return [VariableReference.from_value(reference.name, member) for member in members]
    if is_user_object(value) and not isinstance(value, type):
        class_members = vars(type(value)).items()
        class_numbers = [name for name, member in class_members if isinstance(member, NUMBER_TYPES)]
        attribute_names = [
            name for name in [*vars(value), *class_numbers] if not name.startswith("__")
        ]
        attributes = [reference.extend(f".{name}", AttributeKey(name)) for name in attribute_names]
        return [*attributes, VariableReference.from_value(reference.name, type(value))]
    return []


def _list_function_variables(function: FunctionType) -> list[VariableReference]:
    """Return references to the closure of `function` and, if it is the learner's, its globals."""
    code = function.__code__
    cells = zip(code.co_freevars, function.__closure__ or (), strict=True)
    references = [
        VariableReference(name, cell, (_CELL_CONTENTS,))
        for name, cell in cells
        if name != "__classdict__"
    ]
    if not is_user_defined(function):
        return references

    namespace = function.__globals__
    global_names = [name for name in list_global_names(function) if name in namespace]
    references += [VariableReference(name, namespace, (name,)) for name in global_names]
    parameter_names = code.co_varnames[: code.co_argcount]
    defaults = zip(reversed(parameter_names), reversed(function.__defaults__ or ()), strict=False)
    return references + [VariableReference.from_value(name, value) for name, value in defaults]
