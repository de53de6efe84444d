// The daily puzzles. The server judges each try.

import { byId, html } from "./dom.js";
import { ask, cause, recall, remember } from "./link.js";
import { Picker } from "./picker.js";

/** @typedef {{date: string, size: number, boards: import("./board.js").Stone[][]}} Day */
/** @typedef {{correct: boolean, text: string, line: string[], fives: string[]}} Answer */

/** @type {Day | undefined} */
let day;
let current = 0;
const picker = new Picker(byId("puzzle-board"), (point) => void attempt(point));

/** @returns {number[]} The puzzles solved on this day. */
function solved() {
  const [date, ...numbers] = recall("solved").split(" ");
  return date === day?.date ? numbers.map(Number) : [];
}

/** @returns {number} The first unsolved puzzle, or -1. */
function firstOpen() {
  return day?.boards.findIndex((_, puzzle) => !solved().includes(puzzle)) ?? -1;
}

/** @returns {Promise<void>} */
export async function showPuzzles() {
  try {
    day = await ask("/api/puzzles");
    choose(Math.max(firstOpen(), 0));
  } catch (error) {
    byId("puzzle-status").textContent = cause(error);
  }
}

/**
 * @param {number} puzzle
 * @returns {void}
 */
function choose(puzzle) {
  current = puzzle;
  render(undefined);
}

/**
 * @param {string} point
 * @returns {Promise<void>}
 */
async function attempt(point) {
  const puzzle = current;
  try {
    /** @type {Answer} */
    const answer = await ask("/api/puzzles/try", { date: day?.date, puzzle, point });
    if (answer.correct) remember("solved", [day?.date, ...new Set([...solved(), puzzle])].join(" "));
    if (puzzle === current) render(answer);
  } catch (error) {
    byId("puzzle-notice").textContent = cause(error);
  }
}

/**
 * @param {Answer | undefined} answer
 * @returns {void}
 */
function render(answer) {
  if (!day) return;
  const colors = /** @type {const} */ (["black", "white"]);
  const stones = [...day.boards[current], ...(answer?.line ?? []).map((point, n) => ({ point, color: colors[n] }))];
  /** @type {import("./board.js").Mark[]} */
  const marks = (answer?.fives ?? []).map((point) => ({ point, kind: "hint", text: "5" }));
  const scene = { width: day.size, height: day.size, stones, last: stones.at(-1)?.point, marks };
  picker.show(scene, answer ? undefined : "black");

  const praise = firstOpen() < 0 ? "Right, and that is all five!" : "Right!";
  byId("puzzle-status").textContent = answer ? (answer.correct ? praise : "Not this one.") : "Black wins in two moves.";
  byId("puzzle-notice").textContent = answer?.text ?? "Find the move after which White cannot stop a five.";
  byId("puzzle-retry").hidden = answer?.correct !== false;
  byId("puzzle-next").hidden = !answer?.correct || firstOpen() < 0;
  byId("puzzle-date").textContent = `Freestyle ${day.size}×${day.size}. The puzzles of ${day.date}; new ones come at midnight UTC.`;
  const buttons = day.boards.map((_, puzzle) => {
    const label = `${puzzle + 1}${solved().includes(puzzle) ? " ✓" : ""}`;
    const button = html("button", { "aria-pressed": String(puzzle === current) }, label);
    button.onclick = () => {
      choose(puzzle);
      byId("puzzle-list").querySelectorAll("button")[puzzle].focus();
    };
    return button;
  });
  byId("puzzle-list").replaceChildren(...buttons);
}

byId("puzzle-retry").onclick = () => choose(current);
byId("puzzle-next").onclick = () => choose(firstOpen());
