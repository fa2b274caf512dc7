"""A time limit that counts CPU time, so that a busy machine does not change a verdict."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from math import inf

# The browser's Python has no clock for a single thread.
read_cpu_time = getattr(time, "thread_time", time.process_time)


class ExecutionStopped(BaseException):
    """The checker stopped the program. `except Exception` in the program does not catch it."""


class ExecutionTimeout(ExecutionStopped):
    """The program used all of its CPU time."""


class CpuClock:
    """Raises `ExecutionTimeout` once the calling thread has used `seconds` of CPU time.

    Attributes:
        next_check: The `time.monotonic()` before which the limit cannot be reached. CPU time never
            passes faster than that clock and is slower to read, so callers compare with this first.
    """

    def __init__(self, seconds: float = inf) -> None:
        self.restart(seconds)

    def restart(self, seconds: float) -> None:
        """Allow `seconds` of CPU time from now."""
        self._deadline = read_cpu_time() + seconds
        self.next_check = time.monotonic() + seconds

    def get_remaining_seconds(self) -> float:
        """Return the CPU time that is left, which is negative once the limit has passed."""
        return self._deadline - read_cpu_time()

    def check(self) -> None:
        """Raise `ExecutionTimeout` if no time remains."""
        remaining_seconds = self.get_remaining_seconds()
        if remaining_seconds <= 0:
            raise ExecutionTimeout
        self.next_check = time.monotonic() + remaining_seconds

    @contextmanager
    def use_separate_limit(self, seconds: float) -> Iterator[None]:
        """Allow the block `seconds` of its own, which do not count against the current limit."""
        remaining_seconds = self.get_remaining_seconds()
        self.restart(seconds)
        try:
            yield
        finally:
            self.restart(remaining_seconds)
