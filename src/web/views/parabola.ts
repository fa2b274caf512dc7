/** The parabola view: the cost against w, with b fixed or with the line on the mean point. */

import { runGradientDescent } from "../model/descent.ts";
import { describeParameters, formatCost, formatNumber } from "../model/formatting.ts";
import type { Parameters } from "../model/quadratic-cost.ts";
import {
  applyConstraint,
  type FigureState,
  getEditableParameters,
  isMovable,
} from "../model/state.ts";
import type { Store } from "../model/store.ts";
import { getVisibleWindow } from "../model/viewport.ts";
import { Axes } from "./axes.ts";
import { createCanvasView } from "./canvas-view.ts";
import { drawComparisonMarkers } from "./comparisons.ts";
import { drawRuns } from "./descent-paths.ts";
import { describeLocation, getDragHint } from "./descriptions.ts";
import type { DragSession, DragTarget } from "./gestures.ts";
import { roundSlope } from "./line-dragging.ts";
import { drawParameterHandle } from "./parameter-handle.ts";
import type { CanvasRenderer } from "./renderer.ts";
import {
  createArrow,
  createCircle,
  createDot,
  createParabola,
  createPolyline,
  createStar,
  moveTowards,
  type Point,
} from "./shapes.ts";
import {
  COST_MARKER,
  getLabelStyle,
  GUIDE_LINE,
  MINIMUM_MARKER,
  type ShapeStyle,
} from "./styles.ts";

const PARABOLA: ShapeStyle = { stroke: "contour", width: 2 };
const TANGENT: ShapeStyle = { stroke: "cost", width: 2.5 };
/** Beside the secant of a finite difference, the tangent is dashed. */
const REFERENCE_TANGENT: ShapeStyle = { ...TANGENT, width: 2, dash: [8, 4] };
/** How far a tangent or secant extends beyond the parabola, in pixels. */
const TANGENT_EXTENSION = 70;
/** The reference tangent is longer, so that it visibly separates from the parabola. */
const REFERENCE_TANGENT_EXTENSION = 150;
const TANGENT_POINT: ShapeStyle = { stroke: "cost", width: 2, fill: "background" };
const TANGENT_POINT_RADIUS = 5;
const FLAT_LINE_COST: ShapeStyle = { stroke: "muted", width: 1.5, dash: [6, 5] };
const COST_REDUCTION_ARROW: ShapeStyle = { stroke: "success", width: 2.5 };
const MIN_ARROW_LENGTH = 20;
/** The arrow ends this many pixels above the centre of the dot. */
const ARROW_GAP = 9;
/** The J axis extends below 0 by this fraction of its maximum, so that markers at 0 fit. */
const BOTTOM_PADDING = 0.06;
/** Intercepts that differ by less than this fraction of the data's scale are on one parabola. */
const INTERCEPT_TOLERANCE = 1e-6;
const DERIVATIVE_DIGITS = 4;

/** Return the line on the plotted parabola that has slope `w`. */
function getParametersAt(state: FigureState, w: number): Parameters {
  return applyConstraint(state, { w, b: state.parameters.b });
}

function getCostAt(state: FigureState, w: number): number {
  return state.quadratic.computeCost(getParametersAt(state, w));
}

function getPixelAt(axes: Axes, state: FigureState, w: number): Point {
  return axes.toPixel(w, getCostAt(state, w));
}

/** Return the line at the vertex of the plotted parabola. */
function findMinimum(state: FigureState): Parameters {
  const constraint = state.constraint === "mean" ? "mean" : "b";
  const options = { ...state, constraint, start: state.parameters, steps: 0 } as const;
  return runGradientDescent(state.quadratic, options).minimum;
}

function createAxes(renderer: CanvasRenderer, state: FigureState): Axes {
  const range = getVisibleWindow({ ...state, scalingFraction: 0 }).w;
  const maxCost = Math.max(...range.map((w) => getCostAt(state, w)));
  const title = state.constraint === "mean"
    ? "slope w"
    : `slope w, with b = ${formatNumber(state.parameters.b)}`;
  return new Axes(renderer, { range, title }, {
    range: [-BOTTOM_PADDING * maxCost, maxCost],
    title: "cost J",
  });
}

