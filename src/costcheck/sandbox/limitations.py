"""What the sandbox cannot do for a program, and a log of the code that was skipped as a result."""

from contextvars import ContextVar
from dataclasses import dataclass
from typing import Protocol

from costcheck.references import OpaqueValueError
from costcheck.results import SourceLocation


@dataclass(frozen=True)
class Limitation:
    """A reason why some code could not run, which is no mistake of the learner's.

    Attributes:
        description: A clause that can follow "I could not tell: ".
        missing_module: The name of the module that is needed, if any.
        missing_file: The name of the file that is needed, if any.
    """

    description: str
    missing_module: str | None = None
    missing_file: str | None = None

    @classmethod
    def from_missing_module(cls, name: str) -> "Limitation":
        """Return the limitation that the module `name` is not installed."""
        return cls(f"the program needs {name}, which is not installed here", missing_module=name)


PLOT_RESULT = Limitation("the program needs a result from a plotting library, and I skip plots")
KEYBOARD_INPUT = Limitation("the program waits for input(), so please write the value in the code")
COMMAND_LINE = Limitation("the program exited early, and I gave it no command-line arguments")
MAGIC_RESULT = Limitation("the program needs the result of a notebook command that I do not run")
PYTHON_2 = Limitation("this is Python 2, and I run Python 3, which needs print(...) and range")
MEMORY = Limitation("the program needs more memory than I allow it")


@dataclass(frozen=True)
class SkippedCode:
    """Code that did not run.

    Attributes:
        limitation: Why it did not run.
        location: The line that met the limitation.
        previous_step_count: How many steps of gradient descent the program had taken by then.
        may_train: Whether the skipped code could have taken steps of its own.
        may_change_data: Whether it could have changed a value that later code then used.
    """

    limitation: Limitation
    location: SourceLocation
    previous_step_count: int
    may_train: bool
    may_change_data: bool


class LimitationListener(Protocol):
    """Is told of each limitation as the program meets it, even if the program then hides it."""

    def record_raise(self, limitation: Limitation) -> None:
        """Record that an `UnsupportedOperation` is about to be raised for `limitation`."""

    def record_missing_import(self, limitation: Limitation) -> None:
        """Record that an import failed, and that the program got a stub."""

    def record_stub_call(self, limitation: Limitation, arguments: tuple[object, ...]) -> None:
        """Record that the program called a stub with `arguments`, and that the call did nothing."""


current_listener = ContextVar[LimitationListener | None]("current_listener", default=None)


class UnsupportedOperation(OpaqueValueError):
    """The program did something that the checker cannot do. `except Exception` does not catch it.

    Args:
        cause: The limitation, or its description.
        module: With a description, the name of the module that is needed.
    """

    def __init__(self, cause: Limitation | str, module: str | None = None) -> None:
        self.limitation = Limitation(cause, module) if isinstance(cause, str) else cause
        super().__init__(self.limitation.description)
        if listener := current_listener.get():
            listener.record_raise(self.limitation)
