// The published report of a match or a tournament. src/arena/report/page.rs writes its data.

import { draw } from "../shared/board.js";
import { byId, capital, html, svg } from "../shared/dom.js";
import { replay, setUpReplay } from "./replay.js";
import { chip, crosstable, duration, figure, gameText, leagueLine, named, percent, played } from "./standings.js";
import { position, ranking, reasonText, record, table } from "./standings.js";

/** @typedef {import("./standings.js").Outcomes} Tally */
/**
 * @typedef {object} Details
 * @property {{moves: string, black: Tally}[]} openings
 * @property {string | null} warning
 * @property {{first: number, names: string[], reasons: string[], rows: number[]}} index
 */
/** @typedef {import("./standings.js").League & Details} FullLeague */

/** @type {{title: string, batch: number, leagues: FullLeague[]}} */
const report = JSON.parse(byId("report").textContent ?? "").data;
/** The numbers that the index has for each game. */
const ROW = 7;
const RESULTS = ["0–1", "½–½", "1–0"];
const FILTERS = ["engine", "opponent", "outcome", "ending"];
let league = report.leagues[0];
/** The place of the opening whose games are listed, or -1 for all. */
let chosenOpening = -1;
/** The place of the game on the board. */
let openGame = -1;

/** @type {(id: string) => HTMLSelectElement} */
const menu = (id) => /** @type {HTMLSelectElement} */ (byId(id));
/** @type {(moves: string) => string[]} */
const split = (moves) => moves.match(/[a-z]\d+/g) ?? [];

/**
 * What the index says of the game at `place`.
 * @param {number} place
 */
function entry(place) {
  const { names, reasons, rows } = league.index;
  const [number, black, white, halfPoints, reason, opening, stones] = rows.slice(ROW * place, ROW * (place + 1));
  return { number, black: names[black], white: names[white], halfPoints, reason: reasons[reason], opening, stones };
}

/**
 * The moves, times, scores and detail of the game at `place`, once that part of the page has come.
 * @param {number} place
 * @returns {Promise<[string, number[], import("./standings.js").Score[], string]>}
 */
async function contents(place) {
  const overall = league.index.first + place;
  const batch = Math.floor(overall / report.batch);
  while (document.readyState === "loading" && !document.getElementById(`batch-${batch + 1}`)) {
    await new Promise((resume) => setTimeout(resume, 20));
  }
  return JSON.parse(byId(`batch-${batch}`).textContent ?? "")[overall % report.batch];
}

/**
 * @param {number} place
 * @returns {Promise<void>}
 */
async function showGame(place) {
  const [shownLeague, { number, black, white, halfPoints, reason, opening }] = [league, entry(place)];
  openGame = place;
  for (const row of byId("list").children) row.ariaCurrent = row.id === `game-${place}` ? "true" : null;
  const [moves, times, scores, detail] = await contents(place);
  if (openGame !== place || league !== shownLeague) return;
  const result = ["White wins", "Draw", "Black wins"][halfPoints];
  replay({
    league,
    title: `Game ${number}`,
    names: [black, white],
    moves: split(league.openings[opening].moves + moves),
    times,
    scores,
    verdict: `${result} · ${reasonText(reason)}${detail && `: ${detail}`}`,
    hasFive: reason === "five",
  });
}

/**
 * Shows `items` in `id`, a page at a time, with buttons in `id`-pages.
 * @template T
 * @param {string} id
 * @param {T[]} items
 * @param {number} size
 * @param {(item: T) => HTMLElement} render
 * @param {number} [first]
 * @returns {void}
 */
function paged(id, items, size, render, first = 0) {
  byId(id).replaceChildren(...items.slice(first, first + size).map(render));
  /** @type {(label: string, next: number) => HTMLElement} */
  const turn = (label, next) => {
    const button = html("button", next < 0 || next >= items.length ? { disabled: "" } : {}, label);
    button.addEventListener("click", () => paged(id, items, size, render, next));
    return button;
  };
  const range = `${figure(first + 1)}–${figure(Math.min(first + size, items.length))} of ${figure(items.length)}`;
  const parts = [turn("Previous", first - size), html("span", { class: "faint" }, range), turn("Next", first + size)];
  byId(`${id}-pages`).replaceChildren(...(items.length > size ? parts : []));
}

/**
 * @param {number} place
 * @returns {HTMLElement}
 */
