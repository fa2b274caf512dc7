/** Draws the errors in the fit view, as vertical lines, squares or numbers. */

import { formatNumber, getDisplayError } from "../model/formatting.ts";
import { MAX_DETAILED_POINTS, sampleRows } from "../model/sampling.ts";
import type { FigureState } from "../model/state.ts";
import type { Axes } from "./axes.ts";
import { createCircle, createPolygon, createPolyline, type Point, type Shape } from "./shapes.ts";
import { ERROR_LINE, getLabelStyle, type ShapeStyle } from "./styles.ts";

/** The corners of a row's square, in drawing order. */
type Square = [dataPoint: Point, Point, opposite: Point, prediction: Point];

const SQUARE: ShapeStyle = {
  fill: "square",
  fillAlpha: 0.22,
  stroke: "square",
  strokeAlpha: 0.6,
  isBackground: true,
};
const DENSE_SQUARES: ShapeStyle = { ...SQUARE, fillAlpha: 0.1, strokeAlpha: 0.25 };
const DENSE_ERROR_LINES: ShapeStyle = { stroke: "error", strokeAlpha: 0.4, isBackground: true };
const HIGHLIGHTED_ERROR: ShapeStyle = { stroke: "error", width: 2.5 };
const HIGHLIGHTED_POINT: ShapeStyle = { stroke: "data", fill: "data", fillAlpha: 0.12 };
const HIGHLIGHT_RADIUS = 13;
const ERROR_DIGITS = 4;

/** Return the square, in pixels, whose side is the error of `row`. */
function getSquare(axes: Axes, { data, parameters: { w, b } }: FigureState, row: number): Square {
  const [x, y] = axes.toPixel(data.x[row], data.y[row]);
  const [, predictedY] = axes.toPixel(0, w * data.x[row] + b);
  // The square extends to the side on which the line does not cross it.
  const farX = x + (w < 0 ? -1 : 1) * (y - predictedY);
  return [[x, y], [farX, y], [farX, predictedY], [x, predictedY]];
}

function createErrorLine(axes: Axes, [dataPoint, , , prediction]: Square): Shape {
  return createPolyline(dataPoint, axes.clampPixel(prediction));
}

function getHighlightedRow({ renderer }: Axes, state: FigureState): number | null {
  return renderer.medium === "screen" ? state.hoveredRow ?? state.selectedRow : null;
}

/** Return the row of the smallest drawn square that contains a pixel, or null. */
export function findRowOfSquare(axes: Axes, state: FigureState, [x, y]: Point): number | null {
  if (state.errorDisplay !== "squares" || state.data.x.length > MAX_DETAILED_POINTS) return null;
  let smallestRow = null;
  let smallestSide = Infinity;
  for (const row of sampleRows(state.data).errors) {
    const [[x0, y0], , [x1, y1]] = getSquare(axes, state, row);
    const containsPixel = (x - x0) * (x - x1) <= 0 && (y - y0) * (y - y1) <= 0;
    if (containsPixel && Math.abs(y1 - y0) < smallestSide) {
      smallestRow = row;
      smallestSide = Math.abs(y1 - y0);
    }
  }
  return smallestRow;
}

/** Draw the errors as `state.errorDisplay` says, and highlight the hovered or selected row. */
export function drawErrors(axes: Axes, state: FigureState): void {
  const { renderer } = axes;
  const { errorDisplay } = state;
  const squares = sampleRows(state.data).errors.map((row) => getSquare(axes, state, row));
  const isDense = squares.length > MAX_DETAILED_POINTS;
  if (errorDisplay === "squares") {
    const shapes = squares.map((square) => createPolygon(...square));
    // Separate fills make overlaps darker. One fill is faster.
    if (isDense) renderer.draw(DENSE_SQUARES, ...shapes);
    else shapes.forEach((shape) => renderer.draw(SQUARE, shape));
  }
  if (errorDisplay !== "none") {
    const lines = squares.map((square) => createErrorLine(axes, square));
    renderer.drawLines("error", isDense ? DENSE_ERROR_LINES : ERROR_LINE, ...lines);
  }

  const highlightedRow = getHighlightedRow(axes, state);
  if (highlightedRow === null) return;
  const square = getSquare(axes, state, highlightedRow);
  const outline = errorDisplay === "squares"
    ? createPolygon(...square)
    : createErrorLine(axes, square);
  renderer.draw(HIGHLIGHTED_ERROR, outline);
  renderer.draw(HIGHLIGHTED_POINT, createCircle(square[0], HIGHLIGHT_RADIUS));
}

/** Label every row with its error if errors are shown as numbers, or else the highlighted row. */
export function addErrorLabels(axes: Axes, state: FigureState): void {
  const { renderer } = axes;
  const { data, parameters } = state;
  const getAnchor = (row: number) => axes.clampPixel(axes.toPixel(data.x[row], data.y[row]));
  const highlightedRow = getHighlightedRow(axes, state);

  if (state.errorDisplay === "numbers" && data.x.length <= MAX_DETAILED_POINTS) {
    for (const row of data.x.keys()) {
      const error = getDisplayError(data, parameters, row);
      renderer.addLabel({
        style: getLabelStyle("error"),
        text: (error > 0 ? "+" : "") + formatNumber(error, ERROR_DIGITS),
        anchor: getAnchor(row),
        isOptional: true,
      });
    }
  } else if (highlightedRow !== null) {
    const error = getDisplayError(data, parameters, highlightedRow);
    renderer.addLabel({
      style: getLabelStyle("foreground"),
      text: `error = ${formatNumber(error, ERROR_DIGITS)}`,
      anchor: getAnchor(highlightedRow),
    });
  }
}
