/** The 3D axes of the surface view: a floor of w and b, two back walls, and a J axis. */

// @ts-types="@types/d3-array"
import { greatest, least } from "d3-array";
import type { ContourWindow } from "../model/contour-window.ts";
import type { Parameters } from "../model/quadratic-cost.ts";
import { clamp, type Range } from "../model/range.ts";
import { getMaxTickWidth } from "./axes.ts";
import { type Camera, createCamera } from "./camera.ts";
import { type CanvasRenderer, estimateTextWidth } from "./renderer.ts";
import { createPolygon, createPolyline, type Point, type Shape } from "./shapes.ts";
import {
  AXIS_LINE,
  AXIS_TITLE_TEXT,
  GRID_LINE,
  type ShapeStyle,
  type TextStyle,
  TICK_TEXT,
} from "./styles.ts";
import { getTicks, type Tick } from "./ticks.ts";

/** A corner of the floor, in the camera's coordinates. */
type Corner = [u: number, v: number];

const FLOOR_CORNERS: Corner[] = [[-1, -1], [1, -1], [1, 1], [-1, 1]];
const FLOOR: ShapeStyle = { fill: "panel", stroke: "border", isBackground: true };
const WALL_GRID_LINE: ShapeStyle = { ...GRID_LINE, strokeAlpha: 0.8 };
const COST_TITLE_TEXT: TextStyle = { ...AXIS_TITLE_TEXT, colour: "cost", style: "bold" };
const FLOOR_TITLES = { w: "slope w", b: "intercept b" };

// All lengths are in pixels. The left margin also grows with the J axis's text.
const MARGIN = { top: 6, right: 14, bottom: 30, left: 14 };
const TICK_LENGTH = 4;
/** The space between an axis and its tick text. */
const TICK_TEXT_GAP = 6;
const COST_TITLE_OFFSETS: Point[] = [[-16, -16], [28, -16]];
const COST_TICK_COUNT = 4;
const FLOOR_TICK_COUNT = 3;
/** Nearer to a corner than this, it would be unclear which edge a tick's text belongs to. */
const MAX_TICK_COORDINATE = 0.85;

/** Map `value` linearly from a range to [−1, 1]. */
function normalize(value: number, [low, high]: Range): number {
  return 2 * (value - low) / (high - low) - 1;
}

export class SurfaceAxes {
  readonly #camera: Camera;
  readonly #costTicks: Tick[];
  /** The J axis stands on the corner that is furthest left on the screen. */
  readonly #leftCorner: Corner;

  /** The axes cover `window`, and the costs from 0 to `maxCost`. The angles are in degrees. */
  constructor(
    readonly renderer: CanvasRenderer,
    readonly window: ContourWindow,
    readonly maxCost: number,
    readonly azimuth: number,
    readonly elevation: number,
  ) {
    this.#costTicks = getTicks([0, maxCost], COST_TICK_COUNT);
    const bounds = {
      left: MARGIN.left + getMaxTickWidth(this.#costTicks),
      top: MARGIN.top,
      right: renderer.width - MARGIN.right,
      bottom: renderer.height - MARGIN.bottom,
    };
    this.#camera = createCamera(bounds, azimuth, elevation);
    this.#leftCorner = least(FLOOR_CORNERS, (corner: Corner) => this.#camera(...corner, 0)[0])!;
  }

  toPixel({ w, b }: Parameters, cost: number): Point {
    const { window, maxCost } = this;
    return this.#camera(normalize(w, window.w), normalize(b, window.b), cost / maxCost);
  }

  /** Return the pixel of `cost` on the J axis. */
  toCostAxisPixel(cost: number): Point {
    return this.#camera(...this.#leftCorner, cost / this.maxCost);
  }

  /** Draw the axes as the first cached layer. */
  draw(): this {
    const { renderer, window, maxCost, azimuth, elevation } = this;
    renderer.drawCachedLayer([azimuth, elevation, maxCost, ...window.w, ...window.b], () => {
      const corners = FLOOR_CORNERS.map((corner) => this.#camera(...corner, 0));
      renderer.draw(FLOOR, createPolygon(...corners));
      this.#drawWalls();
      this.#drawCostAxis();
      this.#drawFloorAxis("w");
      this.#drawFloorAxis("b");
      renderer.drawLabels();
    });
    return this;
  }

  /** Draw a grid line at each J tick, along the two walls that are behind the surface. */
  #drawWalls(): void {
    const camera = this.#camera;
    const left = this.#leftCorner;
    const right: Corner = [-left[0], -left[1]];
    const otherCorners: Corner[] = [[left[0], -left[1]], [-left[0], left[1]]];
    const back = greatest(otherCorners, (corner: Corner) => -camera(...corner, 0)[1])!;
    const levels = this.#costTicks.map(({ value }) =>
      createPolyline(
        ...[left, back, right].map((corner) => camera(...corner, value / this.maxCost)),
      )
    );
    const top = this.#costTicks.at(-1)!.value / this.maxCost;
    const edges = [back, right].map((corner) =>
      createPolyline(camera(...corner, 0), camera(...corner, top))
    );
    this.renderer.draw(WALL_GRID_LINE, ...levels, ...edges);
  }

