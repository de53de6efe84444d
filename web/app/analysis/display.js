// What the analysis board shows: the position, and the marks that each part of the screen lays on it.

import { byId } from "../../shared/dom.js";
import { say } from "../language.js";
import { Picker } from "../picker.js";
import { recall } from "../settings.js";
import { mover, sceneOf } from "../sheet.js";
import { gameAt, onStop, study } from "./study.js";

/** Where two layers mark one point, the later one shows. */
const LAYERS = /** @type {const} */ (["lost", "book", "scores", "proof", "bookLabels"]);

export const picker = new Picker(byId("analysis-board"), () => {});
/** `tool` is what a click does. `facts` are missing until the host has judged the position. */
export const display = { tool: "move", facts: /** @type {Facts | undefined} */ (undefined) };
/** @type {Partial<Record<(typeof LAYERS)[number], Mark[]>>} */
let layers = {};
/** @type {string[]} */
let previewed = [];

/** @type {(labels?: Record<string, string>) => Mark[]} */
export const labelMarks = (labels = {}) => Object.entries(labels).map(([point, text]) => ({ point, kind: "label", text }));

/**
 * @param {(typeof LAYERS)[number]} layer
 * @param {Mark[]} marks
 * @returns {void}
 */
export function mark(layer, marks) {
  layers[layer] = marks;
  redraw();
}

/**
 * Shows moves as numbered stones, in place of the marks.
 * @param {string[]} moves
 * @returns {void}
 */
export function preview(moves) {
  previewed = moves;
  redraw();
}

/** @returns {void} */
export function redraw() {
  const [game, { node }, { tool, facts }] = [gameAt(), study, display];
  const scene = { ...sceneOf(game, recall("numbers") === "on" && !previewed.length), five: facts?.five };
  if (previewed.length) {
    scene.stones.push(...previewed.map((point, step) => ({ point, color: mover(game, node.ply + step), text: `${step + 1}`, isGhost: true })));
  } else {
    /** @type {Mark[]} */
    const branches = node.children.flatMap(({ point }) => (point ? { point, kind: "branch" } : []));
    const all = [...branches, ...LAYERS.flatMap((layer) => layers[layer] ?? []), ...labelMarks(node.notes?.labels)];
    Object.assign(scene, { forbidden: facts?.forbidden, marks: [...new Map(all.map((one) => [one.point, one])).values()] });
  }
  const isOver = typeof facts?.result === "number";
  const color = tool === "black" || tool === "white" ? tool : tool !== "move" ? "point" : isOver ? undefined : mover(game);
  picker.show(scene, color, node);
}

onStop(async ({ facts }) => {
  [layers, previewed, display.facts] = [{}, [], undefined];
  redraw();
  display.facts = await facts;
  byId("turn").textContent = say(display.facts.status);
  redraw();
});