function draw(renderer: CanvasRenderer, state: FigureState): Axes {
  const { quadratic, parameters, components } = state;
  const axes = createAxes(renderer, state).draw();
  const toPixel = (w: number) => getPixelAt(axes, state, w);
  const dot = axes.clampPixel(toPixel(parameters.w));
  const showsMinimum = state.bestFitDisplay !== "hidden";

  function projectIfOnParabola({ w, b }: Parameters): Point | undefined {
    const offset = Math.abs(b - getParametersAt(state, w).b);
    return offset < INTERCEPT_TOLERANCE * quadratic.yScale ? toPixel(w) : undefined;
  }

  const [derivative] = quadratic.computeGradient(parameters);
  const text = components.includes("gradient")
    ? `derivative = ${formatNumber(derivative, DERIVATIVE_DIGITS)}`
    : `J = ${formatCost(quadratic, parameters)}`;
  renderer.addLabel({ style: getLabelStyle("cost"), text, anchor: dot });

  renderer.drawClipped(axes, () => {
    if (showsMinimum) {
      const [low, high] = axes.x.range;
      renderer.draw(
        PARABOLA,
        createParabola(toPixel(low), toPixel((low + high) / 2), toPixel(high)),
      );
    }
    if (components.includes("r-squared") && state.constraint === "mean") {
      drawFlatLineComparison(axes, state, dot);
    }
    renderer.draw(GUIDE_LINE, createPolyline([axes.left, dot[1]], dot, [dot[0], axes.bottom]));
    if (state.constraint !== "nothing") {
      drawRuns(renderer, state, projectIfOnParabola);
      drawComparisonMarkers(renderer, state, projectIfOnParabola);
    }
    if (showsMinimum) {
      renderer.drawMarker(MINIMUM_MARKER, createStar, toPixel(findMinimum(state).w), "minimum");
    }
    if (components.includes("gradient")) {
      const ends = getTangentEnds(axes, state, parameters.w, TANGENT_EXTENSION);
      renderer.drawLines("tangent", TANGENT, createPolyline(...ends));
    }
    if (components.includes("nudge")) drawFiniteDifference(axes, state, dot);
  });
  drawParameterHandle(renderer, state, {
    name: "slope",
    point: axes.clampPixel(toPixel(getEditableParameters(state).w)),
    ariaName: "Slope w",
  });
  renderer.drawMarker(COST_MARKER, createDot, dot, "current line");
  return axes;
}

/** Return the left and right ends of the tangent at `w`, each `extension` pixels from there. */
function getTangentEnds(axes: Axes, state: FigureState, w: number, extension: number): Point[] {
  const [derivative] = state.quadratic.computeGradient(getParametersAt(state, w));
  const run = axes.x.range[1] - axes.x.range[0];
  const contact = getPixelAt(axes, state, w);
  const ahead = axes.toPixel(w + run, getCostAt(state, w) + derivative * run);
  return [moveTowards(contact, ahead, -extension), moveTowards(contact, ahead, extension)];
}

/** Draw the tangent at w = 0 and, if w is not 0, the secant from there to the pixel `dot`. */
function drawFiniteDifference(axes: Axes, state: FigureState, dot: Point): void {
  const { renderer } = axes;
  const origin = getPixelAt(axes, state, 0);
  const tangentEnds = getTangentEnds(axes, state, 0, REFERENCE_TANGENT_EXTENSION);
  renderer.drawLines("tangent", REFERENCE_TANGENT, createPolyline(...tangentEnds));
  const anchor = axes.clampPixel(tangentEnds[1]);
  renderer.addLabel({ style: getLabelStyle("cost"), text: "tangent", anchor });
  if (state.parameters.w !== 0) {
    const secant = createPolyline(
      moveTowards(origin, dot, -TANGENT_EXTENSION),
      moveTowards(dot, origin, -TANGENT_EXTENSION),
    );
    renderer.draw(TANGENT, secant);
  }
  renderer.draw(TANGENT_POINT, createCircle(origin, TANGENT_POINT_RADIUS));
}

/** Draw the cost of the flat line, and an arrow from there down to the pixel `dot`. */
function drawFlatLineComparison(axes: Axes, state: FigureState, [dotX, dotY]: Point): void {
  const { renderer } = axes;
  const [, y] = getPixelAt(axes, state, 0);
  renderer.draw(FLAT_LINE_COST, axes.createHorizontalLine(getCostAt(state, 0)));
  if (dotY - y > MIN_ARROW_LENGTH) {
    renderer.draw(COST_REDUCTION_ARROW, createArrow([dotX, y], [dotX, dotY - ARROW_GAP]));
  }
  renderer.addLabel({
    style: getLabelStyle("muted"),
    text: `horizontal line: ${formatCost(state.quadratic, getParametersAt(state, 0))}`,
    anchor: [(axes.left + axes.right) / 2, y],
  });
}

function describe(state: FigureState): string {
  const sentences = [
    "A plot of the cost J against the slope w.",
    `The dot is at ${describeParameters(state.quadratic, state.parameters)}.`,
  ];
  if (state.bestFitDisplay !== "hidden") {
    const location = describeLocation(state, findMinimum(state));
    sentences.push(`The curve is a parabola with its minimum ${location}.`);
  }
  if (state.components.includes("nudge")) sentences.push("A tangent touches it at w = 0.");
  return sentences.join(" ");
}

/** Start a drag that sets w from the pointer's horizontal position. */
function startDrag(store: Store, _target: DragTarget, axes: Axes): DragSession | undefined {
  if (!isMovable(store.state)) return undefined;
  return {
    move(position) {
      const w = roundSlope(axes.toValues(position)[0], ...axes.x.range);
      store.setParameters({ w, b: getEditableParameters(store.state).b });
    },
  };
}

export const parabola = createCanvasView({
  title: "Cost for each w",
  getHint: (state) => getDragHint(state, "dot"),
  draw,
  describe,
  startDrag,
});
