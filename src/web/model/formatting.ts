/** Formats and rounds numbers for display. `costscape/formatting.py` has the Python equivalents. */

import type { Dataset } from "./dataset.ts";
import type { Parameters, QuadraticCost } from "./quadratic-cost.ts";

const DEFAULT_DIGITS = 6;
const FLOAT64_DIGITS = 17;
/** A readout changes while the reader watches it, so it has fewer digits than a printed result. */
const READOUT_DIGITS = 4;
/** Outside this range, fixed-point notation has too many zeros to count at a glance. */
const MIN_FIXED_POINT = 1e-4;
const MAX_FIXED_POINT = 1e10;
/** The relative error of a few dozen float64 operations. */
const ROUNDING_ERROR = 1e-14;
/** The rounding error in a fitted w or b is up to this many times that of a single prediction. */
const FIT_ERROR_FACTOR = 100;

function needsExponent(magnitude: number): boolean {
  return magnitude !== 0 && (magnitude < MIN_FIXED_POINT || magnitude >= MAX_FIXED_POINT);
}

/**
 * Format `value` with `digits` significant digits, as in 18,700, −0.15 or 4.44e−7. In fixed-point
 * notation, the integer part is never rounded to fewer digits.
 */
export function formatNumber(value: number, digits = DEFAULT_DIGITS): string {
  const magnitude = Math.abs(value);
  if (!Number.isFinite(magnitude)) return "too large";
  if (needsExponent(magnitude)) return formatScientific(value, digits);
  const rounded = magnitude >= 10 ** digits
    ? Math.round(magnitude)
    : Number(magnitude.toPrecision(digits));
  const text = insertThousandsSeparators(String(rounded));
  return value < 0 ? `−${text}` : text;
}

function insertThousandsSeparators(numeral: string): string {
  const integerLength = numeral.includes(".") ? numeral.indexOf(".") : numeral.length;
  let text = numeral;
  for (let index = integerLength - 3; index > 0; index -= 3) {
    text = `${text.slice(0, index)},${text.slice(index)}`;
  }
  return text;
}

/** Format `value` in scientific notation with up to `digits` significant digits, as in 4.44e−7. */
export function formatScientific(value: number, digits: number): string {
  if (!value) return "0";
  return Number(value.toPrecision(digits)).toExponential().replace("+", "").replaceAll("-", "−");
}

/**
 * Return the number of significant digits in a readout of `value`: four, as in 2.423, but three
 * before an exponent. Values in the thousands keep one decimal place, because the cost of a good
 * guess and the minimum may differ by less than 1 (1,736.5 and 1,735.9).
 */
function getReadoutDigits(value: number): number {
  const magnitude = Math.abs(value);
  if (needsExponent(magnitude)) return READOUT_DIGITS - 1;
  return magnitude >= 1000 ? READOUT_DIGITS + 1 : READOUT_DIGITS;
}

/**
 * Format `value` for a readout, as in 2.423, 1,735.9, 18,700 or 6.43e−6. For w or b, pass the
 * result of `countCancelledDigits` as `cancelledDigits`.
 */
export function formatReadout(value: number, cancelledDigits = 0): string {
  if (cancelledDigits === 0) return formatNumber(value, getReadoutDigits(value));
  return formatNumber(value, Math.min(READOUT_DIGITS + cancelledDigits, FLOAT64_DIGITS));
}

/** Remove the comma from a formatted x value with four integer digits, since it may be a year. */
export function removeYearSeparator(text: string): string {
  return text.replace(/^(\d),(\d{3})(?![,\d])/, "$1$2");
}

