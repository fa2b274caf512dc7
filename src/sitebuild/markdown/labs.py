"""Publish a notebook as a page like any other, and as a file to download.

Colab opens the repository's copy of a lab, where a relative link would be broken. So a cell's text
has no links to the site. Its metadata maps phrases to pages, and this module adds the links.
"""

import json
import posixpath
import re
from collections.abc import Callable
from functools import partial
from urllib.parse import urljoin

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files

from sitebuild.errors import PageError
from sitebuild.markdown.code_blocks import CodeBlock
from sitebuild.markdown.extension import SiteExtension

GITHUB_REPOSITORY = re.compile(r"https://github\.com/(?P<name>[\w.-]+/[\w.-]+?)(\.git)?/?")
COLAB_URL = "https://colab.research.google.com/github"
PACKAGE_IMPORT = re.compile(r"\bimport costscape\b|\bfrom costscape[.\w]* import\b")
WHEEL_DIRECTORY = "assets/python/"
LOCAL_WHEEL_COMMENT = (
    "# This cell installs a file that you get from your lecturer or from the course's site.\n"
    "# Put that file in the same folder as this notebook. In Colab, upload it to the Files panel.\n"
)


def add_lab_page(notebook: File, files: Files, config: MkDocsConfig, site: SiteExtension) -> None:
    """Add the page `name.md` beside `name.ipynb`, and prepare the notebook for download."""
    page = File.generated(config, notebook.src_uri.removesuffix("ipynb") + "md", content="")
    files.append(page)
    needs_package = PACKAGE_IMPORT.search(notebook.content_string)
    wheel_name = site.submit_expression("wheel", page).result() if needs_package else None
    try:
        buttons = _format_buttons(notebook, config, wheel_name)
        page.content_string = _render_page(notebook, page, site, buttons)
        notebook.content_string = _prepare_download(notebook, config, wheel_name)
    except PageError as error:
        page.content_string = site.report_error(notebook, error)


def _format_buttons(notebook: File, config: MkDocsConfig, wheel_name: str | None) -> str:
    """Return the Markdown of the page's buttons. `wheel_name` is None if no package is needed."""
    name = posixpath.basename(notebook.src_uri)
    buttons = f"[Download the notebook]({name}){{ .md-button .md-button--primary download }}"
    # The repository's copy, which Colab opens, has no cell that installs the package.
    if not wheel_name and (repository := GITHUB_REPOSITORY.fullmatch(config.repo_url or "")):
        url = f"{COLAB_URL}/{repository['name']}/blob/main/docs/{notebook.src_uri}"
        buttons += f" [Open in Colab]({url}){{ .md-button }}"
    if wheel_name and not config.site_url:
        url = posixpath.relpath(WHEEL_DIRECTORY + wheel_name, notebook.src_uri)
        buttons += (
            f' <a class="md-button" href="{url}" download>Download the package</a>\n\n'
            "Save both files in the same folder. The notebook installs the package from there."
        )
    return buttons


def _render_page(notebook: File, page: File, site: SiteExtension, buttons: str) -> str:
    """Return the Markdown of `page`: the cells of `notebook`, each with its executed output."""
    future = site.workers.submit("execution.notebooks:execute_notebook", notebook.content_string)
    results = iter(future.result())
    content = json.loads(notebook.content_string)
    parts = []
    for cell_number, cell in enumerate(content["cells"], start=1):
        source, metadata = "".join(cell["source"]), cell["metadata"]
        try:
            if cell["cell_type"] == "code":
                block = CodeBlock(source, tuple(("alt", alt) for alt in metadata.get("alt", [])))
                parts.append(site.render_block(block, next(results), page, "cell"))
            else:
                parts.append(_add_links(source, metadata.get("links", {}), str))
        except PageError as error:
            raise PageError(f"In cell {cell_number}: {error}") from None
    parts.insert(1, buttons)
    description = json.dumps(content["metadata"].get("description", ""))
    return f"---\ndescription: {description}\nhide: [toc]\n---\n\n" + "\n\n".join(parts)


def _prepare_download(notebook: File, config: MkDocsConfig, wheel_name: str | None) -> str:
    """Return the notebook's JSON with absolute links, and a cell that installs `wheel_name`."""
    content = json.loads(notebook.content_string)
    resolve_url = partial(_get_absolute_url, notebook, config)
    for cell in content["cells"]:
        links = cell["metadata"].pop("links", {})
        if links and config.site_url:
            cell["source"] = _add_links("".join(cell["source"]), links, resolve_url)
    if wheel_name:
        if config.site_url:
            source = f"%pip install -q {urljoin(config.site_url, WHEEL_DIRECTORY + wheel_name)}"
        else:
            source = f"{LOCAL_WHEEL_COMMENT}%pip install -q {wheel_name}"
        cell = {"cell_type": "code", "id": "install", "source": source, "execution_count": None}
        content["cells"].insert(1, {**cell, "metadata": {}, "outputs": []})
    return json.dumps(content, indent=1)


def _add_links(text: str, links: dict[str, str], resolve_url: Callable[[str], str]) -> str:
    """Return `text` with the first occurrence of each phrase in `links` linked to its page."""
    for phrase, target in links.items():
        if phrase not in text:
            raise PageError(f"The metadata links the phrase '{phrase}', which the text lacks.")
        text = text.replace(phrase, f"[{phrase}]({resolve_url(target)})", 1)
    return text


def _get_absolute_url(notebook: File, config: MkDocsConfig, target: str) -> str:
    """Return the URL of `target`, a Markdown file relative to `notebook`, with any anchor."""
    path, separator, anchor = target.partition("#")
    source_path = posixpath.normpath(posixpath.join(posixpath.dirname(notebook.src_uri), path))
    page = File(source_path, None, config.site_dir, config.use_directory_urls)
    return urljoin(config.site_url or "", page.url) + separator + anchor
