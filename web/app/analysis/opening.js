// The opening's name, and Kaya's answer to what its rule asks.

import { byId, html } from "../../shared/dom.js";
import { cause, field, showOnly, valueText } from "../controls.js";
import { call } from "../host.js";
import { say, t } from "../language.js";
import { Rows } from "./rows.js";
import { goTo, onStop, save, study } from "./study.js";

const RENJU_RULES = { rif: "RIF", yamaguchi: "Yamaguchi", "soosyrv-8": "Soosyrv-8", "taraguchi-10": "Taraguchi-10" };
/** No opening rule asks anything after more moves. */
const LONGEST = 5;
/** @type {Record<string, string>} */
const NAMES = {
  Kansei: t("Kansei"), Keigetsu: t("Keigetsu"), Sosei: t("Sosei"), Kagetsu: t("Kagetsu"), Zangetsu: t("Zangetsu"), Ugetsu: t("Ugetsu"),
  Kinsei: t("Kinsei"), Shogetsu: t("Shogetsu"), Kyugetsu: t("Kyugetsu"), Shingetsu: t("Shingetsu"), Zuisei: t("Zuisei"),
  Sangetsu: t("Sangetsu"), Yusei: t("Yusei"), Chosei: t("Chosei"), Kyogetsu: t("Kyogetsu"), Kosei: t("Kosei"), Suigetsu: t("Suigetsu"),
  Ryusei: t("Ryusei"), Ungetsu: t("Ungetsu"), Hogetsu: t("Hogetsu"), Rangetsu: t("Rangetsu"), Gingetsu: t("Gingetsu"), Myojo: t("Myojo"),
  Shagetsu: t("Shagetsu"), Meigetsu: t("Meigetsu"), Suisei: t("Suisei"),
};

/** @type {(opening?: Opening | null) => string} */
const nameOf = (opening) => (opening ? `${NAMES[opening.name]} (${opening.code})` : "");
/** @type {(game: Sheet) => boolean} */
const isInOpening = (game) => game.moves.length <= LONGEST && !game.stones.flat().length && game.first === "black";
/** @type {(game: Sheet) => boolean} */
export const wantsAdvice = (game) => isInOpening(game) && game.opening_rule !== null;

/**
 * @param {string} title
 * @param {Candidate[]} candidates
 * @param {number} [playable] How many of them are.
 * @returns {HTMLElement[]}
 */
function section(title, candidates, playable = Infinity) {
  const rows = new Rows(html("ol", { class: "rows" }));
  /** @type {(candidate: Candidate, place: number) => string[]} */
  const words = ({ moves, offers, opening }, place) => [moves.join(" "), say(offers ?? ""), nameOf(opening), place < playable ? "" : t("not playable")];
  rows.show(candidates.map((candidate, place) => ({ ...candidate, text: words(candidate, place).filter(Boolean).join(" · ") })));
  return candidates.length ? [html("div", { class: "faint small" }, title), rows.list] : [];
}

/**
 * @param {Sheet} game
 * @param {AbortSignal} signal
 * @returns {Promise<void>}
 */
export async function advise(game, signal) {
  const request = { game, opening_rule: game.opening_rule ?? "", declared: Number(field("declared").value) || null };
  try {
    const advice = await call("advise", request, { signal });
    if (!advice) return byId("advice").replaceChildren(t("The opening is over, and play is free."));
    byId("advice").replaceChildren(
      html("div", {}, say(advice.question)),
      html("b", {}, t("Advice: {0}", advice.turn.map(say).join(" → "))),
      html("div", { class: "faint small" }, t("Black's expected score is {0}.", valueText(advice.value))),
      ...section(t("The candidates, with Black's expected score"), advice.candidates),
      ...section(t("The fifth moves, with Black's expected score"), advice.fifths, advice.playable_fifths),
    );
  } catch (error) {
    byId("advice").replaceChildren(html("div", { class: "alarm" }, cause(error)));
  }
}

onStop(async ({ game, facts }) => {
  const rules = Object.entries({ "": t("No opening rule"), swap2: "Swap2", ...(game.rule === "renju" && RENJU_RULES) });
  byId("opening-rule").replaceChildren(...rules.map(([rule, name]) => new Option(name, rule, false, rule === game.opening_rule)));
  byId("advice").replaceChildren(wantsAdvice(game) ? t("Thinking…") : "");
  const declaredAfter = { yamaguchi: 3, "soosyrv-8": 4 }[game.opening_rule ?? ""] ?? Infinity;
  showOnly({ "opening-rule": isInOpening(game), declared: isInOpening(game) && game.moves.length >= declaredAfter });
  const name = nameOf((await facts).opening);
  byId("opening-name").textContent = name || t("Opening");
  showOnly({ opening: name || isInOpening(game) });
});
const counts = Array.from({ length: 12 }, (_, less) => new Option(t("Fifth moves: {0}", less + 1), `${less + 1}`));
byId("declared").append(new Option(t("Fifth moves: {0}", "?"), ""), ...counts);
byId("declared").onchange = () => goTo();
byId("opening-rule").onchange = () => {
  study.sheet = { ...study.sheet, opening_rule: field("opening-rule").value || null };
  goTo();
  void save();
};
