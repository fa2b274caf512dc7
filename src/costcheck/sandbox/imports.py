"""Control the imports of a learner's program while it runs in the sandbox.

A plotting library or a missing module is replaced by a `Stub`, which accepts any call. The
learner's own modules are instrumented, so that their loops can be observed.
"""

import ast
import builtins
import sys
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, FrameType, ModuleType, SimpleNamespace

import numpy as np

from costcheck.sandbox.limitations import Limitation, current_listener
from costcheck.sandbox.loader import SourceLoader
from costcheck.sandbox.patching import ThreadFilter, patch_attribute, patch_function
from costcheck.sandbox.stubs import PlotStub, Stub
from costcheck.sandbox.workspace import Workspace
from costcheck.user_code import is_user_defined, is_user_file, walk_code_objects

PLOTTING_PACKAGES = (
    *("matplotlib", "mpl_toolkits", "pylab", "seaborn", "plotly", "celluloid", "IPython"),
    "costscape.plots",
)
_PANDAS_BACKEND_NAME = "costcheck_plots"
_COLAB = Limitation("the program needs Google Colab")


def is_plotting_module(name: str) -> bool:
    """Return whether the module `name` is one of `PLOTTING_PACKAGES`, or is inside one."""
    return any(f"{name}.".startswith(f"{package}.") for package in PLOTTING_PACKAGES)


