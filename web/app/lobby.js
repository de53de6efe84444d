// The way to a table: the one in the address, the last one, or a new one.

import { byId } from "../shared/dom.js";
import { cause, confirmed, dialog, field, notices, showOnly } from "./controls.js";
import { about, call } from "./host.js";
import { ruleName, t } from "./language.js";
import { randomToken, recall, remember } from "./settings.js";
import { RULES, SIDES } from "./sheet.js";
import { currentTable, friendName, halt, ruleText, toggleInvitation, visit } from "./table.js";

const refuse = notices("new-refusal");
/** The token of the table that the dialog will open. Starting twice opens it once. */
let nextTable = "";

/** @returns {Wish} The last one that was granted. */
function lastWish() {
  const [opponent = "normal", size = "15", rule = "freestyle"] = recall("wish").split(" ").filter(Boolean);
  return { opponent, size, rule, names: [recall("name"), recall("friend")] };
}

/**
 * @param {string} table
 * @param {Wish} wish
 * @returns {Promise<null>}
 */
function openTable(table, wish) {
  const usual = wish.opponent === "friend" ? [t("Player 1"), t("Player 2")] : [t("Player"), ""];
  return call("open", { table, wish: { ...wish, names: wish.names.map((name, seat) => name.trim() || usual[seat]) } });
}

/**
 * @param {import("./main.js").Arrival} arrival
 * @returns {Promise<void>}
 */
export async function showPlay({ path, signal }) {
  try {
    if (path) return await visit(path, () => halt(t("This table has ended, or never was.")));
    /** @type {(table: string, ifGone: () => void) => Promise<void> | undefined} */
    const go = (table, ifGone) => {
      if (signal.aborted) return;
      history.replaceState(null, "", `#play/${table}`);
      return visit(table, ifGone);
    };
    const begin = async () => {
      const [table, wish] = [randomToken(), lastWish()];
      await openTable(table, wish.opponent === "remote" ? { ...wish, opponent: "normal" } : wish);
      await go(table, () => {});
    };
    const last = currentTable() || recall("table");
    await (last ? go(last, () => void begin().catch((error) => halt(cause(error)))) : begin());
  } catch (error) {
    halt(cause(error));
  }
}

/** @returns {void} */
function adaptDialog() {
  const opponent = field("opponent").value;
  field("host-name").required = opponent === "remote";
  showOnly({ "friend-field": opponent === "friend" });
  byId("new-rule-text").textContent = ruleText(field("new-rule").value);
  refuse("");
}

/**
 * @param {string} [opponent]
 * @returns {Promise<void>}
 */
async function offerNewGame(opponent) {
  const friend = friendName();
  if (friend && !(await confirmed(t("Leave your match with {0}? You can come back to it under Games.", friend), t("Leave")))) return;
  const wish = lastWish();
  const values = { opponent: opponent ?? wish.opponent, "new-size": wish.size, "new-rule": wish.rule, "host-name": wish.names[0], "friend-name": wish.names[1] };
  for (const [id, value] of Object.entries(values)) field(id).value = value;
  nextTable = randomToken();
  adaptDialog();
  dialog("new-dialog").showModal();
  if (opponent) field("host-name").focus();
}

/** @returns {Promise<void>} */
async function start() {
  const [opponent, size, rule, ...names] = ["opponent", "new-size", "new-rule", "host-name", "friend-name"].map((id) => field(id).value);
  const table = nextTable;
  await openTable(table, { opponent, size, rule, names });
  if (!dialog("new-dialog").open || table !== nextTable) return;
  remember("wish", `${opponent} ${size} ${rule}`);
  remember("name", names[0]);
  remember("friend", names[1]);
  location.hash = `#play/${table}`;
}

const levels = Object.entries({ easy: t("Kaya (easy)"), normal: t("Kaya (normal)"), strong: t("Kaya (strong)"), master: t("Kaya (master)"), full: t("Kaya (full strength)") });
for (const id of ["opponent", "seat-level"]) byId(id).prepend(...levels.map(([level, name]) => new Option(name, level, false, level === "normal")));
byId("new-size").append(...[...new Set([15, 11, ...SIDES])].map((side) => new Option(side === 11 ? t("11×11, for a quick game") : `${side}×${side}`, `${side}`)));
byId("new-rule").append(...RULES.map((rule) => new Option(ruleName(rule), rule)));
byId("new-form").onchange = (event) => event.target instanceof HTMLSelectElement && adaptDialog();
byId("new-form").onsubmit = (event) => {
  event.preventDefault();
  start().catch(refuse);
};
byId("new-game").onclick = () => offerNewGame();
byId("new-cancel").onclick = () => dialog("new-dialog").close();
byId("invite").onclick = () => toggleInvitation() || offerNewGame("remote");
void about.then(({ invitations }) => {
  showOnly({ invite: invitations });
  if (invitations) byId("opponent").append(new Option(t("A friend elsewhere, by link"), "remote"));
});
