"""The live figures of the home page and the lessons."""

import gzip
import re

import numpy as np
import pytest
from playwright.sync_api import expect
from sklearn.metrics import r2_score
from support import exact
from support.live import (
    PHONE,
    drag,
    find_data_point,
    find_pixels,
    find_star,
    get_handle,
    get_view,
    open_figure,
    press_button,
    read_canvas_texts,
    read_output,
    read_parameters,
    scroll_to_center,
    swipe,
)
from support.pages import PAGE_SOURCES, PAGES, read_page

import costscape as cs
from costscape.datasets import cases
from costscape.datasets import five_houses as five
from costscape.datasets import six_houses as six
from costscape.datasets import two_houses as two

PAGE_BY_FIGURE = {
    name: page
    for page, source in zip(PAGES, PAGE_SOURCES, strict=True)
    for name in re.findall(r"^```live\nname: (\S+)", source.read_text("utf-8"), re.MULTILINE)
}
MAX_LESSON_SCRIPT_BYTES = 40_000  # Gzipped. The playground's script is over 45,000.
VIEWPORTS = [{"width": 1280, "height": 900}, {"width": 800, "height": 900}, PHONE["viewport"]]
# True if a view has a filled table, or a canvas of a usable size with over 2% of it painted.
IS_VIEW_DRAWN = """view => {
    const canvas = view.querySelector("canvas");
    if (!canvas) return view.querySelector("td").textContent !== "" && view.clientHeight > 100;
    if (canvas.clientWidth < 120 || canvas.clientHeight < 80) return false;
    const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
    copy.drawImage(canvas, 0, 0);
    const { data } = copy.getImageData(0, 0, canvas.width, canvas.height);
    const pixels = new Uint32Array(data.buffer);
    return pixels.filter(Boolean).length > 0.02 * pixels.length;
}"""
GET_HEIGHTS = "elements => elements.map((element) => element.offsetHeight)"
GET_HANDLE_Y = "handle => parseFloat(handle.style.translate.split(' ')[1])"
GET_CANVAS_CONTENTS = """canvases =>
    canvases.map((canvas) => [canvas.toDataURL(), canvas.getAttribute("aria-label")])"""
# Scrolls through a figure in small steps, and returns by how many pixels its sticky panel ever
# overlaps its first view.
GET_MAX_PANEL_OVERLAP = """figure => {
    const view = figure.querySelector(".live-card");
    const panel = figure.querySelector(".live-line-panel");
    const figureTop = scrollY + figure.getBoundingClientRect().top;
    let maxOverlap = 0;
    for (let top = figureTop - innerHeight; top < figureTop; top += 20) {
        scrollTo({ top, behavior: "instant" });
        const overlap = view.getBoundingClientRect().bottom - panel.getBoundingClientRect().top;
        maxOverlap = Math.max(maxOverlap, overlap);
    }
    return maxOverlap;
}"""
# Dispatches one pointer move, and returns two outputs as they are before any timer can run.
MOVE_AND_READ_OUTPUTS = """async (view, [clientX, clientY]) => {
    // Without `view`, the pageY of the event would ignore the scroll position.
    const init = { pointerId: 1, buttons: 1, clientX, clientY, view: window };
    view.dispatchEvent(new PointerEvent("pointermove", init));
    await Promise.resolve();
    const figure = view.closest("[data-live]");
    const read = (name) => figure.querySelector(`[name=${name}]`).dataset.value;
    return { cost: Number(read("cost")), rmse: Number(read("miss")) };
}"""
HAS_VALUE = "([output, expected]) => Math.abs(output.dataset.value / expected - 1) < 1e-9"


@pytest.fixture
def show_figure(open_page, site_url):
    """Return a function that opens the page with the figure `name`, and returns that figure."""

    def show(name, **options):
        return open_figure(open_page(**options), site_url + PAGE_BY_FIGURE[name], name)

    return show


def type_values(figure, **values):
    for name, value in values.items():
        figure.locator(f"input[name={name}]").fill(str(value))


def drag_handle(figure, name, offset, steps=3):
    drag(figure.page, scroll_to_center(get_handle(figure, name)), offset, steps)


def read_field(figure, name):
    return float(figure.locator(f"input[name={name}]").input_value())


def get_nearest_distance(pixels, position):
    return np.hypot(*(pixels - position).T).min()


