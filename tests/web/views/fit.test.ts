/** What the fit view draws, and which of its parts a press selects. */

import assert from "node:assert/strict";
import { Axes } from "../../../src/web/views/axes.ts";
import { findLineHandle, findPressedRow } from "../../../src/web/views/point-editing.ts";
import type { Point } from "../../../src/web/views/shapes.ts";
import {
  assertClose,
  createTestState,
  RecordingRenderer,
  recordView,
  SIX_HOUSES,
} from "./recording.ts";

Deno.test("each square's sides are proportional to its error", () => {
  const squares = recordView("fit", createTestState("w=120&b=90")).findShapes({ fill: "square" });
  const errors = SIX_HOUSES.x.map((x, row) => 120 * x + 90 - SIX_HOUSES.y[row]);
  const pixelsPerUnit = (squares[0].points[0][1] - squares[0].points[2][1]) / errors[0];

  assert.equal(squares.length, 6);
  squares.forEach(({ points: [[x0, y0], , [x1, y1]] }, row) => {
    assertClose(Math.abs(x1 - x0), Math.abs(y1 - y0), 1e-9);
    assertClose(y0 - y1, pixelsPerUnit * errors[row], 1e-9);
  });
});

for (const [errors, expected] of Object.entries({ squares: [6, 6], lines: [0, 6], none: [0, 0] })) {
  Deno.test(`errors=${errors} draws ${expected[0]} squares and ${expected[1]} error lines`, () => {
    const renderer = recordView("fit", createTestState(`w=70&b=230&errors=${errors}`));
    const squares = renderer.findShapes({ stroke: "square" });
    const lines = renderer.findShapes({ stroke: "error" });
    assert.deepEqual([squares.length, lines.length], expected);
  });
}

Deno.test("errors=numbers labels each point with its signed error", () => {
  const { texts } = recordView("fit", createTestState("w=100&b=200&errors=numbers"));
  const labels = texts.filter(({ style }) => style.colour === "error").map(({ text }) => text);
  assert.deepEqual(labels, ["+50", "+70", "−80", "+20", "−130", "−210"]);
});

for (const [side, query] of [["below", "w=-50&b=-900"], ["above", "w=0&b=5000&hold=b"]]) {
  Deno.test(`a line ${side} the plot has a label and arrows in place of round handles`, () => {
    const { viewport } = createTestState("w=70&b=230");
    const renderer = recordView("fit", { ...createTestState(query), viewport });

    assert.ok(renderer.getTexts().includes(`the line is ${side} the plot`));
    assert.deepEqual(renderer.findShapes({ fill: "background" }), []);
    assert.ok(renderer.handles.length > 0);
    assert.ok(renderer.handles.every(({ value }) => value < -900 || value === 5000));
  });
}

Deno.test("a saved picture writes long axis titles in full", () => {
  const xLabel = "The total floor area of the house and its outbuildings, in thousands of sq ft";
  const state = createTestState("w=70&b=230", [], { ...SIX_HOUSES, xLabel });
  const picture = recordView("fit", state, new RecordingRenderer(420, 300, "picture"));
  assert.ok(picture.getTexts().join(" ").includes(xLabel));
});

Deno.test("a saved picture has no handles and no highlighted row", () => {
  const state = createTestState("w=70&b=230&point=2", ["points"]);
  const picture = recordView("fit", state, new RecordingRenderer(420, 300, "picture"));
  assert.deepEqual(picture.handles, []);
  assert.doesNotMatch(picture.getTexts().join(" "), /error/);
  assert.match(recordView("fit", state).getTexts().join(" "), /error = 49/);
});

Deno.test("the legend names every kind of line", () => {
  const state = createTestState("w=70&b=230&absolute=1&best=line&pins=70,231,209,2");
  assert.deepEqual([...recordView("fit", state).legend.keys()], [
    "data point",
    "best fit",
    "error",
    "current line",
    "pin A",
    "pin B",
    "least absolute error",
  ]);
});

/** Return whether a press at `offset` from point 0 selects it, with a handle at `handleOffset`. */
function selectsPoint(offset: Point, handleOffset: Point): boolean {
  const state = createTestState("w=2&b=0", ["points"], { x: [1, 5, 10], y: [2, 9, 20] });
  const axes = new Axes(
    new RecordingRenderer(),
    { range: state.viewport.x, title: "x" },
    { range: state.viewport.y, title: "y" },
  );
  const [x, y] = axes.toPixel(1, 2);
  const point: Point = [x + handleOffset[0], y + handleOffset[1]];
  const handle = { name: "left", point, ariaName: "", value: 0, getValueText: () => "" };
  const pixel: Point = [x + offset[0], y + offset[1]];
  return findPressedRow(axes, state, pixel, findLineHandle([handle], pixel)) === 0;
}

Deno.test("a press on a point selects it wherever the line's handle is", () => {
  for (const handleX of [0, 2, 5, 9, 17, 40]) {
    assert.ok(selectsPoint([2, 1], [handleX, 0]), `handle at ${handleX}`);
  }
});

Deno.test("a handle that is centred on a point can be pressed around the point's marker", () => {
  assert.ok(!selectsPoint([10, 0], [0, 0]));
});

Deno.test("between a point and a handle, a press selects the nearer", () => {
  assert.ok(selectsPoint([9, 0], [22, 0]));
  assert.ok(!selectsPoint([13, 0], [22, 0]));
});
