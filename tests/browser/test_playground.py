"""The playground's views and controls."""

import re
from urllib.parse import urlencode

import numpy as np
import pytest
from playwright.sync_api import expect
from support.live import (
    drag,
    find_data_point,
    find_pixels,
    get_handle,
    get_view,
    open_table,
    press_button,
    read_canvas_texts,
    read_output,
    read_parameters,
    scroll_to_center,
)
from support.playground import get_control, set_fragment

import costscape as cs
from costscape.datasets import cases
from costscape.datasets import six_houses as six

# During a drag, the table and the number fields follow J after a short delay.
DOES_TABLE_MATCH_COST = """() => {
    const cost = document.querySelector("output[name=cost]");
    const cell = document.querySelector("[data-view] tfoot tr:last-child td");
    return cell.textContent === cost.textContent;
}"""


def locate_handle(playground, name):
    return scroll_to_center(get_handle(playground, name))


def assert_house_was_removed(playground, index):
    expected_slope = np.polyfit(np.delete(six.x, index), np.delete(six.y, index), 1)[0]
    assert read_output(playground, "best-w") == pytest.approx(expected_slope)


def test_every_view_is_on_the_first_screen(playground):
    cards = playground.locator(".live-card, .live-panel")
    expect(cards).to_have_count(7)
    for width, height in [(1024, 768), (1280, 720), (1920, 1080)]:
        playground.page.set_viewport_size({"width": width, "height": height})
        for card in cards.all():
            expect(card).to_be_in_viewport(ratio=0.99)


def test_menu_opens_each_case(playground):
    menu = get_control(playground, "preset")
    for slug, case in cases.items():
        menu.select_option(slug)
        assert read_parameters(playground) == (case.w, case.b)
        expected_cost = cs.compute_cost(case.data.x, case.data.y, case.w, case.b)
        assert read_output(playground, "cost") == pytest.approx(expected_cost)
        expect(menu).to_have_value(slug)


def test_menu_opens_each_data_set(playground):
    row_counts = {"two-houses": 2, "five-houses": 5, "six-houses": 6, "penguins": 342}
    for key, row_count in row_counts.items():
        get_control(playground, "preset").select_option(key)
        assert read_output(playground, "rows") == row_count
    assert read_output(playground, "best-w") == pytest.approx(49.68556641)
    expect(playground.locator(".live-sampling")).to_contain_text("a sample of")


def test_dragging_a_handle_rotates_the_line_and_dragging_the_line_shifts_it(playground):
    initial_w, _ = read_parameters(playground)
    left = locate_handle(playground, "left")
    drag(playground.page, locate_handle(playground, "right"), (0, -40))
    rotated_w, rotated_b = read_parameters(playground)
    assert rotated_w > initial_w
    assert locate_handle(playground, "left") == pytest.approx(left, abs=1)

    on_line = left + (locate_handle(playground, "right") - left) / 10
    drag(playground.page, on_line, (0, -30))
    w, b = read_parameters(playground)
    assert w == rotated_w
    assert b > rotated_b
    assert read_output(playground, "cost") == pytest.approx(cs.compute_cost(six.x, six.y, w, b))


def test_dot_on_the_contour_plot_follows_the_mouse(playground):
    start = locate_handle(playground, "dot")
    drag(playground.page, start, (60, 45))
    assert locate_handle(playground, "dot") - start == pytest.approx((60, 45), abs=1.5)


def test_rotating_the_surface_does_not_move_the_line(playground):
    canvas = get_view(playground, "surface").locator("canvas")
    initial_image = canvas.screenshot()
    drag(playground.page, scroll_to_center(get_view(playground, "surface")), (80, 20))
    assert canvas.screenshot() != initial_image
    assert read_parameters(playground) == (70, 230)


