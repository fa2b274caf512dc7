"""Reuse the HTML of unchanged pages when `mkdocs serve` builds the site again."""

from typing import NamedTuple

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import Files
from mkdocs.structure.pages import Page
from mkdocs.structure.toc import TableOfContents

# The settings of mkdocs.yml that a page's title or HTML depends on.
CONFIG_KEYS = ("site_url", "use_directory_urls", "nav", "markdown_extensions", "mdx_configs")


class _RenderedPage(NamedTuple):
    """A page's Markdown and front matter, and everything that `Page.render` derived from them."""

    source: tuple[str | None, str]
    html: str
    title: str | None
    toc: TableOfContents
    anchor_ids: set[str] | None
    anchor_links_by_path: dict[str, dict[str, str]]


class PageCache:
    """The rendered pages of earlier builds from one snapshot of `src/`.

    Apart from that snapshot, a page's HTML depends on its own source, on the configuration, and on
    which files exist for it to link to.
    """

    def __init__(self) -> None:
        self._pages: dict[str, _RenderedPage] = {}
        self._settings = ""
        self._paths: set[str] = set()

    def update_config(self, config: MkDocsConfig) -> None:
        """Discard all pages if `config` differs from that of the last build."""
        settings = repr([config[key] for key in CONFIG_KEYS])
        if settings != self._settings:
            self._pages.clear()
        self._settings = settings

    def update_files(self, files: Files) -> None:
        """Discard all pages if a file was added or removed since the last build."""
        paths = set(files.src_uris)
        if paths != self._paths:
            self._pages.clear()
        self._paths = paths

    def discard_if_changed(self, page: Page) -> None:
        """Discard the stored copy of `page` if it was rendered from another source."""
        if page in self and self._pages[page.file.src_uri].source != _get_source(page):
            del self._pages[page.file.src_uri]

    def __contains__(self, page: Page) -> bool:
        return page.file.src_uri in self._pages

    def store_page(self, page: Page, html: str) -> None:
        """Store `page`, which has just been rendered to `html`."""
        anchor_links = page.links_to_anchors or {}
        self._pages[page.file.src_uri] = _RenderedPage(
            _get_source(page),
            html,
            page.title,
            page.toc,
            page.present_anchor_ids,
            {file.src_uri: links for file, links in anchor_links.items()},
        )

    def restore_page(self, page: Page, files: Files) -> str:
        """Give `page` its stored title, contents list and anchors, and return its stored HTML."""
        rendered = self._pages[page.file.src_uri]
        page.title = rendered.title
        page.toc = rendered.toc
        page.present_anchor_ids = rendered.anchor_ids
        # MkDocs checks these links against the anchors of this build's pages.
        page.links_to_anchors = {
            files.src_uris[path]: links for path, links in rendered.anchor_links_by_path.items()
        }
        return rendered.html


def _get_source(page: Page) -> tuple[str | None, str]:
    """Return the Markdown and the front matter that MkDocs has read for `page`."""
    return page.markdown, repr(page.meta)
