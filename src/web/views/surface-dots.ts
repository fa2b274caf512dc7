/** Draws the lines that the reader has tried as dots, from which the cost surface emerges. */

import type { Parameters, QuadraticCost } from "../model/quadratic-cost.ts";
import { clamp } from "../model/range.ts";
import type { FigureState } from "../model/state.ts";
import { COMPLETE_DOT_COUNT, getDotSurfaceRadius } from "../model/visited-parameters.ts";
import type { CanvasRenderer } from "./renderer.ts";
import { createCircle, createEllipseArc, type Point } from "./shapes.ts";
import type { ShapeStyle } from "./styles.ts";

/** Returns the pixel at the height `cost` above a pair (w, b). */
export type SpaceProjection = (parameters: Parameters, cost: number) => Point;

/** The whole surface starts to fade in at this fraction of `COMPLETE_DOT_COUNT`. */
const FADE_START = 0.6;
const DOT: ShapeStyle = { fill: "cost", fillAlpha: 0.9, isBackground: true };
const DOT_RADIUS = 2.8;
const FLOOR_DOT: ShapeStyle = { fill: "data", fillAlpha: 0.45, isBackground: true };
const FLOOR_DOT_RADIUS = 1.3;
const PATCH: ShapeStyle = { fill: "contour", fillAlpha: 0.11, isBackground: true };
/** As a fraction of the surface's radius. Patches grow from nothing to this size as dots appear. */
const MAX_PATCH_RADIUS = 0.19;

export function hasDots({ components }: FigureState): boolean {
  return components.includes("dots");
}

/** Return the opacity of the whole surface, from 0 to 1. It is 1 in a figure without dots. */
export function getSurfaceOpacity(state: FigureState): number {
  if (!hasDots(state)) return 1;
  const progress = state.visitedParameters.length / COMPLETE_DOT_COUNT;
  return clamp((progress - FADE_START) / (1 - FADE_START), 0, 1);
}

/** Return the pair at `angle` on the circle of `radius` about `centre`, in whitened coordinates. */
function getPointOnCircle(
  quadratic: QuadraticCost,
  centre: Parameters,
  radius: number,
  angle: number,
): Parameters {
  const { w, b } = quadratic.getContourPoint(radius, angle);
  return { w: centre.w + w - quadratic.best.w, b: centre.b + b - quadratic.best.b };
}

/**
 * Draw each visited pair as a dot at its cost, a dot on the floor, and a patch of the surface
 * around it. The patches fade out as the whole surface fades in.
 */
export function drawDots(
  renderer: CanvasRenderer,
  state: FigureState,
  project: SpaceProjection,
): void {
  const { quadratic, visitedParameters } = state;
  const surfaceRadius = getDotSurfaceRadius(quadratic);
  const projectOnSurface = (parameters: Parameters) =>
    project(parameters, quadratic.computeCost(parameters));

  const floorPixels = visitedParameters.map((parameters) => project(parameters, 0));
  renderer.draw(FLOOR_DOT, ...floorPixels.map((pixel) => createCircle(pixel, FLOOR_DOT_RADIUS)));

  const patchGrowth = Math.min(1, visitedParameters.length / (FADE_START * COMPLETE_DOT_COUNT));
  renderer.drawWithOpacity(1 - getSurfaceOpacity(state), () => {
    for (const centre of visitedParameters) {
      const distanceToRim = surfaceRadius - quadratic.computeDistanceToBest(centre);
      const radius = Math.min(patchGrowth * MAX_PATCH_RADIUS * surfaceRadius, distanceToRim);
      // A circle on a paraboloid lies in one plane, so its projection is an exact ellipse.
      const patch = createEllipseArc((angle) =>
        projectOnSurface(getPointOnCircle(quadratic, centre, radius, angle))
      );
      renderer.draw(PATCH, patch);
    }
  });

  const dotPixels = visitedParameters.map(projectOnSurface);
  renderer.draw(DOT, ...dotPixels.map((pixel) => createCircle(pixel, DOT_RADIUS)));
}
