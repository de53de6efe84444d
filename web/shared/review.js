// A review: a board to step through, a remark on each move, and a chart.

import { draw } from "./board.js";
import { chart } from "./chart.js";
import { html, reveal, svg } from "./dom.js";
import { stepButtons } from "./steps.js";
import { colorName, ruleName, say, sentences, t } from "./text.js";

/**
 * @typedef {object} ReviewedMove
 * @property {number} number
 * @property {import("./board.js").Color} color
 * @property {string} point Or "pass".
 * @property {number} black_expected_score
 * @property {boolean} draw Whether neither side can force a win after it.
 * @property {string | null} fault
 * @property {string | null} ignores
 * @property {string[] | null} better
 * @property {boolean} lost_the_game
 * @property {import("./text.js").Words} text
 * @property {string} comment
 */
/**
 * @typedef {object} Review
 * @property {string} rule
 * @property {number} width
 * @property {number} height
 * @property {"top" | "bottom"} rows
 * @property {{black: string, white: string}} names
 * @property {{black: string[], white: string[]}} stones
 * @property {string} comment
 * @property {import("./board.js").Color | null} winner
 * @property {boolean} draw
 * @property {boolean} resigned
 * @property {string[]} five
 * @property {number | null} losing_move
 * @property {ReviewedMove[]} moves
 */

/** @type {(move: ReviewedMove) => number} */
const percent = (move) => Math.round(100 * move.black_expected_score);
/** @type {(move: ReviewedMove) => string} */
const score = (move) => (move.draw ? t("draw") : `${percent(move)}%`);
/** @type {(move: ReviewedMove) => string} */
const title = (move) => `${move.number}. ${colorName(move.color)} ${move.point === "pass" ? t("pass") : move.point}`;
/** @type {(move: ReviewedMove) => boolean} */
const isGrave = (move) => move.lost_the_game || move.ignores !== null || (move.fault !== null && move.fault !== "imprecise");

/**
 * @param {ReviewedMove} move
 * @returns {string}
 */
function brief({ lost_the_game, fault, ignores }) {
  if (lost_the_game) return t("lost the game");
  if (ignores) return t("ignored a threat");
  return { imprecise: t("imprecise"), mistake: t("mistake"), blunder: t("blunder"), missed_win: t("missed win") }[fault ?? ""] ?? "";
}

/**
 * @param {Review} review
 * @returns {string}
 */
export function players({ names }) {
  return t("{0} against {1}", names.black || t("Black"), names.white || t("White"));
}

/**
 * @param {Review} review
 * @returns {string}
 */
function summary({ winner, resigned, draw: isDraw, losing_move }) {
  return sentences(
    resigned ? t("{0} resigned.", colorName(winner === "black" ? "white" : "black")) : "",
    winner ? t("{0} wins.", colorName(winner)) : "",
    isDraw ? t("A draw.") : "",
    losing_move ? t("The game was lost on move {0}.", losing_move) : "",
  );
}

export class ReviewView {
  board = svg("svg", { role: "img", "aria-label": t("The board") });
  heading = html("h2", { id: "move" });
  #words = html("div", { id: "words" });
  #game = html("div");
  #chart = html("div");
  #list = html("ol", { id: "moves", class: "card" });
  /** @type {Review | undefined} */
  #review;
  /** The moves on the board. */
  shown = 0;

  /** @param {HTMLElement} screen It has an element of each class: stage, lead and panel. */
  constructor(screen) {
    screen.querySelector(".stage")?.append(this.board);
    const steps = stepButtons(screen, (stride) => this.#show(this.shown + stride));
    screen.querySelector(".lead")?.append(html("div", { class: "headline" }, this.heading, steps));
    const verdict = html("div", { id: "verdict", class: "card", "aria-live": "polite" }, this.#words);
    screen.querySelector(".panel")?.prepend(verdict, this.#chart, this.#list, this.#game);
  }

  /**
   * @param {Review | undefined} review
   * @returns {void}
   */
  open(review) {
    this.#review = review;
    [this.#words, this.#game, this.#chart, this.#list].forEach((part) => part.replaceChildren());
    if (!review) return;
    const setting = `${ruleName(review.rule)} · ${review.width}×${review.height}`;
    const names = html("b", { id: "players" }, players(review));
    this.#game.append(names, html("div", { id: "summary" }, summary(review)), html("div", { class: "faint" }, setting));
    for (const move of review.moves) {
      const cells = [html("span", {}, title(move)), html("span", {}, score(move))];
      const button = html("button", {}, ...cells, html("span", { class: isGrave(move) ? "alarm" : "faint" }, brief(move)));
      button.onclick = () => this.#show(move.number);
      this.#list.append(html("li", {}, button));
    }
    this.#show(review.losing_move ?? review.moves.length);
  }

  /**
   * @param {number} count
   * @returns {void}
   */
  #show(count) {
    if (!this.#review) return;
    const { moves, stones, five, comment, width, height, rows } = this.#review;
    this.shown = Math.max(0, Math.min(moves.length, count));
    const [move, isLast] = [this.shown > 0 ? moves[this.shown - 1] : undefined, this.shown === moves.length];
    const setUp = /** @type {const} */ (["black", "white"]).flatMap((color) => stones[color].map((point) => ({ point, color })));
    draw(this.board, {
      width,
      height,
      rows,
      stones: [...setUp, ...moves.slice(0, this.shown).flatMap(({ point, color }) => (point === "pass" ? [] : { point, color }))],
      last: move?.point,
      five: isLast ? five : [],
      marks: move?.better ? [{ point: move.better[0], kind: "hint", text: "✓" }] : [],
    });
    this.heading.textContent = move ? title(move) : t("Before the first move");
    const outlook = move && !move.draw && !isLast ? t("Black's expected score is {0}.", score(move)) : "";
    const remark = move ? sentences(say(move.text), outlook, isLast ? summary(this.#review) : "") : t("Step through the game with the arrows.");
    this.#words.replaceChildren(remark, html("div", { id: "comment", class: "faint" }, move?.comment ?? comment));
    const faults = moves.filter(isGrave).map(({ number }) => number);
    this.#chart.replaceChildren(chart([undefined, ...moves.map(percent)], this.shown, (picked) => this.#show(picked), faults));
    this.#list.querySelectorAll("button").forEach((button, place) => (button.ariaCurrent = place === this.shown - 1 ? "true" : null));
    reveal(this.#list);
  }
}
