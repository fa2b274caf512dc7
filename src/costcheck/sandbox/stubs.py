"""The objects that a program gets in place of a plotting library or of a missing module."""

import dis
import sys
from collections.abc import Iterable, Iterator
from typing import NoReturn

import numpy as np

from costcheck.references import Opaque
from costcheck.sandbox.limitations import (
    PLOT_RESULT,
    Limitation,
    UnsupportedOperation,
    current_listener,
)

_PLOT_NAME_PREFIXES = ("plot", "plt")


class Stub(Opaque):
    """Accepts any call, attribute or index, and raises `UnsupportedOperation` if used as a value.

    Args:
        limitation: Why the real object is not available.
        name: The attribute or variable through which the program got this stub.
    """

    def __init__(self, limitation: Limitation, name: str = "") -> None:
        # These names cannot collide with an attribute that the program reads or assigns.
        self.__limitation__ = limitation
        self.__name__ = name

    def __getattr__(self, name: str) -> "Stub":
        if name.startswith("__"):
            raise AttributeError(name)
        return self._create_child_stub(name)

    def __call__(self, *arguments: object, **keywords: object) -> object:
        """Record the call, and return a stub for its result. A progress bar keeps its items."""
        # A progress bar only passes on the items of the loop.
        if self.__name__ == "trange":
            return ProgressBar(range(*arguments))  # type: ignore[call-overload]
        if "tqdm" in self.__name__ and arguments and isinstance(arguments[0], Iterable):
            return ProgressBar(arguments[0])
        is_plot = self.__name__.lower().startswith(_PLOT_NAME_PREFIXES)
        if listener := current_listener.get():
            limitation = PLOT_RESULT if is_plot else self.__limitation__
            listener.record_stub_call(limitation, (*arguments, *keywords.values()))
        return self._create_child_stub("")

    def __iter__(self) -> Iterator["Stub"]:
        """Give as many stubs as are being unpacked, as in `line, = plot(x, y)`."""
        caller = sys._getframe(1)
        opcode, item_count = caller.f_code.co_code[caller.f_lasti : caller.f_lasti + 2]
        if dis.opname[opcode] == "UNPACK_SEQUENCE":
            return iter([self] * item_count)
        return self._iterate_unknown_length()

    def __format__(self, _specification: str) -> str:
        return "?"

    def __getitem__(self, _key: object) -> "Stub":
        return self

    def __setitem__(self, _key: object, _value: object) -> None:
        pass

    def __enter__(self) -> "Stub":
        return self

    def __exit__(self, *_exception: object) -> None:
        pass

    def _create_child_stub(self, name: str) -> "Stub":
        """Return the stub for this one's attribute `name`, or for a call's result if it is ""."""
        return Stub(self.__limitation__, name)

    def _iterate_unknown_length(self) -> Iterator["Stub"]:
        """Raise `UnsupportedOperation`, since the real object's items are unknown."""
        self._reject_use()

    def _reject_use(self, *_arguments: object, **_keywords: object) -> NoReturn:
        """Raise `UnsupportedOperation`, since the real object's value is needed."""
        raise UnsupportedOperation(self.__limitation__)

    __hash__ = object.__hash__
    __eq__ = __ne__ = __lt__ = __le__ = __gt__ = __ge__ = __contains__ = _reject_use
    __float__ = __index__ = __len__ = __array__ = __round__ = __fspath__ = _reject_use
    __add__ = __sub__ = __mul__ = __truediv__ = __pow__ = __matmul__ = __neg__ = _reject_use
    __radd__ = __rsub__ = __rmul__ = __rtruediv__ = __rmatmul__ = __abs__ = _reject_use
    __mro_entries__ = __instancecheck__ = _reject_use


class PlotStub(Stub):
    """A stub for a plotting library, which also imitates the results that programs compute with."""

    def __init__(self, name: str = "") -> None:
        super().__init__(PLOT_RESULT, name)

    def __call__(self, *arguments: object, **keywords: object) -> object:
        """Record the call, and return a stub, or an imitation of axis limits or of `subplots`."""
        if listener := current_listener.get():
            is_xy_plot = self.__name__ in ("plot", "scatter")
            listener.record_stub_call(PLOT_RESULT, arguments[:2] if is_xy_plot else ())
        if self.__name__.endswith(("xlim", "ylim")):  # Programs draw their line between these.
            return 0.0, 1.0
        if self.__name__ != "subplots":
            return PlotStub()
        row_count, column_count = (*arguments, 1, 1)[:2]
        shape = [keywords.get("nrows", row_count), keywords.get("ncols", column_count)]
        axes = np.empty(np.array(shape, dtype=int), dtype=object)
        axes.fill(PlotStub())
        return PlotStub(), axes if keywords.get("squeeze") is False else axes.squeeze()[()]

    def __bool__(self) -> bool:
        return True

    def _create_child_stub(self, name: str) -> Stub:
        """Return another plot stub, for the attribute `name`."""
        return PlotStub(name)

    def _iterate_unknown_length(self) -> Iterator[Stub]:
        """Return no items, so that a loop over a plot's parts does nothing."""
        return iter(())


class ProgressBar(PlotStub):
    """Replaces a progress bar over `items` when its library is not installed."""

    def __init__(self, items: Iterable[Stub]) -> None:
        super().__init__()
        self.__items__ = items

    def _iterate_unknown_length(self) -> Iterator[Stub]:
        """Return the items that the progress bar wraps."""
        return iter(self.__items__)