function gameRow(place) {
  const { number, black, white, halfPoints, reason, stones } = entry(place);
  /** @type {(color: string, name: string, hasWon: boolean) => HTMLElement} */
  const side = (color, name, hasWon) => html("span", { class: hasWon ? "side won" : "side" }, chip(color), named(name));
  const row = html(
    "button",
    { id: `game-${place}`, ...(place === openGame && { "aria-current": "true" }) },
    html("span", { class: "faint" }, String(number)),
    side("black", black, halfPoints === 2),
    html("span", {}, RESULTS[halfPoints]),
    side("white", white, halfPoints === 0),
    html("span", { class: "faint how" }, `${reasonText(reason)}, ${stones} stones`),
  );
  row.addEventListener("click", () => {
    history.replaceState(null, "", `#league=${report.leagues.indexOf(league) + 1}&game=${number}`);
    showGame(place);
    byId("viewer").scrollIntoView({ block: "nearest" });
  });
  return row;
}

/**
 * Lists the games that pass the filters, and returns their places.
 * @returns {number[]}
 */
function listGames() {
  const [engine, opponent, outcome, ending] = FILTERS.map((id) => menu(id).value);
  /** @type {(place: number) => boolean} */
  const passes = (place) => {
    const { black, white, halfPoints, reason, opening } = entry(place);
    /** @type {(own: string, other: string, got: number) => boolean} */
    const fits = (own, other, got) =>
      (!engine || own === engine) && (!opponent || other === opponent) && (!outcome || Number(outcome) === got);
    // Until an engine is chosen, a result is Black's.
    const isMet = fits(black, white, halfPoints) || (Boolean(engine || !outcome) && fits(white, black, 2 - halfPoints));
    return isMet && (!ending || reason === ending) && (chosenOpening < 0 || opening === chosenOpening);
  };
  const { rows } = league.index;
  const places = [...Array(rows.length / ROW).keys()].filter(passes).sort((a, b) => rows[ROW * a] - rows[ROW * b]);
  const labels = engine ? ["Its wins", "Draws", "Its losses"] : ["Black wins", "Draws", "White wins"];
  labels.forEach((label, n) => (menu("outcome").options[n + 1].text = label));
  byId("every-opening").hidden = chosenOpening < 0;
  byId("every-opening").textContent = `Opening ${chosenOpening + 1} ✕`;
  byId("no-games").hidden = places.length > 0;
  paged("list", places, 10, gameRow);
  return places;
}

/**
 * Sets every filter, and goes to the first game that passes.
 * @param {Record<string, string>} values
 * @param {number} [opening]
 * @returns {void}
 */
function filterGames(values, opening = -1) {
  for (const id of FILTERS) menu(id).value = values[id] ?? "";
  chosenOpening = opening;
  const [first] = listGames();
  if (first !== undefined) showGame(first);
  byId("games").scrollIntoView();
}

/**
 * Black's wins, the draws and White's wins, to scale.
 * @param {Tally} black
 * @returns {HTMLElement}
 */
function colorBar({ wins, draws, losses }) {
  const parts = Object.entries({ black: wins, drawn: draws, white: losses }).map(([kind, count]) => {
    const part = html("span", { class: kind });
    part.style.flexGrow = String(count);
    return part;
  });
  const label = `Black won ${figure(wins)}, White won ${figure(losses)}, and ${figure(draws)} were drawn`;
  return html("span", { class: "shares", role: "img", "aria-label": label, title: label }, ...parts);
}

/**
 * @param {number} place
 * @returns {HTMLElement}
 */
function openingCard(place) {
  const { moves, black } = league.openings[place];
  const board = svg("svg", { role: "img", "aria-label": moves || "The empty board" });
  draw(board, { ...position(league, split(moves)), bare: true, last: undefined });
  const caption = html("span", { class: "caption" }, html("b", {}, String(place + 1)), record(black));
  const card = html("button", { title: moves }, board, colorBar(black), caption);
  card.addEventListener("click", () => filterGames({}, place));
  return card;
}

/** @returns {void} */
function showColors() {
  /** @type {(outcomes: Tally) => string[]} */
  const cells = (outcomes) => [percent(outcomes), record(outcomes)];
  const rows = league.engines.map(({ name, black, white }) => [named(name), ...cells(black), ...cells(white)]);
  const { wins, losses, draws } = league.black;
  byId("colors").replaceChildren(
    colorBar(league.black),
    html("p", { class: "faint" }, `Black ${figure(wins)} · drawn ${figure(draws)} · White ${figure(losses)}`),
    table([["Engine", "name"], ["As Black", "number"], ["", "faint wide"], ["As White", "number"], ["", "faint wide"]], rows),
  );
}

