/** What the contour view draws. */

import assert from "node:assert/strict";
import {
  assertClose,
  computeGradient,
  createTestState,
  recordView,
  SIX_HOUSES,
} from "./recording.ts";

Deno.test("contour lines are circles when x is standardised", () => {
  const renderer = recordView("contour", createTestState("w=70&b=230&standardize=1"));
  // These four points are the ends of two conjugate diameters.
  const [[x0, y0], [x1, y1], [x2, y2], [x3, y3]] =
    renderer.findShapes({ fill: "contour" })[0].points;

  assertClose(Math.hypot(x2 - x0, y2 - y0) / Math.hypot(x3 - x1, y3 - y1), 1, 0.02);
  assertClose((x2 - x0) * (x3 - x1) + (y2 - y0) * (y3 - y1), 0, 1e-6);
});

Deno.test("the gradient arrow points in the direction of the gradient", () => {
  const renderer = recordView("contour", createTestState("w=70&b=230", ["gradient"]));
  const [[x0, y0], [x1, y1]] = renderer.findShapes({ stroke: "cost" })[0].points;
  const [djDw, djDb] = computeGradient(SIX_HOUSES, 70, 230);
  assertClose(Math.atan2(y0 - y1, x1 - x0), Math.atan2(djDb, djDw), 0.02);
});

for (const rate of [0.305, 0.32]) {
  Deno.test(`a long oscillation at α = ${rate} fades after its first steps`, () => {
    const renderer = recordView("contour", createTestState(`w=-100&b=300&rate=${rate}&steps=60`));
    const countSegments = (strokeAlpha?: number) =>
      renderer.findShapes({ stroke: "foreground", strokeAlpha })
        .flatMap(({ points }) => points.slice(1)).length;

    const solidCount = countSegments(undefined);
    assert.ok(solidCount >= 3 && solidCount <= 8, `${solidCount} solid steps`);
    assert.ok(countSegments(0.13) > 10);
  });
}

Deno.test("a zigzag whose steps are apart is drawn without a gap", () => {
  const link = "w=-100&b=300&rate=0.29&steps=14&window=-150,450,150,480";
  const renderer = recordView("contour", createTestState(link));
  assert.deepEqual(renderer.findShapes({ stroke: "foreground", strokeAlpha: 0.13 }), []);
});
