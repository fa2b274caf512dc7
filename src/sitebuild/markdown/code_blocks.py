"""A fenced Python block: parse its directives, check its result against them, and render it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from html import escape
from typing import Self

from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from sitebuild.errors import PageError
from sitebuild.execution.results import BlockResult, CapturedError
from sitebuild.markdown.svg_figures import render_figure

DIRECTIVE_PREFIX = "#|"
DIRECTIVE_KEYS = ("alt", "raises", "warns", "browser", "exercise", "code", "link")
# The values of `#| code:`. All put the figures first. A fallback's figures replace a live figure,
# so CSS shows them only in print and without scripts.
CODE_LAYOUTS = ("below", "separate", "folded", "hidden", "fallback", "fallback-folded")
LAYOUTS_WITHOUT_CODE = ("hidden", "fallback")
# `separate_figures.py` moves the HTML between these two comments.
SEPARATE_FIGURES_START, SEPARATE_FIGURES_END = "<!-- move -->", "<!-- /move -->"
BROWSER_PACKAGES = {"numpy", "costscape", "math", "fractions", "statistics"}


@dataclass(frozen=True)
class CodeBlock:
    """The `code` that is shown, executed and copied, and the `#| key: value` lines above it."""

    code: str
    directives: tuple[tuple[str, str], ...]

    @classmethod
    def parse(cls, text: str) -> Self:
        """Split the `text` of a fence into its leading directives and its code."""
        lines = text.strip("\n").split("\n")
        directives = []
        while lines and lines[0].startswith(DIRECTIVE_PREFIX):
            key, _, value = lines.pop(0).removeprefix(DIRECTIVE_PREFIX).partition(":")
            directives.append((key.strip(), value.strip()))
        return cls("\n".join(lines).strip("\n") + "\n", tuple(directives))

    @property
    def layout(self) -> str:
        """The value of `#| code:`, or "" for the default: code first, then output and figures."""
        layouts = self.get_directive_values("code")
        return layouts[-1] if layouts else ""

    def get_directive_values(self, key: str) -> list[str]:
        """Return the non-empty values of all directives with this `key`, in order."""
        return [value for name, value in self.directives if name == key and value]

    def validate(self, result: BlockResult) -> None:
        """Raise a `PageError` if a directive is unknown, or does not agree with `result`."""
        for key, _ in self.directives:
            if key not in DIRECTIVE_KEYS:
                raise PageError(f"Unknown directive '{key}'. Use: {', '.join(DIRECTIVE_KEYS)}.")
        self._validate_errors("raises", [result.exception] if result.exception else [])
        self._validate_errors("warns", result.warnings)
        self._validate_layout(result)
        self._validate_captions(len(result.svg_figures))

    def is_runnable(self, result: BlockResult) -> bool:
        """Return whether the browser's Python can reproduce `result`, so the block gets Run."""
        return (
            result.imported_packages <= BROWSER_PACKAGES
            and not result.svg_figures
            and not result.warnings
            and self.get_directive_values("browser") != ["no"]
        )

    def render(
        self, result: BlockResult, root_url: str, css_class: str, **fence_options: str
    ) -> str:
        """Return the HTML of the code, its output and its figures.

        Args:
            result: What executing the code gave.
            root_url: The relative URL from the page to the site's root.
            css_class: "snippet" for a block in a page, or "cell" for a cell of a notebook.
            fence_options: `title` and `hl_lines`.
        """
        figures = self._render_figures(result, root_url)
        illustration = f"<div {self._render_attributes(result, 'illustration')}>{figures}</div>"
        if self.layout in LAYOUTS_WITHOUT_CODE:
            return illustration
        if self.layout == "separate":
            figures = SEPARATE_FIGURES_START + illustration + SEPARATE_FIGURES_END

        code = _highlight_code(self.code, **fence_options) + _render_output(result)
        if self.layout.endswith("folded"):
            summary = "<summary>Draw it in Python</summary>"
            code = f'<details class="drawing">{summary}{code}</details>'
        content = figures + code if self.layout else code + figures
        return f"<div {self._render_attributes(result, css_class)}>{content}</div>"

    def _validate_errors(self, key: str, errors: Sequence[CapturedError]) -> None:
        """Require the types of `errors` to be exactly those that the directive `key` declares."""
        declared_types = self.get_directive_values(key)
        for error in errors:
            if error.type_name not in declared_types:
                line = self.code.split("\n")[error.line_number - 1].strip()
                raise PageError(f"{error}\n  at line {error.line_number} of the block: {line}")
        actual_types = {error.type_name for error in errors}
        for type_name in declared_types:
            if type_name not in actual_types:
                raise PageError(f"The block declares that it {key} {type_name}, but it does not.")

    def _validate_layout(self, result: BlockResult) -> None:
        if not self.layout:
            return
        if self.layout not in CODE_LAYOUTS:
            layouts = ", ".join(CODE_LAYOUTS)
            raise PageError(f"'#| code:' must be one of {layouts}; got '{self.layout}'.")
        if not result.svg_figures:
            raise PageError("'#| code:' is only for a block that draws a figure.")
        if self.layout in LAYOUTS_WITHOUT_CODE and result.stdout:
            raise PageError(f"'#| code: {self.layout}' shows only figures, but the block prints.")

    def _validate_captions(self, figure_count: int) -> None:
        """Require one `alt` for each figure, and one `link` for each figure or for none."""
        if len(self.get_directive_values("link")) not in (0, figure_count):
            raise PageError("Give each figure a line '#| link: cases/best-fit/ Caption', or none.")
        alt_count = len(self.get_directive_values("alt"))
        if alt_count != figure_count:
            raise PageError(
                f"The block draws {figure_count} figure(s) and has alt text for {alt_count}. "
                "Start it with one '#| alt: …' line for each figure."
            )

    def _render_attributes(self, result: BlockResult, css_class: str) -> str:
        """Return the attributes of the block's outer element, which scripts and styles select."""
        attributes = [f'class="{css_class}"', "data-search-exclude"]
        if self.layout:
            attributes.append(f'data-code="{self.layout.removesuffix("-folded")}"')
        if css_class == "snippet" and self.is_runnable(result):
            attributes.append("data-runnable")
        for exercise in self.get_directive_values("exercise"):
            attributes.append(f'data-exercise="{escape(exercise)}"')
        return " ".join(attributes)

    def _render_figures(self, result: BlockResult, root_url: str) -> str:
        """Return the HTML of the figures, each inside its link if it has one."""
        if not result.svg_figures:
            return ""
        figures = [
            render_figure(svg, alt, root_url)
            for svg, alt in zip(result.svg_figures, self.get_directive_values("alt"), strict=True)
        ]
        for index, link in enumerate(self.get_directive_values("link")):
            path, _, caption = escape(link).partition(" ")
            figures[index] = f'<a href="{root_url}{path}">{figures[index]}{caption}</a>'
        return f'<div class="figures">{"".join(figures)}</div>'


