"""Accessibility and layout of every page, in both themes, on a laptop and on a phone."""

import pytest
from playwright.sync_api import expect
from support.pages import PAGES
from support.server import ThrottledConnection, serve_directory

from sitebuild.assets import deno

LAPTOP_WIDTH, PHONE_WIDTH = 1280, 360
WCAG_TAGS = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
# A theme changes only the colours, and the label of its own switch.
THEME_DEPENDENT_RULES = ["color-contrast", "link-in-text-block", "image-alt", "label"]
MATERIAL_SCHEMES = {"light": "default", "dark": "slate"}
MAX_LAYOUT_SHIFT = 0.05
SLOW_BYTES_PER_SECOND = 8000  # At this speed, the HTML of a page takes about a second.
MIN_FIGURE_SCALE = 2 / 3  # At this scale, a figure's 11 pt text is 11 px high.

RECORD_LAYOUT_SHIFT = """
    window.layoutShift = 0;
    new PerformanceObserver((list) => {
        for (const entry of list.getEntries()) layoutShift += entry.value;
    }).observe({ type: "layout-shift", buffered: true });
"""
SCROLL_THROUGH_PAGE = """async () => {
    await document.fonts.ready;
    for (let y = 0; y < document.body.scrollHeight; y += innerHeight) {
        scrollTo(0, y);
        await new Promise(requestAnimationFrame);
    }
    scrollTo(0, 0);
}"""
FINISH_ANIMATIONS = """async () => {
    await new Promise(requestAnimationFrame);
    // An inherited colour starts a transition of its own when its parent's transition ends.
    while (document.getAnimations().length) {
        for (const animation of document.getAnimations()) animation.finish();
    }
}"""
# Most of axe's time goes to the contrast of code tokens and formulas, thousands of which have the
# same colours. This keeps the first of each kind in each context, and leaves the layout unchanged.
DEDUPLICATE_STYLED_TEXT = """() => {
    const describe = (node) =>
        node ? `${describe(node.parentElement)} ${node.tagName}.${node.className}` : "";
    const seenKeys = new Set();
    const findDuplicates = (selector) => [...document.querySelectorAll(selector)].filter((node) => {
        if (!node.checkVisibility()) return false;
        const key = describe(node) + node.innerHTML.match(/color:[^;"]+/g);
        const isDuplicate = seenKeys.has(key);
        seenKeys.add(key);
        return isDuplicate;
    });
    const formulas = findDuplicates(".katex-html");
    const tokens = findDuplicates(".highlight code span[class]:not(.hll)");
    for (const formula of formulas) formula.style.visibility = "hidden";
    for (const token of tokens) token.replaceWith(token.textContent);
    for (const code of document.querySelectorAll(".highlight code")) code.normalize();
}"""
FIND_VIOLATIONS = """async (runOnly) => {
    const { violations } = await axe.run({ runOnly, resultTypes: ["violations"] });
    return violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.target}`));
}"""
OPEN_ALL_DETAILS = (
    "document.querySelectorAll('article details').forEach((node) => node.open = true)"
)
HAS_HORIZONTAL_SCROLL = (
    "document.documentElement.scrollWidth > document.documentElement.clientWidth"
)
GET_FIGURE_SCALES = """(images) =>
    images.map((image) => image.clientWidth / image.getAttribute("width"))"""
GET_OVERFLOWING_TEXTS = """(nodes) => nodes
    .filter((node) => node.scrollWidth > node.clientWidth + 2)
    .map((node) => node.dataset.plain ?? node.innerText)"""


def switch_theme(page, theme):
    if page.url.endswith("/embed/"):  # It has no switch, and follows the system's preference.
        page.emulate_media(color_scheme=theme)
    else:
        page.get_by_title(f"Switch to the {theme} theme").dispatch_event("click")
    expect(page.locator("body")).to_have_attribute("data-md-color-scheme", MATERIAL_SCHEMES[theme])
    page.evaluate(FINISH_ANIMATIONS)


def inject_axe(page):
    # On a phone, the sliders float over part of the figure, which axe reports as a small target.
    page.add_style_tag(content=".live-line-panel { bottom: auto !important }")
    page.add_script_tag(path=deno.install_packages()["axe-core"] / "axe.min.js")
    page.evaluate(DEDUPLICATE_STYLED_TEXT)


