// The table: it shows what the server says, and passes on what the player does.

import { disc } from "./board.js";
import { byId, capital, html, svg } from "./dom.js";
import { Link, recall, remember } from "./link.js";
import { Picker } from "./picker.js";

/** @typedef {import("./board.js").Color} Color */
/** @typedef {{name: string, color: Color, score: number, away: boolean, to_move: boolean}} Seat */
/**
 * @typedef {object} Table
 * @property {"table"} type
 * @property {number} version
 * @property {string} rule
 * @property {string} rule_text
 * @property {number} width
 * @property {number} height
 * @property {number} round
 * @property {import("./board.js").Stone[]} stones
 * @property {Color} side
 * @property {string[]} forbidden
 * @property {string[]} five
 * @property {Seat[]} seats
 * @property {string} status
 * @property {boolean} remote
 * @property {Record<"move" | "help" | "undo" | "resign" | "next" | "join" | "seat_computer" | "save", boolean>} can
 */
/**
 * @typedef {Table
 *   | {type: "invite", url: string, local: boolean}
 *   | {type: "seated", key: string}
 *   | {type: "refused", text: string}
 *   | {type: "closed", text: string, gone: boolean}
 *   | {type: "hint", version: number, point: string, text: string}
 *   | {type: "analysis", version: number, draw: boolean, points: {point: string, percent: number, draw: boolean}[]}
 *   | {type: "alive"}} Message
 */

/** @type {Link<Message> | undefined} */
let link;
/** @type {Table | undefined} Nothing while the line is down. */
let table;
/** @type {import("./board.js").Mark[]} */
let marks = [];
let isAnalysing = false;
let showsLink = false;
let wasAskedToJoin = false;
/** @type {() => void} */
let onGone = () => {};

const picker = new Picker(byId("board"), (point) => {
  link?.send({ type: "move", point, number: (table?.stones.length ?? 0) + 1 });
});
const joinDialog = /** @type {HTMLDialogElement} */ (byId("join-dialog"));
/** @type {(id: string) => HTMLInputElement} */
const field = (id) => /** @type {HTMLInputElement} */ (byId(id));

/**
 * Leaves the current table for another.
 * @param {string} token
 * @param {() => void} [ifGone] Called if the table turns out to exist no longer.
 * @returns {void}
 */
export function visit(token, ifGone = () => {}) {
  if (token === link?.table) return;
  link?.close();
  [table, showsLink, wasAskedToJoin, onGone] = [undefined, false, false, ifGone];
  link = new Link(token, receive, () => freeze("Reconnecting…"));
  for (const anchor of byId("files").querySelectorAll("a")) anchor.href = `/t/${token}/${anchor.dataset.file}`;
}

/**
 * Shows this table's link, if it is one for a friend elsewhere.
 * @returns {boolean}
 */
export function showLink() {
  showsLink = Boolean(table?.remote);
  render();
  if (showsLink) field("link").select();
  return showsLink;
}

/**
 * @param {string} status
 * @returns {void}
 */
export function freeze(status) {
  if (table) {
    table = { ...table, status, can: { ...table.can, move: false, undo: false, resign: false, next: false } };
    render();
  }
  table = undefined;
  byId("status").textContent = status;
}

/**
 * @param {string} text
 * @param {boolean} [isAlarm]
 * @returns {void}
 */
function notify(text, isAlarm = false) {
  byId("notice").textContent = text;
  byId("notice").classList.toggle("alarm", isAlarm);
}

/**
 * @param {Message} message
 * @returns {void}
 */
