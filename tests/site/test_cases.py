"""The case pages show the cases that the package defines, and their prose is true."""

import matplotlib.pyplot as plt
import numpy as np
import pytest
from support import exact
from support.figures import find_artist, headless_figures, parse_number  # noqa: F401
from support.pages import read_page

from costscape.datasets import cases, five_houses

parametrize_by_case = pytest.mark.parametrize("key", cases)


def compute_case_errors(key):
    case = cases[key]
    return np.array(exact.compute_errors(case.data.x, case.data.y, case.w, case.b), dtype=float)


def draw_case(site, key):
    """Run the block of a case page, and return the axes of its three figures."""
    code = read_page(site, f"cases/{key}/").select_one(".snippet code").text
    plt.close("all")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(plt, "show", lambda: None)
        exec(code, {})
    return [plt.figure(number).axes[0] for number in plt.get_fignums()]


@parametrize_by_case
def test_figures_and_their_reading_come_before_the_code(site, key):
    page = read_page(site, f"cases/{key}/")
    elements = page.select("article :is(figure, #read-the-three-views, .snippet)")
    assert [element.name for element in elements] == ["figure", "figure", "figure", "h2", "div"]


@parametrize_by_case
def test_table_lists_the_exact_errors(site, key):
    *cells, _sum = read_page(site, f"cases/{key}/").select("tbody td:nth-child(4)")
    errors = [parse_number(cell.text) for cell in cells]
    assert errors == pytest.approx(compute_case_errors(key), abs=1e-9)


@parametrize_by_case
def test_block_prints_the_cost(site, key):
    output = read_page(site, f"cases/{key}/").select_one(".snippet-output").text
    expected = np.mean(compute_case_errors(key) ** 2) / 2
    assert output.strip() == f"J = {round(expected, 6):,g}"


@parametrize_by_case
def test_home_page_links_to_the_case_with_a_thumbnail(site, key):
    assert read_page(site, "").select_one(f'a[href$="cases/{key}/"] img')


def test_five_house_cases_mark_their_own_lines_on_shared_axes(site):
    limits = set()
    for key, case in cases.items():
        if case.data is five_houses:
            fit, contour, surface = draw_case(site, key)
            assert find_artist(contour, "point").get_xydata().tolist() == [[case.w, case.b]]
            limits.add((fit.axis(), contour.axis(), surface.get_w_lims()))
    assert len(limits) == 1


def test_shallow_and_steep_lines_have_opposite_errors():
    assert compute_case_errors("too-shallow") == pytest.approx(-compute_case_errors("too-steep"))


def test_far_too_low_is_below_the_shallow_line_which_is_below_the_data():
    assert (compute_case_errors("far-too-low") < compute_case_errors("too-shallow")).all()
    assert (compute_case_errors("too-shallow") < 0).all()


def test_wrong_way_is_above_three_houses_and_below_two():
    assert np.sign(compute_case_errors("wrong-way")).tolist() == [1, 1, 1, -1, -1]


def test_good_guess_is_above_half_of_the_houses():
    assert np.sign(compute_case_errors("good-guess")).sum() == 0