def omit_scripts(page, pattern):
    """Answer the requests for scripts whose URL matches `pattern` with an empty script."""
    page.route(pattern, lambda route: route.fulfill(content_type="text/javascript"))


# Layout and loading


@pytest.mark.parametrize("path", sorted(set(PAGE_BY_FIGURE.values())))
def test_every_view_draws_in_the_space_reserved_for_it(page, site_url, path):
    figures = page.locator("[data-live]:visible")
    omit_scripts(page, "**/assets/scripts/*")
    page.goto(site_url + path)
    reserved_heights = []
    for viewport in VIEWPORTS:
        page.set_viewport_size(viewport)
        reserved_heights.append(figures.evaluate_all(GET_HEIGHTS))

    page.unroute("**/assets/scripts/*")
    page.reload()
    for viewport, expected_heights in zip(VIEWPORTS, reserved_heights, strict=True):
        page.set_viewport_size(viewport)
        for view in page.locator("[data-view]:visible").all():
            page.wait_for_function(IS_VIEW_DRAWN, arg=view.element_handle())
        assert figures.evaluate_all(GET_HEIGHTS) == expected_heights, viewport


@pytest.mark.parametrize(
    "path", [path for path in PAGES if path.startswith(("lessons/", "cases/"))]
)
def test_a_lesson_shows_a_figure_before_any_code(site, path):
    first_element = read_page(site, path).select_one("[data-live], .figures img, .snippet code")
    assert first_element.name != "code"


def test_each_of_the_first_eight_lessons_has_a_live_figure():
    lessons = {page for page in PAGES if page.startswith("lessons/")} | {"cases/"}
    without_figure = lessons - set(PAGE_BY_FIGURE.values())
    assert without_figure == {"lessons/machine-learning/", "lessons/recap/"}


@pytest.mark.parametrize("name", ["errors", "home"])
def test_sticky_controls_never_cover_the_first_view_on_a_phone(show_figure, name):
    assert show_figure(name, **PHONE).evaluate(GET_MAX_PANEL_OVERLAP) == 0


def test_sticky_controls_are_on_screen_with_the_first_view_on_a_phone(show_figure):
    figure = show_figure("bowl", **PHONE)
    scroll_to_center(get_view(figure, "fit"))
    expect(figure.locator("[name=b-slider]")).to_be_in_viewport()


def test_a_lesson_loads_little_code_and_none_of_the_playground(page, site_url):
    responses = []
    omit_scripts(page, re.compile("/scripts/(main|search)-"))
    page.on("response", lambda response: responses.append(response))
    open_figure(page, site_url + PAGE_BY_FIGURE["bowl"], "bowl")
    scripts = [response.body() for response in responses if "/assets/scripts/" in response.url]
    assert sum(len(gzip.compress(script)) for script in scripts) < MAX_LESSON_SCRIPT_BYTES
    assert not any(b"link is damaged" in script or b"table.worker" in script for script in scripts)


def test_a_static_image_replaces_a_figure_in_print(show_figure):
    figure = show_figure("squares")
    image = figure.page.locator("[data-code^=fallback] img").first
    expect(image).to_be_hidden()
    figure.page.emulate_media(media="print")
    expect(figure).to_be_hidden()
    expect(image).to_be_visible()


def test_static_images_replace_a_figure_without_javascript(open_page, site_url):
    page = open_page(java_script_enabled=False)
    page.goto(site_url)
    expect(page.locator("[data-live]")).to_be_hidden()
    expect(page.locator("[data-code^=fallback] img:visible")).to_have_count(3)


def test_a_printed_lesson_lists_its_answers_at_the_end(show_figure):
    page = show_figure("squares").page
    expect(page.locator(".answers")).to_be_hidden()
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")  # The theme opens every <details>.
    expect(page.locator(".question [data-answer]:visible")).to_have_count(0)
    expect(page.locator("article > :last-child li")).to_have_count(
        page.locator(".question").count()
    )
    expect(page.locator(".answers li").first).to_contain_text("3.5 is right")


# Returning to the initial state


def read_displayed_state(figure):
    labels = read_canvas_texts(figure, "contour")
    return read_parameters(figure), read_output(figure, "cost"), labels


