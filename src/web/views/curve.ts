/** The curve view: the cost at each step of gradient descent. */

import type { Descent } from "../model/descent.ts";
import { formatCost, formatCount } from "../model/formatting.ts";
import type { QuadraticCost } from "../model/quadratic-cost.ts";
import type { FigureState } from "../model/state.ts";
import { Axes } from "./axes.ts";
import { createCanvasView } from "./canvas-view.ts";
import { drawPath, getStyledRuns, selectStepIndices, type StyledRun } from "./descent-paths.ts";
import { type CanvasRenderer, estimateTextWidth } from "./renderer.ts";
import { createCircle, createLineSample, type Point } from "./shapes.ts";
import { BEST_FIT_LINE, COST_MARKER, type TextStyle } from "./styles.ts";

/** The J axis covers at most this multiple of a run's first cost. A diverging run goes beyond. */
const MAX_COST_GROWTH = 4;
const TOP_PADDING_FACTOR = 1.05;
/** Rounding up a larger maximum would overflow. */
const MAX_AXIS_COST = 1e307;
/** Costs are clamped to this multiple of the axis's maximum, to keep pixels finite. */
const MAX_OVERSHOOT = 100;
const MIN_STEP_RANGE = 10;
const END_MARKER_RADIUS = 5;
const LEGEND_TEXT: TextStyle = { colour: "foreground", size: 11, align: "left" };
/** In pixels. The offsets are from the left edge of an entry. */
const LEGEND = { rowHeight: 15, sampleOffset: 22, textOffset: 39, rightMargin: 4 };
const MAX_LEGEND_HEIGHT_FRACTION = 0.35;

/** Return the step number of `run.path[index]`. A recording may omit steps. */
function getStepNumber(run: Descent, index = run.path.length - 1): number {
  return run.stepNumbers?.[index] ?? index;
}

/** Return how far `run` has got. All converged runs have the same cost, so it is left out. */
function describeProgress(quadratic: QuadraticCost, run: Descent): string {
  if (run.convergedStep) return `converged in ${formatCount(run.convergedStep, "step")}`;
  const cost = formatCost(quadratic, run.path.at(-1)!);
  return `J = ${cost} after ${formatCount(getStepNumber(run), "step")}`;
}

/** Return the top of the J axis. It changes in jumps, so that it is steady during a drag. */
function chooseMaxCost(quadratic: QuadraticCost, runs: StyledRun[]): number {
  const peakCosts = runs.map(({ run: { path } }) => {
    const firstCost = quadratic.computeCost(path[0]);
    const lastCost = quadratic.computeCost(path.at(-1)!);
    return Math.max(firstCost, Math.min(lastCost, MAX_COST_GROWTH * firstCost));
  });
  const flatLineCost = quadratic.yScale ** 2 / 2;
  const required = TOP_PADDING_FACTOR * Math.max(...peakCosts, flatLineCost);
  // Round up to a power of √2.
  return 2 ** (Math.ceil(2 * Math.log2(Math.min(MAX_AXIS_COST, required))) / 2);
}

/**
 * Return the runs that fit in the legend above the plot, and its number of columns. The curves
 * end too close together to be labelled directly. A saved picture has its own legend.
 */
function layOutLegend(renderer: CanvasRenderer, runs: StyledRun[]) {
  const textWidth = Math.max(...runs.map(({ name }) => estimateTextWidth(LEGEND_TEXT, name)));
  const columnCount = Math.max(1, Math.floor(renderer.width / (LEGEND.textOffset + textWidth)));
  const maxRowCount = Math.floor(renderer.height * MAX_LEGEND_HEIGHT_FRACTION / LEGEND.rowHeight);
  const entries = renderer.medium === "screen" ? runs.slice(-columnCount * maxRowCount) : [];
  return { entries, columnCount };
}

function drawLegend(renderer: CanvasRenderer, entries: StyledRun[], columnCount: number): void {
  const columnWidth = renderer.width / columnCount;
  const maxTextWidth = columnWidth - LEGEND.textOffset - LEGEND.rightMargin;
  entries.forEach(({ style, name }, index) => {
    const left = (index % columnCount) * columnWidth;
    const y = (Math.floor(index / columnCount) + 0.5) * LEGEND.rowHeight;
    const textStyle = { ...LEGEND_TEXT, colour: style.stroke };
    renderer.draw(style, createLineSample([left + LEGEND.sampleOffset, y]));
    renderer.drawText(textStyle, [left + LEGEND.textOffset, y], name, maxTextWidth);
  });
}

function draw(renderer: CanvasRenderer, state: FigureState): void {
  const { quadratic } = state;
  const runs = getStyledRuns(state).map((styledRun) => ({
    ...styledRun,
    name: `${styledRun.name}, ${describeProgress(quadratic, styledRun.run)}`,
  }));
  const maxCost = renderer.getSteadyLimit("cost", chooseMaxCost(quadratic, runs));
  const maxStep = Math.max(MIN_STEP_RANGE, ...runs.map(({ run }) => getStepNumber(run)));
  const { entries, columnCount } = layOutLegend(renderer, runs);
  const axes = new Axes(
    renderer,
    { range: [0, maxStep], title: "step" },
    { range: [0, maxCost], title: "cost J" },
    Math.ceil(entries.length / columnCount) * LEGEND.rowHeight,
  ).draw();

  function toPixel(run: Descent, index = run.path.length - 1): Point {
    const cost = Math.min(quadratic.computeCost(run.path[index]), MAX_OVERSHOOT * maxCost);
    return axes.toPixel(getStepNumber(run, index), cost);
  }

  const minCost = quadratic.computeCost(state.run.minimum);
  renderer.drawCachedLayer([minCost, state.bestFitDisplay], () => {
    if (state.bestFitDisplay === "hidden") return;
    renderer.drawLines("minimum cost", BEST_FIT_LINE, axes.createHorizontalLine(minCost));
  });
  const belowLegend = { left: 0, top: axes.top, right: renderer.width, bottom: renderer.height };
  renderer.drawClipped(belowLegend, () => {
    for (const styledRun of runs) {
      const points = selectStepIndices(styledRun.run).map((index) => toPixel(styledRun.run, index));
      drawPath(renderer, points, styledRun);
    }
  });
  renderer.draw(COST_MARKER, createCircle(axes.clampPixel(toPixel(state.run)), END_MARKER_RADIUS));
  drawLegend(renderer, entries, columnCount);
}

function describe(state: FigureState): string {
  const sentences = getStyledRuns(state).map(({ run, name }) => {
    const firstCost = formatCost(state.quadratic, run.path[0]);
    const lastCost = formatCost(state.quadratic, run.path.at(-1)!);
    const steps = formatCount(getStepNumber(run), "step");
    return `For ${name}, it goes from ${firstCost} to ${lastCost} in ${steps}.`;
  });
  return ["A plot of the cost J at each step.", ...sentences].join(" ");
}

export const curve = createCanvasView({
  title: "Cost at each step",
  getHint: ({ bestFitDisplay }) => bestFitDisplay === "hidden" ? "" : "green: minimum cost",
  draw,
  describe,
});
