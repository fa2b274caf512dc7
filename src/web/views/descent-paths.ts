/** Draws the paths of gradient descent runs, for any view that can project them to pixels. */

import type { Descent, DescentOptions } from "../model/descent.ts";
import { formatNumber } from "../model/formatting.ts";
import type { FigureState } from "../model/state.ts";
import type { Projection } from "./comparisons.ts";
import type { CanvasRenderer } from "./renderer.ts";
import {
  createCircle,
  createParabola,
  createPolyline,
  createSquare,
  type Point,
  type Shape,
} from "./shapes.ts";
import { type Colour, getPinStyle, type ShapeStyle } from "./styles.ts";

type PathStyle = ShapeStyle & { stroke: Colour; width: number };

export interface StyledRun {
  run: Descent;
  style: PathStyle;
  /** The name in a legend. */
  name: string;
}

/** A path, divided into the parts that are drawn differently. */
interface PathParts {
  /** The steps that are drawn at full opacity. */
  solidShapes: Shape[];
  /** The later steps of a long oscillation, where they lie on top of each other. */
  fadedShapes: Shape[];
  /** The steps that get a dot. */
  stepPoints: Point[];
  reversalCount: number;
}

const CURRENT_PATH: PathStyle = { stroke: "foreground", width: 1.3 };
const PINNED_PATH_ALPHA = 0.55;
/** In pixels. Each pinned path is wider than the next by up to `increment`, and `total` in all. */
const PINNED_PATH_WIDTH = { base: 2.5, increment: 4, total: 9 };
/** Later steps are too close together to mark one by one. */
const MARKED_STEP_COUNT = 40;
/** Lines that are closer than this many pixels look like one line. */
const MIN_LINE_SEPARATION = 4;
/** How far a curved step bends sideways, as a fraction of its length. */
const STEP_CURVATURE = 0.1;
/** More reversals than this, side by side at full opacity, would merge into a solid bar. */
const MAX_SOLID_REVERSAL_COUNT = 8;
/** A path with at most this many points is never faded. */
const MAX_UNFADED_POINT_COUNT = 12;
const MAX_STEP_DOT_RADIUS = 3;

/**
 * Return the pinned runs and then the current run, in drawing order. Stable learning rates follow
 * almost the same path, so each run is wider than all that are drawn over it.
 */
export function getStyledRuns(state: FigureState): StyledRun[] {
  const pins = state.pinnedRuns.filter(({ steps }) => steps > 0);
  const { base, increment, total } = PINNED_PATH_WIDTH;
  const widthStep = Math.min(increment, total / pins.length);
  const mixesScalings = pins.some(({ standardize }) => standardize !== state.standardize);
  const describeRate = ({ learningRate, standardize }: DescentOptions) =>
    `α = ${formatNumber(learningRate)}${mixesScalings && standardize ? " (standardised)" : ""}`;

  const pinnedRuns = pins.map((pin, index): StyledRun => ({
    run: pin.run,
    style: {
      stroke: getPinStyle(pin.letter).stroke,
      strokeAlpha: PINNED_PATH_ALPHA,
      width: base + widthStep * (pins.length - index),
    },
    name: pin.run.label ?? `${pin.letter}: ${describeRate(pin)}`,
  }));
  const name = state.run.label ?? (state.recording ? "your program" : describeRate(state));
  return [...pinnedRuns, { run: state.run, style: CURRENT_PATH, name }];
}

/** Return the indices of `path` to draw: every early step, then ever fewer, and the last. */
export function selectStepIndices({ path }: Descent): number[] {
  const lastIndex = path.length - 1;
  const indices: number[] = [];
  for (let index = 0; index < lastIndex;) {
    indices.push(index);
    // An even stride would sample only one side of an oscillation.
    const stride = Math.floor(index / MARKED_STEP_COUNT);
    index += stride % 2 === 0 ? stride + 1 : stride;
  }
  return [...indices, lastIndex];
}

/** Return a step that bends to its left, so that the opposite step does not cover it. */
function createCurvedStep(from: Point, to: Point): Shape {
  const dx = to[0] - from[0];
  const dy = to[1] - from[1];
  const middle: Point = [
    from[0] + dx / 2 + STEP_CURVATURE * dy,
    from[1] + dy / 2 - STEP_CURVATURE * dx,
  ];
  return createParabola(from, middle, to);
}