def test_start_again_restores_the_initial_state(show_figure):
    figure = show_figure("bowl")
    initial_state = read_displayed_state(figure)
    type_values(figure, w="1,5")
    assert read_output(figure, "cost") == pytest.approx(exact.compute_cost(five.x, five.y, 1.5, 50))
    press_button(figure, "Start again")
    assert read_displayed_state(figure) == initial_state


def test_browser_back_does_not_restore_a_stale_field(show_figure, site_url):
    figure = show_figure("bowl")
    initial_state = read_displayed_state(figure)
    type_values(figure, w=1.5)
    figure.page.goto(site_url + "credits/")
    figure.page.go_back()
    get_handle(figure, "dot").wait_for(state="attached")
    assert read_displayed_state(figure) == initial_state


# The home page


def test_home_figure_fits_the_first_screen(show_figure):
    expect(show_figure("home")).to_be_in_viewport(ratio=0.99)


def test_formula_shows_the_dragged_line_and_its_cost(show_figure):
    figure = show_figure("home")
    drag_handle(figure, "right", (0, -40))
    w, b = read_output(figure, "formula-w"), read_output(figure, "formula-b")
    assert w > 70
    assert read_output(figure, "cost") == pytest.approx(exact.compute_cost(six.x, six.y, w, b))


def test_show_me_puts_the_best_fit_in_the_formula(show_figure):
    figure = show_figure("home")
    press_button(figure, "Show me")
    expect(figure.locator(".formula output")).to_have_text(["209.4", "2.423", "1,735.9"])
    assert read_output(figure, "formula-b") == pytest.approx(1255 / 518, rel=1e-12)


def test_formula_fits_its_panel_on_a_phone(show_figure):
    figure = show_figure("home", **PHONE, reduced_motion="reduce")
    press_button(figure, "Show me")
    panel = figure.locator(".live-line-panel").bounding_box()
    assert figure.locator(".formula-definition").bounding_box()["width"] <= panel["width"]


def test_changing_the_theme_redraws_in_its_colors(show_figure):
    figure = show_figure("home")
    figure.page.get_by_title("Switch to the dark theme").click()
    figure.page.evaluate("new Promise(requestAnimationFrame)")
    assert len(find_pixels(figure, "fit", "foreground")) > 100


# Dragging


def test_cost_follows_each_move_and_other_readouts_catch_up_while_a_drag_rests(show_figure):
    figure = show_figure("rmse")
    initial_rmse = read_output(figure, "miss")
    x, y = scroll_to_center(get_handle(figure, "right"))
    figure.page.mouse.move(x, y)
    figure.page.mouse.down()
    outputs = get_view(figure, "fit").evaluate(MOVE_AND_READ_OUTPUTS, [x, y + 20])
    final_rmse = np.sqrt(2 * outputs["cost"])
    assert final_rmse < initial_rmse
    assert outputs["rmse"] != pytest.approx(final_rmse)
    rmse_output = figure.locator("[name=miss]").element_handle()
    figure.page.wait_for_function(HAS_VALUE, arg=[rmse_output, float(final_rmse)])


@pytest.mark.parametrize("name", ["parabola", "pinned", "hops"])
def test_a_constrained_line_follows_a_drag_on_the_line(show_figure, name):
    figure = show_figure(name)
    pixels = find_pixels(figure, "fit", "foreground")
    start = pixels[abs(pixels[:, 0] - np.quantile(pixels[:, 0], 0.75)) < 2].mean(axis=0)
    offset = np.array([0, -30])
    drag(figure.page, start, offset)
    assert get_nearest_distance(find_pixels(figure, "fit", "foreground"), start + offset) < 3


def test_consecutive_drags_each_move_their_handle(show_figure):
    """A drag that selected the canvas would turn the next one into the browser's drag and drop."""
    figure = show_figure("squares")
    for name, dy in [("right", -60), ("left", -40), ("right", 30)]:
        y_before = get_handle(figure, name).evaluate(GET_HANDLE_Y)
        drag_handle(figure, name, (0, dy), steps=8)
        y_after = get_handle(figure, name).evaluate(GET_HANDLE_Y)
        assert y_after - y_before == pytest.approx(dy, abs=12)


def test_dragging_a_line_that_has_no_w_slider_keeps_it_horizontal(show_figure):
    figure = show_figure("cancel")
    drag_handle(figure, "right", (0, -30))
    assert read_output(figure, "sum") == pytest.approx(sum(read_field(figure, "b") - five.y))


