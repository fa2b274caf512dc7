/** How two runs of gradient descent are drawn and labelled. */

import assert from "node:assert/strict";
import {
  assertClose,
  computeCost,
  computeGradient,
  createTestState,
  RecordingRenderer,
  recordView,
  SIX_HOUSES,
} from "./recording.ts";

const RATE_PAIRS = [[0.01, 0.29], [0.05, 0.1], [0.305, 0.02], [0.1, 0.32], [0.2, 0.21]];

function createTwoRuns([pinnedRate, rate]: number[], steps = 30) {
  const pin = `pins=-100,300&runs=${pinnedRate},${steps},0`;
  return createTestState(`w=-100&b=300&rate=${rate}&steps=${steps}&${pin}`);
}

/** Return (w, b) after each of `stepCount` steps, independently of the model. */
function runDescent(rate: number, stepCount: number): [w: number, b: number][] {
  const path: [number, number][] = [[-100, 300]];
  for (let step = 0; step < stepCount; step++) {
    const [w, b] = path[step];
    const [djDw, djDb] = computeGradient(SIX_HOUSES, w, b);
    path.push([w - rate * djDw, b - rate * djDb]);
  }
  return path;
}

function getLegendTexts({ texts }: RecordingRenderer) {
  return texts.filter(({ text }) => text.includes("α ="));
}

function parseNumbers(text: string): number[] {
  return text.replaceAll(",", "").match(/[\d.]+/g)!.map(Number);
}

for (const view of ["contour", "surface", "curve"]) {
  Deno.test(`in the ${view} view, a pinned run is under the current run, and wider`, () => {
    for (const rates of RATE_PAIRS) {
      const paths = recordView(view, createTwoRuns(rates)).shapes
        .filter(({ style }) => style.width! > 1);
      const pinnedIndex = paths.findIndex(({ style }) => style.stroke === "series-0");
      const currentIndex = paths.findIndex(({ style }) => style.stroke === "foreground");
      assert.ok(pinnedIndex >= 0 && pinnedIndex < currentIndex, `${rates}`);
      assert.ok(paths[pinnedIndex].style.width! > paths[currentIndex].style.width! + 1, `${rates}`);
    }
  });
}

Deno.test("an unfinished run is labelled with its learning rate, cost and step count", () => {
  for (const rates of RATE_PAIRS) {
    const labels = getLegendTexts(recordView("curve", createTwoRuns(rates)));
    assert.deepEqual(labels.map(({ style }) => style.colour), ["series-0", "foreground"]);
    labels.forEach(({ text }, index) => {
      const [rate, cost, stepCount] = parseNumbers(text);
      assert.deepEqual([rate, stepCount], [rates[index], 30]);
      assertClose(cost / computeCost(SIX_HOUSES, ...runDescent(rate, 30)[30]), 1, 1e-4);
    });
  }
});

Deno.test("converged runs are labelled with the number of steps that each needed", () => {
  // b is the last to come within 0.1% of its exact best value, 1255/518.
  const countSteps = (rate: number) =>
    runDescent(rate, 3000).findIndex(([, b]) => Math.abs(b / (1255 / 518) - 1) <= 1e-3)
      .toLocaleString("en");
  const labels = getLegendTexts(recordView("curve", createTwoRuns([0.1, 0.25], 3000)));
  assert.deepEqual(labels.map(({ text }) => text), [
    `A: α = 0.1, converged in ${countSteps(0.1)} steps`,
    `α = 0.25, converged in ${countSteps(0.25)} steps`,
  ]);
});

Deno.test("the legend is above the plot area", () => {
  const renderer = recordView("curve", createTwoRuns([0.05, 0.1]));
  const [, plotTop] = renderer.findShapes({ stroke: "muted" })[0].points[0];
  const legendBottom = Math.max(...getLegendTexts(renderer).map(({ point }) => point[1] + 6));
  assert.ok(legendBottom > 0 && legendBottom < plotTop);
});

Deno.test("a saved picture's legend has the same labels as the screen", () => {
  const state = createTwoRuns([0.05, 0.1]);
  const picture = recordView("curve", state, new RecordingRenderer(420, 300, "picture"));
  const labels = getLegendTexts(recordView("curve", state)).map(({ text }) => text);
  assert.deepEqual([...picture.legend.keys()], ["minimum cost", ...labels]);
});