function receive(message) {
  switch (message.type) {
    case "table": {
      const isNew = message.version !== table?.version;
      [table, onGone] = [message, () => {}];
      if (isNew) startAfresh();
      break;
    }
    case "invite":
      field("link").value = message.url;
      byId("local").hidden = !message.local;
      return;
    case "seated":
      return remember(`key.${link?.table}`, message.key);
    case "refused":
      return notify(message.text, true);
    case "closed":
      link?.close();
      freeze(message.text);
      return message.gone ? onGone() : undefined;
    case "hint":
      if (message.version !== table?.version) return;
      marks = [{ point: message.point, kind: "hint", text: "?" }];
      notify(message.text);
      break;
    case "analysis":
      if (message.version !== table?.version || !isAnalysing) return;
      marks = message.points.map(({ point, percent, draw }) => ({ point, kind: "score", text: draw ? "=" : `${percent}` }));
      if (message.draw) notify("The game is a draw: neither side can force a five.");
      else notify(`${capital(table.side)}'s expected score on the best points: 100 is a win, and = a certain draw.`);
      break;
    case "alive":
      return;
  }
  render();
}

/**
 * Drops the advice on the last position, and asks for this one's.
 * @returns {void}
 */
function startAfresh() {
  marks = [];
  notify("");
  if (isAnalysing && table?.can.help && table.can.move) link?.send({ type: "analysis" });
}

/**
 * @param {Seat} seat
 * @returns {HTMLElement}
 */
function seatRow(seat) {
  return html(
    "div",
    { class: seat.to_move ? "seat to-move" : "seat" },
    svg("svg", { viewBox: "-.46 -.46 .92 .92", role: "img", "aria-label": seat.color }, disc(seat.color)),
    html("bdi", {}, seat.name),
    html("span", { class: "faint" }, seat.away ? "away" : ""),
    html("b", {}, String(seat.score)),
  );
}

/** @returns {void} */
function render() {
  if (!table) return;
  const { can, stones } = table;
  picker.show({ ...table, last: stones.at(-1)?.point, marks }, can.move ? table.side : undefined);
  byId("status").textContent = table.status;
  byId("seats").replaceChildren(...table.seats.map(seatRow));
  byId("rule").textContent = `Round ${table.round} · ${capital(table.rule)} · ${table.width}×${table.height}`;
  byId("rule-text").textContent = table.rule_text;
  const shown = {
    next: can.next,
    undo: can.help,
    hint: can.help && !can.save,
    analysis: can.help && !can.save,
    resign: can.resign,
    sit: can.join,
    files: can.save,
    invitation: can.seat_computer || showsLink,
    seating: can.seat_computer,
  };
  for (const [id, isShown] of Object.entries(shown)) byId(id).hidden = !isShown;
  byId("undo").toggleAttribute("disabled", !can.undo);
  byId("hint").toggleAttribute("disabled", !can.move);
  byId("analysis").setAttribute("aria-pressed", String(isAnalysing));
  if (can.join && !wasAskedToJoin) askName();
  if (!can.join) joinDialog.close();
}

/** @returns {void} */
function askName() {
  wasAskedToJoin = true;
  byId("join-title").textContent = `${table?.seats[0].name} invites you to play`;
  field("guest-name").value = recall("name");
  joinDialog.showModal();
}

for (const type of ["undo", "hint", "next"]) byId(type).onclick = () => link?.send({ type });
byId("resign").onclick = () => confirm("Resign this round?") && link?.send({ type: "resign" });
byId("seat-computer").onclick = () => link?.send({ type: "seat_computer", level: field("seat-level").value });
byId("sit").onclick = askName;
byId("join-cancel").onclick = () => joinDialog.close();
byId("join-form").onsubmit = (event) => {
  event.preventDefault();
  remember("name", field("guest-name").value);
  link?.send({ type: "join", name: field("guest-name").value });
  joinDialog.close();
};
byId("analysis").onclick = () => {
  isAnalysing = !isAnalysing;
  startAfresh();
  render();
};
byId("copy").onclick = () => {
  field("link").select();
  // The newer clipboard interface is missing on plain HTTP, which is what a home network has.
  notify(document.execCommand("copy") ? "The link is copied." : "Copy the selected link.");
};
