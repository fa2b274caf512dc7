/** Rows of text cells, and the limits on their number. */

import { ValidationError } from "../../model/validation.ts";

export interface Row {
  /** The line of the file on which the row starts, counting from 1. */
  line: number;
  cells: string[];
}

/** The character between cells or, if spaces separate them, a pattern that matches one cell. */
export type Separator = string | RegExp;

const MAX_ROW_COUNT = 1_000_000;
/** The number of rows allowed for titles, notes and headings, in addition to `MAX_ROW_COUNT`. */
export const MAX_PREAMBLE_ROW_COUNT = 300;

export function isSpaceSeparator(separator: Separator): separator is RegExp {
  return separator instanceof RegExp;
}

/** Return the rows of a table that has `columns`. Short columns are padded with empty cells. */
export function transpose(columns: string[][]): Row[] {
  const length = columns.reduce((longest, column) => Math.max(longest, column.length), 0);
  return Array.from({ length }, (_, index) => ({
    line: index + 1,
    cells: columns.map((column) => column[index] ?? ""),
  }));
}

/** Throw a ValidationError if `rowCount` is above the limit. */
export function validateRowCount(rowCount: number): void {
  if (rowCount > MAX_ROW_COUNT) {
    throw new ValidationError(
      `This table has more than ${MAX_ROW_COUNT.toLocaleString("en")} rows. ` +
        "Open a sample of its rows instead.",
    );
  }
}
