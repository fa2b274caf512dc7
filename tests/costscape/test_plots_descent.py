"""The plots of gradient descent: paths, cost curves, and the forms that `run` can take."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.colors import rgb_to_hsv, to_rgb
from support import exact
from support.figures import (
    find_artist,
    find_artists,
    get_legend_labels,
    headless_figures,  # noqa: F401
    parse_number,
)

import costscape as cs
from costscape.datasets import five_houses, six_houses

X, Y = six_houses.x, six_houses.y
STANDARDIZED_X = (X - X.mean()) / X.std()
pytestmark = pytest.mark.filterwarnings("error")


def run_descent(rate, steps=60, x=X, y=Y, start=(-100, 300), **options):
    return cs.gradient_descent(x, y, learning_rate=rate, steps=steps, start=start, **options)


@np.errstate(all="ignore")
def run_plain_loop(rate, steps, x=X):
    """Return the lists of (w, b) and of costs that a learner's own loop would record."""
    w, b, path, costs = 0, 0, [], []
    for _ in range(steps):
        errors = w * x + b - Y
        path.append((w, b))
        costs.append(np.mean(errors**2) / 2)
        w, b = w - rate * np.mean(errors * x), b - rate * np.mean(errors)
    return path, costs


def test_each_plot_shows_the_steps_and_exact_costs():
    run = run_descent(0.1, 20)
    contour, surface, curve = (find_artist(ax, "path") for ax in cs.plot_descent(X, Y, run).axes)
    costs = [float(exact.compute_cost(X, Y, w, b)) for w, b in zip(run.w, run.b, strict=True)]
    assert np.array_equal(contour.get_data(), [run.w, run.b])
    assert surface.get_data_3d()[2] == pytest.approx(costs)
    assert curve.get_ydata() == pytest.approx(costs)
    assert contour.get_color() == surface.get_color() == curve.get_color() == "black"


def test_each_run_has_a_distinct_style_that_is_the_same_in_every_plot():
    runs = [
        run_descent(0.002),
        run_descent(0.32),
        run_plain_loop(0.1, 9)[0],
        run_descent(0.5, standardize=True),
    ]
    axes = cs.plot_descent(X, Y, runs).axes
    (styles,) = {
        tuple((line.get_color(), line.get_linestyle()) for line in find_artists(ax, "path"))
        for ax in axes
    }
    assert all(len(set(column)) == 4 for column in zip(*styles, strict=True))


def test_one_legend_gives_the_rate_and_result_of_each_run():
    runs = [
        run_descent(0.002),
        run_descent(0.32),
        run_plain_loop(0.1, 9)[0],
        run_descent(0.5, standardize=True),
    ]
    axes = cs.plot_descent(X, Y, runs).axes
    assert [ax.get_legend() for ax in axes[:2]] == [None, None]
    last = [
        exact.compute_cost(X, Y, *line) for line in [(runs[0].w[-1], runs[0].b[-1]), runs[2][-1]]
    ]
    assert get_legend_labels(axes[2]) == [
        f"α = 0.002, J = {float(last[0]):,.0f}",
        "α = 0.32, diverges",
        f"run 3, J = {float(last[1]):,.0f}",
        "α = 0.5, standardised, J = 1,736",
    ]


@pytest.mark.slow
@pytest.mark.parametrize(
    "rates", [(0.1, 0.11), (0.1, 0.03), (0.01, 0.05), (0.002, 0.001), (0.3, 0.29)]
)
def test_overlapping_runs_are_both_visible_and_not_blue(rates):
    figure = cs.plot_descent(X, Y, [run_descent(rate) for rate in rates])
    figure.canvas.draw()
    pixels = np.asarray(figure.canvas.buffer_rgba())[::-1, :, :3] / 255
    for ax in figure.axes:
        (left, low), (right, high) = ax.bbox.get_points().astype(int)
        for line in find_artists(ax, "path"):
            color = to_rgb(line.get_color())
            assert (abs(pixels[low:high, left:right] - color).max(axis=2) < 0.1).sum() > 20
            assert not 0.5 < rgb_to_hsv(color)[0] < 0.7


