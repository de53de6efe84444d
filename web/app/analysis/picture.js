// A board as a PNG.

import { byId, html } from "../../shared/dom.js";

/** What the style sheets say of a board's parts. A picture sees no style sheet. */
const STYLES = ["fill", "fill-opacity", "stroke", "stroke-width", "stroke-linecap", "opacity", "font-family", "font-weight", "text-anchor", "dominant-baseline"];
/** From one line to the next. */
const PIXELS = 64;

/**
 * @param {SVGSVGElement} board
 * @returns {Promise<Blob>}
 */
export async function pictureOf(board) {
  const copy = /** @type {SVGSVGElement} */ (board.cloneNode(true));
  const parts = copy.querySelectorAll("*");
  board.querySelectorAll("*").forEach((part, place) => {
    const style = getComputedStyle(part);
    for (const name of STYLES) if (!part.hasAttribute(name)) parts[place].setAttribute(name, style.getPropertyValue(name));
  });
  copy.querySelector(".aim")?.remove();
  copy.removeAttribute("style");
  copy.append(...byId("shading").cloneNode(true).childNodes);
  const [width, height] = [board.viewBox.baseVal.width, board.viewBox.baseVal.height].map((side) => Math.round(PIXELS * side));
  for (const [name, value] of Object.entries({ width, height })) copy.setAttribute(name, String(value));

  const image = html("img", { src: URL.createObjectURL(new Blob([new XMLSerializer().serializeToString(copy)], { type: "image/svg+xml" })) });
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  const canvas = html("canvas", { width, height });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.fillStyle = "#e4ba74";
  pen.fillRect(0, 0, width, height);
  pen.drawImage(image, 0, 0);
  return new Promise((resolve) => canvas.toBlob((picture) => resolve(picture ?? new Blob())));
}
