/**
 * Creates views that draw on a canvas, and redraws them when the state, size or theme changes.
 * One canvas is much faster to redraw than the same picture in SVG.
 */

import { createElement } from "../dom.ts";
import type { FigureContext } from "../figure/context.ts";
import type { FigureState } from "../model/state.ts";
import type { Store } from "../model/store.ts";
import { type DragSession, type DragTarget, listenForDrags } from "./gestures.ts";
import { CanvasRenderer, type DragHandle, RenderCache } from "./renderer.ts";
import type { Point } from "./shapes.ts";
import type { Palette } from "./styles.ts";
import { readPalette, type View } from "./view.ts";

/** A canvas view on the page. `Layout` is what its `draw` function returns, usually `Axes`. */
export interface MountedCanvas<Layout> {
  readonly host: HTMLElement;
  readonly store: Store;
  /** The layout of the last frame. Undefined until the view has been drawn. */
  layout: Layout | undefined;
  /** The drag handles of the last frame. */
  handles: DragHandle[];
  /** CSS pixels per unit of the drawing, which scales with the page's text, as on a projector. */
  zoom: number;
  /** Return the position of a pointer event, in the coordinates of the drawing. */
  getPointerPosition(event: MouseEvent): Point;
}

export interface CanvasViewDefinition<Layout> extends Pick<View, "title" | "getHint"> {
  /** Draw the shapes, and queue the labels. */
  draw(renderer: CanvasRenderer, state: FigureState): Layout;
  /** Return the text alternative of the canvas. */
  describe(state: FigureState): string;
  /** Return the session for a drag of `target`, or undefined if there is nothing to drag. */
  startDrag?(store: Store, target: DragTarget, layout: Layout): DragSession | undefined;
  /** Like `startDrag`, for a long press. If it is undefined, the touch can scroll the page. */
  startLongPressDrag?(store: Store, target: DragTarget, layout: Layout): DragSession | undefined;
  /** Return the handle to drag, if any, for a press at `pixel` on the element of `handle`. */
  resolveHandle?(
    canvas: MountedCanvas<Layout>,
    handle: DragHandle,
    pixel: Point,
  ): DragHandle | undefined;
  /** Add event listeners for interactions other than dragging. */
  addListeners?(canvas: MountedCanvas<Layout>): void;
  /** Whether the drawing depends on `azimuth` and `elevation`. */
  usesCamera?: boolean;
}

/** The font size in CSS pixels at which one unit of a drawing is one CSS pixel: see `.live`. */
const BASE_FONT_SIZE = 13.2;
/** On a smaller canvas, the axes would leave no plot area. */
const MIN_SIZE = { width: 110, height: 70 };
/** `aria-valuenow` must not have an exponent, so tiny values are rounded to zero. */
const ARIA_VALUE_DECIMALS = 6;

export function createCanvasView<Layout>(definition: CanvasViewDefinition<Layout>): View {
  return {
    title: definition.title,
    getHint: definition.getHint,
    describe: definition.describe,
    draw: (renderer, state) => drawFrame(definition, renderer, state),
    mount: (host, figure) => mountCanvas(definition, host, figure),
  };
}

function drawFrame<Layout>(
  definition: CanvasViewDefinition<Layout>,
  renderer: CanvasRenderer,
  state: FigureState,
): Layout {
  const layout = definition.draw(renderer, state);
  renderer.drawLabels();
  return layout;
}

function mountCanvas<Layout>(
  definition: CanvasViewDefinition<Layout>,
  host: HTMLElement,
  figure: FigureContext,
): void {
  const { store, signal } = figure;
  const canvas = host.appendChild(createElement("canvas", { role: "img" }));
  const context = canvas.getContext("2d")!;
  let palette: Palette;
  let cache = new RenderCache();
  let width = 0;
  let height = 0;

  const mounted: MountedCanvas<Layout> = {
    host,
    store,
    layout: undefined,
    handles: [],
    zoom: 1,
    getPointerPosition({ clientX, clientY }) {
      const { left, top } = host.getBoundingClientRect();
      return [(clientX - left) / mounted.zoom, (clientY - top) / mounted.zoom];
    },
  };

  function redraw(): void {
    // The text alternative and the handle elements are invisible, so they wait for a drag to end.
    if (!store.drag) canvas.setAttribute("aria-label", definition.describe(store.state));
    if (width < MIN_SIZE.width || height < MIN_SIZE.height) return;
    if (!store.drag) cache.axisLimits.clear();
    context.setTransform(canvas.width / width, 0, 0, canvas.height / height, 0, 0);
    const renderer = new CanvasRenderer(context, palette, width, height, "screen", cache);
    mounted.layout = drawFrame(definition, renderer, store.state);
    mounted.handles = renderer.handles;
    if (!store.drag) updateHandleElements(host, renderer.handles, mounted.zoom);
  }

  /** Read the size and the colours again, discard the cached layers, and redraw. */
  function resetCanvas(): void {
    mounted.zoom = parseFloat(getComputedStyle(host).fontSize) / BASE_FONT_SIZE;
    width = host.clientWidth / mounted.zoom;
    height = host.clientHeight / mounted.zoom;
    canvas.width = Math.round(host.clientWidth * devicePixelRatio);
    canvas.height = Math.round(host.clientHeight * devicePixelRatio);
    palette = readPalette(host);
    cache = new RenderCache();
    redraw();
  }

  const sizeObserver = new ResizeObserver(resetCanvas);
  const themeObserver = new MutationObserver(resetCanvas);
  sizeObserver.observe(host);
  themeObserver.observe(document.body, { attributeFilter: ["data-md-color-scheme"] });
  signal.addEventListener("abort", () => {
    sizeObserver.disconnect();
    themeObserver.disconnect();
  });
  // Browser zoom changes `devicePixelRatio` without resizing the element.
  addEventListener("resize", resetCanvas, { signal });
  canvas.addEventListener("contextrestored", resetCanvas);

  figure.subscribeWhenVisible(host, redraw);
  if (definition.usesCamera) store.subscribeToCamera(redraw, signal);

  function startDrag(target: DragTarget): DragSession | undefined {
    if (mounted.layout === undefined) return undefined;
    const start = target.isLongPress ? definition.startLongPressDrag : definition.startDrag;
    return start?.(store, target, mounted.layout);
  }

  function resolveHandle(handle: DragHandle, pixel: Point): DragHandle | undefined {
    return definition.resolveHandle ? definition.resolveHandle(mounted, handle, pixel) : handle;
  }

  listenForDrags(mounted, startDrag, resolveHandle);
  definition.addListeners?.(mounted);
}

/** Keep an invisible element over each handle, for focus, touch input and screen readers. */
function updateHandleElements(host: HTMLElement, handles: DragHandle[], zoom: number): void {
  for (const element of host.querySelectorAll<HTMLElement>("[data-handle]")) {
    if (!handles.some(({ name }) => name === element.dataset.handle)) element.remove();
  }
  for (const { name, point: [x, y], ariaName, value, getValueText, isKeyboardOnly } of handles) {
    let element = host.querySelector<HTMLElement>(`[data-handle="${name}"]`);
    if (!element) {
      const attributes = { "data-handle": name, role: "slider", tabindex: "0" };
      element = host.appendChild(createElement("div", { ...attributes, "aria-label": ariaName }));
    }
    element.style.translate = `${x * zoom}px ${y * zoom}px`;
    element.style.pointerEvents = isKeyboardOnly ? "none" : "";
    element.setAttribute("aria-valuenow", `${Number(value.toFixed(ARIA_VALUE_DECIMALS))}`);
    element.setAttribute("aria-valuetext", getValueText());
  }
}