def _render_output(result: BlockResult) -> str:
    """Return the HTML of the printed text, and of the declared warnings and exception."""
    html = f'<pre class="snippet-output">{escape(result.stdout)}</pre>' if result.stdout else ""
    errors = [*result.warnings, result.exception] if result.exception else result.warnings
    if errors:
        outcome = "fails" if result.exception else "gives a warning"
        unique_messages = dict.fromkeys(map(str, errors))
        samples = "".join(f"<samp>{escape(message)}</samp>" for message in unique_messages)
        html += f'<p class="snippet-fault">This code {outcome}, as expected: {samples}</p>'
    return html


@cache
def _highlight_code(code: str, title: str = "", hl_lines: str = "") -> str:
    """Return `code` as highlighted HTML. `hl_lines` lists lines to emphasise, as in "1 3-5"."""
    line_numbers: list[int] = []
    for first, last in re.findall(r"(\d+)(?:-(\d+))?", hl_lines):
        line_numbers += range(int(first), int(last or first) + 1)
    formatter = HtmlFormatter(cssclass="highlight", wrapcode=True, hl_lines=line_numbers)
    html: str = highlight(code, PythonLexer(), formatter).strip()
    if title:
        html = html.replace("<pre>", f'<span class="filename">{escape(title)}</span><pre>', 1)
    # Wide code must be scrollable by keyboard, and Material removes any tabindex from <code>.
    html = html.replace("<code>", '<code><span tabindex="0">')
    return html.replace("</code>", "</span></code>")
