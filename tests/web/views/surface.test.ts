/** The surface view's J axis, and the dots from which the reader builds the surface. */

import assert from "node:assert/strict";
import { Store } from "../../../src/web/model/store.ts";
import {
  COMPLETE_DOT_COUNT,
  suggestParameters,
} from "../../../src/web/model/visited-parameters.ts";
import { VIEWS } from "../../../src/web/views/index.ts";
import { RenderCache } from "../../../src/web/views/renderer.ts";
import {
  assertClose,
  computeCost,
  createTestState,
  FIVE_HOUSES,
  RecordingRenderer,
  recordView,
  SIX_HOUSES,
} from "./recording.ts";

function createDotStore(data = FIVE_HOUSES, query = "w=0.1&b=50"): Store {
  return new Store(createTestState(query, ["dots"], data));
}

function trySuggestedLines(store: Store, count: number): void {
  for (let index = 0; index < count; index++) {
    store.setParameters(suggestParameters(store.state.quadratic, store.state.visitedParameters));
  }
}

/** Return the scale of the J axis, from the positions of two of its tick texts. */
function getPixelsPerCost({ texts }: RecordingRenderer): number {
  const getY = (text: string) => texts.find((tick) => tick.text === text)!.point[1];
  return (getY("10,000") - getY("20,000")) / 10_000;
}

function hasSurface(renderer: RecordingRenderer): boolean {
  return renderer.findShapes({ stroke: "contour" }).length > 0;
}

Deno.test("the J axis measures the dot's height above the floor from every side", () => {
  for (let azimuth = -180; azimuth <= 180; azimuth += 30) {
    const renderer = recordView("surface", createTestState(`w=70&b=230&turn=${azimuth}`));
    const [, dotY] = renderer.findShapes({ fill: "cost" })[0].centre!;
    const [, footY] = renderer.findShapes({ fill: "data" })[0].centre!;
    const height = (footY - dotY) / getPixelsPerCost(renderer);
    assertClose(height, computeCost(SIX_HOUSES, 70, 230), 1e-6);
  }
});

Deno.test("the surface's three axes have titles from every direction", () => {
  for (const elevation of [5, 27, 85]) {
    for (let azimuth = 0; azimuth < 360; azimuth += 45) {
      const state = createTestState(`w=70&b=230&turn=${azimuth}&tilt=${elevation}`);
      const texts = recordView("surface", state).getTexts();
      for (const title of ["cost J", "slope w", "intercept b"]) {
        assert.ok(texts.includes(title), `${title} at ${azimuth}, ${elevation}`);
      }
    }
  }
});

Deno.test("a figure with dots opens with no surface and no minimum", () => {
  const { state } = createDotStore();
  const renderer = recordView("surface", state);
  assert.ok(!hasSurface(renderer));
  assert.ok(!renderer.legend.has("minimum"));
  assert.doesNotMatch(VIEWS.surface.describe!(state), /minimum|bowl/);
});

Deno.test("each line that is tried leaves a dot at its cost", () => {
  const store = createDotStore();
  const lines = [{ w: 0.1, b: 50 }, { w: 0.3, b: 10 }, { w: -0.15, b: 800 }, { w: 0.2, b: 30 }];
  lines.forEach((line) => store.setParameters(line));

  const renderer = recordView("surface", store.state);
  const dots = renderer.findShapes({ fill: "cost", isBackground: true });
  const floorDots = renderer.findShapes({ fill: "data", isBackground: true });
  assert.equal(dots.length, lines.length);
  lines.forEach(({ w, b }, index) => {
    const height = floorDots[index].centre![1] - dots[index].centre![1];
    assertClose(height / getPixelsPerCost(renderer), computeCost(FIVE_HOUSES, w, b), 1e-6);
  });
});

Deno.test("trying a line again leaves no second dot", () => {
  const store = createDotStore();
  for (const w of [0.3, 0.1, 0.3]) store.setParameters({ w, b: 50 });
  assert.deepEqual(store.state.visitedParameters, [{ w: 0.1, b: 50 }, { w: 0.3, b: 50 }]);
});

Deno.test("a line above the plot leaves no dot, and its label says why", () => {
  const store = createDotStore();
  store.setParameters({ w: 0.2, b: 1030 });
  assert.equal(store.state.visitedParameters.length, 1);
  assert.ok(recordView("surface", store.state).getTexts().includes("J = 500,000, above the plot"));
});

Deno.test("each suggested line adds a dot, on data of any scale", () => {
  const years = { x: [2001, 2002, 2004, 2007], y: [3e-4, 1e-4, 5e-4, 6e-4] };
  for (const data of [FIVE_HOUSES, SIX_HOUSES, years]) {
    const store = createDotStore(data, "");
    trySuggestedLines(store, COMPLETE_DOT_COUNT);
    assert.equal(store.state.visitedParameters.length, COMPLETE_DOT_COUNT + 1);
  }
});

Deno.test("the surface fades in before the last dot, and the minimum appears with it", () => {
  const store = createDotStore();
  trySuggestedLines(store, COMPLETE_DOT_COUNT - 2);
  const before = recordView("surface", store.state);
  trySuggestedLines(store, 1);
  const after = recordView("surface", store.state);

  assert.deepEqual([hasSurface(before), before.legend.has("minimum")], [true, false]);
  assert.deepEqual([hasSurface(after), after.legend.has("minimum")], [true, true]);
});

Deno.test("a figure without the dots control records no lines", () => {
  const store = new Store(createTestState("w=70&b=230"));
  store.setParameters({ w: 200, b: 0 });
  assert.deepEqual(store.state.visitedParameters, []);
});

Deno.test("the axes stay the same while a line outside the viewport moves a little", () => {
  const store = new Store(createTestState("w=70&b=230"));
  const getTicks = (b: number) => {
    store.setParameters({ w: 70, b });
    return recordView("surface", store.state).texts.filter(({ style }) => !style.halo);
  };
  const ticks = getTicks(-100);
  assert.deepEqual(getTicks(-102), ticks);
  assert.notDeepEqual(getTicks(-300), ticks);
});

Deno.test("the surface's axes keep their largest ranges until the limits are cleared", () => {
  const store = new Store(createTestState("w=200&b=0"));
  const cache = new RenderCache();
  function drawTicks(w: number): string[] {
    store.setParameters({ w, b: 0 });
    cache.layers.length = 0; // A cached layer would draw no text.
    const renderer = new RecordingRenderer(420, 300, "screen", cache);
    return recordView("surface", store.state, renderer).getTexts()
      .filter((text) => !text.startsWith("J ="));
  }
  const initialTicks = drawTicks(200);
  const grownTicks = drawTicks(2000);
  assert.notDeepEqual(grownTicks, initialTicks);
  assert.deepEqual(drawTicks(200), grownTicks);
  cache.axisLimits.clear();
  assert.deepEqual(drawTicks(200), initialTicks);
});
