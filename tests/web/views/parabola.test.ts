/** What the parabola view draws. */

import assert from "node:assert/strict";
import { getDistance } from "../../../src/web/views/shapes.ts";
import { assertClose, createTestState, recordView, TWO_HOUSES } from "./recording.ts";

for (const w of [0, 0.1, 100]) {
  Deno.test(`the nudge figure draws the tangent at w = 0 when w is ${w}`, () => {
    const state = createTestState(`w=${w}&b=0&hold=b`, ["nudge"], TWO_HOUSES);
    const renderer = recordView("parabola", state);
    const { points: [start, end] } = renderer.shapes
      .find(({ style }) => style === renderer.legend.get("tangent")![0])!;
    // The axes' scales come from the pixels of their tick texts.
    const getPixel = (text: string) => renderer.texts.find((tick) => tick.text === text)!.point;
    const pixelsPerW = (getPixel("200")[0] - getPixel("100")[0]) / 100;
    const pixelsPerCost = (getPixel("100,000")[1] - getPixel("20,000")[1]) / 80_000;
    const origin = renderer.findShapes({ stroke: "cost", fill: "background" })[0].centre!;

    const slope = ((end[1] - start[1]) / pixelsPerCost) / ((end[0] - start[0]) / pixelsPerW);
    assertClose(slope, -650, 1e-6);
    assertClose(
      getDistance(start, origin) + getDistance(origin, end),
      getDistance(start, end),
      1e-6,
    );
    assert.ok(renderer.getTexts().includes("tangent"));
  });
}
