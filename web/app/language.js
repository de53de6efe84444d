// Chooses the language, and translates the page. Whoever imports this waits for that.

import { speak, t } from "../shared/text.js";
import { recall } from "./settings.js";

export * from "../shared/text.js";

export const LANGUAGES = { en: "English", zh: "简体中文", ja: "日本語", ru: "Русский" };

const wished = [recall("language"), ...navigator.languages].map((tag) => tag.split("-")[0].toLowerCase());
let language = wished.find((code) => Object.hasOwn(LANGUAGES, code)) ?? "en";
try {
  if (language !== "en") speak(language, await (await fetch(`languages/${language}.json`)).json());
} catch {
  language = "en";
}

document.documentElement.lang = language;
const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
while (texts.nextNode()) {
  const phrase = texts.currentNode.textContent?.trim().replace(/\s+/g, " ");
  if (phrase) texts.currentNode.textContent = t(phrase);
}
for (const name of ["aria-label", "placeholder", "title"]) {
  for (const node of document.querySelectorAll(`[${name}]`)) node.setAttribute(name, t(node.getAttribute(name) ?? ""));
}
