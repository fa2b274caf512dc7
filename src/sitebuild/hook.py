"""The MkDocs hook: takes a snapshot of `src/`, and forwards each event to a `SiteBuilder`.

`mkdocs serve` keeps modules loaded while their files change. So all other code is imported from a
snapshot in a temporary directory, which is replaced whenever the source changes. A result can then
only be cached under the hash of the source that produced it.
"""

import importlib
import sys
from contextlib import ExitStack
from copy import copy
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from filelock import FileLock
from jinja2 import Environment
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.plugins import event_priority
from mkdocs.structure.files import Files
from mkdocs.structure.pages import Page
from mkdocs.utils import write_file
from mkdocs.utils.templates import TemplateContext

if TYPE_CHECKING:
    from sitebuild.build import SiteBuilder

SOURCE_DIRECTORY = Path(__file__).resolve().parents[1]
PROJECT_DIRECTORY = SOURCE_DIRECTORY.parent
CACHE_DIRECTORY = PROJECT_DIRECTORY / ".cache" / "build"
PROJECT_PACKAGES = ("sitebuild", "costscape", "costcheck")
# MkDocs calls the handlers with a higher priority first. The default is 0.
BEFORE_SEARCH_PLUGIN = 50

builder: "SiteBuilder"
snapshot_files: dict[str, bytes] = {}  # The files that `builder` was loaded from.
cleanup_stack = ExitStack()
is_serving = False


def read_source_files() -> dict[str, bytes]:
    """Return the content of every input of the build except `docs/`, by relative path.

    The result includes `pyproject.toml`, and a generated `versions.txt` that lists the versions of
    Python and of the installed libraries.
    """
    files = {
        path.relative_to(SOURCE_DIRECTORY).as_posix(): path.read_bytes()
        for path in sorted(SOURCE_DIRECTORY.rglob("*"))
        if path.is_file() and path.parent.name != "__pycache__" and not path.name.startswith(".")
    }
    distributions = {path.name for entry in sys.path for path in Path(entry).glob("*-info")}
    files["versions.txt"] = repr((sys.version, sorted(distributions))).encode()
    files["pyproject.toml"] = (PROJECT_DIRECTORY / "pyproject.toml").read_bytes()
    return files


def load_builder(files: dict[str, bytes]) -> "SiteBuilder":
    """Write `files` to a temporary directory, and return a `SiteBuilder` imported from there."""
    temporary_directory = cleanup_stack.enter_context(TemporaryDirectory(prefix="costscape-"))
    snapshot_directory = Path(temporary_directory).resolve()
    for name, content in files.items():
        write_file(content, str(snapshot_directory / name))

    for module_name in list(sys.modules):
        if module_name.partition(".")[0] in PROJECT_PACKAGES:
            del sys.modules[module_name]
    sys.path.insert(0, str(snapshot_directory))
    cleanup_stack.callback(sys.path.remove, str(snapshot_directory))

    module = importlib.import_module("sitebuild.build")
    new_builder: SiteBuilder = module.SiteBuilder(snapshot_directory, files, CACHE_DIRECTORY)
    cleanup_stack.callback(new_builder.close)
    return new_builder


def on_startup(*, command: str, dirty: bool) -> None:
    """Reject an old Python, and record whether the command is `mkdocs serve`."""
    global is_serving
    if sys.version_info < (3, 15):
        raise PluginError(f"The site needs Python 3.15, and this is {sys.version.split()[0]}.")
    is_serving = command == "serve"


def on_config(config: MkDocsConfig) -> None:
    """Start a build, with a new builder if the source has changed since the last one."""
    global builder, snapshot_files
    source_files = read_source_files()
    if source_files != snapshot_files:
        on_shutdown()
        if not is_serving:
            # Each build empties the site directory first, so two must not run concurrently.
            cleanup_stack.enter_context(FileLock(CACHE_DIRECTORY.with_suffix(".lock")))
        builder = load_builder(source_files)
        snapshot_files = source_files
    builder.start_build(config)


def on_files(files: Files, config: MkDocsConfig) -> None:
    builder.process_files(files, config)


def on_page_markdown(markdown: str, /, page: Page, **_: object) -> str:
    return builder.start_page(page, markdown)


def on_page_content(html: str, /, page: Page, **_: object) -> str:
    return builder.finish_page(page, html)


def on_env(env: Environment, **_: object) -> None:
    builder.configure_templates(env)


@event_priority(BEFORE_SEARCH_PLUGIN)
def on_page_context(context: TemplateContext, /, page: Page, **_: object) -> None:
    """Give the template a copy of `page`, and reduce the original to what search should index."""
    context["page"] = copy(page)
    page.content = builder.extract_searchable_html(page.content or "")


def on_post_build(config: MkDocsConfig) -> None:
    builder.finish_build(config, is_serving=is_serving)


def on_shutdown() -> None:
    """Close the builder, delete its snapshot and release the file lock."""
    snapshot_files.clear()
    cleanup_stack.close()
