// The page: which of its screens the address names.

import { byId } from "../shared/dom.js";
import { showAnalysis } from "./analysis/screen.js";
import { showGames } from "./games.js";
import { onLine } from "./host.js";
import { showPlay } from "./lobby.js";
import { showPuzzles } from "./puzzles.js";
import { showReview } from "./review.js";
import { showRules } from "./rules.js";

/** @typedef {{path: string, query: URLSearchParams, signal: AbortSignal}} Arrival The signal comes on leaving. */

/** @type {Record<string, (arrival: Arrival) => unknown>} */
const SCREENS = { play: showPlay, analysis: showAnalysis, puzzles: showPuzzles, games: showGames, rules: showRules, review: showReview };
let stay = new AbortController();

/** @returns {void} */
function route() {
  const [, named, path, query] = /^#?\/?(\w*)\/?(\w*)[^?]*\??(.*?)\/?$/.exec(location.hash) ?? [];
  const screen = Object.hasOwn(SCREENS, named) ? named : "play";
  for (const name of Object.keys(SCREENS)) byId(`${name}-screen`).hidden = name !== screen;
  for (const anchor of document.querySelectorAll("nav a")) anchor.ariaCurrent = anchor.getAttribute("href") === `#${screen}` ? "page" : null;
  document.querySelectorAll("dialog").forEach((box) => box.close());
  document.body.classList.toggle("has-board", byId(`${screen}-screen`).classList.contains("screen"));
  stay.abort();
  stay = new AbortController();
  SCREENS[screen]({ path, query: new URLSearchParams(query), signal: stay.signal });
}

/** @type {Element | null} What the last click was on, if it may be clicked quickly again. */
let repeatable = null;
// The second half of a double click would act twice, or land on whatever the first has uncovered.
addEventListener(
  "click",
  (event) => {
    const target = /** @type {Element} */ (event.target).closest("[data-repeats], input, textarea");
    if (event.detail < 2 || (target && target === repeatable)) return void (repeatable = target);
    event.preventDefault();
    event.stopPropagation();
  },
  true,
);

onLine((isUp) => (byId("offline").hidden = isUp));
addEventListener("popstate", route);
route();