def test_keyboard_reaches_and_moves_every_handle_and_slider(playground):
    get_name = "element => element.dataset.handle ?? (element.type == 'range' && element.name)"
    get_value = "element => element.ariaValueText ?? element.value"
    page = playground.page
    get_control(playground, "save-fit").focus()
    moved_names = []
    for _ in range(24):
        page.keyboard.press("Tab")
        focused = page.locator(":focus")
        if name := focused.evaluate(get_name):
            before = focused.evaluate(get_value)
            page.keyboard.press("ArrowUp")
            assert focused.evaluate(get_value) != before, name
            moved_names.append(name)
    slider_names = ["w-slider", "b-slider", "rate-slider"]
    assert moved_names == ["left", "right", "point", "dot", "camera", *slider_names]
    w, _ = read_parameters(playground)
    expect(playground.locator(".live-announcer")).to_contain_text(f"w = {w:g}")


def test_shift_makes_an_arrow_key_move_a_handle_less(playground):
    slopes = [read_parameters(playground)[0]]
    for key in ("ArrowRight", "Shift+ArrowRight"):
        get_handle(playground, "dot").press(key)
        slopes.append(read_parameters(playground)[0])
    coarse_step, fine_step = np.diff(slopes)
    assert 0 < fine_step < coarse_step / 2


def test_arrow_keys_step_a_number_field_as_one_action(playground):
    fields = {name: get_control(playground, name) for name in ("w", "b", "rate")}
    for name, keys, expected in [
        ("w", ["ArrowUp", "Shift+ArrowUp"], "81"),
        ("b", ["ArrowDown"] * 24, "-10"),
        ("rate", ["ArrowDown"] * 7, "0.089"),
    ]:
        for key in keys:
            fields[name].press(key)
        expect(fields[name]).to_have_value(expected)
    assert read_output(playground, "cost") == pytest.approx(cs.compute_cost(six.x, six.y, 81, -10))
    press_button(playground, "Undo")
    assert [field.input_value() for field in fields.values()] == ["81", "-10", "0.15"]


def test_outlier_moves_the_best_fit_but_not_the_least_absolute_line(playground):
    readout = playground.locator(".live-absolute")
    get_control(playground, "absolute").check()
    expect(readout).to_contain_text("w = 190, b = 60")
    initial_slope = read_output(playground, "best-w")
    drag(playground.page, find_data_point(playground, 1), (0, 60))
    assert read_output(playground, "best-w") > initial_slope + 10
    expect(readout).to_contain_text("w = 190, b = 60")
    # This point is on the least-absolute line, so that line does follow it.
    drag(playground.page, find_data_point(playground, -2), (0, 100))
    expect(readout).not_to_contain_text("w = 190, b = 60")


def test_least_absolute_line_of_large_data_comes_from_a_worker(playground):
    rows = "".join(f"{x},{2 * x + 1 + (500 if x % 50 == 7 else 0)}\n" for x in range(3000))
    open_table(playground, rows, 3000)
    get_control(playground, "absolute").check()
    expect(playground.locator(".live-absolute")).to_contain_text("w = 2, b = 1")


@pytest.mark.parametrize(("name", "text"), [("w", "1e300"), ("rate", "-1")])
def test_number_out_of_range_is_rejected_and_the_state_stays(playground, name, text):
    field = get_control(playground, name)
    expected = (field.input_value(), read_output(playground, "cost"))
    field.fill(text)
    field.blur()
    expect(playground.get_by_role("alert")).not_to_be_empty()
    assert (field.input_value(), read_output(playground, "cost")) == expected


