/**
 * Disables the theme's single-key shortcuts (next page, previous page and search) while the reader
 * works in a code block, a question or a live figure, where those keys are input.
 * The theme listens on `window`, so the events are stopped at `document`.
 */

const THEME_SHORTCUT_KEYS = ["n", "p", ".", ",", "s", "f", "/"];
const INTERACTIVE_SELECTOR = ".snippet, .cell, .highlight, .question, .checker, [data-live]";

function isInteractive(target: EventTarget | null): boolean {
  return target instanceof Element && target.closest(INTERACTIVE_SELECTOR) !== null;
}

// The focused element is not enough: most of a figure is not focusable, and a button loses the
// focus when it is hidden or disabled.
let wasLastTargetInteractive = false;
for (const eventType of ["pointerdown", "focusin"]) {
  document.addEventListener(eventType, (event) => {
    wasLastTargetInteractive = isInteractive(event.target);
  }, { capture: true });
}

document.addEventListener("keydown", (event) => {
  const isInteracting = wasLastTargetInteractive || isInteractive(document.activeElement);
  if (isInteracting && THEME_SHORTCUT_KEYS.includes(event.key)) event.stopPropagation();
});
