// The pictures of "How to play".

import { draw, pointAt } from "./board.js";
import { byId, html, svg } from "./dom.js";

/** @type {[string, string, string][]} A name, what it means, and rows in which * is a point to look at. */
const SHAPES = [
  ["Five", "Five in a row wins.", "....... ....... .XXXXX. ....... ......."],
  ["Four", "One more stone makes five. Block it at once.", "....... ....... OXXXX*. ....... ......."],
  ["Open four", "Five can come at either end, so it is too late to stop.", "....... ....... .*XXXX* ....... ......."],
  ["Open three", "It is about to become an open four. Block one end now.", "....... ....... .*XXX*. ....... ......."],
  ["Broken three", "As dangerous as an open three, and easier to miss.", "....... ....... .XX*X.. ....... ......."],
  ["No room", "A three that can never become five is no threat.", "....... ....... O.XXXO. ....... ......."],
  ["Four-three", "The four must be blocked, and then the three becomes an open four.", "....... ....... ....X.. OXXX*.. ....X.. ....... ......."],
  ["Double three", "Only one can be stopped. In renju Black may not play it.", "....... ....... ...X... ..X*X.. ...X... ....... ......."],
  ["Double four", "Two fives are threatened. In renju Black may not play it.", "....O.. ....X.. ....X.. OXXX*.. ....X.. ....... ......."],
];

/**
 * @param {[string, string, string]} shape
 * @returns {HTMLElement}
 */
function figure([name, meaning, drawing]) {
  /** @type {import("./board.js").Scene & {marks: import("./board.js").Mark[]}} */
  const scene = { width: 7, height: drawing.split(" ").length, stones: [], marks: [], bare: true };
  drawing.split(" ").forEach((row, y) => {
    [...row].forEach((sign, x) => {
      const point = pointAt(scene, x, y);
      if (sign === "*") scene.marks.push({ point, kind: "hint", text: "!" });
      else if (sign !== ".") scene.stones.push({ point, color: sign === "X" ? "black" : "white" });
    });
  });
  const board = svg("svg", { role: "img", "aria-label": name });
  draw(board, scene);
  return html("figure", { class: "card" }, board, html("figcaption", {}, html("b", {}, `${name}. `), meaning));
}

/** @returns {void} */
export function showRules() {
  byId("shapes").replaceChildren(...SHAPES.map(figure));
}
