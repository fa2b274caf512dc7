/** The contour view: lines of equal cost in the (w, b) plane. */

import { runGradientDescent } from "../model/descent.ts";
import { formatNumber } from "../model/formatting.ts";
import type { Parameters, QuadraticCost } from "../model/quadratic-cost.ts";
import type { Range } from "../model/range.ts";
import { Scaling } from "../model/scaling.ts";
import { type FigureState, getEditableParameters, isMovable } from "../model/state.ts";
import type { Store } from "../model/store.ts";
import { getVisibleWindow } from "../model/viewport.ts";
import { Axes } from "./axes.ts";
import { createCanvasView } from "./canvas-view.ts";
import { drawComparisonMarkers } from "./comparisons.ts";
import { getContourLines } from "./contour-lines.ts";
import { drawRuns } from "./descent-paths.ts";
import { describeMarkers, describeMinimum, getDragHint } from "./descriptions.ts";
import type { DragSession, DragTarget } from "./gestures.ts";
import { setLineThrough } from "./line-dragging.ts";
import { drawParameterHandle } from "./parameter-handle.ts";
import type { CanvasRenderer } from "./renderer.ts";
import {
  createArrow,
  createCircle,
  createDot,
  createEllipseArc,
  createStar,
  getDistance,
  moveTowards,
  type Point,
} from "./shapes.ts";
import {
  CONTOUR_LINE,
  FAINT_CONTOUR_LINE,
  getLabelStyle,
  MINIMUM_MARKER,
  PARAMETER_MARKER,
  type ShapeStyle,
  type TextStyle,
  TICK_TEXT,
} from "./styles.ts";

type ToPixel = (parameters: Parameters) => Point;

const FILLED_CONTOUR: ShapeStyle = { ...CONTOUR_LINE, fill: "contour", fillAlpha: 0.1 };
const LEVEL_TEXT: TextStyle = { colour: "contour", size: 11, halo: true };
/** Levels are round numbers, so this many significant digits writes them exactly. */
const LEVEL_DIGITS = 15;
/** The radii of the faint, unlabelled contour lines, as multiples of the viewport's radius. */
const OUTER_RADIUS_FACTORS = [1.3, 1.7, 2.2, 2.9, 3.8];
const PRESET_MARKER: ShapeStyle = { stroke: "data", width: 1.5 };
const PRESET_MARKER_RADIUS = 4;
const OFF_PLOT_MARKER: ShapeStyle = { fill: "background", stroke: "data", width: 2 };
/** The end of a descent is smaller than a marker that can be dragged. */
const DESCENT_END_RADIUS = 5;
const GRADIENT_ARROW: ShapeStyle = { stroke: "cost", width: 2.5 };
/** The arrow shows only a direction, so it has the first of these lengths that fits the plot. */
const GRADIENT_ARROW_LENGTHS = [52, 40, 30, 22];
const STEP_ARROW: ShapeStyle = { stroke: "foreground", width: 1.8 };
const MIN_STEP_ARROW_LENGTH = 12;
/** To give both axes the same scale, the w range is widened by at most this factor. */
const MAX_STRETCH = 4;
/** If the mean of x is this many standard deviations from 0, the contours look like one line. */
const COLLAPSED_MEAN_TO_STD = 50;

/** Return a range with the same centre that is `factor` times as wide, but never narrower. */
function widenRange([low, high]: Range, factor: number): Range {
  const padding = (high - low) * (Math.max(1, factor) - 1) / 2;
  return [low - padding, high + padding];
}

/**
 * Return the axes. They have equal scales when x is standardised, so that contour lines are
 * circles, and when the gradient is shown, so that it is perpendicular to them.
 */
function createAxes(renderer: CanvasRenderer, state: FigureState): Axes {
  const { scalingFraction } = state;
  const { w, b } = scalingFraction === 0 && state.window ? state.window : getVisibleWindow(state);
  const suffix = scalingFraction > 0.5 ? ", standardised" : "";
  // A factor above 1 widens the w range, and a factor below 1 widens the b range.
  const createStretchedAxes = (factor: number) =>
    new Axes(
      renderer,
      { range: widenRange(w, factor), title: `slope w${suffix}` },
      { range: widenRange(b, 1 / factor), title: `intercept b${suffix}` },
    );

  const axes = createStretchedAxes(1);
  const aspectRatio = (axes.right - axes.left) / (axes.bottom - axes.top);
  const rangeRatio = (b[1] - b[0]) / (w[1] - w[0]);
  if (state.components.includes("gradient") && rangeRatio < MAX_STRETCH) {
    return createStretchedAxes(aspectRatio * rangeRatio);
  }
  return scalingFraction === 0 ? axes : createStretchedAxes(aspectRatio ** scalingFraction);
}

function draw(renderer: CanvasRenderer, state: FigureState): Axes {
  const scaling = new Scaling(state.quadratic, state.scalingFraction);
  const axes = createAxes(renderer, state).draw();
  const showsMinimum = state.bestFitDisplay !== "hidden";

  function toPixel(parameters: Parameters): Point {
    const { w, b } = scaling.apply(parameters);
    return axes.toPixel(w, b);
  }

  const layerInputs = [state.quadratic, state.scalingFraction, state.viewport.radius, showsMinimum];
  renderer.drawCachedLayer(layerInputs, () => {
    if (showsMinimum) drawContourLines(axes, scaling.quadratic, state.viewport.radius);
  });
  renderer.drawClipped(axes, () => {
    const presets = state.presetParameters.map(toPixel);
    renderer.draw(PRESET_MARKER, ...presets.map((at) => createCircle(at, PRESET_MARKER_RADIUS)));
    drawRuns(renderer, state, toPixel);
    drawComparisonMarkers(renderer, state, (parameters) => {
      const pixel = toPixel(parameters);
      return axes.contains(pixel) ? pixel : undefined;
    });
    if (showsMinimum) {
      renderer.drawMarker(MINIMUM_MARKER, createStar, toPixel(state.quadratic.best), "minimum");
    }
    if (state.components.includes("gradient")) drawGradient(axes, state, toPixel);
  });
  drawCurrentParameters(axes, state, toPixel);
  if (showsMinimum) addContourLabels(axes, scaling.quadratic, state.viewport.radius);
  return axes;
}

