"""The site's Markdown extension: renders code blocks and live figures, and reports page errors."""

import logging
import posixpath
import re
import textwrap
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field
from html import escape
from typing import Any

from markdown import Extension, Markdown
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File

from sitebuild.errors import PageError
from sitebuild.execution.results import BlockResult
from sitebuild.execution.workers import WorkerPool
from sitebuild.markdown import dataset_literals, processors
from sitebuild.markdown.code_blocks import CodeBlock
from sitebuild.markdown.questions import QuestionExtension
from sitebuild.markdown.renderer import Renderer
from sitebuild.markdown.separate_figures import SeparateFiguresPostprocessor
from sitebuild.markdown.svg_figures import create_figure_file

PYTHON_LANGUAGES = ("python", "py", "python3", "py3", "Python")
FENCE_OPTIONS = ("title", "hl_lines")
# These two only find work to start early. A fence that they miss is still executed when rendered.
FENCE = re.compile(r"^( *)```(python|live)\n(.*?)\n\1```", re.MULTILINE | re.DOTALL)
MARKDOWN_EXAMPLE = re.compile(r"^````markdown\n.*?^````", re.MULTILINE | re.DOTALL)

logger = logging.getLogger("mkdocs.costscape")


@dataclass
class PageAssets:
    """What the rendered pages need to have published with them.

    Attributes:
        figure_files: The SVG files that their blocks refer to, by their paths in the site.
        has_runnable_block: Whether any block has a Run button, and so needs the browser's Python.
    """

    figure_files: dict[str, bytes] = field(default_factory=dict)
    has_runnable_block: bool = False


