/** Splits text into words, and reduces a word to its stem so that its variants compare equal. */

import { stemmer } from "stemmer";

/** Matches a word with its apostrophe, exponent or underscores: "won't", "R^2", "best_fit". */
export const WORD_PATTERN = /[\p{L}\p{N}_]+(?:['’]\p{L}+|\^\d)?/gu;

const STOP_WORDS = new Set(
  `a about actually all always am an and any are as at be become becomes been between but by can
  could did do does each every for from get gets getting give gives go goes going got has have
  how i if im in instead into is it its just keep keeps me meaning my need of on only or please
  really should so some than that the their then there these this to use using value values very
  was we what whats when where which who why will with would you your`.split(/\s+/),
);

/**
 * British suffixes and their American replacements. The stemmer knows only the American ones.
 * Each dot requires one more letter before the suffix, so that "rise" and "four" are unchanged.
 */
const BRITISH_TO_AMERICAN_SUFFIXES: [british: RegExp, american: string][] = [
  [/(?<=...[iy])s(?=(e|ed|es|er|ing|ation|ations)$)/, "z"], // minimise
  [/(?<=...)our(?=s?$)/, "or"], // colour
  [/(?<=..t)re(?=s?$)/, "er"], // centre
  [/(?<=..t)r(?=(ed|ing)$)/, "er"], // centred
];

/** Returns the words of `text`, in order. */
export function tokenize(text: string): string[] {
  return text.match(WORD_PATTERN) ?? [];
}

/** Returns `word` in lower case and NFKC form, without a possessive 's, apostrophes or carets. */
export function normalizeWord(word: string): string {
  return word.normalize("NFKC").toLowerCase().replace(/['’]s$|['’^]/g, "");
}

/** Returns true if `word` is too common to say anything about a query, such as "the". */
export function isStopWord(word: string): boolean {
  return STOP_WORDS.has(normalizeWord(word));
}

/** Returns the stem of `word`, which is the same for its British and American spellings. */
export function stemWord(word: string): string {
  let spelling = normalizeWord(word);
  for (const [british, american] of BRITISH_TO_AMERICAN_SUFFIXES) {
    spelling = spelling.replace(british, american);
  }
  return stemmer(spelling);
}
