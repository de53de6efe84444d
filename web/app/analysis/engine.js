// What the engine does at each position. It has one job at a time: a glance, the chart, the opening's advice, and then its lines.

import { byId } from "../../shared/dom.js";
import { field, scoreMarks, showOnly } from "../controls.js";
import { call } from "../host.js";
import { sentences, t } from "../language.js";
import { recall, remember } from "../settings.js";
import { mover } from "../sheet.js";
import { refreshBook } from "./book.js";
import { mark } from "./display.js";
import { drawChart } from "./moves.js";
import { advise, wantsAdvice } from "./opening.js";
import { endProof, followProof, isProving } from "./proof.js";
import { Rows } from "./rows.js";
import { gameAt, goTo, notify, onStop } from "./study.js";

const COUNT = new Intl.NumberFormat(document.documentElement.lang, { notation: "compact", maximumSignificantDigits: 3 });
const lines = new Rows(byId("lines"));
/** Ends the search, and leaves its last lines showing. */
let search = new AbortController();

/** @type {(isThinking: boolean) => void} */
const showThinking = (isThinking) => {
  byId("think").textContent = isThinking ? t("Stop") : t("Think");
  byId("think").dataset.thinking = String(isThinking);
};

/**
 * @param {import("./study.js").Stop} stop
 * @param {Analysis} analysis
 * @returns {void}
 */
function show({ node, game }, analysis) {
  const [{ value, chances }, { depth, nodes, seconds }] = [analysis.lines[0], analysis];
  lines.show(analysis.lines.map((line) => ({ ...line, text: line.moves.join(" ") })));
  const [win, draw, loss] = chances.map((chance) => Math.round(100 * chance));
  byId("search-facts").textContent = sentences(
    t("Win {0}%, draw {1}%, loss {2}%.", win, draw, loss),
    t("Depth {0}; {1} nodes, {2} a second.", depth, COUNT.format(nodes), COUNT.format(nodes / Math.max(seconds, 0.001))),
    analysis.is_stopped ? t("Stopped at this server's limit for visitors.") : "",
  );
  mark("lost", analysis.lost.map((point) => ({ point, kind: "lost" })));
  mark("scores", scoreMarks(analysis));
  node.percent = mover(game) === "black" ? value.percent : 100 - value.percent;
  drawChart();
  refreshBook();
}

/**
 * Gives each position of a line a score, if it has none.
 * @param {import("./tree.js").Node[]} line
 * @param {AbortSignal} signal
 * @returns {Promise<void>}
 */
async function fillChart(line, signal) {
  // A later move of a file's variation may be illegal, which is told when it is reached.
  const review = await call("review", { game: gameAt(line.at(-1)), is_brief: true }, { signal }).catch(() => undefined);
  const scores = review?.moves.map((move) => Math.round(100 * move.black_expected_score)) ?? [50];
  line.slice(1).forEach((node, move) => (node.percent ??= scores[Math.min(move, scores.length - 1)]));
  drawChart();
}

/**
 * @param {import("./study.js").Stop} stop
 * @returns {Promise<void>}
 */
async function think(stop) {
  const [{ node, game }, own] = [stop, (search = new AbortController())];
  const [{ signal }, isOn] = [own, recall("engine") !== "off" && !isProving()];
  stop.signal.addEventListener("abort", () => own.abort());
  lines.show([]);
  byId("search-facts").textContent = t("Thinking…");
  showOnly({ engine: isOn });
  showThinking(isOn);
  const { result } = await stop.facts;
  if (result !== null) [node.percent, byId("engine").hidden] = [result, true];
  drawChart();
  if (isProving()) return result === null ? followProof(stop) : undefined;

  let deepest = 0;
  /** @type {(analysis: Analysis) => void} The long search starts again from depth 1. */
  const onNews = (analysis) => void (analysis.depth >= deepest && ((deepest = analysis.depth), show(stop, analysis)));
  const [request, line] = [{ game, lines: Number(field("line-count").value) }, node.line()];
  const [isOpen, hasGaps] = [isOn && result === null, isOn && line.slice(1).filter((step) => step.percent === undefined).length > 2];
  if (isOpen && (hasGaps || wantsAdvice(game))) onNews(await call("analyse", { ...request, is_brief: true }, { signal, onNews }));
  if (hasGaps) await fillChart(line, signal);
  if (wantsAdvice(game)) await advise(game, stop.signal);
  if (isOpen) show(stop, await call("analyse", { ...request, is_brief: false }, { signal, onNews }));
  showThinking(false);
}

/** @returns {void} */
export function toggleEngine() {
  const wasThinking = byId("think").dataset.thinking === "true";
  remember("engine", wasThinking ? "off" : "on");
  if (!wasThinking) return endProof(), goTo();
  search.abort();
  showThinking(false);
  showOnly({ engine: byId("lines").childElementCount });
  refreshBook();
}

onStop((stop) => think(stop).catch((error) => (showThinking(false), showOnly({ engine: false }), notify(error))));
byId("think").onclick = toggleEngine;
byId("line-count").append(...["1", "2", "3", "5", "8", "16"].map((count) => new Option(count, count, false, count === (recall("lines") || "3"))));
byId("line-count").onchange = () => {
  remember("lines", field("line-count").value);
  goTo();
};