/** Return the pixel at `angle` on a contour line. `quadratic` is in the units of `axes`. */
function getContourPixel(axes: Axes, quadratic: QuadraticCost, radius: number, angle: number) {
  const { w, b } = quadratic.getContourPoint(radius, angle);
  return axes.toPixel(w, b);
}

function drawContourLines(axes: Axes, quadratic: QuadraticCost, outerRadius: number): void {
  const { renderer } = axes;
  const createEllipse = (radius: number) =>
    createEllipseArc((angle) => getContourPixel(axes, quadratic, radius, angle));
  renderer.drawClipped(axes, () => {
    const outerEllipses = OUTER_RADIUS_FACTORS.map((factor) => createEllipse(factor * outerRadius));
    renderer.draw(FAINT_CONTOUR_LINE, ...outerEllipses);
    // The translucent fills accumulate, so lower costs are darker.
    for (const { radius } of getContourLines(quadratic, outerRadius)) {
      renderer.draw(FILLED_CONTOUR, createEllipse(radius));
    }
  });
}

/** Label each contour line with its cost, at alternating ends of the ellipses' long axis. */
function addContourLabels(axes: Axes, quadratic: QuadraticCost, outerRadius: number): void {
  const { renderer } = axes;
  if (Math.abs(quadratic.xMean) > COLLAPSED_MEAN_TO_STD * quadratic.xStd) {
    const text = "Standardise x to see the contour lines";
    renderer.addLabel({ style: TICK_TEXT, text, anchor: [axes.right, axes.top] });
  }
  const longAxisAngle = -Math.atan(quadratic.xStd / quadratic.xMean) / 2;
  // The star fills the innermost contour line, which therefore has no label.
  const labelledLines = getContourLines(quadratic, outerRadius).slice(1).reverse();
  labelledLines.forEach(({ cost, radius }, index) => {
    const ends = [index, index + 1].map((halfTurnCount) =>
      getContourPixel(axes, quadratic, radius, longAxisAngle + halfTurnCount * Math.PI)
    );
    renderer.addLabel({
      style: LEVEL_TEXT,
      text: formatNumber(cost, LEVEL_DIGITS),
      positions: ends.filter((end) => axes.contains(end)),
      isOptional: true,
    });
  });
}

/** Draw the gradient, which points uphill, and the next step, which goes the opposite way. */
function drawGradient(axes: Axes, state: FigureState, toPixel: ToPixel): void {
  const { renderer } = axes;
  const start = getEditableParameters(state);
  if (state.run.ending === "arrived" && start === state.parameters) return;
  const { path } = runGradientDescent(state.quadratic, { ...state, start, steps: 1 });
  const origin = toPixel(start);
  const next = toPixel(path.at(-1)!);

  const tips = GRADIENT_ARROW_LENGTHS.map((length) => moveTowards(origin, next, -length));
  const tip = tips.find((point) => axes.contains(point)) ?? tips[0];
  renderer.drawLines("gradient", GRADIENT_ARROW, createArrow(origin, tip));
  renderer.addLabel({ style: getLabelStyle("cost"), text: "gradient", anchor: tip });
  if (getDistance(origin, next) > MIN_STEP_ARROW_LENGTH) {
    renderer.draw(STEP_ARROW, createArrow(origin, next));
    const anchor = axes.clampPixel(next);
    renderer.addLabel({ style: getLabelStyle("foreground"), text: "next step", anchor });
  }
}

/** Draw the drag handle, and the current (w, b). If it is off the plot, it is drawn on the edge. */
function drawCurrentParameters(axes: Axes, state: FigureState, toPixel: ToPixel): void {
  const { renderer } = axes;
  const editable = getEditableParameters(state);
  drawParameterHandle(renderer, state, {
    name: "dot",
    point: axes.clampPixel(toPixel(editable)),
    ariaName: "The line as a point: left and right change w, up and down change b",
  });

  const pixel = toPixel(state.parameters);
  const anchor = axes.clampPixel(pixel);
  const isOnPlot = axes.contains(pixel);
  const marker = editable === state.parameters
    ? createDot
    : (centre: Point) => createCircle(centre, DESCENT_END_RADIUS);
  const style = isOnPlot ? PARAMETER_MARKER : OFF_PLOT_MARKER;
  renderer.drawMarker(style, marker, anchor, "current line");
  if (!isOnPlot) {
    renderer.addLabel({ style: getLabelStyle("foreground"), text: "outside the plot", anchor });
  }
}

/** Start a drag that moves the editable (w, b) to the pointer. */
function startDrag(store: Store, _target: DragTarget, axes: Axes): DragSession | undefined {
  if (!isMovable(store.state)) return undefined;
  return {
    move(position) {
      const [scaledW, scaledB] = axes.toValues(position);
      const { scale, shift } = new Scaling(store.state.quadratic, store.state.scalingFraction);
      setLineThrough(store, scaledW / scale, [shift, scaledB]);
    },
  };
}

export const contour = createCanvasView({
  title: "Contour plot",
  getHint: (state) => getDragHint(state, "dot"),
  draw,
  describe: (state) =>
    "A contour plot of the cost J against the slope w and the intercept b. " +
    `${describeMinimum(state)} ${describeMarkers(state)}`,
  startDrag,
});
