// The page: its three screens, and the way to a table.

import { byId } from "./dom.js";
import { ask, cause, recall, remember } from "./link.js";
import { showPuzzles } from "./puzzles.js";
import { showRules } from "./rules.js";
import { freeze, showLink, visit } from "./table.js";

const LEVELS = ["easy", "normal", "strong", "master", "full"];
const dialog = /** @type {HTMLDialogElement} */ (byId("new-dialog"));
const form = /** @type {HTMLFormElement} */ (byId("new-form"));
const opponent = /** @type {HTMLSelectElement} */ (byId("opponent"));
const hostName = /** @type {HTMLInputElement} */ (byId("host-name"));

/** @returns {HTMLOptionElement[]} */
function levelOptions() {
  /** @type {(level: string) => string} */
  const label = (level) => `Computer: ${level === "full" ? "full strength" : level}`;
  return LEVELS.map((level) => new Option(label(level), level, false, level === "normal"));
}

/** @returns {HTMLOptionElement[]} */
function sizeOptions() {
  const others = Array.from({ length: 18 }, (_, n) => n + 5).filter((side) => side !== 15 && side !== 11);
  /** @type {(side: number) => string} */
  const label = (side) => `${side}×${side}${side === 11 ? ", for a quick game" : ""}`;
  return [15, 11, ...others].map((side) => new Option(label(side), String(side)));
}

/** @returns {string | undefined} The token in the page's address. */
function addressedTable() {
  return /^\/t\/(\w+)/.exec(location.pathname)?.[1];
}

/**
 * Opens the table that the form describes, and sits down at it.
 * @param {"pushState" | "replaceState"} step How its address enters the history.
 * @returns {Promise<void>}
 */
async function openTable(step) {
  const wish = { ...Object.fromEntries(new FormData(form)), name: hostName.value.trim() || "Player" };
  /** @type {{table: string, key: string}} */
  const { table, key } = await ask("/api/tables", wish);
  remember(`key.${table}`, key);
  remember("table", table);
  remember("name", hostName.value);
  history[step](null, "", `/t/${table}${location.hash}`);
  visit(table);
}

/**
 * Goes to the table in the address, or else back to the last one, or else to a new game.
 * @returns {void}
 */
function arrive() {
  /** @returns {void} */
  const begin = () => void openTable("replaceState").catch((error) => freeze(cause(error)));
  const [addressed, last] = [addressedTable(), recall("table")];
  if (addressed) return visit(addressed);
  if (!last) return begin();
  history.replaceState(null, "", `/t/${last}${location.hash}`);
  visit(last, begin);
}

/** @returns {void} */
function showScreen() {
  const screen = ["puzzles", "rules"].find((name) => location.hash === `#${name}`) ?? "play";
  for (const anchor of document.querySelectorAll("nav a")) {
    const name = anchor.getAttribute("href")?.slice(1);
    byId(`${name}-screen`).hidden = name !== screen;
    anchor.ariaCurrent = name === screen ? "page" : null;
  }
  if (screen === "puzzles") void showPuzzles();
  if (screen === "rules") showRules();
}

/** @returns {void} */
function offerNewGame() {
  byId("new-refusal").textContent = "";
  hostName.required = opponent.value === "remote";
  if (!dialog.open) dialog.showModal();
}

opponent.prepend(...levelOptions());
opponent.value = "normal";
opponent.onchange = offerNewGame;
byId("seat-level").append(...levelOptions());
byId("size").append(...sizeOptions());
hostName.value = recall("name");
byId("new-game").onclick = offerNewGame;
byId("new-cancel").onclick = () => dialog.close();
byId("invite").onclick = () => {
  if (showLink()) return;
  opponent.value = "remote";
  offerNewGame();
  hostName.focus();
};
form.onsubmit = (event) => {
  event.preventDefault();
  openTable("pushState").then(
    () => dialog.close(),
    (error) => (byId("new-refusal").textContent = cause(error)),
  );
};
addEventListener("hashchange", showScreen);
addEventListener("popstate", () => addressedTable() && arrive());
showScreen();
arrive();