/** Format `count` with the singular or plural of `noun`, as in "1 step" or "1,000 steps". */
export function formatCount(count: number, noun: string): string {
  return `${formatNumber(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** Return 0 if `value` is within the rounding error of numbers of size `scale`, else `value`. */
export function snapToZero(value: number, scale: number): number {
  return Math.abs(value) < Math.abs(scale) * ROUNDING_ERROR ? 0 : value;
}

/** Return `snapToZero(value, scale)` for a value that also has the rounding error of a fit. */
export function snapFittedToZero(value: number, scale: number): number {
  return snapToZero(value, FIT_ERROR_FACTOR * scale);
}

/** Return J at `parameters`, with 0 instead of a rounding error such as 1e-28 for an exact fit. */
export function getDisplayCost(quadratic: QuadraticCost, parameters: Parameters): number {
  const cost = quadratic.computeCost(parameters);
  const scale = Math.abs(quadratic.yMean) + Math.abs(parameters.b) + quadratic.yScale;
  return snapToZero(Math.sqrt(cost), scale) === 0 ? 0 : cost;
}

/** Return the error of one `row`, with 0 instead of a rounding error such as 1e-14. */
export function getDisplayError({ x, y }: Dataset, { w, b }: Parameters, row: number): number {
  return snapToZero(w * x[row] + b - y[row], Math.abs(y[row]) + Math.abs(b));
}

/** Format J at `parameters` for a readout. */
export function formatCost(quadratic: QuadraticCost, parameters: Parameters): string {
  return formatReadout(getDisplayCost(quadratic, parameters));
}

/**
 * Return the number of leading digits that cancel in w·x + b when the data is far from x = 0.
 * w and b need that many more digits, or their text would describe a different line.
 */
export function countCancelledDigits({ xMean, xStd }: QuadraticCost): number {
  return Math.floor(Math.log10(Math.max(Math.abs(xMean) / xStd, 1)));
}

/** Return the number of significant digits that the Python package prints for w and b. */
export function getParameterDigits(quadratic: QuadraticCost): number {
  const extraDigits = Math.max(countCancelledDigits(quadratic) - 1, 0);
  return Math.min(DEFAULT_DIGITS + extraDigits, FLOAT64_DIGITS);
}

/** Format w and b for readouts, with 0 instead of the rounding error of a fit. */
export function formatParameters(
  quadratic: QuadraticCost,
  { w, b }: Parameters,
): [w: string, b: string] {
  const scale = FIT_ERROR_FACTOR * quadratic.yScale;
  const cancelledDigits = countCancelledDigits(quadratic);
  return [
    formatReadout(snapToZero(w, scale / quadratic.xStd), cancelledDigits),
    formatReadout(snapToZero(b, scale + Math.abs(quadratic.yMean)), cancelledDigits),
  ];
}

/** Return text such as "w = 210, b = 2, J = 1,736.5". */
export function describeParameters(quadratic: QuadraticCost, parameters: Parameters): string {
  const [w, b] = formatParameters(quadratic, parameters);
  return `w = ${w}, b = ${b}, J = ${formatCost(quadratic, parameters)}`;
}

/** Round `value` to the largest power of ten that is at most `step`, to keep its text short. */
export function roundToStep(value: number, step: number): number {
  return roundHalfEven(value, -Math.floor(Math.log10(step)));
}

/** Below this magnitude, the rounding error of a product is far smaller than TIE_MARGIN. */
const MAX_FAST_ROUNDING = 1e9;
const TIE_MARGIN = 0.001;
/** Enough digits of a float64 to tell an exact tie from a near one. */
const EXPANSION_DIGITS = 60;
/** Every integer with this many digits is exact in float64. */
const EXACT_INTEGER_DIGITS = 15;

/** Round `value` to `decimalPlaces` as Python's `round` does: an exact tie goes to the even digit. */
export function roundHalfEven(value: number, decimalPlaces: number): number {
  const scaled = value * 10 ** decimalPlaces;
  const nearest = Math.round(scaled);
  const isNearTie = Math.abs(scaled - nearest) >= 0.5 - TIE_MARGIN;
  if (Math.abs(scaled) < MAX_FAST_ROUNDING && !isNearTie) {
    return Number(`${nearest}e${-decimalPlaces}`);
  }

  // The multiplication may have crossed a tie, so round the decimal expansion instead.
  const [mantissa, exponent] = Math.abs(value).toExponential(EXPANSION_DIGITS).split("e");
  const digitCount = Number(exponent) + decimalPlaces + 1;
  if (digitCount < 0) return 0;
  if (Number.isNaN(digitCount) || digitCount > EXACT_INTEGER_DIGITS) return value;
  const digits = mantissa.replace(".", "");
  const truncated = Number(digits.slice(0, digitCount));
  const discarded = digits.slice(digitCount);
  const isTie = /^50*$/.test(discarded);
  const roundsUp = isTie ? truncated % 2 === 1 : discarded > "5";
  const magnitude = Number(`${truncated + Number(roundsUp)}e${-decimalPlaces}`);
  return magnitude === 0 ? 0 : Math.sign(value) * magnitude; // Never −0.
}
