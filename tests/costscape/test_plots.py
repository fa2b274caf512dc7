"""The plots of one or more lines: the fit, the parabola, the contour plot and the surface."""

import re

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.contour import ContourSet
from matplotlib.text import Text
from support import exact
from support.figures import (
    assert_unclipped_and_disjoint,
    find_artist,
    find_artists,
    get_legend_labels,
    headless_figures,  # noqa: F401
    is_within,
    parse_number,
)
from support.project import ROOT

import costscape as cs
from costscape.datasets import cases, five_houses, six_houses

X, Y = six_houses.x, six_houses.y
SITE_STYLE = ROOT / "src/sitebuild/execution/matplotlibrc"
SUFFIX_TO_EXPONENT = str.maketrans({"k": "e3", "M": "e6", "B": "e9", "T": "e12"})
# The font sizes of seaborn's "talk" context.
TALK_CONTEXT = {
    "font.size": 18,
    "axes.labelsize": 18,
    "axes.titlesize": 18,
    "legend.fontsize": 16.5,
    "xtick.labelsize": 16.5,
    "ytick.labelsize": 16.5,
    "xtick.bottom": False,
}
pytestmark = pytest.mark.filterwarnings("error")


def list_headings(ax):
    """Return the artists above `ax`: its title, its legend and the "1e6" of its y axis."""
    title = ax.get_title() or ax.get_title("left")
    texts = [text for text in ax.findobj(Text) if text.get_text() == title]
    candidates = [*texts, ax.yaxis.get_offset_text()]
    headings = [text for text in candidates if text.get_text()]
    return [*headings, ax.get_legend()] if ax.get_legend() else headings


def test_fit_draws_the_data_the_line_and_vertical_errors():
    ax = cs.plot_fit(X, Y, 60, 250, color="green")
    (data,), (line,), (errors,) = (find_artists(ax, gid) for gid in ("data", "line", "errors"))
    assert np.array_equal(data.get_data(), [X, Y])
    assert line.get_ydata() == pytest.approx(60 * line.get_xdata() + 250)
    assert line.get_color() == "green"
    expected = [[[x, y], [x, 60 * x + 250]] for x, y in zip(X, Y, strict=True)]
    assert np.array(errors.get_segments()) == pytest.approx(np.array(expected))


@settings(max_examples=20)
@given(exact.noisy_lines, st.sampled_from([0, 1e-9, 1, 1e4]))
def test_contour_lines_are_closed_match_their_labels_and_are_in_view(data, distance):
    x, y = data
    best_w, best_b = map(float, exact.compute_best_fit(x, y))
    w, b = best_w * (1 + distance), best_b - distance
    ax = cs.plot_contour(x, y, w, b)
    plt.close(ax.figure)
    (contours,) = (artist for artist in ax.collections if isinstance(artist, ContourSet))
    labels = [parse_number(text.get_text()) for text in find_artists(ax, "level")]
    assert len(labels) == 5
    for label, path in zip(labels, contours.get_paths(), strict=True):
        ws, bs = path.vertices.T
        costs = ((ws[:, None] * x + bs[:, None] - y) ** 2).mean(axis=1) / 2
        assert costs == pytest.approx(label, rel=1e-6, abs=0)
        assert path.vertices[0] == pytest.approx(path.vertices[-1])
        assert is_within(ws, ax.get_xlim())
        assert is_within(bs, ax.get_ylim())
    assert find_artist(ax, "point").get_xydata().tolist() == [[w, b]]
    assert find_artist(ax, "minimum").get_xydata()[0] == pytest.approx([best_w, best_b])
    assert is_within(w, ax.get_xlim())
    assert is_within(b, ax.get_ylim())


@pytest.mark.parametrize("case", cases.values(), ids=cases)
def test_dot_on_the_surface_is_at_its_cost_and_at_a_visible_height(case):
    ax = cs.plot_surface(case.data.x, case.data.y, case.w, case.b)
    cost = float(exact.compute_cost(case.data.x, case.data.y, case.w, case.b))
    point = np.ravel(find_artist(ax, "point").get_data_3d())
    assert point == pytest.approx([case.w, case.b, cost], abs=1e-9)
    assert find_artist(ax, "height").get_data_3d()[2] == pytest.approx([0, cost], abs=1e-9)
    assert cost <= ax.get_zlim()[1] < 1.5 * cost + np.var(case.data.y)


