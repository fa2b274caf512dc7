"""Compile source files, and record which program first imports each. This script runs in Pyodide.

It reads the file JOB_PATH and overwrites it with the result: see `browser_python.compile_sources`.
It runs after every edit of costscape, so it imports nothing that is slow to compile. That also
keeps its own imports from being attributed to the first program.
"""

import marshal
import os
import sys
from importlib.util import MAGIC_NUMBER

JOB_PATH = "job"
PYC_HEADER = MAGIC_NUMBER + bytes(12)  # The flags, source mtime and source size are all zero.
LIBRARY_DIRECTORY = "/libraries/"
PORTABLE_MARSHAL_VERSION = 4  # Both Pyodide and the Python of the build can read it.


def compile_files(sources: dict[str, bytes]) -> dict[str, bytes]:
    """Return `sources` with each `.py` file replaced by its `.pyc` file."""
    files = {}
    for path, content in sorted(sources.items()):
        if path.endswith(".py"):
            code = compile(content, LIBRARY_DIRECTORY + path, "exec", dont_inherit=True)
            files[path + "c"] = PYC_HEADER + marshal.dumps(code)
        else:
            files[path] = content
    return files


def install_files(files: dict[str, bytes]) -> None:
    """Write `files` to `LIBRARY_DIRECTORY`, and make them importable."""
    for path, content in files.items():
        os.makedirs(os.path.dirname(LIBRARY_DIRECTORY + path), exist_ok=True)
        with open(LIBRARY_DIRECTORY + path, "wb") as file:
            file.write(content)
    sys.path.insert(0, LIBRARY_DIRECTORY)


def get_module_name(path: str) -> str:
    """Return the dotted name of the module at `path`: "a.b" for "a/b/__init__.pyc"."""
    path_without_extension = path.split(".")[0]
    return path_without_extension.removesuffix("/__init__").replace("/", ".")


def trace_imports(paths: list[str], programs: dict[str, str]) -> dict[str, str]:
    """Run `programs` in order. Map each imported path to the key of its first importer."""
    program_by_path: dict[str, str] = {}
    for key, program in programs.items():
        exec(program, {})
        specs = [getattr(module, "__spec__", None) for module in sys.modules.values()]
        imported_names = {spec.name for spec in specs if spec and spec.has_location}
        for path in paths:
            if get_module_name(path) in imported_names:
                program_by_path.setdefault(path, key)
    return program_by_path


def main() -> None:
    with open(JOB_PATH, "rb") as job:
        sources, programs = marshal.load(job)
    files = compile_files(sources)
    install_files(files)
    program_by_path = trace_imports(list(files), programs)
    with open(JOB_PATH, "wb") as job:
        marshal.dump((files, program_by_path), job, PORTABLE_MARSHAL_VERSION)


main()
