// A league's results, as both the watch page and the report show them.

import { capital, html, svg } from "../shared/dom.js";

/** @typedef {{wins: number, losses: number, draws: number}} Outcomes */
/** @typedef {{estimate: number, low: number | null, high: number | null}} Rating */
/** @typedef {number | string | null} Score What an engine printed: a number, or a word such as +M9. */
/**
 * @typedef {object} Entrant
 * @property {string} name
 * @property {string | null} version
 * @property {number | null} group
 * @property {number | null} rank
 * @property {Rating | null} rating
 * @property {number | null} los
 * @property {Outcomes} total
 * @property {(Outcomes | null)[]} against
 * @property {Outcomes} black
 * @property {Outcomes} white
 * @property {{moves: number, total_ms: number, longest_move_ms: number, longest_game_ms: number}} time
 * @property {Record<string, number>} forfeits
 * @property {number} error_lines
 * @property {{clock: string, nodes: number | null, depth: number | null, memory_mb: number}} limits
 */
/**
 * @typedef {object} League
 * @property {string} name
 * @property {string} rule
 * @property {number} width
 * @property {number} height
 * @property {boolean} swap2
 * @property {number} games
 * @property {number} planned
 * @property {{name: string, elo: number} | null} anchor
 * @property {Entrant[]} engines
 * @property {Outcomes} black
 * @property {Record<string, number>} endings
 * @property {string[]} excused
 * @property {string[]} withdrawn
 * @property {{elo0: number, elo1: number, llr: number, h1_accepted: boolean | null} | null} sprt
 */
/** @typedef {Node | string} Content */

/** @type {(number: number) => string} */
export const figure = (number) => number.toLocaleString("en");
/** @type {(outcomes: Outcomes) => number} */
export const played = ({ wins, losses, draws }) => wins + losses + draws;
/** @type {(outcomes: Outcomes) => number} */
const points = ({ wins, draws }) => wins + draws / 2;
/** @type {(outcomes: Outcomes) => string} */
export const percent = (outcomes) => (played(outcomes) ? `${Math.round((100 * points(outcomes)) / played(outcomes))}%` : "–");
/** @type {(outcomes: Outcomes) => string} */
export const record = ({ wins, losses, draws }) => `${wins}-${losses}-${draws}`;
/** @type {(name: string) => HTMLElement} */
export const named = (name) => html("bdi", {}, name);
/** @type {(reason: string) => string} */
export const reasonText = (reason) => (reason === "board_full" ? "full board" : reason.replace("_", " "));
/** @type {(score: Score) => string} */
export const scoreText = (score) => (typeof score === "number" && score > 0 ? `+${score}` : String(score ?? "–"));
/** @type {(league: League) => string} */
export const gameText = ({ rule, width, height, swap2 }) => `${capital(rule)} ${width}×${height}${swap2 ? ", swap2" : ""}`;
/** @type {(color: string) => HTMLElement} */
export const chip = (color) => html("span", { class: `chip ${color}`, role: "img", "aria-label": capital(color) });

/**
 * @param {number} ms
 * @returns {string}
 */
export function duration(ms) {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (ms < 60_000) return `${(ms / 1000).toFixed(1)} s`;
  return `${Math.floor(ms / 60_000)}:${String(Math.floor(ms / 1000) % 60).padStart(2, "0")}`;
}

/**
 * A match's board, on which row 1 is at the top, as in the protocol.
 * @param {League} league
 * @param {string[]} moves
 * @returns {import("../shared/board.js").Scene}
 */
export function position({ width, height }, moves) {
  /** @type {import("../shared/board.js").Stone[]} */
  const stones = moves.map((point, ply) => ({ point, color: ply % 2 ? "white" : "black" }));
  return { width, height, rows: "top", stones, last: moves.at(-1) };
}

/**
 * @param {[Content, string][]} columns Each one's title, and the classes of its cells.
 * @param {Content[][]} rows
 * @returns {HTMLElement}
 */
export function table(columns, rows) {
  const titles = columns.map(([title, classes]) => html("th", { class: classes, scope: "col" }, title));
  /** @type {(cells: Content[]) => HTMLElement} */
  const row = (cells) => {
    const span = cells.length === 1 ? { colspan: columns.length, class: "faint note" } : null;
    return html("tr", {}, ...cells.map((cell, n) => html("td", span ?? { class: columns[n][1] }, cell)));
  };
  const parts = [html("thead", {}, html("tr", {}, ...titles)), html("tbody", {}, ...rows.map(row))];
  return html("div", { class: "scroller" }, html("table", {}, ...parts));
}

/**
 * The line under the page's heading.
 * @param {League} league
 * @returns {string}
 */
export function leagueLine(league) {
  const { games, planned, engines, sprt } = league;
  const clocks = new Set(engines.map((engine) => engine.limits.clock));
  const verdict = sprt?.h1_accepted === null ? "undecided" : `${sprt?.h1_accepted ? "H1" : "H0"} accepted`;
  const parts = [
    gameText(league),
    clocks.size === 1 && engines.every(({ limits }) => !limits.nodes && !limits.depth) && [...clocks][0],
    games === planned ? `${figure(games)} games` : `${figure(games)} of ${figure(planned)} games`,
    sprt && `SPRT ${sprt.elo0},${sprt.elo1}: LLR ${sprt.llr.toFixed(2)}, ${verdict}`,
  ];
  return parts.filter(Boolean).join(" · ");
}