def test_window_is_extended_only_for_a_point_outside_it():
    x, y = five_houses.x, five_houses.y
    window = cs.choose_window(x, y, [0.06, -0.15], [50, 800])
    for plot in (cs.plot_contour, cs.plot_surface):
        assert plot(x, y, 0.2, 30, window=window).get_xlim() == pytest.approx(window.w)
        assert is_within(9, plot(x, y, 9, 30, window=window).get_xlim())


def test_window_of_other_data_raises():
    window = cs.choose_window(five_houses.x, five_houses.y)
    with pytest.raises(ValueError, match="does not contain the minimum"):
        cs.plot_contour(X, Y, 0, 0, window=window)


def test_y_range_is_kept_if_the_line_fits_in_it():
    assert cs.plot_fit(X, Y, 200, 0, y_range=(0, 1000)).get_ylim() == (0, 1000)


def test_y_range_is_extended_to_include_the_line():
    assert is_within(1000 * X, cs.plot_fit(X, Y, 1000, 0, y_range=(0, 1000)).get_ylim())


def test_show_best_draws_the_best_fit_as_a_dashed_line():
    best = find_artist(cs.plot_fit(X, Y, 60, 250, show_best=True), "best")
    assert best.get_ydata() == pytest.approx(np.polyval(np.polyfit(X, Y, 1), best.get_xdata()))
    assert best.get_linestyle() == "--"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"y_range": 5}, "y_range is 5, but must be two numbers"),
        ({"errors": "square"}, "errors is 'square'"),
        ({"color": "gren"}, "color is 'gren'"),
        ({"labels": ["a", "b"]}, "labels has 2"),
    ],
)
def test_invalid_option_raises(options, message):
    with pytest.raises(ValueError, match=message):
        cs.plot_fit(X, Y, **options)


def test_several_lines_differ_in_more_than_colour():
    fit, contour, _ = cs.plot_case(X, Y, [100, 200, 300], 0).axes
    assert len({line.get_linestyle() for line in find_artists(fit, "line")}) == 3
    assert len({point.get_marker() for point in find_artists(contour, "point")}) == 3


def test_sample_of_a_million_rows_keeps_the_outlier_and_is_labelled():
    x = np.linspace(0, 1, 1_000_000)
    y = np.where(np.arange(len(x)) == 1234, 50, x)
    ax = cs.plot_fit(x, y, 1, 0)
    data = find_artist(ax, "data")
    assert len(data.get_xdata()) <= 2000
    assert 50 in data.get_ydata()
    assert "of 1,000,000 rows" in data.get_label()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("x", "y"), [([1, 2], [0, 0]), ([1, 2], [5, 5]), (X + 1e9, Y), (-X, Y), (X * 1e-9, Y * 1e9)]
)
def test_degenerate_data_is_drawn_with_plain_labels_and_unchanged_rc_params(x, y):
    before = dict(plt.rcParams)
    figure = cs.plot_case(x, y, *cs.best_fit(x, y), x_label=r"$\oops$", labels=[r"$\oops$"])
    figure.canvas.draw()
    assert figure.axes[0].get_xlabel() == r"$\oops$"
    assert dict(plt.rcParams) == before


def test_invalid_input_leaves_no_figure_open():
    with pytest.raises(ValueError, match="one b for each w"):
        cs.plot_case(X, Y, [1, 2], [1, 2, 3])
    assert plt.get_fignums() == []


def add_noisy_y(x, y_unit=1, y_offset=0):
    rng = np.random.default_rng(len(x))
    return x, y_offset + y_unit * (np.arange(len(x)) + rng.normal(0, 1, len(x)))


HARD_TO_LABEL = {
    "houses": (five_houses.x, five_houses.y),
    "years": add_noisy_y(np.arange(2010.0, 2025)),
    "timestamps": add_noisy_y(1.7e9 + 60 * np.arange(5), y_offset=20),
    "huge": add_noisy_y(np.linspace(2e9, 1.3e10, 9), 3e11),
    "tiny and negative": add_noisy_y(-X * 1e-6, 1e-5),
    "y far from zero": add_noisy_y(np.linspace(-1, 1, 7), 0.01, 101_325),
}


def choose_line_near_best_fit(x, y):
    w, b = map(float, exact.compute_best_fit(x, y))
    return w * 0.87654321, b + w * 0.12345679 * x.mean()


