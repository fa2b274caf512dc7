/** Draws one frame of a view on a canvas. */

import { choosePosition, findLeaderEnd, getTextBox, type Label } from "./labels.ts";
import { getOrCompute } from "./memoize.ts";
import { ObstacleMap } from "./obstacle-map.ts";
import {
  type Box,
  createLineSample,
  createPolyline,
  type Marker,
  moveTowards,
  type Point,
  type Shape,
} from "./shapes.ts";
import type { Palette, ShapeStyle, TextStyle } from "./styles.ts";

export { estimateTextWidth } from "./labels.ts";

/** A point that a pointer or the arrow keys can drag, with its text for screen readers. */
export interface DragHandle {
  name: string;
  point: Point;
  ariaName: string;
  value: number;
  getValueText(): string;
  /** Pointer events pass through the handle to the canvas. */
  isKeyboardOnly?: boolean;
}

/** A "picture" is saved or printed, so it has no handles and no highlighted row. */
export type Medium = "screen" | "picture";

/** The cache entry for one call of `drawCachedLayer`. */
interface CachedLayer {
  inputs: unknown[];
  /** The number of frames that have drawn the layer with these inputs. */
  frameCount: number;
  /** The canvas and its obstacles after this layer was drawn, including all earlier layers. */
  snapshot?: { image: HTMLCanvasElement; obstacles: Shape[] };
}

/** What one canvas keeps between frames, until its size or colours change. */
export class RenderCache {
  readonly layers: CachedLayer[] = [];
  readonly textWidths = new Map<string, number>();
  /** The results of `getSteadyLimit`, by name. The owner clears them when no drag is active. */
  readonly axisLimits = new Map<string, number>();
}

/** A snapshot costs more than one redraw, so it is made only for inputs that stay unchanged. */
const FRAMES_BEFORE_SNAPSHOT = 2;
const HALO: ShapeStyle = { stroke: "background", width: 3 };
const TEXT_HALO_ALPHA = 0.85;
const TEXT_HALO_PADDING = { x: 3, y: 1.5 };
const TEXT_HALO_CORNER_RADIUS = 4;
/** The distance in pixels from an anchor at which its leader line starts, outside its marker. */
const LEADER_START = 8;

export class CanvasRenderer {
  /** The drag handles that the view has added. */
  readonly handles: DragHandle[] = [];
  /** The style and marker for each name in the legend of a saved picture. */
  readonly legend = new Map<string, [ShapeStyle, Marker]>();
  /** The area in which labels may be placed. */
  labelBounds: Box;
  #labels: Label[] = [];
  /** The outlines of the text and foreground shapes that have been drawn. */
  #obstacles: Shape[] = [];
  #layerIndex = 0;
  /** What replaces the previous frame before anything is drawn: a snapshot, or no pixels. */
  #pendingBackground?: HTMLCanvasElement | "transparent";
  /** The style that `context.font` was last set for. Setting it is slow, even to the same font. */
  #fontStyle?: TextStyle;
  #opacity = 1;

  /** On a screen, the drawing replaces the canvas's content. In a picture, it is drawn over it. */
  constructor(
    readonly context: CanvasRenderingContext2D,
    readonly palette: Palette,
    readonly width: number,
    readonly height: number,
    readonly medium: Medium = "screen",
    readonly cache = new RenderCache(),
  ) {
    this.labelBounds = { left: 0, top: 0, right: width, bottom: height };
    if (medium === "screen") this.#pendingBackground = "transparent";
    context.lineJoin = "round";
    context.textBaseline = "middle";
    context.globalAlpha = 1;
    context.imageSmoothingEnabled = false; // Snapshots are copied pixel for pixel.
  }

  /**
   * Return `limit`, or a larger value that the axis `name` has had during the current drag. An axis
   * that also shrank would jump back and forth, and each jump would invalidate the cached layers.
   */
  getSteadyLimit(name: string, limit: number): number {
    const { axisLimits } = this.cache;
    const steadyLimit = Math.max(limit, axisLimits.get(name) ?? limit);
    axisLimits.set(name, steadyLimit);
    return steadyLimit;
  }