@pytest.mark.parametrize("plot", [cs.animate_descent, cs.plot_descent])
def test_legend_of_six_runs_is_unclipped_and_overlaps_nothing(plot):
    plot(X, Y, [run_descent(rate, standardize=True) for rate in (0.01234, 0.1, 0.3, 1, 1.8, 2.123)])
    figure = plt.gcf()
    figure.draw_without_rendering()
    (box,) = (ax.get_legend().get_window_extent() for ax in figure.axes if ax.get_legend())
    assert all(figure.bbox.contains(*corner) for corner in box.corners())
    titles = [ax.title.get_window_extent() for ax in figure.axes if ax.get_title()]
    assert box.count_overlaps(titles + [ax.bbox for ax in figure.axes]) == 0


def test_runs_with_equal_rates_are_numbered():
    runs = [run_descent(0.1, start=(w, 0)) for w in range(0, 800, 100)]
    assert get_legend_labels(cs.plot_path(X, Y, runs[:2])) == ["1: α = 0.1", "2: α = 0.1"]


def test_run_labels_are_shown_verbatim():
    runs = [run_descent(0.1), run_descent(0.2)]
    ax = cs.plot_cost_curve(runs, labels=[r"$\oops$", "_mine"])
    assert get_legend_labels(ax) == [r"$\oops$", "_mine"]


def test_more_than_six_runs_share_one_legend_entry():
    runs = [run_descent(0.1, start=(w, 0)) for w in range(0, 800, 100)]
    ax = cs.plot_path(X, Y, runs)
    assert (len(find_artists(ax, "path")), get_legend_labels(ax)) == (8, ["8 runs"])


HISTORY_FORMATS = {
    "lists": lambda path: [list(step) for step in path],
    "array": np.array,
    "table": lambda path: pd.DataFrame(path, columns=["w", "b"]),
    "zip": lambda path: zip(*np.transpose(path), strict=True),
    "columns": lambda path: [np.reshape(step, (2, 1)) for step in path],
    "w becomes an array": lambda path: [path[0], *((np.array([w]), b) for w, b in path[1:])],
    "a list of one run": lambda path: [path],
    "a stack of one run": lambda path: np.array([path]),
}


@pytest.mark.parametrize("steps", [2, 9])
@pytest.mark.parametrize("convert_history", HISTORY_FORMATS.values(), ids=HISTORY_FORMATS)
def test_parameter_history_is_drawn_in_any_format(convert_history, steps):
    path, _ = run_plain_loop(0.05, steps)
    line = find_artist(cs.plot_path(X, Y, convert_history(path)), "path")
    assert np.array_equal(line.get_xydata(), path)


def test_cost_history_is_drawn_in_any_format():
    path, costs = run_plain_loop(0.05, 9)
    for run in (costs, pd.Series(costs), [np.array([[cost]]) for cost in costs]):
        assert find_artist(cs.plot_cost_curve(run), "path").get_ydata().tolist() == costs
    lines = find_artists(cs.plot_cost_curve([costs, costs[:4], path], x=X, y=Y), "path")
    assert [line.get_ydata() for line in lines] == [pytest.approx(costs[:n]) for n in (9, 4, 9)]


def test_negative_costs_are_in_view():
    assert cs.plot_cost_curve([3, -1, -20]).get_ylim()[0] < -20


def test_history_that_ends_in_nan_is_labelled_as_diverged():
    path, costs = run_plain_loop(5, 400)
    assert np.isnan([*path[-1], costs[-1]]).all()
    figure = cs.plot_descent(X, Y, path)
    figure.canvas.draw()
    assert [ax.get_title() for ax in figure.axes] == ["The run, diverges"] * 2 + ["Diverged"]
    ax = cs.plot_cost_curve(costs)
    ax.figure.canvas.draw()
    assert (ax.get_title(), ax.get_yscale()) == ("Diverged", "log")
    assert "diverges" in cs.plot_path(X, Y, [(0, 0), (np.inf, np.nan)]).get_title()


