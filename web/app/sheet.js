// A game as the pages hold it: how it is drawn, and how an address spells it.

import { colorName, ruleName, t } from "./language.js";

export const RULES = ["freestyle", "standard", "renju", "caro", "exact-caro"];
/** The lengths that a board's side may have. */
export const SIDES = Array.from({ length: 18 }, (_, more) => 5 + more);

/** @returns {Sheet} */
export function blankSheet() {
  const [names, result, title, date] = [/** @type {[string, string]} */ (["", ""]), null, "", ""];
  return { rule: "freestyle", size: "15x15", rows: "bottom", stones: [[], []], first: "black", moves: [], opening_rule: null, names, result, title, date };
}

/** @type {(color: Color) => Color} */
export const other = (color) => (color === "black" ? "white" : "black");
/** @type {(game: Sheet, moves?: number) => Color} Who plays the move that follows so many. */
export const mover = (game, moves = game.moves.length) => (moves % 2 ? other(game.first) : game.first);
/** @type {(game: Sheet) => string} */
export const setting = (game) => `${ruleName(game.rule)} · ${game.size.replace("x", "×")}`;

/**
 * @param {Sheet} game
 * @param {boolean} [isNumbered]
 * @returns {Scene}
 */
export function sceneOf(game, isNumbered = false) {
  const [width, height] = game.size.split("x").map(Number);
  const setUp = /** @type {const} */ (["black", "white"]).flatMap((color, side) => game.stones[side].map((point) => ({ point, color })));
  const played = game.moves.flatMap((point, ply) => (point ? { point, color: mover(game, ply), text: isNumbered ? `${ply + 1}` : "" } : []));
  return { width, height, rows: game.rows, stones: [...setUp, ...played], last: game.moves.at(-1) ?? undefined };
}

/**
 * @param {Sheet} game
 * @returns {string}
 */
export function resultText({ result }) {
  if (!result) return "";
  if (!result.winner) return t("A draw.");
  return result.forfeit === "resignation" ? t("{0} wins by resignation.", colorName(result.winner)) : t("{0} wins.", colorName(result.winner));
}

/**
 * The address of a screen with `game` on it. What is as on a blank sheet is left out.
 * @param {"analysis" | "review"} screen
 * @param {Sheet} game
 * @param {number} [at] The moves to show, if not all.
 * @returns {string}
 */
export function addressOf(screen, game, at) {
  const fields = {
    rule: game.rule,
    size: game.size,
    rows: game.rows === "top" && "top",
    black: game.stones[0].join(""),
    white: game.stones[1].join(""),
    first: game.first === "white" && "white",
    opening: game.opening_rule,
    moves: game.moves.map((point) => point ?? "pass").join(""),
    at: at !== undefined && String(at),
    black_name: game.names[0],
    white_name: game.names[1],
    winner: game.result && (game.result.winner ?? "none"),
    by: game.result?.forfeit,
    date: game.date,
  };
  return `#${screen}?${new URLSearchParams(Object.entries(fields).flatMap(([name, value]) => (value ? [[name, value]] : [])))}`;
}

/**
 * The game in an address. The host judges its moves.
 * @param {URLSearchParams} query
 * @returns {Sheet}
 */
export function sheetIn(query) {
  /** @type {(name: string, form: RegExp, usual?: string) => string} */
  const field = (name, form, usual = "") => {
    const value = query.get(name)?.toLowerCase().replace(/[\s,]/g, "") || usual;
    if (value && !form.test(value)) throw new Error(t("This address has a bad value for {0}.", name));
    return value;
  };
  const [point, side] = ["[a-v](?:2[0-2]|1\\d|[1-9])", `(?:${SIDES.join("|")})`];
  /** @type {(name: string, step?: string) => string[]} */
  const list = (name, step = point) => field(name, new RegExp(`^(?:${step})*$`)).match(new RegExp(step, "g")) ?? [];
  const [width, height = width] = field("size", new RegExp(`^${side}(?:x${side})?$`), "15").split("x");
  const winner = field("winner", /^(black|white|none)$/);
  return {
    rule: field("rule", new RegExp(`^(${RULES.join("|")})$`), "freestyle"),
    size: `${width}x${height}`,
    rows: /** @type {"top" | "bottom"} */ (field("rows", /^(top|bottom)$/, "bottom")),
    stones: [list("black"), list("white")],
    first: /** @type {Color} */ (field("first", /^(black|white)$/, "black")),
    moves: list("moves", `pass|${point}`).map((move) => (move === "pass" ? null : move)),
    opening_rule: field("opening", /^(swap2|rif|yamaguchi|soosyrv-8|taraguchi-10)$/) || null,
    names: [query.get("black_name") ?? "", query.get("white_name") ?? ""],
    result: winner ? { winner: winner === "none" ? null : /** @type {Color} */ (winner), forfeit: field("by", /^(time|resignation|other)$/) || null } : null,
    title: "",
    date: query.get("date") ?? "",
  };
}
