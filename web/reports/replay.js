// One game of a report: a board to step through, and a chart of both engines' scores.

import { draw, place } from "../shared/board.js";
import { byId, html, svg } from "../shared/dom.js";
import { chip, duration, named, position, scoreText } from "./standings.js";

/**
 * @typedef {object} Replay
 * @property {import("./standings.js").League} league
 * @property {string} title
 * @property {[string, string]} names Black and White.
 * @property {string[]} moves All of them, with the opening's.
 * @property {number[]} times These two are only for the moves after the opening.
 * @property {import("./standings.js").Score[]} scores
 * @property {string} verdict
 * @property {boolean} hasFive
 */

const PLOT = { width: 400, height: 120 };
/** The score that is drawn half way to a win. Engines' scales differ, so this is only a picture. */
const HALF_WAY = 400;
const COLORS = ["black", "white"];
const replayBoard = svg("svg", { role: "img", "aria-label": "The board" });
const plyCursor = svg("line", { class: "now", y2: PLOT.height });
/** @type {Replay | undefined} */
let replayed;
/** The stones on the board. */
let stonesShown = 0;

/** @type {(game: Replay) => number} */
const openingLength = (game) => game.moves.length - game.scores.length;
/** @type {(game: Replay, stones: number) => number} */
const plotX = (game, stones) => (PLOT.width * Math.max(0, stones - openingLength(game))) / Math.max(1, game.scores.length);

/**
 * A score as a share of a win, from -1 to 1.
 * @param {import("./standings.js").Score} score
 * @returns {number | null}
 */
function leaning(score) {
  if (typeof score === "number") return score / (Math.abs(score) + HALF_WAY);
  if (score === null || !/^[+-]?m\d/i.test(score)) return null;
  return score.startsWith("-") ? -1 : 1;
}

/**
 * Each engine's scores as a line, above the middle where Black stands better.
 * @param {Replay} game
 * @returns {SVGSVGElement}
 */
function scoreChart(game) {
  const { width, height } = PLOT;
  const lines = COLORS.map((color, side) => {
    const corners = game.scores.flatMap((score, move) => {
      const [ply, share] = [openingLength(game) + move, leaning(score)];
      if (ply % 2 !== side || share === null) return [];
      return `${plotX(game, ply + 1)},${(height / 2) * (1 - (side ? -share : share))}`;
    });
    return svg("polyline", { class: color, points: [corners[0], ...corners].join(" ") });
  });
  const label = "Both engines' scores, move by move";
  const even = svg("line", { class: "even", x2: width, y1: height / 2, y2: height / 2 });
  const chart = svg("svg", { id: "chart", viewBox: `-6 -6 ${width + 12} ${height + 12}`, role: "img", "aria-label": label }, even, plyCursor, ...lines);
  chart.addEventListener("click", (event) => {
    const { x } = new DOMPoint(event.clientX, event.clientY).matrixTransform(chart.getScreenCTM()?.inverse());
    showStones(openingLength(game) + Math.round((x / width) * game.scores.length));
  });
  return chart;
}

/**
 * The stones of one colour that stand five or more in a row with the last.
 * @param {import("../shared/board.js").Scene} scene
 * @returns {string[]}
 */
function winningLine(scene) {
  const own = scene.stones.filter((_, ply) => (scene.stones.length - ply) % 2);
  const byPlace = new Map(own.map(({ point }) => [String(place(scene, point)), point]));
  const [x, y] = place(scene, scene.last ?? "");
  /** @type {(dx: number, dy: number, steps?: number) => string[]} */
  const run = (dx, dy, steps = 1) => {
    const point = byPlace.get(String([x + steps * dx, y + steps * dy]));
    return point ? [point, ...run(dx, dy, steps + 1)] : [];
  };
  const lines = [[1, 0], [0, 1], [1, 1], [1, -1]].map(([dx, dy]) => [...run(dx, dy, 0), ...run(-dx, -dy)]);
  return lines.filter((line) => line.length >= 5).flat();
}

/**
 * A side's name, with its last score and its time so far.
 * @param {Replay} game
 * @param {number} side
 * @returns {HTMLElement}
 */
function player(game, side) {
  const first = openingLength(game);
  const own = [...game.scores.keys()].filter((move) => first + move < stonesShown && (first + move) % 2 === side);
  const used = own.reduce((sum, move) => sum + game.times[move], 0);
  return html(
    "div",
    { class: "player" },
    chip(COLORS[side]),
    named(game.names[side]),
    html("span", { class: "faint" }, duration(used)),
    html("b", { class: "score" }, scoreText(game.scores[own.at(-1) ?? -1] ?? null)),
  );
}

/**
 * @param {number} count
 * @returns {void}
 */
function showStones(count) {
  const game = replayed;
  if (!game) return;
  stonesShown = Math.max(0, Math.min(game.moves.length, count));
  const scene = position(game.league, game.moves.slice(0, stonesShown));
  draw(replayBoard, { ...scene, five: game.hasFive && stonesShown === game.moves.length ? winningLine(scene) : [] });
  byId("players").replaceChildren(player(game, 0), player(game, 1));
  const time = game.times[stonesShown - 1 - openingLength(game)];
  const move = `Move ${stonesShown} of ${game.moves.length}: ${scene.last}, ${time === undefined ? "from the opening" : `in ${duration(time)}`}`;
  byId("move").textContent = stonesShown ? move : "The empty board";
  for (const end of ["x1", "x2"]) plyCursor.setAttribute(end, String(plotX(game, stonesShown)));
}

/**
 * Shows a game at its end.
 * @param {Replay} game
 * @returns {void}
 */
export function replay(game) {
  replayed = game;
  byId("game-title").textContent = game.title;
  byId("verdict").textContent = game.verdict;
  byId("scores").replaceChildren(scoreChart(game));
  showStones(game.moves.length);
}

/** @returns {void} */
export function setUpReplay() {
  byId("board").append(replayBoard);
  /** @type {Record<string, number>} Each button has its key's name. */
  const strides = { Home: -Infinity, ArrowLeft: -1, ArrowRight: 1, End: Infinity };
  for (const [key, stride] of Object.entries(strides)) byId(key).addEventListener("click", () => showStones(stonesShown + stride));
  document.addEventListener("keydown", (event) => {
    if (!(event.key in strides) || event.altKey || event.target instanceof HTMLSelectElement) return;
    event.preventDefault();
    showStones(stonesShown + strides[event.key]);
  });
}
