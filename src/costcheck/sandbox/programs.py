"""The two kinds of program that can be checked: a script, and a function in this process."""

import ast
import builtins
import inspect
import io
import linecache
import random
import sys
import tempfile
from collections.abc import Callable, Iterable
from contextlib import ExitStack, chdir
from functools import partial
from importlib import import_module
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Protocol

import numpy as np

from costcheck.instrumentation import StateSnapshot, save_nested_contents
from costcheck.references import find_reachable_variables
from costcheck.sandbox.imports import UserModuleFinder, is_plotting_module
from costcheck.sandbox.limitations import Limitation
from costcheck.sandbox.loader import SourceLoader
from costcheck.sandbox.patching import patch_attribute
from costcheck.sandbox.shell import Shell
from costcheck.sandbox.stubs import PlotStub, Stub
from costcheck.sandbox.workspace import Workspace
from costcheck.source import SourceFile
from costcheck.source.syntax_tree import find_stored_names
from costcheck.user_code import is_user_defined, walk_code_objects

type Namespace = dict[str, object]
# Runs an action. Returns True if it ended normally, the limitation that cut it short, or False
# if the program failed or stopped.
type ActionRunner = Callable[[Callable[[], object]], Limitation | bool]

_DEFINITION_TYPES = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)


class Program(Protocol):
    """Something that the sandbox can execute any number of times."""

    main_path: str  # the path of the main file, or "" if there is none
    owns_process: bool  # whether every thread of this process belongs to the program

    def prepare(self, cleanup: ExitStack, loader: SourceLoader, has_written: bool) -> Namespace:
        """Set up one execution, and return the namespace that holds the program's definitions.

        Args:
            cleanup: Undoes the setup when it is closed.
            loader: Holds the sources to run, which may be patched.
            has_written: Whether an earlier execution has changed a file.
        """

    def run(self, namespace: Namespace, loader: SourceLoader, run_action: ActionRunner) -> None:
        """Run the program, passing each part that may fail to `run_action`."""


class ScriptProgram:
    """The script or notebook `source`, which runs as `__main__` in a copy of `directory`."""

    owns_process = True

    def __init__(self, source: SourceFile, directory: Path, temporary_directory: Path) -> None:
        self.main_path = source.path
        self._source = source
        self._temporary_directory = temporary_directory
        self._workspace = Workspace(source, directory, temporary_directory)
        self._workspace.create_copy()

    def prepare(self, cleanup: ExitStack, loader: SourceLoader, has_written: bool) -> Namespace:
        """Enter the directory's copy, seed the random generators, and return new globals."""
        workspace = self._workspace
        if has_written:
            workspace.create_copy()
        loader.sources.setdefault(self.main_path, self._source)
        cleanup.enter_context(chdir(workspace.get_copy_path(workspace.working_directory)))
        patch_attribute(cleanup, tempfile, "tempdir", str(self._temporary_directory))
        for module in (builtins, io, import_module("numpy.lib._datasource")):
            patch_attribute(cleanup, module, "open", partial(self._open_file, module.open))
        UserModuleFinder(cleanup, loader, workspace)

        file_name = Path(self.main_path).name
        main = ModuleType("__main__")
        main.__file__ = str(workspace.get_copy_path(workspace.project_directories[0] / file_name))
        vars(main).update(get_ipython=Shell(loader, workspace), display=lambda *_, **__: None)
        cleanup.callback(sys.modules.__setitem__, "__main__", sys.modules["__main__"])
        sys.modules["__main__"] = main
        patch_attribute(cleanup, sys, "argv", [file_name])
        random.seed(0)
        np.random.seed(0)  # noqa: NPY002
        return vars(main)

    def run(self, namespace: Namespace, loader: SourceLoader, run_action: ActionRunner) -> None:
        """Run the top-level statements one at a time.

        A statement that meets a limitation is skipped, and its variables become stubs, so that
        whatever depends on it is skipped too. After a failure only definitions are run, so that
        the functions can still be checked.
        """
        statements: list[tuple[ast.stmt, CodeType]] = []
        source = loader.sources[self.main_path]
        run_action(lambda: statements.extend(loader.compile_statements(source)))
        has_failed = False
        for statement, code in statements:
            if has_failed and not isinstance(statement, _DEFINITION_TYPES):
                continue
            outcome = run_action(partial(_execute_code, code, namespace))
            if isinstance(outcome, Limitation):
                namespace.update(dict.fromkeys(_find_bound_names(statement), Stub(outcome)))
            has_failed = has_failed or outcome is False

    def _open_file(
        self,
        open_file: Callable[..., object],
        file: object,
        mode: str = "r",
        *arguments: object,
        **keywords: object,
    ) -> object:
        """Return `open_file(file, ...)`. A file that is only read may be outside the copy."""
        if isinstance(file, str | Path) and set(mode) <= set("rbt"):
            file = str(self._workspace.find_readable_file(file))  # An older NumPy rejects a Path.
        return open_file(file, mode, *arguments, **keywords)