def test_data_of_any_scale_shows_no_invalid_number(playground):
    generator = np.random.default_rng(0)
    scales = [(0, 1, 0), (1e9, 1, 1), (-1.7e18, 1e9, 1e-9), (0, 1e-30, 1e40), (0, 1e60, 1e-50)]
    for row_count, (x_offset, x_scale, y_scale) in enumerate(scales, start=7):
        x = x_offset + x_scale * generator.normal(size=row_count)
        y = y_scale * generator.normal(size=row_count)
        columns = {"x": ",".join(map(str, x)), "y": ",".join(map(str, y))}
        set_fragment(playground, urlencode(columns | {"w": 0, "b": y_scale, "absolute": 1, "v": 1}))
        expect(get_control(playground, "rows")).to_have_text(str(row_count))
        for name in ("right", "dot", "point"):
            get_handle(playground, name).press("ArrowUp")
        for name in ("add-point", "play", "standardize", "play", "remove-point"):
            get_control(playground, name).click()
        expect(playground.locator(".live-error")).to_be_empty()
        view_names = ("fit", "contour", "surface", "curve")
        canvas_texts = [read_canvas_texts(playground, name) for name in view_names]
        assert not re.search("NaN|Infinity|undefined", f"{playground.inner_html()} {canvas_texts}")


def test_delete_key_removes_the_point_selected_by_mouse_or_keyboard(playground):
    playground.page.mouse.click(*find_data_point(playground, 4))
    playground.page.keyboard.press("Delete")
    assert_house_was_removed(playground, 4)

    get_control(playground, "preset").select_option("six-houses")
    for key in ("PageDown", "Delete"):
        get_handle(playground, "point").press(key)
    assert_house_was_removed(playground, 1)


def test_double_click_adds_or_removes_a_point_but_not_on_the_line(playground):
    mouse = playground.page.mouse
    for name, offset in [("left", (0, 0)), ("right", (0, 0)), ("left", (27, -6))]:
        mouse.dblclick(*(locate_handle(playground, name) + offset))
    assert read_output(playground, "rows") == 6
    mouse.dblclick(*(find_data_point(playground, 0) - (0, 90)))
    assert read_output(playground, "rows") == 7
    mouse.dblclick(*find_data_point(playground, 3))
    assert read_output(playground, "rows") == 6


def test_remove_button_removes_only_a_selected_point(playground):
    press_button(playground, "Remove point")
    expect(playground.get_by_role("alert")).to_contain_text("Choose a data point")
    press_button(playground, "Add point")
    get_control(playground, "remove-point").dblclick()
    assert read_output(playground, "rows") == 6


def test_last_two_points_cannot_be_removed(open_playground):
    playground = open_playground("data=two-houses&w=0&b=0&v=1")
    get_handle(playground, "point").press("Delete")
    expect(playground.get_by_role("alert")).to_contain_text("two different x values")
    assert read_output(playground, "rows") == 2


def test_best_fit_checkbox_hides_and_reveals_the_answer(playground):
    def list_views_with_answer():
        names = ("fit", "contour", "surface")
        return [name for name in names if len(find_pixels(playground, name, "success")) > 0]

    get_control(playground, "show-best").uncheck()
    assert list_views_with_answer() == []
    expect(playground.locator(".live-best output")).to_have_text(["?", "?", "?"])
    get_control(playground, "show-best").check()
    assert list_views_with_answer() == ["fit", "contour", "surface"]


def test_pins_are_added_removed_and_recalled(playground):
    chips = playground.locator(".live-chip")
    for w, b in [("210", "2"), ("100", "100"), ("0", "470")]:
        get_control(playground, "w").fill(w)
        get_control(playground, "b").fill(b)
        get_control(playground, "pin").dblclick()
    playground.get_by_label("Remove pin B").dblclick()
    expect(chips).to_have_text(["A: J = 1,736.5×", "C: J = 14,350×"])
    assert {"A", "C"} <= set(read_canvas_texts(playground, "fit"))
    press_button(playground, "A: J = 1,736.5")
    assert read_parameters(playground) == (210, 2)
    press_button(playground, "Clear pins")
    expect(chips).to_have_count(0)


