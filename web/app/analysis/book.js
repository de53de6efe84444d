// What the server's book has of the position on the board.

import { byId } from "../../shared/dom.js";
import { field, showOnly, valueText } from "../controls.js";
import { about, call } from "../host.js";
import { say, t } from "../language.js";
import { labelMarks, mark } from "./display.js";
import { Rows } from "./rows.js";
import { notify, onStop, study } from "./study.js";

/** A search writes to the book about once a second. */
const REFRESH_MS = 1200;
const rows = new Rows(byId("book-moves"));
/** @type {import("./study.js").Stop | undefined} Only where there is a book. */
let current;
/** @type {Record<string, string> | undefined} Missing until they are read. */
let labels;
let timer = 0;

/**
 * @param {BookMove} move
 * @returns {import("./rows.js").Row}
 */
function row({ point, value, depth, claim, games, games_score }) {
  const played = games_score === null ? t("games: {0}", games) : t("games: {0}, scoring {1}%", games, Math.round(100 * games_score));
  const facts = [point ?? t("pass"), value && !value.proven ? t("depth {0}", depth ?? 0) : "", say(claim ?? ""), games ? played : ""];
  return { value, moves: [point], text: facts.filter(Boolean).join(" · ") };
}

/**
 * @param {import("./study.js").Stop} stop
 * @returns {Promise<void>}
 */
async function read({ game, signal }) {
  const page = await call("book", { game }, { signal });
  rows.show(page.moves.map(row));
  /** @type {(move: BookMove) => Mark[]} */
  const marks = ({ point, mirrors, value }) => (point ? [point, ...mirrors] : []).map((at) => ({ point: at, kind: "book", text: value ? valueText(value) : "" }));
  mark("book", page.moves.flatMap(marks));
  mark("bookLabels", labelMarks(page.labels));
  // What is being typed stays.
  if (!labels) field("book-comment").value = page.comment;
  labels = page.labels;
  showOnly({ "book-comment": page.comment || !field("book-comment").readOnly });
}

/** @returns {void} */
export function refreshBook() {
  timer ||= setTimeout(() => {
    timer = 0;
    if (current) read(current).catch(notify);
  }, REFRESH_MS);
}

/**
 * Saves the note with the book's labels, after a change to those. An empty text removes one.
 * @param {Record<string, string>} [changes]
 * @returns {Promise<void>}
 */
async function write(changes) {
  const stop = current;
  if (!stop || !labels) return;
  const kept = Object.entries({ ...labels, ...changes }).filter(([, text]) => text);
  await call("note", { game: stop.game, comment: field("book-comment").value, labels: Object.fromEntries(kept) });
  notify(t("Saved in the book."));
  await read(stop);
}

/**
 * @param {string} point
 * @returns {boolean} Whether the book had a label there, and may lose it.
 */
export function removeBookLabel(point) {
  if (!labels?.[point] || field("book-comment").readOnly) return false;
  write({ [point]: "" }).catch(notify);
  return true;
}

onStop(async (stop) => {
  const { book } = await about;
  if (!book || stop.signal.aborted) return;
  [current, labels, field("book-comment").value, field("book-comment").readOnly] = [stop, undefined, "", !book.may_write];
  rows.show([]);
  showOnly({ book: true, "book-actions": book.may_write });
  await stop.facts;
  read(stop).catch(notify);
});
byId("book-comment").onchange = () => write().catch(notify);
byId("book-save").onclick = () => write(study.node.notes?.labels).catch(notify);