def test_cached_layers_after_a_drag_equal_a_fresh_drawing(open_playground):
    figure = open_playground("data=penguins&w=30&b=-1500&v=1")
    canvases = figure.locator("canvas")
    for name in ("right", "camera", "dot", "point"):
        get_handle(figure, name).focus()
        drag_handle(figure, name, (12, 20), steps=6)
        cached_contents = canvases.evaluate_all(GET_CANVAS_CONTENTS)
        figure.page.evaluate("dispatchEvent(new Event('resize'))")  # It discards the caches.
        assert canvases.evaluate_all(GET_CANVAS_CONTENTS) == cached_contents, name


# Errors and cost


def test_sum_readout_equals_the_sum_of_the_errors(show_figure):
    expected = sum(exact.compute_errors(five.x, five.y, 0.1, 50))
    assert read_output(show_figure("errors"), "sum") == pytest.approx(expected)


def test_errors_of_the_mean_line_are_labelled_and_sum_to_zero(show_figure):
    figure = show_figure("errors")
    type_values(figure, w=0, b=430)
    assert {"+200", "+100", "0", "−100", "−200"} <= set(read_canvas_texts(figure, "fit"))
    expect(figure.locator("[name=sum]")).to_have_text("0")


def test_arithmetic_table_calculates_the_cost(show_figure):
    figure = show_figure("squares")
    second_row = figure.locator("tbody tr").nth(1)
    expect(second_row.locator("td")).to_have_text(["1500", "330", "200", "−130", "16,900"])
    expect(figure.locator("tfoot td")).to_have_text(["187,000", "18,700"])


def test_arithmetic_table_needs_no_exponent_at_the_ends_of_the_sliders(show_figure):
    figure = show_figure("squares")
    for name in "wb":
        figure.locator(f"[name={name}-slider]").press("End")
    cells = figure.locator("td").all_text_contents()
    assert not any("e" in cell for cell in cells)
    total, cost = (float(cell.replace(",", "")) for cell in cells[-2:])
    assert total / (2 * len(five.x)) == pytest.approx(cost, abs=0.6)


def test_hovering_over_a_square_highlights_its_row(show_figure):
    figure = show_figure("squares")
    figure.page.mouse.move(*(find_data_point(figure, 2) + np.array([-6, 8])))
    expect(figure.locator("tbody tr").nth(2)).to_have_class("highlighted")


def test_hovering_over_a_row_labels_its_error(show_figure):
    figure = show_figure("squares")
    figure.locator("tbody tr").nth(1).hover()
    assert "error = −130" in read_canvas_texts(figure, "fit")


def test_rmse_readout_is_the_root_of_the_mean_squared_error(show_figure):
    figure = show_figure("rmse")
    type_values(figure, b=55)  # Every error is then 25.
    assert read_output(figure, "miss") == pytest.approx(25)


# The cost surface and its minimum


@pytest.mark.parametrize(("handle_name", "offset"), [("right", (0, -40)), ("slope", (90, 0))])
def test_dragging_in_the_parabola_figure_changes_w_but_not_b(show_figure, handle_name, offset):
    figure = show_figure("parabola")
    drag_handle(figure, handle_name, offset)
    w = read_field(figure, "w")
    assert w > 0.1
    assert read_output(figure, "cost") == pytest.approx(exact.compute_cost(five.x, five.y, w, 30))


def test_clicking_the_star_selects_the_minimum_in_every_view(show_figure):
    figure = show_figure("bowl")
    surface_minimum = find_star(figure, "surface")
    figure.page.mouse.click(*find_star(figure, "contour"))
    w, b = read_parameters(figure)
    assert (w, b) == (pytest.approx(0.2, abs=0.005), pytest.approx(30, abs=12))
    assert get_nearest_distance(find_pixels(figure, "surface", "cost"), surface_minimum) < 2


def test_each_case_button_shows_its_case(show_figure):
    figure = show_figure("cases")
    for case in cases.values():
        press_button(figure, case.name)
        expect(figure.get_by_role("button", pressed=True)).to_have_text(case.name)
        expected_cost = exact.compute_cost(case.data.x, case.data.y, case.w, case.b)
        assert read_output(figure, "cost") == pytest.approx(expected_cost, abs=1e-9)
        assert "outside the plot" not in read_canvas_texts(figure, "contour")


