/** The styles that several views share. The package's plots give each colour the same meaning. */

import { PIN_LETTERS } from "../model/settings.ts";

/** Each name is a CSS custom property, defined and explained in styles/colours.css. */
export const COLOURS = [
  "background",
  "foreground",
  "muted",
  "border",
  "panel",
  "data",
  "cost",
  "contour",
  "error",
  "square",
  "success",
  "series-0",
  "series-1",
  "series-2",
  "series-3",
] as const;

export type Colour = typeof COLOURS[number];

/** The CSS value of each colour in the current theme, and the font family. */
export type Palette = Record<Colour, string> & { font: string };

export interface ShapeStyle {
  stroke?: Colour;
  strokeAlpha?: number;
  width?: number;
  dash?: number[];
  fill?: Colour;
  fillAlpha?: number;
  /** Outline the shape in the page's colour, to separate it from what is behind it. */
  halo?: boolean;
  /** Allow labels to cover the shape. By default, labels are placed away from it. */
  isBackground?: boolean;
}

export interface TextStyle {
  colour: Colour;
  size: number;
  style?: "bold" | "italic";
  /** The default is centred. */
  align?: "left" | "right";
  /** Draw the text, which must be centred, on a translucent box in the page's colour. */
  halo?: boolean;
}

export const CURRENT_LINE = { stroke: "foreground", width: 3 } satisfies ShapeStyle;
export const BEST_FIT_LINE: ShapeStyle = { stroke: "success", width: 1.8, dash: [7, 6] };
export const LEAST_ABSOLUTE_LINE = {
  stroke: "contour",
  width: 3,
  dash: [0.1, 6],
} satisfies ShapeStyle;
export const ERROR_LINE: ShapeStyle = { stroke: "error", width: 1.8, dash: [5, 4] };
export const MINIMUM_MARKER: ShapeStyle = { fill: "success", halo: true };
/** The current (w, b), as a point in the parameter plane. */
export const PARAMETER_MARKER: ShapeStyle = { fill: "data", halo: true };
/** The current (w, b), at the height of its cost. */
export const COST_MARKER: ShapeStyle = { fill: "cost", halo: true };
/** Connects the cost marker to an axis. */
export const GUIDE_LINE: ShapeStyle = { stroke: "cost", width: 1.4, dash: [3, 4] };
export const CONTOUR_LINE: ShapeStyle = { stroke: "contour", strokeAlpha: 0.8, isBackground: true };
export const FAINT_CONTOUR_LINE: ShapeStyle = { ...CONTOUR_LINE, strokeAlpha: 0.3 };
export const AXIS_LINE: ShapeStyle = { stroke: "muted", strokeAlpha: 0.6, isBackground: true };
export const GRID_LINE: ShapeStyle = { stroke: "border", strokeAlpha: 0.6, isBackground: true };
/** Half of the size that live.css gives to the element of a drag handle. */
export const HANDLE_RADIUS = 18;
/** A disc behind anything that can be dragged. */
export const HANDLE_HIGHLIGHT: ShapeStyle = {
  fill: "contour",
  fillAlpha: 0.14,
  isBackground: true,
};

export const TICK_TEXT: TextStyle = { colour: "muted", size: 11 };
export const AXIS_TITLE_TEXT: TextStyle = { colour: "muted", size: 12 };

/** Return the style of a label that names a marker or a line. */
export function getLabelStyle(colour: Colour): TextStyle {
  return { colour, size: 12, style: "bold", halo: true };
}

const PIN_COLOURS = ["series-0", "series-1", "series-2", "series-3"] as const;
const PIN_DASHES = [[7, 3], [2, 4], [9, 3, 2, 3]];

/** Return a pin's line style. Four colours and three dashes cycle, so all eight pins differ. */
export function getPinStyle(letter: string): ShapeStyle & { stroke: Colour } {
  const index = PIN_LETTERS.indexOf(letter);
  return {
    stroke: PIN_COLOURS[index % PIN_COLOURS.length],
    dash: PIN_DASHES[index % PIN_DASHES.length],
    width: 1.6,
  };
}
