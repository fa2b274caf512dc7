/** The controls that show arithmetic to follow by hand: a descent step, and a finite difference. */

import { setText } from "../dom.ts";
import { computeStepInputs } from "../model/descent.ts";
import { formatNumber, getParameterDigits, snapFittedToZero } from "../model/formatting.ts";
import { Scaling } from "../model/scaling.ts";
import { type FigureState, getEditableParameters, hasFixedStepCount } from "../model/state.ts";
import type { Control } from "./control.ts";

/** Enough digits that the arithmetic, done by hand on the displayed numbers, gives the same result. */
const STEP_DIGITS = 5;
/** A small perturbation of w changes only the last digits of J. */
const PERTURBED_COST_DIGITS = 9;
const DIFFERENCE_DIGITS = 7;

/** Return three lines of text: a heading, and the next updates of w and b with their numbers. */
export function formatStepArithmetic(state: FigureState): string[] {
  const { learningRate, constraint, standardize } = state;
  const { quadratic } = new Scaling(state.quadratic, Number(standardize));
  const { parameters, gradient } = computeStepInputs(state, getEditableParameters(state));
  const scale = quadratic.yScale + Math.abs(quadratic.yMean);
  const [djDw, djDb] = gradient.map((derivative) => snapFittedToZero(derivative, scale));
  const parameterDigits = Math.max(STEP_DIGITS, getParameterDigits(quadratic) - 1);

  function formatUpdate(name: "w" | "b", derivative: number): string {
    const before = formatNumber(parameters[name], parameterDigits);
    const after = formatNumber(parameters[name] - learningRate * derivative, parameterDigits);
    const text = formatNumber(derivative, STEP_DIGITS);
    const factor = derivative < 0 ? `(${text})` : text;
    return `${name} ← ${before} − ${formatNumber(learningRate)} × ${factor} = ${after}`;
  }

  const step = hasFixedStepCount(state) ? "First step" : "Next step";
  const heading = standardize ? `${step} (standardised)` : step;
  const [wText, bText] = [djDw, djDb].map((derivative) => formatNumber(derivative, STEP_DIGITS));
  if (constraint === "b" || constraint === "mean") {
    const bNote = constraint === "b"
      ? `b stays at ${formatNumber(parameters.b)}`
      : "b keeps the line on the mean point";
    return [`${heading}: the derivative is ${wText}`, formatUpdate("w", djDw), bNote];
  }
  return [
    `${heading}: gradient (${wText}, ${bText})`,
    formatUpdate("w", djDw),
    formatUpdate("b", djDb),
  ];
}

/** Return three lines of text that derive the change in J per unit of w, measured from w = 0. */
function formatFiniteDifference({ quadratic, parameters: { w, b } }: FigureState): string[] {
  const before = quadratic.computeCost({ w: 0, b });
  if (w === 0) {
    return [`At w = 0, J is ${formatNumber(before)}.`, "Increase w, and see how J changes.", ""];
  }
  const after = quadratic.computeCost({ w, b });
  const difference = formatNumber(after - before, DIFFERENCE_DIGITS);
  const quotient = formatNumber((after - before) / w, DIFFERENCE_DIGITS);
  return [
    `When w goes from 0 to ${formatNumber(w)},`,
    `J goes from ${formatNumber(before)} to ${formatNumber(after, PERTURBED_COST_DIGITS)}.`,
    `${difference} ÷ ${formatNumber(w)} = ${quotient} per unit of w`,
  ];
}

/** The text before the derivative, the derivative in the colour of its arrow, and the rest. */
const UPDATE_HTML = "<div><b></b><span></span><b></b></div>";

/** Split an update into the three parts of UPDATE_HTML. Other text stays in one part. */
function splitAtDerivative(text: string): string[] {
  return text.split(/(?<=× )(\S+)/);
}

/** The arithmetic of the next step. While it is visible, the views also draw the gradient. */
export const gradient: Control = {
  title: "The gradient arrow, and the arithmetic of each step",
  panel: "descent",
  render: () => `<span></span>${UPDATE_HTML}${UPDATE_HTML}`,
  mount(figure) {
    const elements = figure.root.querySelectorAll(".live-gradient :is(span, b)");
    figure.subscribeThrottled((state) => {
      const texts = formatStepArithmetic(state).flatMap(splitAtDerivative);
      elements.forEach((element, index) => setText(element, texts[index] ?? ""));
    });
  },
};

/** The finite difference that estimates the derivative of J at w = 0. */
export const nudge: Control = {
  panel: "either",
  render: () => "<span></span><span></span><b></b>",
  mount(figure) {
    const elements = figure.root.querySelectorAll(".live-nudge :is(span, b)");
    figure.subscribeThrottled((state) => {
      formatFiniteDifference(state).forEach((text, index) => setText(elements[index], text));
    });
  },
};
