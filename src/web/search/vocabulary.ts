/**
 * Maps the words of the site and of a query to terms.
 *
 * A term is the stem of a word, or the stem of the first word in its group of synonyms. So
 * "losses" and "cost" have the same term. A stop word has the empty term.
 */

import SearchableMap from "minisearch/SearchableMap";
import { isStopWord, normalizeWord, stemWord, tokenize } from "./terms.ts";

const MIN_LENGTH_FOR_ONE_EDIT = 5;
const MIN_LENGTH_FOR_TWO_EDITS = 7;

/** Returns the edit distance tolerated in `word`. Two transposed letters count as two edits. */
function getMaxEditDistance(word: string): number {
  if (word.length >= MIN_LENGTH_FOR_TWO_EDITS) return 2;
  return word.length >= MIN_LENGTH_FOR_ONE_EDIT ? 1 : 0;
}

export class Vocabulary {
  private termsByStem = new Map<string, string>();
  /** The term of every normalized word on the site, searchable by prefix and by edit distance. */
  private termsByWord = new SearchableMap<string>();
  private termCounts = new Map<string, number>();

  /** Each of `synonymGroups` lists words that get the same term. */
  constructor(synonymGroups: string[][]) {
    for (const group of synonymGroups) {
      for (const word of group) this.termsByStem.set(stemWord(word), stemWord(group[0]));
    }
    this.addText(synonymGroups.flat().join(" "));
  }

  /** Returns the term of `word`, or "" for a stop word. */
  getTerm(word: string): string {
    if (isStopWord(word)) return "";
    const stem = stemWord(word);
    return this.termsByStem.get(stem) ?? stem;
  }

  /** Adds the words of `text` to the vocabulary, and returns their non-empty terms in order. */
  addText(text: string): string[] {
    const terms = [];
    for (const word of tokenize(text)) {
      // `fetch` inserts the term if the word is new.
      const term = this.termsByWord.fetch(normalizeWord(word), () => this.getTerm(word));
      this.termCounts.set(term, this.getTermCount(term) + 1);
      if (term) terms.push(term);
    }
    return terms;
  }

  /**
   * Returns a map from each word of `query` to its term, without the stop words.
   *
   * A word that is not on the site is treated as misspelled or, if it is last, as incomplete.
   */
  parseQuery(query: string): Map<string, string> {
    const words = tokenize(this.rewriteQuery(query));
    const queryTerms = new Map<string, string>();
    for (const [index, word] of words.entries()) {
      let term = this.getTerm(word);
      if (term && !this.termCounts.has(term)) {
        const isLastWord = index === words.length - 1;
        term = this.findClosestTerm(normalizeWord(word), isLastWord) ?? term;
      }
      if (term) queryTerms.set(word, term);
    }
    return queryTerms;
  }

  /** Returns `query` with its compound words joined or split as they are on the site. */
  private rewriteQuery(query: string): string {
    // In "what does b mean", the word "mean" is not the average.
    const withoutTrailingMean = query.replace(/^(what do.*) mean\W*$/i, "$1");
    // "type error" becomes "typeerror".
    const withExceptionNames = withoutTrailingMean.replace(
      /(\w+) (error|warning)\b/gi,
      (match, prefix, suffix) => this.hasWordWithPrefix(prefix + suffix) ? prefix + suffix : match,
    );
    // "my_cost" becomes "my cost", but "best_fit" is on the site and stays.
    return withExceptionNames.replace(
      /\w+_\w*/g,
      (identifier) =>
        this.hasWordWithPrefix(identifier) ? identifier : identifier.replaceAll("_", " "),
    );
  }

  private hasWordWithPrefix(prefix: string): boolean {
    return this.termsByWord.atPrefix(normalizeWord(prefix)).size > 0;
  }

  private getTermCount(term: string): number {
    return this.termCounts.get(term) ?? 0;
  }

  /**
   * Returns the term of the known word that is fewest edits from `word`, if any is close enough.
   * With `allowPrefix`, a word that starts with `word` has distance 0. Frequency breaks ties.
   */
  private findClosestTerm(word: string, allowPrefix: boolean): string | undefined {
    const fuzzyMatches = this.termsByWord.fuzzyGet(word, getMaxEditDistance(word)).values();
    const candidates = [...fuzzyMatches].map(([term, distance]) => ({ term, distance }));
    if (allowPrefix) {
      for (const term of this.termsByWord.atPrefix(word).values()) {
        candidates.push({ term, distance: 0 });
      }
    }
    candidates.sort((a, b) =>
      a.distance - b.distance || this.getTermCount(b.term) - this.getTermCount(a.term)
    );
    return candidates[0]?.term;
  }
}
