// The review of the game in the address.

import { draw } from "../shared/board.js";
import { byId } from "../shared/dom.js";
import { ReviewView } from "../shared/review.js";
import { notices, saveAs } from "./controls.js";
import { call } from "./host.js";
import { t } from "./language.js";
import { addressOf, blankSheet, sceneOf, sheetIn } from "./sheet.js";

const notify = notices("review-notice");
const view = new ReviewView(byId("review-screen"));
let game = blankSheet();

/**
 * @param {import("./main.js").Arrival} arrival
 * @returns {Promise<void>}
 */
export async function showReview({ query, signal }) {
  view.open(undefined);
  notify("");
  draw(view.board, sceneOf((game = blankSheet())));
  try {
    game = sheetIn(query);
    draw(view.board, sceneOf(game));
    [view.heading.textContent, view.shown] = [t("Reviewing…"), game.moves.length];
    /** @type {(news: Requests["review"][2]) => void} */
    const onNews = ({ done, moves }) => void (view.heading.textContent = `${t("Reviewing…")} ${done}/${moves}`);
    view.open(await call("review", { game, is_brief: false }, { signal, onNews }));
  } catch (error) {
    view.heading.textContent = "";
    notify(error);
  }
}

byId("review-analysis").onclick = () => (location.hash = addressOf("analysis", game, view.shown));
for (const format of ["sgf", "psq"]) byId(`review-${format}`).onclick = () => saveAs(format, game).catch(notify);