/** Divide the path through `points`. A reversal is a step that turns by more than 90 degrees. */
function dividePath(renderer: CanvasRenderer, points: Point[], lineWidth: number): PathParts {
  const isOffCanvas = ([x, y]: Point) =>
    !(x > 0 && x < renderer.width && y > 0 && y < renderer.height);
  const canFade = points.length > MAX_UNFADED_POINT_COUNT;
  const polylines: Point[][] = [points.slice(0, 2)];
  const curvedSteps: Shape[] = [];
  const fadedShapes: Shape[] = [];
  const stepPoints = [points[1]];
  let reversalCount = 0;

  for (let index = 2; index < points.length; index++) {
    const [before, from, to] = points.slice(index - 2, index + 1);
    const previousDx = from[0] - before[0];
    const previousDy = from[1] - before[1];
    const dx = to[0] - from[0];
    const dy = to[1] - from[1];
    const length = Math.hypot(dx, dy);
    const isReversal = previousDx * dx + previousDy * dy < 0 && length > MIN_LINE_SEPARATION;
    // Oscillations between points that are off the canvas would only shade the whole plot.
    if (isReversal && [before, from, to].every(isOffCanvas)) continue;
    if (isReversal) reversalCount++;

    const distanceFromPreviousStep = Math.abs(previousDx * dy - previousDy * dx) /
      Math.hypot(previousDx, previousDy);
    const retracesPreviousStep = isReversal && distanceFromPreviousStep < MIN_LINE_SEPARATION;
    // Curved steps take more space than straight ones, so they fade sooner.
    const maxSolidCount = MAX_SOLID_REVERSAL_COUNT / (curvedSteps.length > 0 ? 2 : 1);
    const lastPolyline = polylines.at(-1)!;
    if (retracesPreviousStep && canFade && reversalCount >= maxSolidCount) {
      fadedShapes.push(createPolyline(from, to));
    } else if (retracesPreviousStep && !isOffCanvas(from) && !isOffCanvas(to)) {
      curvedSteps.push(createCurvedStep(from, to));
    } else if (lastPolyline.at(-1) === from) {
      lastPolyline.push(to);
    } else {
      polylines.push([from, to]);
    }
    if (isReversal || (index < MARKED_STEP_COUNT && length > lineWidth)) stepPoints.push(to);
  }
  const solidShapes = [...polylines.map((polyline) => createPolyline(...polyline)), ...curvedSteps];
  return { solidShapes, fadedShapes, stepPoints, reversalCount };
}

/** Draw the path through `points`, with a square at the start and a dot at each early step. */
export function drawPath(
  renderer: CanvasRenderer,
  points: Point[],
  { style, name }: Pick<StyledRun, "style" | "name">,
): void {
  if (points.length < 2) return;
  const parts = dividePath(renderer, points, style.width);
  // The steps of an oscillation are so close together that wide lines would merge.
  const width = parts.reversalCount > 1
    ? Math.min(style.width, PINNED_PATH_WIDTH.base)
    : style.width;
  renderer.draw({ stroke: style.stroke, strokeAlpha: 0.13, width: 0.7 }, ...parts.fadedShapes);
  renderer.drawLines(name, { ...style, width }, ...parts.solidShapes);

  // The markers grow with the line, so that it does not hide them.
  const startMarker = createSquare(points[0], 3 + 0.3 * width);
  const dotRadius = Math.min(MAX_STEP_DOT_RADIUS, 1.4 + 0.4 * width);
  const dots = parts.stepPoints.map((point) => createCircle(point, dotRadius));
  renderer.draw({ fill: style.stroke }, startMarker, ...dots);
}

/** Draw the pinned runs and the current run, without the steps that `project` cannot show. */
export function drawRuns(renderer: CanvasRenderer, state: FigureState, project: Projection): void {
  for (const styledRun of getStyledRuns(state)) {
    const { run } = styledRun;
    const points = selectStepIndices(run).map((index) => project(run.path[index]));
    drawPath(renderer, points.filter((point) => point !== undefined), styledRun);
  }
}
