// A board on which a point can be picked: by a click, by two taps, or from the keyboard.

import { at, disc, draw, place, pointAt } from "../shared/board.js";
import { html, svg } from "../shared/dom.js";
import { colorName, t } from "./language.js";

/** @type {Record<string, [number, number] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Picker {
  #board = svg("svg", { tabindex: 0, role: "application", "data-repeats": "", "aria-label": t("The board. Arrows aim, and Enter places a stone.") });
  #speech = html("div", { class: "unseen", "aria-live": "polite" });
  /** @type {Scene} */
  #scene = { width: 15, height: 15, stones: [] };
  /** @type {Color | "point" | undefined} Whose stone may be placed now, or that any point may be picked. */
  #color;
  /** @type {unknown} */
  #occasion;
  /** @type {string | undefined} */
  #aim;
  /** The kind of pointer that last touched the board. */
  #pointer = "";

  /**
   * @param {HTMLElement} parent
   * @param {(point: string) => void} onPick
   */
  constructor(parent, onPick) {
    this.onPick = onPick;
    parent.append(this.#board, this.#speech);
    draw(this.#board, this.#scene);
    this.#board.onpointerdown = (event) => (this.#pointer = event.pointerType);
    // After a click the arrow keys belong to the screen, so only the keyboard focuses the board.
    this.#board.onmousedown = (event) => {
      event.preventDefault();
      /** @type {HTMLElement | null} */ (document.activeElement)?.blur();
    };
    this.#board.onclick = (event) => this.#click(this.#under(event));
    this.#board.onkeydown = (event) => this.#key(event);
    this.#board.onpointermove = (event) => event.pointerType === "mouse" && this.#aimAt(this.#under(event));
    this.#board.onblur = () => this.#pointer === "keys" && this.#aimAt(undefined);
    this.#board.onpointerleave = (event) => event.pointerType === "mouse" && this.#aimAt(undefined);
  }

  /**
   * @param {Scene} scene
   * @param {Color | "point" | undefined} color
   * @param {unknown} occasion When it changes, a finger's aim is dropped.
   * @returns {void}
   */
  show(scene, color, occasion) {
    if (scene.last && scene.last !== this.#scene.last) this.#say(scene, scene.last);
    const isResized = scene.width !== this.#scene.width || scene.height !== this.#scene.height;
    const isStale = occasion !== this.#occasion && this.#pointer === "touch";
    [this.#scene, this.#color, this.#occasion] = [scene, color, occasion];
    draw(this.#board, scene);
    this.#board.classList.toggle("open", Boolean(color));
    this.#aimAt(isResized || isStale ? undefined : this.#aim);
  }

  /** @returns {SVGSVGElement} */
  get element() {
    return this.#board;
  }

  /**
   * @param {MouseEvent} event
   * @returns {string | undefined}
   */
  #under(event) {
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(this.#board.getScreenCTM()?.inverse());
    return this.#onBoard(Math.round(x), Math.round(y));
  }

  /**
   * @param {number} x
   * @param {number} y
   * @returns {string | undefined}
   */
  #onBoard(x, y) {
    return x >= 0 && y >= 0 && x < this.#scene.width && y < this.#scene.height ? pointAt(this.#scene, x, y) : undefined;
  }

  /**
   * @param {string | undefined} point
   * @returns {void}
   */
  #click(point) {
    if (!point || !this.#color) return;
    // A finger hides the point that it lands on, so its first tap only aims.
    const isAiming = this.#pointer === "touch" && point !== this.#aim;
    this.#aimAt(isAiming ? point : undefined);
    if (!isAiming) this.onPick(point);
  }

  /**
   * @param {KeyboardEvent} event
   * @returns {void}
   */
  #key(event) {
    const step = ARROWS[event.key];
    if (!step && event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    this.#pointer = "keys";
    if (!step && this.#aim) return this.#color && this.onPick(this.#aim);
    const start = this.#scene.last ?? pointAt(this.#scene, this.#scene.width >> 1, this.#scene.height >> 1);
    const [x, y] = place(this.#scene, this.#aim ?? start);
    const point = (this.#aim && step && this.#onBoard(x + step[0], y + step[1])) || pointAt(this.#scene, x, y);
    this.#aimAt(point);
    this.#say(this.#scene, point);
  }

  /**
   * @param {Scene} scene
   * @param {string} point
   * @returns {void}
   */
  #say(scene, point) {
    const bare = scene.forbidden?.includes(point) ? t("forbidden") : t("empty");
    const color = scene.stones.find((stone) => stone.point === point)?.color;
    this.#speech.textContent = `${point}, ${color ? colorName(color) : bare}`;
  }

  /**
   * @param {string | undefined} point
   * @returns {void}
   */
  #aimAt(point) {
    this.#aim = point;
    this.#board.querySelector(".aim")?.remove();
    if (!point || (!this.#color && this.#pointer !== "keys")) return;
    const [x, y] = place(this.#scene, point);
    const parts = [svg("path", { d: "M-.5-.25v-.25h.25m.5 0h.25v.25m0 .5v.25h-.25m-.5 0h-.25v-.25" })];
    const guides = `M${-x} 0h${this.#scene.width - 1}M0 ${-y}v${this.#scene.height - 1}`;
    if (this.#pointer === "touch") parts.push(svg("path", { class: "guide", d: guides }));
    const isFree = !this.#scene.stones.some((stone) => stone.point === point);
    const stone = this.#color && this.#color !== "point" && isFree ? [disc(this.#color)] : [];
    this.#board.append(at(this.#scene, point, "aim", ...parts, ...stone));
  }
}
