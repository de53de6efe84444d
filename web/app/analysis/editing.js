// What a click on the board does, and changes to the whole analysis: its rule, its size and which way it lies.

import { place, pointAt } from "../../shared/board.js";
import { byId } from "../../shared/dom.js";
import { field } from "../controls.js";
import { ruleName } from "../language.js";
import { recall, remember } from "../settings.js";
import { RULES, SIDES, blankSheet, mover, other, sceneOf } from "../sheet.js";
import { removeBookLabel } from "./book.js";
import { display, picker, redraw } from "./display.js";
import { begin, gameAt, goTo, onStop, play, save, study } from "./study.js";

/** @type {import("./study.js").Stop | undefined} */
let current;
/** Moves wait here for the host to judge the position before them, so that quick clicks keep their order. */
let moves = Promise.resolve();

/**
 * @param {string | null} point
 * @returns {void}
 */
function move(point) {
  moves = moves.then(async () => {
    if (!current) return;
    const { facts, signal, game } = current;
    const known = await Promise.race([facts, new Promise((resolve) => signal.addEventListener("abort", () => resolve(undefined)))]);
    if (known?.result === null && !sceneOf(game).stones.some((stone) => stone.point === point)) play(point);
  });
}

/**
 * Makes the stones on the board the start. A tree that has moves stays, as another analysis.
 * @param {Stone[]} stones
 * @param {Color} first
 * @returns {void}
 */
function setUp(stones, first) {
  const [black, white] = ["black", "white"].map((color) => stones.filter((stone) => stone.color === color).map(({ point }) => point));
  const { rule, size, rows } = study.sheet;
  if (study.root.children.length) return begin({ ...blankSheet(), rule, size, rows, first, stones: [black, white] });
  change({ first, stones: [black, white] });
}

/**
 * @param {Partial<Sheet>} fields
 * @returns {void}
 */
function change(fields) {
  study.sheet = { ...study.sheet, ...fields };
  for (const node of study.root.walk()) node.percent = undefined;
  goTo();
  void save();
}

/**
 * @param {string} point
 * @returns {void}
 */
function toggleLabel(point) {
  const { [point]: old, ...labels } = study.node.notes?.labels ?? {};
  if (!old && removeBookLabel(point)) return;
  const letter = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"].find((one) => !Object.values(labels).includes(one)) ?? "*";
  study.node.annotate({ labels: old ? labels : { ...labels, [point]: field("label-text").value.trim() || letter } });
  redraw();
  void save();
}

/**
 * Moves every stone and label of the tree.
 * @param {(x: number, y: number, scene: Scene) => [number, number]} image From the left and the top.
 * @param {boolean} isTransposed
 * @returns {void}
 */
function transform(image, isTransposed) {
  const old = sceneOf(study.sheet);
  const next = isTransposed ? { ...old, width: old.height, height: old.width } : old;
  /** @type {(point: string) => string} */
  const moved = (point) => pointAt(next, ...image(...place(old, point), old));
  for (const node of study.root.walk()) {
    node.point &&= moved(node.point);
    if (node.notes) node.annotate({ labels: Object.fromEntries(Object.entries(node.notes.labels).map(([at, text]) => [moved(at), text])) });
  }
  const [black, white] = study.sheet.stones.map((points) => points.map(moved));
  study.sheet = { ...study.sheet, size: `${next.width}x${next.height}`, stones: [black, white] };
  goTo();
  void save();
}

/**
 * Begins on a board of another size, with the same game if it fits.
 * @param {number} width
 * @param {number} height
 * @returns {void}
 */
function resize(width, height) {
  const [game, size] = [gameAt(), `${width}x${height}`];
  const fits = sceneOf(game).stones.every(({ point }) => point.charCodeAt(0) - 97 < width && Number(point.slice(1)) <= height);
  begin(fits ? { ...game, size, result: null } : { ...blankSheet(), rule: game.rule, size });
}

/**
 * @param {string} tool
 * @returns {void}
 */
export function choose(tool) {
  display.tool = tool;
  for (const one of byId("tools").querySelectorAll("button")) one.ariaPressed = String(one.dataset.tool === tool);
  byId("label-text").hidden = tool !== "label";
  redraw();
}

picker.onPick = (point) => {
  const [{ tool }, game] = [display, gameAt()];
  if (tool === "move") return move(point);
  if (tool === "label") return toggleLabel(point);
  const { stones } = sceneOf(game);
  const [old, others] = [stones.find((stone) => stone.point === point), stones.filter((stone) => stone.point !== point)];
  if (tool === "black" || tool === "white") setUp(old?.color === tool ? others : [...others, { point, color: tool }], mover(game));
  else if (old) setUp(others, mover(game));
};

onStop((stop) => {
  current = stop;
  [field("study-width").value, field("study-height").value] = stop.game.size.split("x");
  field("study-rule").value = stop.game.rule;
});
for (const one of byId("tools").querySelectorAll("button")) one.onclick = () => choose(one.dataset.tool ?? "move");
for (const id of ["study-width", "study-height"]) byId(id).append(...SIDES.map((side) => new Option(`${side}`)));
byId("study-rule").append(...RULES.map((rule) => new Option(ruleName(rule), rule)));
byId("study-rule").onchange = () => change({ rule: field("study-rule").value, opening_rule: null });
byId("study-height").onchange = () => resize(sceneOf(study.sheet).width, Number(field("study-height").value));
byId("study-width").onchange = () => {
  const [{ width, height }, wanted] = [sceneOf(study.sheet), Number(field("study-width").value)];
  resize(wanted, width === height ? wanted : height);
};
byId("clear").onclick = () => begin({ ...blankSheet(), rule: study.sheet.rule, size: study.sheet.size });
byId("switch-side").onclick = () => setUp(sceneOf(gameAt()).stones, other(mover(gameAt())));
byId("pass").onclick = () => move(null);
byId("rotate").onclick = () => transform((x, y, { height }) => [height - 1 - y, x], true);
byId("mirror").onclick = () => transform((x, y, { width }) => [width - 1 - x, y], false);
byId("numbers").ariaPressed = String(recall("numbers") === "on");
byId("numbers").onclick = () => {
  remember("numbers", recall("numbers") === "on" ? "off" : "on");
  byId("numbers").ariaPressed = String(recall("numbers") === "on");
  redraw();
};
choose("move");