@pytest.mark.parametrize(
    ("run", "message"),
    [
        (run_descent(0.5, x=STANDARDIZED_X), "other data.*standardised"),
        (run_descent(0.5, x=(X - X.mean()) / X.std(ddof=1)), "other data"),
        (run_plain_loop(0.5, 30, x=STANDARDIZED_X)[0], "other data.*standardised"),
        (run_descent(1e-7, x=1000 * X), "other data"),
        ([run_descent(0.1), run_descent(0.1, y=2 * Y)], "other data"),
        (run_descent(0.1, y=Y[::-1]), "other data"),
        ([], "empty"),
        (None, "run is None"),
        ({"w": [1], "b": [2]}, "Pass what gradient_descent returned"),
        ([9, 4, 1], r"3 numbers where a \(w, b\) should be"),
        (([0, 1, 2, 3, 4], [0, 1, 2, 3, 4]), r"zip\(ws, bs\)"),
        (np.ones((100_000, 3)), r"holds 3 numbers.*history\[:, :2\]"),
        ([(0, 0), (1, 1), 2], r"run\[2\] is 2"),
        ([(0, 0), (np.nan, 1), (2, 2)], r"run\[1\] holds nan"),
        ([(np.nan, np.nan)] * 3, r"run\[0\] holds nan"),
    ],
)
def test_invalid_run_raises_an_error_that_names_the_cause(run, message):
    for plot in (cs.plot_path, cs.plot_path_surface, cs.plot_descent):
        with pytest.raises((ValueError, TypeError), match=message):
            plot(X, Y, run)
    assert plt.get_fignums() == []


def test_the_same_data_in_another_order_or_precision_is_accepted():
    run = run_descent(0.1, x=X[::-1].astype(np.float32), y=Y[::-1])
    assert cs.plot_path(X, Y, run).get_title() == "α = 0.1"


def test_cost_curve_of_parameters_without_data_raises():
    with pytest.raises(ValueError, match="x=x, y=y"):
        cs.plot_cost_curve(run_plain_loop(0.1, 9)[0])


def test_log_scale_with_a_negative_cost_raises():
    with pytest.raises(ValueError, match="above zero"):
        cs.plot_cost_curve([3, -1], log=True)


def test_window_is_extended_only_to_include_the_start():
    window = cs.choose_window(X, Y, -100, 300)
    for plot in (cs.plot_path, cs.plot_path_surface):
        ax = plot(X, Y, [run_descent(0.1), run_descent(0.4)], window=window)
        assert np.array([ax.get_xlim(), ax.get_ylim()]) == pytest.approx(np.array(window))
        assert plot(X, Y, run_descent(0.1, start=(5000, 0)), window=window).get_xlim()[1] > 5000


def test_sampled_cost_curve_keeps_a_late_spike():
    costs = np.where(np.arange(1_000_000) == 765_432, 9, 1)
    assert [765_432, 9] in find_artist(cs.plot_cost_curve(costs), "path").get_xydata().tolist()


def test_rising_cost_does_not_flatten_a_falling_one():
    runs = [run_descent(0.1), run_descent(3)]
    for log, max_ratio in ((None, 1e4), (False, 3)):
        assert cs.plot_cost_curve(runs, log=log).get_ylim()[1] < max_ratio * runs[0].cost[0]


@pytest.mark.parametrize(
    ("costs", "log"),
    [
        ([1.4e10, 5e9, 1e9], False),
        ([1e2, 1e9, 1e18], None),
        ([2e5, 3e3, 0], True),
        ([1740, 1737, 1736], True),
        ([1e-3, 1e-9, 1e-30], True),
    ],
)
def test_cost_ticks_are_correct_and_in_one_notation(costs, log):
    ax = cs.plot_cost_curve(costs, log=log)
    low, high = ax.get_ylim()
    pairs = zip(ax.get_yticks(), ax.get_yticklabels(), strict=True)
    labels = {tick: text.get_text() for tick, text in pairs if low <= tick <= high and tick}
    assert len(labels) > 1
    assert [parse_number(text) for text in labels.values()] == pytest.approx(list(labels), abs=0)
    assert len({"e" in text for text in labels.values()}) == 1


@pytest.mark.parametrize("rate", [0.305, 0.32])
def test_zigzag_fades_after_its_first_reversals(rate):
    run = run_descent(rate)
    ax = cs.plot_path(X, Y, run)
    (unfaded,), (faint,) = find_artists(ax, "path"), find_artists(ax, "faint")
    assert 6 < np.isfinite(unfaded.get_xdata()).sum() <= 13
    assert np.array_equal(faint.get_xdata()[:10], run.w[:10])


def test_path_after_a_zigzag_is_not_faded():
    run = run_descent(0.29, 400)
    unfaded = find_artist(cs.plot_path(X, Y, run), "path")
    assert np.array_equal(unfaded.get_xdata()[200:], run.w[200:])


