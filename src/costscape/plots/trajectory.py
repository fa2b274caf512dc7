"""The points of a run that are drawn, and the artists that draw them on any 2D or 3D axes."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.transforms import Affine2D
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from costscape.descent import Descent, select_steps_to_draw
from costscape.plots import style
from costscape.plots.layout import add_legend, create_legend, set_title
from costscape.validation import FloatArray

BoolArray = NDArray[np.bool_]

# Lengths as fractions of the axes.
MIN_ZIGZAG_SEPARATION = 0.018  # Consecutive steps closer than this are drawn over each other.
MIN_MARKER_SPACING = 0.016  # Step markers closer than this merge into a bar.

MAX_MARKER_COUNT = 200  # With more, a noisy run would be nothing but markers.
ARC_SEGMENT_COUNT = 16
ARC_HEIGHT = 0.15  # As a fraction of the length of the step.
ARROW_VERTICES = ((0, 0), (-1, 0.4), (-0.8, 0), (-1, -0.4), (0, 0))  # The tip is at the origin.
BISECTION_COUNT = 600  # Enough to find the edge of a plot on any step whose cost is finite.
FADED_ALPHA = 0.22
# In points.
STEP_MARKER_SIZE = 3.2
ARROW_SIZE = 16
END_MARKER_GROWTH = 1.2  # For each point of line width.


def _find_reversals(displacements: FloatArray) -> BoolArray:
    """Return, for each column after the first, whether it points against the one before it."""
    dot_products = (displacements[:, :-1] * displacements[:, 1:]).sum(axis=0)
    return np.asarray(dot_products < 0)


class Trajectory(NamedTuple):
    """The points to draw for one run.

    Attributes:
        steps: The step number of each point. It is fractional for a point between two steps.
        points: The coordinates, with one row for each axis and one column for each point.
        is_faded: For each point, whether it is drawn faintly.
        is_clipped: The last point is where the run leaves the plot.
    """

    steps: FloatArray
    points: FloatArray
    is_faded: BoolArray
    is_clipped: bool = False

    @classmethod
    @np.errstate(all="ignore")
    def from_descent(cls, run: Descent, max_reversals: int) -> "Trajectory":
        """Return the (w, b) of `run`, faded after `max_reversals` reversals in a row."""
        steps = np.array(select_steps_to_draw(len(run.w)))
        w, b = run.w[steps], run.b[steps]
        displacements = np.diff(run.quadratic.to_whitened_coordinates(w, b))
        # Pad the start, so that each point has a full window. The first two cannot reverse.
        is_reversal = np.zeros(max_reversals + len(steps), dtype=np.bool_)
        is_reversal[max_reversals + 2 :] = _find_reversals(displacements)
        is_faded = np.asarray(sliding_window_view(is_reversal[1:], max_reversals).all(axis=1))
        return cls(steps.astype(np.float64), np.array([w, b]), is_faded)

    def clip(self, is_outside: Callable[[FloatArray], BoolArray]) -> "Trajectory":
        """Return the trajectory up to where it first enters the region `is_outside`, if it does."""
        exit_index = int(is_outside(self.points).argmax())
        if exit_index == 0:  # No point is outside, or the first one is.
            return self
        inside, outside = self.points[:, [exit_index - 1]], self.points[:, [exit_index]]
        for _ in range(BISECTION_COUNT):
            middle = (inside + outside) / 2
            if is_outside(middle)[0]:
                outside = middle
            else:
                inside = middle
        # The point on the edge gets a fractional step number, and therefore no marker.
        steps = np.append(self.steps[:exit_index], self.steps[exit_index] - 0.5)
        points = np.hstack([self.points[:, :exit_index], inside])
        return Trajectory(steps, points, self.is_faded[: exit_index + 1], is_clipped=True)

    def separate_zigzag(self, limits: FloatArray) -> "Trajectory":
        """Return the trajectory with its zigzag steps as arcs, if they would overlap as lines.

        They do overlap on most unscaled data. `limits` has one `(low, high)` row for each axis.
        """
        axis_spans = np.ptp(limits, axis=1, keepdims=True)
        displacements = np.diff(self.points) / axis_spans
        normals = np.array([-displacements[1], displacements[0]])
        is_reversal = _find_reversals(displacements)
        if len(is_reversal) == 0 or not is_reversal[0]:
            return self
        first_length = np.hypot(*displacements[:, 0])
        if abs(normals[:, 0] @ displacements[:, 1]) > MIN_ZIGZAG_SEPARATION * first_length:
            return self

        # Subdivide each segment. `positions` counts segments, and `t` is the fraction of one.
        segment_count = len(self.steps) - 1
        positions = np.arange(ARC_SEGMENT_COUNT * segment_count + 1) / ARC_SEGMENT_COUNT
        segments = np.minimum(positions.astype(int), segment_count - 1)
        t = positions - segments
        is_arc = np.append(True, is_reversal)[segments]
        heights = np.where(is_arc, 4 * ARC_HEIGHT * t * (1 - t), 0)  # It peaks at t = 0.5.
        chord_points = (1 - t) * self.points[:, segments] + t * self.points[:, segments + 1]
        return Trajectory(
            steps=np.interp(positions, np.arange(segment_count + 1), self.steps),
            points=chord_points + heights * axis_spans * normals[:, segments],
            is_faded=self.is_faded[np.ceil(positions).astype(int)],
            is_clipped=self.is_clipped,
        )


class TrajectoryArtist:
    """Draws a trajectory: a square at the start, a line, and a dot or an arrow at the end.

    The limits of `ax` must already be set. Step markers are drawn only if `is_only_run` is true,
    because among several runs they would hide the dashes.
    """

    def __init__(
        self, ax: Axes, trajectory: Trajectory, run_style: style.SeriesStyle, is_only_run: bool
    ) -> None:
        points, color = trajectory.points, run_style.color
        displacements = _compute_axes_displacements(ax, points)
        self.trajectory = trajectory
        self.unfaded_points = np.where(trajectory.is_faded, np.nan, points)
        self.has_marker = _select_marked_points(trajectory, displacements)

        (self.line,) = ax.plot(
            *self.unfaded_points,
            linewidth=run_style.path_width,
            marker="o" if is_only_run else "",
            markersize=STEP_MARKER_SIZE,
            markeredgewidth=0,
            markevery=self.has_marker.tolist(),
            zorder=6,
            label=run_style.label,
            gid="path",
            **run_style.line_kwargs,
        )
        self.line.set_label(run_style.label)  # `plot` replaces an empty label with its own.
        alpha = FADED_ALPHA if trajectory.is_faded.any() else 0
        (self.faded_line,) = ax.plot(
            *points, color=color, linewidth=0.6, alpha=alpha, zorder=4, gid="faint"
        )

        # Runs that are compared often have the same start, so it gets a neutral colour.
        start_color = color if is_only_run else style.get_text_color()
        ax.plot(*points[:, :1], "s", color=start_color, markersize=7, zorder=7, gid="start")

        end_size = STEP_MARKER_SIZE + END_MARKER_GROWTH * run_style.path_width
        (self.end,) = ax.plot(
            *points[:, -1:], "o", color=color, markersize=end_size, zorder=7, gid="end"
        )
        if trajectory.is_clipped:
            dx, dy = displacements[:2, -1]
            angle = np.pi / 2 if ax.name == "3d" else np.arctan2(dy, dx)
            arrow = Affine2D().rotate(angle).transform(ARROW_VERTICES)
            self.end.set(marker=arrow, markersize=ARROW_SIZE, gid="leaves")
        self.final_marker = self.end.get_marker()

    def update(self, step: int) -> list[Artist]:
        """Show the trajectory only up to `step`, on 2D axes, and return the changed artists."""
        steps, points = self.trajectory.steps, self.trajectory.points
        count = int(np.searchsorted(steps, step, side="right"))
        self.line.set_data(self.unfaded_points[:, :count])
        self.line.set_markevery(self.has_marker[:count].tolist())
        self.faded_line.set_data(points[:, :count])
        self.end.set_data(points[:, count - 1 : count])
        self.end.set_marker(self.final_marker if count == len(steps) else ".")
        return [self.line, self.faded_line, self.end]


def _compute_axes_displacements(ax: Axes, points: FloatArray) -> FloatArray:
    """Return the displacement from each of `points` to the next, as fractions of the axes."""
    displacements = []
    for axis_name, values in zip("xyz", points, strict=False):
        axis = getattr(ax, f"{axis_name}axis")
        apply_scale = axis.get_transform().transform
        axis_span = np.ptp(apply_scale(axis.get_view_interval()))
        displacements.append(np.diff(apply_scale(values)) / axis_span)
    return np.array(displacements)


def _select_marked_points(trajectory: Trajectory, displacements: FloatArray) -> BoolArray:
    """Return which points get a marker: every long step, and as many short ones as fit."""
    is_integer_step = trajectory.steps % 1 == 0
    candidates = np.flatnonzero(is_integer_step & ~trajectory.is_faded)
    path_lengths = np.append(0, np.hypot.reduce(displacements).cumsum())[candidates]
    is_spaced = np.diff(path_lengths // MIN_MARKER_SPACING) > 0
    marked_indexes = candidates[1:][is_spaced][:MAX_MARKER_COUNT]
    return np.isin(np.arange(len(trajectory.steps)), marked_indexes)


def _get_path_lines(ax: Axes) -> list[Line2D]:
    return [line for line in ax.lines if line.get_gid() == "path"]


def label_runs(ax: Axes) -> None:
    """Show the label of a single run as the title of `ax`, or those of several as a legend."""
    lines = _get_path_lines(ax)
    if len(lines) == 1:
        set_title(ax, str(lines[0].get_label()))
    else:
        add_legend(ax, [line for line in lines if line.get_label()], handle_length=2.4)


def add_figure_legend(ax: Axes) -> None:
    """Show the labels of the runs on `ax` as a legend across the top of its figure."""
    legend = create_legend(
        ax,
        [line for line in _get_path_lines(ax) if line.get_label()],
        loc="upper center",
        bbox_to_anchor=(0.5, 1),
        bbox_transform=ax.figure.transFigure,
        ncols=3,
        handlelength=4,
        handletextpad=0.7,
    )
    legend.set_gid("figure-legend")