@pytest.mark.parametrize(("x", "y"), HARD_TO_LABEL.values(), ids=HARD_TO_LABEL)
def test_surface_labels_are_unclipped_and_disjoint(x, y):
    with plt.rc_context(fname=SITE_STYLE):
        ax = cs.plot_surface(x, y, *choose_line_near_best_fit(x, y))
        ax.figure.canvas.draw()
    axes = (ax.xaxis, ax.yaxis, ax.zaxis)
    ticks = [tick.label1 for axis in axes for tick in axis.majorTicks[: len(axis.get_ticklocs())]]
    assert_unclipped_and_disjoint([*list_headings(ax), ax.zaxis.label, *ticks])
    assert all(len({text.get_text() for text in axis.get_ticklabels()}) > 1 for axis in axes)


@pytest.mark.parametrize("name", ["timestamps", "huge"])
def test_long_titles_and_legends_are_unclipped_and_disjoint(name):
    x, y = HARD_TO_LABEL[name]
    figure = cs.plot_case(x, y, *choose_line_near_best_fit(x, y))
    figure.canvas.draw()
    assert_unclipped_and_disjoint([text for ax in figure.axes for text in list_headings(ax)])


@pytest.mark.parametrize(("x", "y"), HARD_TO_LABEL.values(), ids=HARD_TO_LABEL)
def test_surface_tick_labels_match_their_positions(x, y):
    ax = cs.plot_surface(x, y, *choose_line_near_best_fit(x, y))
    for axis in (ax.xaxis, ax.yaxis, ax.zaxis):
        shift, unit = re.fullmatch(
            r"\w+ \w(?:\s([−+] \S+))?(?:\s\(× (.+)\))?", axis.get_label_text()
        ).groups()
        for tick, text in zip(axis.get_ticklocs(), axis.get_ticklabels(), strict=True):
            written = text.get_text().translate(SUFFIX_TO_EXPONENT)
            value = parse_number(written) * parse_number(unit or "1") - parse_number(shift or "0")
            assert value == pytest.approx(tick, rel=0, abs=1e-6 * np.ptp(axis.get_ticklocs()))


def test_title_and_legend_have_enough_digits_for_timestamps():
    x, y = HARD_TO_LABEL["timestamps"]
    w, b = choose_line_near_best_fit(x, y)
    fit, contour, _ = cs.plot_case(x, y, w, b).axes
    equation = re.fullmatch(r"f\(x\) = (\S+)x\s(.+)", fit.get_title())
    entry = re.fullmatch(r"w = (\S+),\sb = (.+)", get_legend_labels(contour)[-1])
    for printed in (equation, entry):
        assert parse_number(printed[1]) * x + parse_number(printed[2]) == pytest.approx(
            w * x + b, abs=0.01
        )


def test_contour_labels_share_one_notation():
    labels = [text.get_text() for text in find_artists(cs.plot_contour(X, Y * 50, 0, 0), "level")]
    assert parse_number(labels[0]) < 1e8 < parse_number(labels[-1])
    assert all("e" in label for label in labels)


def test_plot_case_defaults_to_the_best_fit():
    w, b = map(float, exact.compute_best_fit(X, Y))
    fit, contour, surface = cs.plot_case(X, Y).axes
    line = find_artist(fit, "line")
    assert line.get_ydata() == pytest.approx(w * line.get_xdata() + b)
    assert find_artist(contour, "point").get_xydata()[0] == pytest.approx([w, b])
    expected = [w, b, exact.compute_cost(X, Y, w, b)]
    assert np.ravel(find_artist(surface, "point").get_data_3d()) == pytest.approx(expected)


def test_plot_case_has_three_different_titles():
    assert len({ax.get_title() for ax in cs.plot_case(X, Y, 100, 0).axes}) == 3


HOUSES = pd.DataFrame({"size": X, "price": Y})


@pytest.mark.parametrize(
    ("x", "y", "options", "expected"),
    [
        ("size", "price", {"data": HOUSES}, ("size", "price")),
        ("size", Y, {"data": HOUSES, "x_label": "area"}, ("area", "y")),
        (HOUSES["size"], HOUSES["price"], {}, ("size", "price")),
        (HOUSES[["size"]], pd.Series(Y), {}, ("size", "y")),
        (X, Y, {"x_label": ""}, ("", "y")),
    ],
    ids=["names", "explicit label", "Series", "DataFrame and unnamed Series", "empty label"],
)
def test_axis_labels_default_to_the_column_names(x, y, options, expected):
    ax = cs.plot_fit(x, y, **options)
    assert (ax.get_xlabel(), ax.get_ylabel()) == expected