/** @returns {void} */
function showTimes() {
  const rows = league.engines.map(({ name, time, total, limits }) => {
    const counted = [limits.nodes && `${figure(limits.nodes)} nodes`, limits.depth && `depth ${limits.depth}`];
    const means = [time.total_ms / Math.max(1, time.moves), time.total_ms / Math.max(1, played(total))];
    const times = [means[0], time.longest_move_ms, means[1], time.longest_game_ms].map(duration);
    const terms = [...counted, limits.clock, limits.memory_mb && `${limits.memory_mb} MB`].filter(Boolean).join(", ");
    return [named(name), ...times, terms];
  });
  /** @type {[string, string][]} */
  const columns = ["A move", "Longest", "A game", "Longest"].map((title) => [title, "number"]);
  byId("times").replaceChildren(table([["Engine", "name"], ...columns, ["Limits", "faint wide"]], rows));
}

/** @returns {void} */
function showForfeits() {
  const rows = league.engines.flatMap(({ name, forfeits }) =>
    Object.entries(forfeits).map(([ending, count]) => {
      const button = html("button", { class: "link" }, figure(count));
      button.addEventListener("click", () => filterGames({ engine: name, outcome: "0", ending }));
      return [named(name), reasonText(ending), button];
    }),
  );
  const endings = Object.entries(league.endings).map(([reason, count]) => `${reasonText(reason)} ${figure(count)}`);
  byId("forfeits").replaceChildren(
    rows.length ? table([["Engine", "name"], ["Cause", ""], ["Games", "number"]], rows) : html("p", {}, "No engine forfeited a game."),
    html("p", { class: "faint after" }, endings.length ? `How all the games ended: ${endings.join(" · ")}` : ""),
  );
}

/** @returns {void} */
function showFilters() {
  const names = league.engines.map(({ name }) => [name, name]);
  const choices = [
    [["", "Any engine"], ...names],
    [["", "Any opponent"], ...names],
    [["", "Any result"], ["2", ""], ["1", ""], ["0", ""]],
    [["", "Any ending"], ...league.index.reasons.map((reason) => [reason, capital(reasonText(reason))])],
  ];
  FILTERS.forEach((id, n) => menu(id).replaceChildren(...choices[n].map(([value, text]) => html("option", { value }, text))));
  chosenOpening = -1;
}

/**
 * Shows the league and the game that the address names.
 * @returns {void}
 */
function showLeague() {
  const address = new URLSearchParams(location.hash.slice(1));
  league = report.leagues[Number(address.get("league")) - 1] ?? report.leagues[0];
  const title = report.title || gameText(league);
  document.title = `${title} · Kaya report`;
  byId("title").textContent = title;
  /** @type {(one: FullLeague, place: number) => HTMLElement} */
  const tab = (one, place) => html("a", { href: `#league=${place + 1}`, ...(one === league && { "aria-current": "page" }) }, one.name);
  byId("leagues").replaceChildren(...(league.name ? report.leagues.map(tab) : []));
  byId("summary").textContent = leagueLine(league);
  const { anchor, excused, withdrawn, warning } = league;
  const notes = [
    anchor ? `Ratings count from ${anchor.name} at ${anchor.elo}.` : "Ratings count from the mean.",
    "A bar is the 95% interval, and is dashed where a clean sweep leaves it open.",
    excused.length > 0 && `Forfeits by ${excused.join(", ")} count in no score.`,
    withdrawn.length > 0 && `Withdrawn: ${withdrawn.join(", ")}.`,
    warning && `${warning}.`,
  ];
  byId("notes").textContent = notes.filter(Boolean).join(" ");
  byId("ranking").replaceChildren(ranking(league));
  byId("crosstable").replaceChildren(crosstable(league, (engine, opponent) => filterGames({ engine, opponent })));
  showColors();
  showTimes();
  showForfeits();
  paged("openings", [...league.openings.keys()], 12, openingCard);
  showFilters();
  const places = listGames();
  const linked = places.find((place) => league.index.rows[ROW * place] === Number(address.get("game")));
  byId("games").hidden = byId("opening-results").hidden = places.length === 0;
  if (places.length > 0) showGame(linked ?? places[0]);
  if (linked !== undefined) byId("games").scrollIntoView();
}

setUpReplay();
for (const id of FILTERS) byId(id).addEventListener("change", listGames);
byId("every-opening").addEventListener("click", () => {
  chosenOpening = -1;
  listGames();
});
window.addEventListener("hashchange", showLeague);
showLeague();