def test_r_squared_of_a_line_through_the_mean_point_matches_scikit_learn(show_figure):
    figure = show_figure("cost-removed")
    drag_handle(figure, "left", (0, 30))
    w = read_field(figure, "w")
    assert w > 0
    predictions = six.y.mean() + w * (six.x - six.x.mean())
    assert read_output(figure, "r-squared") == pytest.approx(r2_score(six.y, predictions))


# Gradient descent


def test_nudge_shows_the_finite_difference(show_figure):
    figure = show_figure("nudge")
    press_button(figure, "by 1")
    expect(figure.locator(".live-nudge")).to_contain_text("−648.75 ÷ 1 = −648.75")
    press_button(figure, "by 0.1")
    expect(figure.locator(".live-nudge")).to_contain_text("÷ 0.1 = −649.875")


def test_step_on_the_parabola_matches_its_displayed_arithmetic(show_figure):
    figure = show_figure("hops")
    expect(figure.locator(".live-gradient")).to_contain_text("w ← 0 − 0.1 × (−650) = 65")
    press_button(figure, "Step")
    assert read_output(figure, "cost") == pytest.approx(exact.compute_cost(two.x, two.y, 65, 0))
    assert "derivative = −487.5" in read_canvas_texts(figure, "parabola")


def test_play_with_b_fixed_ends_at_the_minimum_for_that_b(show_figure):
    figure = show_figure("hops", reduced_motion="reduce")
    press_button(figure, "Play")
    assert read_output(figure, "cost") == pytest.approx(
        exact.compute_cost(two.x, two.y, 260, 0), rel=1e-3
    )


def test_step_and_reset_follow_the_package_descent(show_figure):
    figure = show_figure("descent")
    costs = cs.gradient_descent(two.x, two.y, learning_rate=0.1, steps=2).cost
    for label, expected_cost in [("Step", costs[1]), ("Step", costs[2]), ("Reset", costs[0])]:
        press_button(figure, label)
        assert read_output(figure, "cost") == pytest.approx(expected_cost)


def test_play_button_toggles_to_pause_and_back(show_figure):
    button = show_figure("descent").locator("[name=play]")
    button.click()
    expect(button).to_have_text("Pause")
    button.click()
    expect(button).to_have_text("Play")


def test_convergence_is_displayed_and_announced(show_figure):
    figure = show_figure("descent", reduced_motion="reduce")
    press_button(figure, "Play")
    expect(figure.locator(".live-verdict")).to_contain_text("Converged")
    expect(figure.locator(".live-announcer")).to_contain_text("Converged")


def test_moving_the_start_keeps_the_step_count(show_figure):
    figure = show_figure("learning-rate")
    drag_handle(figure, "dot", (30, 20))
    description = get_handle(figure, "dot").get_attribute("aria-valuetext").replace("−", "-")
    start = tuple(map(float, re.findall(r"[wb] = (-?[\d.]+)", description)))
    assert start != (-100, 300)
    run = cs.gradient_descent(two.x, two.y, learning_rate=0.02, steps=60, start=start)
    assert read_output(figure, "cost") == pytest.approx(run.cost[-1], rel=1e-3)


def test_the_end_of_the_rate_slider_diverges(show_figure):
    figure = show_figure("learning-rate")
    figure.locator("[name=rate-slider]").press("End")
    expect(figure.locator(".live-verdict")).to_contain_text("Diverging")


def test_standardizing_raises_the_limit_and_converges(show_figure):
    figure = show_figure("trench")
    assert read_output(figure, "limit") == pytest.approx(cs.max_learning_rate(two.x))
    figure.get_by_label("Standardise").check()
    expect(figure.locator(".live-verdict")).to_contain_text("Converged")
    assert read_output(figure, "limit") == 2


@pytest.mark.parametrize(("options", "move"), [({}, drag), (PHONE, swipe)], ids=["mouse", "touch"])
def test_moving_the_outlier_changes_only_the_least_squares_line(show_figure, options, move):
    figure = show_figure("outlier", **options)
    absolute_fit = figure.locator(".live-absolute").text_content()
    initial_slope = read_output(figure, "best-w")
    move(figure.page, scroll_to_center(get_handle(figure, "point")), (0, 30))
    assert read_output(figure, "best-w") != pytest.approx(initial_slope, rel=0.05)
    expect(figure.locator(".live-absolute")).to_have_text(absolute_fit)