def test_chosen_views_go_into_the_link_and_onto_the_full_screen(playground, open_playground):
    page = playground.page
    press_button(playground, "Views")
    expect(get_control(playground, "hold")).to_be_in_viewport(ratio=1)
    for name in ("contour", "surface", "arithmetic", "curve", "player", "rate", "verdict"):
        get_control(playground, f"view-{name}").uncheck()
    expect(get_control(playground, "view-fit")).to_be_disabled()
    for name in ("parabola", "gradient"):
        get_control(playground, f"view-{name}").check()
    page.keyboard.press("Escape")
    page.wait_for_url("**views=fit,parabola,*gradient*")

    press_button(playground, "Full screen")
    for figure in (page.locator(".live:fullscreen"), open_playground(page.url.partition("#")[2])):
        views = figure.locator("[data-view]")
        view_names = views.evaluate_all("views => views.map((view) => view.dataset.view)")
        assert view_names == ["fit", "parabola"]
        expect(get_control(figure, "play")).to_have_count(0)
        expect(get_control(figure, "cost")).to_be_in_viewport()
    drag(page, locate_handle(playground, "slope"), (40, 0))
    assert read_parameters(playground)[0] > 70
    press_button(playground, "Full screen")
    expect(page.locator(".live:fullscreen")).to_have_count(0)


def test_run_that_overflows_reports_divergence_and_can_be_reset(open_playground):
    playground = open_playground("data=five-houses&w=0.1&b=7&rate=0.01&steps=5000&v=1")
    expect(playground.locator(".live-verdict")).to_contain_text("diverg", ignore_case=True)
    assert 1e290 < read_output(playground, "cost") < np.inf
    press_button(playground, "Add point")
    press_button(playground, "Reset")
    assert read_parameters(playground) == (0.1, 7)


def test_sum_that_overflows_is_shown_as_too_large(open_playground):
    playground = open_playground("data=penguins&w=1e151&b=0&v=1")
    assert read_output(playground, "cost") < np.inf
    expect(playground.locator("tfoot td").first).to_have_text("too large")


@pytest.mark.parametrize(
    ("x", "y"),
    [([1e6, 2e6, 4e6], [1, 9, 28]), ([1.7e12, 1.70000006e12, 1.7000002e12], [20, 21, 26])],
)
def test_fields_show_enough_digits_to_reproduce_the_line(open_playground, x, y):
    columns = urlencode({"x": ",".join(map(str, x)), "y": ",".join(map(str, y))})
    playground = open_playground(f"{columns}&w=0&b=0&standardize=1&rate=1&steps=1&v=1")
    fit_their_text = "fields => fields.every((field) => field.scrollWidth <= field.clientWidth)"
    assert playground.locator(".live-number").evaluate_all(fit_their_text)
    w, b = read_parameters(playground)
    shifted_x = np.subtract(x, x[0])
    expected = np.polyval(np.polyfit(shifted_x, y, 1), shifted_x)
    assert w * np.array(x) + b == pytest.approx(expected, abs=0.02)


@pytest.mark.parametrize("target", ["dot", "data point"])
def test_every_number_agrees_whenever_a_drag_rests(playground, target):
    mouse = playground.page.mouse
    start = locate_handle(playground, "dot") if target == "dot" else find_data_point(playground, 3)
    cells = playground.locator("[data-view] td")
    costs = set()
    mouse.move(*start)
    mouse.down()
    for offset in (10, 20, 30):
        previous_cost = get_control(playground, "cost").text_content()
        mouse.move(*(start + offset))
        expect(get_control(playground, "cost")).not_to_have_text(previous_cost)
        cost = get_control(playground, "cost").text_content()
        costs.add(cost)
        assert f"J = {cost}" in read_canvas_texts(playground, "surface")
        playground.page.wait_for_function(DOES_TABLE_MATCH_COST)

        # The table has six rows of five columns, which start with x and y.
        x, y = np.array(np.reshape(cells.all_text_contents()[:30], (6, 5))[:, :2], float).T
        expected_cost = cs.compute_cost(x, y, *read_parameters(playground))
        assert read_output(playground, "cost") == pytest.approx(expected_cost)
        assert read_output(playground, "best-w") == pytest.approx(np.polyfit(x, y, 1)[0])
    assert len(costs) == 3
