/** Show how many tasks and questions are done, in the navigation and at the foot of a lesson. */

import { createElement } from "../dom.ts";
import {
  clearProgress,
  getPageMarkKeys,
  loadProgress,
  refreshPageProgress,
  subscribeToProgress,
} from "./progress.ts";

/** The navigation's entry for each page. On a phone, the current page is a label, not a link. */
const NAVIGATION_ENTRY_SELECTOR =
  ".md-nav--primary .md-nav__link:is([href]:not([href*='#']), [for=__toc])";

function getEntryPath(entry: Element): string {
  return entry instanceof HTMLAnchorElement ? entry.pathname : location.pathname;
}

function countDone(path: string): number {
  return Object.values(loadProgress(path).marks).filter((mark) => mark?.done).length;
}

/** Show a count such as "2/3" in the navigation `entry`, once something on its page is done. */
function mountNavigationTally(entry: Element): void {
  const path = getEntryPath(entry);
  const tally = createElement("span", { class: "tally", role: "img" });
  subscribeToProgress(() => {
    const doneCount = countDone(path);
    const { total } = loadProgress(path);
    tally.textContent = doneCount === total ? "✓" : `${doneCount}/${total}`;
    tally.setAttribute("aria-label", `${doneCount} of ${total} done`);
    if (doneCount > 0) entry.firstElementChild!.after(tally);
    else tally.remove();
  });
}

/** Return a button that clears the progress of `paths` if the reader confirms `question`. */
function createClearButton(label: string, question: string, paths: string[]): HTMLElement {
  const button = createElement("button", { type: "button" }, label);
  button.onclick = () => {
    if (confirm(question)) clearProgress(paths);
  };
  subscribeToProgress(() => {
    button.hidden = paths.every((path) => loadProgress(path).total === 0);
  });
  return button;
}

/** End the article with the current page's count, and the buttons that clear progress. */
function mountFooterTally(total: number, allPaths: string[]): void {
  const count = createElement("span", {});
  subscribeToProgress(() => {
    count.textContent = `Tasks and questions done: ${countDone(location.pathname)} of ${total}.`;
  });
  const footer = createElement(
    "p",
    { class: "tally-footer live-only" },
    count,
    createClearButton(
      "Clear this page",
      "Clear your finished tasks and your answers on this page?",
      [
        location.pathname,
      ],
    ),
    createClearButton(
      "Clear every lesson",
      "Clear your finished tasks and your answers in every lesson?",
      allPaths,
    ),
  );
  document.querySelector("article")!.insertBefore(footer, document.querySelector(".answers"));
}

/** Show the reader's progress on the current page, and keep it up to date. */
export function mountTallies(): void {
  const entries = [...document.querySelectorAll(NAVIGATION_ENTRY_SELECTOR)];
  entries.forEach(mountNavigationTally);
  const total = getPageMarkKeys().length;
  if (total === 0) return;
  refreshPageProgress();
  mountFooterTally(total, entries.map(getEntryPath));
}
