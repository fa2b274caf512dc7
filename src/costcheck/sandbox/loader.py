"""Load the learner's files, and compile them with the calls that let a monitor observe loops."""

import __future__

import ast
import linecache
from collections.abc import Hashable
from contextlib import suppress
from pathlib import Path
from types import CodeType

from costcheck.instrumentation import instrument_loops
from costcheck.source import SourceFile, SyntaxTree, load_source, read_program
from costcheck.source.syntax_tree import get_first_line


class SourceLoader:
    """The program's files, and a cache of their instrumented code that lasts across executions.

    Attributes:
        sources: The files of the current execution, by path. Imports add to them.
    """

    def __init__(self, monitor: object) -> None:
        self.sources: dict[str, SourceFile] = {}
        self._monitor = monitor
        self._code_cache: dict[Hashable, CodeType] = {}

    def load_file(self, path: str, readable_path: Path | None = None) -> SourceFile:
        """Return the source for `path`, reading it from `readable_path` or else from `linecache`.

        `linecache` also holds the cells of a running notebook, which have no file.
        """
        if path not in self.sources:
            text = (
                read_program(readable_path) if readable_path else "".join(linecache.getlines(path))
            )
            self.sources[path] = load_source(path, text)
        return self.sources[path]

    def get_trees(self) -> dict[str, SyntaxTree]:
        """Return the syntax tree of each loaded file that parses, by path."""
        trees = {}
        for path, source in self.sources.items():
            with suppress(SyntaxError, ValueError):
                trees[path] = source.syntax_tree
        return trees

    def compile_file(self, source: SourceFile) -> CodeType:
        """Return the instrumented code of the whole of `source`."""
        key = (source.path, source.python_text)
        if key not in self._code_cache:
            statements = ast.parse(source.python_text, source.path).body
            self._code_cache[key] = self._compile_instrumented(source, statements)
        return self._code_cache[key]

    def compile_statements(self, source: SourceFile) -> list[tuple[ast.stmt, CodeType]]:
        """Return each top-level statement of `source` with its instrumented code.

        Each is compiled alone, so that one can be skipped, and so that validating a patch compiles
        only the statement that it changes.
        """
        statements = source.syntax_tree.module.body
        # Instrumenting modifies the nodes, so it gets a tree of its own.
        disposable_statements = ast.parse(source.python_text, source.path).body
        lines = source.python_text.split("\n")
        compiled = []
        for statement, disposable in zip(statements, disposable_statements, strict=True):
            first_line = get_first_line(statement)
            text = tuple(lines[first_line - 1 : statement.end_lineno])
            key = (source.path, first_line, statement.col_offset, text)
            if key not in self._code_cache:
                self._code_cache[key] = self._compile_instrumented(source, [disposable])
            compiled.append((statement, self._code_cache[key]))
        return compiled

    def _compile_instrumented(self, source: SourceFile, statements: list[ast.stmt]) -> CodeType:
        """Return the instrumented code of `statements`, which are from `source`."""
        flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        if any(_is_annotations_import(statement) for statement in source.syntax_tree.module.body):
            flags |= __future__.annotations.compiler_flag
        return instrument_loops(statements, source.path, self._monitor, flags)


def _is_annotations_import(statement: ast.stmt) -> bool:
    """Return whether `statement` is `from __future__ import annotations`."""
    if not isinstance(statement, ast.ImportFrom) or statement.module != "__future__":
        return False
    return any(alias.name == "annotations" for alias in statement.names)
