// The table: it shows what the host says, and passes on what the player does.

import { disc } from "../shared/board.js";
import { byId, html, svg } from "../shared/dom.js";
import { confirmed, copy, dialog, field, notices, saveAs, scoreMarks, showOnly } from "./controls.js";
import { about, call, onLine } from "./host.js";
import { colorName, say, t } from "./language.js";
import { Picker } from "./picker.js";
import { recall, remember } from "./settings.js";
import { addressOf, mover, sceneOf, setting } from "./sheet.js";

const notify = notices("notice");
const picker = new Picker(byId("board"), play);
let table = "";
/** @type {View | undefined} */
let view;
/** Ends the stay at this table, and the advice on this position. */
let [stay, thinking] = [new AbortController(), new AbortController()];
/** @type {{hint: Mark[], scores: Mark[]}} */
let marks = { hint: [], scores: [] };
/** @type {Stone | undefined} A move that the host has yet to confirm. */
let unconfirmed;
/** What stands in place of the status, once the table is no longer shown live. */
let halted = "";
let [isUp, isAnalysing, showsInvitation, wasAskedToJoin] = [true, false, false, false];

/** @type {() => string} */
export const currentTable = () => (halted ? "" : table);

/** @type {(rule: string) => string} */
export const ruleText = (rule) =>
  ({
    standard: t("Exactly five in a row wins; six does not."),
    renju: t("Five wins. Black may not make a double three, a double four or six in a row."),
    caro: t("Five wins unless it is blocked at both ends; six always wins."),
    "exact-caro": t("Exactly five wins, unless it is blocked at both ends."),
  })[rule] ?? t("Five or more in a row wins.");

/**
 * @param {View | undefined} [at]
 * @returns {string} The opponent, if this is one's own match with a friend elsewhere who has not left it.
 */
export function friendName(at = halted ? undefined : view) {
  const friend = at?.remote && at.seated && !at.can.seat_computer ? at.seats.find((seat) => !seat.is_you) : undefined;
  return friend && friend.presence !== "left" ? say(friend.name) : "";
}

/**
 * Leaves the current table for another.
 * @param {string} token
 * @param {() => void} ifGone Called if there is no such table.
 * @returns {Promise<void>}
 */
export async function visit(token, ifGone) {
  if (token === currentTable()) return render();
  stay.abort();
  if (view?.remote && view.seated && token !== table) void call("leave", { table });
  [table, view, halted, wasAskedToJoin, stay] = [token, undefined, "", false, new AbortController()];
  startAfresh();
  render();
  void offerWayBack(stay.signal);
  await call("watch", { table }, { signal: stay.signal, onNews: receive });
  table = "";
  ifGone();
}

/**
 * @param {AbortSignal} signal
 * @returns {Promise<void>}
 */
async function offerWayBack(signal) {
  showOnly({ "way-back": false });
  const tables = await call("tables", {}, { signal }).catch(() => []);
  const match = tables.find((it) => it.table !== table && friendName(it.view) && it.view.can.resign);
  if (!match) return;
  byId("way-back").textContent = t("Back to your match with {0}", friendName(match.view));
  byId("way-back").setAttribute("href", `#play/${match.table}`);
  showOnly({ "way-back": true });
}

/**
 * @param {string} reason
 * @returns {void}
 */
export function halt(reason) {
  halted = reason;
  startAfresh();
  render();
}

/** @returns {boolean} Whether this is a table with a link to send. */
export function toggleInvitation() {
  if (!view?.remote || halted) return false;
  showsInvitation = !showsInvitation;
  render();
  if (showsInvitation) field("link").select();
  return true;
}

/**
 * @param {View} next
 * @returns {void}
 */
function receive(next) {
  const last = view;
  view = next;
  if (next.seated && !last?.seated) remember("table", table);
  if (next.can.seat_computer !== last?.can.seat_computer) showsInvitation = next.can.seat_computer;
  if (next.version !== last?.version) startAfresh();
  render();
}

/**
 * Drops the advice on the last position, and asks for this one's.
 * @returns {void}
 */
function startAfresh() {
  thinking.abort();
  [thinking, marks, unconfirmed] = [new AbortController(), { hint: [], scores: [] }, undefined];
  notify("");
  if (isAnalysing && !halted && view?.can.help && view.can.move) analyse(view.game).catch(notify);
}

/**
 * @param {Sheet} game
 * @returns {Promise<void>}
 */
async function analyse(game) {
  const analysis = await call("analyse", { game, lines: 5, is_brief: true }, { signal: thinking.signal });
  marks.scores = scoreMarks(analysis);
  if (analysis.is_draw) notify(t("The game is a draw: neither side can force a five."));
  else if (!marks.hint.length) notify(t("The best points for {0}, with their expected scores out of 100.", colorName(mover(game))));
  render();
}

/**
 * @param {Sheet} game
 * @returns {Promise<void>}
 */
async function hint(game) {
  const { point, text } = await call("hint", { game }, { signal: thinking.signal });
  marks.hint = [{ point, kind: "hint", text: "?" }];
  notify(say(text));
  render();
}

/**
 * @param {string} type
 * @param {object} [fields]
 * @returns {Promise<null>}
 */
function act(type, fields) {
  return call("act", { table, action: { type, version: view?.version, round: view?.round, ...fields } });
}

/**
 * @param {string} point
 * @returns {void}
 */
