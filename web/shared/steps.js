// The buttons and keys that step through a game.

import { html, svg } from "./dom.js";
import { t } from "./text.js";

/**
 * Calls `act` with each key that is pressed while `screen` shows, unless a field or a dialog needs it.
 * @param {HTMLElement} screen
 * @param {(event: KeyboardEvent) => boolean} act It says whether it has used the key.
 * @returns {void}
 */
export function onKey(screen, act) {
  document.addEventListener("keydown", (event) => {
    const isTaken = event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey;
    const isTyped = event.target instanceof Element && event.target.closest("input, textarea, select, dialog");
    if (!screen.hidden && !isTaken && !isTyped && act(event)) event.preventDefault();
  });
}

/**
 * @param {HTMLElement} screen
 * @param {(stride: number) => void} step
 * @returns {HTMLElement}
 */
export function stepButtons(screen, step) {
  /** @type {[string, string, number, string][]} */
  const controls = [
    ["Home", t("First move"), -Infinity, "M4 3v10M12 3L7 8l5 5"],
    ["ArrowLeft", t("Previous move"), -1, "M10.5 3l-5 5 5 5"],
    ["ArrowRight", t("Next move"), 1, "M5.5 3l5 5-5 5"],
    ["End", t("Last move"), Infinity, "M12 3v10M4 3l5 5-5 5"],
  ];
  onKey(screen, (event) => controls.some(([key, , stride]) => key === event.key && (step(stride), true)));
  const buttons = controls.map(([, label, stride, d]) => {
    const icon = svg("svg", { class: "icon", viewBox: "0 0 16 16" }, svg("path", { d }));
    const button = html("button", { "aria-label": label, title: label, "data-repeats": "" }, icon);
    button.onclick = () => step(stride);
    return button;
  });
  return html("div", { class: "steps" }, ...buttons);
}
