"""Replace attributes during an execution, and keep a program from blocking or printing."""

import builtins
import logging
import os
import random
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack
from typing import TextIO

import numpy as np

from costcheck.sandbox.limitations import KEYBOARD_INPUT
from costcheck.sandbox.stubs import Stub
from costcheck.user_code import is_user_file

type ThreadFilter = Callable[[], bool]


def patch_attribute(cleanup: ExitStack, target: object, name: str, value: object) -> None:
    """Set the attribute `name` of `target` to `value` until `cleanup` is closed.

    `unittest.mock.patch` does the same, but imports asyncio, which every check would wait for.
    """
    cleanup.callback(setattr, target, name, getattr(target, name))
    setattr(target, name, value)


def patch_function(
    cleanup: ExitStack,
    target: object,
    name: str,
    replacement: Callable[..., object],
    is_active: Callable[[], bool],
) -> None:
    """Send calls of `target.name` to `replacement` if `is_active()`, until `cleanup` closes."""
    original = getattr(target, name)

    def dispatch_call(*arguments: object, **keywords: object) -> object:
        """Return the result of `replacement` if it is active, or else of the original."""
        return (replacement if is_active() else original)(*arguments, **keywords)

    patch_attribute(cleanup, target, name, dispatch_call)


class FilteredStream:
    """Forwards to `stream`, but discards what the checked program's thread writes."""

    def __init__(self, stream: TextIO, is_program_thread: ThreadFilter) -> None:
        self._stream = stream
        self._is_program_thread = is_program_thread

    def write(self, text: str) -> int:
        """Write `text`, unless the program's thread is the caller. Return its length."""
        return len(text) if self._is_program_thread() else self._stream.write(text)

    def close(self) -> None:
        """Leave the stream open, since it belongs to the caller."""

    def __getattr__(self, name: str) -> object:
        return getattr(self._stream, name)


def suppress_io(cleanup: ExitStack, is_program_thread: ThreadFilter) -> None:
    """Keep the program from printing, logging, waiting or running shell commands.

    Args:
        cleanup: Undoes every change when it is closed.
        is_program_thread: Returns whether the calling thread is the program's. Others are spared.
    """

    def is_called_by_program() -> bool:
        """Return whether the learner's code made the call. A library may need its own sleeps."""
        return is_program_thread() and is_user_file(sys._getframe(2).f_code.co_filename)

    for name in ("stdout", "stderr"):
        patch_attribute(cleanup, sys, name, FilteredStream(getattr(sys, name), is_program_thread))
    silenced_functions = [
        (logging.Logger, "handle"),
        (logging.Logger, "addHandler"),
        (sys, "breakpointhook"),
        (os, "system"),
    ]
    for target, name in silenced_functions:
        patch_function(cleanup, target, name, _do_nothing, is_program_thread)
    patch_function(cleanup, time, "sleep", _do_nothing, is_called_by_program)
    # To make up a number would be to judge another program.
    patch_function(cleanup, builtins, "input", lambda *_: Stub(KEYBOARD_INPUT), is_program_thread)
    # An unseeded generator gives the same numbers each time, so a patch meets the same data.
    seed_source = random.Random(0).getrandbits
    patch_function(cleanup, np.random.bit_generator, "randbits", seed_source, is_program_thread)
    cleanup.enter_context(np.errstate(all="ignore"))
    cleanup.enter_context(np.printoptions())


def _do_nothing(*_arguments: object, **_keywords: object) -> int:
    """Return 0, which `os.system` reports for success."""
    return 0