def assert_content_fits(page, path):
    """Check that nothing overflows, and that every static figure is visible and large enough."""
    assert not page.evaluate(HAS_HORIZONTAL_SCROLL)
    assert page.locator("div.arithmatex").evaluate_all(GET_OVERFLOWING_TEXTS) == []
    if path.startswith(("lessons/", "cases/")):
        assert page.locator("article table").evaluate_all(GET_OVERFLOWING_TEXTS) == []
    scales = page.locator(".figures img:visible").evaluate_all(GET_FIGURE_SCALES)
    assert len(scales) == page.locator(":not([data-code=fallback]) > .figures img").count()
    assert all(scale >= MIN_FIGURE_SCALE for scale in scales), scales


@pytest.mark.parametrize(
    ("width", "first_theme", "second_theme"),
    [(LAPTOP_WIDTH, "light", "dark"), (PHONE_WIDTH, "dark", "light")],
    ids=["laptop", "phone"],
)
@pytest.mark.parametrize("path", PAGES)
def test_page_is_accessible_stable_and_fits_the_screen(
    open_page, site_url, path, width, first_theme, second_theme
):
    """These checks share one test, because loading the page takes longer than most of them."""
    viewport = {"width": width, "height": 720}
    page = open_page(viewport=viewport, color_scheme=first_theme, has_touch=width == PHONE_WIDTH)
    page.add_init_script(RECORD_LAYOUT_SHIFT)
    page.goto(site_url + path)
    page.evaluate(SCROLL_THROUGH_PAGE)
    page.evaluate(FINISH_ANIMATIONS)

    inject_axe(page)
    assert page.evaluate(FIND_VIOLATIONS, WCAG_TAGS) == [], first_theme
    switch_theme(page, second_theme)
    assert page.evaluate(FIND_VIOLATIONS, THEME_DEPENDENT_RULES) == [], second_theme
    assert page.evaluate("layoutShift") < MAX_LAYOUT_SHIFT

    page.evaluate(OPEN_ALL_DETAILS)
    assert_content_fits(page, path)
    switch_theme(page, first_theme)
    assert_content_fits(page, path)


@pytest.mark.parametrize(
    ("path", "width"),
    [("lessons/recap/", LAPTOP_WIDTH), ("reference/notation/", PHONE_WIDTH)],
    ids=["grid", "table"],
)
def test_layout_is_stable_while_the_html_arrives_slowly(browser, site, path, width):
    """Once the styles and fonts are cached, a browser can paint a page that is half loaded."""
    connection = ThrottledConnection(megabits=1000)
    viewport = {"width": width, "height": 720}
    with serve_directory(site, connection) as url, browser.new_page(viewport=viewport) as page:
        page.add_init_script(RECORD_LAYOUT_SHIFT)
        page.goto(url + "cases/best-fit/")
        connection.bytes_per_second = SLOW_BYTES_PER_SECOND
        page.goto(url + path, wait_until="domcontentloaded")
        page.evaluate(FINISH_ANIMATIONS)
        assert page.evaluate("layoutShift") < MAX_LAYOUT_SHIFT


def test_low_contrast_of_one_token_type_is_found_after_deduplication(page, site_url):
    page.goto(site_url + "cases/too-steep/")
    page.add_style_tag(content=".highlight .mi { color: #ddd !important }")
    inject_axe(page)
    assert page.evaluate(FIND_VIOLATIONS, ["color-contrast"])


def test_dark_theme_prints_dark_text_and_uninverted_figures(open_page, site_url):
    page = open_page(color_scheme="dark")
    page.goto(site_url + "cases/too-steep/")
    page.emulate_media(media="print")
    expect(page.locator("h1")).to_have_css("color", "rgb(22, 24, 29)")
    expect(page.locator(".figures img:visible")).to_have_count(3)
    expect(page.locator(".figures img").first).to_have_css("filter", "none")


def test_lesson_is_readable_without_javascript(open_page, site_url):
    page = open_page(java_script_enabled=False)
    page.goto(site_url + "lessons/cost-function/")
    for selector in (".katex", ".snippet-output", ".figures img", ".question"):
        assert page.locator(f"{selector}:visible").count() > 0
    assert page.locator("article button:enabled:visible").count() == 0
