// A chart of Black's expected score along a game.

import { svg } from "./dom.js";
import { t } from "./text.js";

const CHART = { width: 400, height: 70 };

/**
 * @param {(number | undefined)[]} percents After each number of moves, from 0.
 * @param {number} shown The moves on the board.
 * @param {(moves: number) => void} onPick
 * @param {number[]} [faults] The moves that get a dot.
 * @returns {SVGSVGElement}
 */
export function chart(percents, shown, onPick, faults = []) {
  const [{ width, height }, last] = [CHART, Math.max(1, percents.length - 1)];
  /** @type {(moves: number) => number} */
  const x = (moves) => (moves / last) * width;
  /** @type {(moves: number) => number} */
  const y = (moves) => (1 - (percents[moves] ?? 50) / 100) * height;
  const known = [...percents.keys()].filter((moves) => percents[moves] !== undefined);
  const curve = known.map((moves) => `L${x(moves)} ${y(moves)}`).join("");
  const picture = svg(
    "svg",
    { class: "chart", viewBox: `0 -5 ${width} ${height + 10}`, role: "img", "aria-label": t("Black's expected score, move by move") },
    svg("path", { class: "area", d: `M0 ${height + 5}V${y(known[0])}${curve}H${width}V${height + 5}Z`, "data-scores": known.length }),
    svg("line", { class: "even", x2: width, y1: height / 2, y2: height / 2 }),
    svg("line", { class: "now", x1: x(shown), x2: x(shown), y1: -5, y2: height + 5 }),
    ...faults.map((moves) => svg("circle", { class: "fault", r: 4, cx: x(moves), cy: y(moves) })),
  );
  picture.addEventListener("click", (event) => {
    const box = picture.getBoundingClientRect();
    onPick(Math.min(percents.length - 1, Math.round(((event.clientX - box.left) / box.width) * last)));
  });
  return picture;
}
