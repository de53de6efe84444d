// A running match: the boards in play with their clocks and lines, and the standings.

import { draw } from "../shared/board.js";
import { byId, capital, html, svg } from "../shared/dom.js";
import { chip, crosstable, duration, gameText, leagueLine, named, position, ranking } from "./standings.js";
import { reasonText, scoreText } from "./standings.js";

/**
 * @typedef {object} Side
 * @property {string} name
 * @property {number | null} thinking_ms Only for the side to move.
 * @property {number | null} left_ms
 * @property {{score: import("./standings.js").Score, depth: string | null, line: string | null}} thought
 */
/**
 * @typedef {object} LiveGame
 * @property {number} game
 * @property {string[]} moves
 * @property {Side[]} sides Black and White.
 * @property {{winner: string | null, reason: string} | null} ending
 */
/** @typedef {{league: import("./standings.js").League | null, news: string[]}} Results */
/** @typedef {{card: HTMLElement, heading: HTMLElement, board: SVGSVGElement, sides: HTMLElement, drawn: string}} Panel */

/** The pause between two looks at the match, and between two tries to reach it. */
const PAUSE = { live: 200, lost: 1000 };
/** @type {Panel[]} */
const panels = [];
/** @type {import("./standings.js").League | null} */
let league = null;
/** The edition of the results that is shown. */
let edition = 0;
let isOver = false;

/**
 * @param {Side} side
 * @param {number} place
 * @returns {HTMLElement[]}
 */
function sideRows({ name, thinking_ms, left_ms, thought }, place) {
  const time = left_ms ?? thinking_ms;
  const row = html(
    "div",
    { class: thinking_ms === null ? "player" : "player to-move" },
    chip(place ? "white" : "black"),
    named(name),
    html("b", { class: "score" }, scoreText(thought.score)),
    html("span", { class: "clock" }, time === null ? "–" : duration(time)),
  );
  const line = [thought.depth && `depth ${thought.depth}`, thought.line].filter(Boolean).join(" · ");
  return [row, html("div", { class: "faint line", title: line }, line)];
}

/** @returns {Panel} */
function newPanel() {
  const [heading, sides] = [html("h2"), html("div", { class: "sides" })];
  const board = svg("svg", { role: "img", "aria-label": "The board" });
  const card = html("section", { class: "card" }, heading, board, sides);
  byId("boards").append(card);
  return { card, heading, board, sides, drawn: "" };
}

/**
 * @param {import("./standings.js").League} league
 * @param {LiveGame[]} games
 * @returns {void}
 */
function showBoards(league, games) {
  for (const { card } of panels.splice(games.length)) card.remove();
  byId("live").classList.toggle("many", games.length !== 1);
  games.forEach(({ game, moves, sides, ending }, place) => {
    const panel = (panels[place] ??= newPanel());
    const result = ending?.winner ? `${capital(ending.winner)} wins` : "Draw";
    const state = ending ? `${result} · ${reasonText(ending.reason)}` : `move ${moves.length + 1}`;
    panel.heading.replaceChildren(`Game ${game} `, html("span", { class: "faint" }, state));
    panel.sides.replaceChildren(...sides.flatMap(sideRows));
    const key = gameText(league) + moves.join("");
    if (panel.drawn !== key) draw(panel.board, position(league, moves));
    panel.drawn = key;
  });
}

/**
 * @param {string} tournament
 * @param {Results} results
 * @returns {void}
 */
function showResults(tournament, results) {
  league = results.league;
  if (!league) return;
  const title = [tournament, league.name].filter(Boolean).join(" · ") || gameText(league);
  document.title = `${title} · Kaya match`;
  byId("title").textContent = title;
  byId("summary").textContent = leagueLine(league);
  for (const [id, content] of Object.entries({ ranking: ranking(league), crosstable: crosstable(league) })) {
    const scrolled = byId(id).firstElementChild?.scrollLeft ?? 0;
    byId(id).replaceChildren(content);
    content.scrollLeft = scrolled;
  }
  const news = results.news.length ? results.news : ["No game has ended yet."];
  byId("news").replaceChildren(...news.map((line) => html("li", {}, line)));
  byId("live").hidden = false;
}

/**
 * @param {string} text
 * @param {string} kind
 * @returns {void}
 */
function showState(text, kind) {
  if (byId("state").textContent !== text) byId("state").textContent = text;
  byId("state").className = kind;
  byId("so-far").hidden = kind !== "running";
}

/**
 * Looks at the match for ever. One that is resumed on the same port is found again.
 * @returns {Promise<void>}
 */
async function follow() {
  let pause = PAUSE.live;
  try {
    /** @type {{title: string, edition: number, over: boolean, boards: LiveGame[], results: Results | null}} */
    const now = await (await fetch(`/api/live/${edition}`)).json();
    if (now.results) showResults(now.title, now.results);
    [edition, isOver] = [now.edition, now.over];
    if (league) showBoards(league, now.boards);
    showState(isOver ? "Ended" : "Live", isOver ? "" : "running");
  } catch (error) {
    // That is how a fetch fails.
    if (!(error instanceof TypeError)) throw error;
    [edition, pause] = [0, PAUSE.lost];
    if (!isOver) showState("Not running; waiting for it to resume", "lost");
  } finally {
    setTimeout(follow, pause);
  }
}

follow();