function play(point) {
  if (!view) return;
  unconfirmed = { point, color: mover(view.game), isGhost: true };
  render();
  act("move", { point }).catch((error) => {
    unconfirmed = undefined;
    render();
    notify(error);
  });
}

/**
 * @param {Seat} seat
 * @returns {HTMLElement}
 */
function seatChip(seat) {
  const note = seat.is_you ? t("you") : { here: "", away: t("away"), left: t("left") }[seat.presence];
  return html(
    "div",
    { class: seat.to_move ? "seat to-move" : "seat" },
    svg("svg", { viewBox: "-.46 -.46 .92 .92", role: "img", "aria-label": colorName(seat.color) }, disc(seat.color)),
    html("bdi", {}, say(seat.name)),
    html("span", { class: "faint" }, note),
    html("b", {}, String(seat.score)),
  );
}

/** @returns {void} */
function render() {
  const [focused, live] = [document.activeElement, halted ? undefined : view];
  const [can, isOver] = [live?.can, Boolean(view?.game.result)];
  const isYourMove = can?.move && view?.seats.some((seat) => seat.is_you);
  document.title = isYourMove ? `● ${t("Your move.")} · Kaya` : `Kaya · ${t("five in a row")}`;
  byId("status").textContent = halted || (!isUp ? t("Reconnecting…") : view ? say(view.status) : t("Connecting…"));
  const awaited = !live?.seated && live?.remote ? live.seats[1] : undefined;
  showOnly({
    next: can?.next,
    undo: can?.help,
    hint: can?.help && !isOver,
    scores: can?.help && !isOver,
    resign: can?.resign,
    sit: can?.join,
    "free-seat": can?.free_seat,
    "seat-note": awaited && awaited.presence !== "here",
    // Between friends elsewhere, the engine keeps out of a round that goes on.
    "to-analysis": view && (isOver || !view.remote || !view.seated),
    files: isOver && view?.game.moves.length,
    invitation: live?.remote && showsInvitation,
    seating: can?.seat_computer,
    "table-facts": view,
  });
  if (!can?.join) dialog("join-dialog").close();
  byId("seats").replaceChildren(...(view?.seats ?? []).map(seatChip));
  if (!view) return picker.show({ width: 15, height: 15, stones: [] }, undefined, "");

  const { game, forbidden, five } = view;
  const scene = { ...sceneOf(game), forbidden, five, marks: [...marks.scores, ...marks.hint] };
  if (unconfirmed) scene.stones.push(unconfirmed);
  picker.show(scene, can?.move && !unconfirmed ? mover(game) : undefined, `${table} ${view.version}`);
  byId("rule").textContent = `${t("Round {0}", view.round + 1)} · ${setting(game)}`;
  byId("rule-text").textContent = ruleText(game.rule);
  byId("to-analysis").setAttribute("href", addressOf("analysis", game));
  byId("to-review").setAttribute("href", addressOf("review", game));
  byId("undo").toggleAttribute("disabled", !can?.undo);
  byId("hint").toggleAttribute("disabled", !can?.move);
  byId("scores").ariaPressed = String(isAnalysing);
  void about.then(({ invitations }) => {
    field("link").value = `${invitations?.url}/#play/${table}`;
    showOnly({ local: invitations?.is_local });
  });
  if (can?.join && !wasAskedToJoin && !byId("play-screen").hidden) askName();
  // A button that has gone hands the focus on.
  if (focused?.matches("#play-screen :is([hidden], [hidden] *, :disabled)") && !byId("play-screen").hidden) {
    (can?.next ? byId("next") : picker.element).focus();
  }
}

/** @returns {void} */
function askName() {
  wasAskedToJoin = true;
  byId("join-title").textContent = t("{0} invites you to play", say(view?.seats[0].name ?? ""));
  field("guest-name").value = recall("name");
  byId("join-refusal").textContent = "";
  dialog("join-dialog").showModal();
}

for (const type of ["undo", "next"]) byId(type).onclick = () => act(type).catch(notify);
byId("hint").onclick = () => view && hint(view.game).catch(notify);
byId("resign").onclick = async () => (await confirmed(t("Resign this round?"), t("Resign"))) && act("resign").catch(notify);
byId("free-seat").onclick = async () => {
  const question = t("Free the seat of {0}? Whoever opens the link next can take it, with its game and score.", say(view?.seats[1].name ?? ""));
  if (await confirmed(question, t("Free the seat"))) act("free_seat").catch(notify);
};
byId("seat-computer").onclick = () => act("seat_computer", { level: field("seat-level").value }).catch(notify);
byId("sit").onclick = askName;
byId("join-cancel").onclick = () => dialog("join-dialog").close();
byId("join-form").onsubmit = (event) => {
  event.preventDefault();
  const name = field("guest-name").value;
  act("join", { name }).then(() => remember("name", name), notices("join-refusal"));
};
byId("scores").onclick = () => {
  isAnalysing = !isAnalysing;
  startAfresh();
  render();
};
byId("copy").onclick = () => notify(copy(field("link")));
byId("close-invitation").onclick = toggleInvitation;
for (const format of ["sgf", "psq"]) {
  byId(`save-${format}`).onclick = () => view && saveAs(format, { ...view.game, date: new Date().toISOString().slice(0, 10) }).catch(notify);
}
onLine((isNowUp) => {
  isUp = isNowUp;
  render();
});