  /** Fill and stroke `shapes` as one path. */
  draw(style: ShapeStyle, ...shapes: Shape[]): void {
    if (shapes.length === 0) return;
    const { context } = this;
    this.#flushBackground();
    context.beginPath();
    for (const shape of shapes) shape(context);
    if (style.halo) this.#strokePath(HALO);
    if (style.fill) {
      context.globalAlpha = this.#opacity * (style.fillAlpha ?? 1);
      context.fillStyle = this.palette[style.fill];
      context.fill();
    }
    if (style.stroke) this.#strokePath(style);
    if (!style.isBackground) this.#obstacles.push(...shapes);
  }

  /** Draw `shapes`, and add a sample of their line style to the legend under `name`. */
  drawLines(name: string, style: ShapeStyle, ...shapes: Shape[]): void {
    this.draw(style, ...shapes);
    this.legend.set(name, [style, createLineSample]);
  }

  /** Draw `marker` at `centre`, and add it to the legend if `name` is given. */
  drawMarker(style: ShapeStyle, marker: Marker, centre: Point, name?: string): void {
    this.draw(style, marker(centre));
    if (name) this.legend.set(name, [style, marker]);
  }

  /** Draw `text` at a fixed point, condensed if it is wider than `maxWidth`. */
  drawText(style: TextStyle, point: Point, text: string, maxWidth?: number): void {
    const { left, top, right, bottom } = getTextBox(style, point, text);
    this.#flushBackground();
    this.#setFont(style);
    if (style.halo) this.#fillTextHalo(style, point, text);
    this.#fillText(style, point, text, maxWidth);
    this.#obstacles.push((path) => path.rect(left, top, right - left, bottom - top));
  }

  /** Draw `text` rotated so that it reads upwards. */
  drawVerticalText(style: TextStyle, [x, y]: Point, text: string): void {
    this.#flushBackground();
    this.#setFont(style);
    this.context.rotate(-Math.PI / 2);
    this.#fillText(style, [-y, x], text);
    this.context.rotate(Math.PI / 2);
  }

  /** Queue `label`, for `drawLabels` to place. Earlier labels get the better positions. */
  addLabel(label: Label): void {
    this.#labels.push(label);
  }

