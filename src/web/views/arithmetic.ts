/** The arithmetic view: a table that calculates J from the error of each row. */

import { setText } from "../dom.ts";
import type { FigureContext } from "../figure/context.ts";
import {
  formatNumber,
  formatReadout,
  formatScientific,
  getDisplayCost,
  getDisplayError,
  removeYearSeparator,
} from "../model/formatting.ts";
import { clamp } from "../model/range.ts";
import type { FigureState } from "../model/state.ts";
import type { View } from "./view.ts";

interface Column {
  heading: string;
  /** In characters. */
  width: number;
  format(value: number): string;
}

/** The data is shown as the reader entered it, up to this many significant digits. */
const DATA_DIGITS = 7;
const ERROR_DIGITS = 5;
/**
 * With these widths, in characters, all columns fit on a phone. The squared errors and the totals
 * have the digits of a readout. The errors have five, so that their squares can be checked by hand.
 */
const COLUMNS: Column[] = [
  { heading: "<i>x</i>", width: 8, format: (value) => formatNumber(value, DATA_DIGITS) },
  { heading: "<i>y</i>", width: 8, format: (value) => formatNumber(value, DATA_DIGITS) },
  { heading: "<i>f</i>(<i>x</i>)", width: 8, format: (value) => formatNumber(value, ERROR_DIGITS) },
  { heading: "error", width: 8, format: (value) => formatNumber(value, ERROR_DIGITS) },
  { heading: "error²", width: 11, format: formatReadout },
];
const VISIBLE_ROW_COUNT = 6;
const REDUCED_DIGITS = 4;
const SCIENTIFIC_DIGITS = 3;
/** The largest font size at which the table fits, as fractions of the view's size. */
const FONT_SIZE_PER_WIDTH = 0.031;
const FONT_SIZE_PER_HEIGHT = 0.06;

/** Format `value` for `column`. If that is too wide, use fewer digits, or else an exponent. */
function formatToFit(value: number, column: Column, extraWidth: number): string {
  const width = column.width + extraWidth;
  const text = column.format(value);
  if (text.length <= width || !Number.isFinite(value)) return text;
  const reducedText = formatNumber(value, REDUCED_DIGITS);
  return reducedText.length <= width ? reducedText : formatScientific(value, SCIENTIFIC_DIGITS);
}

/** Return the text of each cell of `row`. Each column may use `extraWidth` more characters. */
export function formatRow(state: FigureState, row: number, extraWidth = 0): string[] {
  const { data, parameters } = state;
  const error = getDisplayError(data, parameters, row);
  const values = [data.x[row], data.y[row], data.y[row] + error, error, error ** 2];
  const [x, ...otherCells] = COLUMNS.map((column, index) =>
    formatToFit(values[index], column, extraWidth)
  );
  return [removeYearSeparator(x), ...otherCells];
}

/** Return the heading and value of the sum and of J, for a table that shows `shownRowCount` rows. */
export function formatTotals(
  state: FigureState,
  shownRowCount: number,
  extraWidth = 0,
): string[][] {
  const m = state.data.x.length;
  const cost = getDisplayCost(state.quadratic, state.parameters);
  const column = COLUMNS.at(-1)!;
  const sumHeading = m > shownRowCount ? `sum over all ${formatNumber(m)} rows` : "sum";
  return [
    [sumHeading, formatToFit(2 * m * cost, column, extraWidth)],
    [`J = sum ÷ (2 × ${formatNumber(m)})`, formatToFit(cost, column, extraWidth)],
  ];
}

/** Return the table's HTML. The texts are not escaped, so they must not come from the reader. */
export function renderTable(rows: string[][], totals: string[][]): string {
  const renderCells = (texts: string[]) => texts.map((text) => `<td>${text}</td>`).join("");
  const headings = COLUMNS.map(({ heading }) => `<th scope="col">${heading}</th>`);
  const body = rows.map((row) => `<tr tabindex="0">${renderCells(row)}</tr>`);
  const footer = totals.map(([heading, value]) =>
    `<tr><th scope="row" colspan="${COLUMNS.length - 1}">${heading}</th><td>${value}</td></tr>`
  );
  return `<table class="arithmetic-table"><thead><tr>${headings.join("")}</tr></thead>` +
    `<tbody>${body.join("")}</tbody><tfoot>${footer.join("")}</tfoot></table>`;
}

/** Return the first visible row after scrolling as little as possible to show `highlightedRow`. */
function scrollToRow(firstRow: number, highlightedRow: number | null, rowCount: number): number {
  if (highlightedRow === null) return 0;
  const scrolled = clamp(firstRow, highlightedRow + 1 - VISIBLE_ROW_COUNT, highlightedRow);
  return Math.max(0, Math.min(scrolled, rowCount - VISIBLE_ROW_COUNT));
}

function mount(host: HTMLElement, figure: FigureContext): void {
  const { store } = figure;
  const table = host.querySelector("table")!;
  const rowElements = [...table.tBodies[0].rows];
  const footerCells = table.querySelectorAll("tfoot :is(th, td)");
  let firstRow = 0;

  // CSS container units could do this, but then each new number would restyle the whole table.
  new ResizeObserver(([{ contentRect: { width, height } }]) => {
    const fontSize = Math.min(FONT_SIZE_PER_WIDTH * width, FONT_SIZE_PER_HEIGHT * height);
    table.style.setProperty("--fitted-font-size", `${fontSize}px`);
  }).observe(host);

  figure.subscribeThrottled((state) => {
    const highlightedRow = state.hoveredRow ?? state.selectedRow;
    const rowCount = state.data.x.length;
    firstRow = scrollToRow(firstRow, highlightedRow, rowCount);
    rowElements.forEach((element, index) => {
      const row = firstRow + index;
      element.toggleAttribute("hidden", row >= rowCount);
      element.classList.toggle("highlighted", row === highlightedRow);
      if (row >= rowCount) return;
      formatRow(state, row).forEach((text, column) => setText(element.cells[column], text));
    });
    const totals = formatTotals(state, VISIBLE_ROW_COUNT).flat();
    totals.forEach((text, index) => setText(footerCells[index], text));
  });

  rowElements.forEach((element, index) => {
    element.addEventListener("pointerenter", () => store.setHoveredRow(firstRow + index));
    element.addEventListener("focus", () => store.setHoveredRow(firstRow + index));
  });
  table.addEventListener("mouseleave", () => store.setHoveredRow(null));
  table.addEventListener("focusout", () => store.setHoveredRow(null));
}

const EMPTY_ROW = COLUMNS.map(() => "");

export const arithmetic: View = {
  title: "From each error to J",
  markup: renderTable(Array(VISIBLE_ROW_COUNT).fill(EMPTY_ROW), [["", ""], ["", ""]]),
  mount,
};