class SiteExtension(Extension):
    """Renders the pages of one build, and adds what they need to `assets`.

    Attributes:
        error_count: How many page errors have been reported.
    """

    def __init__(
        self, workers: WorkerPool, renderer: Renderer, assets: PageAssets, site_url: str
    ) -> None:
        super().__init__()
        self.workers = workers
        self.renderer = renderer
        self.site_url = site_url
        self.assets = assets
        self.error_count = 0
        # No block can be submitted before this call returns, so it is the first of the build.
        self._values_future = workers.submit("markdown.datasets:export_values")

    def register(self, config: MkDocsConfig) -> None:
        """Add this extension, its fences and the question extension to `config`."""
        config.markdown_extensions += [self, QuestionExtension()]  # type: ignore[list-item]
        config.mdx_configs.setdefault("pymdownx.superfences", {})["custom_fences"] = [
            {"name": name, "class": name, "format": self.render_fence, "validator": _accept_options}
            for name in (*PYTHON_LANGUAGES, "live")
        ]

    def extendMarkdown(self, md: Markdown) -> None:
        """Register the processors with `md`. Those with a higher priority run first."""

        def report(message: str) -> str:
            return self.report_error(processors.get_current_file(md), message)

        expressions = processors.TemplateExpressionPreprocessor(md, report, self.submit_expression)
        fence_check = processors.UnparsedFencePreprocessor(md, report)
        md.preprocessors.register(expressions, "expressions", 35)  # Before superfences.
        md.preprocessors.register(fence_check, "unparsed-fences", 24)  # After superfences.
        math = processors.MathTreeprocessor(md, report, self.renderer)
        final = processors.FinalTreeprocessor(md, report)
        md.treeprocessors.register(math, "math", 7)  # After inline patterns, and before toc.
        md.treeprocessors.register(final, "final", -10)  # After MkDocs has resolved the links.
        figure_mover = SeparateFiguresPostprocessor(md, report)
        md.postprocessors.register(figure_mover, "separate-figures", 5)  # After raw HTML is back.

    def prefetch(self, page: File) -> None:
        """Submit the blocks and expressions of `page`, so that all pages execute in parallel."""
        markdown = MARKDOWN_EXAMPLE.sub("", page.content_string)
        for _, language, indented_source in FENCE.findall(markdown):
            source = textwrap.dedent(indented_source)
            if language == "python":
                with suppress(PageError):  # It is raised again, and reported, in `render_fence`.
                    self._submit_block(self._parse_block(source, page))
            # A figure with an expression can be parsed only after the expression is replaced.
            elif not processors.TEMPLATE_EXPRESSION.search(source):
                self._submit_live_figure(source)
        for line in processors.iterate_template_lines(markdown.split("\n")):
            if line.is_template:
                for expression in processors.TEMPLATE_EXPRESSION.findall(line.text):
                    self.submit_expression(expression, page)

    def validate_notebook(self, notebook: File) -> None:
        """Report an error if a cell of `notebook` holds a stale or undeclared copy of a dataset."""
        try:
            datasets = self._values_future.result()["datasets"]
            dataset_literals.validate_notebook_datasets(notebook.content_string, datasets)
        except PageError as error:
            self.report_error(notebook, error)

    def submit_expression(self, expression: str, page: File) -> Future[str]:
        """Return a future for the Markdown that replaces `{{ expression }}` in `page`."""
        # Leaving out an argument that the expression cannot use lets more calls share a result.
        page_name = page.name if "case" in expression else ""
        site_url = self.site_url if "site_url" in expression else ""
        function_name = "markdown.expressions:evaluate_expression"
        return self.workers.submit(function_name, expression, page_name, site_url)

    def render_fence(
        self,
        source: str,
        language: str,
        _css_class: str,
        options: dict[str, str],
        md: Markdown,
        **_: object,
    ) -> str:
        """Return the HTML of a `python` or `live` fence. Superfences calls this method."""
        page = processors.get_current_file(md)
        try:
            for option in options:
                if option not in FENCE_OPTIONS:
                    raise PageError(f"Unknown option '{option}'. Use: {', '.join(FENCE_OPTIONS)}.")
            if language == "live":
                return self.renderer.render_live_figure(self._submit_live_figure(source).result())
            block = self._parse_block(source, page)
            result = self._submit_block(block).result()
            self.assets.has_runnable_block |= block.is_runnable(result)
            return self.render_block(block, result, page, "snippet", **options)
        except PageError as error:
            first_line = CodeBlock.parse(source).code.partition("\n")[0]
            return self.report_error(page, f"In the block that starts '{first_line}': {error}")

    def render_block(
        self, block: CodeBlock, result: BlockResult, page: File, css_class: str, **options: str
    ) -> str:
        """Validate `block` against `result`, collect its figure files, and return its HTML."""
        block.validate(result)
        self.assets.figure_files.update(map(create_figure_file, result.svg_figures))
        root_url = posixpath.relpath(".", posixpath.dirname(page.dest_uri) or ".") + "/"
        return block.render(result, root_url, css_class, **options)

    def report_error(self, file: File, error: PageError | str) -> str:
        """Log and count `error`, and return HTML that shows it in the page under `mkdocs serve`."""
        self.error_count += 1
        logger.warning("%s: %s", file.src_uri, error)
        return f'<samp class="callout" data-state="error">{escape(str(error))}</samp>'

    def _parse_block(self, source: str, page: File) -> CodeBlock:
        """Parse a Python fence, and substitute the literals of the datasets that it names."""
        values = self._values_future.result()
        block = CodeBlock.parse(source)
        dataset_literals.reject_copied_datasets(block.code, values["datasets"])
        names = dict(values["datasets"])
        if page.name in values["cases"]:
            names["case"] = values["cases"][page.name]
        return CodeBlock(dataset_literals.substitute_literals(block.code, names), block.directives)

    def _submit_block(self, block: CodeBlock) -> Future[BlockResult]:
        return self.workers.submit("execution.blocks:execute_block", block.code)

    def _submit_live_figure(self, source: str) -> Future[dict[str, Any]]:
        return self.workers.submit("markdown.live_figures:parse_declaration", source)


def _accept_options(
    _language: str, given: dict[str, str], options: dict[str, str], *_: Any
) -> bool:
    """Pass every `given` option on to `render_fence`, which reports the unknown ones.

    If this validator rejected an option, superfences would publish the block without executing it.
    """
    options.update(given)
    return True
