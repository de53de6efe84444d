// The review page: a board to step through, and a chart of Black's expected score.

import { draw } from "./board.js";
import { byId, capital, html, svg } from "./dom.js";

/**
 * @typedef {object} ReviewedMove
 * @property {number} number
 * @property {import("./board.js").Color} color
 * @property {string} point Or "pass".
 * @property {number} black_expected_score
 * @property {boolean} draw Whether neither side can force a win after it.
 * @property {string | null} fault
 * @property {string[] | null} better
 * @property {boolean} lost_the_game
 * @property {string} text
 * @property {string} comment
 */
/**
 * @typedef {object} Review
 * @property {string} rule
 * @property {number} width
 * @property {number} height
 * @property {"top" | "bottom"} rows
 * @property {{black: string, white: string}} names
 * @property {{black: string[], white: string[]}} stones
 * @property {string} comment
 * @property {import("./board.js").Color | null} winner
 * @property {boolean} draw
 * @property {number | null} losing_move
 * @property {ReviewedMove[]} moves
 */

/** @type {Review} */
const review = JSON.parse(byId("review").textContent ?? "").data;
const { moves } = review;
const CHART = { width: 400, height: 110 };
const board = svg("svg", { role: "img", "aria-label": "The board" });
const cursor = svg("line", { class: "now", y2: CHART.height });
/** The moves on the board. */
let shown = 0;

/** @type {(move: ReviewedMove) => string} */
const score = (move) => (move.draw ? "draw" : `${Math.round(100 * move.black_expected_score)}%`);
/** @type {(move: ReviewedMove) => string} */
const title = (move) => `${move.number}. ${capital(move.color)} ${move.point}`;
/** @type {(move: ReviewedMove) => boolean} */
const isGrave = (move) => move.lost_the_game || (move.fault !== null && move.fault !== "imprecise");
/** @type {(number: number) => number} */
const chartX = (number) => (number / moves.length) * CHART.width;
/** @type {(move: ReviewedMove) => number} */
const chartY = (move) => (1 - move.black_expected_score) * CHART.height;

/** @returns {SVGSVGElement} */
function chart() {
  const { width, height } = CHART;
  const curve = moves.map((move) => `L${chartX(move.number)} ${chartY(move)}`).join("");
  /** @type {(move: ReviewedMove) => SVGElement} */
  const dot = (move) => svg("circle", { class: "fault", r: 4, cx: chartX(move.number), cy: chartY(move) });
  const picture = svg(
    "svg",
    { id: "chart", viewBox: `0 -5 ${width} ${height + 10}`, role: "img", "aria-label": "A chart of the list below" },
    svg("path", { class: "area", d: `M0 ${height + 5}V${chartY(moves[0])}${curve}V${height + 5}Z` }),
    svg("line", { class: "even", x2: width, y1: height / 2, y2: height / 2 }),
    cursor,
    ...moves.filter(isGrave).map(dot),
  );
  picture.addEventListener("click", (event) => {
    const box = picture.getBoundingClientRect();
    show(Math.round(((event.clientX - box.left) / box.width) * moves.length));
  });
  return picture;
}

/**
 * @param {ReviewedMove} move
 * @returns {HTMLElement}
 */
function row(move) {
  const note = move.lost_the_game ? "lost the game" : (move.fault ?? "").replace("_", " ");
  const cells = [html("span", {}, title(move)), html("span", {}, score(move))];
  const button = html("button", {}, ...cells, html("span", { class: isGrave(move) ? "fault" : "faint" }, note));
  button.addEventListener("click", () => show(move.number));
  return html("li", {}, button);
}

/**
 * @param {number} count
 * @returns {void}
 */
function show(count) {
  shown = Math.max(0, Math.min(moves.length, count));
  const move = shown > 0 ? moves[shown - 1] : undefined;
  const colors = /** @type {const} */ (["black", "white"]);
  const setUp = colors.flatMap((color) => review.stones[color].map((point) => ({ point, color })));
  draw(board, {
    width: review.width,
    height: review.height,
    rows: review.rows,
    stones: [...setUp, ...moves.slice(0, shown).filter(({ point }) => point !== "pass")],
    last: move?.point,
    marks: move?.better ? [{ point: move.better[0], kind: "hint", text: "✓" }] : [],
  });
  byId("move").textContent = move ? `${title(move)} · ${move.draw ? "" : "Black "}${score(move)}` : "Before the first move";
  byId("words").textContent = move ? move.text : "Step through the game with the arrows.";
  byId("comment").textContent = (move ?? review).comment;
  for (const end of ["x1", "x2"]) cursor.setAttribute(end, String(chartX(shown)));

  const list = byId("moves");
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const current = list.querySelectorAll("button").item(shown - 1);
  current?.setAttribute("aria-current", "true");
  list.scrollTop = (current?.offsetTop ?? 0) - list.clientHeight / 2;
}

const players = `${review.names.black || "Black"} against ${review.names.white || "White"}`;
document.title = `${players} · Kaya review`;
byId("players").textContent = players;
byId("summary").textContent = [
  `${capital(review.rule)} ${review.width}×${review.height}.`,
  review.winner ? `${capital(review.winner)} wins.` : "",
  review.draw ? "The game is a draw." : "",
  review.losing_move ? `The game was lost on move ${review.losing_move}.` : "",
].join(" ");
byId("board").append(board);
byId("scores").append(chart());
byId("moves").append(...moves.map(row));

/** @type {[string, string, () => number][]} */
const controls = [
  ["first", "Home", () => 0],
  ["back", "ArrowLeft", () => shown - 1],
  ["forward", "ArrowRight", () => shown + 1],
  ["end", "End", () => moves.length],
];
for (const [id, key, target] of controls) {
  byId(id).addEventListener("click", () => show(target()));
  document.addEventListener("keydown", (event) => {
    if (event.key !== key || event.altKey) return;
    event.preventDefault();
    show(target());
  });
}
show(review.losing_move ?? moves.length);
