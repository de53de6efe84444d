// Draws a board. It knows no rule: it shows what it is given.

import { svg } from "./dom.js";

/** @typedef {"black" | "white"} Color */
/** @typedef {{point: string, color: Color, text?: string, isGhost?: boolean}} Stone A ghost is not played yet. */
/** @typedef {"hint" | "score" | "best" | "win" | "loss" | "lost" | "book" | "branch" | "label"} Kind */
/** @typedef {{point: string, kind: Kind, text?: string}} Mark */
/**
 * @typedef {object} Scene
 * @property {number} width
 * @property {number} height
 * @property {"top" | "bottom"} [rows] Where row 1 is: at the bottom, unless this says otherwise.
 * @property {Stone[]} stones
 * @property {string} [last]
 * @property {string[]} [five] The stones of a winning line.
 * @property {string[]} [forbidden]
 * @property {Mark[]} [marks]
 * @property {boolean} [bare] Whether to leave out the letters and numbers.
 */

/**
 * Where a point such as h8 is drawn: the lines from the left and from the top, counted from 0.
 * @param {Scene} scene
 * @param {string} point
 * @returns {[number, number]}
 */
export function place({ height, rows }, point) {
  const row = Number(point.slice(1));
  return [point.charCodeAt(0) - 97, rows === "top" ? row - 1 : height - row];
}

/**
 * The name of the point that is drawn at x, y.
 * @param {Scene} scene
 * @param {number} x
 * @param {number} y
 * @returns {string}
 */
export function pointAt({ height, rows }, x, y) {
  return String.fromCharCode(97 + x) + String(rows === "top" ? y + 1 : height - y);
}

/**
 * @param {Scene} scene
 * @param {string} point
 * @param {string} classes
 * @param {SVGElement[]} parts
 * @returns {SVGGElement}
 */
export function at(scene, point, classes, ...parts) {
  const transform = `translate(${place(scene, point).join(" ")})`;
  return svg("g", { class: classes, transform, "data-point": point }, ...parts);
}

/**
 * @param {Color} color
 * @returns {SVGCircleElement}
 */
export function disc(color) {
  return svg("circle", { r: 0.46, fill: `url(#${color}-stone)` });
}

/**
 * The stones' shading. It stands once in the page, outside any board that may be hidden.
 * @returns {SVGSVGElement}
 */
function shading() {
  /** @type {(id: string, light: string, dark: string) => SVGElement} */
  const gradient = (id, light, dark) =>
    svg(
      "radialGradient",
      { id, cx: 0.35, cy: 0.3, r: 0.75 },
      svg("stop", { offset: 0, "stop-color": light }),
      svg("stop", { offset: 1, "stop-color": dark }),
    );
  const both = [gradient("black-stone", "#676767", "#060606"), gradient("white-stone", "#fff", "#c9c6bd")];
  return svg("svg", { id: "shading", "aria-hidden": "true" }, svg("defs", {}, ...both));
}

/**
 * @param {Scene} scene
 * @returns {SVGGElement}
 */
function grid(scene) {
  const { width, height, bare } = scene;
  const lines = svg("g", { class: "grid", "font-size": 0.36, "aria-hidden": "true" });
  let path = "";
  for (let x = 0; x < width; x++) {
    path += `M${x} 0V${height - 1}`;
    if (!bare) lines.append(svg("text", { x, y: -0.72 }, pointAt(scene, x, 0).charAt(0)));
  }
  for (let y = 0; y < height; y++) {
    path += `M0 ${y}H${width - 1}`;
    if (!bare) lines.append(svg("text", { x: -0.74, y }, pointAt(scene, 0, y).slice(1)));
  }
  lines.append(svg("path", { d: path }));
  if (Math.min(width, height) < 9) return lines;
  const inset = Math.min(width, height) < 13 ? 2 : 3;
  const stars = [inset, width - 1 - inset].flatMap((x) => [inset, height - 1 - inset].map((y) => [x, y]));
  if (width % 2 && height % 2) stars.push([(width - 1) / 2, (height - 1) / 2]);
  lines.append(...stars.map(([cx, cy]) => svg("circle", { cx, cy, r: 0.09 })));
  return lines;
}

/**
 * Text that fits on a point. CJK letters are twice as wide as others.
 * @param {string} text
 * @param {string} [classes]
 * @returns {SVGTextElement}
 */
function caption(text, classes = "") {
  const letters = [...text].slice(0, 6);
  const width = letters.reduce((sum, letter) => sum + (letter > "\u2e7f" ? 2 : 1), 0);
  return svg("text", { class: classes, "font-size": Math.min(0.46, 0.98 / width) }, letters.join(""));
}

/**
 * Replaces what `board` shows. One unit is the distance between two lines.
 * @param {SVGSVGElement} board
 * @param {Scene} scene
 * @returns {void}
 */
export function draw(board, scene) {
  if (!document.getElementById("shading")) document.body.append(shading());
  const edge = scene.bare ? 0.65 : 1.05;
  const [across, down] = [scene.width, scene.height].map((side) => side - 1 + edge + 0.65);
  board.setAttribute("viewBox", `${-edge} ${-edge} ${across} ${down}`);
  board.style.setProperty("--ratio", String(across / down));
  board.classList.add("board");

  /** @type {(stone: Stone) => SVGElement} */
  const stone = ({ point, color, text, isGhost }) => {
    const shadow = svg("circle", { class: "shadow", r: 0.46, cx: 0.04, cy: 0.06 });
    /** @type {SVGElement[]} */
    const parts = [shadow, disc(color)];
    if (scene.five?.includes(point)) parts.push(svg("circle", { class: "five", r: 0.42 }));
    if (text) parts.push(caption(text, scene.last === point ? "newest" : ""));
    else if (scene.last === point) parts.push(svg("circle", { class: "last", r: 0.13 }));
    return at(scene, point, `${isGhost ? "ghost" : "stone"} ${color}`, ...parts);
  };
  /** @type {(mark: Mark) => SVGElement} */
  const mark = ({ point, kind, text = "" }) =>
    at(scene, point, `mark ${kind}`, svg("circle", { r: kind === "lost" || kind === "branch" ? 0.14 : 0.43 }), caption(text));
  /** @type {(point: string) => SVGElement} */
  const cross = (point) => at(scene, point, "forbidden", svg("path", { d: "M-.2-.2l.4.4m0-.4l-.4.4" }));
  board.replaceChildren(
    grid(scene),
    ...scene.stones.map(stone),
    ...(scene.forbidden ?? []).map(cross),
    ...(scene.marks ?? []).map(mark),
  );
}