/**
 * A scale that holds all the ratings and their intervals, with round numbers to mark on it.
 * @param {Rating[]} ratings
 * @returns {{ticks: number[], x: (elo: number) => string}}
 */
function ratingScale(ratings) {
  const values = ratings.flatMap(({ estimate, low, high }) => [low ?? estimate - 50, high ?? estimate + 50]);
  const margin = 0.1 * (Math.max(...values) - Math.min(...values)) || 50;
  const [least, most] = [Math.min(...values) - margin, Math.max(...values) + margin];
  const step = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000].find((it) => (most - least) / it < 4.5) ?? 5000;
  const ticks = [];
  for (let tick = Math.ceil((least + margin / 2) / step) * step; tick < most - margin / 2; tick += step) ticks.push(tick + 0);
  return { ticks, x: (elo) => `${(100 * (elo - least)) / (most - least)}%` };
}

/**
 * The ranking, with each rating and its interval drawn on one scale.
 * @param {League} league
 * @returns {HTMLElement}
 */
export function ranking({ engines, anchor }) {
  const { ticks, x } = ratingScale(engines.flatMap((engine) => engine.rating ?? []));
  /** @type {(elo: number) => string} */
  const elo = (value) => (anchor ? String(Math.round(value) + 0) : scoreText(Math.round(value) + 0));
  /** @type {(rating: Rating) => string} */
  const interval = ({ low, high }) => {
    if (low !== null && high !== null) return low === high ? "anchor" : `${elo(low)} to ${elo(high)}`;
    if (high !== null) return `at most ${elo(high)}`;
    return low === null ? "unbounded" : `at least ${elo(low)}`;
  };
  /** @type {(rating: Rating) => SVGElement} */
  const bar = (rating) => {
    const middle = x(rating.estimate);
    /** @type {(end: number | null, edge: string) => SVGElement} */
    const arm = (end, edge) =>
      svg("line", { class: end === null ? "arm open" : "arm", x1: middle, x2: end === null ? edge : x(end), y1: "50%", y2: "50%" });
    return svg(
      "svg",
      { class: "interval", role: "img", "aria-label": interval(rating) },
      ...ticks.map((tick) => svg("line", { class: "tick", x1: x(tick), x2: x(tick), y2: "100%" })),
      arm(rating.low, "0%"),
      arm(rating.high, "100%"),
      svg("circle", { cx: middle, cy: "50%", r: 5 }),
    );
  };
  const rows = engines.flatMap(({ name, version, group, rank, rating, los, total }, place) => {
    const cells = [
      String(rank ?? "–"),
      html("span", {}, html("b", {}, named(name)), version ? html("span", { class: "faint" }, " ", named(version)) : ""),
      html("b", {}, rating ? elo(rating.estimate) : "–"),
      rating ? bar(rating) : "",
      rating ? interval(rating) : "",
      los === null ? "" : `${Math.round(100 * los)}%`,
      `${figure(points(total))} / ${figure(played(total))}`,
    ];
    const isApart = place > 0 && group !== null && group !== engines[place - 1].group;
    return isApart ? [["No games connect the engines below with those above, so their ratings do not compare."], cells] : [cells];
  });
  const axis = svg("svg", { class: "axis", "aria-hidden": "true" }, ...ticks.map((tick) => svg("text", { x: x(tick), y: "70%" }, elo(tick))));
  const los = html("abbr", { title: "The likelihood that it is stronger than the next" }, "LOS");
  return table(
    [["", "faint"], ["Engine", "name"], ["Rating", "number"], [axis, "plot"], ["95% interval", "number faint wide"], [los, "number wide"], ["Points", "number"]],
    rows,
  );
}

/**
 * Each engine's wins-losses-draws against each other.
 * @param {League} league
 * @param {(one: string, other: string) => void} [pick] Called when a meeting is clicked.
 * @returns {HTMLElement}
 */
export function crosstable({ engines }, pick) {
  /** @type {(engine: Entrant, outcomes: Outcomes | null, opponent: string) => Content} */
  const cell = (engine, outcomes, opponent) => {
    if (!outcomes) return html("span", { class: "faint" }, engine.name === opponent ? "" : "–");
    const lead = (2 * points(outcomes)) / played(outcomes) - 1;
    const title = `${engine.name} against ${opponent}: ${percent(outcomes)}`;
    const box = html(pick ? "button" : "span", { class: `meeting ${lead < 0 ? "behind" : "ahead"}`, title }, record(outcomes));
    box.style.setProperty("--lead", `${Math.round(32 * Math.abs(lead))}%`);
    box.addEventListener("click", () => pick?.(engine.name, opponent));
    return box;
  };
  /** @type {[Content, string][]} */
  const opponents = engines.map(({ name }) => [html("bdi", { title: name }, name), "cell"]);
  const rows = engines.map((engine) => [
    html("b", {}, named(engine.name)),
    ...engine.against.map((outcomes, place) => cell(engine, outcomes, engines[place].name)),
    percent(engine.total),
  ]);
  return table([["", "name fixed"], ...opponents, ["Score", "number"]], rows);
}
