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
/** @type {Record<string, string>} */
let labels = {};
/** @type {Map<import("./study.js").Stop, string>} The comments that wait for the write before theirs. */
const unsent = new Map();
let [mayWrite, isWriting, timer] = [false, false, 0];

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
  const comment = field("book-comment");
  const [typed, wasWriting] = [comment.value, isWriting];
  const page = await call("book", { game }, { signal });
  rows.show(page.moves.map(row));
  /** @type {(move: BookMove) => Mark[]} */
  const marks = ({ point, mirrors, value }) => (point ? [point, ...mirrors] : []).map((at) => ({ point: at, kind: "book", text: value ? valueText(value) : "" }));
  mark("book", page.moves.flatMap(marks));
  mark("bookLabels", labelMarks(page.labels));
  labels = page.labels;
  // What has been typed meanwhile is newer.
  if (comment.readOnly || (!wasWriting && comment.value === typed && page.comment !== typed)) comment.value = page.comment;
  comment.readOnly = !mayWrite;
  showOnly({ "book-comment": page.comment || mayWrite });
}

/** @returns {void} */
export function refreshBook() {
  timer ||= setTimeout(() => {
    timer = 0;
    if (current) read(current).catch(notify);
  }, REFRESH_MS);
}

/**
 * @param {Record<string, string>} changed The labels. An empty one is removed.
 * @returns {Promise<void>}
 */
async function writeLabels(changed) {
  const stop = current;
  if (!stop) return;
  await call("note", { game: stop.game, labels: changed });
  notify(t("Saved in the book."));
  await read(stop);
}

/** @returns {Promise<void>} */
async function writeComment() {
  if (current) unsent.set(current, field("book-comment").value);
  if (isWriting) return;
  isWriting = true;
  for (const [stop, comment] of unsent) {
    unsent.delete(stop);
    await call("note", { game: stop.game, comment, labels: {} }).catch(notify);
  }
  isWriting = false;
}

/**
 * @param {string} point
 * @returns {boolean} Whether the book had a label there, and may lose it.
 */
export function removeBookLabel(point) {
  if (!labels[point] || !mayWrite) return false;
  writeLabels({ [point]: "" }).catch(notify);
  return true;
}

onStop(async (stop) => {
  const { book } = await about;
  if (!book || stop.signal.aborted) return;
  current = stop;
  mayWrite = book.may_write;
  labels = {};
  // Nothing can be typed over a comment that has not been read.
  Object.assign(field("book-comment"), { value: "", readOnly: true });
  rows.show([]);
  showOnly({ book: true, "book-actions": mayWrite });
  await stop.facts;
  read(stop).catch(notify);
});
byId("book-comment").oninput = writeComment;
byId("book-save").onclick = () => writeLabels(study.node.notes?.labels ?? {}).catch(notify);
