/** The fit view: the data points, the line, and the errors between them. */

import {
  describeParameters,
  formatCount,
  formatParameters,
  getDisplayError,
} from "../model/formatting.ts";
import type { Parameters } from "../model/quadratic-cost.ts";
import { sampleRows } from "../model/sampling.ts";
import { type FigureState, getEditableParameters, isMovable } from "../model/state.ts";
import { Axes } from "./axes.ts";
import { createCanvasView } from "./canvas-view.ts";
import { getComparisonLines } from "./comparisons.ts";
import { describeLocation, getDragHint } from "./descriptions.ts";
import { addErrorLabels, drawErrors } from "./errors.ts";
import {
  addListeners,
  isCloud,
  resolveHandle,
  startDrag,
  startLongPressDrag,
} from "./fit-interaction.ts";
import { getPivot, getPointOnLine, HANDLE_FRACTIONS, type LineEnd } from "./line-dragging.ts";
import { addPointHandle, canEditPoints } from "./point-editing.ts";
import type { CanvasRenderer } from "./renderer.ts";
import {
  createArrow,
  createCircle,
  createCross,
  createDot,
  createPolyline,
  createSquare,
  moveTowards,
  type Point,
} from "./shapes.ts";
import {
  BEST_FIT_LINE,
  CURRENT_LINE,
  getLabelStyle,
  HANDLE_HIGHLIGHT,
  HANDLE_RADIUS,
  type ShapeStyle,
} from "./styles.ts";

const CROSSES: ShapeStyle = { stroke: "data", width: 2.4 };
const CLOUD: ShapeStyle = { fill: "data", fillAlpha: 0.7, isBackground: true };
const CLOUD_POINT_HALF_SIDE = 1.5;
const START_LINE: ShapeStyle = { stroke: "muted" };
const HANDLE: ShapeStyle = { fill: "background", stroke: "foreground", width: 2.5 };
const OFF_PLOT_ARROW: ShapeStyle = { stroke: "foreground", width: 2 };
/** The distances in pixels of that arrow's ends from the edge of the plot. */
const OFF_PLOT_ARROW_INSET = { tail: 20, tip: 3 };
const PIVOT_RADIUS = 5;
/** The first pin's tag is at this fraction of its line, and each later tag is further left. */
const TAG_FRACTION = { first: 0.82, step: 0.09 };

/** Return the pixel at `fraction` of the way along the visible part of a line. */
function getPixelOnLine(
  axes: Axes,
  state: FigureState,
  parameters: Parameters,
  fraction: number,
): Point {
  return axes.toPixel(...getPointOnLine(state, parameters, fraction));
}

function draw(renderer: CanvasRenderer, state: FigureState): Axes {
  const { data, viewport, parameters } = state;
  const axes = new Axes(
    renderer,
    { range: viewport.x, title: data.xLabel },
    { range: viewport.y, title: data.yLabel },
  ).draw();
  const getDataPixels = () =>
    sampleRows(data).points.map((row) => axes.toPixel(data.x[row], data.y[row]));

  function drawLine(name: string, style: ShapeStyle, line: Parameters): void {
    const ends = [0, 1].map((fraction) => getPixelOnLine(axes, state, line, fraction));
    renderer.drawLines(name, style, createPolyline(...ends));
  }

  renderer.legend.set("data point", [CROSSES, createCross]);
  renderer.drawCachedLayer([data, state.bestFitDisplay], () => {
    renderer.drawClipped(axes, () => {
      if (isCloud(state)) {
        const squares = getDataPixels().map((pixel) => createSquare(pixel, CLOUD_POINT_HALF_SIDE));
        renderer.draw(CLOUD, ...squares);
      }
      if (state.bestFitDisplay === "line") {
        drawLine("best fit", BEST_FIT_LINE, state.quadratic.best);
      }
    });
  });
  renderer.drawClipped(axes, () => {
    drawErrors(axes, state);
    const editable = getEditableParameters(state);
    if (editable !== parameters) drawLine("start", START_LINE, editable);
    drawLine(state.constraint === "best" ? "best fit" : "current line", CURRENT_LINE, parameters);
    for (const line of getComparisonLines(state)) drawLine(line.name, line.style, line.parameters);
  });
  drawPivot(axes, state);
  if (isMovable(state) && renderer.medium === "screen") {
    // With b fixed, the left end of the line hardly moves.
    if (state.constraint !== "b") drawLineHandle(axes, state, "left");
    drawLineHandle(axes, state, "right");
  }
  // The crosses are drawn last, so that a handle cannot hide one.
  if (!isCloud(state)) {
    renderer.drawClipped(axes, () => renderer.draw(CROSSES, ...getDataPixels().map(createCross)));
  }
  if (canEditPoints(state) && renderer.medium === "screen") addPointHandle(axes, state);

  addLineLabels(axes, state);
  addErrorLabels(axes, state);
  addComparisonTags(axes, state);
  return axes;
}

