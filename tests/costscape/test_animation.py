"""The animation of a run: its frames, its GIF, and its display in a notebook."""

import base64
import io
import re
import sys

import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pytest
from matplotlib.animation import Animation
from nbclient import NotebookClient
from PIL import Image, ImageSequence
from support import exact
from support.figures import (
    find_artist,
    headless_figures,  # noqa: F401
    parse_number,
)

import costscape as cs
from costscape.datasets import five_houses, six_houses

X, Y = six_houses.x, six_houses.y
pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("error")]


def run_descent(rate, steps, x=X, y=Y):
    return cs.gradient_descent(x, y, learning_rate=rate, steps=steps)


def read_gif_frames(file):
    with Image.open(file) as gif:
        return np.array([frame.convert("RGB") for frame in ImageSequence.Iterator(gif)], dtype=int)


def test_each_frame_shows_one_step_in_all_three_plots_with_fixed_limits():
    run = run_descent(0.001, 50_000)
    animation = cs.animate_descent(X, Y, run)
    assert isinstance(animation, Animation)
    fit, contour, curve = axes = plt.gcf().axes
    limits, steps = [ax.axis() for ax in axes], list(animation.new_frame_seq())
    assert steps[:3] == [0, 1, 2]
    assert steps[-1] == 50_000
    assert sum(step > 1000 for step in steps) > 10
    for step in steps:
        animation.update(step)
        w, b = run.w[step], run.b[step]
        cost = float(exact.compute_cost(X, Y, w, b))
        line = find_artist(fit, "line")
        assert line.get_ydata() == pytest.approx(w * line.get_xdata() + b)
        assert find_artist(contour, "path").get_xydata()[-1].tolist() == [w, b]
        assert find_artist(curve, "path").get_xydata()[-1] == pytest.approx([step, cost])
        title_numbers = re.fullmatch(r"step (\S+): J = (\S+)", curve.get_title()).groups()
        assert [*map(parse_number, title_numbers)] == [step, pytest.approx(cost, rel=1e-3)]
        assert [ax.axis() for ax in axes] == limits


def test_only_the_last_frame_follows_convergence():
    run = run_descent(0.2, 100_000)
    *earlier_steps, last_step = cs.animate_descent(X, Y, run).new_frame_seq()
    assert (earlier_steps[-1], last_step) == (run.steps_needed, 100_000)


def test_gif_writer_matches_matplotlib_without_external_programs(tmp_path, caplog):
    x, y = five_houses.x, five_houses.y  # The errors are there in the first frame alone.
    run = cs.gradient_descent(x, y, learning_rate=1, steps=1, standardize=True)
    animation = cs.animate_descent(x, y, run)
    with plt.rc_context({"animation.ffmpeg_path": "missing", "animation.convert_path": "missing"}):
        animation.save(tmp_path / "fast.GIF", dpi=50)
        animation.save(tmp_path / "reference.gif", dpi=50, metadata={})
    fast, reference = (
        read_gif_frames(tmp_path / "fast.GIF"),
        read_gif_frames(tmp_path / "reference.gif"),
    )
    assert fast.shape == reference.shape == (2, 195, 600, 3)
    assert (abs(fast - reference) > 40).mean() < 0.001 < (abs(fast[0] - fast[1]) > 40).mean()
    assert (fast[:, 0, 0] == 255).all()
    assert not caplog.records


def test_gif_size_does_not_grow_with_steps_or_rows(tmp_path):
    sizes = []
    for count in (3000, 300_000):
        x = np.linspace(0, 5, count)
        y = 3 * x + np.random.default_rng(0).normal(1, 1, count)
        cs.animate_descent(x, y, run_descent(3 / count, count, x, y)).save(
            tmp_path / "a.gif", dpi=50
        )
        sizes.append((tmp_path / "a.gif").stat().st_size)
        assert 45 < len(read_gif_frames(tmp_path / "a.gif")) <= 50
    assert sizes[1] < 1.2 * sizes[0]


@pytest.mark.parametrize(
    "run",
    [
        run_descent(0.1, 0),
        run_descent(1e9, 99),
        [(0, 0), (5, np.inf)],
        [run_descent(0.1, 2), run_descent(0.4, 9)],
    ],
    ids=["no steps", "overflows", "a list", "several"],
)
def test_saving_twice_gives_identical_files(run, tmp_path):
    animation = cs.animate_descent(X, Y, run)
    animation.save(tmp_path / "one.gif", dpi=30, fps=5)
    plt.close("all")
    animation.save(str(tmp_path / "two.gif"), dpi=30, fps=5)
    assert (tmp_path / "one.gif").read_bytes() == (tmp_path / "two.gif").read_bytes()


def test_notebook_displays_each_figure_once(tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    monkeypatch.setenv("JUPYTER_PATH", f"{sys.prefix}/share/jupyter")
    monkeypatch.delenv("MPLBACKEND", raising=False)
    setup = """import matplotlib.pyplot as plt, costscape as cs
x, y = [1, 2, 3], [2, 4, 7]
run = cs.gradient_descent(x, y, learning_rate=0.1, steps=2)"""
    expected_outputs = {
        setup: [],
        "cs.plot_case(x, y, 1, 0)": ["image"],
        "cs.plot_descent(x, y, run)": ["image"],
        "figure = cs.plot_case(x, y, 1, 0)": ["image"],
        "figure": ["image"],
        "cs.plot_case(x, y, 1, 0)\nplt.show()": ["image"],
        "cs.animate_descent(x, y, run)": [3],
        "animation = cs.animate_descent(x, y, run)\nplt.show()": [3],
        "animation": [3],
    }
    notebook = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, expected_outputs)])
    NotebookClient(notebook, kernel_name="python3").execute()

    def describe_output(output):
        """Return the frame count of a GIF, or "image" for a PNG."""
        if gif := re.search(r"image/gif;base64,([^\"]+)", output.data.get("text/html", "")):
            return len(read_gif_frames(io.BytesIO(base64.b64decode(gif[1]))))
        return "image" if "image/png" in output.data else output

    assert {
        cell.source: [*map(describe_output, cell.outputs)] for cell in notebook.cells
    } == expected_outputs
