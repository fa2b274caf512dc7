"""No edit is lost to a reload, a Reset, another tab or a later release of the page."""

import pytest
from playwright.sync_api import expect
from support.server import SUB_PATH
from support.snippets import (
    LESSON,
    RUNNABLE,
    block_python_download,
    click_button,
    get_code,
    replace_code,
    wait_for_editor,
)

ANSWER = "def compute_cost(x, y, w, b):\n\treturn '<b>α</b>'  \n\n# mine"
RELEASE_0_1_STORAGE = {
    f"costscape:{SUB_PATH}exercises/:cost": ANSWER,
    f"costscape:{SUB_PATH}exercises/index.html:cost": "other = 1",
    f"costscape:{SUB_PATH}exercises/:gradient": '["looks like JSON"]',
    f"costscape:{SUB_PATH}exercises/index.html:step": "only = 'here'",
}
BLOCK_STORAGE_EVENTS_SCRIPT = """for (const type of ["storage", "focus"])
    addEventListener(type, (event) => event.stopImmediatePropagation())"""
FAIL_STORAGE_WRITES_SCRIPT = """() => {
    Storage.prototype.setItem = () => { throw new Error("full") };
}"""


@pytest.fixture
def load_first_block(page, site_url):
    """A function that loads or reloads a page, and returns its first runnable block."""
    block_python_download(page)

    def load(path="exercises/", tab=page):
        tab.goto(site_url + path)
        tab.locator(".snippet-bar").first.wait_for()
        return tab.locator(RUNNABLE).first

    return load


def mutate_blocks_on_load(page, statement):
    """Run `statement` on the `first` and `second` blocks before the page's scripts run."""
    page.add_init_script(f"""document.addEventListener("readystatechange", () => {{
        const [first, second] = document.querySelectorAll("{RUNNABLE}");
        {statement};
    }}, {{ once: true }})""")


def test_edit_survives_a_reload_in_its_own_block(page, load_first_block):
    replace_code(load_first_block(), ANSWER)
    assert get_code(load_first_block()) == ANSWER
    expect(page.locator("[data-exercise=gradient] code")).to_contain_text("dj_dw = ...")


def test_restore_cycles_through_the_versions_that_were_reset(load_first_block):
    block = load_first_block()
    starter_code = get_code(block)
    for code in ANSWER, "later = 1":
        replace_code(block, code)
        click_button(block, "Reset")
    click_button(block, "Reset")
    assert get_code(load_first_block()) == starter_code
    for expected in "later = 1", ANSWER, "later = 1", ANSWER:
        click_button(block, "Restore my code")
        assert get_code(block) == expected
    assert get_code(load_first_block()) == ANSWER


@pytest.mark.parametrize("is_suspended", [False, True])
def test_typing_in_an_older_tab_keeps_the_other_tabs_code(page, load_first_block, is_suspended):
    if is_suspended:
        page.add_init_script(BLOCK_STORAGE_EVENTS_SCRIPT)
    older_block = load_first_block()
    click_button(older_block, "Edit")
    wait_for_editor(older_block)
    newer_block = load_first_block("exercises/index.html", page.context.new_page())
    replace_code(newer_block, ANSWER)
    page.wait_for_function("answer => Object.values(localStorage).includes(answer)", arg=ANSWER)
    if not is_suspended:
        expect(older_block.locator("code")).to_have_text(ANSWER)
    page.keyboard.type("x")
    if not is_suspended:
        assert get_code(load_first_block()) == ANSWER + "x"
    click_button(load_first_block(), "Restore my code")
    assert get_code(older_block) == ANSWER


@pytest.mark.parametrize("path", ["exercises/", "exercises/index.html"])
def test_drafts_stored_by_release_0_1_are_all_kept(page, load_first_block, path):
    load_first_block()
    page.evaluate("items => Object.assign(localStorage, items)", RELEASE_0_1_STORAGE)
    for _ in range(2):  # The first load migrates the keys.
        block = load_first_block(path)
        codes = page.locator("[data-exercise] code").all_text_contents()
        assert codes == [ANSWER, '["looks like JSON"]', "only = 'here'"]
    expect(block.get_by_role("status")).to_contain_text("1 other version is saved")
    click_button(block, "Restore my code")
    assert get_code(block) == "other = 1"


def test_edit_survives_going_back(page, load_first_block):
    block = load_first_block(LESSON)
    replace_code(block, "mine = 1")
    load_first_block("exercises/")
    page.go_back()
    expect(block.locator("code")).to_have_text("mine = 1")


def test_edit_follows_its_block_when_a_release_reorders_the_page(page, load_first_block):
    replace_code(load_first_block(LESSON), "mine = 1")
    second_block = page.locator(RUNNABLE).nth(1)
    unedited_code = get_code(second_block)
    mutate_blocks_on_load(page, "first.before(second)")
    assert get_code(load_first_block(LESSON)) == unedited_code
    assert get_code(second_block) == "mine = 1"


def test_edit_is_not_shown_in_a_block_that_a_release_changed(page, load_first_block):
    replace_code(load_first_block(LESSON), "mine = 1")
    mutate_blocks_on_load(page, "first.querySelector('code').append('changed = 1')")
    assert get_code(load_first_block(LESSON)).endswith("changed = 1")


def test_original_output_is_hidden_after_a_reload_until_reset(load_first_block):
    block = load_first_block(LESSON)
    output = block.locator(".snippet-output")
    original_output = output.text_content()
    replace_code(block, "print('mine')")
    load_first_block(LESSON)
    expect(output).to_be_hidden()
    click_button(block, "Reset")
    expect(output).to_be_visible()
    assert output.text_content() == original_output


def test_original_output_is_hidden_after_restore(load_first_block):
    block = load_first_block(LESSON)
    replace_code(block, "print('mine')")
    click_button(block, "Reset")
    click_button(block, "Restore my code")
    expect(block.locator(".snippet-output")).to_be_hidden()


def test_original_error_is_hidden_after_a_reload(page, load_first_block):
    load_first_block("troubleshooting/")
    page.evaluate("document.querySelectorAll('details').forEach(details => details.open = true)")
    block = page.locator(f"{RUNNABLE}:has(.snippet-fault)").first
    replace_code(block, "print('fixed')")
    page.reload()
    expect(block).to_have_attribute("data-state", "edited")
    expect(block.locator(".snippet-fault")).to_have_css("display", "none")


def test_full_storage_is_reported(page, load_first_block):
    block = load_first_block()
    page.evaluate(FAIL_STORAGE_WRITES_SCRIPT)
    replace_code(block, "mine = 1")
    expect(block.get_by_role("status")).to_contain_text("cannot save your code")


def test_reset_erases_nothing_when_storage_is_full(page, load_first_block):
    block = load_first_block()
    replace_code(block, ANSWER)
    page.evaluate(FAIL_STORAGE_WRITES_SCRIPT)
    click_button(block, "Reset")
    assert get_code(load_first_block()) == ANSWER
