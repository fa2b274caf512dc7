/** The drag handle of the editable (w, b), in the views that show a line as one point. */

import { describeParameters } from "../model/formatting.ts";
import { type FigureState, getEditableParameters, isMovable } from "../model/state.ts";
import type { CanvasRenderer, DragHandle } from "./renderer.ts";
import { createCircle, createSquare } from "./shapes.ts";
import { getLabelStyle, HANDLE_HIGHLIGHT, HANDLE_RADIUS } from "./styles.ts";

const START_MARKER_HALF_SIDE = 5.5;

/** Add and highlight `handle`. If it is the start of a descent, mark and label it as such. */
export function drawParameterHandle(
  renderer: CanvasRenderer,
  state: FigureState,
  handle: Pick<DragHandle, "name" | "point" | "ariaName">,
): void {
  const editable = getEditableParameters(state);
  if (isMovable(state) && renderer.medium === "screen") {
    renderer.draw(HANDLE_HIGHLIGHT, createCircle(handle.point, HANDLE_RADIUS));
    renderer.handles.push({
      ...handle,
      value: editable.w,
      getValueText: () => describeParameters(state.quadratic, editable),
    });
  }
  if (editable === state.parameters) return;
  renderer.draw(
    { fill: "foreground", halo: true },
    createSquare(handle.point, START_MARKER_HALF_SIDE),
  );
  renderer.addLabel({ style: getLabelStyle("foreground"), text: "start", anchor: handle.point });
}
