// Lists of moves with their values: the engine's lines, an opening's candidates and the book's moves.

import { html } from "../../shared/dom.js";
import { button, valueText } from "../controls.js";
import { t } from "../language.js";
import { preview } from "./display.js";
import { play } from "./study.js";

/** @typedef {{value: Value | null, moves: (string | null)[], text: string}} Row */

/** Its items last from one update to the next, so that the pointer and the focus keep theirs. */
export class Rows {
  /** @type {Row[]} */
  #rows = [];
  /** The place of the row that is previewed, or -1. */
  #shown = -1;

  /** @param {HTMLElement} list */
  constructor(list) {
    this.list = list;
  }

  /**
   * @param {Row[]} rows
   * @returns {void}
   */
  show(rows) {
    this.#rows = rows;
    while (this.list.childElementCount > rows.length) this.list.lastElementChild?.remove();
    while (this.list.childElementCount < rows.length) this.list.append(this.#item(this.list.childElementCount));
    rows.forEach(({ value, text }, place) => {
      const [chip, words] = this.list.children[place].querySelectorAll("span");
      [chip.className, chip.textContent, words.textContent] = [`value ${value?.proven ?? ""}`, value ? valueText(value) : "·", text];
    });
    if (this.#shown >= 0) this.#preview(this.#shown < rows.length ? this.#shown : -1);
  }

  /**
   * @param {number} place
   * @returns {HTMLElement}
   */
  #item(place) {
    const line = html("button", { class: "line", "aria-pressed": "false" }, html("span"), html("span"));
    let isHovered = false;
    line.onpointermove = (event) => event.pointerType === "mouse" && ((isHovered = true), place === this.#shown || this.#preview(place));
    line.onpointerleave = (event) => event.pointerType === "mouse" && ((isHovered = false), this.#preview(-1));
    line.onblur = () => place === this.#shown && this.#preview(-1);
    // A mouse has seen the line already, so its click plays the first move.
    line.onclick = (event) => (isHovered && event.detail ? play(this.#rows[place].moves[0]) : this.#preview(place === this.#shown ? -1 : place));
    const label = t("Play this line");
    return html("li", {}, line, button("+", () => play(...this.#rows[place].moves), { class: "add", "aria-label": label, title: label }));
  }

  /**
   * @param {number} place
   * @returns {void}
   */
  #preview(place) {
    this.#shown = place;
    this.list.querySelectorAll(".line").forEach((line, own) => (line.ariaPressed = String(own === place)));
    preview(this.#rows[place]?.moves.filter((point) => point !== null) ?? []);
  }
}