def test_errors_none_draws_no_errors():
    ax = cs.plot_fit(X, Y, 60, 250, errors="none")
    assert (list(ax.collections), get_legend_labels(ax)) == ([], ["data", "line"])


@pytest.mark.parametrize("size", [(4, 4), (9, 3)])
def test_error_squares_are_square_on_screen_after_resizing(size):
    ax = cs.plot_fit(X, Y, 60, 250, errors="squares")
    ax.figure.set_size_inches(size)
    ax.figure.canvas.draw()
    for path, x, y in zip(find_artist(ax, "squares").get_paths(), X, Y, strict=True):
        assert path.vertices[:2] == pytest.approx(np.array([[x, y], [x, 60 * x + 250]]))
        width, height = np.ptp(ax.transData.transform(path.vertices), axis=0)
        assert width == pytest.approx(height)
        assert is_within(path.vertices[:, 0], ax.get_xlim())


@settings(max_examples=10)
@given(exact.noisy_lines, st.sampled_from([1, 0.5, -30]))
def test_parabola_shows_the_exact_costs_and_includes_its_vertex_and_dot(data, slope_factor):
    x, y = data
    w, b = slope_factor * np.polyfit(x, y, 1)[0], y[0]
    ax = cs.plot_parabola(x, y, w, b)
    plt.close(ax.figure)
    curve = find_artist(ax, "parabola").get_xydata()
    (dot,), (vertex,) = (find_artist(ax, gid).get_xydata() for gid in ("point", "minimum"))
    for slope, cost in [*curve[::25], dot, vertex]:
        assert cost == pytest.approx(exact.compute_cost(x, y, slope, b), rel=1e-9, abs=0)
    assert (dot[0], vertex[0]) == pytest.approx((w, x @ (y - b) / (x @ x)), rel=1e-9, abs=0)
    assert is_within([dot[0], vertex[0]], curve[[0, -1], 0])
    assert curve[:, 1].max() > 4 * vertex[1]


def test_w_range_of_the_parabola_is_extended_to_include_the_dot():
    curve = find_artist(cs.plot_parabola(X, Y, 500, 0, w_range=(100, 300)), "parabola")
    assert curve.get_xdata()[[0, -1]].tolist() == [100, 500]


def test_markers_of_97_points_cover_little_of_the_axes():
    rng = np.random.default_rng(0)
    x = rng.gamma(1.2, 2.6, 97)
    with plt.rc_context(fname=SITE_STYLE):
        ax = cs.plot_fit(x, x + rng.normal(0, 3, 97))
    markers = find_artist(ax, "data")
    pixels = ax.transData.transform(markers.get_xydata())
    distances = np.linalg.norm(pixels[:, None] - pixels, axis=2)
    marker_pixels = markers.get_markersize() * ax.figure.dpi / 72
    neighbour_counts = (distances < marker_pixels).sum(axis=1) - 1
    assert neighbour_counts.mean() < 1


@pytest.mark.parametrize("plot", [cs.plot_fit, cs.plot_parabola, cs.plot_contour])
@pytest.mark.parametrize("style", [{}, TALK_CONTEXT], ids=["default", "talk"])
def test_legend_overlaps_neither_the_axes_nor_a_later_title(plot, style):
    with plt.rc_context(style):
        ax = plot(X, Y, [100, 200, 300], 0)
        ax.set_title("A title that is set afterwards")
        ax.figure.draw_without_rendering()
    assert not ax.get_legend().get_frame_on()
    assert_unclipped_and_disjoint([ax, ax.get_legend(), ax.title])


@pytest.mark.parametrize("plot", [cs.plot_case, cs.plot_surface])
def test_labels_are_unclipped_and_disjoint_with_large_fonts(plot):
    with plt.rc_context(TALK_CONTEXT):
        plot(five_houses.x, 1000 * five_houses.y, 100, 50_000, labels=["my line"])
        figure = plt.gcf()
        figure.draw_without_rendering()
    artists = []
    for ax in figure.axes:
        # The boxes of the two slanted labels of 3D axes overlap, although their text does not.
        labels = [ax.xaxis.label, ax.zaxis.label if ax.name == "3d" else ax.yaxis.label]
        artists += [*labels, *list_headings(ax)]
    assert_unclipped_and_disjoint(artists)
