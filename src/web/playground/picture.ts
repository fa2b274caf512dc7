/** Renders a view as a still picture, with a legend and without handles or hover marks. */

import { createElement } from "../dom.ts";
import type { FigureState } from "../model/state.ts";
import { CanvasRenderer, estimateTextWidth } from "../views/renderer.ts";
import type { Palette, TextStyle } from "../views/styles.ts";
import type { View } from "../views/view.ts";

/** Picture pixels for each CSS pixel, which is enough for a slide. */
const PIXEL_RATIO = 3;
const MARGIN_PX = 8;
const LEGEND_TEXT: TextStyle = { colour: "foreground", size: 11, align: "left" };
const LEGEND_ROW_HEIGHT_PX = 18;
/** The distances from the left of a legend item to the centre of its symbol and to its label. */
const LEGEND_SYMBOL_OFFSET_PX = 13;
const LEGEND_LABEL_OFFSET_PX = 30;

/** Return a canvas with `view` drawn at `size`, in CSS pixels, and its legend below that. */
export function renderPicture(
  view: View,
  state: FigureState,
  palette: Palette,
  size: { width: number; height: number },
): HTMLCanvasElement {
  const canvas = createElement("canvas", { role: "img", "aria-label": view.describe!(state) });
  const context = canvas.getContext("2d")!;

  /** Draw with room for `legendRowCount` rows, and return the number that the legend needs. */
  function draw(legendRowCount: number): number {
    canvas.width = PIXEL_RATIO * size.width;
    canvas.height = PIXEL_RATIO * (size.height + legendRowCount * LEGEND_ROW_HEIGHT_PX + MARGIN_PX);
    context.fillStyle = palette.background;
    context.fillRect(0, 0, canvas.width, canvas.height);
    context.scale(PIXEL_RATIO, PIXEL_RATIO);
    const renderer = new CanvasRenderer(context, palette, size.width, size.height, "picture");
    view.draw!(renderer, state);
    return drawLegend(renderer);
  }

  // The legend's items are known only after drawing, so the first pass measures it.
  const legendRowCount = draw(0);
  draw(legendRowCount);
  return canvas;
}

/** Draw the legend below the plot, and return its number of rows. */
function drawLegend(renderer: CanvasRenderer): number {
  let x = MARGIN_PX;
  let rowCount = 0;
  for (const [label, [style, createShape]] of renderer.legend) {
    const itemWidth = LEGEND_LABEL_OFFSET_PX + estimateTextWidth(LEGEND_TEXT, label) + MARGIN_PX;
    if (rowCount === 0 || x + itemWidth > renderer.width) {
      x = MARGIN_PX;
      rowCount++;
    }
    const y = renderer.height + (rowCount - 0.5) * LEGEND_ROW_HEIGHT_PX;
    renderer.draw(style, createShape([x + LEGEND_SYMBOL_OFFSET_PX, y]));
    renderer.drawText(LEGEND_TEXT, [x + LEGEND_LABEL_OFFSET_PX, y], label);
    x += itemWidth;
  }
  return rowCount;
}
