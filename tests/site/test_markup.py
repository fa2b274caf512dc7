"""Properties of the built files that can be checked without a browser."""

import json
import re
from copy import copy
from urllib.parse import unquote, urljoin, urlsplit

from matplotlib.image import imread
from support.pages import PAGES, read_page
from support.project import PUBLISH_ENVIRONMENT, copy_project, run_mkdocs_build

SITE_URL = PUBLISH_ENVIRONMENT["SITE_URL"] + "/"
LESSON_PAGES = [path for path in PAGES if path.startswith(("lessons/", "cases/"))]
PHONE_COLUMN_PIXELS = 328
MIN_FONT_PIXELS = 11
MIN_PIXELS_BY_IMAGE_WIDTH = {"1296": 976}  # A three-panel figure scrolls sideways (stills.css).
# TeX commands and delimiters, template expressions, and question markers.
UNRENDERED_MARKUP = re.compile(r"\\[a-z]{2,}|\\\(|\$\$|\{\{|/// ")
INTERACTIVE_VERB = re.compile(r"(?i:\b(?:press|click|drag|slide|tick)\b)|\bRun\b")


def get_description(page):
    return page.select_one("meta[name=description]")["content"]


def get_open_graph_tags(page):
    return {tag["property"]: tag["content"] for tag in page.select("meta[property]")}


def hash_files(directory):
    """Return a hash of each file by relative path, except the gzipped sitemap, which has a date."""
    return {
        path.relative_to(directory): hash(path.read_bytes())
        for path in directory.rglob("*")
        if path.is_file() and path.name != "sitemap.xml.gz"
    }


def test_internal_urls_are_relative_and_exist(site):
    for path in PAGES:
        for tag in read_page(site, path).select("[href], [src]"):
            url = tag.get("href") or tag["src"]
            if not urlsplit(url).scheme:
                target_path = urlsplit(urljoin(f"/{path}", url)).path.removeprefix("/")
                assert not url.startswith("/"), (path, url)
                assert (site / unquote(target_path)).exists(), (path, url)


def test_no_resource_is_loaded_from_an_absolute_url(site):
    for path in PAGES:
        for tag in read_page(site, path).select(":is([href], [src]):not(a, [rel=canonical])"):
            assert not urlsplit(tag.get("href") or tag["src"]).scheme, (path, tag)


def test_descriptions_are_unique(site):
    descriptions = [get_description(read_page(site, path)) for path in PAGES]
    assert [text for text in descriptions if descriptions.count(text) > 1] == []


def test_prose_has_no_unrendered_markup(site):
    for path in PAGES:
        prose = read_page(site, path).select("article :is(p, li, td, h1, h2, h3), .md-nav")
        matches = [text for tag in prose for text in tag.find_all(string=UNRENDERED_MARKUP)]
        assert [text for text in matches if not text.find_parent(["code", "pre"])] == [], path


def test_search_index_has_no_unrendered_markup(site):
    for section in json.loads((site / "search/search_index.json").read_bytes())["docs"]:
        prose = re.sub(r"(?s)<code>.*?</code>", "", section["title"] + section["text"])
        assert not UNRENDERED_MARKUP.search(prose), section["location"]


def test_figures_have_alt_text_of_at_least_five_words(site):
    alts = [
        image["alt"] for path in PAGES for image in read_page(site, path).select(".figures img")
    ]
    assert alts
    assert [alt for alt in alts if len(alt.split()) < 5] == []


def test_figure_text_is_legible_on_a_phone(site):
    for path in PAGES:
        for image in read_page(site, path).select(".figures img"):
            svg = (site / path / image["src"]).read_text("utf-8")
            pixels = MIN_PIXELS_BY_IMAGE_WIDTH.get(image["width"], PHONE_COLUMN_PIXELS)
            scale = pixels / float(re.search(r'viewBox="0 0 ([\d.]+)', svg)[1])
            font_sizes = map(float, re.findall(r"font(?:-size)?:[^;\"]*?([\d.]+)px", svg))
            assert min(font_sizes) * scale >= MIN_FONT_PIXELS, (path, image["alt"])


def test_next_links_lead_through_all_lessons_and_the_recap_to_the_exercises(site):
    route = [""]
    while link := read_page(site, route[-1]).select_one(".md-footer__link--next"):
        route.append(urljoin(f"/{route[-1]}", link["href"]).removeprefix("/"))

    course = route[1 : route.index("exercises/")]
    assert set(course) == {"cases/", *(path for path in PAGES if path.startswith("lessons/"))}
    assert (course[3], course[-1]) == ("cases/", "lessons/recap/")
    assert {"cases/best-fit/", "contributing/", "reference/speed/"}.isdisjoint(route)


def test_each_live_figure_of_a_lesson_is_followed_by_a_fallback(site):
    for path in LESSON_PAGES:
        for figure in read_page(site, path).select("[data-live]"):
            assert figure.find_next_sibling().get("data-code") == "fallback", figure["data-live"]


def test_printed_lesson_asks_for_no_interaction(site):
    for path in LESSON_PAGES:
        article = copy(read_page(site, path).article)
        for screen_only in article.select("[data-live], .live-task, .live-only"):
            screen_only.extract()
        assert INTERACTIVE_VERB.findall(article.text) == [], path


def test_open_graph_tags_repeat_the_title_and_description(site):
    for path in set(PAGES) - {"embed/"}:
        page = read_page(site, path)
        tags = get_open_graph_tags(page)
        assert page.title.text.startswith(tags["og:title"])
        assert tags["og:description"] == get_description(page)


def test_preview_image_has_the_open_graph_size_and_is_not_blank(site):
    url = get_open_graph_tags(read_page(site, ""))["og:image"]
    pixels = imread(site / url.removeprefix(SITE_URL))
    assert pixels.shape[:2] == (630, 1200)
    assert 0.02 < (pixels[..., :3] < 0.9).mean() < 0.5


def test_canonical_links_and_sitemap_use_the_site_url(site):
    expected_urls = [SITE_URL + path for path in PAGES]
    links = [read_page(site, path).select_one("link[rel=canonical]") for path in PAGES]
    assert [link["href"] for link in links] == expected_urls
    sitemap_urls = re.findall("<loc>(.*?)</loc>", (site / "sitemap.xml").read_text("utf-8"))
    assert sorted(sitemap_urls) == sorted(expected_urls)


def test_install_page_and_downloaded_labs_have_valid_absolute_urls(site):
    labs = [lab.read_text("utf-8") for lab in site.glob("labs/*.ipynb")]
    for text in (read_page(site, "install/").text, *labs):
        paths = re.findall(re.escape(SITE_URL) + r"([\w./-]*)", text)
        assert paths
        assert all((site / path).exists() for path in paths)


def test_build_elsewhere_is_identical_and_also_works_without_a_site_url(site, tmp_path):
    """The two builds are one test, so that the second can reuse the cache of the first."""
    project = copy_project(tmp_path / "a directory with spaces")
    build = run_mkdocs_build(project, tmp_path / "site", **PUBLISH_ENVIRONMENT)
    assert build.returncode == 0, build.stderr
    assert hash_files(tmp_path / "site") == hash_files(site)

    build = run_mkdocs_build(project, tmp_path / "site")
    assert build.returncode == 0, build.stderr
    for file in (tmp_path / "site/install/index.html", *tmp_path.glob("site/labs/*.ipynb")):
        assert not re.search(r"example\.org|\.md[)#]", file.read_text("utf-8"))
