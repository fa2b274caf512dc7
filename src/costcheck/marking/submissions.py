"""Find the students' programs in directories and zips, and list why other files are skipped."""

import sys
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from importlib.machinery import PathFinder
from pathlib import Path

from costcheck.marking.archives import extract_archive
from costcheck.marking.assignment import Assignment
from costcheck.marking.directories import create_isolated_directory
from costcheck.marking.statements import read_defined_names
from costcheck.source import find_imported_paths, get_program_suffix, read_program
from costcheck.user_code import is_user_file

_GENERATED_DIRECTORY_NAMES = frozenset({"__MACOSX", "__pycache__", "site-packages"})


@dataclass(frozen=True)
class Submission:
    """One program to mark.

    Attributes:
        path: Its absolute path, which is temporary if it came from a zip.
        display_path: The path to show. A zip appears in it as a directory.
        is_top_level: Whether it is a command-line path, or a direct child of one.
        module_paths: The helper modules that it imports, directly or through each other.
    """

    path: Path
    display_path: Path
    is_top_level: bool
    module_paths: frozenset[Path] = frozenset()


class SubmissionFinder:
    """Collects the submissions under the command-line paths.

    Args:
        temporary_directory: The directory into which zips are extracted.
        assignment: The lecturer's notebook, if there is one.
        feedback_directory: The directory for feedback, if there is one. It is not searched.

    Attributes:
        skipped_files: The display path of each file that is not marked, with the reason.
    """

    def __init__(
        self,
        temporary_directory: Path,
        assignment: Assignment | None,
        feedback_directory: Path | None,
    ) -> None:
        self._temporary_directory = temporary_directory
        self._assignment = assignment
        self._feedback_directory = feedback_directory.resolve() if feedback_directory else None
        self._visited_paths: set[Path] = set()
        self._programs: dict[Path, Submission] = {}
        self.skipped_files: list[tuple[Path, str]] = []

    def find_submissions(self, paths: Iterable[Path]) -> list[Submission]:
        """Return the programs at or under `paths`, except helper modules."""
        for path in paths:
            try:
                self._visit_path(path.resolve(), path, path_depth=0, archive_depth=0)
            except OSError as error:
                self.skipped_files.append((path, f"it cannot be read ({error.strerror})"))
        imports = {path: self._find_helpers(path) for path in self._programs}
        helper_paths = set[Path]().union(*imports.values())
        if helper_paths == self._programs.keys():  # They only import each other.
            helper_paths = set()

        submissions = []
        for path, program in self._programs.items():
            if path in helper_paths:
                self.skipped_files.append((program.display_path, "another file imports it"))
            else:
                submissions.append(replace(program, module_paths=_find_reachable(path, imports)))
        return submissions

    def _visit_path(
        self, path: Path, display_path: Path, path_depth: int, archive_depth: int
    ) -> None:
        """Record `path`, which is `path_depth` directories or zips below a command-line path."""
        if path in self._visited_paths:
            return
        self._visited_paths.add(path)
        if reason := self._find_skip_reason(path, path_depth):
            self.skipped_files.append((display_path, reason))
        elif path.is_dir():
            self._visit_directory(path, display_path, path_depth, archive_depth)
        elif path.suffix.lower() == ".zip":
            self._visit_archive(path, display_path, path_depth, archive_depth)
        elif path_depth == 0 or (get_program_suffix(path.name) and path.is_file()):
            self._programs[path] = Submission(path, display_path, is_top_level=path_depth <= 1)
        else:
            self.skipped_files.append((display_path, "it is not a notebook or a Python script"))

    def _visit_directory(
        self, directory: Path, display_path: Path, path_depth: int, archive_depth: int
    ) -> None:
        """Record each entry of `directory`, or the reason why it cannot be read."""
        for path in sorted(directory.iterdir()):
            try:
                self._visit_path(path, display_path / path.name, path_depth + 1, archive_depth)
            except OSError as error:
                reason = f"it cannot be read ({error.strerror})"
                self.skipped_files.append((display_path / path.name, reason))

    def _visit_archive(
        self, path: Path, display_path: Path, path_depth: int, archive_depth: int
    ) -> None:
        """Extract the zip at `path`, which is inside `archive_depth` others, and record it."""
        directory = create_isolated_directory(self._temporary_directory)
        try:
            failures = extract_archive(path, directory, archive_depth)
        except ValueError as error:
            self.skipped_files.append((display_path, str(error)))
            return
        self.skipped_files += [(display_path / name, reason) for name, reason in failures.items()]
        if not (failures or any(directory.iterdir())):
            self.skipped_files.append((display_path, "it is an empty zip"))
        self._visit_directory(directory, display_path, path_depth, archive_depth + 1)

    def _find_skip_reason(self, path: Path, path_depth: int) -> str | None:
        """Return why `path` cannot be or hold a submission, or None if it can."""
        if self._assignment and path == self._assignment.path and path_depth > 0:
            return "it is the assignment"
        if path_depth == 0:
            return None
        if path == self._feedback_directory:
            return "it is the directory for feedback"
        if path.name.startswith("."):
            return "it is hidden"
        if path.name == "__init__.py":
            return "it is part of a package"
        if path.name in _GENERATED_DIRECTORY_NAMES or (path / "pyvenv.cfg").exists():
            return "it is a directory that a tool has generated"
        if path.is_symlink() and path.is_dir():
            return "it is a symbolic link to a directory"
        return None

    def _find_helpers(self, path: Path) -> set[Path]:
        """Return the programs that the one at `path` imports, and that are not submissions."""
        imported_paths: set[Path] = set()
        with suppress(OSError, ValueError):  # The runner reports the read error.
            imported_paths = find_imported_paths(read_program(path), path)
        programs = (self._programs.get(imported_path) for imported_path in imported_paths)
        return {program.path for program in programs if program and self._may_be_helper(program)}

    def _may_be_helper(self, program: Submission) -> bool:
        """Return whether `program` may be a helper module, and not a submission.

        It is False for a top-level file that has the name of a library, or that defines one of the
        assignment's functions.
        """
        if not program.is_top_level:
            return True
        if _is_library(program.path.stem):
            return False
        if not self._assignment:
            return True
        return self._assignment.function_names.isdisjoint(read_defined_names(program.path))


def _is_library(module_name: str) -> bool:
    """Return whether `module_name` is a standard or an installed module."""
    library_paths = [entry for entry in sys.path if not is_user_file(entry or ".")]
    is_installed = PathFinder.find_spec(module_name, library_paths) is not None
    return is_installed or module_name in sys.stdlib_module_names


def _find_reachable(start: Path, imports: dict[Path, set[Path]]) -> frozenset[Path]:
    """Return the paths that `start` imports, directly or indirectly."""
    paths = [start]
    for path in paths:  # The list grows as it is read.
        paths += imports[path].difference(paths)
    return frozenset(paths[1:])
