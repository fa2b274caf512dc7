"""A bounded temporary copy of a program's directory, in which the program runs."""

import ast
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from costcheck.source import SourceFile


class CopyLimit(NamedTuple):
    """The maximum number of files and directories to copy, and their maximum total size."""

    entry_count: int
    byte_count: int


# The directory may be a home directory, or hold hundreds of other submissions. So what the program
# names is copied first, with a generous limit, and the rest with a small one.
NAMED_PATHS_LIMIT = CopyLimit(entry_count=1000, byte_count=200_000_000)
OTHER_PATHS_LIMIT = CopyLimit(entry_count=100, byte_count=10_000_000)
# A program may be meant to run from the top of its project, up to this many directories above it.
MAX_PROJECT_DEPTH = 2
MAX_SEARCHED_DIRECTORY_COUNT = 200
MAX_PATH_LENGTH = 200
_CODE_SUFFIXES = (".py", ".ipynb")


class Workspace:
    """The copy, under `temporary_directory`, of the directory in which `source` is to run.

    Attributes:
        project_directories: The program's real directory and the few above it, nearest first.
    """

    def __init__(self, source: SourceFile, directory: Path, temporary_directory: Path) -> None:
        self.project_directories = [directory, *directory.parents[:MAX_PROJECT_DEPTH]]
        self._original_root = self.project_directories[-1]
        self._copy_root = temporary_directory / "copy"
        self._named_paths = _list_path_literals(source)

    @cached_property
    def working_directory(self) -> Path:
        """The real directory from which the program's paths, such as "data/a.csv", lead."""
        nested_paths = [path for path in self._named_paths if path.parent.name and path.suffix]
        for directory in self.project_directories:
            if any(os.path.isfile(directory / path) for path in nested_paths):  # noqa: PTH113
                return directory
        return self.project_directories[0]

    def get_copy_path(self, path: Path) -> Path:
        """Return the path in the copy for the absolute `path`, or `path` if it is elsewhere."""
        return _rebase_path(path, self._original_root, self._copy_root)

    def get_original_path(self, path: Path) -> Path:
        """Return the real path for the absolute `path` in the copy, or `path` if elsewhere."""
        return _rebase_path(path, self._copy_root, self._original_root)

    def create_copy(self) -> None:
        """Delete any earlier copy, and copy the program's files again."""
        shutil.rmtree(self._copy_root, ignore_errors=True)
        self.get_copy_path(self.project_directories[0]).mkdir(parents=True, exist_ok=True)
        self._copy_paths(_walk_breadth_first(self._list_named_paths()), NAMED_PATHS_LIMIT)
        # Modules are imported from where they are, so other programs need no copy.
        other_paths = _walk_breadth_first([self.working_directory])
        other_paths = islice(other_paths, NAMED_PATHS_LIMIT.entry_count)
        data_paths = (path for path in other_paths if path.suffix not in _CODE_SUFFIXES)
        self._copy_paths(data_paths, OTHER_PATHS_LIMIT)

    def find_readable_file(self, path: str | Path) -> str | Path:
        """Return `path` if it exists, or else the real file that the program most likely means.

        That is the file which was too large to copy, or the only one with the same name. The latter
        serves a path from another computer, such as "/content/data.csv".
        """
        if os.path.exists(path):  # noqa: PTH110  (Path.exists raises for a name that is too long.)
            return path
        original_path = self.get_original_path(Path(path).resolve())
        if os.path.isfile(original_path):  # noqa: PTH113
            return original_path
        return self._files_by_name.get(PureWindowsPath(path).name.lower(), path)

    @cached_property
    def _files_by_name(self) -> dict[str, Path]:
        """The files under the program's directory whose lower-case name is not ambiguous."""
        program_directory = self.project_directories[0]
        matches: dict[str, list[Path]] = {}
        listings = islice(program_directory.walk(), MAX_SEARCHED_DIRECTORY_COUNT)
        for directory, names, files in listings:
            names[:] = sorted(name for name in names if not _is_hidden(name))
            for name in files:
                matches.setdefault(name.lower(), []).append(directory / name)
        return {
            name: paths[0]
            for name, paths in matches.items()
            if "." in name and (len(paths) == 1 or paths[0].parent == program_directory)
        }

    def _list_named_paths(self) -> list[Path]:
        """Return the real paths that the program names, and create their parent directories."""
        paths = []
        for directory in self.project_directories:
            for named_path in self._named_paths:
                path = Path(os.path.normpath(directory / named_path))
                is_inside = self._original_root in path.parents
                if is_inside and os.path.isdir(path.parent):  # noqa: PTH112
                    self.get_copy_path(path.parent).mkdir(parents=True, exist_ok=True)
                    if path not in self.project_directories:
                        paths.append(path)
        return paths

    def _copy_paths(self, paths: Iterable[Path], limit: CopyLimit) -> None:
        """Copy each file, and create each directory, of `paths` that fits within `limit`."""
        remaining_byte_count = limit.byte_count
        for path in islice(paths, limit.entry_count):
            copy_path = self.get_copy_path(path)
            with suppress(OSError):  # An unreadable file is missing for the program too.
                if path.is_dir():
                    copy_path.mkdir(exist_ok=True)
                elif path.is_file() and not copy_path.exists():
                    byte_count = path.stat().st_size
                    if byte_count <= remaining_byte_count:
                        remaining_byte_count -= byte_count
                        shutil.copyfile(path, copy_path)


def _list_path_literals(source: SourceFile) -> list[Path]:
    """Return the string literals of `source` that could be relative paths."""
    try:
        nodes = source.syntax_tree.nodes
    except (SyntaxError, ValueError):
        return []
    constants = (node.value for node in nodes if isinstance(node, ast.Constant))
    texts = dict.fromkeys(value for value in constants if isinstance(value, str))
    return [
        Path(text.lstrip("/"))  # A literal such as "/data.csv" is often appended to a directory.
        for text in texts
        if text.strip("/") and len(text) <= MAX_PATH_LENGTH and text.isprintable()
    ]


def _walk_breadth_first(roots: list[Path]) -> Iterator[Path]:
    """Yield each of `roots` that exists, and then everything visible under them, nearest first."""
    pending = [root for root in roots if os.path.exists(root)]  # noqa: PTH110
    for path in pending:  # The list grows as it is read.
        yield path
        with suppress(OSError), os.scandir(path) as entries:
            first_entries = islice(entries, NAMED_PATHS_LIMIT.entry_count)
            pending += sorted(Path(entry) for entry in first_entries if not _is_hidden(entry.name))


def _is_hidden(name: str) -> bool:
    """Return whether `name` is hidden or private, as a check's own temporary directory is."""
    return name.startswith((".", "__", "costcheck-"))


def _rebase_path(path: Path, old_root: Path, new_root: Path) -> Path:
    """Return `path` moved from under `old_root` to `new_root`, or unchanged if it is elsewhere."""
    return new_root / path.relative_to(old_root) if path.is_relative_to(old_root) else path
