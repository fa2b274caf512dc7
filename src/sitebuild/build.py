"""The order of a build: submit all slow work early, render the pages, then write their assets."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from pathlib import Path

from jinja2 import Environment, FileSystemBytecodeCache
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.structure.files import Files
from mkdocs.structure.pages import Page
from mkdocs.utils import write_file

from sitebuild.assets import deno
from sitebuild.assets.browser_python import publish_python
from sitebuild.assets.bundle import build_bundle
from sitebuild.assets.notices import generate_notices
from sitebuild.cache import DiskCache
from sitebuild.execution.workers import WorkerPool
from sitebuild.markdown.extension import PageAssets, SiteExtension
from sitebuild.markdown.labs import add_lab_page
from sitebuild.markdown.page_cache import PageCache
from sitebuild.markdown.renderer import Renderer
from sitebuild.markdown.search_index import add_search_terms, extract_searchable_html

PREVIEW_IMAGE_PATH = "assets/preview.png"
RESULT_MAX_AGE = timedelta(days=1)


class SiteBuilder:
    """Performs builds from one snapshot of `src/`. Under `mkdocs serve`, it performs many.

    For each build, `hook.py` calls `start_build`, `process_files`, `configure_templates` and
    `finish_build`, in that order. After `process_files`, MkDocs renders each page between calls of
    `start_page` and `finish_page`.

    Args:
        source_directory: The snapshot of `src/`.
        source_files: The content of the snapshot by relative path, for the cache keys.
        cache_directory: Where the results of code blocks and other worker calls are cached.
    """

    # The hook must not import from `sitebuild` itself, so it reaches this function here.
    extract_searchable_html = staticmethod(extract_searchable_html)

    def __init__(
        self, source_directory: Path, source_files: dict[str, bytes], cache_directory: Path
    ) -> None:
        self.npm_packages = deno.install_packages()
        result_cache = DiskCache(cache_directory, RESULT_MAX_AGE)
        self.workers = WorkerPool(source_directory, source_files, result_cache)
        self.renderer = Renderer()
        self.page_cache = PageCache()
        # The assets outlive a build, because cached pages still refer to them.
        self.page_assets = PageAssets()
        self.generated_notices = ""
        self.template_cache = FileSystemBytecodeCache(str(source_directory))
        self.bundler_thread = ThreadPoolExecutor(1)
        self.bundle_future = self.bundler_thread.submit(build_bundle, self.npm_packages)

    def start_build(self, config: MkDocsConfig) -> None:
        """Register a new Markdown extension, which collects this build's errors."""
        self.workers.discard_failed_calls()
        self.page_cache.update_config(config)
        site_url = config.site_url or ""
        self.extension = SiteExtension(self.workers, self.renderer, self.page_assets, site_url)
        self.extension.register(config)

    def process_files(self, files: Files, config: MkDocsConfig) -> None:
        """Submit all code to the workers, then add the lab pages and the notices to `files`."""
        self.files = files
        notebooks = [file for file in files if file.src_uri.endswith(".ipynb")]
        for notebook in notebooks:  # They are the slowest calls, so they go first.
            self.workers.submit("execution.notebooks:execute_notebook", notebook.content_string)
        for page in files.documentation_pages():
            self.extension.prefetch(page)
        self.preview_future = self.workers.submit("assets.preview_image:draw_preview_image")
        self.wheel_future = self.workers.submit("assets.wheel:build_wheel")

        for notebook in notebooks:
            self.extension.validate_notebook(notebook)
            add_lab_page(notebook, files, config, self.extension)
        self._append_notices(files)
        self.page_cache.update_files(files)

    def start_page(self, page: Page, markdown: str) -> str:
        """Return the Markdown for MkDocs to render: `markdown`, or nothing if `page` is cached."""
        self.page_cache.discard_if_changed(page)
        return "" if page in self.page_cache else markdown

    def finish_page(self, page: Page, html: str) -> str:
        """Return the HTML of `page`: its cached HTML, or else the `html` that MkDocs rendered."""
        if page in self.page_cache:
            return self.page_cache.restore_page(page, self.files)
        if self.extension.error_count == 0:  # Each build must retry a failed page, and report it.
            self.page_cache.store_page(page, html)
        return html

    def configure_templates(self, environment: Environment) -> None:
        """Give the theme's templates the URLs of the bundled assets."""
        # Without this cache, compiling the theme takes a quarter of each rebuild.
        environment.bytecode_cache = self.template_cache
        bundle = self.bundle_future.result()
        environment.globals["asset"] = bundle.get_entry_path
        environment.globals["chunks"] = bundle.get_chunk_paths
        environment.globals["preview"] = PREVIEW_IMAGE_PATH

    def finish_build(self, config: MkDocsConfig, *, is_serving: bool) -> None:
        """Write all generated assets. Unless `is_serving`, raise if any page had an error."""
        site_directory = Path(config.site_dir)
        error_count = self.extension.error_count
        add_search_terms(site_directory, self.files)

        assets = self.bundle_future.result().files | self.page_assets.figure_files
        wheel_name, wheel_content = self.wheel_future.result()
        wheel_path = f"assets/python/{wheel_name}"
        assets[wheel_path] = wheel_content
        # What broke a page may also break the preview image, and that would stop `mkdocs serve`.
        if error_count == 0:
            assets[PREVIEW_IMAGE_PATH] = self.preview_future.result()
        for path, content in assets.items():
            write_file(content, str(site_directory / path))
        if self.page_assets.has_runnable_block:
            publish_python(self.npm_packages["pyodide"], site_directory / wheel_path)

        if error_count and not is_serving:
            raise PluginError(f"{error_count} error(s) in the pages, listed above.")

    def close(self) -> None:
        """Stop every process and thread that this builder started."""
        self.workers.close()
        self.renderer.close()
        self.bundler_thread.shutdown()

    def _append_notices(self, files: Files) -> None:
        """Append the licences of the shipped packages to `notices.txt`, if the site has one."""
        file = files.get_file_from_path("notices.txt")
        if file is None:
            return
        if not self.generated_notices:
            self.generated_notices = generate_notices(self.npm_packages)
        # The byte order mark makes a browser decode it as UTF-8, whatever header the host sends.
        file.content_bytes = (file.content_string + self.generated_notices).encode("utf-8-sig")