  #drawCostAxis(): void {
    const { renderer } = this;
    const [x, top] = this.toCostAxisPixel(this.maxCost);
    const lines: Shape[] = [createPolyline(this.toCostAxisPixel(0), [x, top])];
    for (const { value, text } of this.#costTicks) {
      const [, y] = this.toCostAxisPixel(value);
      lines.push(createPolyline([x - TICK_LENGTH, y], [x, y]));
      const centreX = x - TICK_TEXT_GAP - estimateTextWidth(TICK_TEXT, text) / 2;
      // From above, the axis is too short for all of its text.
      renderer.addLabel({ style: TICK_TEXT, text, positions: [[centreX, y]], isOptional: true });
    }
    renderer.draw(AXIS_LINE, ...lines);
    // The title goes above the axis or, at the top edge of the canvas, to its right.
    const positions = COST_TITLE_OFFSETS.map(([dx, dy]): Point => [x + dx, top + dy]);
    renderer.addLabel({ style: COST_TITLE_TEXT, text: "cost J", positions });
  }

  /** Draw the grid lines of one parameter, with its text along the nearer of its two edges. */
  #drawFloorAxis(name: keyof Parameters): void {
    const { renderer } = this;
    const toFloorPixel = (along: number, across: number) =>
      name === "w" ? this.#camera(along, across, 0) : this.#camera(across, along, 0);
    const nearSide = toFloorPixel(0, 1)[1] > toFloorPixel(0, -1)[1] ? 1 : -1;
    const start = toFloorPixel(-1, nearSide);
    const end = toFloorPixel(1, nearSide);
    const outwardAngle = getOutwardAngle(start, end, toFloorPixel(0, 0));
    const outwardX = Math.cos(outwardAngle);
    const outwardY = Math.sin(outwardAngle);

    const ticks = getTicks(this.window[name], FLOOR_TICK_COUNT);
    // The title is beyond the widest tick text, measured perpendicular to the edge.
    const title = FLOOR_TITLES[name];
    const textWidth = getMaxTickWidth(ticks) + estimateTextWidth(AXIS_TITLE_TEXT, title) / 2;
    const textHeight = TICK_TEXT.size + AXIS_TITLE_TEXT.size / 2;
    const titleDistance = 2 * TICK_TEXT_GAP + Math.abs(outwardX) * textWidth +
      Math.abs(outwardY) * textHeight;
    const [middleX, middleY] = toFloorPixel(0, nearSide);
    renderer.addLabel({
      style: AXIS_TITLE_TEXT,
      text: title,
      positions: [[middleX + titleDistance * outwardX, middleY + titleDistance * outwardY]],
    });

    const gridLines: Shape[] = [];
    for (const { value, text } of ticks) {
      const along = normalize(value, this.window[name]);
      gridLines.push(createPolyline(toFloorPixel(along, -1), toFloorPixel(along, 1)));
      if (Math.abs(along) > MAX_TICK_COORDINATE) continue;
      // Beside a steep edge, the texts are aligned by their near ends, whatever their widths.
      const [x, y] = toFloorPixel(along, nearSide);
      const halfWidth = estimateTextWidth(TICK_TEXT, text) / 2;
      const position: Point = [
        x + outwardX * TICK_TEXT_GAP + clamp(2 * outwardX, -1, 1) * halfWidth,
        y + outwardY * (TICK_TEXT_GAP + TICK_TEXT.size / 2),
      ];
      renderer.addLabel({ style: TICK_TEXT, text, positions: [position], isOptional: true });
    }
    renderer.draw(GRID_LINE, ...gridLines);
    renderer.draw(AXIS_LINE, createPolyline(start, end));
  }
}

/** Return the direction, in radians, perpendicular to an edge and away from the point `inside`. */
function getOutwardAngle(start: Point, end: Point, inside: Point): number {
  const angle = Math.atan2(end[1] - start[1], end[0] - start[0]) + Math.PI / 2;
  const insideOffset = (inside[0] - start[0]) * Math.cos(angle) +
    (inside[1] - start[1]) * Math.sin(angle);
  return insideOffset > 0 ? angle + Math.PI : angle;
}