  /** Place and draw the queued labels, away from everything that has been drawn. */
  drawLabels(): void {
    this.#flushBackground();
    if (this.#labels.length === 0) return;
    const obstacles = new ObstacleMap();
    let addedCount = 0;
    for (const label of this.#labels.splice(0)) {
      // Each label that is drawn becomes an obstacle for the next.
      while (addedCount < this.#obstacles.length) this.#obstacles[addedCount++](obstacles);
      const position = choosePosition(label, obstacles, this.labelBounds);
      if (!position) continue;
      const { style, text, anchor } = label;
      const leaderEnd = anchor && findLeaderEnd(anchor, getTextBox(style, position, text));
      if (leaderEnd) {
        const leader = createPolyline(moveTowards(anchor, leaderEnd, LEADER_START), leaderEnd);
        this.draw({ stroke: style.colour, strokeAlpha: 0.6 }, leader);
      }
      this.drawText(style, position, text);
    }
  }

  /**
   * Call `draw`, or copy its earlier result if `inputs` are identical to those of recent frames.
   * `inputs` must list every value that `draw` depends on, except the inputs of earlier layers.
   * A view must draw its cached layers first, and in the same order in every frame.
   */
  drawCachedLayer(inputs: unknown[], draw: () => void): void {
    const { context, cache: { layers } } = this;
    const index = this.#layerIndex++;
    if (inputs.some((input, position) => input !== layers[index]?.inputs[position])) {
      layers.splice(index, Infinity, { inputs, frameCount: 0 });
    }
    const layer = layers[index];
    if (layer.snapshot) {
      this.#pendingBackground = layer.snapshot.image;
      this.#obstacles = [...layer.snapshot.obstacles];
      return;
    }
    draw();
    layer.frameCount++;
    if (layer.frameCount <= FRAMES_BEFORE_SNAPSHOT) return;
    this.#flushBackground();
    const image = context.canvas.cloneNode() as HTMLCanvasElement;
    image.getContext("2d")!.drawImage(context.canvas, 0, 0);
    layer.snapshot = { image, obstacles: [...this.#obstacles] };
  }

  /** Call `draw` with its output clipped to a box. */
  drawClipped({ left, top, right, bottom }: Box, draw: () => void): void {
    const { context } = this;
    this.#flushBackground();
    context.save();
    context.beginPath();
    context.rect(left, top, right - left, bottom - top);
    context.clip();
    draw();
    context.restore();
    this.#fontStyle = undefined;
  }

  /** Call `draw` with the alpha of its shapes multiplied by `opacity`, unless `opacity` is 0. */
  drawWithOpacity(opacity: number, draw: () => void): void {
    if (opacity === 0) return;
    this.#opacity = opacity;
    draw();
    this.#opacity = 1;
  }

  /** Split `text` into lines that fit `width`. If it exceeds `maxLineCount`, it ends in "…". */
  wrapText(style: TextStyle, text: string, width: number, maxLineCount: number): string[] {
    // No character is wider than the font size, so short text needs no measuring.
    if (text.length * style.size <= width) return [text];
    this.#setFont(style);
    const fits = (part: string) => this.context.measureText(part).width <= width;
    const lines: string[] = [];
    // No character is narrower than a pixel, which bounds the work for very long text.
    let remaining = text.slice(0, maxLineCount * width).replace(/\s+/g, " ");
    while (remaining.length > 1 && !fits(remaining)) {
      let length = 1;
      while (fits(`${remaining.slice(0, length + 1)}…`)) length++;
      if (lines.length === maxLineCount - 1) return [...lines, `${remaining.slice(0, length)}…`];
      const spaceIndex = remaining.lastIndexOf(" ", length);
      lines.push(remaining.slice(0, spaceIndex > 0 ? spaceIndex : length));
      remaining = remaining.slice(spaceIndex > 0 ? spaceIndex + 1 : length);
    }
    return [...lines, remaining];
  }

  /** Clear the canvas, or copy the last snapshot over it, which includes all earlier ones. */
  #flushBackground(): void {
    const background = this.#pendingBackground;
    if (!background) return;
    const { context } = this;
    // Without a transform or blending, the browser copies the pixels directly.
    context.save();
    context.resetTransform();
    if (background === "transparent") {
      context.clearRect(0, 0, context.canvas.width, context.canvas.height);
    } else {
      context.globalCompositeOperation = "copy";
      context.drawImage(background, 0, 0);
    }
    context.restore();
    this.#pendingBackground = undefined;
  }

  #setFont(textStyle: TextStyle): void {
    const { size, style } = textStyle;
    if (size === this.#fontStyle?.size && style === this.#fontStyle.style) return;
    this.#fontStyle = textStyle;
    this.context.font = `${style ?? ""} ${size}px ${this.palette.font}`;
  }

  #fillTextHalo(style: TextStyle, [x, y]: Point, text: string): void {
    const { context, cache } = this;
    const key = `${style.style} ${style.size} ${text}`;
    const textWidth = getOrCompute(cache.textWidths, key, () => context.measureText(text).width);
    const width = textWidth + 2 * TEXT_HALO_PADDING.x;
    const height = style.size + 2 * TEXT_HALO_PADDING.y;
    context.globalAlpha = TEXT_HALO_ALPHA;
    context.fillStyle = this.palette.background;
    context.beginPath();
    context.roundRect(x - width / 2, y - height / 2, width, height, TEXT_HALO_CORNER_RADIUS);
    context.fill();
  }

  #fillText(style: TextStyle, [x, y]: Point, text: string, maxWidth?: number): void {
    const { context } = this;
    context.textAlign = style.align ?? "center";
    context.globalAlpha = 1;
    context.fillStyle = this.palette[style.colour];
    context.fillText(text, x, y, maxWidth);
  }

  #strokePath({ stroke, strokeAlpha = 1, width = 1, dash }: ShapeStyle): void {
    const { context } = this;
    if (dash) context.setLineDash(dash);
    // Round caps on every dash are slow. Dashes shorter than a pixel need them, to become dots.
    context.lineCap = dash && dash[0] >= 1 ? "butt" : "round";
    context.globalAlpha = this.#opacity * strokeAlpha;
    context.strokeStyle = this.palette[stroke!];
    context.lineWidth = width;
    context.stroke();
    if (dash) context.setLineDash([]);
  }
}
