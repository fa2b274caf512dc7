/** The surface view: the cost as a height above the (w, b) plane. */

import { formatCost, formatCount } from "../model/formatting.ts";
import type { Parameters, QuadraticCost } from "../model/quadratic-cost.ts";
import { clamp } from "../model/range.ts";
import { Scaling } from "../model/scaling.ts";
import { ELEVATION_RANGE } from "../model/settings.ts";
import type { FigureState } from "../model/state.ts";
import type { Store } from "../model/store.ts";
import { getVisibleWindow } from "../model/viewport.ts";
import { getDotSurfaceRadius } from "../model/visited-parameters.ts";
import { createCanvasView } from "./canvas-view.ts";
import { drawComparisonMarkers } from "./comparisons.ts";
import { getContourLines } from "./contour-lines.ts";
import { drawRuns } from "./descent-paths.ts";
import { describeMarkers, describeMinimum } from "./descriptions.ts";
import type { DragSession, DragTarget } from "./gestures.ts";
import type { CanvasRenderer } from "./renderer.ts";
import {
  createCircle,
  createDot,
  createEllipseArc,
  createPolyline,
  createStar,
  type Point,
} from "./shapes.ts";
import {
  COST_MARKER,
  FAINT_CONTOUR_LINE,
  getLabelStyle,
  GUIDE_LINE,
  MINIMUM_MARKER,
  PARAMETER_MARKER,
  type ShapeStyle,
} from "./styles.ts";
import { SurfaceAxes } from "./surface-axes.ts";
import { drawDots, getSurfaceOpacity, hasDots } from "./surface-dots.ts";
import { drawSurfaceMesh } from "./surface-mesh.ts";

const FLOOR_SHADOW: ShapeStyle = { ...FAINT_CONTOUR_LINE, fill: "contour", fillAlpha: 0.1 };
const FLOOR_MARKER_RADIUS = 4;
/** More contour lines would hide the surface. */
const MAX_CONTOUR_COUNT = 7;
/** Beyond the contour plot's lines, each radius is this many times the one before. */
const OUTER_RADIUS_FACTOR = 1.3;
/** With this factor, each jump of the rim adds one contour line. */
const AXIS_GROWTH_FACTOR = OUTER_RADIUS_FACTOR;
/** Within this fraction of the rim's radius, a point counts as being on the rim. */
const RIM_TOLERANCE = 0.03;
const ROTATION_ICON: ShapeStyle = { stroke: "muted", width: 1.5 };
/** The distance in pixels from the centre of the icon to the top and right edges. */
const ROTATION_ICON_INSET = 20;
const ROTATION_ICON_RADIUS = 7;
const PIXELS_PER_DEGREE = 2;

/**
 * Return the smallest `base * AXIS_GROWTH_FACTOR ** k`, for an integer k ≥ 0, that is at least
 * `required`. Axes that grow in such jumps stay steady, and cached, during a drag.
 */
function growInJumps(base: number, required: number): number {
  const jumpCount = Math.ceil(Math.log(required / base) / Math.log(AXIS_GROWTH_FACTOR));
  return base * AXIS_GROWTH_FACTOR ** Math.max(0, jumpCount);
}

/**
 * Return the rim's distance from the best fit. The surface grows to contain a line that the
 * reader sets, but not the steps of a diverging descent.
 */
function getRimRadius(state: FigureState): number {
  const { quadratic, viewport, start } = state;
  if (hasDots(state)) return getDotSurfaceRadius(quadratic);
  const viewportRadius = Math.max(viewport.radius, viewport.surfaceRadius);
  return growInJumps(viewportRadius, (1 + RIM_TOLERANCE) * quadratic.computeDistanceToBest(start));
}

/** Return the radii of the contour plot's lines, and then of further lines up to the rim. */
function getContourRadii(quadratic: QuadraticCost, plotRadius: number, rimRadius: number) {
  // The outermost level is rounded, so `plotRadius` itself replaces it.
  const radii = getContourLines(quadratic, plotRadius).slice(0, -1).map(({ radius }) => radius);
  const maxRadius = (1 - RIM_TOLERANCE) * rimRadius;
  for (let radius = plotRadius; radius < maxRadius; radius *= OUTER_RADIUS_FACTOR) {
    radii.push(radius);
  }
  return radii.slice(-MAX_CONTOUR_COUNT);
}

