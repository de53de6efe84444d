// The analysis board: its parts put together, its drawers and its keys.

import { byId } from "../../shared/dom.js";
import { onKey, stepButtons } from "../../shared/steps.js";
import { choose } from "./editing.js";
import { toggleEngine } from "./engine.js";
import "./files.js";
import { prune, step, switchVariation } from "./moves.js";

export { arrive as showAnalysis } from "./study.js";

const screen = byId("analysis-screen");
const drawers = [...byId("toolbar").querySelectorAll("[aria-controls]")];

for (const clicked of drawers) {
  clicked.addEventListener("click", () => {
    for (const drawer of drawers) {
      const isOpen = drawer === clicked && drawer.ariaExpanded !== "true";
      drawer.ariaExpanded = String(isOpen);
      byId(drawer.getAttribute("aria-controls") ?? "").hidden = !isOpen;
    }
    // A tool that is out of sight would make the next click a surprise.
    choose("move");
  });
}

byId("analysis-lead").append(stepButtons(screen, step));
onKey(screen, ({ key, target }) => {
  const isOnControl = target instanceof Element && target.closest("button, a");
  const action = { ArrowUp: () => switchVariation(-1), ArrowDown: () => switchVariation(1), Delete: prune, " ": isOnControl ? undefined : toggleEngine }[key];
  action?.();
  return action !== undefined;
});
