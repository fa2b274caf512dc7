"""Save everything that a function can reach, and restore it later."""

import copy
import inspect
import pickle
import random
from collections.abc import Callable, Hashable, Iterable
from contextlib import suppress
from functools import partial
from types import BuiltinFunctionType, CellType, FunctionType, ModuleType

import numpy as np

from costcheck.references import (
    ATOMIC_TYPES,
    Opaque,
    Reachable,
    find_reachable_variables,
    is_user_object,
    list_global_names,
)
from costcheck.user_code import is_user_defined

# A larger array is taken to be data that no step changes, and is not copied.
MAX_COPIED_ARRAY_SIZE = 2_000_000
# The functions of these modules depend only on their arguments and on the seeded generators.
DETERMINISTIC_MODULES = frozenset({"numpy", "math", "random", "statistics", "copy"})

type Restorer = Callable[[], object]


class InertObject(Opaque):
    """Replaces an object that cannot be copied, such as an open file. Its methods do nothing."""

    def __getattr__(self, name: str) -> Callable[..., None]:
        if name.startswith("__"):
            raise AttributeError(name)
        return lambda *_arguments, **_keywords: None


class StateSnapshot:
    """The current state of all that `function` can reach.

    Only the globals that its code names are saved, so other variables of a module are left alone.

    Attributes:
        variables: Each reachable reference, with its value when the snapshot was taken.
    """

    def __init__(self, function: object) -> None:
        self.variables = find_reachable_variables(function)
        self._containers = _list_containers(self.variables)
        self._globals = _list_globals(self.variables)
        self._restorers = self._save_variables()
        self._generator_restorers = _save_random_generators()
        self._external_objects = _copy_objects(
            [(reference, value) for reference, value in self.variables if _is_external(value)]
        )

    def save_current_state(self) -> Restorer:
        """Return a function that brings this snapshot's variables back to their values of now."""
        restorers = [*self._save_variables(), *_save_random_generators()]
        return partial(_call_all, restorers)

    def restore(self) -> None:
        """Restore the variables and the contents of the containers."""
        _call_all(self._restorers)

    def restore_for_replay(self) -> None:
        """Also restore the random generators, and replace each external object with a copy."""
        _call_all([*self._restorers, *self._generator_restorers])
        for reference, value in _copy_objects(self._external_objects):
            reference.set_value(value)

    def _save_variables(self) -> list[Restorer]:
        """Return functions that restore the containers and the globals to their current values."""
        restorers = [_save_contents(item) for item in self._containers if not _is_large_array(item)]
        for namespace, name in self._globals:
            if name in namespace:
                restorers.append(partial(namespace.__setitem__, name, namespace[name]))
            else:
                restorers.append(partial(namespace.pop, name, None))
        return [restorer for restorer in restorers if restorer]


def save_nested_contents(function: object) -> Restorer:
    """Return a function that restores every container and object nested in what `function` reaches.

    A `StateSnapshot` is taken at each of a loop's first iterations, so it does not look inside long
    lists or copy large arrays. This does, for data that belongs to the checker's caller.
    """
    pending = [value for _, value in find_reachable_variables(function)]
    visited_ids = set()
    restorers = []
    for value in pending:  # The list grows as it is read.
        if id(value) not in visited_ids:
            visited_ids.add(id(value))
            restorers.append(_save_contents(value))
            pending += (
                item for item in _list_contents(value) if not isinstance(item, ATOMIC_TYPES)
            )
    return partial(_call_all, [restorer for restorer in restorers if restorer])


def serialize_state(function: object) -> bytes | None:
    """Return bytes that are equal for two calls only if `function` would then do the same.

    Returns None if it can reach something, such as a clock or a file, whose state is not visible.
    """
    values: list[object] = [random.getstate(), np.random.get_state()]  # noqa: NPY002
    for _, value in find_reachable_variables(function):
        if isinstance(value, ModuleType | FunctionType | BuiltinFunctionType | type):
            module_name = value.__name__ if isinstance(value, ModuleType) else value.__module__
            is_deterministic = (module_name or "").partition(".")[0] in DETERMINISTIC_MODULES
            if not (is_deterministic or is_user_defined(value)):
                return None
            if isinstance(value, FunctionType) and {"open", "input"} & {*list_global_names(value)}:
                return None
        elif not is_user_object(value):  # Its attributes are listed on their own.
            values.append(value)
    try:
        return b"".join(pickle.dumps(value) for value in values)
    except Exception:  # pickle raises many types for what it cannot serialize.
        return None


