// The pictures of "How to play", and the choice of language.

import { draw, pointAt } from "../shared/board.js";
import { byId, html, svg } from "../shared/dom.js";
import { field } from "./controls.js";
import { LANGUAGES, t } from "./language.js";
import { remember } from "./settings.js";

/** @typedef {[string, string, string]} Figure A name, what it means, and rows in which * is a point to look at and # a forbidden one. */

/** @type {Figure[]} */
const SHAPES = [
  [t("Five"), t("Five in a row wins."), "....... .XXXXX. ......."],
  [t("Four"), t("One more stone makes five. Block it at once."), "....... OXXXX*. ......."],
  [t("Open four"), t("Five can come at either end, so it is too late to stop."), "....... .*XXXX* ......."],
  [t("Open three"), t("It is about to become an open four. Block one end now."), "....... .*XXX*. ......."],
  [t("Broken three"), t("As dangerous as an open three, and easier to miss."), "....... .XX*X.. ......."],
  [t("No room"), t("A three that can never become five is no threat."), "....... O.XXXO. ......."],
  [t("Four-three"), t("The four must be blocked, and then the three becomes an open four."), "....... ....... ....X.. OXXX*.. ....X.. ....... ......."],
  [t("Double three"), t("Only one can be stopped. In renju Black may not play it."), "....... ....... ...X... ..X*X.. ...X... ....... ......."],
  [t("Double four"), t("Two fives are threatened. In renju Black may not play it."), "....O.. ....X.. ....X.. OXXX*.. ....X.. ....... ......."],
];

/** @type {Figure[]} */
const VARIANTS = [
  [t("Freestyle"), t("Five or more in a row wins. So an overline, which is six or more, wins too."), "........ .XXXXXX. ........"],
  [t("Standard"), t("Exactly five wins. An overline is allowed, and wins nothing."), "........ .XXX*XX. ........"],
  [t("Renju"), t("Black may not make an overline, a double four or a double three, unless the move makes five. A red cross marks such a point. White has no limits, and wins by an overline too."), "........ .XXX#XX. ........"],
  [t("Caro"), t("A five that the opponent has blocked at both ends does not win. An overline wins in caro, and not in exact caro."), "........ OXXXXXO. ........"],
];

/**
 * @param {Figure} figure
 * @returns {HTMLElement}
 */
function picture([name, meaning, drawing]) {
  const rows = drawing.split(" ");
  /** @type {Scene & {marks: Mark[], forbidden: string[]}} */
  const scene = { width: rows[0].length, height: rows.length, stones: [], marks: [], forbidden: [], bare: true };
  rows.forEach((row, y) => {
    [...row].forEach((sign, x) => {
      const point = pointAt(scene, x, y);
      if (sign === "*") scene.marks.push({ point, kind: "hint", text: "!" });
      else if (sign === "#") scene.forbidden.push(point);
      else if (sign !== ".") scene.stones.push({ point, color: sign === "X" ? "black" : "white" });
    });
  });
  const board = svg("svg", { role: "img", "aria-label": name });
  draw(board, scene);
  return html("figure", { class: "card" }, board, html("figcaption", {}, html("b", {}, name), meaning));
}

/** @returns {void} */
export function showRules() {
  byId("shapes").replaceChildren(...SHAPES.map(picture));
  byId("variants").replaceChildren(...VARIANTS.map(picture));
}

byId("language").append(...Object.entries(LANGUAGES).map(([code, name]) => new Option(name, code, false, code === document.documentElement.lang)));
byId("language").onchange = () => {
  remember("language", field("language").value);
  location.reload();
};
