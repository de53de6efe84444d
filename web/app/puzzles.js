// The daily puzzles. The host judges each try.

import { byId } from "../shared/dom.js";
import { button, notices, showOnly } from "./controls.js";
import { call } from "./host.js";
import { say, t } from "./language.js";
import { Picker } from "./picker.js";
import { recall, remember } from "./settings.js";
import { addressOf, sceneOf, setting } from "./sheet.js";

/** The days whose ticks are remembered, a line each. A page may have been open since an earlier one. */
const DAYS_KEPT = 30;

const notify = notices("puzzle-notice");
const picker = new Picker(byId("puzzle-board"), (point) => void attempt(point).catch(fail));
let [date, current] = ["", 0];
/** @type {Sheet[]} */
let puzzles = [];
/** Ends the wait for the verdict on a try. */
let trying = new AbortController();

/** @returns {number[]} The puzzles solved on this day. */
function solved() {
  const line = recall("solved").split("\n").find((day) => day.startsWith(date));
  return line?.split(" ").slice(1).map(Number) ?? [];
}

/**
 * @param {number} puzzle
 * @returns {void}
 */
function tick(puzzle) {
  const others = recall("solved").split("\n").filter((day) => day && !day.startsWith(date));
  remember("solved", [[date, ...new Set([...solved(), puzzle])].join(" "), ...others].slice(0, DAYS_KEPT).join("\n"));
}

/** @returns {number} The first unsolved puzzle, or -1. */
function firstOpen() {
  return puzzles.findIndex((_, puzzle) => !solved().includes(puzzle));
}

/**
 * @param {import("./main.js").Arrival} arrival
 * @returns {Promise<void>}
 */
export async function showPuzzles({ signal }) {
  const today = new Date().toISOString().slice(0, 10);
  try {
    if (today === date) return choose(current);
    [puzzles, date] = [await call("puzzles", { date: today }, { signal }), today];
    choose(Math.max(firstOpen(), 0));
  } catch (error) {
    notify(error);
  }
}

/**
 * @param {number} puzzle
 * @returns {void}
 */
function choose(puzzle) {
  trying.abort();
  [current, trying] = [puzzle, new AbortController()];
  render();
}

/**
 * @param {unknown} error
 * @returns {void}
 */
function fail(error) {
  render();
  notify(error);
}

/**
 * @param {string} point
 * @returns {Promise<void>}
 */
async function attempt(point) {
  const scene = sceneOf(puzzles[current]);
  picker.show({ ...scene, stones: [...scene.stones, { point, color: "black", isGhost: true }] }, undefined, trying);
  const answer = await call("try_puzzle", { date, puzzle: current, point }, { signal: trying.signal });
  if (answer.correct) tick(current);
  render(answer);
}

/**
 * @param {Requests["try_puzzle"][1]} [answer]
 * @returns {void}
 */
function render(answer) {
  const game = { ...puzzles[current], moves: [...puzzles[current].moves, ...(answer?.line ?? [])] };
  /** @type {Mark[]} */
  const marks = (answer?.fives ?? []).map((point) => ({ point, kind: "hint", text: "5" }));
  picker.show({ ...sceneOf(game), marks }, answer ? undefined : "black", trying);

  const praise = firstOpen() < 0 ? t("Right, and that is all five!") : t("Right!");
  byId("puzzle-status").textContent = answer ? (answer.correct ? praise : t("Not this one.")) : t("Black wins in two moves.");
  notify(answer ? say(answer.text) : t("Find the move after which White cannot stop a five."));
  showOnly({ "puzzle-retry": answer?.correct === false, "puzzle-next": answer?.correct && firstOpen() >= 0, "puzzle-analysis": true });
  byId("puzzle-analysis").setAttribute("href", addressOf("analysis", puzzles[current]));
  byId("puzzle-date").textContent = `${setting(game)} · ${t("The puzzles of {0}. New ones come at midnight UTC.", date)}`;
  const buttons = puzzles.map((_, puzzle) => {
    const pick = () => {
      choose(puzzle);
      byId("puzzle-list").querySelectorAll("button")[puzzle].focus();
    };
    return button(`${puzzle + 1}${solved().includes(puzzle) ? " ✓" : ""}`, pick, { "aria-pressed": String(puzzle === current) });
  });
  byId("puzzle-list").replaceChildren(...buttons);
}

byId("puzzle-retry").onclick = () => choose(current);
byId("puzzle-next").onclick = () => choose(firstOpen());
