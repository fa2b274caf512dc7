/**
 * A seeded random walk over the playground's actions. Run as a script, it prints the Python script
 * and the expected numbers at each state, for test_walk.py.
 */

import { addPin } from "../../../src/web/controls/pins.ts";
import { toDataset } from "../../../src/web/model/dataset.ts";
import { createUserEntry } from "../../../src/web/playground/dataset-entry.ts";
import { parseLinkWithDefaults } from "../../../src/web/playground/link.ts";
import { createPythonScript } from "../../../src/web/playground/python-script.ts";
import type { Workspace } from "../../../src/web/playground/workspace.ts";
import { addPoint, removePoint } from "../../../src/web/views/point-editing.ts";
import { createRandom } from "./random.ts";
import { CONFIG, createWorkspace, LECTURE_LINKS } from "./support.ts";

type RandomGenerator = ReturnType<typeof createRandom>;

const SEED = 7;
const STATE_COUNT = 400;
/** With x this far from zero, as years are, the cost is badly conditioned. */
const LARGE_X_OFFSET = 2000;

/** Return the actions that a user can take on one page, by name. */
function createActions(workspace: Workspace, { random, pick }: RandomGenerator) {
  const { store } = workspace;
  const randomOffset = (maximum: number) => maximum * (2 * random() - 1);

  function getRandomPoint(): [number, number] {
    const { xMean, xStd, yMean, yScale } = store.state.quadratic;
    return [xMean + randomOffset(2 * xStd), yMean + randomOffset(2 * yScale)];
  }

  function moveLine(): void {
    const { quadratic } = store.state;
    const radius = 3 * quadratic.yScale * random();
    const angle = randomOffset(Math.PI);
    store.setParameters(quadratic.getContourPoint(radius, angle));
  }

  function movePoint(): void {
    const { data } = store.state;
    store.update({ data: { ...data, y: data.y.with(0, getRandomPoint()[1]) }, selectedRow: 0 });
  }

  function drag(move: () => void): void {
    store.drag = {}; // Any object marks a drag in progress.
    for (let frame = 0; frame < 3; frame++) {
      move();
      workspace.beginAction(); // Events during a drag must not split it into several undo entries.
    }
    store.drag = null;
    store.expandViewport();
  }

  return {
    "type a line": moveLine,
    "drag the line": () => drag(moveLine),
    "drag a point": () => drag(movePoint),
    "add a point": () => addPoint(store, getRandomPoint()),
    "remove a point": () => removePoint(store, 0),
    "step": () => store.update({ steps: store.state.steps + 1 }),
    "play": () => [1, 2, pick([7, 60])].forEach((steps) => store.update({ steps })),
    "set α": () => {
      const fractionOfLimit = pick([0.02, 0.4, 0.9, 1.05]);
      store.update({ learningRate: fractionOfLimit * store.state.run.maxLearningRate });
    },
    "standardise": () => store.update({ standardize: !store.state.standardize }),
    "constrain the line": () =>
      store.update({ constraint: pick(["nothing", "nothing", "b", "mean", "best"]) }),
    "run with a constraint": () =>
      store.update({ constraint: pick(["b", "mean"]), standardize: pick([false, true]), steps: 5 }),
    "pin": () => addPin(store),
    "remove a pin": () => store.update({ pins: store.state.pins.slice(1) }),
    "show or hide the best fit": () => store.update({ bestFitDisplay: pick(["hidden", "line"]) }),
    "rotate the surface": () => store.update({ azimuth: randomOffset(90) }),
    "choose views": () =>
      store.update({ components: pick([["fit", "w", "cost"], ["curve", "player", "cost"]]) }),
    "select a data set": () => workspace.selectEntry(pick(workspace.snapshot.entries)),
    "open a table": () => {
      const origin = pick([0, LARGE_X_OFFSET]);
      const x = [1, 2, 4, 8].map((value) => origin + value + randomOffset(0.4));
      const y = x.map(() => randomOffset(50));
      const data = toDataset({ x, y, xLabel: "a & b", yLabel: "“c”" });
      workspace.selectEntry(createUserEntry(workspace.snapshot.entries, { data }));
    },
    "paste a lecture link into the address bar": () => {
      const link = parseLinkWithDefaults(pick(LECTURE_LINKS), CONFIG);
      workspace.openLink(link, workspace.findEntry(link)!);
    },
  };
}

/** Take a random action in `workspace`, as one undo entry, and return its name. */
export function takeRandomAction(workspace: Workspace, generator: RandomGenerator): string {
  const [name, action] = generator.pick(Object.entries(createActions(workspace, generator)));
  workspace.beginAction();
  action();
  return name;
}

if (import.meta.main) {
  const workspace = createWorkspace();
  const generator = createRandom(SEED);
  const states = Array.from({ length: STATE_COUNT }, () => {
    takeRandomAction(workspace, generator);
    const { state } = workspace.store;
    const { quadratic, constraint, standardize, steps } = state;
    const parameterList = [state, ...state.pinnedRuns].map(({ parameters }) => parameters);
    if (state.showAbsolute) parameterList.push(state.absoluteFit!);
    const expectedValues = parameterList.map((
      pair,
    ) => [quadratic.computeCost(pair), pair.w, pair.b]);
    return { script: createPythonScript(state), expectedValues, constraint, standardize, steps };
  });
  console.log(JSON.stringify(states));
}
