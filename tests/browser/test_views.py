"""Pointer input on the views where it needs real elements: overlapping targets, and the dots."""

import numpy as np
import pytest
from playwright.sync_api import expect
from support.live import (
    drag,
    find_data_point,
    find_pixels,
    get_handle,
    open_figure,
    press_button,
    read_output,
    read_parameters,
    scroll_to_center,
)

# The line passes through every point, and its left handle is almost centered on the first.
POINT_UNDER_HANDLE = "x=1,2,3,4,5,6,7,8,9,10&y=12,14,16,18,20,22,24,26,28,30&w=2&b=10&v=1"
HANDLE_RADIUS_PX = 18


@pytest.fixture
def overlap(open_playground):
    """The playground with a point under a handle, and the position of that point."""
    figure = open_playground(POINT_UNDER_HANDLE)
    handle = scroll_to_center(get_handle(figure, "left"))
    point = find_data_point(figure, 0)
    assert abs(handle[0] - point[0]) < HANDLE_RADIUS_PX
    return figure, point


def test_point_under_a_handle_can_be_dragged(overlap):
    figure, point = overlap
    drag(figure.page, point, (0, -40))
    assert read_parameters(figure) == (2, 10)
    assert read_output(figure, "best-w") < 2


def test_point_under_a_handle_can_be_removed(overlap):
    figure, point = overlap
    figure.page.mouse.dblclick(*point)
    expect(figure.locator("[name=rows]")).to_have_text("9")


def test_handle_can_be_dragged_while_the_point_under_it_is_selected(overlap):
    figure, point = overlap
    figure.page.mouse.click(*point)
    drag(figure.page, scroll_to_center(get_handle(figure, "left")) + np.array([4, 0]), (0, -40))
    assert read_parameters(figure)[0] < 2
    assert read_output(figure, "best-w") == pytest.approx(2)


def test_trying_lines_reveals_the_minimum_and_restarting_hides_it(open_page, site_url):
    page = open_page(reduced_motion="reduce")
    figure = open_figure(page, f"{site_url}lessons/cost-landscape/", "dots")
    for _ in range(4):
        press_button(figure, "Try 20 more lines")
    assert read_output(figure, "dots") == 81
    assert len(find_pixels(figure, "surface", "success")) > 0

    press_button(figure, "Start again")
    assert read_output(figure, "dots") == 1
    assert len(find_pixels(figure, "surface", "success")) == 0


def test_second_press_during_the_animation_adds_its_lines(open_page, site_url):
    page = open_page(reduced_motion="no-preference")
    page.clock.install()
    figure = open_figure(page, f"{site_url}lessons/cost-landscape/", "dots")
    figure.get_by_role("button", name="Try 20 more lines").dblclick()
    page.clock.run_for(6000)
    expect(figure.locator("[name=dots]")).to_have_text("41")
