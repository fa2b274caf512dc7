"""Actions and queries that the playground's browser tests share."""

from playwright.sync_api import expect
from support.live import TABLE_TIMEOUT_MS, open_figure, press_button


def get_control(playground, name):
    return playground.locator(f"[name={name}]")


def count_pins(playground):
    return playground.locator(".live-chip").count()


def set_fragment(playground, fragment):
    """Open a link on the same page, as pasting it into the address bar does."""
    playground.page.evaluate("fragment => location.hash = fragment", fragment)


def get_export(playground, label):
    """Press the Link, Embed or Python button, and return the text that its dialog offers."""
    press_button(playground, label)
    return playground.get_by_role("textbox", name=label).input_value()


def open_second_tab(playground):
    """Return the playground in a new tab of the same browser."""
    page = playground.page
    return open_figure(page.context.new_page(), page.url.partition("#")[0], "playground")


def wait_until_restored(playground):
    """Wait for the figure on a new page, and for the rows of its table if it has one."""
    expect(playground).to_have_attribute("data-ready", "")
    if playground.locator(".live-table[open]").is_visible():
        expect(playground.locator(".table-grid")).to_be_visible(timeout=TABLE_TIMEOUT_MS)


def reload(playground):
    playground.page.reload()
    wait_until_restored(playground)