function draw(renderer: CanvasRenderer, state: FigureState): SurfaceAxes {
  const { quadratic, parameters, viewport, scalingFraction, bestFitDisplay } = state;
  const scaling = new Scaling(quadratic, scalingFraction);
  const rimRadius = renderer.getSteadyLimit("rim", getRimRadius(state));
  const rimHeight = rimRadius ** 2 / 2;
  // The viewport keeps the cost function that the data had before a point was dragged.
  const maxCost = renderer.getSteadyLimit(
    "cost",
    growInJumps(viewport.quadratic.minCost + rimHeight, quadratic.minCost + rimHeight),
  );
  const window = getVisibleWindow(state, rimRadius);
  const axes = new SurfaceAxes(renderer, window, maxCost, state.azimuth, state.elevation).draw();
  const project = (pair: Parameters, cost: number) => axes.toPixel(scaling.apply(pair), cost);

  function projectIfBelowRim(pair: Parameters): Point | undefined {
    const isBelowRim = quadratic.computeDistanceToBest(pair) <= (1 + RIM_TOLERANCE) * rimRadius;
    return isBelowRim ? project(pair, quadratic.computeCost(pair)) : undefined;
  }

  const opacity = bestFitDisplay === "hidden" ? 0 : getSurfaceOpacity(state);
  const plotRadius = hasDots(state) ? rimRadius : viewport.radius;
  const { visitedParameters } = state;
  const inputs = [quadratic, scalingFraction, plotRadius, rimRadius, opacity, visitedParameters];
  renderer.drawCachedLayer(inputs, () => {
    renderer.drawWithOpacity(opacity, () => {
      drawSurface(axes, scaling.quadratic, plotRadius, rimRadius);
    });
    drawDots(renderer, state, project);
    if (opacity === 1) {
      const minimum = project(quadratic.best, quadratic.minCost);
      renderer.drawMarker(MINIMUM_MARKER, createStar, minimum, "minimum");
    }
    if (renderer.medium === "screen") drawRotationIcon(renderer);
  });

  const dot = projectIfBelowRim(parameters);
  const cost = `J = ${formatCost(quadratic, parameters)}`;
  renderer.addLabel({
    style: getLabelStyle("cost"),
    text: dot ? cost : `${cost}, above the plot`,
    anchor: dot ?? [renderer.width / 2, 0],
  });
  if (dot) {
    const foot = project(parameters, 0);
    const onAxis = axes.toCostAxisPixel(quadratic.computeCost(parameters));
    renderer.draw(GUIDE_LINE, createPolyline(dot, foot), createPolyline(dot, onAxis));
    renderer.draw(PARAMETER_MARKER, createCircle(foot, FLOOR_MARKER_RADIUS));
  }
  drawRuns(renderer, state, projectIfBelowRim);
  drawComparisonMarkers(renderer, state, projectIfBelowRim);
  if (dot) renderer.drawMarker(COST_MARKER, createDot, dot, "current line");
  if (renderer.medium === "screen") addRotationHandle(renderer, state);
  return axes;
}

/** Draw the surface, and its contour lines on the floor. `quadratic` is in the units of `axes`. */
function drawSurface(
  axes: SurfaceAxes,
  quadratic: QuadraticCost,
  plotRadius: number,
  rimRadius: number,
): void {
  const { renderer } = axes;
  const radii = getContourRadii(quadratic, plotRadius, rimRadius);
  const createFloorContour = (radius: number) =>
    createEllipseArc((angle) => axes.toPixel(quadratic.getContourPoint(radius, angle), 0));
  renderer.draw(FLOOR_SHADOW, createFloorContour(rimRadius));
  renderer.draw(FAINT_CONTOUR_LINE, ...radii.map(createFloorContour));

  function projectPolar(fraction: number, angle: number): Point {
    const radius = fraction * rimRadius;
    return axes.toPixel(
      quadratic.getContourPoint(radius, angle),
      quadratic.minCost + radius ** 2 / 2,
    );
  }
  drawSurfaceMesh(renderer, projectPolar, radii.map((radius) => radius / rimRadius));
}

function getRotationIconCentre({ width }: CanvasRenderer): Point {
  return [width - ROTATION_ICON_INSET, ROTATION_ICON_INSET];
}

/** Draw a circular arrow in the top right corner. */
function drawRotationIcon(renderer: CanvasRenderer): void {
  const [x, y] = getRotationIconCentre(renderer);
  const radius = ROTATION_ICON_RADIUS;
  const getPoint = (angle: number): Point => [
    x + radius * Math.cos(angle),
    y + radius * Math.sin(angle),
  ];
  const shaft = createEllipseArc(getPoint, 0.5, 2 * Math.PI - 0.5);
  const head = createPolyline([x + radius, y - 8], [x + radius, y - 3], [x + 2, y - 3]);
  renderer.draw(ROTATION_ICON, shaft, head);
}

/** Add the handle by which keys and touch move the camera. */
function addRotationHandle(renderer: CanvasRenderer, { azimuth, elevation }: FigureState): void {
  renderer.handles.push({
    name: "camera",
    point: getRotationIconCentre(renderer),
    ariaName: "The view of the surface: left and right rotate it, up and down tilt it",
    value: azimuth,
    getValueText: () => `rotated ${azimuth} degrees, tilted ${elevation} degrees`,
  });
}

/** Start a drag that orbits the camera. */
function startDrag(store: Store, { origin }: DragTarget): DragSession {
  const { azimuth, elevation } = store.state;
  return {
    move([x, y]) {
      const newAzimuth = azimuth + (x - origin[0]) / PIXELS_PER_DEGREE;
      const newElevation = elevation + (y - origin[1]) / PIXELS_PER_DEGREE;
      store.setCamera(
        Math.round(newAzimuth) % 360,
        Math.round(clamp(newElevation, ...ELEVATION_RANGE)),
      );
    },
  };
}

function describe(state: FigureState): string {
  const sentences = ["A 3D plot of the cost J, as a height above the slope w and the intercept b."];
  if (hasDots(state)) {
    const dots = formatCount(state.visitedParameters.length, "small dot");
    sentences.push(`It has ${dots}, at the cost of each line that you have tried.`);
  }
  if (getSurfaceOpacity(state) === 1) {
    sentences.push("The surface has the shape of a bowl.", describeMinimum(state));
  }
  return [...sentences, describeMarkers(state)].join(" ");
}

export const surface = createCanvasView({
  title: "Cost surface",
  getHint: () => "drag to rotate",
  draw,
  describe,
  startDrag,
  usesCamera: true,
});