function drawPivot(axes: Axes, state: FigureState): void {
  const pivot = getPivot(state);
  if (!pivot) return;
  const anchor = axes.toPixel(...pivot);
  axes.renderer.draw({ fill: "foreground", halo: true }, createCircle(anchor, PIVOT_RADIUS));
  if (state.constraint === "mean") {
    axes.renderer.addLabel({ style: getLabelStyle("foreground"), text: "mean point", anchor });
  }
}

function drawLineHandle(axes: Axes, state: FigureState, end: LineEnd): void {
  const { renderer } = axes;
  const parameters = getEditableParameters(state);
  const [x, y] = getPointOnLine(state, parameters, HANDLE_FRACTIONS[end]);
  const pixel = axes.toPixel(x, y);
  const point = axes.clampPixel(pixel);
  if (axes.contains(pixel)) {
    renderer.draw(HANDLE_HIGHLIGHT, createCircle(point, HANDLE_RADIUS));
    renderer.draw(HANDLE, createDot(point));
  } else {
    // A handle on the edge would look like part of the line. The arrow can be dragged instead.
    const tail = moveTowards(point, pixel, -OFF_PLOT_ARROW_INSET.tail);
    const tip = moveTowards(point, pixel, -OFF_PLOT_ARROW_INSET.tip);
    renderer.draw(OFF_PLOT_ARROW, createArrow(tail, tip));
  }
  renderer.handles.push({
    name: end,
    point,
    ariaName: `The ${end} end of the line`,
    value: y,
    getValueText: () => describeParameters(state.quadratic, parameters),
  });
}

/** Label the start of a descent, and say where the line or the start is if it is off the plot. */
function addLineLabels(axes: Axes, state: FigureState): void {
  for (const parameters of new Set([state.parameters, getEditableParameters(state)])) {
    const isStart = parameters !== state.parameters;
    const middle = getPixelOnLine(axes, state, parameters, 0.5);
    const anchor = axes.clampPixel(middle);
    if (!axes.contains(middle)) {
      const side = middle[1] < axes.top ? "above" : "below";
      const text = `the ${isStart ? "start" : "line"} is ${side} the plot`;
      axes.renderer.addLabel({ style: getLabelStyle("foreground"), text, anchor });
    } else if (isStart) {
      axes.renderer.addLabel({ style: getLabelStyle("muted"), text: "start", anchor });
    }
  }
}

function addComparisonTags(axes: Axes, state: FigureState): void {
  getComparisonLines(state).forEach(({ tag, style, parameters }, index) => {
    const fraction = TAG_FRACTION.first - index * TAG_FRACTION.step;
    const anchor = getPixelOnLine(axes, state, parameters, fraction);
    if (tag && axes.contains(anchor)) {
      axes.renderer.addLabel({ style: getLabelStyle(style.stroke), text: tag, anchor });
    }
  });
}

function describe(state: FigureState): string {
  const { data, quadratic, parameters } = state;
  const [w, b] = formatParameters(quadratic, parameters);
  const sentences = [
    `A plot of ${data.yLabel} against ${data.xLabel}, with ` +
    `${formatCount(data.x.length, "data point")} and the line w = ${w}, b = ${b}.`,
  ];
  if (!isCloud(state)) {
    const errors = Array.from(data.x.keys(), (row) => getDisplayError(data, parameters, row));
    const aboveCount = errors.filter((error) => error > 0).length;
    const belowCount = errors.filter((error) => error < 0).length;
    sentences.push(`The line passes above ${aboveCount} of them and below ${belowCount}.`);
  }
  if (state.bestFitDisplay === "line") {
    sentences.push(`The best fit is ${describeLocation(state, quadratic.best)}.`);
  }
  return sentences.join(" ");
}

export const fit = createCanvasView({
  title: "Data and line",
  getHint: (state) => getDragHint(state, "line") || (canEditPoints(state) ? "drag a point" : ""),
  draw,
  describe,
  startDrag,
  startLongPressDrag,
  resolveHandle,
  addListeners,
});