def test_collinear_zigzag_is_drawn_as_arcs_between_the_steps():
    x, y = five_houses.x, five_houses.y
    run = run_descent(4.6e-7, 6, x, y, start=(0, 0))
    ax = cs.plot_path(x, y, run)
    line = find_artist(ax, "path")
    marker_points = line.get_xydata()[line.get_markevery()]
    assert marker_points == pytest.approx(np.column_stack([run.w, run.b])[1:])
    assert np.ptp(line.get_ydata()) > 0.1 * np.ptp(ax.get_ylim())


def test_path_after_the_arcs_is_straight():
    run = run_descent(0.29, 400, start=(0, 0))
    w, b = find_artist(cs.plot_path(X, Y, run), "path").get_xydata()[-1000:].T
    assert w == pytest.approx(np.interp(-b, -run.b[200:], run.w[200:]), rel=1e-9)


@pytest.mark.parametrize("rate", [4.5e-7, 0.01, 1e100])
def test_diverging_run_is_clipped_at_the_edge_without_zooming_out(rate):
    x, y = five_houses.x, five_houses.y
    run = run_descent(rate, 100_000, x, y, start=(0, 0))
    figure = cs.plot_descent(x, y, run)
    figure.canvas.draw()
    contour, surface, _ = figure.axes
    low, high = contour.get_xlim()
    assert -2 < low < 0 < 0.2 < high < 2
    assert "diverges" in contour.get_title()
    assert find_artist(contour, "leaves").get_xdata()[0] in (
        pytest.approx(low),
        pytest.approx(high),
    )
    assert find_artist(surface, "leaves").get_data_3d()[2] == pytest.approx(surface.get_zlim()[1])


def test_first_step_that_leaves_the_plot_is_described_in_the_legend():
    x, y = five_houses.x, five_houses.y
    contour = cs.plot_path(x, y, run_descent(0.01, 5, x, y, start=(0, 0)))
    assert get_legend_labels(contour) == ["step 1 goes to\nw = 9,600, b = 4.3"]


def test_gradient_ascent_is_clipped_at_the_edge():
    ax = cs.plot_path(X, Y, run_plain_loop(-0.1, 600)[0])
    assert -1000 < ax.get_xlim()[0] == pytest.approx(find_artist(ax, "leaves").get_xdata()[0])


def test_path_that_leaves_and_returns_is_not_clipped():
    path = [(0, 0), (9000, 0), (100, 100), (209, 2)]
    ax = cs.plot_path(X, Y, path)
    assert find_artist(ax, "end").get_xydata().tolist() == [[209, 2]]
    assert ax.get_xlim()[1] > 9000


@pytest.mark.slow
@settings(max_examples=15)
@given(
    exact.noisy_lines,
    st.sampled_from([1e-3, 0.6, 1, 1.01, 2, 1e9]),
    st.sampled_from([0, 1, 2, 5000]),
)
def test_any_run_is_drawn_with_a_bounded_point_count(data, rate_fraction, steps):
    run = run_descent(rate_fraction * cs.max_learning_rate(data[0]), steps, *data, start=(0, 0))
    figure = cs.plot_descent(*data, run, log=True)
    figure.canvas.draw()
    plt.close(figure)
    curve = find_artist(figure.axes[2], "path")
    assert len(curve.get_xdata()) < 2400
    assert np.array_equal(curve.get_ydata(), run.cost[curve.get_xdata().astype(int)])


def compute_luminance(color):
    """Return the relative luminance of `color`, as WCAG defines it."""
    srgb = np.array(to_rgb(color))
    linear = np.where(srgb <= 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)
    return linear @ [0.2126, 0.7152, 0.0722]


@pytest.mark.parametrize("style", ["default", "dark_background"])
def test_six_runs_have_a_contrast_of_three_with_the_background(style):
    with plt.style.context(style):
        ax = cs.plot_cost_curve([run_descent(rate) for rate in np.linspace(0.05, 0.3, 6)])
    lines = find_artists(ax, "path")
    assert len(lines) == 6
    for line in lines:
        darker, lighter = sorted(map(compute_luminance, (line.get_color(), ax.get_facecolor())))
        assert (lighter + 0.05) / (darker + 0.05) >= 3


@pytest.mark.parametrize("plot", [cs.plot_descent, cs.animate_descent])
def test_plots_of_a_run_accept_column_names(plot):
    run = run_descent(0.1, 3)
    plot("size", "price", run, data={"size": X, "price": Y})
    (contour,) = (ax for ax in plt.gcf().axes if ax.name != "3d" and ax.get_xlabel() == "slope w")
    assert np.array_equal(find_artist(contour, "path").get_data(), [run.w, run.b])
