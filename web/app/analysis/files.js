// Games that come in, by pasting, opening or dropping; and what goes out: files, a picture and a link.

import { byId } from "../../shared/dom.js";
import { copy, download, field, saveAs, showOnly } from "../controls.js";
import { call } from "../host.js";
import { say, t } from "../language.js";
import { picker } from "./display.js";
import { pictureOf } from "./picture.js";
import { begin, gameAt, notify, onStop, positionAddress, study } from "./study.js";
import { flatten, grow, movesTo } from "./tree.js";

/** The host's limit, which is told here before a large file has travelled. */
const LARGEST_MB = 16;
const screen = byId("analysis-screen");
/** @type {{file: Blob, isPasted: boolean, study: string} | undefined} A file with several games, and the analysis that shows one. */
let collection;
/** Only the last file that was asked for is shown. */
let asked = 0;

/**
 * @param {Blob} file
 * @param {boolean} isPasted
 * @param {number} [number]
 * @returns {Promise<void>}
 */
async function load(file, isPasted, number = 1) {
  if (file.size > LARGEST_MB << 20) throw new Error(t("A file may have {0} MB at most.", LARGEST_MB));
  const [{ rule, size }, own] = [study.sheet, ++asked];
  notify(t("Reading…"));
  const { game, nodes, games, warning } = await call("read", { number, is_pasted: isPasted, rule, size }, { file });
  if (own !== asked) return;
  const root = grow(nodes);
  // A game opens at its end, and a library at its start or where it says.
  const isLibrary = nodes.length > game.moves.length + 1 && !game.result;
  const start = [...root.walk()].find((node) => node.notes?.is_start) ?? root;
  const opening_rule = game.opening_rule?.toLowerCase() ?? null;
  begin({ ...game, opening_rule, moves: isLibrary ? movesTo(start) : game.moves }, root, collection?.file === file && collection.study === study.id);
  collection = games > 1 ? { file, isPasted, study: study.id } : undefined;
  Object.assign(field("file-game"), { value: number, max: games });
  byId("file-game-count").textContent = `/ ${games}`;
  showOnly({ "file-games": collection });
  notify(say(warning));
}

/**
 * @param {string} text
 * @returns {void}
 */
function paste(text) {
  const own = /#(?:analysis|review)(\?\S*)$/.exec(text.trim());
  if (own) location.hash = `#analysis${own[1]}`;
  else if (text.trim()) load(new Blob([text]), true).catch(notify);
}

onStop(({ game }) => {
  field("study-link").value = new URL(positionAddress(), location.href).href;
  field("study-moves").value = game.moves.map((point) => point ?? "pass").join(" ");
  showOnly({ "file-games": collection?.study === study.id });
});
byId("paste-form").onsubmit = (event) => {
  event.preventDefault();
  paste(field("pasted").value);
};
byId("pasted").onkeydown = (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  paste(field("pasted").value);
};
document.addEventListener("paste", ({ target, clipboardData }) => {
  if (screen.hidden || !clipboardData || (target instanceof Element && target.closest("input, textarea"))) return;
  if (clipboardData.files.length) load(clipboardData.files[0], false).catch(notify);
  else paste(clipboardData.getData("text"));
});
for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
  document.addEventListener(type, (event) => {
    if (screen.hidden || !event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    screen.classList.toggle("dragging", type === "dragover");
    if (type === "drop" && event.dataTransfer.files.length) load(event.dataTransfer.files[0], false).catch(notify);
  });
}
byId("open-file").onclick = () => field("file").click();
byId("file").onchange = () => {
  const file = field("file").files?.[0];
  if (file) load(file, false).catch(notify);
  field("file").value = "";
};
byId("file-game").oninput = () => {
  if (collection && field("file-game").value && field("file-game").checkValidity()) load(collection.file, collection.isPasted, Number(field("file-game").value)).catch(notify);
};
for (const format of ["sgf", "lib"]) byId(`study-${format}`).onclick = () => saveAs(format, gameAt(study.root), flatten(study.root)).catch(notify);
byId("save-picture").onclick = () => pictureOf(picker.element).then((picture) => download(picture, "kaya.png"), notify);
for (const what of ["link", "moves"]) byId(`copy-${what}`).onclick = () => notify(copy(field(`study-${what}`)));
