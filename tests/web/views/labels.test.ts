/** The rule that no label is crossed by a line, a marker or another label. */

import assert from "node:assert/strict";
import { choosePosition, getTextBox } from "../../../src/web/views/labels.ts";
import { ObstacleMap } from "../../../src/web/views/obstacle-map.ts";
import type { Box, Point } from "../../../src/web/views/shapes.ts";
import { getLabelStyle } from "../../../src/web/views/styles.ts";
import {
  createTestState,
  type PathCommand,
  RecordingRenderer,
  recordView,
  SIX_HOUSES,
  TWO_HOUSES,
} from "./recording.ts";

const PHONE = [326, 228];
const LAPTOP = [440, 284];
const SAMPLES_PER_COMMAND = 100;

/** Return closely spaced points along a path, by Bernstein polynomials and not by `ObstacleMap`. */
function samplePath(commands: PathCommand[]): Point[] {
  const points: Point[] = [];
  let current: number[] = [];
  for (const [method, ...numbers] of commands) {
    if (method === "arc" || method === "rect") points.push([numbers[0], numbers[1]]);
    if (!method.endsWith("To")) continue;
    if (method !== "moveTo") {
      const controls = [...current, ...numbers];
      const degree = numbers.length / 2;
      const binomials = [[1, 1], [1, 2, 1], [1, 3, 3, 1]][degree - 1];
      for (let sample = 0; sample <= SAMPLES_PER_COMMAND; sample++) {
        const t = sample / SAMPLES_PER_COMMAND;
        const point: Point = [0, 0];
        binomials.forEach((binomial, index) => {
          const weight = binomial * t ** index * (1 - t) ** (degree - index);
          point[0] += weight * controls[2 * index];
          point[1] += weight * controls[2 * index + 1];
        });
        points.push(point);
      }
    }
    current = numbers.slice(-2);
  }
  return points;
}

/** Return a description of each label that a foreground shape crosses or other text overlaps. */
function findCollisions(renderer: RecordingRenderer): string[] {
  const points = renderer.shapes.filter(({ style }) => !style.isBackground)
    .flatMap(({ commands }) => samplePath(commands));
  const texts = renderer.texts.map(({ style, point, text }) => ({
    text,
    isLabel: style.halo,
    box: getTextBox(style, point, text),
  }));
  const contains = (box: Box, [x, y]: Point) =>
    x > box.left + 0.1 && x < box.right - 0.1 && y > box.top + 0.1 && y < box.bottom - 0.1;
  const overlaps = (box: Box, other: Box) =>
    Math.max(box.left, other.left) < Math.min(box.right, other.right) &&
    Math.max(box.top, other.top) < Math.min(box.bottom, other.bottom);

  return texts.filter(({ isLabel }) => isLabel).flatMap(({ text, box }) => [
    ...points.some((point) => contains(box, point)) ? [`a shape crosses "${text}"`] : [],
    ...texts.filter((other) => other.box !== box && overlaps(box, other.box))
      .map((other) => `"${other.text}" overlaps "${text}"`),
  ]);
}

const SCENARIOS = [
  {
    name: "a line on the mean point",
    views: ["parabola", "fit"],
    data: SIX_HOUSES,
    components: ["r-squared"],
    queries: [0, 60, 130, 209, 300, 380].map((w) => `w=${w}&b=0&hold=mean`),
  },
  {
    name: "a nudge",
    views: ["parabola"],
    data: TWO_HOUSES,
    components: ["nudge"],
    queries: [0, 0.1, 10, 100].map((w) => `w=${w}&b=0&hold=b`),
  },
  {
    name: "steps with a derivative",
    views: ["parabola"],
    data: TWO_HOUSES,
    components: ["player", "gradient"],
    queries: [0, 1, 2, 4, 30].map((steps) => `w=0&b=0&hold=b&rate=0.1&steps=${steps}`),
  },
  {
    name: "steps that overshoot",
    views: ["parabola"],
    data: TWO_HOUSES,
    components: [],
    queries: [0.02, 0.25, 0.75, 0.82].map((rate) => `w=50&b=100&hold=b&rate=${rate}&steps=10`),
  },
  {
    name: "a descent in w and b",
    views: ["contour", "surface"],
    data: TWO_HOUSES,
    components: ["player", "gradient"],
    queries: [0, 1, 3, 20, 500].map((steps) => `w=0&b=0&rate=0.1&steps=${steps}`),
  },
  {
    name: "pins that almost coincide",
    views: ["fit", "contour", "surface"],
    data: SIX_HOUSES,
    components: [],
    queries: ["w=70&b=230&absolute=1&best=line&pins=70,231,71,230,72,228,209,2"],
  },
];

for (const { name, views, data, components, queries } of SCENARIOS) {
  Deno.test(`nothing crosses a label in a figure of ${name}`, () => {
    for (const query of queries) {
      const state = createTestState(query, components, data);
      for (const view of views) {
        for (const [width, height] of [PHONE, LAPTOP]) {
          const renderer = recordView(view, state, new RecordingRenderer(width, height));
          assert.deepEqual(findCollisions(renderer), [], `${view}, ${width} wide: ${query}`);
        }
      }
    }
  });
}

Deno.test("every pin keeps its tag when pins almost coincide", () => {
  const state = createTestState("w=70&b=230&pins=70,231,71,230,72,228,209,2");
  for (const view of ["fit", "contour", "surface"]) {
    const tags = recordView(view, state).getTexts().filter((text) => /^[A-H]$/.test(text));
    assert.deepEqual(tags, ["A", "B", "C", "D"], view);
  }
});

const BOUNDS = { left: 0, top: 0, right: 200, bottom: 200 };
const LABEL = { style: getLabelStyle("foreground"), text: "J = 1", anchor: [100, 100] as Point };

Deno.test("a label goes below its anchor if a line is above it", () => {
  const obstacles = new ObstacleMap();
  obstacles.moveTo(0, 85);
  obstacles.lineTo(200, 85);
  const [x, y] = choosePosition(LABEL, obstacles, BOUNDS)!;
  assert.ok(x === 100 && y > 100);
});

Deno.test("with no free position, only an optional label is omitted", () => {
  const obstacles = new ObstacleMap();
  obstacles.rect(0, 0, 200, 200);
  assert.notEqual(choosePosition(LABEL, obstacles, BOUNDS), undefined);
  assert.equal(choosePosition({ ...LABEL, isOptional: true }, obstacles, BOUNDS), undefined);
});