def _call_all(restorers: Iterable[Restorer]) -> None:
    """Call each of `restorers`, in order."""
    for restorer in restorers:
        restorer()


def _list_containers(variables: Reachable) -> list[object]:
    """Return each distinct cell, container and attribute dictionary among `variables`."""
    containers = [value for _, value in variables]
    containers += [vars(value) for value in containers if is_user_object(value)]
    containers += [
        reference.root for reference, _ in variables if not isinstance(reference.root, dict)
    ]
    return list({id(container): container for container in containers}.values())


def _list_contents(value: object) -> Iterable[object]:
    """Return the items of a container, or the attribute dictionary of a learner's object."""
    if isinstance(value, dict):
        return list(value.values())
    if isinstance(value, list | tuple):
        return value
    return [vars(value)] if is_user_object(value) else []


def _is_large_array(value: object) -> bool:
    """Return whether `value` is an array that is too large to copy at each iteration."""
    return isinstance(value, np.ndarray) and value.size > MAX_COPIED_ARRAY_SIZE


def _list_globals(variables: Reachable) -> list[tuple[dict[Hashable, object], Hashable]]:
    """Return the namespace and name of each global that is reachable or may yet be assigned."""
    pairs = [
        (reference.root, reference.keys[0])
        for reference, _ in variables
        if isinstance(reference.root, dict)
    ]
    for _, value in variables:
        if isinstance(value, FunctionType) and is_user_defined(value):
            pairs += [(value.__globals__, name) for name in list_global_names(value)]
    return list({(id(namespace), name): (namespace, name) for namespace, name in pairs}.values())


def _save_contents(container: object) -> Restorer | None:
    """Return a function that restores what `container` holds now, or None if it is immutable."""
    if isinstance(container, CellType):
        try:
            return partial(setattr, container, "cell_contents", container.cell_contents)
        except ValueError:  # The variable has no value yet.
            return partial(delattr, container, "cell_contents")
    if isinstance(container, dict):
        return partial(_restore_dictionary, container, dict(container))
    if isinstance(container, list):
        return partial(container.__setitem__, slice(None), container.copy())
    if isinstance(container, np.ndarray) and container.flags.writeable:
        return partial(_restore_array, container, container.copy())
    if isinstance(container, type) and is_user_defined(container):
        return partial(_restore_class, container, dict(vars(container)))
    return None


def _restore_class(definition: type, saved: dict[str, object]) -> None:
    """Give the class `definition` the attributes in `saved`, and delete any that it has gained."""
    for name, value in list(vars(definition).items()):
        if name not in saved and not name.startswith("__"):  # Python adds some special ones itself.
            delattr(definition, name)
        elif value is not saved.get(name, value):
            setattr(definition, name, saved[name])


def _restore_dictionary(dictionary: dict[object, object], saved: dict[object, object]) -> None:
    """Make `dictionary` equal to `saved`, in place."""
    for key in dictionary.keys() - saved.keys():
        del dictionary[key]
    dictionary.update(saved)


def _restore_array(array: np.ndarray, saved: np.ndarray) -> None:
    """Copy the values of `saved` into `array`, unless their sizes now differ."""
    with suppress(ValueError):  # The program resized the array in place.
        np.copyto(array, saved.reshape(array.shape))


def _save_random_generators() -> list[Restorer]:
    """Return functions that restore the global random generators of Python and NumPy."""
    numpy_state = np.random.get_state()  # noqa: NPY002
    return [partial(random.setstate, random.getstate()), partial(np.random.set_state, numpy_state)]


def _is_external(value: object) -> bool:
    """Return whether `value` is a library's object, whose internal state cannot be restored."""
    if isinstance(value, (*ATOMIC_TYPES, dict, list, tuple, np.ndarray, type, partial, property)):
        return False
    return not (inspect.isroutine(value) or is_user_object(value))


def _copy_objects(variables: Reachable) -> Reachable:
    """Return `variables` with a deep copy of each value, or else an `InertObject`."""
    copies: Reachable = []
    memo: dict[int, object] = {}
    for reference, value in variables:
        try:
            copies.append((reference, copy.deepcopy(value, memo)))
        except Exception:  # It leads out of the process, as a file or a socket does.
            copies.append((reference, InertObject()))
    return copies