class FunctionProgram:
    """`function`, which takes no arguments. Whatever it can reach is restored after each call."""

    main_path = ""
    owns_process = False

    def __init__(self, function: Callable[[], object]) -> None:
        self._function = function
        self._initial_state = StateSnapshot(function)
        self._restore_nested_contents = save_nested_contents(function)

    def prepare(self, cleanup: ExitStack, loader: SourceLoader, has_written: bool) -> Namespace:
        """Swap in instrumented code and plot stubs, and return the reachable functions by name."""
        cleanup.enter_context(chdir(Path.cwd()))
        cleanup.callback(self._restore_nested_contents)
        cleanup.callback(self._initial_state.save_current_state())
        self._initial_state.restore_for_replay()
        functions: Namespace = {}
        for reference, value in find_reachable_variables(self._function):
            is_module = isinstance(value, ModuleType)
            module_name = getattr(value, "__name__" if is_module else "__module__", "")
            if is_plotting_module(str(module_name)):
                reference.set_value(PlotStub(reference.name))
            elif isinstance(value, FunctionType) and has_source(value):
                file_code = loader.compile_file(loader.load_file(value.__code__.co_filename))
                if code := _find_same_function(value.__code__, walk_code_objects(file_code)):
                    patch_attribute(cleanup, value, "__code__", code)
                    functions[value.__qualname__] = value
        return functions

    def run(self, namespace: Namespace, loader: SourceLoader, run_action: ActionRunner) -> None:
        """Call the function, through `run_action`."""
        run_action(self._function)


def has_source(function: FunctionType) -> bool:
    """Return whether `function` is the learner's, and Python has kept its source."""
    return is_user_defined(function) and bool(linecache.getlines(function.__code__.co_filename))


def _execute_code(code: CodeType, namespace: Namespace) -> None:
    """Execute `code` with the globals `namespace`, and await it if it is a coroutine."""
    result = eval(code, namespace)
    if code.co_flags & inspect.CO_COROUTINE:  # A notebook may use `await` at the top level.
        import_module("asyncio").run(result)


def _find_bound_names(statement: ast.stmt) -> set[str]:
    """Return the global names that `statement` assigns, imports or defines."""
    names = find_stored_names(ast.Module([statement], type_ignores=[]))
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        names.add(statement.name)
    elif isinstance(statement, ast.Import | ast.ImportFrom):
        names.update(alias.asname or alias.name.partition(".")[0] for alias in statement.names)
    return names


def _find_same_function(original: CodeType, codes: Iterable[CodeType]) -> CodeType | None:
    """Return the one of `codes` that was compiled from the same function as `original`.

    A patch can move a function by a few lines, so the nearest one with its name is taken. Lambdas
    all have one name, so the names that they use must match too.
    """
    candidates = {code for code in codes if code.co_name == original.co_name}
    if original.co_name == "<lambda>":
        candidates = {code for code in candidates if code.co_names == original.co_names}
    distances = {code: abs(code.co_firstlineno - original.co_firstlineno) for code in candidates}
    nearest = [code for code in candidates if distances[code] == min(distances.values())]
    if len(nearest) == 1 and nearest[0].co_freevars == original.co_freevars:
        return nearest[0]
    return None