class ImportStubber:
    """Replaces the `import` statement in the learner's code, until `cleanup` is closed."""

    def __init__(
        self, cleanup: ExitStack, loader: SourceLoader, is_program_thread: ThreadFilter
    ) -> None:
        self._cleanup = cleanup
        self._loader = loader
        self._original_import = builtins.__import__
        patch_function(cleanup, builtins, "__import__", self._import_module, is_program_thread)
        self._stub_pandas_plots()

    def _import_module(
        self,
        name: str,
        globals: Mapping[str, object] | None = None,  # These are the names in `__import__`.
        locals: Mapping[str, object] | None = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> object:
        """Return what `__import__` does, or a stub for a plotting or a missing module."""
        caller = sys._getframe(2)  # Frame 1 is the dispatcher of `patch_function`.
        if not is_user_file(caller.f_code.co_filename):
            return self._original_import(name, globals, locals, fromlist, level)
        if name.startswith("google.colab"):
            return _create_colab_stub()

        if is_plotting_module(name):
            stub: Stub = PlotStub()
        else:
            try:
                module = self._original_import(name, globals, locals, fromlist, level)
            except ModuleNotFoundError as error:
                missing_name = error.name or name
                is_installed = missing_name.partition(".")[0] in sys.modules
                if is_installed or self._has_handler(caller):
                    raise
                stub = _create_missing_module_stub(missing_name)
            else:
                self._stub_pandas_plots()
                return module
        return self._expand_star_import(name, stub, caller) if fromlist == ("*",) else stub

    def _has_handler(self, caller: FrameType) -> bool:
        """Return whether the running import is in a `try` block, and so has its own fallback."""
        tree = self._loader.get_trees().get(caller.f_code.co_filename)
        statement = tree.find_statement(caller.f_lineno) if tree else None
        if not (tree and statement):
            return False
        parent = tree.parents[statement]
        return isinstance(parent, ast.Try) and statement in parent.body and bool(parent.handlers)

    def _expand_star_import(self, name: str, stub: Stub, caller: FrameType) -> SimpleNamespace:
        """Return a module with a stub for each name that the importing file uses and lacks."""
        source = self._loader.load_file(caller.f_code.co_filename)
        codes = walk_code_objects(self._loader.compile_file(source))
        used_names = {used_name for code in codes for used_name in code.co_names}
        undefined_names = used_names - caller.f_globals.keys() - vars(builtins).keys()
        real_values = {"np": np, **vars(np.random), **vars(np)} if name == "pylab" else {}
        members = {
            member_name: real_values.get(member_name, getattr(stub, member_name))
            for member_name in undefined_names
            if not member_name.startswith("_")
        }
        return SimpleNamespace(**members)

    def _stub_pandas_plots(self) -> None:
        """Point `DataFrame.plot` at a stub, if pandas is loaded."""
        pandas_namespace = getattr(sys.modules.get("pandas"), "__dict__", {})
        if "option_context" in pandas_namespace and _PANDAS_BACKEND_NAME not in sys.modules:
            sys.modules[_PANDAS_BACKEND_NAME] = PlotStub()  # type: ignore[assignment]
            self._cleanup.callback(sys.modules.pop, _PANDAS_BACKEND_NAME)
            option = pandas_namespace["option_context"]("plotting.backend", _PANDAS_BACKEND_NAME)
            self._cleanup.enter_context(option)


def _create_missing_module_stub(name: str) -> Stub:
    """Return a stub for the module `name`, and report the missing import."""
    limitation = Limitation.from_missing_module(name)
    if listener := current_listener.get():
        listener.record_missing_import(limitation)
    return Stub(limitation)


def _create_colab_stub() -> Stub:
    """Return a stub whose `files.upload()` gives the tables in the working directory."""

    def upload_tables() -> dict[str, bytes]:
        """Return the content of each CSV or TSV file in the working directory, by name."""
        return {path.name: path.read_bytes() for path in Path().glob("*.[ct]sv")}

    colab = Stub(_COLAB)
    vars(colab)["files"] = SimpleNamespace(upload=upload_tables, download=lambda *_: None)
    return colab


class UserModuleFinder:
    """Finds a script's own modules and instruments them, until `cleanup` is closed."""

    def __init__(self, cleanup: ExitStack, loader: SourceLoader, workspace: Workspace) -> None:
        self._loader = loader
        self._workspace = workspace
        index = sys.meta_path.index(PathFinder)
        finders = [*sys.meta_path[:index], self, *sys.meta_path[index:]]
        patch_attribute(cleanup, sys, "meta_path", finders)
        copy_directory = workspace.get_copy_path(workspace.project_directories[0])
        patch_attribute(cleanup, sys, "path", [str(copy_directory), *sys.path])
        cleanup.callback(_unload_user_modules, set(sys.modules))

    def find_spec(
        self, name: str, path: Sequence[str] | None, _target: object = None
    ) -> ModuleSpec | None:
        """Return the spec of the module `name`, or None, as a finder in `sys.meta_path` must.

        Each directory is searched in the program's temporary copy, and then in the original.
        """
        workspace = self._workspace
        project_directories = [str(directory) for directory in workspace.project_directories]
        directories = []
        for entry in path or [*sys.path, *project_directories]:
            directory = Path(entry).absolute()
            directories += [str(directory), str(workspace.get_original_path(directory))]
        spec = PathFinder.find_spec(name, list(dict.fromkeys(directories)))
        if spec and isinstance(spec.loader, SourceFileLoader) and is_user_file(spec.loader.path):
            readable_path = Path(spec.loader.path)
            original_path = workspace.get_original_path(readable_path)
            source = self._loader.load_file(str(original_path), readable_path)
            spec.origin = str(workspace.get_copy_path(original_path))  # It becomes `__file__`.
            spec.loader = _CompiledLoader(name, spec.origin, self._loader.compile_file(source))
        return spec


class _CompiledLoader(SourceFileLoader):
    """Loads a module from code that is already compiled."""

    def __init__(self, name: str, path: str, code: CodeType) -> None:
        super().__init__(name, path)
        self._code = code

    def get_code(self, fullname: str) -> CodeType:
        """Return the compiled code, whatever `fullname` is."""
        return self._code


def _unload_user_modules(previous_names: set[str]) -> None:
    """Remove the learner's modules and namespace packages, so that a rerun imports them anew."""
    for name in sys.modules.keys() - previous_names:
        module = sys.modules[name]
        if not isinstance(module, ModuleType):
            continue
        is_namespace_package = getattr(vars(module).get("__spec__"), "origin", "") is None
        if is_namespace_package or is_user_defined(module):
            del sys.modules[name]
    sys.path_importer_cache.clear()  # It remembers the listing of each directory in the copy.
