// Small things that the screens share.

import { byId, html } from "../shared/dom.js";
import { call } from "./host.js";
import { t } from "./language.js";

/** @type {(id: string) => HTMLInputElement} It serves for a select and a textarea too. */
export const field = (id) => /** @type {HTMLInputElement} */ (byId(id));
/** @type {(id: string) => HTMLDialogElement} */
export const dialog = (id) => /** @type {HTMLDialogElement} */ (byId(id));
/** @type {(error: unknown) => string} */
export const cause = (error) => (error instanceof Error ? error.message : String(error));

/**
 * Shows each element whose value is true, and hides the others.
 * @param {Record<string, unknown>} byIds
 * @returns {void}
 */
export function showOnly(byIds) {
  for (const [id, isShown] of Object.entries(byIds)) byId(id).hidden = !isShown;
}

/**
 * What writes a notice into an element. An error is shown as an alarm.
 * @param {string} id
 * @returns {(notice: unknown) => void}
 */
export function notices(id) {
  return (notice) => {
    byId(id).textContent = cause(notice);
    byId(id).classList.toggle("alarm", notice instanceof Error);
    if (notice instanceof Error) byId(id).scrollIntoView({ block: "nearest" });
  };
}

/**
 * @param {string} label
 * @param {() => void} action
 * @param {import("../shared/dom.js").Attributes} [attributes]
 * @returns {HTMLButtonElement}
 */
export function button(label, action, attributes = {}) {
  return Object.assign(html("button", attributes, label), { onclick: action });
}

/**
 * @param {string} question
 * @param {string} yes The words on the button that agrees.
 * @returns {Promise<boolean>}
 */
export function confirmed(question, yes) {
  const box = dialog("confirm-dialog");
  [byId("question").textContent, byId("confirm").textContent, box.returnValue] = [question, yes, ""];
  box.showModal();
  return new Promise((resolve) => (box.onclose = () => resolve(box.returnValue === "yes")));
}

/**
 * Copies what a field holds. The newer clipboard interface is missing on plain HTTP, which is what a home network has.
 * @param {HTMLInputElement} source
 * @returns {string} A notice of how that went.
 */
export function copy(source) {
  source.select();
  return document.execCommand("copy") ? t("Copied.") : t("Copy the selected text.");
}

/**
 * @param {Blob} file
 * @param {string} name
 * @returns {void}
 */
export function download(file, name) {
  const href = URL.createObjectURL(file);
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * @param {string} format
 * @param {Sheet} game
 * @param {FlatNode[]} [nodes] Without them, the game's moves are all.
 * @returns {Promise<void>}
 */
export async function saveAs(format, game, nodes) {
  const bytes = atob(await call("write", { format }, { file: new Blob([JSON.stringify({ game, nodes })]) }));
  download(new Blob([Uint8Array.from(bytes, (byte) => byte.charCodeAt(0))]), `kaya.${format}`);
}

/**
 * A value as it stands on a point: an expected score, a win or a loss with its moves, or a certain draw.
 * @param {Value} value
 * @returns {string}
 */
export function valueText({ percent, proven, moves }) {
  return { win: t("W{0}", moves ?? ""), loss: t("L{0}", moves ?? ""), draw: "=", none: `${percent}` }[proven ?? "none"];
}

/**
 * @param {Analysis} analysis
 * @returns {Mark[]}
 */
export function scoreMarks({ lines }) {
  return lines.flatMap(({ value, moves, mirrors }, rank) => {
    const kind = value.proven === "win" || value.proven === "loss" ? value.proven : rank === 0 ? "best" : "score";
    return [moves[0], ...mirrors].map((point) => ({ point, kind, text: valueText(value) }));
  });
}
