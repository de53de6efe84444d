// Words in the reader's language. A phrase is looked up by its English, and `{0}` is a gap.

/** @typedef {string | [string, ...Words[]]} Words From Rust: a name or a number, or a phrase and what fills its gaps. */

/** @type {Record<string, string | undefined>} */
let translations = {};
let sentenceGap = " ";

/**
 * @param {string} language
 * @param {Record<string, string>} phrases
 * @returns {void}
 */
export function speak(language, phrases) {
  translations = Object.assign(Object.create(null), phrases);
  sentenceGap = ["zh", "ja"].includes(language) ? "" : " ";
}

/**
 * @param {string} phrase
 * @param {(string | number)[]} parts
 * @returns {string}
 */
export function t(phrase, ...parts) {
  return (translations[phrase] ?? phrase).replace(/\{(\d)\}/g, (_, gap) => String(parts[gap]));
}

/**
 * @param {string[]} all
 * @returns {string}
 */
export function sentences(...all) {
  return all.filter(Boolean).join(sentenceGap);
}

/**
 * @param {Words} words
 * @returns {string}
 */
export function say(words) {
  if (typeof words === "string") return words;
  const [phrase, ...parts] = words;
  return phrase ? t(phrase, ...parts.map(say)) : sentences(...parts.map(say));
}

/** @type {(color: string) => string} */
export const colorName = (color) => (color === "black" ? t("Black") : t("White"));

/** @type {(rule: string) => string} */
export const ruleName = (rule) =>
  ({ standard: t("Standard"), renju: t("Renju"), caro: t("Caro"), "exact-caro": t("Exact caro") })[rule] ?? t("Freestyle");
