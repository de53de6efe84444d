// A player's tables, finished games and analyses.

import { draw } from "../shared/board.js";
import { byId, html, svg } from "../shared/dom.js";
import { deleteStudy, listStudies } from "./analysis/saving.js";
import { button, confirmed, notices, showOnly } from "./controls.js";
import { call } from "./host.js";
import { say, t } from "./language.js";
import { addressOf, resultText, sceneOf, setting } from "./sheet.js";

const notify = notices("games-notice");
const TIME = new Intl.DateTimeFormat(document.documentElement.lang, { dateStyle: "medium", timeStyle: "short" });
/** The analyses that are listed at a time. */
const PAGE = 24;

/**
 * @param {string} href
 * @param {Sheet} game
 * @param {string} title
 * @param {string[]} lines
 * @returns {HTMLElement}
 */
function entry(href, game, title, ...lines) {
  const board = svg("svg", { "aria-hidden": "true" });
  draw(board, { ...sceneOf(game), bare: true });
  const details = [...lines, setting(game)].map((line) => html("div", { class: "faint" }, line));
  return html("li", { class: "card" }, html("a", { href }, board, html("div", {}, html("b", {}, title), ...details)));
}

/** @type {(names: string[]) => string} */
const versus = ([black, white]) => t("{0} against {1}", black || t("Black"), white || t("White"));

/**
 * @param {AbortSignal} signal
 * @returns {Promise<void>}
 */
async function listTables(signal) {
  const tables = await call("tables", {}, { signal });
  for (const { table, view } of tables) {
    const [names, score] = [view.seats.map(({ name }) => say(name)), view.seats.map((seat) => seat.score).join(" : ")];
    byId("table-list").append(entry(`#play/${table}`, view.game, versus(names), say(view.status), `${t("Round {0}", view.round + 1)} · ${score}`));
  }
}

/**
 * @param {AbortSignal} signal
 * @returns {Promise<void>}
 */
async function listGames(signal) {
  showOnly({ "more-games": false });
  const { games, has_more } = await call("games", { skipped: byId("game-list").childElementCount }, { signal });
  for (const { time, game } of games) {
    const when = new Date(1000 * time);
    const href = addressOf("review", { ...game, date: when.toISOString().slice(0, 10) });
    byId("game-list").append(entry(href, game, versus(game.names), resultText(game), TIME.format(when)));
  }
  showOnly({ "more-games": has_more });
  byId("more-games").onclick = () => listGames(signal).catch(notify);
}

/**
 * @param {AbortSignal} signal
 * @returns {Promise<void>}
 */
async function listAnalyses(signal) {
  const [studies, list] = [await listStudies(), byId("study-list")];
  if (signal.aborted) return;
  for (const { id, time, game, moves } of studies.slice(list.childElementCount).slice(0, PAGE)) {
    const title = game.title || (game.names.some(Boolean) ? versus(game.names) : t("Analysis"));
    const item = entry(`#analysis/${id}`, game, title, t("Moves in the tree: {0}", moves), TIME.format(time));
    const remove = async () => {
      if (await confirmed(t("Delete this analysis, with its variations and comments?"), t("Delete"))) await deleteStudy(id).then(() => item.remove());
    };
    item.append(button("×", () => void remove().catch(notify), { class: "close", "aria-label": t("Delete") }));
    list.append(item);
  }
  showOnly({ "more-studies": studies.length > list.childElementCount });
  byId("more-studies").onclick = () => listAnalyses(signal).catch(notify);
}

/**
 * @param {import("./main.js").Arrival} arrival
 * @returns {void}
 */
export function showGames({ signal }) {
  notify("");
  for (const id of ["table-list", "game-list", "study-list"]) byId(id).replaceChildren();
  for (const list of [listTables, listGames, listAnalyses]) list(signal).catch(notify);
}
